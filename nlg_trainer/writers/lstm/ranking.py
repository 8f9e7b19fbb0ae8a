"""Puts a network's candidates in order."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

import numpy as np

from nlg_trainer.acts.act import Act, Fact, parse_act
from nlg_trainer.acts.sentences import Status
from nlg_trainer.acts.wordings import fold, parse_placeholder, tokens
from nlg_trainer.metrics.bleu import ngrams
from nlg_trainer.wording.phrasebook import Phrasebook
from nlg_trainer.writers.lstm.vocabulary import Words
from nlg_trainer.writers.writer import Candidate

LAMBDA = 10  # Riou et al. 2017, eq. 12.

# All were tuned on the corpora's validation splits.
MODEL_WORTH = 3.0  # The network's candidates count for so many phrasings of the signature,
NEAREST_WORTH = 6.0  # and the phrasings of other acts for at most so many.
LIKENESS = 0.3  # What a phrasing counts for, for each fact by which its act differs.
SHARPNESS = 0.5  # A candidate counts by its probability to this power.
REFERENCES, REFERENCES_PER_PHRASING = 2.0, 0.25  # Common acts are said in more ways.
DISCOUNT = 6.0  # An n-gram seen n times recurs n / (n + DISCOUNT) as often as expected.
TEMPLATE_USES, UNSEEN_USES = 0.2, 0.1
BREAK_EVEN = 1.05  # An n-gram is worth saying if it is this likely to match, over the usual.
NEW_TRIGRAM = 0.5  # The cost of three words that were never seen in a row.
TOO_SHORT = 0.2  # The cost of each n-gram by which a sentence falls short of the usual.
LIKELIHOOD, LIKELIHOOD_WITH_FEW = 0.01, 2.0  # The second is shared out among the phrasings.
OWN, NEAREST, READ = 200, 40, 8000  # At most so many phrasings take part.

Gram = tuple[str, ...]


def paper_score(cost: float, slot_error_rate: float) -> float:
    """Riou et al. 2017, eq. 12."""
    return -(cost + LAMBDA * slot_error_rate)


class Consensus:
    """Minimum Bayes risk: expected n-gram matches against what the designer might have said.

    The candidates, the act's own phrasings and those of the nearest acts stand in for that.
    """

    def __init__(self, book: Phrasebook) -> None:
        self._lengths = {
            slot: min(round(fmean(len(value.split()) for value in own[:200])), 3)
            for slot, own in book.values.items()
        }
        self._spelt: dict[str, list[str]] = {}
        self._own: defaultdict[str, list[Counter[Gram]]] = defaultdict(list)
        self._by_type: defaultdict[str, list[Counter[Gram]]] = defaultdict(list)
        facts: defaultdict[str, list[set[Fact]]] = defaultdict(list)
        self._seen: defaultdict[Gram, float] = defaultdict(float)
        for wording in {s.wording for s in book.sentences.values() if s.status is Status.TEMPLATE}:
            self._seen |= dict.fromkeys(self._grams(tokens(wording)), TEMPLATE_USES)
        for sentence in list(filter(book.is_example, book.sentences.values()))[-READ:]:
            act, grams = parse_act(sentence.act), self._grams(tokens(sentence.wording))
            self._own[act.signature].append(grams)
            self._by_type[act.type].append(grams)
            facts[act.type].append(set(act.facts))
            for gram in grams:
                self._seen[gram] += 1
        self._likelihood = LIKELIHOOD + LIKELIHOOD_WITH_FEW / (1 + sum(map(len, facts.values())))
        self._sizes = {kind: np.array([*map(len, own)]) for kind, own in facts.items()}
        self._stating = {
            (kind, fact): np.array([fact in one for one in own])
            for kind, own in facts.items()
            for fact in set().union(*own)
        }

    def ranked(self, act: Act, found: Mapping[Words, float]) -> list[Candidate]:
        """`found` maps each candidate to its log probability."""
        if not found:
            return []
        grams, best = {words: self._grams(words) for words in found}, max(found.values())
        chances = {words: math.exp(SHARPNESS * (score - best)) for words, score in found.items()}
        own, scale = self._own.get(act.signature, [])[-OWN:], MODEL_WORTH / sum(chances.values())
        pool = [(grams[w], scale * chances[w]) for w in found] + [(one, 1.0) for one in own]
        usual_size = sum(g.total() * weight for g, weight in pool) / (MODEL_WORTH + len(own))
        pool += self._nearest(act)
        share, total = defaultdict[Gram, float](float), sum(weight for _, weight in pool)
        for one, weight in pool:
            for gram in one:
                share[gram] += weight / total
        references = REFERENCES + REFERENCES_PER_PHRASING * len(own)
        usual = sum(p * _in_any(p, references) for p in share.values()) / sum(share.values())
        worth = {g: self._worth(g, share[g], references) for g in set().union(*grams.values())}

        def score(words: Words) -> float:
            size = grams[words].total()
            shortfall = TOO_SHORT / (1 + len(own) / 10) * max(usual_size - size, 0)
            matches = sum(map(worth.__getitem__, grams[words])) - BREAK_EVEN * usual * size
            return (matches - shortfall) / 4 + self._likelihood * found[words]  # 4 n-grams a word.

        return [
            Candidate("".join(words).strip(), min(fmean(share[g] for g in grams[words]), 1))
            for words in sorted(found, key=score, reverse=True)
        ]

    def _worth(self, gram: Gram, share: float, references: float) -> float:
        seen = self._seen.get(gram, 0.0)
        recurring = share * (seen + UNSEEN_USES) / (seen + UNSEEN_USES + DISCOUNT)
        return _in_any(recurring, references) - NEW_TRIGRAM * (len(gram) == 3 and not seen)

    def _nearest(self, act: Act) -> Sequence[tuple[Counter[Gram], float]]:
        if act.type not in self._sizes:
            return []
        facts = set(act.facts)
        shared = sum(self._stating.get((act.type, fact), 0) for fact in facts)
        differences = self._sizes[act.type] + len(facts) - 2 * shared
        others = np.flatnonzero(differences)
        closest = others[np.argsort(differences[others], kind="stable")[:NEAREST]]
        likeness = LIKENESS ** differences[closest]
        weights = (NEAREST_WORTH * likeness / (likeness.sum() + 1)).tolist()
        return [(self._by_type[act.type][i], w) for i, w in zip(closest, weights, strict=True)]

    def _grams(self, words: Words) -> Counter[Gram]:
        """With each value at its usual length, and no last stop."""
        spelt = [part for word in words for part in self._spelt.get(word) or self._spell(word)]
        return ngrams(spelt[:-1] if len(spelt) > 1 and spelt[-1] in ".?!" else spelt)

    def _spell(self, word: str) -> list[str]:
        if placeholder := parse_placeholder(word.strip()):
            parts = [
                f"{placeholder.key} {n}" for n in range(self._lengths.get(placeholder.slot, 2))
            ]
            return self._spelt.setdefault(word, parts + [placeholder.form] * bool(placeholder.form))
        return self._spelt.setdefault(word, [fold(word.strip())])


def _in_any(share: float, references: float) -> float:
    return float(1 - max(1 - share, 0) ** references)
