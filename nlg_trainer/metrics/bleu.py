"""BLEU-4 (Papineni et al. 2002), from counts that can be added up.

sacrebleu's corpus score reads every reference again for each hypothesis; an act here can have
hundreds. So the counting is ours, once for each set of references, and the formula is theirs.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sacrebleu.metrics.bleu import BLEU

ORDERS = range(1, 5)


class Counts(NamedTuple):
    matched: tuple[int, ...] = (0, 0, 0, 0)  # For each order.
    total: tuple[int, ...] = (0, 0, 0, 0)
    reference_length: int = 0

    @classmethod
    def sum(cls, many: Iterable["Counts"]) -> "Counts":
        matched, total, lengths = zip(cls(), *many, strict=True)
        return cls(_added(matched), _added(total), sum(lengths))

    def bleu(self, *, smooth: bool = False) -> float:
        """In percent. A single sentence needs smoothing, or one missing order would zero it."""
        return BLEU.compute_bleu(
            list(self.matched),
            list(self.total),
            self.total[0],
            self.reference_length,
            smooth_method="exp" if smooth else "none",
            effective_order=smooth,
        ).score


class References:
    def __init__(self, sentences: Iterable[str]) -> None:
        split = [sentence.split() for sentence in dict.fromkeys(sentences)]
        self._lengths = list(dict.fromkeys(map(len, split)))
        self._ceiling: dict[tuple[str, ...], int] = {}
        for words in split:
            for gram, count in ngrams(words).items():
                if count > self._ceiling.get(gram, 0):
                    self._ceiling[gram] = count

    def count(self, hypothesis: str) -> Counts:
        words, matched = hypothesis.split(), [0, 0, 0, 0]
        for gram, count in ngrams(words).items():
            matched[len(gram) - 1] += min(count, self._ceiling.get(gram, 0))
        total = tuple(max(len(words) - n + 1, 0) for n in ORDERS)
        return Counts(tuple(matched), total, min(self._lengths, key=lambda n: abs(n - len(words))))


def ngrams(words: Sequence[str]) -> Counter[tuple[str, ...]]:
    return Counter(
        gram for n in ORDERS for gram in zip(*(words[i:] for i in range(n)), strict=False)
    )


def _added(rows: Iterable[tuple[int, ...]]) -> tuple[int, ...]:
    return tuple(map(sum, zip(*rows, strict=True)))
