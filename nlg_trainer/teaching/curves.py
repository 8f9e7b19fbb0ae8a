"""The log and the model versions as named series of points, ready to draw."""

from collections.abc import Sequence

from nlg_trainer.project.records import Version
from nlg_trainer.teaching.progress import Step

Series = dict[str, list[tuple[float, float]]]


class Curves:
    def __init__(
        self, steps: Sequence[Step], versions: Sequence[Version], *, in_minutes: bool = False
    ) -> None:
        self._steps = steps
        self._scored = [version for version in versions if version.scores]
        self._costs = [0.0, *(s.total_seconds / 60 if in_minutes else s.total_cost for s in steps)]

    def running_bleu(self) -> Series:
        """Each utterance was scored against the designer's answer before it was learned from."""
        scored = [step for step in self._steps if step.bleu is not None]
        return {
            "generator": [(self._costs[step.turn], step.bleu or 0.0) for step in scored],
            "templates": [(self._costs[step.turn], step.template_bleu or 0.0) for step in scored],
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

    def bleu(self) -> Series:
        held_out = self.held_out(held_out="bleu")
        return self.running_bleu() | (held_out if any(held_out.values()) else {})

    def wer(self) -> Series:
        return {"estimate": [(step.turn, 100 * step.wer_estimate) for step in self._steps]}

    def probabilities(self) -> Series:
        drawn = [step for step in self._steps if step.request]
        return {
            "dictate": [(step.turn, 100 * (step.p_dictate or 0)) for step in drawn],
            "type": [(step.turn, 100 * (step.p_type or 0)) for step in drawn],
            "skip": [(step.turn, 100 * (step.p_skip or 0)) for step in drawn],
        }
