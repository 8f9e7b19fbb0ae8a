"""The worker process, where the window's models live. Only plain values cross to it.

If it dies it is started again, and its tasks with it. If the window dies, it ends too.
"""

import logging
import multiprocessing
import os
import pickle
import queue
import signal
import threading
import traceback
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from tqdm import tqdm

from nlg_trainer.errors import UserError
from nlg_trainer.teaching.background.models import Models
from nlg_trainer.teaching.background.worker import Lane, Outcome, Priority, Report, Task, Worker

log = logging.getLogger(__name__)

ATTEMPTS = 3  # A task that was pending in so many crashes of the worker fails.
_NICENESS = 5  # The window comes first.

Order = tuple[str, Any]


class ProcessWorker(Worker):
    def __init__(self) -> None:
        super().__init__()
        self.process: multiprocessing.process.BaseProcess | None = None
        self._deaths: Counter[int] = Counter()
        self._is_paused = False

    def poll(self, patience_s: float = 0.0) -> None:
        while self.process:
            try:
                if not self._connection.poll(patience_s):
                    return
                message, patience_s = self._connection.recv(), 0.0
            except (EOFError, OSError):
                self._restart()
                return
            if isinstance(message, Report):
                self._deliver(message)
            else:
                log.log(*message)

    def pause(self, paused: bool) -> None:
        self._is_paused = paused
        self._order("pause", paused)

    def close(self) -> None:
        """It holds nothing that has to be saved."""
        self._tasks.clear()
        self._end_process()

    def _start(self, number: int, task: Task[Any]) -> None:
        if not self.process:
            self._start_process()
        self._order("start", (number, task.priority, task.call))

    def _stop(self, number: int) -> None:
        self._order("stop", number)

    def _order(self, *order: object) -> None:
        if self.process:
            self._outbox.put(pickle.dumps(order))

    def _start_process(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._connection, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs,), daemon=True)
        self.process.start()
        theirs.close()
        # A take is larger than the pipe, and sending it would wait for the process to start.
        self._outbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._sender = threading.Thread(
            target=_send_all, args=(self._outbox, self._connection), name="sender", daemon=True
        )
        self._sender.start()
        self._order("pause", self._is_paused)

    def _end_process(self) -> None:
        if process := self.process:
            self.process = None
            process.kill()
            self._outbox.put(b"")
            self._sender.join()
            process.join()
            self._connection.close()

    def _restart(self) -> None:
        self._end_process()
        self._deaths.update(self._tasks.keys())
        error = UserError(
            "The models keep stopping, perhaps for want of memory. Your work is saved. "
            "Close other programs, or choose the small writer in Settings."
        )
        doomed = [number for number in self._tasks if self._deaths[number] >= ATTEMPTS]
        for number in self._tasks.keys() - doomed:
            self._start(number, self._tasks[number])
        for number in doomed:
            self._deliver(Report(number, Outcome.FAILED, error))


def _send_all(outbox: queue.SimpleQueue[bytes], connection: Connection) -> None:
    with suppress(OSError):  # The process has died, which `poll` finds out.
        while order := outbox.get():
            connection.send_bytes(order)


class _Forwarder(logging.Handler):
    def __init__(self, send: Callable[[object], None]) -> None:
        super().__init__(logging.WARNING)
        self._send = send

    def emit(self, record: logging.LogRecord) -> None:
        self._send((record.levelno, "%s", record.getMessage()))


def _serve(connection: Connection) -> None:
    """The process: a thread for Whisper, one for downloads, and one for the other models."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    tqdm.set_lock(threading.RLock())  # Its own is a semaphore, which a killed process would leak.
    sending, models = threading.Lock(), Models()

    def send(message: object) -> None:
        with sending, suppress(OSError):
            connection.send(message)

    logging.getLogger("nlg_trainer").addHandler(_Forwarder(send))
    inboxes = {name: queue.SimpleQueue[Order]() for name in ("whisper", "downloads", "models")}
    for name, inbox in inboxes.items():
        threading.Thread(target=_work, args=(inbox, Lane(models), send), name=name).start()
    with suppress(EOFError, OSError):
        while True:
            what, detail = order = connection.recv()
            lanes = {Priority.SPEECH: "whisper", Priority.DOWNLOAD: "downloads"}
            own = lanes.get(detail[1], "models") if what == "start" else "models"
            for name in inboxes if what == "stop" else [own]:
                inboxes[name].put(order)
    os._exit(0)


def _work(inbox: queue.SimpleQueue[Order], lane: Lane, send: Callable[[object], None]) -> None:
    is_paused = False
    while True:
        if inbox.empty() and lane.jobs and not is_paused:
            send(_plainly(lane.step(Exception)))
            continue
        match inbox.get():
            case "start", task:
                lane.add(*task)
            case "stop", number:
                lane.jobs.pop(number, None)
            case _, paused:
                is_paused = paused


def _plainly(report: Report) -> Report:
    """A bug crosses as text, since unpickling a library's exception would import the library."""
    if report.outcome is not Outcome.FAILED or isinstance(report.value, UserError):
        return report
    error = UserError(f"Something went wrong ({type(report.value).__name__}). Your work is saved.")
    error.add_note("".join(traceback.format_exception(report.value)))
    return report._replace(value=error)
