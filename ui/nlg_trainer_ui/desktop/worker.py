"""The worker process, polled from the window's event loop."""

from PySide6.QtCore import QObject, QTimer

from nlg_trainer.teaching.background.process import ProcessWorker

_POLL_MS = 20


def polled_worker(parent: QObject) -> ProcessWorker:
    """Its process starts with its first task. Whoever asks for it has to close it."""
    worker, timer = ProcessWorker(), QTimer(parent, interval=_POLL_MS)
    timer.timeout.connect(lambda: worker.poll())
    timer.start()
    return worker
