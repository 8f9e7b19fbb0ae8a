"""Starts the application, and sees that no error goes unreported."""

import logging
import sys
import threading
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from nlg_trainer.errors import UserError
from nlg_trainer.preferences import home
from nlg_trainer_assets import ICON
from nlg_trainer_ui.desktop.window import Window

log = logging.getLogger("nlg_trainer")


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


def make_window() -> Window:
    if not QApplication.instance():
        QApplication(sys.argv[:1])
    QApplication.setApplicationName("NLG Trainer")
    QApplication.setDesktopFileName("nlg-trainer")
    QApplication.setWindowIcon(QIcon(str(ICON)))
    QApplication.setStyle("Fusion")
    window = Window()
    report_errors_to(window)
    window.show()
    return window


def run(project: Path | None) -> int:
    window = make_window()
    if project:
        window.open_project(project)
    return QApplication.exec()
