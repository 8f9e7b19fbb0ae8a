"""Puts an act's candidates in order."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from statistics import fmean
from typing import NamedTuple

import numpy as np

from nlg_trainer.language.phrases import Phrases, joined
from nlg_trainer.language.usage import Gram, Usage
from nlg_trainer.metrics.bleu import ngrams

LAMBDA = 10  # Riou et al. 2017, eq. 12.

# The consensus score. All were tuned on the corpora's validation splits.
SAMPLES_WORTH = 12  # The model's samples count for this many real phrasings of the signature.
LISTENERS = 2.0  # A run of words is right if one of so many speakers would use it…
LISTENERS_PER_PHRASING = 0.25  # …and acts that come up often are said in more ways.
DISCOUNT = 5.0  # A run seen n times recurs n / (n + DISCOUNT) as often as the model expects.
TEMPLATE_USES, UNSEEN_USES = 0.2, 0.1
# A run must be this likely to be right to be worth saying: more so where speakers agree.
BREAK_EVEN, BREAK_EVEN_PER_AGREEMENT = 0.35, 0.5
NEW_TRIGRAM = 1.0  # The cost of three words that were never seen in a row.
POSSESSIVE = 6.0  # The cost of `'s` after a value, which many can't bear: “Drover's Rest's”.
TOO_SHORT = 0.2  # The cost of each word by which a sentence falls short of the usual length.
LIKELIHOOD = 0.04
UNLIKELY = 12.0  # In nats: the handicap of a candidate that the beam search did not find.


class Ranked(NamedTuple):
    phrases: Phrases
    score: float
    confidence: float  # From 0 to 1: how much of its wording the other candidates share.


def paper_score(cost: float, slot_error_rate: float) -> float:
    """Riou et al. 2017, eq. 12."""
    return -(cost + LAMBDA * slot_error_rate)


def by_consensus(
    candidates: dict[Phrases, float],
    samples: Sequence[Phrases],
    own: Sequence[Phrases],
    usage: Usage,
) -> list[Ranked]:
    """Minimum Bayes risk: prefer the wording that the designer would most likely have used too.

    `candidates` maps each to its log probability. The model's `samples` and the signature's `own`
    phrasings stand in for what the designer might say.
    """
    runs = {phrases: usage.grams(phrases) for phrases in {*candidates, *samples, *own}}
    index: dict[Gram, int] = {}
    held = {
        p: [index.setdefault(gram, len(index)) for gram in dict.fromkeys(runs[p])]
        for p in candidates
    }

    def shares(sentences: Sequence[Phrases]) -> np.ndarray:
        counts = Counter(chain.from_iterable(set(runs[phrases]) for phrases in sentences))
        return np.array([counts.get(gram, 0) / max(len(sentences), 1) for gram in index])

    share = (len(own) * shares(own) + SAMPLES_WORTH * shares(samples)) / (len(own) + SAMPLES_WORTH)
    seen = np.array(
        [usage.in_phrasings.get(g, 0) + TEMPLATE_USES * (g in usage.in_templates) for g in index]
    )
    recurring = share * (seen + UNSEEN_USES) / (seen + UNSEEN_USES + DISCOUNT)
    listeners = LISTENERS + LISTENERS_PER_PHRASING * len(own)
    is_right = 1 - (1 - recurring) ** listeners
    agreement = share @ (1 - (1 - share) ** listeners) / max(share.sum(), 1e-9)
    break_even = BREAK_EVEN + BREAK_EVEN_PER_AGREEMENT * agreement
    is_possessive = np.array([gram[1:] == ("'s",) and gram[0][0] == "{" for gram in index])
    worth = (
        is_right
        - POSSESSIVE * is_possessive
        - NEW_TRIGRAM * ((seen == 0) & np.array([len(gram) == 3 for gram in index]))
    )
    usual = fmean(len(runs[phrases]) for phrases in (*samples, *own)) if samples or own else 0
    ranked = []
    for phrases, log_probability in candidates.items():
        size = max(len(runs[phrases]), 1)
        score = (worth[held[phrases]].sum() - break_even * size) / 4 + LIKELIHOOD * log_probability
        score -= (
            TOO_SHORT / (1 + len(own) / 10) * max(usual - size, 0) / 4
        )  # Each word starts four runs.
        ranked.append(Ranked(phrases, float(score), float(share[held[phrases]].sum() / size)))
    return sorted(ranked, key=lambda candidate: -candidate.score)


def diversified(ranked: Sequence[Ranked], variety: float) -> list[Ranked]:
    """Move down the candidates that mostly repeat an earlier one. `variety` is from 0 to 1."""
    rest, chosen, used = (
        {c: set(ngrams(joined(c.phrases))) for c in ranked},
        list[Ranked](),
        set[Gram](),
    )
    while rest:
        best = (
            max(rest, key=lambda c: c.score - variety * _repetition(rest[c], used))
            if chosen
            else ranked[0]
        )
        chosen.append(best)
        used |= rest.pop(best)
    return chosen


def _repetition(runs: set[Gram], used: set[Gram]) -> float:
    """In words, so that it weighs as much against a long sentence's score as a short one's."""
    return 2 * max(len(runs), 24) / 4 * len(runs & used) / max(len(runs), 1)
