"""A thread that reads and writes large files, so that the window does not wait for them."""

import queue
import sys
import threading
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from nlg_trainer.errors import UserError

T = TypeVar("T")


class Errands(QObject):
    """Runs calls in order. Their callbacks run on the window's thread, and never after `stop`."""

    _posted = Signal(object)

    def __init__(self, name: str, parent: QObject) -> None:
        super().__init__(parent)
        self._calls: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._is_stopped = False
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)

    def submit(
        self,
        call: Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[str], object] | None = None,
    ) -> None:
        def run() -> None:
            try:
                self._post(partial(done, call()))
            except Exception as error:
                if failed:
                    self._post(
                        partial(
                            failed,
                            str(error) if isinstance(error, UserError) else "Something went wrong.",
                        )
                    )
                if not (failed and isinstance(error, UserError)):
                    sys.excepthook(type(error), error, error.__traceback__)

        self._calls.put(run)
        if self._thread.ident is None:
            self._thread.start()

    def _post(self, callback: Callable[[], object]) -> None:
        """Run a callback on the window's thread."""
        if not self._is_stopped:
            self._posted.emit(callback)

    def stop(self, timeout: float = 0.2) -> None:
        self._is_stopped = True
        self._calls.put(None)
        if self._thread.is_alive():
            self._thread.join(timeout)

    def _deliver(self, callback: Callable[[], object]) -> None:
        if not self._is_stopped:
            callback()

    def _run(self) -> None:
        while (call := self._calls.get()) and not self._is_stopped:
            call()
