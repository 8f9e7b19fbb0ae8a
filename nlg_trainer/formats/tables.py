"""CSV, TSV and XLSX files as rows of text, in and out."""

import csv
import datetime
import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from nlg_trainer.acts.act import identifier
from nlg_trainer.errors import UserError
from nlg_trainer.formats.source import MAX_FILE_BYTES, MAX_ROWS, check_size, read_text

if TYPE_CHECKING:
    from openpyxl.cell.read_only import ReadOnlyCell

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")
_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 30  # Rows: there may be a title and notes above the header.
_MAX_COLUMNS = 200
_FORMULA = re.compile(r"'*[=+\-@\t]")

Cells = list[tuple[int, list[str]]]  # Each row with the number that a spreadsheet shows for it.


class Table(NamedTuple):
    header: list[str]  # As identifiers.
    rows: Cells
    separator: str = ""


def read_table(path: Path, fit: Callable[[list[str]], int]) -> Table | None:
    """The table under the row that `fit` rates highest as a header; None if it rates all as 0."""
    check_size(path)
    best, best_fit = None, 0
    for separator, read in _readings(path):
        for number, cells in read(_HEADER_WITHIN):
            header = [identifier(cell.strip(":*")) for cell in cells]
            if fit(header) > best_fit:
                best, best_fit = (number, header, separator, read), fit(header)
    if best is None:
        return None
    start, header, separator, read = best
    rows = read(MAX_ROWS + _HEADER_WITHIN + 1)
    if len(rows) > MAX_ROWS + _HEADER_WITHIN:
        raise UserError(f"{path.name} has over {MAX_ROWS:,} rows. Split it into smaller files.")
    body = [(n, cells) for n, cells in rows if n > start and any(cell.strip() for cell in cells)]
    return Table(header, [row for row in body if row[1] != rows[start - 1][1]], separator)


def write_table(
    path: Path, header: Sequence[str], rows: Iterable[Sequence[object]], *, workbook: bool = False
) -> None:
    """No cell becomes a formula: in a CSV, text that starts like one gets an apostrophe first."""
    if workbook or path.suffix.lower() == ".xlsx":
        _write_workbook(path, [header, *rows])
        return
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter="\t" if path.suffix.lower() == ".tsv" else ",")
        for row in (header, *rows):
            writer.writerow(f"'{c}" if isinstance(c, str) and _FORMULA.match(c) else c for c in row)


def _readings(path: Path) -> Iterator[tuple[str, Callable[[int], Cells]]]:
    """The ways to read a file: each sheet of a workbook, or text with each separator."""
    if path.suffix.lower() == ".xlsx":
        yield from (("", read) for read in _sheets(path))
        return
    text = read_text(path)
    for separator in _SEPARATORS:
        yield separator, partial(_delimited, path, text, separator)


def _delimited(path: Path, text: str, separator: str, limit: int) -> Cells:
    is_probe = limit == _HEADER_WITHIN
    lines = io.StringIO(text[:100_000] if is_probe else text)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows: Cells = []
    try:
        for number, cells in enumerate(islice(reader, limit), 1):
            rows.append(
                (number, [c[1:] if c[:1] == "'" and _FORMULA.match(c) else c for c in cells])
            )
    except csv.Error as error:
        raise UserError(
            f"{path.name}, row {len(rows) + 1}: {error}. Look for a quote left open."
        ) from error
    return rows


def _sheets(path: Path) -> Iterator[Callable[[int], Cells]]:
    import openpyxl  # Takes a fifth of a second.

    def read(sheet: int, limit: int) -> Cells:
        try:
            cells: Any = book.worksheets[sheet]  # The stubs don't know read-only sheets.
            cells.reset_dimensions()  # Some programs save the wrong ones.
            rows = enumerate(islice(cells.iter_rows(), limit), 1)
            return [(n, [_cell_text(cell) for cell in row[:_MAX_COLUMNS]]) for n, row in rows]
        except Exception as error:  # openpyxl passes on whatever its parsers raise.
            raise damaged from error

    damaged = UserError(
        f"{path.name} is not a readable .xlsx file. Save it again from your spreadsheet."
    )
    try:
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > 2 * MAX_FILE_BYTES:
            raise UserError(
                f"{path.name} unpacks to over {2 * MAX_FILE_BYTES // 10**6} MB. Split it."
            )
        book = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
    except UserError:
        raise
    except Exception as error:
        raise damaged from error
    for sheet in range(len(book.worksheets)):
        yield partial(read, sheet)


def _cell_text(cell: "ReadOnlyCell") -> str:
    """A cell as the spreadsheet shows it, in the formats that a table of values has."""
    value = cell.value
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "minutes").removesuffix(" 00:00")
    if isinstance(value, datetime.time):
        return value.isoformat("minutes")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value)
    shown = (cell.number_format or "").split(";")[0]
    if re.fullmatch(r"00[0 \\-]*", shown):  # A phone number or postcode, padded with zeros.
        digits = iter(f"{round(value):0{shown.count('0')}}")
        return re.sub("0", lambda _: next(digits), shown.replace("\\", "")) + "".join(digits)
    decimals = re.search(r"0\.(0+)", shown)
    value = 100 * value if "%" in shown else value
    number = f"{value:.{len(decimals[1])}f}" if decimals else f"{value:.15g}"
    currency = re.search(r"[£€¥]|(?<!\[)\$", shown)
    return f"{currency[0] if currency else ''}{number}{'%' * ('%' in shown)}"


def _write_workbook(path: Path, rows: Iterable[Sequence[object]]) -> None:
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell, WriteOnlyCell

    def text(value: str) -> Cell:
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", value))
        cell.data_type = "s"
        return cell

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.column_dimensions["A"].width = sheet.column_dimensions["B"].width = 60
    for row in rows:
        sheet.append([text(value) if isinstance(value, str) else value for value in row])
    book.save(path)
