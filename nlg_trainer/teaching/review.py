"""Looking over a project's sentences, and changing them in ways that can be undone."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from nlg_trainer.errors import UserError
from nlg_trainer.formats.sheets import with_placeholders
from nlg_trainer.formats.source import Row
from nlg_trainer.generator.generator import Rejection
from nlg_trainer.language.patterns import fold
from nlg_trainer.language.phrasebook import Origin, Phrasebook, Sentence
from nlg_trainer.project.project import Project


class Listed(NamedTuple):
    sentence: Sentence
    flag: str | None  # Why it is not learned from.
    searchable: str


class Coverage(NamedTuple):
    signature: str
    share: float  # Of all acts, in percent.
    templates: int
    phrasings: int
    act: str  # An example.

    @property
    def searchable(self) -> str:
        return self.signature


T = TypeVar("T", Listed, Coverage)


def matching(rows: Iterable[T], search: str) -> list[T]:
    """The rows that hold every word of a search."""
    found = list(rows)
    for word in fold(search).split():
        found = [row for row in found if word in row.searchable]
    return found


class Change(NamedTuple):
    added: Sequence[int] = ()
    removed: Sequence[int] = ()
    rejected: Rejection | None = None


class Review:
    """A sentence is never altered: an edit deletes it and adds another."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._changes: list[Change] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._changes)

    def listed(self, book: Phrasebook) -> list[Listed]:
        """Every sentence, newest first."""
        read, found = {entry.id for entry in book.entries}, []
        for s in reversed(self._project.sentences()):
            flag = None if s.id in read else book.flags.get(s.id) or book.flag(s)
            found.append(Listed(s, flag, fold(f"{s.text} {s.act}")))
        return found

    def problem(self, sentence: Sentence, book: Phrasebook) -> tuple[str, bool]:
        """What is wrong with a sentence being edited, and whether vouching for it would help."""
        if not (sentence.act.strip() and sentence.text.strip()):
            return "", False
        try:
            flag = book.flag(_tidied(sentence))
        except UserError as error:
            return str(error), False
        return flag or "", bool(flag) and not book.flag(_tidied(sentence)._replace(vouched=True))

    def coverage(self) -> list[Coverage]:
        """The signatures that most need teaching come first."""
        project, pool = self._project, self._project.signatures()
        templates, phrasings = (
            project.coverage(Origin.TEMPLATE),
            project.coverage() + project.coverage(Origin.CORPUS),
        )
        total = sum(frequency for _, frequency in pool)
        rows = [
            Coverage(
                name := str(act.signature),
                100 * frequency / total,
                templates[name],
                phrasings[name],
                str(act),
            )
            for act, frequency in pool
        ]
        return sorted(rows, key=lambda row: -row.share / (1 + 2 * row.phrasings))

    def save(self, sentence: Sentence) -> Sentence:
        """Add a sentence, in place of the one with its id if it has one."""
        sentence = _tidied(sentence)
        removed = [sentence.id] if sentence.id else []
        with self._project.transaction():
            self._project.set_deleted(removed, True)
            added = self._project.add_sentences([sentence])
        self._changes.append(Change(added, removed))
        return sentence._replace(id=added[0])

    def delete(self, ids: Sequence[int]) -> None:
        self._project.set_deleted(ids, True)
        self._changes.append(Change(removed=ids))

    def reject(self, rejection: Rejection) -> None:
        self._project.set_rejected(rejection, True)
        self._changes.append(Change(rejected=rejection))

    def undo(self) -> None:
        if not self._changes:
            return
        added, removed, rejected = self._changes[-1]
        with self._project.transaction():
            self._project.set_deleted(added, True)
            self._project.set_deleted(removed, False)
            if rejected:
                self._project.set_rejected(rejected, False)
        self._changes.pop()


def _tidied(sentence: Sentence) -> Sentence:
    row = Row("", sentence.act, sentence.text)
    row.parsed()
    return sentence._replace(act=with_placeholders(row))
