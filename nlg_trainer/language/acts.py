"""Dialog acts, their signatures, and their spelling as text."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import NamedTuple

from nlg_trainer.errors import UserError

MAX_SLOTS = 24
MAX_ACT_CHARACTERS = 4000


class Kind(StrEnum):
    """What an act says about a slot."""

    TEXT = "text"
    YES = "yes"
    NO = "no"
    DONTCARE = "dontcare"
    NONE = "none"
    ASKED = "asked"


class Fact(NamedTuple):
    """A slot with its text value blanked: one thing that a sentence has to say."""

    slot: str
    kind: Kind

    def __str__(self) -> str:
        if self.kind is Kind.ASKED:
            return self.slot
        return f"{self.slot}={'…' if self.kind is Kind.TEXT else self.kind}"


class Slot(NamedTuple):
    name: str
    kind: Kind
    value: str = ""

    @property
    def fact(self) -> Fact:
        return Fact(self.name, self.kind)

    @classmethod
    def of(cls, name: str, value: str) -> "Slot":
        """The slot that `name=value` spells."""
        value = tidy(value)
        kind = _SPECIAL.get(value.lower().replace("’", "'"), Kind.TEXT)
        return cls(identifier(name), kind, value if kind is Kind.TEXT else "")

    def __str__(self) -> str:
        if self.kind is not Kind.TEXT:
            return str(self.fact)
        escaped = re.sub(rf"\\|[{_QUOTES}](?=\s*[;,])", r"\\\g<0>", self.value)
        return f"{self.name}='{escaped}'"


class Signature(NamedTuple):
    """An act with its text values blanked. Acts with one signature share phrasings."""

    type: str
    entities: tuple[tuple[Fact, ...], ...]  # One group, unless the act compares several things.
    head: str = ""  # The slot that names each entity of a comparison.

    @property
    def facts(self) -> tuple[Fact, ...]:
        return sum(self.entities, ())

    @property
    def slots(self) -> frozenset[str]:
        return frozenset(fact.slot for fact in self.facts)

    def __str__(self) -> str:
        return f"{self.type}({';'.join(map(str, self.facts))})"


@dataclass(frozen=True)
class Act:
    """A type and its slots, such as `inform(name='Blue Door';dogs=no)`."""

    type: str
    slots: tuple[Slot, ...] = ()

    def __str__(self) -> str:
        return f"{self.type}({';'.join(map(str, self.slots))})"

    def values(self, name: str) -> list[str]:
        """The text values of a slot, in order."""
        return [slot.value for slot in self.slots if slot.name == name and slot.kind is Kind.TEXT]

    @cached_property
    def signature(self) -> Signature:
        groups = self._entities()
        facts = tuple(_facts(group) for group in groups)
        return Signature(self.type, facts, self.slots[0].name if len(groups) > 1 else "")

    def _entities(self) -> list[list[Slot]]:
        """Group `name;price;name;price`, or `name;name;price;price`, by the thing described."""
        names = [slot.name for slot in self.slots]
        counts = Counter(names)
        size = len(self.values(names[0])) if names else 0
        if size < 2 or len(counts) < 2 or counts[names[0]] != size:
            return [list(self.slots)]
        heads_first = len(set(names[:size])) == 1
        if heads_first and set(counts.values()) != {size}:
            return [list(self.slots)]
        groups: list[list[Slot]] = [[] for _ in range(size)]
        for i, slot in enumerate(self.slots):
            groups[names[: i + 1].count(slot.name if heads_first else names[0]) - 1].append(slot)
        return groups


def _facts(slots: list[Slot]) -> tuple[Fact, ...]:
    """Each text value is a fact of its own; `dogs=no;dogs=no` is one."""
    texts = [slot.fact for slot in slots if slot.kind is Kind.TEXT]
    return tuple(sorted([*texts, *{slot.fact for slot in slots if slot.kind is not Kind.TEXT}]))


_SPECIAL = {
    **dict.fromkeys(("yes", "true"), Kind.YES),
    **dict.fromkeys(("no", "false"), Kind.NO),
    **dict.fromkeys(("dontcare", "dont_care", "dont care", "don't care"), Kind.DONTCARE),
    "none": Kind.NONE,
    "?": Kind.ASKED,
}
_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f\u200b\ufeff\ud800-\udfff]")
_QUOTES = "'\"‘’“”"
_ACT = re.compile(r"\??\s*(\w[\w .+/-]*)(?:\((.*)\))?", re.DOTALL)
_SEVERAL = re.compile(r"(?<= \)) [@&] (?=\w+ \( )")
_NO_SLOT = re.compile(r"(?:none\s*=\s*none|=\s*\??)\s*(?:;\s*|$)")  # FewShotWOZ's `bye ( = ? )`.
_END = r"(?:;|,(?=\s*\w[\w-]*\s*=)|$)"  # A comma separates only when another `slot=` follows.
_SLOT = re.compile(
    rf"""[{_QUOTES}]?(?P<name>\w[\w -]*+)[{_QUOTES}]?
         (?: \s*=\s* (?: [{_QUOTES}](?P<quoted>(?:\\.|[^\\])*?)[{_QUOTES}]\s*{_END}
                       | (?P<bare>[^;]*?){_END} )
           | \s*(?:[;,]|$) ) [\s;]*""",
    re.VERBOSE | re.DOTALL,
)


def tidy(text: str) -> str:
    """One spelling for accents, single spaces, and no control characters."""
    return " ".join(_CONTROL.sub(" ", unicodedata.normalize("NFC", text)).split())


def identifier(name: str) -> str:
    """The one spelling of an act type or slot name, however it was typed."""
    return re.sub(r"[\s-]+", "_", name.strip().lower())


@lru_cache(maxsize=1 << 16)
def parse_act(text: str) -> Act:
    """Read `type(slot=value;…)`. Quotes are optional, and a slot with no value is asked for."""
    if len(text) > MAX_ACT_CHARACTERS:
        raise UserError(f"The act is over {MAX_ACT_CHARACTERS:,} characters long. Shorten it.")
    text = tidy(text)
    if len(parts := _SEVERAL.split(text)) > 1:  # FewShotWOZ: `request ( … ) @ inform ( … )`
        acts = [parse_act(part) for part in parts]
        kinds = "+".join(dict.fromkeys(act.type for act in acts))
        return _limited(Act(kinds, tuple(slot for act in acts for slot in act.slots)))
    whole = _ACT.fullmatch(text)
    if not whole or (whole[2] is None and " " in text):
        raise UserError(f"“{text}” is not an act. Write it as type(slot=value;slot=value).")
    body, position, slots = (whole[2] or "").strip("; "), 0, []
    while position < len(body):
        if empty := _NO_SLOT.match(body, position):
            position = empty.end()
            continue
        found = _SLOT.match(body, position)
        if not found:
            raise UserError(f"Can't read “{body[position:]}” in {text}. Write it as slot=value.")
        slots.append(_slot(found, text))
        position = found.end()
    return _limited(Act(identifier(whole[1]), tuple(slots)))


def _limited(act: Act) -> Act:
    if len(act.slots) > MAX_SLOTS:
        raise UserError(f"The act has {len(act.slots)} slots; the limit is {MAX_SLOTS}. Split it.")
    return act


def _slot(found: re.Match[str], act: str) -> Slot:
    if found["quoted"] is not None:
        value = re.sub(rf"\\([\\{_QUOTES}])", r"\1", found["quoted"])
    else:
        value = "?" if found["bare"] is None else found["bare"].strip(_QUOTES + " ")
    if not value.strip():
        raise UserError(f"`{found['name'].strip()}` has no value in {act}. Give it one.")
    return Slot.of(found["name"], value)
