"""A project's model versions: a summary of each, and the weights of some, which are a cache."""

import zlib

from msgspec.structs import replace

from nlg_trainer.project.database import Database
from nlg_trainer.project.records import Version, as_json

RECENT_KEPT = 3
OLDER_KEPT = 3


class Versions:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Version]:
        return self._select("ORDER BY id")

    def kept(self) -> list[Version]:
        """Those that can be restored. Empty weights stand for a writer as it was downloaded."""
        return self._select("WHERE length(weights) NOT NULL ORDER BY id")

    def current(self) -> Version:
        return next(iter(self._select("ORDER BY id DESC LIMIT 1")), Version())

    def weights(self, number: int, made_by: str) -> bytes | None:
        """None if they are missing, damaged, or for another model."""
        weights = self.stored(number)
        labels = [(v.made_by, v.checksum) for v in self._select(f"WHERE id = {number:d}")]
        return weights if labels == [(made_by, zlib.crc32(weights or b""))] else None

    def stored(self, number: int) -> bytes | None:
        rows = self._database.query("SELECT weights FROM versions WHERE id = ?", number)
        return rows[0][0] if rows else None

    def add(self, version: Version, weights: bytes | None = None) -> Version:
        version = replace(version, checksum=zlib.crc32(weights or b""))
        with self._database.transaction() as connection:
            row = (as_json(version), weights)
            cursor = connection.execute("INSERT INTO versions VALUES (NULL, ?, ?)", row)
            self._thin()
        return replace(version, id=cursor.lastrowid)

    def set_scores(self, version: Version, scores: dict[str, float]) -> None:
        summary = as_json(replace(version, scores=scores))
        self._database.query("UPDATE versions SET summary = ? WHERE id = ?", summary, version.id)

    def _select(self, clause: str) -> list[Version]:
        rows = self._database.query(f"SELECT id, summary FROM versions {clause}")
        return [replace(self._database.decode(summary, Version), id=i) for i, summary in rows]

    def _thin(self) -> None:
        """Keep the first model, the latest few and their bases, and some spread out between."""
        kept = self.kept()
        recent, ids = kept[-RECENT_KEPT:], [version.id for version in kept]
        needed = {*ids[:1], *(v.id for v in recent), *(v.base for v in recent)}
        while len(spare := [i for i in range(len(ids)) if ids[i] not in needed]) > OLDER_KEPT:
            closest = min(spare, key=lambda i: ids[i + 1] - ids[i - 1])
            self._database.query(
                "UPDATE versions SET weights = NULL WHERE id = ?", ids.pop(closest)
            )
