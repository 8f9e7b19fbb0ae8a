"""Scores a generator on a project's held-out references."""

import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from nlg_trainer.errors import UserError
from nlg_trainer.formats.source import HeldOut
from nlg_trainer.generator.generator import Generator
from nlg_trainer.jobs import Job
from nlg_trainer.language.acts import Act, parse_act
from nlg_trainer.language.learning import Words
from nlg_trainer.metrics.scoring import Scorer, Scores
from nlg_trainer.metrics.spelling import Spelling
from nlg_trainer.project.project import Project

CHART_SIGNATURES = 48  # A chart's point is scored on a fixed sample, to keep it quick.
_STRIDE = 12


class Evaluation(NamedTuple):
    generator: Scores
    templates: Scores
    unseen: Scores | None  # On the signatures that no sentence of the project has.


class Evaluator:
    def __init__(
        self,
        rows: Sequence[HeldOut],
        spellings: Mapping[str, str],
        keywords: Words,
        *,
        sample: int | None = None,
    ) -> None:
        self._acts, spelling = [parse_act(row.act) for row in rows], Spelling(spellings)
        if sample:
            signatures = sorted({act.signature for act in self._acts})
            chosen = set(random.Random(0).sample(signatures, min(sample, len(signatures))))
            rows = [
                row for row, act in zip(rows, self._acts, strict=True) if act.signature in chosen
            ]
            self._acts = [act for act in self._acts if act.signature in chosen]
        self.scorer = Scorer(
            zip(self._acts, (row.text for row in rows), strict=True), spelling, keywords
        )
        given = [
            (act, row.template) for act, row in zip(self._acts, rows, strict=True) if row.template
        ]
        self._templates = Scorer(given, spelling, keywords)

    @classmethod
    def of(cls, project: Project, *, sample: int | None = None) -> "Evaluator":
        return cls(project.held_out("test"), project.spellings, project.keywords, sample=sample)

    def __bool__(self) -> bool:
        return bool(self._acts)

    def evaluate(self, generator: Generator, top: int = 5, variety: float = 0.0) -> Job[Evaluation]:
        """A generator with no model is its templates, and scores as they do."""
        baseline = self.scorer.score((act, [self._template(act, generator)]) for act in self._acts)
        if generator.model is None:
            return Evaluation(baseline, baseline, None)
        acts = sorted(self._acts, key=lambda act: act.signature)
        outputs: list[tuple[Act, list[str]]] = []
        for start in range(0, len(acts), stride := max(_STRIDE, len(acts) // 50)):
            outputs += said(generator, acts[start : start + stride], top, variety)
            yield len(outputs) / len(acts)
        unseen = [
            (act, texts)
            for act, texts in outputs
            if not generator.book.sentences_for(act.signature)
        ]
        return Evaluation(
            self.scorer.score(outputs), baseline, self.scorer.score(unseen) if unseen else None
        )

    def chart_scores(self, generator: Generator, probes: Sequence[Act]) -> Job[dict[str, float]]:
        """Variety and slot errors in some acts' top five; the top one's BLEU, if it can be had."""
        own = Scorer(((act, "") for act in probes), Spelling(), generator.book.keywords)
        scores = own.score(said(generator, probes, 5)) if probes else None
        figures = {"variety": scores.distinct_ngrams, "err": scores.err} if scores else {}
        if self:
            result = yield from self.evaluate(generator, top=1)
            figures |= {"bleu": result.generator.bleu, "template_bleu": result.templates.bleu}
        return figures

    def _template(self, act: Act, generator: Generator) -> str:
        return next(iter(self._templates.sentences(act)), "") or generator.template(act)


def said(
    generator: Generator, acts: Sequence[Act], top: int, variety: float = 0.0
) -> Iterator[tuple[Act, list[str]]]:
    """Each act with its utterances: none, if the project can't say it."""
    for act in generator.prepared(acts):
        texts = []
        with suppress(UserError):
            texts = [u.text for u in generator.utterances(act, top, variety)]
        yield act, texts
