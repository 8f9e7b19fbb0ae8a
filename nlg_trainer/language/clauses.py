"""A pattern cut into clauses: the scaffolding that the meaning check reads it by."""

from collections.abc import Iterable
from typing import NamedTuple

from nlg_trainer.language import english
from nlg_trainer.language.acts import Fact, Kind, Signature
from nlg_trainer.language.lexicon import Lexicon
from nlg_trainer.language.patterns import JOIN, Pattern, placeholder

FRAME = Fact("(frame)", Kind.YES)  # An act type's frame is owed once, like any other fact.


class MeaningError(Exception):
    """A sentence does not say its act. The message completes “The sentence …”."""


class Mention(NamedTuple):
    """The tokens `start:end` of a pattern say these facts."""

    start: int
    end: int
    facts: tuple[Fact, ...]
    local: bool = False  # Whether they say so only in this act type.

    @classmethod
    def over(cls, positions: Iterable[int], *facts: Fact, local: bool = False) -> "Mention":
        covered = list(positions)
        return cls(min(covered), max(covered) + 1, facts, local)


class Clauses:
    """One pattern under reading. `claimed` holds the positions that a fact has accounted for."""

    def __init__(self, pattern: Pattern, signature: Signature, lexicon: Lexicon) -> None:
        self.pattern, self.signature, self.lexicon = pattern, signature, lexicon
        self.words = [token.lower() for token in pattern]
        self.held = [placeholder(token) for token in pattern]
        self.subject = signature.head or lexicon.subjects.get(signature.type)
        self.claimed: set[int] = set()
        self.links = [
            word in english.LINKS and JOIN not in self.words[i + 1 : i + 2]
            for i, word in enumerate(self.words)
        ]
        # A value stops a negator's reach, unless it only names the thing spoken of.
        self.values = [
            held is not None and held.slot != self.subject and held.slot not in lexicon.generic
            for held in self.held
        ]
        self._barriers = [a or b for a, b in zip(self.links, self.values, strict=True)]
        self._stops = [word in english.FULL_STOPS for word in self.words]

    def word(self, i: int) -> str:
        return self.words[i] if 0 <= i < len(self.words) else "."

    def sentence(self, i: int) -> range:
        return _run(i, self._stops)

    def clause(self, i: int) -> range:
        return _run(i, self.links)

    def stretch(self, i: int) -> range:
        """The part of a clause that lies between values."""
        return _run(i, self._barriers)

    def find(self, words: frozenset[str], within: Iterable[int] | None = None) -> list[int]:
        positions = range(len(self.words)) if within is None else within
        return [i for i in positions if self.words[i] in words]

    def negators(self, within: Iterable[int] | None = None) -> list[int]:
        """The negators that no fact has claimed."""
        positions = range(len(self.words)) if within is None else within
        return [i for i in positions if english.negates(self.words[i]) and i not in self.claimed]

    def is_idiom(self, negator: int) -> bool:
        following = self.words[negator + 1 : negator + 4]
        first = next((w for w in following if w in english.IDIOMS or english.is_content(w)), "")
        return first in english.IDIOMS or self.word(negator - 1) == "why" or "wrong" in following

    def keywords(self, slot: str, within: Iterable[int] | None = None) -> list[int]:
        positions = range(len(self.words)) if within is None else within
        return [
            i
            for i in positions
            if not self.held[i] and self.lexicon.is_keyword(self.words[i], slot)
        ]

    def quote(self, positions: Iterable[int]) -> str:
        covered = list(positions)
        words = self.pattern[min(covered) : max(covered) + 1]
        return f"“{' '.join(word for word in words if word != JOIN)}”"


def _run(i: int, barriers: list[bool]) -> range:
    start, end = i, i + 1
    while start > 0 and not barriers[start - 1]:
        start -= 1
    while end < len(barriers) and not barriers[end]:
        end += 1
    return range(start, end)
