"""Long jobs are generators: they yield their progress, and can be dropped between yields."""

from collections.abc import Callable, Generator
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")
Job = Generator[float, None, T]  # Yields the share done, from 0 to 1.


def ignore(_: object) -> None:
    """For a callback that nobody needs."""


def at_once(call: Callable[P, T], *arguments: P.args, **options: P.kwargs) -> Job[T]:
    """A call as a job of one step."""
    yield from ()
    return call(*arguments, **options)


def part_of(job: Job[T], start: float, end: float) -> Job[T]:
    """A job as the stretch of a longer one from `start` to `end`."""
    try:
        while True:
            yield start + (end - start) * next(job)
    except StopIteration as stop:
        result: T = stop.value
        return result
    finally:
        job.close()


def finish(job: Job[T], report: Callable[[float], object] = ignore) -> T:
    """Run a job to its end. `report` may raise to cancel it."""
    try:
        while True:
            report(next(job))
    except StopIteration as end:
        result: T = end.value
        return result
    finally:
        job.close()
