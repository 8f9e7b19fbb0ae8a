"""Which phrase may come next. A small model would otherwise join true phrases into nonsense.

Two words may meet only where they have met before, or at the end of a clause. Three phrases stand
in a row at a price, unless three of their shapes have.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from nlg_trainer.language import english
from nlg_trainer.language.lexicon import Lexicon
from nlg_trainer.language.patterns import placeholder
from nlg_trainer.language.phrases import Phrase
from nlg_trainer.language.shapes import shape


@dataclass(frozen=True)
class WordOrder:
    """Lists have an item for each phrase of the vocabulary. Phrase 0 starts and ends a sentence."""

    shapes: list[int]
    triples: list[tuple[int, int, int]]  # Of shapes.
    firsts: list[int]
    lasts: list[int]
    met: list[tuple[int, int]]  # A last word, and the first word after it.
    closing: list[int]  # The last words that can end a clause.
    continuing: list[int]  # The first words that can follow one.
    openers: dict[str, list[int]]  # By act type: the first words of its sentences.
    longest: int  # In phrases.

    def novelties(self, ids: Sequence[int]) -> int:
        """How many runs of three shapes in a sentence were never seen."""
        return sum(triple not in self._triples for triple in _triples(ids, self.shapes))

    @cached_property
    def _triples(self) -> frozenset[tuple[int, int, int]]:
        return frozenset(self.triples)

    @classmethod
    def of(
        cls, phrases: Sequence[Phrase], sentences: Iterable[tuple[str, list[int]]], lexicon: Lexicon
    ) -> "WordOrder":
        """Each sentence comes as its act type and its phrases' indices."""
        first_words = [_first_word(phrase) for phrase in phrases]
        shapes = _numbered(shape(phrase, lexicon) for phrase in phrases)
        firsts, lasts = _numbered(first_words), _numbered(p.words[-1].lower() for p in phrases)
        triples: set[tuple[int, int, int]] = set()
        pairs: set[tuple[int, int]] = set()
        openers: defaultdict[str, set[int]] = defaultdict(set)
        longest = 0
        for kind, ids in sentences:
            triples.update(_triples(ids, shapes))
            pairs.update(pairwise([0, *ids, 0]))
            openers[kind].update(firsts[i] for i in ids[:1])
            longest = max(longest, len(ids))
        closing = {
            lasts[a] for a, b in pairs if phrases[a].facts and first_words[b] in (".", "?", "and")
        }
        links = english.LINKS | english.PREPOSITIONS
        continuing = {
            firsts[b] for a, b in pairs if lasts[a] in closing and first_words[b] in links
        }
        met = sorted({(lasts[a], firsts[b]) for a, b in pairs})
        by_type = {kind: sorted(ids) for kind, ids in openers.items()}
        return cls(
            shapes,
            sorted(triples),
            firsts,
            lasts,
            met,
            sorted(closing),
            sorted(continuing),
            by_type,
            longest,
        )


def _triples(ids: Sequence[int], shapes: list[int]) -> Iterator[tuple[int, int, int]]:
    row = [0, 0, *(shapes[i] for i in ids), 0]
    return zip(row, row[1:], row[2:], strict=False)


def _numbered(keys: Iterable[str]) -> list[int]:
    index: dict[str, int] = {}
    return [index.setdefault(key, len(index)) for key in keys]


def _first_word(phrase: Phrase) -> str:
    """A bare value has no role but its place, so it does not count as `{value} …` would."""
    words = [word.lower() for word in phrase.words]
    is_bare = placeholder(words[0]) and not any(map(english.is_content, words))
    return f"bare {words[0]}" if is_bare else words[0]
