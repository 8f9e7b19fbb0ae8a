"""Wordings: sentences with placeholders. All but the placeholders stays exactly as written."""

import re
from collections.abc import Mapping
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from nlg_trainer.acts import english
from nlg_trainer.acts.act import Act, Kind, identifier, slot_of

MAX_SENTENCE_CHARACTERS = 1000
PLACEHOLDER = re.compile(r"\{\s*(\w[\w -]*?)(?:#(\d{1,2}))?(?::(plural|adverb))?\s*\}")
LINK = re.compile(
    r"""(?<![\w.+-]) (?: https?://[^\s<>"'()\[\]]+ | [\w.+-]+@[\w-]+(?:\.[\w-]+)+
                      | (?:[\w-]+\.)+(?:com|org|net|io|gov|edu|uk|de|in)\b(?:/[^\s<>"'()\[\]]*)? )
        (?<![.,;:!?*])""",
    re.VERBOSE,
)
_WORD = re.compile(r"\{[^{}]*\}|\w+")
_TOKEN = re.compile(r"\s*(?:\{[^{}]*\}|\w+(?:['’-]\w+)*|['’]s\b|\S)")
_STRAIGHT = str.maketrans("‘’“”İ", "''\"\"i")


class Placeholder(NamedTuple):
    key: str  # As in `Act.values`.
    form: str = ""  # "plural", "adverb", or the value as it is.

    @property
    def slot(self) -> str:
        return slot_of(self.key)

    def __str__(self) -> str:
        return f"{{{self.key}{':' if self.form else ''}{self.form}}}"


@lru_cache(maxsize=1 << 16)
def parse_placeholder(token: str) -> Placeholder | None:
    if not (found := PLACEHOLDER.fullmatch(token)):
        return None
    number = f"#{int(found[2])}" if int(found[2] or 1) > 1 else ""
    return Placeholder(identifier(found[1]) + number, found[3] or "")


@lru_cache(maxsize=1 << 16)
def split(wording: str) -> tuple[tuple[str, ...], tuple[Placeholder, ...]]:
    """The stretches of fixed text, and the placeholders between them."""
    between = (parse_placeholder(found[0]) for found in PLACEHOLDER.finditer(wording))
    return tuple(PLACEHOLDER.split(wording)[::4]), tuple(filter(None, between))


def placeholders(wording: str) -> tuple[Placeholder, ...]:
    return split(wording)[1]


def fixed_text(wording: str) -> str:
    return " | ".join(split(wording)[0])


def fill(wording: str, values: Mapping[str, str], *, is_english: bool = True) -> str | None:
    """The utterance; None if a value has no such form as the wording needs."""
    (text, *stretches), between = split(wording)
    previous = ""
    for one, after in zip(between, stretches, strict=True):
        value: str | None = values.get(one.key, str(one))
        if one.form and one.key in values and not (previous == "1" and text.endswith("1 ")):
            value = english.inflected(values[one.key], one.form)
        if value is None:
            return None
        if is_english:
            text, value, after = english.agree(text, one.slot, value, after)
        text, previous = text + value + after, value
    return text


def rekeyed(wording: str, keys: Mapping[str, str]) -> str:
    (text, *stretches), between = split(wording)
    for one, after in zip(between, stretches, strict=True):
        text += f"{one._replace(key=keys.get(one.key, one.key))}{after}"
    return text


def fold(text: str) -> str:
    """Text as it is compared: lower case with straight quotes, and of the same length."""
    return text.translate(_STRAIGHT).lower()


@lru_cache(maxsize=1 << 16)
def words(wording: str) -> tuple[str, ...]:
    """What wordings share that differ only in case, punctuation, or “a” for “an”."""
    found = _WORD.findall(re.sub(r":(?:plural|adverb)\}", "}", fold(wording)))
    return tuple("a" if word == "an" else word for word in found) or (wording,)


def tokens(wording: str) -> tuple[str, ...]:
    """Words, placeholders and marks, each with the space before it, so that they join up again."""
    return tuple(_TOKEN.findall(f" {wording}"))


def changed_spans(text: str, other: str) -> list[tuple[int, int]]:
    """Where a text has words that the other lacks."""
    own, theirs = (list(_TOKEN.finditer(fold(side))) for side in (text, other))
    a, b = ([found[0].strip() for found in side] for side in (own, theirs))
    return [
        (own[i].end() - len(a[i]), own[j - 1].end())
        for kind, i, j, *_ in SequenceMatcher(None, a, b, autojunk=False).get_opcodes()
        if kind in ("replace", "delete")
    ]


def readout(act: Act) -> str:
    """The act itself as a wording, for one that no template covers."""
    said = {Kind.DONTCARE: "any", Kind.NONE: "unknown", Kind.ASKED: "?"}
    keys, parts = iter(act.keys), []
    for part in act.parts:
        slots = (
            f"{slot.name.replace('_', ' ')}: "
            + (f"{{{key}}}" if (key := next(keys)) else said.get(slot.kind, slot.kind))
            for slot in part.slots
        )
        parts.append(f"{part.type.replace('_', ' ').capitalize()} ({'; '.join(slots)})")
    return " ".join(parts)
