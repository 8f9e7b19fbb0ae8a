"""The meaning check: does a sentence say every fact of its act, no other, the right way round?"""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from nlg_trainer.language import english
from nlg_trainer.language.acts import Act, Fact, Kind, Signature
from nlg_trainer.language.clauses import FRAME, Clauses, MeaningError, Mention
from nlg_trainer.language.entities import check_entities, entity_ranges
from nlg_trainer.language.frames import MEANINGS, find_frame
from nlg_trainer.language.lexicon import Frame, Lexicon
from nlg_trainer.language.literals import check_literal_values, check_numbers
from nlg_trainer.language.patterns import (
    JOIN,
    Pattern,
    Placeholder,
    delexicalise,
    find_values,
    placeholder,
)
from nlg_trainer.language.polarity import UnsaidError
from nlg_trainer.language.roles import check_number_roles, check_rival_roles
from nlg_trainer.language.stances import read_stances
from nlg_trainer.language.surface import for_any_number


class Reading(NamedTuple):
    """Where a true sentence says its facts."""

    text: Clauses
    mentions: list[Mention]  # Of the facts that have no value.
    verbatim: bool = False  # Whether it is safe to use only as a whole.


def pattern_of(sentence: str, act: Act) -> Pattern:
    """Delexicalise a sentence that says each of the act's values once; else MeaningError."""
    pattern = delexicalise(sentence, act)
    if not pattern:
        raise MeaningError("is empty")
    said = {(held.slot, held.number) for token in pattern if (held := placeholder(token))}
    for name in dict.fromkeys(slot.name for slot in act.slots):
        for number, value in enumerate(act.values(name), 1):
            if (name, number) not in said:
                shown = "" if placeholder(value) else f" ({value})"
                raise MeaningError(f"never says the value of `{name}`{shown}")
    rest = " ".join("|" if placeholder(t) else t for t in pattern).replace(f" {JOIN} ", "")
    for start, end, held in find_values(rest, act, inflected=False):
        value = rest[start:end]
        if not (value.isalpha() and value.islower()):  # An everyday word may come twice.
            raise MeaningError(f"says the value of `{held.slot}` ({value}) twice")
    return for_any_number(pattern, act)


def read(
    pattern: Pattern, signature: Signature, lexicon: Lexicon, *, template: bool = False
) -> Reading:
    """Check a pattern against a signature; MeaningError says what is wrong with it.

    A template defines how its act is said, so its unfamiliar wording is taken on trust.
    """
    text = Clauses(pattern, signature, lexicon)
    check_placeholders(pattern, signature)
    options = check_literal_values(text)
    _check_other_topics(text)
    check_number_roles(text)
    verbatim = check_entities(text)
    mentions = []
    if frame := lexicon.frames.get(signature.type):
        if found := find_frame(text, frame):
            mentions.append(found)
        elif template or _is_new_refusal(text):
            verbatim = True
        else:
            raise MeaningError(f"never says {MEANINGS[frame]}")
    try:
        for facts, within in entity_ranges(text):
            mentions += read_stances(text, facts, within, options)
    except UnsaidError:
        if not (template and _has_unexplained_words(text)):
            raise
        return Reading(text, [], verbatim=True)
    if not template:
        _check_denials(text)
        check_rival_roles(text)
    check_numbers(text, options)
    _check_sweeping_words(text)
    verbatim |= frame is Frame.NEGATIVE and _outruns_frame(text, mentions)
    verbatim |= frame is not Frame.NEGATIVE and _offers_a_choice(text, mentions)
    return Reading(text, mentions, verbatim or bool(text.negators()))


def owed_facts(signature: Signature, lexicon: Lexicon) -> tuple[Fact, ...]:
    """All that a sentence for this signature has to say."""
    return signature.facts + ((FRAME,) if signature.type in lexicon.frames else ())


def check_placeholders(pattern: Pattern, signature: Signature) -> None:
    counts = Counter(fact.slot for fact in signature.facts if fact.kind is Kind.TEXT)
    owed = {Placeholder(slot, n + 1) for slot, count in counts.items() for n in range(count)}
    for token in pattern:
        if held := placeholder(token):
            if held._replace(form="") not in owed:
                known = held.number <= counts[held.slot]
                raise MeaningError(
                    f"has {token} twice" if known else f"has {token}, which the act lacks"
                )
            owed.remove(held._replace(form=""))
    if owed:
        raise MeaningError(f"never says the value of `{min(owed).slot}`")


def _check_sweeping_words(text: Clauses) -> None:
    """“In all parts of town” says that the area does not matter, which the act must say too."""
    for i in text.find(english.VARIED):
        if text.word(i - 1) == "in" and i not in text.claimed and text.signature.facts:
            topic = [
                text.words[k]
                for k in text.stretch(i)
                if k > i and english.is_content(text.words[k])
            ]
            if any(
                text.lexicon.is_cue(word, slot) for word in topic for slot in text.lexicon.keywords
            ):
                raise MeaningError(f"says {text.quote((i - 1, i + 1))}…, which the act does not")


def _offers_a_choice(text: Clauses, mentions: list[Mention]) -> bool:
    """“In Soho or with dogs” is not both, so that “or” must not be reused between other facts."""
    facts = text.signature.facts
    if len(text.signature.slots) < len(facts) or {f.kind for f in facts} <= {Kind.NONE, Kind.ASKED}:
        return False
    starts = [m.start for m in mentions] + [i for i, is_value in enumerate(text.values) if is_value]
    loose = [
        i for i in text.find(frozenset({"or"})) if not any(m.start <= i < m.end for m in mentions)
    ]
    return any(min(starts, default=i) < i < max(starts, default=i) for i in loose)


def _outruns_frame(text: Clauses, mentions: list[Mention]) -> bool:
    """In “There is no pub in Soho. It allows dogs”, the second fact escapes the denial."""
    starts = [m.end - 1 for m in mentions] + [i for i, held in enumerate(text.held) if held]
    return len({text.sentence(i).stop for i in starts}) > 1


def _check_other_topics(text: Clauses) -> None:
    stated = [fact.slot for fact in text.signature.facts if fact.kind is not Kind.TEXT]
    for slot in sorted(text.lexicon.polar - text.signature.slots):
        for i in text.keywords(slot):
            if not any(text.lexicon.is_keyword(text.words[i], own) for own in stated):
                raise MeaningError(f"speaks of {slot} ({text.quote([i])}), which the act does not")
    is_only = text.lexicon.frames.get(text.signature.type) is Frame.ONLY
    says_only = ("the", "only") in pairwise(text.words)
    if says_only and not is_only and Frame.ONLY in text.lexicon.frames.values():
        raise MeaningError(f"says {MEANINGS[Frame.ONLY]}, which the act does not")


def _is_new_refusal(text: Clauses) -> bool:
    """“Sorry, I came up empty”: regret, in words that no ordinary answer uses."""
    words = [w for w in text.words if english.is_content(w) and w not in english.REGRET]
    is_new = any(text.lexicon.plain.isdisjoint(english.stems(word)) for word in words)
    return is_new and bool(text.find(english.REGRET)) and "there" not in text.words


def _has_unexplained_words(text: Clauses) -> bool:
    slots = [fact.slot for fact in text.signature.facts if fact.kind is not Kind.TEXT]
    lexicon = text.lexicon
    if "none" in text.words:  # A template that was filled in blindly: "serves none food".
        return False
    has_new_word = any(lexicon.could_mean(word, slot) for word in text.words for slot in slots)
    has_own_word = any(  # "On time" for `delayed=no`, though another slot is called `time`.
        lexicon.is_cue(word, slot)
        and not any(lexicon.is_keyword(word, s) for s in text.signature.slots)
        for word in filter(english.is_content, text.words)
        for slot in slots
    )
    return has_new_word or has_own_word or bool(text.negators())


def _check_denials(text: Clauses) -> None:
    """Refuse a negator that no fact accounts for, if a value or a fact is within its reach."""
    for negator in text.negators():
        reached = [
            i for i in text.clause(negator) if i > negator and (text.held[i] or i in text.claimed)
        ]
        if reached and not text.is_idiom(negator):
            raise MeaningError(f"denies what the act states ({text.quote([negator, reached[0]])})")
