"""How widely each run of words is used in a project: a sign of both fluency and typical style."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nlg_trainer.language.patterns import JOIN, placeholder
from nlg_trainer.language.phrasebook import Origin, Phrasebook
from nlg_trainer.language.phrases import Phrase, Phrases

TEMPLATES_READ = 1500  # Templates repeat each other, so a sample has nearly all their runs.
PHRASINGS_READ = 8000
_BITS = 15  # A run is one integer, with so many bits for each word.
_STOP, _POSSESSIVE = 1, 2


class Runs(NamedTuple):
    """Every run of one to four words in some sentences."""

    keys: np.ndarray  # (runs,): the distinct ones, in order
    rows: np.ndarray  # (uses,): a sentence…
    columns: np.ndarray  # (uses,): …and a run that it holds, once or more
    sizes: np.ndarray  # (sentences,): the number of runs in each, with repeats

    def totals(self, by_run: np.ndarray) -> np.ndarray:
        """For each sentence, the sum over its runs."""
        return np.bincount(self.rows, by_run[self.columns], len(self.sizes))

    def holders(self, by_sentence: np.ndarray) -> np.ndarray:
        """For each run, the sum over the sentences that hold it."""
        return np.bincount(self.columns, by_sentence[self.rows], len(self.keys))

    @property
    def are_triples(self) -> np.ndarray:
        return np.asarray((self.keys >> 2 * _BITS > 0) & (self.keys >> 3 * _BITS == 0))

    @property
    def are_possessives(self) -> np.ndarray:
        return np.asarray(self.keys == _POSSESSIVE)


class Usage:
    def __init__(self, book: Phrasebook) -> None:
        self._lengths = book.lexicon.lengths
        self._ids = {".": _STOP, "'s": _POSSESSIVE}
        self._spelt: dict[Phrase, list[int]] = {}
        templates = list({e.phrases: None for e in book.entries if e.origin is Origin.TEMPLATE})
        phrasings = [e.phrases for e in book.entries if e.origin is not Origin.TEMPLATE]
        sample = templates[:: 1 + len(templates) // TEMPLATES_READ]
        runs = self.runs(sample + phrasings[-PHRASINGS_READ:])
        is_template = np.arange(len(runs.sizes)) < len(sample)
        # The last item stands for any run that is not there.
        self._keys = np.append(runs.keys, 1 << 4 * _BITS)
        self._in_phrasings = np.append(runs.holders(~is_template), 0)
        self._in_templates = np.append(runs.holders(is_template) > 0, False)

    def runs(self, sentences: Sequence[Phrases]) -> Runs:
        """With each value at its usual length, and no last stop."""
        ids, spelt = [], self._spelt
        for phrases in sentences:
            for phrase in phrases:
                ids += spelt.get(phrase) or self._spell(phrase)
            ids[len(ids) - (ids[-1:] == [_STOP]) :] = [0]
        words = np.array([*ids, 0, 0, 0], dtype=np.int64)
        starts = np.flatnonzero(words)
        key, keys, places = words[starts], [words[starts]], [starts]
        for n in range(1, 4):
            goes_on = words[starts + n] > 0
            starts = starts[goes_on]
            key = key[goes_on] << _BITS | words[starts + n]
            keys, places = [*keys, key], [*places, starts]
        rows = np.cumsum(words == 0)[np.concatenate(places)]
        distinct, columns = np.unique(np.concatenate(keys), return_inverse=True)
        uses = np.sort(rows << 32 | columns)
        uses = uses[np.diff(uses, prepend=-1) > 0]
        sizes = np.bincount(rows, minlength=len(sentences))
        return Runs(distinct, uses >> 32, uses & 0xFFFFFFFF, sizes)

    def uses(self, runs: Runs) -> tuple[np.ndarray, np.ndarray]:
        """For each run: how many phrasings have it, and whether a template does."""
        found = np.searchsorted(self._keys, runs.keys)
        found[self._keys[found] != runs.keys] = -1
        return self._in_phrasings[found], self._in_templates[found]

    def typicalities(self, phrasings: Sequence[Phrases]) -> list[float]:
        """For each of the project's phrasings, the share of its runs that other sentences have."""
        runs = self.runs(phrasings)
        in_phrasings, in_templates = self.uses(runs)
        shared = runs.totals((in_phrasings > 1) | in_templates)
        return list(map(float, (shared + 4) / (runs.sizes + 4)))

    def _spell(self, phrase: Phrase) -> list[int]:
        words: list[str] = []
        for word in phrase.words:
            if held := placeholder(word):
                length = min(self._lengths.get(held.slot, 2), 3)
                words += [f"{{{held.slot} {n}}}" for n in range(length)]
                words += [held.form] if held.form else []
            elif word != JOIN:
                words.append("." if word in "?!" else word.lower())
        ids = [self._ids.setdefault(w, len(self._ids) % ((1 << _BITS) - 1) + 1) for w in words]
        return self._spelt.setdefault(phrase, ids)
