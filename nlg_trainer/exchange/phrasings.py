"""Reads a sheet of phrasings against a project, for `teach` and `check`."""

from collections import Counter
from pathlib import Path

from rapidfuzz import fuzz

from nlg_trainer.acts.act import Act, Kind
from nlg_trainer.acts.sentences import Origin
from nlg_trainer.errors import UserError
from nlg_trainer.formats.columns import Choice
from nlg_trainer.formats.rnnlg import detokenised
from nlg_trainer.formats.sheets import read_sheet
from nlg_trainer.formats.source import Row
from nlg_trainer.project.project import Project
from nlg_trainer.wording.phrasebook import Phrasebook

Phrasing = tuple[Row, Act]

_CLEAR_LEAD = 15  # Points of likeness, out of 100.


def read_phrasings(
    path: Path,
    project: Project,
    book: Phrasebook,
    columns: Choice = Choice(),  # noqa: B008
) -> list[Phrasing]:
    """If one row can't be read, none is."""
    read = [(row, act_for(row, book)) for row in read_sheet(path, Origin.TAUGHT, columns).rows]
    if project.is_corpus:
        return [(row._replace(text=detokenised(row.text, act)), act) for row, act in read]
    return read


def untaught(phrasings: list[Phrasing], project: Project) -> list[Phrasing]:
    """Those beyond what is or was there. Repeats count: they tell how often a thing is said."""
    taught = (
        s
        for s in project.sentences() + project.sentences(deleted=True)
        if s.origin is Origin.TAUGHT
    )
    spare, fresh = Counter((s.act, s.text) for s in taught), []
    for row, act in phrasings:
        spare[str(act), row.text] -= 1
        is_designers = row.origin is not Origin.TEMPLATE and (not row.status or row.status.ships)
        fresh += [(row, act)] if spare[str(act), row.text] < 0 and is_designers else []
    return fresh


def act_for(row: Row, book: Phrasebook) -> Act:
    """A row that names a response is for that one of its variants whose slots it has.

    Of several, it is for the one that it is clearly most like, or else for the default.
    """
    given = book.read(row.parsed())
    if not row.is_by_name:
        return given
    if not (acts := book.named(row.name)):
        raise UserError(f"{row.where}: The project has no response “{row.name}”. Check the name.")
    fitting = [act for act in acts if act.values.keys() == given.values.keys()] or acts
    always = [act for act in fitting if all(slot.kind is Kind.TEXT for slot in act.slots)]
    if len(choices := always or fitting) > 1 and not row.original:
        listed = ", ".join(act.signature for act in choices[:4])
        raise UserError(
            f"{row.where}: “{row.name}” could mean any of {listed}. "
            "Use the placeholders of one of them, or a sheet with an `act` column."
        )

    def likeness(act: Act) -> float:
        lead = _CLEAR_LEAD * (act is choices[0] and not row.original)
        return fuzz.ratio((row.original or row.text).lower(), book.meaning(act).lower()) + lead

    return max(fitting, key=likeness).blank()
