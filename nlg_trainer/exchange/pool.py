"""Makes up acts to ask a designer about, from their templates and their table of values."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from nlg_trainer.language.acts import Act, Kind, Slot
from nlg_trainer.language.patterns import placeholder
from nlg_trainer.language.phrasebook import Phrasebook

ACTS_PER_TEMPLATE = 8
ACTS_PER_COMBINATION = 3
MAX_COMBINATIONS = 120


def made_up_acts(
    given: Sequence[Act],
    entities: Sequence[Mapping[str, str]],
    values: Mapping[str, Sequence[str]],
    book: Phrasebook,
) -> list[Act]:
    """Each given signature with other values, and those pairs of them that can be composed."""
    rng = random.Random(0)
    table = [{name: Slot.of(name, value) for name, value in entity.items()} for entity in entities]
    shapes = list({act.signature: act for act in given}.values())
    acts = [act for act in dict.fromkeys(given) if not any(placeholder(s.value) for s in act.slots)]
    pairs = list(_combined(shapes, book))
    rng.shuffle(pairs)
    sayable = [
        act for act in pairs[:MAX_COMBINATIONS] if next(book.templates_for(act.signature), None)
    ]
    for chosen, count in ((shapes, ACTS_PER_TEMPLATE), (sayable, ACTS_PER_COMBINATION)):
        acts += [
            _filled(shape, table, values, book, rng)
            for shape in chosen
            for _ in range(count if shape.slots else 3)
        ]
    return acts


def _combined(shapes: Sequence[Act], book: Phrasebook) -> Iterator[Act]:
    by_type, seen = defaultdict(list), {act.signature for act in shapes}
    for act in shapes:
        is_asking = any(slot.kind is Kind.ASKED for slot in act.slots)
        if act.slots and not is_asking and len(act.signature.slots) == len(act.slots):
            by_type[act.type].append(act)
    for kind, acts in by_type.items():
        subject = book.lexicon.subjects.get(kind)
        for a, b in combinations(acts[:40], 2):
            extra = tuple(slot for slot in b.slots if slot.name != subject)
            both = Act(kind, a.slots + extra)
            if (
                extra
                and a.signature.slots.isdisjoint(s.name for s in extra)
                and both.signature not in seen
            ):
                seen.add(both.signature)
                yield both


def _filled(
    shape: Act,
    table: Sequence[Mapping[str, Slot]],
    values: Mapping[str, Sequence[str]],
    book: Phrasebook,
    rng: random.Random,
) -> Act:
    """An entity's values stay together, and agree with the act's yes and no if any entity's do."""
    polar = [slot for slot in shape.slots if slot.kind in (Kind.YES, Kind.NO)]
    sample = rng.sample(table, min(len(table), 200))
    fitting = [
        row for row in sample if all(row.get(slot.name, slot) == slot for slot in polar)
    ] or sample
    slots: list[Slot] = []
    for slot in shape.slots:
        if slot.kind is Kind.TEXT:
            earlier = [s.value for s in slots if s.name == slot.name]
            choices = [row[slot.name].value for row in fitting[len(earlier) :] if slot.name in row]
            pool = values.get(slot.name) or _stand_ins(slot.name, book)
            choices += rng.sample(pool, min(len(pool), 4))
            slot = slot._replace(
                value=next((c for c in choices if c and c not in earlier), choices[-1])
            )
        slots.append(slot)
    return Act(shape.type, tuple(slots))


def _stand_ins(slot: str, book: Phrasebook) -> list[str]:
    """For a slot with no known value: small numbers if it counts something, else its own name."""
    if slot in book.lexicon.counting:
        return [str(number) for number in range(2, 10)]
    name = re.sub(r"[\W_]+", " ", slot).title()
    return [f"{word} {name}" for word in ("Example", "Sample")]
