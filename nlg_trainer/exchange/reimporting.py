"""What it does to a project when its own sheet, or a newer copy of its bot, comes back."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from nlg_trainer.acts.sentences import Origin, Sentence, Status, fingerprint
from nlg_trainer.exchange.rewriting import TextIndex, stored_bot
from nlg_trainer.formats.sheets import by_name
from nlg_trainer.formats.source import Row, Source
from nlg_trainer.project.project import Project, Rejection
from nlg_trainer.wording.phrasebook import Phrasebook


class ReturnedSheet:
    """Compares each row with its `exported_as`. Unchanged ones can't restore deleted wordings."""

    def __init__(self, project: Project | None, book: Phrasebook) -> None:
        self._book, self._kept = book, set[tuple[str, bool]]()
        self.edits = project.edits if project else {}
        self.rejections: list[Rejection] = []
        suggested = ((key, w) for key, own in book.suggestions.items() for w in own.wordings)
        written = ((s.signature, s.wording) for s in book.sentences.values())
        self._wordings = {fingerprint(*key): key for key in (*suggested, *written, *book.deleted)}

    def to_read(self, rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            old = row.exported_as
            key = self._wordings.get(old.fingerprint) if old else None
            if not old or not (key or old.fingerprint in self.edits):
                yield row._replace(exported_as=old and old._replace(fingerprint=""))
            elif key and row.name != self._book.names.get(key[0], row.name):  # A copied row.
                own = row._replace(origin=Origin.TAUGHT, status=None, is_copy=True, original="")
                yield by_name(own._replace(exported_as=None), row.name)
            elif key and row.status is Status.REJECTED:
                self.rejections.append(key)
                self._kept.add((old.fingerprint, old.is_template))
            elif not old.is_edited:
                self._kept.add((old.fingerprint, old.is_template))
                yield from [row] if row.status != old.status else ()
            else:
                yield row

    def is_new_edit(self, row: Row, sentence: Sentence) -> bool:
        """Then it is wanted, even if it is a wording that was deleted once."""
        old = row.exported_as
        if not (old and old.fingerprint and old.is_edited):
            return False
        is_applied = sentence.fingerprint in (self.edits.get(old.fingerprint), old.fingerprint)
        return not is_applied and (old.fingerprint, old.is_template) not in self._kept

    def replaced(self, added: Iterable[tuple[Row, Sentence]]) -> list[int]:
        """The ids of what these rows were exported with, or were edited to before."""
        gone, edits = set[tuple[str | None, bool]](), dict(self.edits)
        for row, sentence in added:
            if (
                (old := row.exported_as)
                and sentence.status.ships
                and self.is_new_edit(row, sentence)
            ):
                gone |= {
                    (one, old.is_template)
                    for one in (old.fingerprint, self.edits.get(old.fingerprint))
                }
                edits[old.fingerprint] = sentence.fingerprint
        self.edits, own = edits, self._book.sentences.values() if gone else ()
        return [s.id for s in own if (s.fingerprint, s.origin is Origin.TEMPLATE) in gone]


def outdated(
    source: Source, project: Project, book: Phrasebook
) -> tuple[list[int], list[Sentence]]:
    """The originals that a bot's newer files lack; and, flagged, the wordings that rewrote them."""
    had, has = set[Rejection](), set[Rejection]()
    for name in source.bots.keys() & set(project.bot_formats):
        for keys, bot in ((had, stored_bot(project, name)), (has, source.bots[name])):
            signatures = TextIndex(bot, book).signatures
            keys.update((signatures[text.place], text.wording) for text in bot.texts)
    own = list(book.sentences.values())
    # Our own export may have replaced an original with the designer's wording.
    voiced = {s.signature for s in own if book.is_voiced(s) and (s.signature, s.wording) in has}
    lost = {key for key in had - has if key[0] not in voiced}
    gone = [s for s in own if s.origin is Origin.TEMPLATE and (s.signature, s.wording) in lost]
    return [s.id for s in gone], _orphans(gone, book)


def _orphans(gone: Sequence[Sentence], book: Phrasebook) -> list[Sentence]:
    """A signature's first original is the one that its other wordings rewrite."""
    return [
        replace(
            s,
            status=Status.FLAGGED,
            reason=f"It rewrote “{old.text}”, which the bot no longer has.",
        )
        for old in gone
        if book.shipping(old.signature, Origin.TEMPLATE)[:1] == [old]
        for s in book.shipping(old.signature, Origin.TAUGHT)
    ]
