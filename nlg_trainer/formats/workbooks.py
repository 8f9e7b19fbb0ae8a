"""Excel workbooks: the visible sheets in, with each cell as it is shown; and one sheet out."""

import io
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import openpyxl
import xlsxwriter
from openpyxl.utils import range_boundaries
from ssf import SSF

from nlg_trainer.errors import UserError
from nlg_trainer.files import read_bytes
from nlg_trainer.formats.bundles import opened_zip
from nlg_trainer.formats.source import MAX_ROWS, NO_VALUE

_MAX_COLUMNS, _WIDEST = 200, 60
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_UNSAVED = re.compile(  # A formula with no value after it.
    rb'<c r="([A-Z]+\d+)"(?![^>]*t="str")[^>]*><f[^>]*?(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)
_SHORT_DATE = "mm-dd-yy"  # Excel shows it in each reader's own way.
_FORMATTER = SSF(locale_support=False)

Rows = list[list[str]]


def read_workbook(path: Path) -> Iterator[tuple[str, Rows]]:
    """Each sheet's title and rows, up to a little past the limit on them."""
    content = read_bytes(path)
    with opened_zip(content, path.name) as archive, warnings.catch_warnings(action="ignore"):
        try:
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheets: list[Any] = [s for s in book.worksheets if s.sheet_state == "visible"]
            found = [(s.title, _rows(s, archive.read(s._worksheet_path))) for s in sheets]
        except Exception as error:  # openpyxl passes on whatever its parsers raise.
            raise UserError(
                f"{path.name} is not a readable .xlsx file. Save it again from your spreadsheet."
            ) from error
    yield from found


def write_workbook(path: Path, rows: Sequence[Sequence[object]]) -> None:
    """The first row is the header. No text becomes a formula or a link."""
    with xlsxwriter.Workbook(content := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        styles = [book.add_format({"text_wrap": True, "valign": "top", "bold": b}) for b in (1, 0)]
        sheet.freeze_panes(1, 0)
        for i, column in enumerate(zip(*rows[:200], strict=True)):
            sheet.set_column(i, i, min(max(len(str(value)) for value in column) + 2, _WIDEST))
        for i, row in enumerate(rows):
            for j, value in enumerate(row):
                write = sheet.write_string if isinstance(value, str) and value else sheet.write
                write(i, j, value, styles[i > 0])
    path.write_bytes(content.getvalue())


def _rows(sheet: Any, xml: bytes) -> Rows:
    """In the mode that is quick, openpyxl tells neither merged cells nor unsaved formulas."""
    sheet.reset_dimensions()  # Some programs save the wrong ones.
    rows = [
        [_shown(cell.value, cell.number_format) for cell in row[:_MAX_COLUMNS]]
        for row, _ in zip(sheet.iter_rows(), range(2 * MAX_ROWS), strict=False)
    ]
    for left, top, _ in _ranges(_UNSAVED.findall(xml), rows):
        rows[top][left] = NO_VALUE
    for left, top, bottom in _ranges(_MERGED.findall(xml), rows):
        for row in rows[top + 1 : bottom]:
            row += [""] * (left + 1 - len(row))
            row[left] = rows[top][left]
    return rows


def _ranges(references: Iterable[bytes], rows: Rows) -> Iterator[tuple[int, int, int]]:
    """The column and the rows of each, as indexes."""
    for reference in references:
        left, top, _, bottom = (edge or 1 for edge in range_boundaries(reference.decode()))
        if top <= len(rows) and left <= len(rows[top - 1]):
            yield left - 1, top - 1, bottom


@lru_cache(maxsize=1 << 14, typed=True)
def _shown(value: object, form: str | None) -> str:
    """A number with no format keeps all its digits: it may be a phone number."""
    if value is None or isinstance(value, str):
        return value or ""
    if form in (None, "General") and type(value) in (int, float):
        return f"{value:.15g}"
    return str(_FORMATTER.format("yyyy-mm-dd" if form == _SHORT_DATE else form, value)).strip()
