"""Whether a run of phrases is plain English."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from enum import IntEnum, auto
from functools import cache
from typing import NamedTuple

from nlg_trainer.language import english
from nlg_trainer.language.acts import Kind, Signature
from nlg_trainer.language.clauses import FRAME
from nlg_trainer.language.grammar.automaton import Automaton, State, Word
from nlg_trainer.language.grammar.remarks import Remarks
from nlg_trainer.language.grammar.rules import RULES
from nlg_trainer.language.grammar.word_classes import WordClasses, spelt_out
from nlg_trainer.language.lexicon import Lexicon
from nlg_trainer.language.phrases import Phrase, Phrases

_PEOPLE = frozenset({"i", "we", "you"})
_THINGS = frozenset({"it", "they", "that", "which", "this"})
_SUBORDINATING = english.RELATIVES | {"if"}
_MAX_STATES = 100_000  # Then the next grammar starts afresh, so that memory stays bounded.
_REMEMBERED = 1 << 14
_STOP = (Phrase((".",)),)


class Subject(IntEnum):
    NONE = auto()
    PERSON = auto()
    THING = auto()


_OF_A_THING = frozenset({Subject.THING})


class Place(NamedTuple):
    """How far a text has been read."""

    state: State
    restricts: bool  # Whether the act counts or denies, so that all its facts share one clause.
    is_plural: bool  # Whether it speaks of a number of things.
    has_name: bool = False  # Whether “it” has something to refer to.
    subject: Subject = Subject.NONE  # Of the next verb.
    has_and: bool = False  # A clause gets one: not “A and B and C”.
    is_hedged: bool = False  # After “if you don't mind X”, “and Y” would be of no concern too.
    is_closed: bool = False  # After “allows dogs”, “in Soho” would say where the dogs are.
    is_denied: bool = False  # After “do not allow dogs”, “and have showers” might be denied too.
    has_with: bool = False  # After “with a pool”, “that…” or “with…” would be about the pool.


class _Traits(NamedTuple):
    """What the rules can't see of a phrase, as they read only words."""

    words: list[str]
    is_definite: bool  # It states a value, a yes or a no.
    hedges: bool  # It is a clause that says what is unknown or of no concern.
    starts_afresh: bool
    is_predicate: bool  # It states a fact, and starts with a verb.
    closes: bool
    denies: bool
    is_bare: bool  # It could go on from a “not”.
    attaches: bool  # It would be read as going on from the words before it.


class Grammar:
    def __init__(self, sentences: Iterable[tuple[Signature, Phrases]], lexicon: Lexicon) -> None:
        """The sentences show how the project uses its words."""
        sentences = list(sentences)
        if len(_shared_automaton()) > _MAX_STATES:
            _shared_automaton.cache_clear()
        self._lexicon, self._automaton = lexicon, _shared_automaton()
        self._remarks = Remarks(sentences)
        self._classes = WordClasses((tuple(_words_of(p)) for _, p in sentences), lexicon)
        self._words: dict[tuple[str, bool, bool, bool, bool], Word] = {}
        self._steps: dict[tuple[Place, Phrase], Place | None] = {}
        self._traits: dict[Phrase, _Traits] = {}
        # The subjects that each predicate has had: “won't find showers” is not said of a place.
        self._subjects: defaultdict[Phrase, set[Subject]] = defaultdict(set)
        for _, phrases in sentences:
            subject = Subject.NONE
            for phrase in phrases:
                self._subjects[phrase].add(subject)
                for text in self._traits_of(phrase).words:
                    subject = _next_subject(subject, text, self._word(text))
        # A value with no word of its own (“a large laptop”, of its drive) may have been a slip.
        uses = Counter(phrase for _, phrases in sentences for phrase in phrases)
        self._unexplained = {p for p, n in uses.items() if n == 1 and _is_a_bare_value(p, lexicon)}

    def accepts(self, phrases: Phrases, signature: Signature) -> bool:
        start, core = self.start(signature), self._remarks.trimmed(phrases, signature)
        if phrases[-1].words[-1] in (",", ":"):
            return False
        if not (core and signature.facts):  # Where nothing is stated, there is only idiom.
            return not core
        is_plain = any(self.read(start, text) for text in (core + _STOP, phrases))
        may_repeat = signature.head or len(signature.slots) < len(signature.facts)
        return is_plain and bool(may_repeat or not _is_careless(phrases))

    def start(self, signature: Signature) -> Place:
        is_plural = self._lexicon.subjects.get(signature.type) in self._lexicon.counting
        restricts = is_plural or signature.type in self._lexicon.frames
        return Place(
            self._automaton.expecting("Single" if restricts else "Sentence"), restricts, is_plural
        )

    def after_head(self, head: Phrases, signature: Signature) -> Place | None:
        """Where a sentence's first words lead."""
        start = self.start(signature)
        return self.read(start, head) or self.read(start, self._remarks.opened(head, signature))

    def after_idiom(self, head: Phrases, signature: Signature) -> Place | None:
        """Where first words lead that the rules don't cover, if they are a whole statement."""
        if self.after_head(head, signature):
            return None
        start = self.start(signature)
        classes = {c for word in spelt_out(tuple(_words_of(head))) for c in self._classes.of(word)}
        if "NAME" in classes and not start.restricts:
            return start._replace(state=self._automaton.expecting(), has_name=True)
        is_plural = start.is_plural or "KINDS" in classes
        return start._replace(
            state=self._automaton.expecting("After_p" if is_plural else "After_s", "Aside?")
        )

    def read(self, place: Place | None, phrases: Phrases) -> Place | None:
        """Where the phrases lead; None if no text goes on like that."""
        if len(self._steps) > _REMEMBERED:
            self._steps = {}
        steps = self._steps
        for phrase in phrases:
            if not place:
                break
            if (key := (place, phrase)) not in steps:
                steps[key] = self._after(place, phrase)
            place = steps[key]
        return place

    def _after(self, place: Place, phrase: Phrase) -> Place | None:
        own = self._traits_of(phrase)
        is_and, is_new_clause = own.words == ["and"], own.words[0] in _SUBORDINATING
        if (
            (is_and and place.has_and)
            or (own.is_definite and place.is_hedged and not own.starts_afresh)
            or (own.attaches and place.is_closed)
            or (own.is_bare and place.is_denied)
            or (place.has_with and own.words[0] == "with")
            or (place.has_with and own.words[0] in english.RELATIVES and not place.is_plural)
            or phrase in self._unexplained
            or (own.is_predicate and place.subject not in self._subjects.get(phrase, _OF_A_THING))
        ):
            return None
        after: Place | None = place._replace(
            has_and=is_and or (place.has_and and not is_new_clause and own.words != [","]),
            is_hedged=own.hedges or (place.is_hedged and not own.starts_afresh),
            is_closed=own.closes or (place.is_closed and english.is_content(own.words[0])),
            has_with="with" in own.words or (place.has_with and not (is_and or own.is_predicate)),
            is_denied=own.denies or (place.is_denied and not (is_new_clause or phrase.facts)),
        )
        for text in own.words:
            after = after and self._after_word(after, text, own)
        return after

    def _after_word(self, place: Place, text: str, phrase: _Traits) -> Place | None:
        state, restricts, is_plural, has_name, subject, *_ = place
        refers = has_name and not restricts
        if text in english.FULL_STOPS:  # Only a name lets a text go on to another sentence.
            following = self._automaton.expecting(*["Sentence"] * refers)
            return Place(following, restricts, is_plural, has_name) if state.can_end else None
        word = self._word(text, refers, is_plural, len(phrase.words) > 1, phrase.is_predicate)
        if not (stepped := self._automaton.step(state, word)):
            return None
        has_name, subject = has_name or "NAME" in word, _next_subject(subject, text, word)
        return Place(stepped, restricts, is_plural, has_name, subject, *place[5:])

    def _traits_of(self, phrase: Phrase) -> _Traits:
        if traits := self._traits.get(phrase):
            return traits
        words, kinds = spelt_out(phrase.words), {fact.kind for fact in phrase.facts}
        is_vague = not kinds.isdisjoint((Kind.DONTCARE, Kind.NONE))
        has_subject = any(f.slot in self._lexicon.subjects.values() for f in phrase.facts)
        classes = self._classes.of(words[0])
        is_verb = words[0] in english.AUXILIARIES or not classes.isdisjoint(("VERB", "VERBS"))
        is_predicate = bool(kinds) and is_verb and classes.isdisjoint(("NOUN", "NOUNS"))
        is_polar = FRAME not in phrase.facts and not kinds.isdisjoint((Kind.YES, Kind.NO))
        is_adjunct = words[0] in english.PREPOSITIONS
        self._traits[phrase] = _Traits(
            words,
            is_definite=bool(kinds) and (not is_vague or not english.VARIED.isdisjoint(words[1:])),
            hedges=words == ["if"] or (is_vague and english.VARIED.isdisjoint(words)),
            starts_afresh=has_subject or words[0] in _PEOPLE | {"there"},
            is_predicate=is_predicate,
            closes=Kind.NONE in kinds or (is_vague if is_adjunct else is_polar),
            denies=is_polar and "not" in words[:2] and words[0] != "does",
            is_bare=bool(kinds) and (is_adjunct or ("VERB" in classes and "not" not in words)),
            attaches=Kind.NONE in kinds or (bool(kinds) and is_adjunct and not has_subject),
        )
        return self._traits[phrase]

    def _word(
        self,
        text: str,
        has_name: bool = False,
        is_plural: bool = False,
        is_within: bool = False,  # It is part of a longer phrase, so a person put it there.
        is_predicate: bool = False,  # That phrase says something of the thing itself.
    ) -> Word:
        if word := self._words.get(key := (text, has_name, is_plural, is_within, is_predicate)):
            return word
        own = self._classes.of(text)
        situated = {
            "IT": text == "it" and has_name,
            "ONE": text == "it" and not is_plural,
            "THEY": text == "they" and (has_name or is_plural),
            "THAT": text in ("that", "which") and is_within,
            "AND": text == "and" and is_within,
            "IS_s": text in ("is", "was") and not is_predicate,
            "IS_p": text in ("are", "were") and not is_predicate,
            "OWN_p": "VERB" in own and not is_predicate,
            "OWN_s": "VERBS" in own and not is_predicate,
        }
        classes = own | {name for name, fits in situated.items() if fits}
        self._words[key] = frozenset(classes | ({text} & self._automaton.terminals))
        return self._words[key]


@cache
def _shared_automaton() -> Automaton:
    return Automaton(RULES)


def _next_subject(subject: Subject, text: str, word: Word) -> Subject:
    if text in _PEOPLE:
        return Subject.PERSON
    if text in english.FULL_STOPS:
        return Subject.NONE
    is_named = subject is Subject.NONE and not word.isdisjoint(("NAME", "KIND", "KINDS"))
    return Subject.THING if is_named or text in _THINGS else subject


def _is_a_bare_value(phrase: Phrase, lexicon: Lexicon) -> bool:
    central = {*lexicon.subjects.values(), *lexicon.generic}
    return len(phrase.words) == 1 and any(
        fact.kind is Kind.TEXT and fact.slot not in central for fact in phrase.facts
    )


def _words_of(phrases: Phrases) -> Iterator[str]:
    return (word for phrase in phrases for word in phrase.words)


def _is_careless(phrases: Phrases) -> bool:
    """It repeats itself, or goes from “it” to “their”."""
    loose = [word for p in phrases if not p.facts and english.is_content(word := p.words[0])]
    words = list(_words_of(phrases))
    if re.search(r"\bit [^.]* their\b", " ".join(words)):
        return True
    runs = [tuple(words[i : i + 5]) for i in range(len(words) - 4)]
    return len(loose) > len(set(loose)) or len(runs) > len(set(runs))
