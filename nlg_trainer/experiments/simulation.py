"""The product's own teaching loop, with a simulated designer at the keyboard."""

import random
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from nlg_trainer.experiments.corpus import Corpus
from nlg_trainer.experiments.designer import Designer, Hearing, Mishearing
from nlg_trainer.generator.recipes import Recipe, RecipeName
from nlg_trainer.jobs import finish
from nlg_trainer.language.acts import parse_act
from nlg_trainer.language.phrasebook import Origin
from nlg_trainer.metrics.scoring import Scores
from nlg_trainer.project.records import Policy, Request, Settings, Turn
from nlg_trainer.teaching import updates
from nlg_trainer.teaching.lesson import Lesson

PAPER_BLOCK = 400
FIRST_POINT, GROWTH = 12, 1.6


@dataclass(frozen=True)
class Setup:
    policy: Policy = Settings().policy
    recipe: RecipeName = RecipeName.DEFAULT
    alpha: float = Settings().alpha
    wer: float = 0.05
    turns: int = 100
    seed: int = 0

    @property
    def checkpoints(self) -> list[int]:
        """The turns after which the model is updated and scored.

        Our fine-tune depends only on the log, so leaving out those between saves time, and
        changes only which utterances the designer is shown meanwhile.
        """
        if self.recipe is RecipeName.PAPER:
            points = list(range(PAPER_BLOCK, self.turns, PAPER_BLOCK))
        else:
            points = [round(FIRST_POINT * GROWTH**n) for n in range(30)]
        return [point for point in points if point < self.turns] + [self.turns]


class Point(NamedTuple):
    turn: int
    cost: float
    bleu: float  # On the test split, top 5.
    err: float
    per_act: float
    skipped: int
    dictated: int
    typed: int
    flagged: int
    wer: float  # As measured on the dictations so far.


def simulate(
    corpus: Corpus,
    setup: Setup,
    *,
    hearing: Hearing | None = None,
    report: Callable[[float], object] = float,
    watch: Callable[[Turn], object] = bool,
) -> Iterator[Point]:
    """`watch` is called after each turn. It and `report` may raise to cancel."""
    is_paper, evaluator = setup.recipe is RecipeName.PAPER, corpus.evaluator()
    hearing = hearing or Mishearing(setup.wer, [item.text for item in corpus.train], setup.seed)
    designer = Designer(corpus.train, hearing, setup.seed)
    # The paper goes through its training set in order; we choose the next act.
    queue = [parse_act(item.act) for item in corpus.train if item.text]
    random.Random(setup.seed).shuffle(queue)
    with corpus.project(Origin.TEMPLATE) as project:
        block = PAPER_BLOCK if is_paper else 1
        project.set(
            "settings", Settings(setup.policy, setup.alpha, bandit_every=block, seed=setup.seed)
        )
        job = updates.train(project, Recipe.named(setup.recipe, seed=setup.seed))
        generator, version = finish(job, partial(_report_at, report, 0))
        lesson = Lesson(project, generator, version.id)
        for checkpoint in [0, *setup.checkpoints]:
            while (turn := len(lesson.turns)) < checkpoint:
                if is_paper:
                    lesson.show(lesson.draw(queue[turn % len(queue)]))
                watch(_take_turn(lesson, designer))
            working = partial(_report_at, report, checkpoint / setup.turns)
            if project.revision != version.revision:
                generator, version = finish(updates.update(project, generator), working)
                lesson.use(generator, version.id)
            yield _point(lesson, finish(evaluator.evaluate(generator), working).generator, designer)


def _report_at(report: Callable[[float], object], done: float, _: float) -> None:
    report(done)


def _take_turn(lesson: Lesson, designer: Designer) -> Turn:
    prompt = lesson.ask()
    if prompt.request is Request.SKIP:
        return lesson.pass_over()
    draft = designer.answer(parse_act(prompt.act), prompt.request)
    return lesson.answer(draft) if draft.text.strip() else lesson.pass_over(draft=draft)


def _point(lesson: Lesson, scores: Scores, designer: Designer) -> Point:
    requests = Counter(turn.prompt.request for turn in lesson.turns)
    return Point(
        turn=len(lesson.turns),
        cost=sum(turn.cost for turn in lesson.turns),
        bleu=scores.bleu,
        err=scores.err,
        per_act=scores.per_act,
        skipped=requests[Request.SKIP],
        dictated=requests[Request.DICTATE],
        typed=requests[Request.TYPE],
        flagged=sum(turn.flag is not None for turn in lesson.turns),
        wer=round(designer.errors.errors / max(designer.errors.words, 1), 4),
    )
