"""A corpus as the experiments cut it up."""

import random
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from nlg_trainer.acts.act import parse_act
from nlg_trainer.acts.sentences import Origin
from nlg_trainer.errors import UserError
from nlg_trainer.exchange import importing
from nlg_trainer.formats import rnnlg
from nlg_trainer.formats.source import HeldOut, Row, Source
from nlg_trainer.jobs import ignore
from nlg_trainer.metrics.scoring import Scores
from nlg_trainer.project.project import Project
from nlg_trainer.project.records import Recipe
from nlg_trainer.teaching.background.scheduler import Event
from nlg_trainer.teaching.background.worker import Worker
from nlg_trainer.teaching.evaluation import Evaluator
from nlg_trainer.teaching.session import Session

TOP = 5


class Item(NamedTuple):
    act: str
    text: str  # By a person; empty for a template alone.
    template: str


@dataclass(frozen=True)
class Corpus:
    train: list[Item]
    valid: list[Item]
    test: list[Item]
    keywords: dict[str, list[str]]
    spellings: dict[str, str]

    @classmethod
    def read(cls, folder: Path) -> "Corpus":
        if not rnnlg.is_corpus(folder):
            raise UserError(f"{folder} holds no train.json. Fetch a corpus with `corpus download`.")
        train, valid, test = (
            [Item(*row[1:]) for row in rnnlg.read_rows(folder / f"{split}.json")]
            for split in ("train", "valid", "test")
        )
        return cls(train, valid, test, *rnnlg.read_resources(folder))

    @classmethod
    def of(cls, project: Project) -> "Corpus":
        """A project's human sentences. If all are held out, half of them become the answers."""
        sentences = project.sentences()
        templates = [Item(s.act, "", s.text) for s in sentences if s.origin is Origin.TEMPLATE]
        answers = [Item(s.act, s.text, "") for s in sentences if s.origin is Origin.CORPUS]
        test = [Item(*row[1:]) for row in project.held_out("test")]
        if not answers:
            answers, test = test[::2], test[1::2]
        if not (templates and answers and test):
            raise UserError(
                "A simulation needs templates and held-out references, as the demo has."
            )
        return cls(templates + answers, [], test, project.keywords, project.spellings)

    def pooled(self, other: "Corpus") -> "Corpus":
        return replace(self, train=self.train + other.train, valid=self.valid + other.valid)

    def share(self, percent: float, seed: int) -> "Corpus":
        """That much of the training and validation splits."""
        rng = random.Random(seed)
        train, valid = (
            rng.sample(s, max(1, round(len(s) * percent / 100))) for s in (self.train, self.valid)
        )
        return replace(self, train=train, valid=valid)

    def resplit(self) -> "Corpus":
        """Riou et al.'s 2:1:1 split for online learning.

        They don't publish theirs; ours is fixed.
        """
        items = self.train + self.valid + self.test
        random.Random(0).shuffle(items)
        half, quarter = len(items) // 2, len(items) // 4
        return replace(self, train=items[:half], valid=items[half:-quarter], test=items[-quarter:])

    def evaluator(self) -> Evaluator:
        return Evaluator(_held_out("test", self.test), self.spellings, self.keywords)

    def scores(self, session: Session) -> Scores:
        """Of the session's generator, on the test split, top 5."""
        evaluator = self.evaluator()
        session.want(evaluator.acts, TOP)
        session.finish()
        return evaluator.evaluate(session.lesson.generator, TOP).generator

    @contextmanager
    def session(
        self,
        worker: Worker,
        recipe: Recipe,
        *origins: Origin,
        tell: Callable[[Event], object] = ignore,
    ) -> Iterator[Session]:
        """On a scratch project that holds the training split's sentences of these origins."""
        texts = (
            (item.act, text, origin)
            for item in self.train
            for origin, text in ((Origin.TEMPLATE, item.template), (Origin.CORPUS, item.text))
        )
        source = Source(
            rows=[
                Row("corpus", act, rnnlg.detokenised(text, parse_act(act)), origin)
                for act, text, origin in texts
                if text and origin in origins
            ],
            held_out=_held_out("valid", self.valid),
            acts=[item.act for item in self.train if item.text],
            is_corpus=True,
            keywords=self.keywords,
            spellings=self.spellings,
        )
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "experiment.nlg"
            importing.create(path, importing.preview(source))
            with Project.for_changes(path) as project:
                project.query("PRAGMA synchronous = OFF")
                project.set("recipe", recipe)
                yield Session(project, worker, tell, clock=lambda: 0.0)


def _held_out(split: str, items: Sequence[Item]) -> list[HeldOut]:
    return [HeldOut(split, *item) for item in items]
