"""Which words go with which slots, by counting."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from nlg_trainer.language import english
from nlg_trainer.language.acts import Signature
from nlg_trainer.language.patterns import Pattern

CUE_LIFT = 2.5  # How many times likelier a cue is with its slot than without it.
NEARLY_ALL = 0.9


class Example(NamedTuple):
    signature: Signature
    pattern: Pattern
    is_template: bool


class WordCounts:
    """How many sentences hold each stem, by act type and by slot."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self.sentences: Counter[str] = Counter()
        self.with_slot: defaultdict[str, Counter[str]] = defaultdict(Counter)  # [slot][type]
        self.words: Counter[str] = Counter()
        self.spellings: dict[str, str] = {}
        self.in_templates: set[str] = set()
        self.by_type: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.by_slot: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.by_both: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for signature, pattern, is_template in examples:
            words = [word for word in map(str.lower, pattern) if english.is_content(word)]
            stems = {stem: word for word in words for stem in english.stems(word)}
            self.spellings |= stems
            self.sentences[signature.type] += 1
            self.by_type[signature.type].update(stems.keys())
            self.in_templates.update(stems if is_template else ())
            for slot in signature.slots:
                self.with_slot[slot][signature.type] += 1
                self.by_both[slot, signature.type].update(stems.keys())
        for stems_of_type in self.by_type.values():
            self.words.update(stems_of_type)
        for (slot, _), stems_of_slot in self.by_both.items():
            self.by_slot[slot].update(stems_of_slot)

    def is_ubiquitous(self, slot: str, kind: str) -> bool:
        return self.with_slot[slot][kind] >= NEARLY_ALL * self.sentences[kind]

    def precision(self, stem: str, slot: str) -> float:
        return self.by_slot[slot][stem] / self.words[stem] if self.words[stem] else 1.0

    def implies(self, stem: str, slot: str) -> bool:
        is_settled = self.words[stem] >= 3 or stem in self.in_templates
        return is_settled and self.precision(stem, slot) >= NEARLY_ALL

    def cues(self, slot: str) -> set[str]:
        return {w for w, n in self.by_slot[slot].items() if n >= CUE_LIFT * self._expected(w, slot)}

    def _expected(self, stem: str, slot: str) -> float:
        """How often the slot's sentences would hold a stem that had nothing to do with it."""
        without = self.sentences.total() - self.with_slot[slot].total()
        elsewhere = (self.words[stem] - self.by_slot[slot][stem]) / max(without, 1)
        expected = 0.0
        for kind, count in self.with_slot[slot].items():
            if self.is_ubiquitous(slot, kind):
                expected += count * elsewhere
            else:
                others = self.by_type[kind][stem] - self.by_both[slot, kind][stem]
                expected += count * others / (self.sentences[kind] - count)
        return expected
