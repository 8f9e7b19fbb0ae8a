"""Starts the application, and sees that no error goes unreported."""

import gc
import logging
import os
import sys
import threading
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from nlg_trainer.errors import UserError
from nlg_trainer.preferences import home
from nlg_trainer_assets import ICON
from nlg_trainer_ui.desktop.window import Window

log = logging.getLogger("nlg_trainer")

_COLLECT_EVERY_MS = 500
_QUICK_TO_COLLECT = 30_000  # New objects: about 10 ms' worth.


class _Messenger(QObject):
    sent = Signal(str)


class _Reporter(logging.Handler):
    """Carries our warnings, from any thread, to the window."""

    def __init__(self, window: Window) -> None:
        super().__init__(logging.WARNING)
        self._messenger = _Messenger()
        self._messenger.sent.connect(window.warn)

    def emit(self, record: logging.LogRecord) -> None:
        details = f" Details are in {home() / 'nlg-trainer.log'}." if record.exc_info else ""
        self._messenger.sent.emit(record.getMessage() + details)


def report_errors_to(window: Window) -> None:
    """An exception on any thread reaches the designer and the log file."""
    file = RotatingFileHandler(
        home() / "nlg-trainer.log", maxBytes=10**6, backupCount=1, encoding="utf-8"
    )
    file.setFormatter(logging.Formatter("%(asctime)s %(threadName)s %(message)s"))
    log.addHandler(_Reporter(window))
    log.addHandler(file)
    sys.excepthook = _report
    threading.excepthook = lambda hook: _report(
        hook.exc_type, hook.exc_value or hook.exc_type(), hook.exc_traceback
    )


def _report(
    kind: type[BaseException], error: BaseException, traceback: TracebackType | None
) -> None:
    if isinstance(error, KeyboardInterrupt):
        QApplication.closeAllWindows()
    elif isinstance(error, UserError):
        log.warning("%s", error)
    else:
        log.error("Something went wrong (%s). Your work is saved.", kind.__name__, exc_info=error)


def collect_garbage_on_this_thread(parent: QObject) -> None:
    """A collection on a worker thread can destroy a Qt object there, and crash.

    Only new objects are looked at. A flood of them is a library or a model being loaded, which
    would take long to look through; models hold no cycles, so they are freed without that.
    """

    def collect() -> None:
        if gc.get_count()[0] < _QUICK_TO_COLLECT:
            gc.collect(0)
        gc.freeze()

    gc.disable()
    timer = QTimer(parent, interval=_COLLECT_EVERY_MS)
    timer.timeout.connect(collect)
    timer.start()


def make_window() -> Window:
    app = QApplication.instance() or QApplication(sys.argv[:1])
    QApplication.setApplicationName("NLG Trainer")
    QApplication.setDesktopFileName("nlg-trainer")
    QApplication.setWindowIcon(QIcon(str(ICON)))
    QApplication.setStyle("Fusion")
    sys.setswitchinterval(0.0003)  # The window gets its turn sooner while the trainer runs.
    collect_garbage_on_this_thread(app)
    window = Window()
    report_errors_to(window)
    window.show()
    return window


def run(project: Path | None) -> int:
    if sys.platform == "win32":
        import torch  # noqa: F401  # Its DLLs fail to load once Qt has started.
    window = make_window()
    if project:
        window.open_project(project)
    status = QApplication.exec()
    # Everything is saved. A download or a Whisper run may still be under way, and can't be stopped.
    logging.shutdown()
    os._exit(status)
