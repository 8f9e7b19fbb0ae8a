"""Keeps a project to one writer at a time, and keeps rolling copies of it."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import filelock

from nlg_trainer.errors import UserError
from nlg_trainer.files import replacing
from nlg_trainer.project.database import explained

BACKUPS_KEPT = 5
BACKUP_EVERY_S = 15 * 60


@contextmanager
def sole_writer(connection: sqlite3.Connection, path: Path) -> Iterator[None]:
    """The system lifts the lock if the process dies."""
    lock = filelock.FileLock(path.resolve().with_name(f".{path.resolve().name}.lock"), timeout=0)
    try:
        lock.acquire()
    except filelock.Timeout as error:
        raise UserError(
            f"{path} is open in another window or command. Close that first."
        ) from error
    except OSError as error:
        raise UserError(
            f"Can't write beside {path}: {error.strerror}. Copy it to another folder."
        ) from error
    try:
        # With a write-ahead log, a turn never waits for a reader. Without one, the closed project
        # is a single file that can be read anywhere.
        with explained(path):
            connection.execute("PRAGMA journal_mode = WAL")
        yield
    finally:
        with suppress(sqlite3.Error):  # A reader is still there; the next writer tries again.
            connection.execute("PRAGMA busy_timeout = 0")
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            connection.execute("PRAGMA journal_mode = DELETE")
        lock.release()


def back_up(path: Path) -> None:
    """Copy a sound project into `NAME.backups`, unless there is a recent copy."""
    folder = path.with_name(f"{path.name}.backups")
    copies = sorted(folder.glob("*.nlg"))
    if copies and time.time() - copies[-1].stat().st_mtime < BACKUP_EVERY_S:
        return
    with explained(path), closing(sqlite3.connect(path)) as source:
        if source.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise UserError(f"{path} is damaged. Open a copy from the folder {folder}.")
        folder.mkdir(exist_ok=True)
        with replacing(folder / time.strftime("%Y-%m-%d %H.%M.%S.nlg")) as copy:
            source.execute("VACUUM INTO ?", (str(copy),))
    for old in copies[: 1 - BACKUPS_KEPT]:
        old.unlink()
