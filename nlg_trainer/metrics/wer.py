"""Word error rate, which a live product has to estimate from the designer's own corrections."""

from typing import NamedTuple

import jiwer

from nlg_trainer.metrics.spelling import Spelling

PRIOR_WER = 0.08
PRIOR_WORDS = 30  # The prior counts for about three sentences.


class WordErrors(NamedTuple):
    errors: int = 0
    words: int = 0

    @classmethod
    def between(cls, said: str, heard: str) -> "WordErrors":
        reference, hypothesis = (_words(text) for text in (said, heard))
        if not reference:
            return cls()
        found = jiwer.process_words(reference, hypothesis)
        return cls(found.substitutions + found.deletions + found.insertions, len(reference.split()))

    def plus(self, other: "WordErrors") -> "WordErrors":
        return WordErrors(self.errors + other.errors, self.words + other.words)

    @property
    def estimate(self) -> float:
        return min(1.0, (self.errors + PRIOR_WER * PRIOR_WORDS) / (self.words + PRIOR_WORDS))


def _words(text: str) -> str:
    return " ".join(word for word in Spelling()(text).split() if any(map(str.isalnum, word)))
