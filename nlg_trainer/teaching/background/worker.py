"""Runs the models' jobs a step at a time, the most urgent first, and reports on each."""

import ctypes
import platform
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from itertools import count
from typing import Any, Generic, NamedTuple, TypeVar

from nlg_trainer.errors import UserError
from nlg_trainer.jobs import ignore
from nlg_trainer.teaching.background.models import Models

T = TypeVar("T")
Call = Callable[[Models], Generator[Any, None, T]]  # It has to be picklable.


class Priority(IntEnum):
    SPEECH = auto()
    DOWNLOAD = auto()
    VERDICT = auto()
    SOON_SHOWN = auto()
    TRAINING = auto()
    REST = auto()


@dataclass(eq=False)
class Task(Generic[T]):
    call: Call[T]
    priority: Priority
    done: Callable[[T], object]
    failed: Callable[[UserError], object]
    advanced: Callable[[Any], object] = ignore  # With each value that the job yields.


class Outcome(Enum):
    ADVANCED = auto()
    DONE = auto()
    FAILED = auto()


class Report(NamedTuple):
    task: int
    outcome: Outcome
    value: Any


class Lane:
    """Jobs that share one thread."""

    def __init__(self, models: Models) -> None:
        self._models = models
        self.jobs: dict[int, tuple[Priority, Generator[Any, None, Any]]] = {}

    def add(self, number: int, priority: Priority, call: Call[Any]) -> None:
        def job() -> Generator[Any, None, Any]:
            return (yield from call(self._models))

        self.jobs[number] = priority, job()

    def step(self, failing: type[Exception] = UserError) -> Report:
        """Any other exception is a bug, and is raised."""
        number = min(self.jobs, key=lambda n: (self.jobs[n][0], n))
        try:
            return Report(number, Outcome.ADVANCED, next(self.jobs[number][1]))
        except StopIteration as end:
            report = Report(number, Outcome.DONE, end.value)
        except failing as error:
            report = Report(number, Outcome.FAILED, error)
        del self.jobs[number]
        _give_back_memory()
        return report


def _give_back_memory() -> None:
    """A job's tensors leave holes in glibc's heap, which can come to a third of the process."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


class Worker(ABC):
    """Callbacks run inside `poll`, on the thread that calls it."""

    def __init__(self) -> None:
        self._tasks: dict[int, Task[Any]] = {}
        self._numbers = count()

    @property
    def is_busy(self) -> bool:
        return bool(self._tasks)

    def submit(self, task: Task[T]) -> Task[T]:
        self._tasks[number := next(self._numbers)] = task
        self._start(number, task)
        return task

    def cancel(self, task: Task[Any]) -> None:
        """None of its callbacks is called after this."""
        for number in [n for n, own in self._tasks.items() if own is task]:
            del self._tasks[number]
            self._stop(number)

    @abstractmethod
    def poll(self, patience_s: float = 0.0) -> None: ...

    @abstractmethod
    def pause(self, paused: bool) -> None:
        """Leave the processor to dictation."""

    @abstractmethod
    def _start(self, number: int, task: Task[Any]) -> None: ...

    @abstractmethod
    def _stop(self, number: int) -> None: ...

    def _deliver(self, report: Report) -> None:
        if report.task not in self._tasks:
            return
        if report.outcome is Outcome.ADVANCED:
            self._tasks[report.task].advanced(report.value)
        elif report.outcome is Outcome.DONE:
            self._tasks.pop(report.task).done(report.value)
        else:
            self._tasks.pop(report.task).failed(report.value)


class InlineWorker(Worker):
    """For the commands, which have nothing else to do meanwhile: each `poll` takes one step."""

    def __init__(self, models: Models) -> None:
        super().__init__()
        self._lane = Lane(models)

    def poll(self, patience_s: float = 0.0) -> None:
        if self._lane.jobs:
            self._deliver(self._lane.step())

    def pause(self, paused: bool) -> None:
        """It works only while it is polled."""

    def _start(self, number: int, task: Task[Any]) -> None:
        self._lane.add(number, task.priority, task.call)

    def _stop(self, number: int) -> None:
        del self._lane.jobs[number]
