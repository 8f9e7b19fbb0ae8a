"""Values to show, and to judge with, for a wording that has only placeholders."""

from collections.abc import Container, Mapping, Sequence
from functools import lru_cache, partial

from rapidfuzz import fuzz

from nlg_trainer.acts.act import Act, slot_of
from nlg_trainer.acts.wordings import parse_placeholder

# For a slot with no known value, by a word of its name.
_STAND_INS = {
    "currency": "$|£|€",
    "amount money price cost total balance fee limit": "50|120|640|85|300",
    "count num number quantity size nights days hours age floor": "7|3|4|6|9",
    "date day time eta deadline": "Monday|Friday|Wednesday|Sunday",
    "name person user recipient recipients customer": "Alex|Maria|Sam|Priya",
    "vendor company brand shop store host": "Northwind|Bluebird|Lakeside",
    "city town area location destination origin": "Leeds|Boston|Madrid|Sydney",
    "card plan tier type": "Gold|Silver|Bronze",
    "id order code reference ticket": "A123|B456|C789",
    "email mail": "alex@example.com|maria@example.org",
    "link url website": "https://example.com/help|https://example.org/info",
    "phone": "555-0142|555-0178",
}


@lru_cache(maxsize=1 << 12)
def stand_ins(slot: str) -> tuple[str, ...]:
    parts = slot.split("_")
    parts = [*parts[-1:], *parts[:-1]] if parts[-1] == "name" else parts  # `shop_name` is a shop.
    named = (
        values.split("|")
        for part in reversed(parts)
        for names, values in _STAND_INS.items()
        for name in names.split()
        if part == name or (name == "num" and part.startswith(name))
    )
    title = slot.replace("_", " ").title()
    return (*next(named, ()), f"Sample {title}", f"Example {title}")


def real_values(act: Act, known: Container[str] | None = None) -> dict[str, str]:
    """Those that are neither placeholders nor stand-ins.

    "Monday" is a stand-in only for a slot that is not among those with `known` values.
    """

    def made_up(slot: str) -> tuple[str, ...]:
        return stand_ins(slot)[-2 if known is None or slot in known else 0 :]

    return {
        key: value
        for key, value in act.values.items()
        if not parse_placeholder(value) and value not in made_up(slot_of(key))
    }


def contrasting_values(act: Act, known: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """Other values than the act's own. Two numbers that have none known change places."""
    chosen: dict[str, str] = {}
    numbers = [value for value in act.values.values() if any(map(str.isdigit, value))]
    for key, own in act.values.items():
        slot, taken = slot_of(key), {own, "1", *chosen.values()}
        pools = (known.get(slot, ())[:20], numbers * (own in numbers), stand_ins(slot))
        others = next(filter(None, ([v for v in pool if v not in taken] for pool in pools)), [own])
        is_real = others[0] not in stand_ins(slot)
        chosen[key] = min(others, key=partial(fuzz.ratio, own)) if is_real else others[0]
    return chosen


def with_samples(act: Act, samples: Mapping[str, Sequence[str]], turn: int = 0) -> Act:
    """With these values for the slots that have some. No two keys get the same."""
    values = dict(act.values)
    for key in values:
        own = samples.get(slot_of(key), ())
        taken = {value for other, value in values.items() if other != key}
        choices = (own[(turn + i) % len(own)] for i in range(len(own)))
        values[key] = next((value for value in choices if value not in taken), values[key])
    return act.with_values(values)


def sample_values(act: Act, known: Mapping[str, Sequence[str]], turn: int = 0) -> dict[str, str]:
    """A different value for each key: a known one if there is one. Each `turn` starts elsewhere."""
    chosen: dict[str, str] = {}
    for key in sorted(act.values):
        slot = slot_of(key)
        own = [value for value in known.get(slot, ())[:20] if value != "1"]
        pool = own if len(own) > 1 else own or stand_ins(slot)[:-2] or stand_ins(slot)
        choices = [*pool[turn % len(pool) :], *pool, *stand_ins(slot)]
        chosen[key] = next((value for value in choices if value not in chosen.values()), key)
    return chosen
