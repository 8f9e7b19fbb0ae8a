"""Scores a generator on a project's held-out references."""

import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from nlg_trainer.acts.act import Act, parse_act
from nlg_trainer.acts.sentences import Origin
from nlg_trainer.errors import UserError
from nlg_trainer.formats.source import HeldOut
from nlg_trainer.metrics.scoring import Scorer, Scores
from nlg_trainer.metrics.spelling import Spelling
from nlg_trainer.project.project import Project
from nlg_trainer.wording.generator import Generator

CHART_SIGNATURES = 24  # A chart's point is scored on a fixed sample, to keep it quick.


class Evaluation(NamedTuple):
    generator: Scores
    templates: Scores
    unseen: Scores | None  # On the signatures that no sentence of the project has.


class Evaluator:
    def __init__(
        self,
        rows: Sequence[HeldOut],
        spellings: Mapping[str, str],
        keywords: Mapping[str, Sequence[str]],
        *,
        sample: int | None = None,
    ) -> None:
        self.acts, spelling = [parse_act(row.act) for row in rows], Spelling(spellings)
        if sample:
            signatures = sorted({act.signature for act in self.acts})
            chosen = set(random.Random(0).sample(signatures, min(sample, len(signatures))))
            rows = [
                row for row, act in zip(rows, self.acts, strict=True) if act.signature in chosen
            ]
            self.acts = [act for act in self.acts if act.signature in chosen]
        self._keywords = keywords
        self._scorer = Scorer(
            zip(self.acts, (row.text for row in rows), strict=True), spelling, keywords
        )
        given = [
            (act, row.template) for act, row in zip(self.acts, rows, strict=True) if row.template
        ]
        self._templates = Scorer(given, spelling, keywords)

    @classmethod
    def of(cls, project: Project, *, sample: int | None = None) -> "Evaluator":
        return cls(project.held_out("test"), project.spellings, project.keywords, sample=sample)

    def __bool__(self) -> bool:
        return bool(self.acts)

    def evaluate(self, generator: Generator, top: int = 5, variety: float = 0.0) -> Evaluation:
        """A generator that has neither been trained nor taught is its templates."""
        book = generator.book
        baseline = self._scorer.score((act, [self._template(act, generator)]) for act in self.acts)
        if not book.suggestions and all(
            s.origin is not Origin.TAUGHT for s in book.sentences.values()
        ):
            return Evaluation(baseline, baseline, None)
        outputs = list(_said(generator, self.acts, top, variety))
        seen = {sentence.signature for sentence in book.sentences.values()}
        unseen = [(act, texts) for act, texts in outputs if act.signature not in seen]
        scores = self._scorer.score(unseen) if unseen else None
        return Evaluation(self._scorer.score(outputs), baseline, scores)

    def chart_scores(self, generator: Generator, probes: Sequence[Act]) -> dict[str, float]:
        """Variety and slot errors in some acts' top five; the top one's BLEU, if it can be had."""
        figures: dict[str, float] = {}
        if probes:
            own = Scorer(((act, "") for act in probes), Spelling(), self._keywords)
            scores = own.score(_said(generator, probes, 5))
            figures |= {"variety": scores.distinct_ngrams, "err": scores.err}
        if self:
            result = self.evaluate(generator, top=1)
            figures |= {"bleu": result.generator.bleu, "template_bleu": result.templates.bleu}
        return figures

    def _template(self, act: Act, generator: Generator) -> str:
        return next(iter(self._templates.sentences(act)), "") or generator.plain(act)


def _said(
    generator: Generator, acts: Sequence[Act], top: int, variety: float = 0.0
) -> Iterator[tuple[Act, list[str]]]:
    """Each act with its utterances: none, if the project can't say it."""
    for act in acts:
        texts = []
        with suppress(UserError):
            texts = [utterance.text for utterance in generator.shown(act, top, variety)]
        yield act, texts
