"""A project's model versions: a summary of each, and the weights of some."""

from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace

from nlg_trainer.errors import UserError
from nlg_trainer.project.records import Version

if TYPE_CHECKING:
    from nlg_trainer.project.project import Project

RECENT_KEPT = 3
OLDER_KEPT = 5


class Versions:
    def __init__(self, project: "Project") -> None:
        self._project = project

    def all(self) -> list[Version]:
        return self._select("ORDER BY id")

    def kept(self) -> list[Version]:
        """Those that can be restored."""
        return self._select("WHERE length(language) ORDER BY id")

    def current(self) -> Version:
        latest = self._select("ORDER BY id DESC LIMIT 1")
        if not latest:
            raise UserError(f"{self._project.path} is damaged: it has no generator. Open a backup.")
        return latest[0]

    def read(self, version: int) -> tuple[bytes, bytes | None]:
        """A version's phrasebook and vocabulary, and its weights."""
        sql = "SELECT language, weights FROM versions WHERE id = ? AND length(language)"
        for language, weights in self._project.query(sql, version):
            return language, weights
        raise UserError(f"Model version {version} is no longer kept. Choose another.")

    def add(self, version: Version, language: bytes, weights: bytes | None) -> Version:
        with self._project.transaction() as connection:
            row = (msgspec.json.encode(version), language, weights)
            cursor = connection.execute("INSERT INTO versions VALUES (NULL, ?, ?, ?)", row)
            self._thin()
        return replace(version, id=cursor.lastrowid)

    def set_scores(self, version: Version, scores: dict[str, float]) -> None:
        summary = msgspec.json.encode(replace(version, scores=scores))
        self._project.query("UPDATE versions SET summary = ? WHERE id = ?", summary, version.id)

    def _select(self, clause: str) -> list[Version]:
        rows = self._project.query(f"SELECT id, summary FROM versions {clause}")
        return [replace(self._project.decode(summary, Version), id=i) for i, summary in rows]

    def _thin(self) -> None:
        """Keep the first model, the latest few and their bases, and some spread out between."""
        kept = self.kept()
        recent = kept[-RECENT_KEPT:]
        first = next((version for version in kept if version.trained), kept[0])
        needed = {first.id, *(v.id for v in recent), *(v.base for v in recent)}
        ids = [version.id for version in kept]
        while len(spare := [i for i in range(len(ids)) if ids[i] not in needed]) > OLDER_KEPT:
            closest = min(spare, key=lambda i: ids[i + 1] - ids[i - 1] if i else 0)
            sql = "UPDATE versions SET language = NULL, weights = NULL WHERE id = ?"
            self._project.query(sql, ids.pop(closest))
