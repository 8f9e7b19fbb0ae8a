"""How widely each run of words is used in a project: a sign of both fluency and typical style."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from nlg_trainer.language.patterns import JOIN, placeholder
from nlg_trainer.language.phrasebook import Entry, Origin
from nlg_trainer.language.phrases import Phrase, Phrases

Gram = tuple[str, ...]


class Usage:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self.in_phrasings: Counter[Gram] = Counter()
        self.in_templates: set[Gram] = set()
        for entry in entries:
            if entry.origin is Origin.TEMPLATE:
                self.in_templates.update(grams(entry.phrases))
            else:
                self.in_phrasings.update(set(grams(entry.phrases)))

    def typicality(self, entry: Entry) -> float:
        """The share of a phrasing's runs that other sentences have too."""
        own = grams(entry.phrases)
        shared = sum(self.in_phrasings[gram] > 1 or gram in self.in_templates for gram in own)
        return (shared + 4) / (len(own) + 4)


def words_of(phrases: Phrases) -> list[str]:
    """The words as BLEU sees them: a value is about two words long, and a last stop is none."""
    words = [word for phrase in phrases for word in _words(phrase)]
    return words[:-1] if words[-1:] == ["."] else words


def grams(phrases: Phrases) -> list[Gram]:
    """Every run of one to four words."""
    w = words_of(phrases)
    return [*zip(w), *zip(w, w[1:]), *zip(w, w[1:], w[2:]), *zip(w, w[1:], w[2:], w[3:])]


@lru_cache(maxsize=1 << 15)
def _words(phrase: Phrase) -> tuple[str, ...]:
    words: list[str] = []
    for word in phrase.words:
        if held := placeholder(word):
            words += [f"{{{held.slot}", word]
        elif word != JOIN:
            words.append("." if word in "?!" else word.lower())
    return tuple(words)
