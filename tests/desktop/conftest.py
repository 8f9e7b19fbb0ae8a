import sys
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication

from nlg_trainer_ui.desktop import app

PATIENCE_MS = 240_000


class Driver:
    """Uses the real window as a designer would."""

    def __init__(self, qtbot):
        self.qtbot = qtbot
        self.window = None

    @property
    def session(self):
        return self.window.workspace.session

    @property
    def teach(self):
        return self.window.workspace.teach

    def start(self, project=None):
        self.window = app.make_window()
        self.focus(self.window)
        if project:
            self.window.open_project(project)
            self.wait_for_project()

    def wait_for_project(self):
        self.wait(lambda: self.window.workspace)
        self.focus(self.window)

    def wait_for_model(self):
        self.wait(
            lambda: self.session.scheduler.version.trained and not self.session.scheduler.activity
        )

    def focus(self, window):
        window.activateWindow()
        self.wait(window.isActiveWindow)

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def press(self, keys):
        combination = QKeySequence(keys)[0]
        self.qtbot.keyClick(
            QApplication.focusWidget(), combination.key(), combination.keyboardModifiers()
        )

    def type(self, text):
        self.qtbot.keyClicks(QApplication.focusWidget(), text)

    def answer(self, act, text):
        self.teach.pick_up(act)
        self.type(text)
        self.press("Return")

    def click(self, button):
        self.qtbot.mouseClick(button, Qt.MouseButton.LeftButton)

    def dialog(self, kind):
        return next(dialog for dialog in self.window.findChildren(kind) if dialog.isVisible())

    def stop(self):
        self.window.close()
        self.window.deleteLater()
        app.log.handlers.clear()
        self.window = None


@pytest.fixture
def driver(qtbot, monkeypatch):
    """An exception in the window fails the test, besides being shown."""
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    driver = Driver(qtbot)
    yield driver
    if driver.window:
        driver.stop()
    qtbot.wait(10)


@pytest.fixture(autouse=True)
def no_unexpected_errors(caplog):
    yield
    assert [
        r.exc_info[1]
        for r in caplog.get_records("call")
        if r.exc_info and "on purpose" not in str(r.exc_info[1])
    ] == []


@pytest.fixture
def no_microphone(monkeypatch, tmp_path):
    from nlg_trainer.speech import microphone

    monkeypatch.setattr(microphone, "microphones", lambda rescan=False: [])
