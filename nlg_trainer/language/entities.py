"""In a comparison, each value stays with its own entity."""

from itertools import pairwise

from nlg_trainer.language import english
from nlg_trainer.language.acts import Fact, Kind
from nlg_trainer.language.clauses import Clauses, MeaningError


def check_entities(text: Clauses) -> bool:
    """Each value stays with its own entity. Returns whether the order is an unusual one."""
    head, entities = text.signature.head, text.signature.entities
    if not head:
        return False
    owners: dict[str, list[int]] = {}  # For each slot, the entity of each of its values.
    for number, facts in enumerate(entities, 1):
        for fact in facts:
            if fact.kind is Kind.TEXT:
                owners.setdefault(fact.slot, []).append(number)
    said = [(i, h.slot, owners[h.slot][h.number - 1]) for i, h in enumerate(text.held) if h]
    heads = [(i, owner) for i, slot, owner in said if slot == head]
    others = [(i, slot, owner) for i, slot, owner in said if slot != head]
    if all(i > heads[-1][0] for i, _, _ in others) and all(
        [owner for _, s, owner in others if s == slot] == [owner for _, owner in heads]
        for _, slot, _ in others
    ):
        return bool(others)
    looks_ahead = False
    for i, slot, owner in others:
        earlier = [entity for k, entity in heads if k < i]
        later = [entity for k, entity in heads if k > i and (not earlier or _modifies(text, i, k))]
        if (later[:1] or earlier[-1:]) != [owner]:
            raise MeaningError(f"gives a value of `{slot}` to the wrong `{head}`")
        looks_ahead |= bool(later)
    return looks_ahead


def _modifies(text: Clauses, value: int, head: int) -> bool:
    """As in “the {weight} {name}”, or “and {price} at {name}”."""
    if head in text.clause(value) and text.word(head - 1) in ("at", "for"):
        return not any(text.held[i] and not text.values[i] for i in text.clause(value) if i < value)
    return all(text.held[i] or english.is_content(text.words[i]) for i in range(value, head))


def entity_ranges(text: Clauses) -> list[tuple[tuple[Fact, ...], range]]:
    """The part of the sentence that speaks of each entity."""
    entities = text.signature.entities
    heads = [(i, h) for i, h in enumerate(text.held) if h and h.slot == text.signature.head]
    if not heads:
        return [(entities[0], range(len(text.words)))]
    starts = [0] + [max(text.clause(i).start, k + 1) for (k, _), (i, _) in pairwise(heads)]
    ranges = [range(a, b) for a, b in pairwise([*starts, len(text.words)])]
    return [(entities[h.number - 1], r) for (_, h), r in zip(heads, ranges, strict=True)]
