"""Puts an act's candidates in order."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nlg_trainer.generator.witnesses import Testimony
from nlg_trainer.language.phrases import Phrases, joined
from nlg_trainer.language.usage import Usage
from nlg_trainer.metrics.bleu import ngrams

LAMBDA = 10  # Riou et al. 2017, eq. 12.

# The consensus score. All were tuned on the corpora's validation splits.
MODELS_WORTH = 3  # The model's candidates count for this many real phrasings of the signature,
ALIKE_WORTH = 6  # and the phrasings of other acts for at most this many.
SHARPNESS = 0.5  # A candidate counts by its probability to this power.
LISTENERS = 2.0  # A run of words is right if one of so many speakers would use it…
LISTENERS_PER_PHRASING = 0.25  # …and acts that come up often are said in more ways.
DISCOUNT = 6.0  # A run seen n times recurs n / (n + DISCOUNT) as often as the model expects.
TEMPLATE_USES, UNSEEN_USES = 0.2, 0.1
# A run must be this likely to be right to be worth saying: more so where speakers agree.
BREAK_EVEN, BREAK_EVEN_PER_AGREEMENT = 0.0, 1.05
NEW_TRIGRAM = 0.5  # The cost of three words that were never seen in a row.
POSSESSIVE = 6.0  # The cost of `'s` after a value, which many can't bear: “Drover's Rest's”.
TOO_SHORT = 0.2  # The cost of each word by which a sentence falls short of the usual length.
LIKELIHOOD = 0.01

Gram = tuple[str, ...]


class Ranked(NamedTuple):
    phrases: Phrases
    score: float
    confidence: float  # From 0 to 1: how much of its wording the other candidates share.


def paper_score(cost: float, slot_error_rate: float) -> float:
    """Riou et al. 2017, eq. 12."""
    return -(cost + LAMBDA * slot_error_rate)


def by_consensus(
    candidates: dict[Phrases, float], testimony: Testimony, usage: Usage
) -> list[Ranked]:
    """Minimum Bayes risk: score the wording that the designer would most likely have used too.

    `candidates` maps each to its log probability. They and the testimony stand in for what the
    designer might say.
    """
    own, alike, likeness = testimony
    runs, likelihoods = usage.runs([*candidates, *own, *alike]), np.array([*candidates.values()])
    chances = np.exp(SHARPNESS * (likelihoods - likelihoods.max()))
    weights = np.append(MODELS_WORTH * chances / chances.sum(), np.ones(len(own)))
    usual_size = np.average(runs.sizes[: len(weights)], weights=weights)
    weights = np.append(weights, ALIKE_WORTH * likeness / (likeness.sum() + 1))
    weights /= weights.sum()
    share = np.minimum(runs.holders(weights), 1)
    in_phrasings, in_templates = usage.uses(runs)
    seen = in_phrasings + TEMPLATE_USES * in_templates
    recurring = share * (seen + UNSEEN_USES) / (seen + UNSEEN_USES + DISCOUNT)
    listeners = LISTENERS + LISTENERS_PER_PHRASING * len(own)
    is_right = 1 - (1 - recurring) ** listeners
    agreement = share @ (1 - (1 - share) ** listeners) / max(share.sum(), 1e-9)
    break_even = BREAK_EVEN + BREAK_EVEN_PER_AGREEMENT * agreement
    costs = POSSESSIVE * runs.are_possessives + NEW_TRIGRAM * (runs.are_triples & (seen == 0))
    shortfall = np.maximum(usual_size - runs.sizes, 0)
    scores = runs.totals(is_right - costs) - break_even * runs.sizes
    scores -= TOO_SHORT / (1 + len(own) / 10) * shortfall
    scores = scores[: len(candidates)] / 4 + LIKELIHOOD * likelihoods  # A word starts four runs.
    confidences = runs.totals(share) / np.maximum(runs.sizes, 1)
    return list(map(Ranked, candidates, scores.tolist(), confidences.tolist()))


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
