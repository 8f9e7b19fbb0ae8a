"""The headless session, with its events as Qt signals."""

import logging
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from nlg_trainer.errors import UserError
from nlg_trainer.hub import MissingModelError
from nlg_trainer.project.project import Project
from nlg_trainer.teaching.background.models import StaleWeightsError
from nlg_trainer.teaching.background.scheduler import Event
from nlg_trainer.teaching.background.worker import Worker
from nlg_trainer.teaching.session import Session
from nlg_trainer_ui.desktop.errands import Errands

log = logging.getLogger("nlg_trainer")
T = TypeVar("T")


class Changed(QObject):
    """A signal for each `Event`."""

    prompt = Signal()
    log = Signal()
    wordings = Signal()
    versions = Signal()
    activity = Signal()
    objection = Signal()
    models = Signal()


class WindowSession(Session):
    def __init__(self, project: Project, worker: Worker, parent: QObject) -> None:
        super().__init__(project, worker, self._emit)
        self.changed = Changed(parent)
        self._errands, self._reported = Errands("errands", self.changed), set[UserError]()

    def close(self) -> None:
        self._errands.stop()
        super().close()
        self.changed.deleteLater()

    def in_background(self, call: Callable[[Project], T], done: Callable[[T], object]) -> None:
        """Run a call with a connection of its own."""

        def run() -> T:
            with self.project.reopen() as project:
                return call(project)

        self._errands.submit(run, done)

    def _emit(self, event: Event) -> None:
        for error in set(self.scheduler.problems.values()) - self._reported:
            self._reported.add(error)
            if not isinstance(
                error, MissingModelError | StaleWeightsError
            ):  # Those mend themselves.
                log.warning("%s", error, exc_info=error if hasattr(error, "__notes__") else None)
        getattr(self.changed, event.name.lower()).emit()
