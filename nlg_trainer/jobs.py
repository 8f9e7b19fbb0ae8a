"""Long jobs are generators: they yield their progress, and can be dropped between yields."""

from collections.abc import Callable, Generator
from typing import TypeVar

T = TypeVar("T")
Job = Generator[float, None, T]  # Yields the share done, from 0 to 1.


def finish(job: Job[T], report: Callable[[float], object] = float) -> T:
    """Run a job to its end. `report` may raise to cancel it."""
    try:
        while True:
            report(next(job))
    except StopIteration as end:
        result: T = end.value
        return result
    finally:
        job.close()
