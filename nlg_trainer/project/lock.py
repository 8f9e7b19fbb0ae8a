"""Keeps a project to one writer at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from nlg_trainer.errors import UserError


class InUseError(UserError):
    """Another window or command is changing the project."""


@contextmanager
def sole_writer(path: Path, patience_s: float = 1.0) -> Iterator[None]:
    """The lock is this holder's alone, and the system lifts it if the process dies."""
    lock = filelock.FileLock(path.resolve().with_name(f".{path.resolve().name}.lock"))
    try:
        lock.acquire(patience_s, poll_interval=0.01)
    except filelock.Timeout as error:
        raise InUseError(
            f"{path} is open in another window or command. Close that first."
        ) from error
    except OSError as error:
        raise UserError(
            f"Can't write beside {path}: {error.strerror}. Copy it to another folder."
        ) from error
    try:
        yield
    finally:
        lock.release()
