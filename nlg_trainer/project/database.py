"""Opening a project file: its format version, its migrations, and its errors in plain words."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nlg_trainer.errors import UserError

APPLICATION_ID = 0x4E4C4754  # "NLGT"

# Script n takes a file from format version n to n + 1. A released script never changes.
MIGRATIONS = [
    """
    CREATE TABLE settings (key TEXT PRIMARY KEY, value BLOB NOT NULL) STRICT;
    CREATE TABLE acts (
        id INTEGER PRIMARY KEY, text TEXT NOT NULL UNIQUE, signature TEXT NOT NULL,
        frequency INTEGER NOT NULL
    ) STRICT;
    CREATE INDEX acts_by_signature ON acts (signature, frequency);
    CREATE TABLE slot_values (
        slot TEXT, value TEXT, PRIMARY KEY (slot, value)
    ) STRICT, WITHOUT ROWID;
    CREATE TABLE held_out (
        id INTEGER PRIMARY KEY, split TEXT NOT NULL, act TEXT NOT NULL, text TEXT NOT NULL,
        template TEXT NOT NULL
    ) STRICT;
    CREATE TABLE sentences (
        id INTEGER PRIMARY KEY AUTOINCREMENT, act TEXT NOT NULL, text TEXT NOT NULL,
        origin TEXT NOT NULL, vouched INTEGER NOT NULL, signature TEXT NOT NULL,
        deleted INTEGER NOT NULL DEFAULT 0
    ) STRICT;
    CREATE INDEX sentences_by_signature ON sentences (origin, deleted, signature);
    CREATE TABLE rejections (signature TEXT, pattern TEXT, PRIMARY KEY (signature, pattern)) STRICT;
    CREATE TABLE turns (id INTEGER PRIMARY KEY, turn BLOB NOT NULL) STRICT;
    CREATE TABLE versions (
        id INTEGER PRIMARY KEY AUTOINCREMENT, summary BLOB NOT NULL, language BLOB, weights BLOB
    ) STRICT;
    """
]
FORMAT_VERSION = len(MIGRATIONS)

_ADVICE = {
    sqlite3.SQLITE_FULL: (
        "The disk that holds {} is full. Free some space and try again; nothing saved is lost."
    ),
    sqlite3.SQLITE_READONLY: "{} is read-only. Copy it to a folder that you can write to.",
    sqlite3.SQLITE_CANTOPEN: (
        "Can't open {}. Check that it is a file, in a folder that you can write to."
    ),
    sqlite3.SQLITE_NOTADB: "{} is not an NLG Trainer project. Choose a .nlg file.",
    sqlite3.SQLITE_CORRUPT: "{0} is damaged or cut short. Open a copy from the folder {0}.backups.",
    sqlite3.SQLITE_BUSY: "{} is busy in another program. Close that and try again.",
    sqlite3.SQLITE_IOERR: "Can't read or write {}. Check that its disk is there and has room.",
}


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        advice = _ADVICE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        if advice is None:
            raise
        raise UserError(advice.format(path)) from error


def connect(path: Path, *, writable: bool, create: bool = False) -> sqlite3.Connection:
    if not create and not path.is_file():
        raise UserError(f"There is no project at {path}. Check the name, or make one with `new`.")
    with explained(path):
        # A reader too asks for "rw", as only that can roll back the journal of a killed writer.
        # SQLite opens a write-protected file all the same.
        mode = "rwc" if create else "rw"
        uri = f"{path.resolve().as_uri()}?mode={mode}"
        connection = sqlite3.connect(uri, uri=True, isolation_level=None, timeout=10)
        try:
            _prepare(connection, path, writable=writable, create=create)
        except BaseException:
            connection.close()
            raise
    return connection


def _prepare(connection: sqlite3.Connection, path: Path, *, writable: bool, create: bool) -> None:
    connection.execute("PRAGMA trusted_schema = OFF")  # The file may be someone else's.
    if create:
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    (application,) = connection.execute("PRAGMA application_id").fetchone()
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if application != APPLICATION_ID:
        raise UserError(_ADVICE[sqlite3.SQLITE_NOTADB].format(path))
    if version > FORMAT_VERSION:
        raise UserError(
            f"{path} was saved by a newer release (format {version}). Update NLG Trainer."
        )
    for number, script in enumerate(MIGRATIONS[version:], version + 1):
        connection.executescript(f"BEGIN; {script} PRAGMA user_version = {number}; COMMIT;")
    connection.execute("PRAGMA synchronous = FULL" if writable else "PRAGMA query_only = ON")
