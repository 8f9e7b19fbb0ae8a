"""The log and the model versions as named series of points, ready to draw."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from nlg_trainer.project.records import Version
from nlg_trainer.teaching.lesson import Lesson

Series = dict[str, list[tuple[float, float]]]

_SMOOTHING = 0.15  # The weight of the latest turn, in the bandit's chart.


class Curves:
    def __init__(
        self, lesson: Lesson, versions: Sequence[Version], *, in_minutes: bool = False
    ) -> None:
        self._lesson, self._steps = lesson, (steps := lesson.progress.steps)
        self._scored = [version for version in versions if version.scores]
        self._costs = [0.0, *(s.total_seconds / 60 if in_minutes else s.total_cost for s in steps)]

    def running_bleu(self) -> Series:
        """Each utterance was scored against the designer's answer before it was learned from."""
        scored = [step for step in self._steps if step.bleu is not None]
        return {
            "the app": [(self._costs[step.turn], step.bleu or 0.0) for step in scored],
            "the originals": [
                (self._costs[step.turn], step.template_bleu or 0.0) for step in scored
            ],
        }

    def held_out(self, **figures: str) -> Series:
        """A series for each keyword, from the score that it names."""
        last = len(self._steps)
        return {
            name.replace("_", " "): [
                (self._costs[min(v.turns, last)], v.scores[key])
                for v in self._scored
                if key in v.scores
            ]
            for name, key in figures.items()
        }

    def approvals(self) -> Series:
        judged = (step for step in self._steps if step.approved is not None)
        return {"latest suggestions": [(step.turn, step.approved or 0.0) for step in judged]}

    def responses_done(self) -> Series:
        """Against minutes. One that was finished outside the loop counts from the turn after."""
        done = self._lesson.responses.done()
        latest = accumulate((turn.sentence or 0 for turn in self._lesson.turns), max)
        points = [
            (step.total_seconds / 60, float(bisect_right(done, sentence)))
            for step, sentence in zip(self._steps, latest, strict=True)
        ]
        return {
            "in your voice": [(0.0, 0.0), *points, (points[-1][0], len(done))] if points else []
        }

    def wer(self) -> Series:
        """From the first dictation on."""
        heard = list(accumulate((turn.draft.takes for turn in self._lesson.turns), max))
        steps = (step for step, takes in zip(self._steps, heard, strict=True) if takes)
        return {"estimate": [(step.turn, 100 * step.wer_estimate) for step in steps]}

    def probabilities(self) -> Series:
        """Moving averages: each act has chances of its own."""
        drawn = [step for step in self._steps if step.request]
        chances = {
            "speak": [step.p_dictate or 0.0 for step in drawn],
            "type": [step.p_type or 0.0 for step in drawn],
            "skip": [step.p_skip or 0.0 for step in drawn],
        }
        return {
            name: [
                (step.turn, 100 * mean)
                for step, mean in zip(drawn, accumulate(own, _smoothed), strict=True)
            ]
            for name, own in chances.items()
        }


def _smoothed(mean: float, latest: float) -> float:
    return mean + _SMOOTHING * (latest - mean)
