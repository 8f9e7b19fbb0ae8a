"""The background thread that keeps a lesson's generator up to date."""

import logging
import threading
from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import NamedTuple

from nlg_trainer.errors import UserError
from nlg_trainer.generator.generator import Generator
from nlg_trainer.generator.storage import DamagedModelError
from nlg_trainer.jobs import finish
from nlg_trainer.language import english
from nlg_trainer.language.acts import Signature
from nlg_trainer.project.backups import back_up
from nlg_trainer.project.project import Project
from nlg_trainer.teaching.evaluation import CHART_SIGNATURES, Evaluator
from nlg_trainer.teaching.publishing import Published, publish_templates

log = logging.getLogger(__name__)


class Activity(StrEnum):
    LOADING = "Loading the model"
    TRAINING = "Training the first model"
    TUNING = "Learning from your phrasings"
    SCORING = "Scoring the new model"
    IDLE = "Up to date"


class Status(NamedTuple):
    activity: Activity
    done: float = 0.0


class Scored(NamedTuple):
    """A version's scores have been saved."""

    version: int


class _Stopped(Exception):  # noqa: N818
    pass


class BackgroundTrainer:
    """Owns a connection and a copy of the model.

    `report` is called on its thread, with frozen values.
    """

    def __init__(self, path: Path, report: Callable[[Status | Published | Scored], None]) -> None:
        self._path, self._report = path, report
        self._changed = threading.Condition()
        self._wants_reload = True
        self._wants_update = self._is_paused = self._is_stopping = False
        self._generator: Generator | None = None
        self._prepared: Sequence[Signature] = ()
        self._upcoming: Sequence[Signature] = ()
        self._status = Status(Activity.IDLE)
        self._thread = threading.Thread(target=self._run, name="trainer", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def update(self) -> None:
        """Fine-tune soon. Requests made during a fine-tune add up to one more."""
        self._signal(_wants_update=True)

    def reload(self) -> None:
        """Take up the project's current version, after another was restored."""
        self._signal(_wants_reload=True)

    def expect(self, signatures: Sequence[Signature]) -> None:
        """Have utterances ready for these, now and before any new model is swapped in."""
        self._signal(_upcoming=signatures)

    def pause(self, paused: bool) -> None:
        self._signal(_is_paused=paused)

    def stop(self, timeout: float = 1.0) -> None:
        self._signal(_is_stopping=True)
        if self._thread.is_alive():
            self._thread.join(timeout)

    def _signal(self, **changes: object) -> None:
        with self._changed:
            vars(self).update(changes)
            self._changed.notify_all()

    def _run(self) -> None:
        with Project(self._path, writable=True) as project:
            while not self._is_stopping:
                try:
                    self._work(project)
                except _Stopped:
                    break
                except UserError as error:
                    log.warning("%s", error)
                except Exception:
                    log.exception(
                        "Training failed. Your phrasings are saved, and the last model "
                        "stays in use."
                    )
                self._show(Status(Activity.IDLE))
                with self._changed:
                    self._changed.wait_for(self._has_work)

    def _has_work(self) -> bool:
        is_behind = self._generator is not None and self._upcoming is not self._prepared
        return self._is_stopping or self._wants_update or self._wants_reload or is_behind

    def _work(self, project: Project) -> None:
        if self._wants_reload:
            self._wants_reload = False
            self._load(project)
        self._prepare()
        if self._wants_update:
            self._wants_update = False
            self._update(project)

    def _load(self, project: Project) -> None:
        self._show(Status(Activity.LOADING))
        from nlg_trainer.generator.devices import use_threads

        use_threads(1)  # These networks gain little from more, and the window needs a core.
        english.inflector()
        self._evaluator = Evaluator.of(project, sample=CHART_SIGNATURES)
        self._probes = [act for act, _ in project.signatures()[: CHART_SIGNATURES // 4]]
        try:
            published = Published(Generator.of(project), project.versions.current())
        except DamagedModelError:
            log.warning("The saved model was damaged. It is being rebuilt from your sentences.")
            published = publish_templates(project)
        self._swap_in(published)
        self._wants_update = True  # It does nothing if there is nothing new.
        back_up(self._path)
        if not published.version.scores:
            self._score(project, published)

    def _update(self, project: Project) -> None:
        from nlg_trainer.teaching.updates import update

        version = project.versions.current()
        if not self._generator or (version.trained and version.revision == project.revision):
            return
        activity = Activity.TUNING if version.trained else Activity.TRAINING
        self._show(Status(activity))
        published = finish(
            update(project, self._generator), lambda done: self._checkpoint(activity, done)
        )
        self._swap_in(published)
        self._score(project, published)

    def _swap_in(self, published: Published) -> None:
        self._generator, self._prepared = published.generator, ()
        self._prepare()
        latest = published.generator.book.entries[-3:]  # The window shows what it made of these.
        published.generator.warm_up([entry.signature for entry in latest])
        self._report(published)

    def _score(self, project: Project, published: Published) -> None:
        job = self._evaluator.chart_scores(published.generator, self._probes)
        project.versions.set_scores(
            published.version, finish(job, partial(self._checkpoint, Activity.SCORING))
        )
        self._report(Scored(published.version.id))

    def _prepare(self) -> None:
        upcoming = self._upcoming
        if self._generator and upcoming is not self._prepared:
            self._prepared = upcoming
            self._generator.warm_up(upcoming)

    def _checkpoint(self, activity: Activity, done: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._is_stopping or not self._is_paused)
        if self._is_stopping:
            raise _Stopped
        self._prepare()
        self._show(Status(activity, round(done, 1)))

    def _show(self, status: Status) -> None:
        if status != self._status:
            self._status = status
            self._report(status)
