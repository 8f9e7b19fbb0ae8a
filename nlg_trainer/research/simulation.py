"""The product's own teaching loop, with a simulated designer at the keyboard."""

import random
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from nlg_trainer.acts.act import parse_act
from nlg_trainer.acts.sentences import Origin
from nlg_trainer.jobs import ignore
from nlg_trainer.metrics.scoring import Scores
from nlg_trainer.project.project import Project
from nlg_trainer.project.records import Policy, Recipe, Request, Settings, Turn
from nlg_trainer.research.corpus import Corpus
from nlg_trainer.research.designer import Designer, Hearing, Mishearing
from nlg_trainer.teaching.background.models import Models
from nlg_trainer.teaching.background.worker import InlineWorker
from nlg_trainer.teaching.lesson import Lesson
from nlg_trainer.teaching.session import Session

PAPER_BLOCK = 400
FIRST_POINT, GROWTH = 12, 1.6


@dataclass(frozen=True)
class Setup:
    policy: Policy = Settings().policy
    recipe: Recipe = Recipe()  # noqa: RUF009
    alpha: float = Settings().alpha
    wer: float = 0.05
    turns: int = 100

    @property
    def checkpoints(self) -> list[int]:
        """The turns after which the model is updated and scored.

        Our fine-tune depends only on the log, so leaving out those between saves time, and
        changes only which utterances the designer is shown meanwhile.
        """
        if self.recipe.is_paper:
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
    models: Models,
    hearing: Hearing | None = None,
    *,
    download: bool = False,
) -> Iterator[Turn | Point]:
    """Yields each turn that the designer takes, and a point at each checkpoint."""
    is_paper, seed = setup.recipe.is_paper, setup.recipe.seed
    hearing = hearing or Mishearing(setup.wer, [item.text for item in corpus.train], seed)
    designer = Designer(corpus.train, hearing, seed)
    # The paper goes through its training set in order; we choose the next act.
    queue = [parse_act(item.act) for item in corpus.train if item.text]
    random.Random(seed).shuffle(queue)
    with corpus.session(InlineWorker(models), setup.recipe, Origin.TEMPLATE) as session:
        lesson, block = session.lesson, PAPER_BLOCK if is_paper else 1
        lesson.change_settings(Settings(setup.policy, setup.alpha, bandit_every=block, seed=seed))
        session.find_missing(download=download)
        session.finish()
        for checkpoint in [0, *setup.checkpoints]:
            while (turn := len(lesson.turns)) < checkpoint:
                acts = queue[turn % len(queue) :][:block] if is_paper else lesson.agenda.upcoming(1)
                session.want(acts, 1)
                session.finish()
                if is_paper:
                    lesson.show(lesson.draw(acts[0]))
                yield _take_turn(session, designer)
            session.want((), 1)
            session.learn_now()
            session.finish()
            yield _point(lesson, corpus.scores(session), designer)


def watched(models: Models, path: Path, setup: Setup) -> Generator[Turn | Point, None, None]:
    """As a task for a worker, on a project's own references."""
    with Project(path) as project:
        corpus = Corpus.of(project)
    yield from simulate(corpus, setup, models)


def points(
    corpus: Corpus, setup: Setup, report: Callable[[float], object] = ignore
) -> Iterator[Point]:
    for step in simulate(corpus, setup, Models(), download=True):
        if isinstance(step, Point):
            report(step.turn / setup.turns)
            yield step


def _take_turn(session: Session, designer: Designer) -> Turn:
    prompt = session.lesson.ask()
    if prompt.request is not Request.SKIP:
        session.lesson.save_draft(designer.answer(parse_act(prompt.act), prompt.request))
    return session.send() or session.pass_over()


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
