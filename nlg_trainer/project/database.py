"""Opening a project file: its format version, its journal, and its errors in plain words.

Two rules keep a committed answer safe, even though POSIX drops all of a process's SQLite locks
when anything in it, such as a file chooser, opens and closes the file:

- The journal is a rollback journal, never a write-ahead log. A commit puts its data in the one
  file, so a copy is whole, and no shared memory is needed, which network folders lack.
- A reader's connection can't write. So it can't mistake a live journal for a dead writer's and
  undo it. That is left to whoever holds the writer's lock, which is on another file.
"""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path, PurePath
from typing import Any, TypeVar
from urllib.parse import quote

import msgspec

from nlg_trainer.errors import UserError
from nlg_trainer.project import schema
from nlg_trainer.project.lock import InUseError, sole_writer

T = TypeVar("T")
PATIENCE_S = 10
_ADVICE = {
    sqlite3.SQLITE_FULL: (
        "The disk that holds {} is full. Free some space and try again; nothing saved is lost."
    ),
    sqlite3.SQLITE_READONLY: "{} is read-only. Copy it to a folder that you can write to.",
    sqlite3.SQLITE_READONLY_DBMOVED: (
        "{} was moved or replaced while it was open, perhaps by a sync. Open it again."
    ),
    sqlite3.SQLITE_CANTOPEN: (
        "Can't open {}. Check that it is a file, in a folder that you can write to."
    ),
    sqlite3.SQLITE_NOTADB: "{} is not an NLG Trainer project. Choose a .nlg file.",
    sqlite3.SQLITE_CORRUPT: "{0} is damaged or cut short. Open a copy from the folder {0}.backups.",
    sqlite3.SQLITE_BUSY: "{} is busy in another program. Close that and try again.",
    sqlite3.SQLITE_IOERR: "Can't read or write {}. Check that its disk is there and has room.",
}


class Database:
    """Queries and transactions on one connection, with errors in plain words."""

    def __init__(self, path: Path, *, writable: bool) -> None:
        self.path, self._connection = path, connect(path, writable=writable)

    def query(self, sql: str, *parameters: object) -> list[Any]:
        with explained(self.path):
            return retrying(self.path, lambda: self._connection.execute(sql, parameters).fetchall())

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All or nothing. An inner transaction is part of the outer one."""
        if self._connection.in_transaction:
            yield self._connection
            return
        with explained(self.path), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield self._connection

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """What is read in the block is of one moment, though another process is writing."""
        self.query("SAVEPOINT snapshot")
        try:
            yield
        finally:
            self.query("RELEASE snapshot")

    def decode(self, stored: str, shape: type[T]) -> T:
        try:
            return msgspec.json.decode(stored, type=shape, strict=False)
        except msgspec.MsgspecError as error:
            raise UserError(
                f"{self.path} is damaged ({error}). Open a copy from its backups."
            ) from error


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0)
        advice = _ADVICE.get(code) or _ADVICE.get(code & 0xFF)
        if advice is None:
            raise
        raise UserError(advice.format(path)) from error


def uri(path: PurePath, mode: str) -> str:
    """SQLite refuses the host that `as_uri` gives a UNC path, and wants it as part of the path."""
    spelt = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file:///{spelt.removeprefix('/')}?mode={mode}"


def open_file(path: Path, mode: str) -> sqlite3.Connection:
    address = uri(path.resolve(), mode)
    return sqlite3.connect(address, uri=True, isolation_level=None, timeout=PATIENCE_S)


def connect(path: Path, *, writable: bool) -> sqlite3.Connection:
    """Only the process that holds the writer's lock may ask for a writable connection."""
    if not path.is_file():
        raise UserError(f"There is no project at {path}. Check the name, or make one with `new`.")
    with explained(path), ExitStack() as opened:
        connection = opened.enter_context(closing(open_file(path, "rw" if writable else "ro")))
        connection.execute("PRAGMA trusted_schema = OFF")  # The file may be someone else's.
        if _read(connection, path, "application_id") != schema.APPLICATION_ID:
            raise UserError(_ADVICE[sqlite3.SQLITE_NOTADB].format(path))
        if (version := format_version(connection, path)) > schema.FORMAT_VERSION:
            raise UserError(
                f"{path} was saved by a newer release (format {version}). Update NLG Trainer."
            )
        if writable:
            connection.execute("PRAGMA journal_mode = DELETE")  # Release 0.1.0 may have left a log.
            connection.execute("PRAGMA synchronous = EXTRA")
            connection.execute("PRAGMA cache_spill = OFF")  # The file changes only in a commit.
        opened.pop_all()
    return connection


def create(path: Path) -> None:
    stamps = f"application_id = {schema.APPLICATION_ID}", f"user_version = {schema.FORMAT_VERSION}"
    script = ["BEGIN", *(f"PRAGMA {stamp}" for stamp in stamps), *schema.TABLES, "COMMIT"]
    with explained(path), closing(open_file(path, "rwc")) as connection:
        connection.executescript(";".join(script))


def format_version(connection: sqlite3.Connection, path: Path) -> int:
    return _read(connection, path, "user_version")


def retrying(path: Path, read: Callable[[], T]) -> T:
    """Read, though a journal is in the way: wait for its writer, or undo it if that has died."""
    deadline = time.monotonic() + PATIENCE_S
    while True:
        try:
            return read()
        except sqlite3.OperationalError as error:
            is_journal = error.sqlite_errorcode == sqlite3.SQLITE_READONLY_ROLLBACK
            if not is_journal or time.monotonic() > deadline:
                raise
        with (
            suppress(InUseError),
            sole_writer(path, 0.02),
            closing(open_file(path, "rw")) as undoer,
        ):
            undoer.execute("PRAGMA user_version")


def _read(connection: sqlite3.Connection, path: Path, pragma: str) -> int:
    return int(retrying(path, lambda: connection.execute(f"PRAGMA {pragma}").fetchone()[0]))
