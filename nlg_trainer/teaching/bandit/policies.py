"""The bandits that decide whether to skip, ask for a dictation or ask for typing.

An arm is the *request*. Its loss is what making that request really led to, whichever way the
designer then answered, so an override changes the estimates no more than it changes the truth.
"""

import math
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from nlg_trainer.project.records import Context, Policy, Request, Settings, Turn
from nlg_trainer.teaching.bandit import loss
from nlg_trainer.teaching.bandit.pace import MAX_S, Pace

Probabilities = dict[Request, float]


class Bandit(Protocol):
    def probabilities(self, context: Context, arms: Sequence[Request]) -> Probabilities: ...

    def learn(self, turn: Turn, arm: Request) -> None: ...


def make_bandit(settings: Settings) -> Bandit:
    match settings.policy:
        case Policy.EXP3:
            return Exp3(settings)
        case Policy.CONTEXTUAL:
            return Contextual(settings)
        case Policy.DICTATE:
            return Always(Request.DICTATE)
        case Policy.TYPE:
            return Always(Request.TYPE)


class Always:
    def __init__(self, request: Request) -> None:
        self._request = request

    def probabilities(self, context: Context, arms: Sequence[Request]) -> Probabilities:
        return {self._request if self._request in arms else Request.TYPE: 1.0}

    def learn(self, turn: Turn, arm: Request) -> None:
        """There is nothing to learn."""


class Exp3:
    """Auer et al. 2002, on losses, with rates that need no horizon."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._losses = dict.fromkeys(Request, 0.0)  # Importance-weighted sums.
        self._rounds = 0

    def probabilities(self, context: Context, arms: Sequence[Request]) -> Probabilities:
        rate = math.sqrt(math.log(len(Request)) / (len(Request) * (self._rounds + 1)))
        least = min(self._losses[arm] for arm in arms)
        weights = {arm: math.exp(-rate * (self._losses[arm] - least)) for arm in arms}
        total = sum(weights.values())
        return {arm: (1 - rate) * w / total + rate / len(arms) for arm, w in weights.items()}

    def learn(self, turn: Turn, arm: Request) -> None:
        offered, paid = turn.prompt.probabilities, _loss(turn.gain, turn.cost, self._settings)
        self._rounds += 1
        for other in Request:
            if other not in offered:  # An arm that was not on offer neither gains nor loses ground.
                self._losses[other] += paid
        self._losses[arm] += paid / offered[arm]


class Contextual:
    """Predicts each arm's loss from the context, and plays the gaps (Foster and Rakhlin 2020).

    The prediction is eq. 13. Its gain is a guess, plus a ridge regression on what that misses, and
    falls as the voice becomes known. Its effort is in this designer's seconds. A skip is not free:
    the response has to be phrased after all if its suggestion is poor.
    """

    _RIDGE = 8.0  # The guess counts for about this many turns.
    _GREED = 400.0
    _HALF_KNOWN = 4  # Wordings, after which another shows half as much of the voice.

    def __init__(self, settings: Settings) -> None:
        self._alpha, self._pace = settings.alpha, Pace(is_quick_typist=settings.normalised_cost)
        size = len(_features(Context()))
        self._gram = {arm: self._RIDGE * np.eye(size) for arm in Request}
        self._moment = {arm: np.zeros(size) for arm in Request}
        self._rounds = 0

    def probabilities(self, context: Context, arms: Sequence[Request]) -> Probabilities:
        asking = (arm for arm in arms if arm is not Request.SKIP)
        seconds: dict[Request, float] = {
            arm: self._pace.seconds(arm, context.words) for arm in asking
        }
        seconds[Request.SKIP] = context.rework * min(seconds.values())
        losses = {arm: self._loss(arm, context, seconds[arm]) for arm in arms}
        best = min(arms, key=losses.__getitem__)
        greed = self._GREED * math.sqrt(1 + self._rounds / 10)
        others = {
            a: 1 / (len(arms) + greed * (losses[a] - losses[best])) for a in arms if a is not best
        }
        return {arm: others.get(arm, 1 - sum(others.values())) for arm in arms}

    def learn(self, turn: Turn, arm: Request) -> None:
        context, x = turn.prompt.context, _features(turn.prompt.context)
        self._gram[arm] += np.outer(x, x)
        self._moment[arm] += x * (turn.gain - _guessed_gain(arm, context))
        self._pace.note(turn, arm)
        self._rounds += 1

    def _loss(self, arm: Request, context: Context, seconds: float) -> float:
        missed = float(_features(context) @ np.linalg.solve(self._gram[arm], self._moment[arm]))
        gain = (_guessed_gain(arm, context) + missed) / (1 + context.voice / self._HALF_KNOWN)
        return loss.loss(gain, seconds, alpha=self._alpha, max_effort=MAX_S)


def _guessed_gain(arm: Request, context: Context) -> float:
    bleu = 0.2 + 0.6 * _familiarity(context) * context.confidence
    return {
        Request.SKIP: 0.0,
        Request.DICTATE: loss.gain(bleu, wer=context.wer, err=_risk(context)),
        Request.TYPE: loss.gain(bleu),
    }[arm]


def _loss(gain: float, effort: float, settings: Settings) -> float:
    """Under today's settings, so that a change of α applies to the whole log."""
    limit = loss.max_effort(normalised=settings.normalised_cost)
    return loss.loss(gain, effort, alpha=settings.alpha, max_effort=limit)


def _familiarity(context: Context) -> float:
    return context.coverage / (context.coverage + 1)


def _risk(context: Context) -> float:
    """The chance that some word of a value is misheard."""
    return 1 - (1 - context.wer) ** context.value_words


def _features(context: Context) -> np.ndarray:
    length = context.words / loss.MAX_WORDS
    return np.array(
        [1, context.confidence, _familiarity(context), length, _risk(context), context.wer]
    )
