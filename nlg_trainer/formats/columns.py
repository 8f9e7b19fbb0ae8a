"""Tells which of a sheet's columns name its responses, and which hold their copy."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from nlg_trainer.errors import UserError
from nlg_trainer.formats.spellings import key_of

_ACTS = "act acts dialog_act dialogue_act mr".split()
# The likeliest first. A header is one of these, or ends in it: “Response name”, “Message ID”.
_NAMES = "response name key id identifier label slug intent node step state scenario code".split()
_TEXTS = """text sentence template phrasing utterance copy message wording response ref reply
    answer says prompt content line string script output dialogue speech english en""".split()
_NOT_COPY = {
    *"user customer speaker owner author button buttons note notes comment".split(),
    *"type count length training".split(),
}
_LONGEST_HEADER = 4  # Words.


class Choice(NamedTuple):
    """The headers that the user named. An empty one is guessed."""

    name: str = ""
    text: str = ""


class Columns(NamedTuple):
    act: int | None
    name: int | None
    texts: list[int]  # Several, if they are numbered: “Variant 1”, “Variant 2”.
    rivals: list[int]  # That are as likely to be the copy.
    certainty: int


class UnclearColumnsError(UserError):
    def __init__(self, message: str, header: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.header = [cell for cell in header if cell]


def columns_in(header: Sequence[str], choice: Choice) -> Columns | None:
    keys = [key_of(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell)) for cell in header]
    act = next((keys.index(key) for key in _ACTS if key in keys), None)
    texts = _chosen(header, choice.text) if choice.text else _ranked_texts(keys)
    names = _chosen(header, choice.name) if choice.name else _ranked_names(keys)
    if choice.name and act not in names:
        act, names = None, names or {-1: 0}
    elif act is not None:  # Beside acts, other columns are the user's own.
        names = {i: rank for i, rank in names.items() if keys[i] in ("response", "response_name")}
    if not (choice.text or act is not None) and "response" in keys and _holds_copy(keys, names):
        texts[keys.index("response")] = -1
    for text in sorted(texts.keys() - {act}, key=lambda i: (texts[i], i)):
        name = min(names.keys() - {text, act}, key=lambda i: (names[i], i), default=None)
        if name != -1 and (act, name) != (None, None):
            stem = None if choice.text or act is not None else _stem(keys[text])
            own = [i for i in texts if i == text or (i != name and _stem(keys[i]) == stem)]
            rivals = [i for i in texts if texts[i] == texts[text] and i not in (*own, name)]
            certainty = 1 + (texts[text] < len(_TEXTS)) + (act is not None)
            return Columns(act, name, own, rivals if act is None else [], certainty)
    return None


def _holds_copy(keys: Sequence[str], names: Collection[int]) -> bool:
    """Whether “Response” does: beside an intent, “Utterance” is the customer's."""
    is_named = any(keys[i] != "response" for i in names)
    return is_named and {*keys}.isdisjoint(("text", "copy", "wording"))


def _chosen(header: Sequence[str], wanted: str) -> dict[int, int]:
    spelt = [cell.casefold() for cell in header]
    return {spelt.index(wanted.strip().casefold()): 0} if wanted.strip().casefold() in spelt else {}


def _ranked_names(keys: Sequence[str]) -> dict[int, int]:
    """“Bot response” holds a response, and does not name one."""
    ends = {i: own[-1] for i, key in enumerate(keys) if (own := _words(key))}
    return {
        i: _NAMES.index(end)
        for i, end in ends.items()
        if end in _NAMES and (end != "response" or keys[i] == end)
    }


def _ranked_texts(keys: Sequence[str]) -> dict[int, int]:
    """A header that only holds a usual word comes after those that are one."""
    ranks = {}
    for i, key in enumerate(keys):
        words = _words(_stem(key))
        if _stem(key) in _TEXTS:
            ranks[i] = _TEXTS.index(_stem(key))
        elif {*words} & {*_TEXTS, "variant", "variation"} and words[-1] not in _NAMES[1:]:
            ranks[i] = len(_TEXTS)
    return ranks


def _stem(key: str) -> str:
    return re.sub(r"_?\d+$", "", key)


def _words(key: str) -> list[str]:
    """None for what is too long for a header, or is about something else than the bot's copy."""
    words = key.split("_")
    return words if len(words) <= _LONGEST_HEADER and _NOT_COPY.isdisjoint(words) else []
