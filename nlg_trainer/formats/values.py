"""Tables of values: a column for each slot, and a row for each entity."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path

from nlg_trainer.errors import UserError
from nlg_trainer.formats.source import Source, cell_fault
from nlg_trainer.formats.spellings import key_of
from nlg_trainer.formats.tables import Grid, Table, read_grids

_SUMMARY = re.compile(r"(?i)(?:(?:grand |sub-? ?)?totals?|sum|average|mean):?")
_BRACKETED = re.compile(r"|[-–]|\(.*\)|\[.*\]|(?i:units?:?)")


def read_values(path: Path, slots: Collection[str]) -> Source:
    tables = [table for grid in read_grids(path) if (table := table_of_values(grid, slots))]
    if not tables:
        wanted = ", ".join(sorted(slots))
        raise UserError(
            f"{path.name} has no column named after a slot ({wanted}). Add a header row."
        )
    if not (source := values_in_tables(tables, slots)).entities:
        raise UserError(
            next(iter(source.notes), f"{path.name} has no rows under its header. Add some.")
        )
    return source


def table_of_values(grid: Grid, slots: Collection[str]) -> Table | None:
    return grid.table(lambda header: len({*map(key_of, header)} & {*slots}))


def values_in_tables(tables: Iterable[Table], slots: Collection[str]) -> Source:
    source = Source()
    for table in tables:
        keys = list(map(key_of, table.header))
        for number, cells in table.rows[_has_units(table) :]:
            if any(cell.strip() for cell in cells[len(keys) :]):
                raise UserError(f"{table.name}, row {number}: {table.too_many_cells}")
            if _SUMMARY.fullmatch(next(filter(None, map(str.strip, cells)))):
                continue
            entity = {}
            for key, title, cell in zip(keys, table.header, map(str.strip, cells), strict=False):
                if key in slots and (fault := cell_fault(cell)):
                    source.notes.append(f"{table.name}, row {number}, column {title}: {fault}")
                elif key in slots and cell:
                    entity[key] = cell
            source.entities += [entity] if entity else []
    return source


def _has_units(table: Table) -> bool:
    """Whether the first row has only short words or signs, over columns of numbers."""
    if len(table.rows) < 2:
        return False
    first, *rest = (
        [*map(str.strip, cells), *[""] * len(table.header)] for _, cells in table.rows[:21]
    )

    def is_unit(i: int) -> bool:
        below = [row[i] for row in rest if row[i] and not cell_fault(row[i])]
        is_numeric = below and all(re.search(r"\d", cell) for cell in below)
        return bool(
            _BRACKETED.fullmatch(first[i]) or (is_numeric and not re.search(r"\d", first[i]))
        )

    return all(map(is_unit, range(len(table.header)))) and len(table.header) > 1
