"""The headless dictation, ticked by the window's event loop, with its events as Qt signals."""

from PySide6.QtCore import QObject, QTimer, Signal

from nlg_trainer.preferences import Preferences
from nlg_trainer.teaching.background.worker import Worker
from nlg_trainer.teaching.dictation import Dictation, Listeners

_TICK_MS = 30


class Signals(QObject):
    changed = Signal()
    level_changed = Signal(float)
    heard = Signal(object, str)
    failed = Signal(str)


class WindowDictation(Dictation):
    def __init__(self, preferences: Preferences, worker: Worker, parent: QObject) -> None:
        self.signals = own = Signals(parent)
        listeners = (own.changed, own.level_changed, own.heard, own.failed)
        super().__init__(preferences, worker, Listeners(*(signal.emit for signal in listeners)))
        timer = QTimer(own, interval=_TICK_MS)
        timer.timeout.connect(lambda: self.tick())
        timer.start()
