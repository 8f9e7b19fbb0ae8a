"""Chooses the next act by what it would teach."""

import random
from collections import Counter
from collections.abc import Iterator

import numpy as np

from nlg_trainer.language.acts import Act, Signature, parse_act
from nlg_trainer.project.project import Project


class Agenda:
    """Common signatures come first, and those with facts that nobody has phrased yet.

    A signature's claim falls each time it is covered, so in the long run turns are shared out by
    how often signatures occur. No act comes up twice while another has not come up at all.
    """

    def __init__(self, project: Project) -> None:
        self._project = project
        pool = project.signatures()
        self.signatures = [act.signature for act, _ in pool]
        self._rows = {signature: i for i, signature in enumerate(self.signatures)}
        self._weights = np.array([frequency for _, frequency in pool], dtype=float) ** 0.75
        columns: dict[object, int] = {}
        parts = [
            [columns.setdefault(p, len(columns)) for p in (s.type, *s.facts)]
            for s in self.signatures
        ]
        self._parts = np.zeros((len(pool), len(columns)), dtype=np.float32)  # Types and facts.
        for row, own in enumerate(parts):
            self._parts[row, own] = 1
        coverage = project.coverage()
        self._taught = np.array([coverage[str(s)] for s in self.signatures], dtype=np.float32)
        self._passed = np.zeros(len(pool))
        self._shown: Counter[str] = Counter()
        self._rounds = np.zeros(len(pool))  # How often each signature has run out of new acts.

    def coverage(self, signature: Signature) -> int:
        return int(self._taught[self._rows[signature]]) if signature in self._rows else 0

    def note_shown(self, act: str, *, passed: bool) -> None:
        self._shown[act] += 1
        if passed and (row := self._rows.get(parse_act(act).signature)) is not None:
            self._passed[row] += 1

    def note_taught(self, signature: Signature) -> None:
        if signature in self._rows:
            self._taught[self._rows[signature]] += 1

    def upcoming(self, count: int) -> list[Signature]:
        return [self.signatures[row] for row in self._order()[:count]]

    def acts(self, rng: random.Random) -> Iterator[Act]:
        """The acts most worth asking about, best first: one for each signature."""
        while self.signatures:
            for row in self._order():
                texts = self._project.acts_with(str(self.signatures[row]))
                least = min(self._shown[text] for text in texts)
                if least > self._rounds[row]:
                    self._rounds[row] = least
                    break  # It now waits behind the signatures that still have new acts.
                yield parse_act(rng.choice([t for t in texts if self._shown[t] == least]))
            else:
                return

    def _order(self) -> list[int]:
        novelty = self._parts @ (1 / (1 + self._taught @ self._parts)) / self._parts.sum(1)
        claim = self._weights * (0.5 + novelty) / (1 + 2 * (self._taught + self._passed))
        order: list[int] = np.lexsort((-claim, self._rounds)).tolist()
        return order
