"""Dialog acts, their signatures, and their spelling as text."""

import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property, lru_cache
from itertools import islice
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
        kind = _kind(value)
        return cls(identifier(name), kind, value if kind is Kind.TEXT else "")

    def __str__(self) -> str:
        if self.kind is not Kind.TEXT:
            return str(self.fact)
        escaped = re.sub(rf"\\|[{_QUOTES}](?=\s*[;,])", r"\\\g<0>", self.value)
        mark = "" if _kind(self.value) is Kind.TEXT else "\\"  # The text “no”, not the answer.
        return f"{self.name}='{mark}{escaped}'"


@dataclass(frozen=True)
class Act:
    """A type and its slots, such as `inform(name='Blue Door';dogs=no)`; or several in one turn."""

    type: str
    slots: tuple[Slot, ...] = ()
    several: tuple["Act", ...] = ()  # Of `a(…) & b(…)`, whose type is `a+b` and has all the slots.
    typed: tuple[str, ...] = field(default=(), compare=False)  # Each value, with its quotes.

    def __str__(self) -> str:
        return " & ".join(f"{part.type}({';'.join(map(str, part.slots))})" for part in self.parts)

    @classmethod
    def joining(cls, parts: Collection["Act"]) -> "Act":
        if len(parts) == 1:
            return next(iter(parts))
        slots = tuple(slot for part in parts for slot in part.slots)
        return cls("+".join(part.type for part in parts), slots, tuple(parts))

    @property
    def parts(self) -> tuple["Act", ...]:
        return self.several or (self,)

    @cached_property
    def facts(self) -> tuple[Fact, ...]:
        """In an order that does not depend on how the act was written."""
        groups = (group for part in self.parts for group in part.entities())
        return tuple(fact for group in groups for fact in _facts(group))

    @cached_property
    def signature(self) -> str:
        """The act with its text values blanked. Acts with one signature share their wordings."""
        return " & ".join(f"{part.type}({';'.join(map(str, part.facts))})" for part in self.parts)

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """Each slot's name in a placeholder: `name`, then `name#2`. Empty if it has no text."""
        seen: Counter[str] = Counter()
        keys = []
        for name, kind, _ in self.slots:
            seen[name] += kind is Kind.TEXT
            number = f"#{seen[name]}" if seen[name] > 1 else ""
            keys.append(name + number if kind is Kind.TEXT else "")
        return tuple(keys)

    @cached_property
    def values(self) -> dict[str, str]:
        """The text values, by key."""
        return {key: slot.value for key, slot in zip(self.keys, self.slots, strict=True) if key}

    def with_values(self, values: Mapping[str, str]) -> "Act":
        slots = (
            slot._replace(value=values.get(key, slot.value))
            for key, slot in zip(self.keys, self.slots, strict=True)
        )
        return Act.joining([Act(p.type, tuple(islice(slots, len(p.slots)))) for p in self.parts])

    def blank(self) -> "Act":
        """With its own placeholder for each text value."""
        return self.with_values({key: f"{{{key}}}" for key in self.values})

    def read_as_text(self, known: Collection[Fact]) -> "Act":
        """Take `carrier='NO'` for text, where the known facts make `carrier` a text slot."""

        def reread(slot: Slot, typed: str) -> Slot:
            is_answer = slot.kind in (Kind.YES, Kind.NO)
            if not (is_answer or (slot.kind is Kind.NONE and typed[0] in _QUOTES)):
                return slot
            rivals = (Kind.YES, Kind.NO) if is_answer else (Kind.NONE,)
            if Fact(slot.name, Kind.TEXT) not in known or any(
                Fact(slot.name, kind) in known for kind in rivals
            ):
                return slot
            return Slot(slot.name, Kind.TEXT, typed.strip(_QUOTES + " "))

        parts = [
            Act(part.type, tuple(map(reread, part.slots, part.typed))) if part.typed else part
            for part in self.parts
        ]
        return self if tuple(parts) == self.parts else Act.joining(parts)

    def entities(self) -> list[list[Slot]]:
        """Group `name;price;name;price`, or `name;name;price;price`, by the thing described."""
        names = [slot.name for slot in self.slots]
        counts = Counter(names)
        size = sum(slot.fact == (names[0], Kind.TEXT) for slot in self.slots)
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
_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0b-\x1f\x7f\u200b\ufeff\ud800-\udfff]")
_QUOTES = "'\"‘’“”"
_ACT = re.compile(r"\??\s*(\w[\w .+/-]*)(?:\((.*)\))?", re.DOTALL)
_AND = re.compile(r"(?<=\)) ?[@&] ?(?=\??\w[\w./-]* ?\()")  # FewShotWOZ has @.
_QUOTED = re.compile(rf"=\s*[{_QUOTES}](?:\\.|[^\\])*?[{_QUOTES}](?=\s*(?:[;,]|\)\s*(?:[@&]|$)))")
_NO_SLOT = re.compile(r"(?:none\s*=\s*none|=\s*\??)\s*(?:;\s*|$)")  # FewShotWOZ's `bye ( = ? )`.
_END = r"(?:;|,(?=\s*\w[\w-]*\s*=)|$)"  # A comma separates only when another `slot=` follows.
_SLOT = re.compile(
    rf"""[{_QUOTES}]?(?P<name>\w[\w -]*+)[{_QUOTES}]?
         (?: \s*=\s* (?: [{_QUOTES}](?P<quoted>(?:\\.|[^\\])*?)[{_QUOTES}]\s*{_END}
                       | (?P<bare>[^;]*?){_END} )
           | \s*(?:[;,]|$) ) [\s;]*""",
    re.VERBOSE | re.DOTALL,
)


def clean(text: str) -> str:
    """One spelling for accents and line breaks, and no control characters."""
    return _CONTROL.sub(" ", unicodedata.normalize("NFC", re.sub(r"\r\n?", "\n", text))).strip()


def tidy(text: str) -> str:
    """Clean, on one line, with single spaces."""
    return " ".join(clean(text).split())


def identifier(name: str) -> str:
    """The one spelling of an act type or slot name, however it was typed."""
    return re.sub(r"[\s-]+", "_", name.strip().lower())


def slot_of(key: str) -> str:
    """`price#2` is a key of the slot `price`."""
    return key.partition("#")[0]


def act_type(response: str) -> str:
    """The type that a response's name stands for. An emoji or a vowel sign leaves a checksum."""
    name = identifier(clean(response)).removeprefix("utter_")
    usable = re.sub(r"^\W+|[^\w.+/]+", "_", name)
    is_lossy = not re.sub(r"\w", "", name).isascii() or not usable
    return f"{usable}_{zlib.crc32(name.encode(errors='replace')):x}" if is_lossy else usable


@lru_cache(maxsize=1 << 16)
def parse_act(text: str) -> Act:
    """Read `type(slot=value;…) & …`. Quotes are optional; a slot with no value is asked for."""
    if len(text) > MAX_ACT_CHARACTERS:
        raise UserError(f"The act is over {MAX_ACT_CHARACTERS:,} characters long. Shorten it.")
    text = tidy(text)
    unquoted = _QUOTED.sub(lambda value: "=" * len(value[0]), text)
    cuts = [0, *(edge for joint in _AND.finditer(unquoted) for edge in joint.span()), len(text)]
    act = Act.joining([_one_act(text[a:b]) for a, b in zip(cuts[::2], cuts[1::2], strict=True)])
    if len(act.slots) > MAX_SLOTS:
        raise UserError(f"The act has {len(act.slots)} slots; the limit is {MAX_SLOTS}. Split it.")
    return act


def _one_act(text: str) -> Act:
    whole = _ACT.fullmatch(text)
    if not whole or (whole[2] is None and " " in text):
        raise UserError(f"“{text}” is not an act. Write it as type(slot=value;slot=value).")
    body, position, slots, typed = (whole[2] or "").strip("; "), 0, [], []
    while position < len(body):
        if empty := _NO_SLOT.match(body, position):
            position = empty.end()
            continue
        found = _SLOT.match(body, position)
        if not found:
            raise UserError(f"Can't read “{body[position:]}” in {text}. Write it as slot=value.")
        slots.append(_slot(found, text))
        typed.append(found["bare"] or f"'{found['quoted']}'")
        position = found.end()
    return Act(identifier(whole[1]), tuple(slots), typed=tuple(typed))


def _kind(value: str) -> Kind:
    return _SPECIAL.get(value.lower().replace("’", "'"), Kind.TEXT)


def _slot(found: re.Match[str], act: str) -> Slot:
    if found["quoted"] is not None:
        if found["quoted"][:1] == "\\" and _kind(found["quoted"][1:]) is not Kind.TEXT:
            return Slot(identifier(found["name"]), Kind.TEXT, found["quoted"][1:])
        value = re.sub(rf"\\([\\{_QUOTES}])", r"\1", found["quoted"])
    else:
        value = "?" if found["bare"] is None else found["bare"].strip(_QUOTES + " ")
    if not value.strip():
        raise UserError(f"`{found['name'].strip()}` has no value in {act}. Give it one.")
    return Slot.of(found["name"], value)
