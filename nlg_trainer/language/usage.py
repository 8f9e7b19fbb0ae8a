"""How widely each run of words is used in a project: a sign of both fluency and typical style."""

from collections import Counter
from itertools import chain, pairwise

from nlg_trainer.language.patterns import JOIN, placeholder
from nlg_trainer.language.phrasebook import Entry, Origin, Phrasebook
from nlg_trainer.language.phrases import Phrase, Phrases

Gram = tuple[str, ...]

TEMPLATES_READ = 1500  # Templates repeat each other, so a sample has nearly all their runs.
PHRASINGS_READ = 8000


class Usage:
    def __init__(self, book: Phrasebook) -> None:
        self._lengths = book.lexicon.lengths
        self._words: dict[Phrase, tuple[str, ...]] = {}
        templates = list({e.phrases: None for e in book.entries if e.origin is Origin.TEMPLATE})
        phrasings = [e.phrases for e in book.entries if e.origin is not Origin.TEMPLATE]
        sample = templates[:: 1 + len(templates) // TEMPLATES_READ]
        self.in_templates = set(chain.from_iterable(map(self.grams, sample)))
        self.in_phrasings = Counter(
            chain.from_iterable(set(self.grams(p)) for p in phrasings[-PHRASINGS_READ:])
        )

    def grams(self, phrases: Phrases) -> list[Gram]:
        """Every run of one to four words, with each value at its usual length and no last stop."""
        w = [word for phrase in phrases for word in self._words.get(phrase) or self._spell(phrase)]
        w = w[:-1] if w[-1:] == ["."] else w
        return [
            *zip(w),
            *pairwise(w),
            *zip(w, w[1:], w[2:], strict=False),
            *zip(w, w[1:], w[2:], w[3:], strict=False),
        ]

    def typicality(self, entry: Entry) -> float:
        """The share of a phrasing's runs that other sentences have too."""
        own = self.grams(entry.phrases)
        shared = sum(self.in_phrasings[gram] > 1 or gram in self.in_templates for gram in own)
        return (shared + 4) / (len(own) + 4)

    def _spell(self, phrase: Phrase) -> tuple[str, ...]:
        words: list[str] = []
        for word in phrase.words:
            if held := placeholder(word):
                words += [
                    f"{{{held.slot} {n}}}" for n in range(min(self._lengths.get(held.slot, 2), 3))
                ]
                words += [held.form] if held.form else []
            elif word != JOIN:
                words.append("." if word in "?!" else word.lower())
        self._words[phrase] = tuple(words)
        return tuple(words)
