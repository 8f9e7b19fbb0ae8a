"""Finds the words that the judge objects to, by trying the sentence without them."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import islice
from typing import NamedTuple

from nlg_trainer.acts.wordings import fold, placeholders, tokens

_MOST = 8  # For one sentence: the judge has to read each.
_CLAUSE = re.compile(r"[,;:]\s[^,;:.?!\n]+|\s[–—-]\s[^,;:.?!\n]+|(?<=[.?!])\s[^.?!\n]+[.?!]*")


class Ablation(NamedTuple):
    wording: str
    removed: str  # From the sentence.
    restored: str = ""  # From the plain wording, in its place.

    def __str__(self) -> str:
        removed, restored = (text.strip(" ,;:.!–—-") for text in self[1:])
        if removed and restored:
            return f"It says “{removed}” for “{restored}”."
        return f"It adds “{removed}”." if removed else f"It lacks “{restored}”."


def ablations(plain: str, wording: str) -> list[Ablation]:
    """The wording less one clause, or with one stretch as the plain wording has it."""
    keys = {placeholder.key for placeholder in placeholders(wording)}
    found = {one.wording: one for one in (*_reverted(plain, wording), *_shortened(wording))}
    whole = (
        one
        for one in found.values()
        if {placeholder.key for placeholder in placeholders(one.wording)} == keys
        and one.wording != wording
    )
    return list(islice(whole, _MOST))


def _shortened(wording: str) -> Iterator[Ablation]:
    for clause in _CLAUSE.finditer(wording):
        yield Ablation(wording[: clause.start()] + wording[clause.end() :], clause[0].strip())


def _reverted(plain: str, wording: str) -> Iterator[Ablation]:
    own, theirs = tokens(wording), tokens(plain)
    a, b = ([fold(token).strip() for token in side] for side in (own, theirs))
    for kind, i, j, k, m in SequenceMatcher(None, a, b, autojunk=False).get_opcodes():
        removed, restored = "".join(own[i:j]), "".join(theirs[k:m])
        if kind != "equal" and re.search(r"[^\s,;:.!]", removed + restored):
            mended = "".join((*own[:i], restored, *own[j:])).strip()
            yield Ablation(mended, removed.strip(), restored.strip())
