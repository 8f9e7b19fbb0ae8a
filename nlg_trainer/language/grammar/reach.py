"""How far a word reaches. “Do not allow dogs and have showers” is grammatical, and is misread."""

from typing import NamedTuple

from nlg_trainer.language import english
from nlg_trainer.language.acts import Kind
from nlg_trainer.language.clauses import FRAME
from nlg_trainer.language.editing import starts_with_verb
from nlg_trainer.language.lexicon import Lexicon
from nlg_trainer.language.phrases import Phrase

PEOPLE = frozenset({"i", "we", "you"})


class Traits(NamedTuple):
    """What the rules can't see of a phrase, as they read only words."""

    words: list[str]
    is_predicate: bool  # It states a fact, and starts with a verb.
    is_definite: bool  # It says what the thing is like.
    has_subject: bool  # It names the thing, which comes before what is said of it.
    is_clause: bool  # As “phone number is {phone}” is.
    starts_afresh: bool  # It opens a clause of its own.
    attaches: bool  # It would be read as going on from the words before it…
    is_bare: bool  # …or from a “not”.
    hedges: bool  # These three each start the reach of that name.
    closes: bool
    denies: bool

    @classmethod
    def of(cls, phrase: Phrase, words: list[str], classes: set[str], lexicon: Lexicon) -> "Traits":
        """`classes` are those of its first word."""
        kinds = {fact.kind for fact in phrase.facts}
        is_vague = not kinds.isdisjoint((Kind.DONTCARE, Kind.NONE))
        is_polar = FRAME not in phrase.facts and not kinds.isdisjoint((Kind.YES, Kind.NO))
        has_subject = any(fact.slot in lexicon.subjects.values() for fact in phrase.facts)
        is_verb = words[0] in english.AUXILIARIES or not classes.isdisjoint(("VERB", "VERBS"))
        is_verb = (is_verb and classes.isdisjoint(("NOUN", "NOUNS"))) or (
            "of" not in words[:2] and starts_with_verb((phrase,))
        )
        is_adjunct = words[0] in english.PREPOSITIONS
        return cls(
            words,
            is_predicate=bool(kinds) and is_verb,
            is_definite=bool(kinds) and (not is_vague or not english.VARIED.isdisjoint(words[1:])),
            has_subject=has_subject,
            is_clause=english.is_content(words[0]) and not is_verb and "is" in words,
            starts_afresh=has_subject or words[0] in PEOPLE | {"there"},
            attaches=Kind.NONE in kinds or (bool(kinds) and is_adjunct and not has_subject),
            is_bare=bool(kinds) and (is_adjunct or ("VERB" in classes and "not" not in words)),
            hedges=words == ["if"] or (is_vague and english.VARIED.isdisjoint(words)),
            closes=Kind.NONE in kinds or (is_vague if is_adjunct else is_polar),
            denies=is_polar and "not" in words[:2] and words[0] != "does",
        )


class Reach(NamedTuple):
    """The earlier words of a sentence that would take in what comes next."""

    has_and: bool = False  # A clause gets one: not “A and B and C”.
    has_with: bool = False  # After “with a pool”, “that…” or “with…” would be about the pool.
    is_hedged: bool = False  # After “if you don't mind X”, “and Y” would be of no concern too.
    is_closed: bool = False  # After “allows dogs”, “in Soho” would say where the dogs are.
    is_denied: bool = False  # After “do not allow dogs”, “and have showers” might be denied too.
    awaits_noun: bool = False  # After “for the”, “phone number is…” would be said of the subject.

    def after(self, phrase: Phrase, own: Traits, *, is_plural: bool) -> "Reach | None":
        """None if the phrase would be misread here. A plural verb shows what it is about."""
        first, is_and = own.words[0], own.words == ["and"]
        if (
            (self.has_and and (is_and or own.has_subject))
            or (self.has_with and first == "with" and not self.has_and)
            or (self.has_with and first in english.RELATIVES and not is_plural)
            or (self.is_hedged and own.is_definite and not own.starts_afresh)
            or (self.is_closed and own.attaches)
            or (self.is_denied and own.is_bare)
            or (self.awaits_noun and own.is_clause)
        ):
            return None
        is_new_clause = first in english.RELATIVES or first == "if"
        return Reach(
            has_and=is_and or (self.has_and and not is_new_clause and own.words != [","]),
            has_with="with" in own.words or (self.has_with and not own.is_predicate),
            is_hedged=own.hedges or (self.is_hedged and not own.starts_afresh),
            is_closed=own.closes or (self.is_closed and english.is_content(first)),
            awaits_noun=own.words[-1] in english.PREPOSITIONS
            or (self.awaits_noun and own.words[-1] in english.DETERMINERS),
            is_denied=own.denies or (self.is_denied and not (is_new_clause or phrase.facts)),
        )
