"""What the commands have in common: their arguments, progress and notes on stderr."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from nlg_trainer.jobs import Job, finish
from nlg_trainer.preferences import Device

if TYPE_CHECKING:
    from nlg_trainer.teaching.background.scheduler import Scheduler
    from nlg_trainer.teaching.background.worker import Worker

T = TypeVar("T")

ProjectPath = Annotated[Path, typer.Argument(metavar="PROJECT", help="A .nlg file.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
OnDevice = Annotated[Device, typer.Option(help="Where the models run.")]
Force = Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")]
Suggestions = Annotated[
    bool, typer.Option("--suggestions", help="Also give suggestions that nobody has approved.")
]
Variety = Annotated[
    float, typer.Option(min=0, max=1, help="From 0 (the best wording) to 1 (the most varied).")
]


def note(message: str) -> None:
    print(message, file=sys.stderr)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def note_some(messages: Sequence[str], limit: int) -> None:
    for message in messages[:limit]:
        note(message)
    if len(messages) > limit:
        note(f"…and {len(messages) - limit:,} more.")


@contextmanager
def progress(label: str) -> Iterator[Callable[[float], None]]:
    """A bar on a terminal; elsewhere, just the label."""
    if not sys.stderr.isatty():
        note(f"{label}…")
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=1)
        yield lambda done: bar.update(task, completed=done)


def run(label: str, job: Job[T]) -> T:
    with progress(label) as report:
        return finish(job, report)


def worker_on(device: Device) -> "Worker":
    from nlg_trainer.teaching.background.models import Models
    from nlg_trainer.teaching.background.worker import InlineWorker

    return InlineWorker(Models(device))


def follow(scheduler: "Scheduler") -> None:
    """Wait for the models, showing what they are doing. One that is missing stops nothing."""
    from nlg_trainer.hub import MissingModelError

    scheduler.plan()
    while activity := scheduler.activity:
        with progress(activity) as report:
            while scheduler.activity is activity:
                scheduler.worker.poll()
                report(scheduler.progress[activity])
    for error in scheduler.problems.values():
        if not isinstance(error, MissingModelError):
            raise error
