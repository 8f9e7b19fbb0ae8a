"""Reading and changing a project. Every change is committed before its call returns."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, Self, TypeVar

import msgspec

from nlg_trainer.errors import UserError
from nlg_trainer.formats.source import HeldOut
from nlg_trainer.language.acts import Act, parse_act
from nlg_trainer.language.patterns import placeholder
from nlg_trainer.language.phrasebook import Origin, Sentence
from nlg_trainer.project import database
from nlg_trainer.project.lock import sole_writer
from nlg_trainer.project.records import Settings, Turn
from nlg_trainer.project.versions import Versions

T = TypeVar("T")


class Project:
    """One connection to a project file, for one thread. `reopen` gives another thread its own."""

    def __init__(self, path: Path, *, writable: bool = False, create: bool = False) -> None:
        self.path = path
        self._closing = ExitStack()
        if not create:
            _require_file(path)
        self._connection = database.connect(path, writable=writable or create, create=create)
        self._closing.callback(self._connection.close)
        self.versions = Versions(self)

    @classmethod
    def for_changes(cls, path: Path) -> Self:
        """Open a project that no other window or command may change meanwhile."""
        _require_file(path)
        with ExitStack() as opened:
            opened.enter_context(sole_writer(path))
            project = cls(path, writable=True)
            opened.callback(project._connection.close)
            if project.get("is_model", bool, False):
                raise UserError(
                    f"{path} is an exported model, which can't be taught. Open its project."
                )
            project._closing = opened.pop_all()
        return project

    def reopen(self) -> "Project":
        return Project(self.path, writable=True)

    def close(self) -> None:
        self._closing.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def query(self, sql: str, *parameters: object) -> list[Any]:
        with database.explained(self.path):
            return database.retrying(
                self.path, lambda: self._connection.execute(sql, parameters).fetchall()
            )

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All or nothing. An inner transaction is part of the outer one."""
        if self._connection.in_transaction:
            yield self._connection
            return
        with database.explained(self.path), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield self._connection

    def decode(self, stored: bytes, shape: type[T]) -> T:
        try:
            return msgspec.json.decode(stored, type=shape)
        except msgspec.MsgspecError as error:
            raise UserError(
                f"{self.path} is damaged ({error}). Open a copy from its backups."
            ) from error

    # Settings and other single values

    def get(self, key: str, shape: type[T], default: T) -> T:
        rows = self.query("SELECT value FROM settings WHERE key = ?", key)
        return self.decode(rows[0][0], shape) if rows else default

    def set(self, key: str, value: object) -> None:
        if value is None:
            self.query("DELETE FROM settings WHERE key = ?", key)
        else:
            self.query(
                "INSERT OR REPLACE INTO settings VALUES (?, ?)", key, msgspec.json.encode(value)
            )

    @property
    def settings(self) -> Settings:
        return self.get("settings", Settings, Settings())

    @property
    def keywords(self) -> dict[str, list[str]]:
        return self.get("keywords", dict[str, list[str]], {})

    @property
    def spellings(self) -> dict[str, str]:
        return self.get("spellings", dict[str, str], {})

    @property
    def documents(self) -> dict[str, str]:
        return self.get("documents", dict[str, str], {})

    @property
    def revision(self) -> int:
        """Goes up by one for each sentence added, deleted or restored."""
        return self.get("revision", int, 0)

    # Sentences

    def sentences(self, ids: Sequence[int] | None = None) -> list[Sentence]:
        """All that are not deleted, oldest first; or those with the given ids."""
        which = "NOT deleted" if ids is None else f"id IN ({','.join('?' * len(ids))})"
        rows = self.query(
            f"SELECT act, text, origin, id, vouched FROM sentences WHERE {which} ORDER BY id",
            *ids or (),
        )
        origins = {origin.value: origin for origin in Origin}
        return [
            Sentence(act, text, origins[origin], i, bool(v)) for act, text, origin, i, v in rows
        ]

    def add_sentences(self, sentences: Iterable[Sentence]) -> list[int]:
        sql = "INSERT INTO sentences (act, text, origin, vouched, signature) VALUES (?, ?, ?, ?, ?)"
        with self.transaction() as connection:
            ids, acts = [], []
            for act, text, origin, _, vouched in sentences:
                acts.append(parse_act(act))
                row = (act, text, origin, vouched, str(acts[-1].signature))
                ids.append(connection.execute(sql, row).lastrowid or 0)
            self.add_values(acts)
            self.set("revision", self.revision + len(ids))
        return ids

    def set_deleted(self, ids: Sequence[int], deleted: bool) -> None:
        """A deleted sentence stays in the file, so that deleting can be undone."""
        with self.transaction() as connection:
            connection.executemany(
                "UPDATE sentences SET deleted = ? WHERE id = ?", [(deleted, i) for i in ids]
            )
            self.set("revision", self.revision + len(ids))

    def coverage(self, origin: Origin = Origin.TAUGHT) -> Counter[str]:
        """How many sentences each signature has."""
        sql = (
            "SELECT signature, count(*) FROM sentences WHERE origin = ? AND deleted = 0 GROUP BY 1"
        )
        return Counter(dict(self.query(sql, origin)))

    def rejections(self) -> frozenset[tuple[str, str]]:
        return frozenset(self.query("SELECT signature, pattern FROM rejections"))

    def set_rejected(self, key: tuple[str, str], rejected: bool) -> None:
        insert = "INSERT OR IGNORE INTO rejections VALUES (?, ?)"
        self.query(
            insert if rejected else "DELETE FROM rejections WHERE (signature, pattern) = (?, ?)",
            *key,
        )

    # Acts to ask about, and their values

    def add_acts(self, acts: Iterable[Act]) -> None:
        counts = Counter(acts)
        sql = """INSERT INTO acts (text, signature, frequency) VALUES (?, ?, ?)
                 ON CONFLICT (text) DO UPDATE SET frequency = max(frequency, excluded.frequency)"""
        with self.transaction() as connection:
            connection.executemany(
                sql, ((str(act), str(act.signature), n) for act, n in counts.items())
            )
            self.add_values(counts)

    def signatures(self) -> list[tuple[Act, int]]:
        """An act of each signature, and how often acts of that signature occur."""
        sql = """SELECT text, total FROM acts JOIN
                 (SELECT min(id) AS id, sum(frequency) AS total FROM acts GROUP BY signature)
                 USING (id) ORDER BY id"""
        return [(parse_act(text), total) for text, total in self.query(sql)]

    def acts_with(self, signature: str, limit: int = 200) -> list[str]:
        # As one row: for each row, SQLite hands the interpreter to the trainer's thread.
        sql = """SELECT json_group_array(text) FROM
                 (SELECT text FROM acts WHERE signature = ? LIMIT ?)"""
        return self.decode(self.query(sql, signature, limit)[0][0], list[str])

    def add_values(self, acts: Iterable[Act]) -> None:
        pairs = {
            (s.name, s.value)
            for act in acts
            for s in act.slots
            if s.value and not placeholder(s.value)
        }
        with self.transaction() as connection:
            connection.executemany("INSERT OR IGNORE INTO slot_values VALUES (?, ?)", pairs)

    def values(self) -> dict[str, list[str]]:
        values = defaultdict(list)
        for slot, value in self.query("SELECT slot, value FROM slot_values"):
            values[slot].append(value)
        return dict(values)

    def held_out(self, split: str) -> list[HeldOut]:
        sql = "SELECT split, act, text, template FROM held_out WHERE split = ? ORDER BY id"
        return [HeldOut(*row) for row in self.query(sql, split)]

    def add_held_out(self, rows: Iterable[HeldOut]) -> None:
        with self.transaction() as connection:
            connection.executemany("INSERT INTO held_out VALUES (NULL, ?, ?, ?, ?)", rows)

    # The log

    def turns(self) -> list[Turn]:
        return [
            self.decode(turn, Turn) for (turn,) in self.query("SELECT turn FROM turns ORDER BY id")
        ]

    def add_turn(self, turn: Turn) -> None:
        self.query("INSERT INTO turns VALUES (NULL, ?)", msgspec.json.encode(turn))

    def keep_turns(self, count: int) -> None:
        self.query("DELETE FROM turns WHERE id > ?", count)


def _require_file(path: Path) -> None:
    if not path.is_file():
        raise UserError(f"There is no project at {path}. Check the name, or make one with `new`.")
