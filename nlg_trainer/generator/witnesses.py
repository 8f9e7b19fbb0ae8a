"""The phrasings that show how the designer might say an act: its own, and those of acts like it."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from nlg_trainer.language.acts import Fact, Signature
from nlg_trainer.language.phrasebook import Entry, Origin, Phrasebook
from nlg_trainer.language.phrases import Phrases
from nlg_trainer.language.usage import PHRASINGS_READ

OWN, ALIKE = 200, 40  # At most so many of each take part.
LIKENESS = 0.3  # What a phrasing counts for, for each fact by which its act differs.


class Testimony(NamedTuple):
    own: list[Phrases]
    alike: list[Phrases]
    likeness: np.ndarray  # Of each of those.


class Witnesses:
    def __init__(self, book: Phrasebook) -> None:
        self._book = book
        self._by_type: defaultdict[str, list[Entry]] = defaultdict(list)
        for entry in [e for e in book.entries if e.origin is not Origin.TEMPLATE][-PHRASINGS_READ:]:
            self._by_type[entry.signature.type].append(entry)
        stating: defaultdict[tuple[str, Fact], list[int]] = defaultdict(list)
        self._sizes = {}
        for kind, entries in self._by_type.items():
            self._sizes[kind] = np.array([len(set(e.signature.facts)) for e in entries])
            for i, entry in enumerate(entries):
                for fact in set(entry.signature.facts):
                    stating[kind, fact].append(i)
        self._rows = {key: np.array(rows) for key, rows in stating.items()}

    def of(self, signature: Signature) -> Testimony:
        entries, facts = self._book.sentences_for(signature), set(signature.facts)
        own = [e.phrases for e in entries if e.origin is not Origin.TEMPLATE][-OWN:]
        differences = self._sizes.get(signature.type, np.zeros(0, int)) + len(facts)
        for fact in facts:
            differences[self._rows.get((signature.type, fact), [])] -= 2
        others = np.flatnonzero(differences)
        closest = others[np.argsort(differences[others], kind="stable")[:ALIKE]]
        alike = [self._by_type[signature.type][i].phrases for i in closest]
        return Testimony(own, alike, LIKENESS ** differences[closest])
