"""Learns a lexicon from a project's sentences."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from statistics import fmean

from nlg_trainer.language import english
from nlg_trainer.language.acts import Kind, Signature
from nlg_trainer.language.clauses import Clauses, MeaningError
from nlg_trainer.language.frames import find_frame
from nlg_trainer.language.lexicon import Frame, Lexicon, value_key
from nlg_trainer.language.patterns import placeholder
from nlg_trainer.language.polarity import find_claims, keyword_sign
from nlg_trainer.language.roles import (
    DIRECTIONS,
    check_rival_roles,
    find_rivals,
    own_role_words,
    role_words,
)
from nlg_trainer.language.word_counts import Example, WordCounts

Words = Mapping[str, Collection[str]]  # By slot.


def learn_lexicon(examples: Sequence[Example], values: Words, given_keywords: Words) -> Lexicon:
    examples = list(dict.fromkeys(examples))
    counts = WordCounts(examples)
    facts = {fact for example in examples for fact in example.signature.facts}
    polar = {fact.slot for fact in facts if fact.kind in (Kind.YES, Kind.NO)}
    generic = _generic_slots(examples, values)
    slots = {fact.slot for fact in facts}
    name_parts = _name_parts(slots, counts)
    shared = Counter(stem for parts in name_parts.values() for stem in parts)
    titles = {
        slot: {s for s in parts if shared[s] < 3} or parts for slot, parts in name_parts.items()
    }
    given = {
        slot: {stem for word in words for stem in english.stems(word.lower())}
        for slot, words in given_keywords.items()
        if slot in slots
    }
    keywords = {slot: given.get(slot) or titles[slot] for slot in slots - generic}
    cues = {
        slot: counts.cues(slot) | name_parts[slot] | keywords.get(slot, set()) for slot in slots
    }
    lexicon = Lexicon(
        keywords=keywords,
        signs={
            slot: dict.fromkeys(titles[slot] & keywords[slot], True) for slot in polar - generic
        },
        cues=cues,
        strong_cues={s: titles[s] | {w for w in cues[s] if counts.implies(w, s)} for s in slots},
        polar=polar,
        numeric=_slots_mostly(values, r".*\d.*"),
        counting=_slots_mostly(values, r"\d{1,4}") | (_counting(examples) - values.keys()),
        codes=_slots_mostly(values, r"\+?[\d ()-]{5,}"),
        generic=generic,
        rivals=find_rivals({slot: values[slot] for slot in sorted(slots & values.keys())}),
        given=set(given),
        subjects=_subjects(examples, counts, generic),
        names={slot: _name(slot, keywords[slot], counts) for slot in keywords},
        lengths={s: round(fmean(len(v.split()) for v in own)) for s, own in values.items() if own},
        known=set(counts.words),
        numbers=_fixed_numbers(examples),
        values=_value_index(examples, values, generic),
    )
    lexicon = replace(lexicon, frames=_frames(examples, lexicon))
    plain = (words for kind, words in counts.by_type.items() if kind not in lexicon.frames)
    lexicon = replace(lexicon, plain=set().union(*plain))
    _learn_roles(lexicon, examples)
    for is_template in (True, False):
        chosen = [example for example in examples if example.is_template == is_template]
        lexicon = _with_polar_words(lexicon, chosen, counts)
    return lexicon


def _name_parts(slots: set[str], counts: WordCounts) -> dict[str, set[str]]:
    """The words in each slot's own name, also where it runs them together (`kidsallowed`)."""
    verbs = {
        stem
        for word in english.GRANTING | english.HAVING | english.PRAISE
        for stem in english.stems(word)
    }
    titles = {}
    for slot in slots:
        parts = [part for part in re.split(r"[\W_\d]+", slot) if part]
        found = {
            s for p in parts if len(parts) == 1 or english.is_content(p) for s in english.stems(p)
        }
        if len(parts) == 1 and found.isdisjoint(counts.words):
            inside = (
                w for w in counts.by_slot[slot] if len(w.rstrip("i")) > 2 and w.rstrip("i") in slot
            )
            found |= {stem for stem in inside if counts.precision(stem, slot) >= 0.25}
        titles[slot] = found - verbs or found
    return titles


def _name(slot: str, keywords: set[str], counts: WordCounts) -> str:
    """A slot's own name, unless that is no word (`kidsallowed`) and a keyword is."""
    words = re.sub(r"[\W_]+", " ", slot)
    used = sorted(
        keywords & counts.spellings.keys(), key=lambda stem: (-counts.by_slot[slot][stem], stem)
    )
    is_word = " " in words or not counts.words.keys().isdisjoint(english.stems(words))
    return words if is_word or not used else counts.spellings[used[0]]


def _slots_mostly(values: Words, shape: str) -> set[str]:
    matches = re.compile(shape).fullmatch
    return {s for s, own in values.items() if 2 * sum(bool(matches(v)) for v in own) > len(own)}


def _generic_slots(examples: Sequence[Example], values: Words) -> set[str]:
    """Slots like `type=hotel`, with a common noun for a value that sentences use in any case."""
    uses = Counter(slot for example in examples for slot in example.signature.slots)
    return {
        slot
        for slot, own in values.items()
        if uses[slot] >= 20 * len(own) > 0
        and len(own) <= 4
        and all(value.isalpha() and value.islower() for value in own)
        and (len(own) == 1 or _is_counted(slot, examples))
    }


def _is_counted(slot: str, examples: Sequence[Example]) -> bool:
    return any(f"{{{slot}:plural}}" in e.pattern for e in examples if e.is_template)


def _subjects(examples: Sequence[Example], counts: WordCounts, generic: set[str]) -> dict[str, str]:
    """In a type whose other slots come and go, the constant slot that is usually said first."""
    first: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for signature, pattern, _ in examples:
        slots = [held.slot for token in pattern if (held := placeholder(token))]
        constant = [s for s in slots if counts.is_ubiquitous(s, signature.type)]
        first[signature.type].update([slot for slot in constant if slot not in generic][:1])
    varied = {
        t for s, types in counts.with_slot.items() for t in types if not counts.is_ubiquitous(s, t)
    }
    return {
        kind: slots.most_common(1)[0][0]
        for kind, slots in first.items()
        if slots and kind in varied
    }


def _value_index(
    examples: Sequence[Example], values: Words, generic: set[str]
) -> dict[str, set[str]]:
    """Leaves out the values that several templates use as plain words (a café called Range)."""
    stating = (
        e for e in examples if e.is_template and e.signature.facts and not _asks(e.signature)
    )
    uses = Counter(word for _, word in {(e.signature, w) for e in stating for w in e.pattern})
    index: defaultdict[str, set[str]] = defaultdict(set)
    for slot in values.keys() - generic:
        for value in values[slot]:
            for key in map(value_key, {value, *value.split(" or ")}):
                if uses[key] < 3:
                    index[key].add(slot)
    return dict(index)


def _counting(examples: Sequence[Example]) -> set[str]:
    """Where no value is known, the slots that stand before a plural: “has {size} rooms”."""
    pairs = (pair for example in examples for pair in pairwise(example.pattern[1:]))
    nouns = ((placeholder(token), word) for token, word in pairs if english.is_content(word))
    return {held.slot for held, word in nouns if held and english.looks_plural(word)}


def _fixed_numbers(examples: Sequence[Example]) -> set[str]:
    """A number that most of a signature's templates lack is some entity's, left in by mistake."""
    templates = [example for example in examples if example.is_template]
    sizes = Counter(example.signature for example in templates)
    uses = Counter(
        (e.signature, w.lower()) for e in templates for w in set(e.pattern) if w[0].isdigit()
    )
    return {word for (signature, word), n in uses.items() if 2 * n >= sizes[signature]}


def _asks(signature: Signature) -> bool:
    return any(fact.kind is Kind.ASKED for fact in signature.facts)


def _frames(examples: Sequence[Example], lexicon: Lexicon) -> dict[str, Frame]:
    """An act type has the frame that most of its templates (or else its sentences) have."""
    templated = {example.signature.type for example in examples if example.is_template}
    votes: defaultdict[str, Counter[Frame | None]] = defaultdict(Counter)
    for signature, pattern, is_template in examples:
        if is_template != (signature.type in templated) or votes[signature.type].total() >= 50:
            continue
        kinds = {fact.kind for fact in signature.facts}
        candidates = [Frame.UNKNOWN] if kinds == {Kind.NONE} else [Frame.ONLY, Frame.NEGATIVE]
        if kinds == {Kind.NONE} or (kinds and kinds <= {Kind.TEXT, Kind.YES}):
            found = (f for f in candidates if find_frame(Clauses(pattern, signature, lexicon), f))
            votes[signature.type][next(found, None)] += 1
    winners = {kind: tally.most_common(1)[0] for kind, tally in votes.items() if tally.total()}
    return {
        kind: frame
        for kind, (frame, n) in winners.items()
        if frame and n >= 0.7 * votes[kind].total()
    }


def _learn_roles(lexicon: Lexicon, examples: Sequence[Example]) -> None:
    """Templates settle a word's role; after them, the first phrasing to use it does."""
    for signature, pattern, is_template in sorted(examples, key=lambda e: not e.is_template):
        if signature.slots.isdisjoint(lexicon.rivals):
            continue
        text = Clauses(pattern, signature, lexicon)
        with suppress(MeaningError):
            if not is_template:
                check_rival_roles(text)
            for slot, stems in role_words(text):
                theirs = (
                    []
                    if is_template
                    else [own_role_words(text, r) & DIRECTIONS for r in lexicon.rivals[slot]]
                )
                lexicon.roles.setdefault(slot, set()).update(set(stems).difference(*theirs))


def _with_polar_words(lexicon: Lexicon, examples: Sequence[Example], counts: WordCounts) -> Lexicon:
    """Add the new keywords that these sentences use for yes/no facts, and what each one means."""
    votes: Counter[tuple[str, str]] = Counter()
    for signature, pattern, _ in examples:
        polar = [fact for fact in signature.facts if fact.kind in (Kind.YES, Kind.NO)]
        if not polar or len(signature.slots) < len(signature.facts):
            continue
        text = Clauses(pattern, signature, lexicon)
        if frame := lexicon.frames.get(signature.type):
            find_frame(text, frame)
        for claim in find_claims(text, polar, range(len(pattern))):
            slot, sign = claim.fact.slot, keyword_sign(text, claim)
            if (sign != claim.negated) != (claim.fact.kind is Kind.YES):
                continue  # The sentence contradicts its act, and teaches nothing.
            stems = [english.stems(text.words[i]) for i in claim.keywords]
            for parts in stems if len(stems) == 1 else ():
                stem = next((s for s in parts if s in lexicon.keywords[slot]), parts[0])
                if stem in lexicon.keywords[slot] or counts.precision(stem, slot) >= 0.5:
                    votes[slot, stem] += 1 if sign else -1
    keywords = {slot: set(stems) for slot, stems in lexicon.keywords.items()}
    signs = {slot: dict(known) for slot, known in lexicon.signs.items()}
    for (slot, stem), tally in votes.items():
        keywords[slot].add(stem)
        signs[slot].setdefault(stem, tally >= 0)
    return replace(lexicon, keywords=keywords, signs=signs)
