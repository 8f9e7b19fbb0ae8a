"""Which phrase may come next. A small model would otherwise join true phrases into nonsense.

Two words may meet only where they have met before, or at the end of a clause.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from nlg_trainer.language import english
from nlg_trainer.language.patterns import placeholder
from nlg_trainer.language.phrases import Phrase


@dataclass(frozen=True)
class WordOrder:
    """Lists have an item for each phrase of the vocabulary. Phrase 0 starts and ends a sentence."""

    firsts: list[int]
    lasts: list[int]
    met: list[tuple[int, int]]  # A last word, and the first word after it.
    closing: list[int]  # The last words that can end a clause.
    continuing: list[int]  # The first words that can follow one.
    openers: dict[str, list[int]]  # By act type: the first words of its sentences.
    longest: int  # In phrases.

    @classmethod
    def of(
        cls, phrases: Sequence[Phrase], sentences: Iterable[tuple[str, list[int]]]
    ) -> "WordOrder":
        """Each sentence comes as its act type and its phrases' indices."""
        first_words = [_first_word(phrase) for phrase in phrases]
        firsts, lasts = _numbered(first_words), _numbered(p.words[-1].lower() for p in phrases)
        pairs: set[tuple[int, int]] = set()
        openers: defaultdict[str, set[int]] = defaultdict(set)
        longest = 0
        for kind, ids in sentences:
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
        return cls(firsts, lasts, met, sorted(closing), sorted(continuing), by_type, longest)


def _numbered(keys: Iterable[str]) -> list[int]:
    index: dict[str, int] = {}
    return [index.setdefault(key, len(index)) for key in keys]


def _first_word(phrase: Phrase) -> str:
    """A bare value has no role but its place, so it does not count as `{value} …` would."""
    words = [word.lower() for word in phrase.words]
    is_bare = placeholder(words[0]) and not any(map(english.is_content, words))
    return f"bare {words[0]}" if is_bare else words[0]
