"""Sheets of `act,text` rows, and tables of values."""

import re
from collections.abc import Collection
from pathlib import Path

from nlg_trainer.acts.act import Act, Kind, Slot, act_type
from nlg_trainer.acts.sentences import Origin, Status
from nlg_trainer.acts.wordings import placeholders
from nlg_trainer.errors import UserError
from nlg_trainer.files import replacing
from nlg_trainer.formats import e2e
from nlg_trainer.formats.source import Row, Source
from nlg_trainer.formats.tables import Table, read_table, write_table

_ACT_COLUMNS = ("act", "acts", "dialog_act", "dialogue_act", "mr")
_TEXT_COLUMNS = ("text", "sentence", "template", "phrasing", "utterance", "response", "ref")

_NAME = "response"
GENERATED = "generated"  # The origin of a suggestion, in the sheets that `export` writes.

_SWALLOWED_ROW = re.compile(r"\n\W?\w+\(.*\)\W?[,;\t|]")

STARTER = [
    ("inform(name='Blue Door';food=Thai)", "Blue Door serves Thai food."),
    ("inform(name='Blue Door';area='Old Town')", "Blue Door is in Old Town."),
    ("inform(name='Blue Door';dogs=yes)", "Blue Door allows dogs."),
    ("inform(name='Lantern House';dogs=no)", "Lantern House does not allow dogs."),
    ("request(food)", "What kind of food would you like?"),
    ("confirm(area=dontcare)", "So the area does not matter, is that right?"),
    ("goodbye()", "Thank you, goodbye."),
]


def read_sheet(path: Path, origin: Origin = Origin.TEMPLATE) -> Source:
    table = read_table(path, lambda header: all(_columns(header)))
    if table is None:
        raise UserError(
            f"{path.name} has no header row with the columns `act` (or `response`) and `text`. "
            "Add one."
        )
    act_column, text_column = _columns(table.header)
    source = Source(is_corpus=(act_column, text_column) == ("mr", "ref"))
    for number, cells in table.rows:
        where = f"{path.name}, row {number}"
        named = _named(table, cells, where, act_column, text_column)
        act, text = named.get(act_column, ""), named.get(text_column, "")
        if source.is_corpus:
            own = Origin.CORPUS if origin is Origin.TEMPLATE else origin
            source.rows.append(Row(where, e2e.act_text(act), text, own, number=number))
            source.acts.append(source.rows[-1].act)
        elif act or text:
            row = _standing(Row(where, act, text, origin, number=number), named)
            name = named.get(_NAME, "") if text_column != _NAME else ""
            with_act = row._replace(act=with_placeholders(row), name=name)
            source.rows.append(by_name(row) if act_column == _NAME else with_act)
    if not source.rows:
        raise UserError(f"{path.name} has no rows under its header. Add some.")
    return source


def read_values(path: Path, slots: Collection[str]) -> list[dict[str, str]]:
    """A table with a column for each slot, and a row for each entity."""
    table = read_table(path, lambda header: len(set(header) & set(slots)))
    if table is None:
        wanted = ", ".join(sorted(slots))
        raise UserError(
            f"{path.name} has no column named after a slot ({wanted}). Add a header row."
        )
    entities = []
    for number, cells in table.rows:
        if any(cell.strip() for cell in cells[len(table.header) :]):
            raise _too_many_cells(f"{path.name}, row {number}", table)
        named = zip(table.header, cells, strict=False)
        entities.append(
            {name: cell.strip() for name, cell in named if name in slots and cell.strip()}
        )
    if not entities:
        raise UserError(f"{path.name} has no rows under its header. Add some.")
    return entities


def write_starter(path: Path, *, overwrite: bool) -> None:
    with replacing(path, overwrite=overwrite) as scratch:
        write_table(scratch, ("act", "text"), STARTER)


def with_placeholders(row: Row) -> str:
    """The row's act. In `inform(name;food)`, a slot is text if the sentence has its placeholder."""
    try:
        act = row.parsed()
    except UserError:
        return row.act  # Reported with the other problems.
    held = {found.slot for found in placeholders(row.text)}
    if not any(slot.kind is Kind.ASKED and slot.name in held for slot in act.slots):
        return row.act

    def read(slot: Slot) -> Slot:
        return Slot(slot.name, Kind.TEXT) if slot.kind is Kind.ASKED and slot.name in held else slot

    act = Act.joining([Act(part.type, tuple(map(read, part.slots))) for part in act.parts])
    return str(act.with_values({key: value or f"{{{key}}}" for key, value in act.values.items()}))


def by_name(row: Row) -> Row:
    """A response's name gives its act's type, and the sentence's placeholders its slots."""
    keys = dict.fromkeys(held._replace(form="") for held in placeholders(row.text))
    act = Act(act_type(row.act), tuple(Slot(held.slot, Kind.TEXT) for held in keys))
    return row._replace(act=str(act.blank()), response=row.act) if row.act else row


def _columns(header: list[str]) -> tuple[str, str]:
    """`response` is the name of one where there is no act, and otherwise may be the text."""
    act = next((name for name in (*_ACT_COLUMNS, _NAME) if name in header), "")
    return act, next((name for name in _TEXT_COLUMNS if name in header and name != act), "")


def _standing(row: Row, cells: dict[str, str]) -> Row:
    """From the columns that `export` writes. Any other status, such as Draft, is none."""
    written, marked = (cells.get(name, "").lower() for name in ("origin", "status"))
    origin = Origin(written) if written in list(Origin) else row.origin
    status = Status(marked) if marked in list(Status) else None
    if status is Status.TEMPLATE:
        origin = Origin.TEMPLATE
    elif status in (Status.TAUGHT, Status.APPROVED, Status.FLAGGED) and written not in list(Origin):
        origin = Origin.TAUGHT
    return row._replace(
        origin=origin,
        status=status or (Status.SUGGESTED if written == GENERATED else None),
        is_copy=status is Status.APPROVED and not written,
        reach=cells.get("reach", ""),
    )


def _named(table: Table, cells: list[str], where: str, act: str, text: str) -> dict[str, str]:
    """A row's cells by column. A typed row may leave the separators inside its cells unquoted."""
    cells = list(cells)
    i = table.header.index(act)
    while (
        table.separator
        and i + 1 < len(cells)
        and cells[i].count("(") > cells[i].count(")")
        and len(cells) > len(table.header)
    ):
        cells[i : i + 2] = [cells[i] + table.separator + cells[i + 1]]
    extra = [cell for cell in cells[len(table.header) :] if cell.strip()]
    if extra and table.separator:
        if table.header[-1] != text or table.separator not in ",;":
            raise _too_many_cells(where, table)
        cells[len(table.header) - 1 :] = [
            f"{table.separator} ".join([cells[len(table.header) - 1], *extra])
        ]
    if any(_SWALLOWED_ROW.search(cell) for cell in cells):
        raise UserError(f"{where}: A quote is left open, and swallows the rows below. Close it.")
    return {
        name: cell.strip() for name, cell in reversed(list(zip(table.header, cells, strict=False)))
    }


def _too_many_cells(where: str, table: Table) -> UserError:
    return UserError(
        f"{where}: There are more cells than the header has. "
        f"Put double quotes around any cell that holds “{table.separator or ','}”."
    )
