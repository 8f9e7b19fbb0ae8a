"""CSV, TSV and XLSX files as rows of text, in and out."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from nlg_trainer.errors import UserError
from nlg_trainer.files import read_text
from nlg_trainer.formats.source import MAX_ROWS

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")
_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 30  # Rows: there may be a title and notes above the header.
_FORMULA = re.compile(r"'*[=+\-@\t]")

Reading = Callable[[int], list[list[str]]]  # So many rows, from the top.


class Table(NamedTuple):
    name: str  # For messages: the file's, and the sheet's if it has several.
    header: list[str]
    rows: list[tuple[int, list[str]]]  # Each with the number that a spreadsheet shows for it.
    separator: str = ""

    @property
    def too_many_cells(self) -> str:
        return (
            "There are more cells than the header has. "
            f"Put double quotes around any cell that holds “{self.separator or ','}”."
        )


class Grid(NamedTuple):
    """A text file, or a sheet of a workbook, whose header has yet to be found."""

    name: str
    readings: dict[str, Reading]  # By separator.

    def table(self, fit: Callable[[list[str]], float]) -> Table | None:
        """Under the row that `fit` rates highest as a header; None if it rates all as 0."""
        rated = [
            (fit([cell.strip() for cell in cells]), start, separator)
            for separator, read in self.readings.items()
            for start, cells in enumerate(read(_HEADER_WITHIN), 1)
        ]
        best, start, separator = max(rated, key=lambda one: one[0], default=(0, 0, ""))
        if not best:
            return None
        rows = self.readings[separator](MAX_ROWS + _HEADER_WITHIN + 1)
        if len(rows) > MAX_ROWS + _HEADER_WITHIN:
            raise UserError(f"{self.name} has over {MAX_ROWS:,} rows. Split it into smaller files.")
        header, body = rows[start - 1], enumerate(rows[start:], start + 1)
        filled = [(n, cells) for n, cells in body if "".join(cells).strip() and cells != header]
        return Table(self.name, [cell.strip() for cell in header], filled, separator)


def read_grids(path: Path) -> list[Grid]:
    if path.suffix.lower() != ".xlsx":
        text = read_text(path)
        return [Grid(path.name, {s: partial(_delimited, path, text, s) for s in _SEPARATORS})]
    from nlg_trainer.formats.workbooks import read_workbook  # Takes half a second.

    sheets = [(title, rows) for title, rows in read_workbook(path) if rows]
    return [
        Grid(f"{path.name}, {title}" if sheets[1:] else path.name, {"": partial(_first, rows)})
        for title, rows in sheets
    ]


def write_table(
    path: Path, header: Sequence[str], rows: Iterable[Sequence[object]], *, workbook: bool = False
) -> None:
    """No cell becomes a formula: in a CSV, text that starts like one gets an apostrophe first."""
    if workbook or path.suffix.lower() == ".xlsx":
        from nlg_trainer.formats.workbooks import write_workbook

        write_workbook(path, [header, *rows])
        return
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter="\t" if path.suffix.lower() == ".tsv" else ",")
        for row in (header, *rows):
            writer.writerow(f"'{c}" if isinstance(c, str) and _FORMULA.match(c) else c for c in row)


def _first(rows: list[list[str]], limit: int) -> list[list[str]]:
    return rows[:limit]


def _delimited(path: Path, text: str, separator: str, limit: int) -> list[list[str]]:
    lines = io.StringIO(text[:100_000] if limit == _HEADER_WITHIN else text, newline=None)
    rows = []
    try:
        for cells in islice(csv.reader(lines, delimiter=separator, skipinitialspace=True), limit):
            rows.append([c[1:] if c[:1] == "'" and _FORMULA.match(c) else c for c in cells])
    except csv.Error as error:
        raise UserError(
            f"{path.name}, row {len(rows) + 1}: {error}. Look for a quote left open."
        ) from error
    return rows
