"""Sheets of `act,text` rows, and tables of values."""

import re
from collections.abc import Collection
from pathlib import Path

from nlg_trainer.errors import UserError
from nlg_trainer.files import replacing
from nlg_trainer.formats import e2e
from nlg_trainer.formats.source import Row, Source
from nlg_trainer.formats.tables import Table, read_table, write_table
from nlg_trainer.language.acts import Act, Kind, Slot
from nlg_trainer.language.patterns import Placeholder, placeholders_in
from nlg_trainer.language.phrasebook import Origin

_ACT_COLUMNS = ("act", "acts", "dialog_act", "dialogue_act", "mr")
_TEXT_COLUMNS = ("text", "sentence", "template", "phrasing", "utterance", "response", "ref")

_ORIGINS = {origin.value: origin for origin in Origin}  # In the sheets that `export` writes.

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
    table = read_table(path, lambda h: bool(_column(h, _ACT_COLUMNS) and _column(h, _TEXT_COLUMNS)))
    if table is None:
        raise UserError(
            f"{path.name} has no header row with the columns `act` and `text`. Add one."
        )
    act_column, text_column = (_column(table.header, c) for c in (_ACT_COLUMNS, _TEXT_COLUMNS))
    is_e2e = (act_column, text_column) == ("mr", "ref")
    source = Source()
    for number, cells in table.rows:
        where = f"{path.name}, row {number}"
        named = _named(table, cells, where, act_column, text_column)
        act, text = named.get(act_column, ""), named.get(text_column, "")
        if is_e2e:
            own = Origin.CORPUS if origin is Origin.TEMPLATE else origin
            source.rows.append(Row(where, e2e.act_text(act), text, own))
            source.acts.append(source.rows[-1].act)
        elif act or text:
            row = Row(where, act, text, _ORIGINS.get(named.get("origin", "").lower(), origin))
            source.rows.append(row._replace(act=with_placeholders(row)))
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
    held = {found.slot for found in placeholders_in(row.text)}
    if not any(slot.kind is Kind.ASKED and slot.name in held for slot in act.slots):
        return row.act
    slots: list[Slot] = []
    for slot in act.slots:
        number = 1 + sum(earlier.name == slot.name for earlier in slots)
        is_text = slot.kind is Kind.ASKED and slot.name in held
        slots.append(
            Slot(slot.name, Kind.TEXT, str(Placeholder(slot.name, number))) if is_text else slot
        )
    return str(Act(act.type, tuple(slots)))


def _column(header: list[str], names: tuple[str, ...]) -> str:
    return next((name for name in names if name in header), "")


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
