"""Suggestions for a command that only reads a project, such as `generate`."""

import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from nlg_trainer.acts.act import Act
from nlg_trainer.errors import UserError
from nlg_trainer.project.project import Project
from nlg_trainer.teaching.background.scheduler import Scheduler
from nlg_trainer.teaching.background.worker import Worker
from nlg_trainer.wording.generator import Generator

SPARE_FOR_VARIETY = 5


def suggest(
    project: Project,
    generator: Generator,
    acts: Iterable[Act],
    top: int,
    variety: float,
    worker: Worker,
    settle: Callable[[Scheduler], object] = Scheduler.wait,
) -> None:
    """Give the generator what these acts lack. If they lack nothing, no model is loaded.

    The work is done on a copy, so that the project stays free for a window or another command.
    """
    book, known = generator.book, []
    for act in acts:
        with suppress(UserError):  # It is reported when the act is said.
            book.require_known(act)
            known.append(act)
    spare = SPARE_FOR_VARIETY * bool(variety and top > 1)
    counts = {act: room + spare for act, room in generator.suggestions_needed(known, top).items()}
    if not any(Scheduler(project, book, worker).due(counts)):
        return
    with (
        tempfile.TemporaryDirectory() as folder,
        project.scratch_copy(Path(folder, "p.nlg")) as copy,
    ):
        book.reload(copy)
        scheduler, before = Scheduler(copy, book, worker), dict(book.suggestions)
        scheduler.later, started = counts, scheduler.version.id
        settle(scheduler)
        new = {key: own for key, own in book.suggestions.items() if own is not before.get(key)}
        if not new:
            return
        # It may be in use, read-only or an exported model. They are then made again next time.
        with suppress(UserError), Project.for_changes(project.path) as own, own.transaction():
            if (own.revision, own.versions.current().id) == (copy.revision, started):
                if scheduler.version.id != started:
                    own.versions.add(scheduler.version, copy.versions.stored(scheduler.version.id))
                own.set_suggestions(new)
