"""Makes up acts to ask a designer about, from their templates and their table of values."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations

from nlg_trainer.acts.act import Act, Kind, Slot, slot_of
from nlg_trainer.acts.samples import real_values, sample_values
from nlg_trainer.acts.wordings import parse_placeholder

ACTS_PER_TEMPLATE = 8
ACTS_PER_COMBINATION = 3
MAX_COMBINATIONS = 120

Entity = Mapping[str, str]  # A row of a table of values.


def values_in(acts: Iterable[Act], entities: Iterable[Entity] = ()) -> dict[str, list[str]]:
    """The real text values, by slot."""
    rows = (Act("", tuple(Slot.of(*cell) for cell in entity.items())) for entity in entities)
    values: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for act in acts:
        for key, value in real_values(act).items():
            values[slot_of(key)][value] = None
    for slot in (slot for row in rows for slot in row.slots if slot.value):
        values[slot.name][slot.value] = None
    return {slot: list(own) for slot, own in values.items()}


def made_up_acts(
    given: Sequence[Act],
    entities: Sequence[Entity],
    values: Mapping[str, Sequence[str]],
    combinable: Sequence[Act] = (),
) -> list[Act]:
    """Each given signature with other values, and pairs of the combinable ones as one act."""
    rng = random.Random(0)
    table = [{name: Slot.of(name, value) for name, value in entity.items()} for entity in entities]
    shapes = {act.signature: act for act in given}
    acts = [
        act for act in dict.fromkeys(given) if not any(map(parse_placeholder, act.values.values()))
    ]
    pairs = [act for act in _combined(combinable) if act.signature not in shapes]
    pairs = list({act.signature: act for act in pairs}.values())
    rng.shuffle(pairs)
    for chosen, count in (
        (shapes.values(), ACTS_PER_TEMPLATE),
        (pairs[:MAX_COMBINATIONS], ACTS_PER_COMBINATION),
    ):
        acts += [
            _filled(shape, table, values, turn, rng)
            for shape in chosen
            for turn in range(count if shape.slots else 3)
        ]
    return acts


def _combined(acts: Sequence[Act]) -> Iterator[Act]:
    """Two acts of one type that share only text slots, such as a name."""
    by_type = defaultdict(list)
    for act in {act.signature: act for act in acts if act.slots and not act.several}.values():
        names = {slot.name for slot in act.slots if slot.kind is not Kind.ASKED}
        if len(names) == len(act.slots):
            by_type[act.type].append(act)
    for kind, own in by_type.items():
        for a, b in combinations(own[:40], 2):
            extra = tuple(slot for slot in b.slots if slot.name not in a.values)
            both = Act(kind, a.slots + extra)
            if len({slot.name for slot in both.slots}) == len(both.slots) > len(b.slots) and extra:
                yield both


def _filled(
    shape: Act,
    table: Sequence[Mapping[str, Slot]],
    values: Mapping[str, Sequence[str]],
    turn: int,
    rng: random.Random,
) -> Act:
    """An entity's values stay together, and agree with the act's yes and no if any entity's do."""
    polar = [slot for slot in shape.slots if slot.kind in (Kind.YES, Kind.NO)]
    sample = rng.sample(table, min(len(table), 200))
    fitting = [
        row for row in sample if all(row.get(slot.name, slot) == slot for slot in polar)
    ] or sample
    chosen: dict[str, str] = {}
    for key, spare in sample_values(shape, values, turn).items():
        slot, _, number = key.partition("#")
        rows = fitting[int(number or 1) - 1 :]
        choices = [*(row[slot].value for row in rows if slot in row), spare]
        chosen[key] = next((c for c in choices if c and c not in chosen.values()), spare)
    return shape.with_values(chosen)
