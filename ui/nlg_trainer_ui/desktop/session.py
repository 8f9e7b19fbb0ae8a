"""An open project: its lesson and its trainer, with signals for the screens."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from nlg_trainer.generator.generator import Generator
from nlg_trainer.project.project import Project
from nlg_trainer.project.records import Turn, Version
from nlg_trainer.teaching.lesson import Lesson
from nlg_trainer.teaching.publishing import Published, restore
from nlg_trainer.teaching.review import Review
from nlg_trainer.teaching.trainer import Activity, BackgroundTrainer, Scored, Status
from nlg_trainer_ui.desktop.worker import Worker

T = TypeVar("T")
UPCOMING = 20  # Signatures whose utterances are kept ready.


class Session(QObject):
    log_changed = Signal()
    prompt_changed = Signal()
    model_changed = Signal()
    scores_changed = Signal()
    status_changed = Signal()

    def __init__(self, path: Path, templates: Generator, parent: QObject) -> None:
        """`templates` serves until the trainer has loaded the model."""
        super().__init__(parent)
        self.project = Project.for_changes(path)
        try:
            self.version = self.project.versions.current()
            self.lesson = Lesson(self.project, templates, self.version.id)
        except BaseException:
            self.project.close()
            raise
        self.review = Review(self.project)
        self.status = Status(Activity.LOADING)
        self.worker = Worker("tasks", self)
        self.trainer = BackgroundTrainer(
            path, lambda event: self.worker.post(lambda: self._on_trainer(event))
        )
        self._requested = self.version.revision

    @property
    def until_update(self) -> int:
        """Phrasings to go before the next fine-tune."""
        return self.lesson.settings.update_every - (self.project.revision - self._requested)

    @property
    def is_current(self) -> bool:
        """Whether the generator in use has learned of every change."""
        return (
            self.lesson.generator.model is not None
            and self.version.revision == self.project.revision
        )

    def start(self) -> None:
        self.trainer.start()
        self._after_turn()

    def close(self) -> None:
        self.worker.stop()
        self.trainer.stop()
        self.project.close()

    def take_turn(self, turn: Callable[[], Turn | None]) -> Turn | None:
        taken = turn()
        self.prompt_changed.emit()
        self._after_turn()
        return taken

    def undo_turn(self) -> Turn | None:
        undone = self.take_turn(self.lesson.undo)
        if undone and undone.sentence:
            self.learn_now()
        return undone

    def pick_up(self, act: str) -> None:
        self.lesson.pick_up(act)
        self.prompt_changed.emit()

    def sentences_changed(self) -> None:
        """After a change outside the loop."""
        self.lesson.refresh()
        self.lesson.use(self.lesson.generator, self.version.id)
        self.learn_now()
        self.log_changed.emit()

    def learn_now(self) -> None:
        self._requested = self.project.revision
        self.trainer.update()
        self.status_changed.emit()

    def restore(self, version: Version) -> None:
        restore(self.project, version)
        self._requested = self.project.revision
        self.trainer.reload()

    def in_background(
        self,
        call: Callable[[Project], T],
        done: Callable[[T], object],
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """Run a call with a connection of its own."""

        def run() -> T:
            with self.project.reopen() as project:
                return call(project)

        self.worker.submit(run, done, failed)

    def _after_turn(self) -> None:
        self.trainer.expect(self.lesson.agenda.upcoming(UPCOMING))
        if self.until_update <= 0:
            self.learn_now()
        self.log_changed.emit()
        self.status_changed.emit()

    def _on_trainer(self, event: Status | Published | Scored) -> None:
        if isinstance(event, Status):
            self.status = event
        elif isinstance(event, Published):
            self.version = event.version
            self.lesson.use(event.generator, event.version.id)
            self.model_changed.emit()
        else:
            self.scores_changed.emit()
        self.status_changed.emit()
