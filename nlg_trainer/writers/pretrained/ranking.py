"""How much of the designer's voice a candidate has."""

from collections import Counter
from collections.abc import Sequence

from nlg_trainer.acts.wordings import fold, tokens
from nlg_trainer.metrics.bleu import ngrams

Pair = tuple[str, str]  # A plain wording, and a rewrite of it.


class Voice:
    """The n-grams that the designer put into their phrasings, and those that they took out.

    One that they have rejected more often than they have used it counts against a candidate.
    """

    def __init__(self, examples: Sequence[Pair], rejected: Sequence[Pair] = ()) -> None:
        pairs = [(_grams(plain), _grams(said)) for plain, said in examples]
        self._added = Counter(gram for plain, said in pairs for gram in said - plain)
        self._removed = Counter(gram for plain, said in pairs for gram in plain - said)
        refused = Counter(gram for plain, said in rejected for gram in _grams(said) - _grams(plain))
        self._unwanted = set(refused - self._added)
        self._usual = max(sum(self._own(said, plain, 1) for plain, said in pairs), 1) / max(
            len(pairs), 1
        )

    def share(self, wording: str, plain: str) -> float:
        """Up to 1, which is as much as the designer's own lines have."""
        own = self._own(_grams(wording), _grams(plain), 0)
        unwanted = len((_grams(wording) - _grams(plain)) & self._unwanted)
        return min(own / self._usual, 1) - min(unwanted / self._usual, 1)

    def _own(self, said: set[tuple[str, ...]], plain: set[tuple[str, ...]], discount: int) -> int:
        """How many of the changes the designer has made too, not counting `discount` times."""
        made = sum(self._added[gram] > discount for gram in said - plain)
        return made + sum(self._removed[gram] > discount for gram in plain - said)


def _grams(wording: str) -> set[tuple[str, ...]]:
    return {gram for gram in ngrams([t.strip() for t in tokens(fold(wording))]) if len(gram) <= 2}
