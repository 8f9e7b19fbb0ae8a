"""The running figures of a lesson, turn by turn: what the charts show and the log file holds."""

from collections import deque
from collections.abc import Iterable
from statistics import fmean
from typing import NamedTuple

from nlg_trainer.acts.sentences import Status
from nlg_trainer.metrics.bleu import Counts
from nlg_trainer.metrics.wer import WordErrors
from nlg_trainer.project.records import Answer, Request, Turn

WINDOW = 20  # Running BLEU is over so many answers.
WORTHWHILE_GAIN = 0.25


class Step(NamedTuple):
    """One row of the log."""

    turn: int
    act: str
    request: str
    answer: str
    utterance: str
    phrasing: str
    cost: float
    total_cost: float
    seconds: float
    total_seconds: float
    gain: float
    loss: float
    wer_estimate: float
    bleu: float | None  # Of the utterances against the latest answers, before learning from them.
    template_bleu: float | None
    model_version: int
    p_skip: float | None
    p_dictate: float | None
    p_type: float | None
    approved: float | None  # The percentage of the latest suggestions that were, unedited.


class Progress:
    def __init__(self, turns: Iterable[Turn] = ()) -> None:
        self.steps: list[Step] = []
        self._errors = WordErrors()
        self._recent = deque[list[Counts]](maxlen=WINDOW)  # The utterance's, and the template's.
        self._gains: list[float] = []
        self.verdicts: deque[bool] = deque(maxlen=WINDOW)  # Whether each was approved unedited.
        for turn in turns:
            self.add(turn)

    @property
    def wer(self) -> float:
        return self._errors.estimate

    @property
    def has_levelled_off(self) -> bool:
        """Whether the latest answers taught little, or no less than was already being taught."""
        if len(self._gains) >= WINDOW and fmean(self._gains[-WINDOW:]) < WORTHWHILE_GAIN:
            return True
        long = 3 * WINDOW
        earlier, latest = self._gains[-2 * long : -long], self._gains[-long:]
        return len(earlier) == long and fmean(latest) >= fmean(earlier)

    def add(self, turn: Turn) -> None:
        last = self.steps[-1] if self.steps else None
        self._errors = self._errors.plus(WordErrors(*turn.word_errors))
        bleus: list[float | None] = [last.bleu, last.template_bleu] if last else [None, None]
        if turn.counts:
            self._recent.append([Counts(*counts) for counts in turn.counts])
            bleus = [Counts.sum(side).bleu(smooth=True) for side in zip(*self._recent, strict=True)]
            self._gains.append(turn.gain)
        prompt = turn.prompt
        is_replaced = prompt.is_review and turn.sentence  # In teaching, a phrasing was asked for.
        is_verdict = is_replaced or turn.answer in (Answer.ACCEPTED, Answer.REJECTED)
        if is_verdict and prompt.wording and prompt.status is Status.SUGGESTED:
            self.verdicts.append(turn.answer is Answer.ACCEPTED)
        chances = [
            prompt.probabilities.get(arm, 0.0) if prompt.request else None for arm in Request
        ]
        self.steps.append(
            Step(
                turn=len(self.steps) + 1,
                act=prompt.act,
                request=prompt.request or "",
                answer=turn.answer,
                utterance=prompt.utterance,
                phrasing=turn.draft.text,
                cost=turn.cost,
                total_cost=turn.cost + (last.total_cost if last else 0),
                seconds=turn.seconds,
                total_seconds=turn.seconds + (last.total_seconds if last else 0),
                gain=turn.gain,
                loss=turn.loss,
                wer_estimate=self.wer,
                bleu=bleus[0],
                template_bleu=bleus[1],
                model_version=prompt.version,
                p_skip=chances[0],
                p_dictate=chances[1],
                p_type=chances[2],
                approved=100 * fmean(self.verdicts) if self.verdicts else None,
            )
        )
