"""Reading and changing a project. Every change is committed before its call returns."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Self, TypeVar

from msgspec.structs import replace

from nlg_trainer.acts.act import Act, parse_act
from nlg_trainer.acts.language import ENGLISH
from nlg_trainer.acts.sentences import Sentence, fingerprint
from nlg_trainer.errors import UserError
from nlg_trainer.formats.bundles import Bundle
from nlg_trainer.formats.source import HeldOut
from nlg_trainer.project import backups, database, schema
from nlg_trainer.project.lock import sole_writer
from nlg_trainer.project.records import Recipe, Settings, Suggestions, Turn, as_json, as_row
from nlg_trainer.project.versions import Versions

T = TypeVar("T")
Rejection = tuple[str, str]  # A signature and a wording.

_SENTENCE_AS_JSON = """json_object('act', act, 'text', text, 'origin', origin,
    'signature', signature, 'wording', wording, 'status', status, 'reach', json(reach),
    'reason', reason, 'is_settled', is_settled, 'vouched', vouched, 'id', id)"""


class Project(database.Database):
    """One connection to a project file, for one thread. `reopen` gives another thread its own.

    A file of an older format is migrated when it is opened for changes. A reader leaves it as it
    is, and migrates a copy in memory.
    """

    def __init__(self, path: Path, *, writable: bool = False, create: bool = False) -> None:
        if create:
            database.create(path)
        super().__init__(path, writable=writable or create)
        self.versions = Versions(self)
        with ExitStack() as opened:
            opened.callback(self._connection.close)
            if writable and self.get("is_model", bool, False):
                raise UserError(
                    f"{path} is an exported model, which can't be taught. Open its project."
                )
            with database.explained(path):
                if (old := database.format_version(self._connection, path)) < schema.FORMAT_VERSION:
                    self._migrate(old, opened, in_place=writable)
            self._closing = opened.pop_all()

    @classmethod
    def for_changes(cls, path: Path) -> Self:
        """Open a project that no other window or command may change meanwhile."""
        database.connect(path, writable=False).close()  # No lock file beside what is no project.
        with ExitStack() as opened:
            opened.enter_context(sole_writer(path))
            project = cls(path, writable=True)
            opened.enter_context(project._closing)
            project._closing = opened.pop_all()
        return project

    def reopen(self) -> "Project":
        return Project(self.path, writable=True)

    def scratch_copy(self, path: Path) -> "Project":
        """A copy that can be changed, even of an exported model."""
        self.query("VACUUM INTO ?", str(path))
        with closing(database.open_file(path, "rw")) as copy:
            copy.execute("DELETE FROM settings WHERE key = 'is_model'")
        return Project(path, writable=True)

    def close(self) -> None:
        self._closing.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _migrate(self, version: int, opened: ExitStack, *, in_place: bool) -> None:
        from nlg_trainer.project import format_1

        if in_place:
            backups.keep_copy(self.path, f"format {version}.nlg")
        else:
            memory = opened.enter_context(closing(sqlite3.connect("", isolation_level=None)))
            self._connection.backup(memory)
            self._connection = memory
        if version == 1:
            format_1.migrate(self._connection)
        self._connection.executescript(schema.FROM_FORMAT_2)

    # Settings and other single values

    def get(self, key: str, shape: type[T], default: T) -> T:
        rows = self.query("SELECT value FROM settings WHERE key = ?", key)
        return self.decode(rows[0][0], shape) if rows else default

    def set(self, key: str, value: object) -> None:
        if value is None:
            self.query("DELETE FROM settings WHERE key = ?", key)
        else:
            self.query("INSERT OR REPLACE INTO settings VALUES (?, ?)", key, as_json(value))

    @property
    def settings(self) -> Settings:
        return self.get("settings", Settings, Settings())

    @property
    def recipe(self) -> Recipe:
        return self.get("recipe", Recipe, Recipe())

    @property
    def language(self) -> str:
        return self.get("language", str, ENGLISH)

    @property
    def is_corpus(self) -> bool:
        return self.get("is_corpus", bool, False)

    @property
    def keywords(self) -> dict[str, list[str]]:
        return self.get("keywords", dict[str, list[str]], {})

    @property
    def spellings(self) -> dict[str, str]:
        return self.get("spellings", dict[str, str], {})

    @property
    def placeholders(self) -> dict[str, dict[str, str]]:
        """By signature and key: how the designer's file spells each."""
        return self.get("placeholders", dict[str, dict[str, str]], {})

    @property
    def cells(self) -> dict[str, dict[str, str]]:
        """By a wording's `fingerprint`: the other columns of the row that it came in."""
        return self.get("cells", dict[str, dict[str, str]], {})

    @property
    def edits(self) -> dict[str, str]:
        """By fingerprint: what a sheet's row was last edited to; nothing, if it was undone."""
        return self.get("edits", dict[str, str], {})

    @property
    def names(self) -> dict[str, str]:
        """By signature: what the designer's file calls each response."""
        return self.get("names", dict[str, str], {})

    @property
    def samples(self) -> dict[str, list[str]]:
        """By slot: values to show acts with, from a writer or the designer."""
        return self.get("samples", dict[str, list[str]], {})

    @property
    def revision(self) -> int:
        """Goes up with each change to what a writer learns from."""
        return self.get("revision", int, 0)

    # The files of an imported bot

    @property
    def bot_formats(self) -> list[str]:
        return [name for (name,) in self.query("SELECT DISTINCT format FROM bot_files")]

    def bundle(self, kind: str) -> Bundle:
        sql = "SELECT name, content FROM bot_files WHERE format = ? ORDER BY rowid"
        files = dict(self.query(sql, kind))
        return Bundle(archive=files.pop("", b""), files=files)

    def set_bundle(self, kind: str, bundle: Bundle) -> None:
        rows = ((kind, *file) for file in (bundle.files | {"": bundle.archive}).items())
        with self.transaction() as connection:
            connection.execute("DELETE FROM bot_files WHERE format = ?", (kind,))
            connection.executemany("INSERT INTO bot_files VALUES (?, ?, ?)", rows)

    # Sentences

    def sentences(self, *, deleted: bool = False) -> list[Sentence]:
        """Oldest first."""
        sql = f"""SELECT json_group_array({_SENTENCE_AS_JSON})
                  FROM (SELECT * FROM sentences WHERE deleted = ? ORDER BY id)"""
        return self.decode(self.query(sql, deleted)[0][0], list[Sentence])

    @property
    def sentence_count(self) -> int:
        return int(self.query("SELECT count(*) FROM sentences WHERE NOT deleted")[0][0])

    def has_text(self, text: str) -> bool:
        """Whether some sentence has it, even a deleted one."""
        return bool(self.query("SELECT 1 FROM sentences WHERE text = ? LIMIT 1", text))

    def add_sentences(self, sentences: Iterable[Sentence]) -> list[Sentence]:
        """Returns them with their ids."""
        with self.transaction() as connection:
            added = []
            for sentence in sentences:
                row = (*as_row(replace(sentence, id=0)), False)
                number = connection.execute(schema.INSERT_SENTENCE, row).lastrowid
                added.append(replace(sentence, id=number))
            self._revise(len(added))
        return added

    def set_standing(self, old: Sentence, new: Sentence) -> None:
        """Change what is known of a sentence. Its text is never altered."""
        sql = """UPDATE sentences SET (status, reach, reason, is_settled, vouched) = (?, ?, ?, ?, ?)
                 WHERE id = ?"""
        with self.transaction():
            self.query(sql, *as_row(new)[5:])
            self._revise((old.status, old.reason) != (new.status, new.reason))
            if (old.status.ships and not new.status.ships) or (new.reason and not old.reason):
                self._forget(since=new.id)

    def set_deleted(self, ids: Sequence[int], deleted: bool) -> None:
        """A deleted sentence stays in the file, so that deleting can be undone."""
        with self.transaction() as connection:
            connection.executemany(
                "UPDATE sentences SET deleted = ? WHERE id = ?", [(deleted, i) for i in ids]
            )
            self._revise(len(ids))
            if deleted and ids:
                self._forget(since=min(ids))

    def take_back(self, ids: Sequence[int]) -> None:
        """Undo adding these. An approval leaves no words, so that it can be suggested again."""
        with self.transaction() as connection:
            self.set_deleted(ids, True)
            sql = "DELETE FROM sentences WHERE id = ? AND status = 'approved'"
            sql += " RETURNING signature, wording"
            undone = [row for number in ids for row in connection.execute(sql, (number,))]
            self.set("edits", self.edits | {fingerprint(*row): "" for row in undone})

    def rejections(self) -> frozenset[Rejection]:
        return frozenset(self.query("SELECT signature, wording FROM rejections"))

    def set_rejected(self, rejection: Rejection, rejected: bool) -> None:
        insert = "INSERT OR IGNORE INTO rejections VALUES (?, ?)"
        delete = "DELETE FROM rejections WHERE (signature, wording) = (?, ?)"
        own = "SELECT id FROM sentences WHERE (signature, wording) = (?, ?) AND origin = 'taught'"
        with self.transaction():
            self.query(insert if rejected else delete, *rejection)
            for (number,) in self.query(own, *rejection):
                self._revise(1)
                self._forget(since=number)

    def _revise(self, changes: int) -> None:
        if changes:
            self.set("revision", self.revision + changes)

    # Suggestions

    def suggestions(self) -> dict[str, Suggestions]:
        rows = self.query("SELECT signature, record FROM suggestions")
        return {signature: self.decode(record, Suggestions) for signature, record in rows}

    def set_suggestions(self, suggestions: Mapping[str, Suggestions]) -> None:
        with self.transaction() as connection:
            rows = ((signature, as_json(record)) for signature, record in suggestions.items())
            connection.executemany("INSERT OR REPLACE INTO suggestions VALUES (?, ?)", rows)

    def drop_suggestions(self) -> None:
        self.query("DELETE FROM suggestions")

    def _forget(self, since: int) -> None:
        """Drop the suggestions and weights that could echo a sentence which was taken back."""
        sql = "UPDATE versions SET weights = NULL WHERE json_extract(summary, '$.latest') >= ?"
        self.query(f"{sql} AND length(weights)", since)
        self.query("DELETE FROM suggestions WHERE json_extract(record, '$.latest') >= ?", since)

    # Acts to ask about, and their values

    def add_acts(self, acts: Iterable[Act]) -> None:
        sql = """INSERT INTO acts (text, signature, frequency) VALUES (?, ?, ?)
                 ON CONFLICT (text) DO UPDATE SET frequency = max(frequency, excluded.frequency)"""
        with self.transaction() as connection:
            rows = ((str(act), act.signature, n) for act, n in Counter(acts).items())
            connection.executemany(sql, rows)

    def act_frequencies(self) -> dict[str, int]:
        return dict(self.query("SELECT text, frequency FROM acts"))

    def replace_act(self, old: str, new: Act) -> None:
        self.query("UPDATE OR REPLACE acts SET text = ? WHERE text = ?", str(new), old)

    def signatures(self) -> list[tuple[Act, int]]:
        """An act of each signature, and how often acts of that signature occur."""
        sql = """SELECT text, total FROM acts JOIN
                 (SELECT min(id) AS id, sum(frequency) AS total FROM acts GROUP BY signature)
                 USING (id) ORDER BY id"""
        return [(parse_act(text), total) for text, total in self.query(sql)]

    def acts_with(self, signature: str, limit: int = 200) -> list[str]:
        sql = "SELECT text FROM acts WHERE signature = ? LIMIT ?"
        return [text for (text,) in self.query(sql, signature, limit)]

    def add_values(self, values: Mapping[str, Iterable[str]]) -> None:
        """Only imports add values, so that teaching one line can't change another's verdict."""
        with self.transaction() as connection:
            pairs = ((slot, value) for slot, own in values.items() for value in own)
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

    @property
    def turn_count(self) -> int:
        return int(self.query("SELECT count(*) FROM turns")[0][0])

    def turns(self) -> list[Turn]:
        rows = self.query("SELECT turn FROM turns ORDER BY id")
        return [self.decode(turn, Turn) for (turn,) in rows]

    def set_turn(self, number: int, turn: Turn) -> None:
        """The first is number 1."""
        self.query("INSERT OR REPLACE INTO turns VALUES (?, ?)", number, as_json(turn))

    def keep_turns(self, count: int) -> None:
        self.query("DELETE FROM turns WHERE id > ?", count)
