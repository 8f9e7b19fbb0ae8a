"""Sheets of responses: a name or an act for each row, and its copy."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

from nlg_trainer.acts.act import Act, Kind, Slot, act_type
from nlg_trainer.acts.sentences import Origin, Sentence, Status, fingerprint
from nlg_trainer.acts.wordings import parse_placeholder, placeholders
from nlg_trainer.errors import UserError
from nlg_trainer.files import replacing
from nlg_trainer.formats import e2e
from nlg_trainer.formats.columns import Choice, Columns, UnclearColumnsError, columns_in
from nlg_trainer.formats.source import Exported, Row, Source, slots_of
from nlg_trainer.formats.spellings import key_of
from nlg_trainer.formats.tables import Grid, Table, read_grids, write_table
from nlg_trainer.formats.values import table_of_values, values_in_tables

GENERATED = "generated"  # The origin of a suggestion, in the sheets that `export` writes.
OUR_COLUMNS = ("response", "original", "text", "status", "act", "origin", "reach", "exported_as")

_BRACED = r"\{\{\s*\w[^{}]*\}\}|\{\s*\w[\w .#:-]*\}"
_PLACEHOLDER = re.compile(rf"{_BRACED}|\$[A-Za-z_]\w*(?:\.[a-z_]\w*)*")
# In a sheet that we exported from a bot, with an act to say which of these are slots.
_ANY_PLACEHOLDER = re.compile(rf"{_BRACED}|\$sys\.func\.\w+\(.*?\)+|[$#][\w.\[\]-]*[\w\]]")

STARTER = [
    ("inform(name='Blue Door';food=Thai)", "Blue Door serves Thai food."),
    ("inform(name='Blue Door';area='Old Town')", "Blue Door is in Old Town."),
    ("inform(name='Blue Door';dogs=yes)", "Blue Door allows dogs."),
    ("inform(name='Lantern House';dogs=no)", "Lantern House does not allow dogs."),
    ("request(food)", "What kind of food would you like?"),
    ("confirm(area=dontcare)", "So the area does not matter, is that right?"),
    ("goodbye()", "Thank you, goodbye."),
]


def read_sheet(path: Path, origin: Origin = Origin.TEMPLATE, choice: Choice = Choice()) -> Source:  # noqa: B008
    """Every visible sheet of a workbook. One whose columns are the others' slots holds values."""
    grids = read_grids(path)
    tables = {grid.name: grid.table(lambda header: _fit(header, choice)) for grid in grids}
    if not any(tables.values()):
        raise _no_columns(path, grids, choice)
    rows = {name: [*_rows(table, origin, choice)] for name, table in tables.items() if table}
    source, slots = Source(), slots_of(row for own in rows.values() for row in own)
    for grid in grids:
        table, values = tables[grid.name], table_of_values(grid, slots) if grids[1:] else None
        if values and (not table or {*map(key_of, filter(None, values.header))} <= slots):
            source.add(values_in_tables([values], slots))
        elif table:
            source.add(_described(table, rows[grid.name], choice))
        else:
            source.notes.append(f"{grid.name}: It has neither copy nor values, and was not read.")
    if not source.rows:
        raise UserError(f"{path.name} has no rows under its header. Add some.")
    return source


def write_starter(path: Path, *, overwrite: bool) -> None:
    with replacing(path, overwrite=overwrite) as scratch:
        write_table(scratch, ("act", "text"), STARTER)


def exported_as(sentence: Sentence, text: str) -> str:
    """With this in its row, `add` can tell whether a wording was edited or marked since."""
    return f"{sentence.status} {sentence.fingerprint} {_checksum(text)}"


def _checksum(text: str) -> str:
    """A spreadsheet may change its line breaks."""
    return fingerprint(*text.split())


def with_act(row: Row) -> Row:
    """In `inform(name;food)`, a slot is text if the sentence has its placeholder."""
    try:
        act = row.parsed()
    except UserError:
        return row  # Reported with the other problems.
    row = _with_our_placeholders(row, _ANY_PLACEHOLDER, {slot.name for slot in act.slots})
    in_text = {found.slot for found in placeholders(row.text)}
    if not any(slot.kind is Kind.ASKED and slot.name in in_text for slot in act.slots):
        return row

    def read(slot: Slot) -> Slot:
        return (
            Slot(slot.name, Kind.TEXT) if slot.kind is Kind.ASKED and slot.name in in_text else slot
        )

    act = Act.joining([Act(part.type, tuple(map(read, part.slots))) for part in act.parts])
    values = {key: value or f"{{{key}}}" for key, value in act.values.items()}
    return row._replace(act=str(act.with_values(values)))


def by_name(row: Row, name: str) -> Row:
    """A response's name gives its act's type, and the sentence's placeholders its slots."""
    row = _with_our_placeholders(row, _PLACEHOLDER, None)
    keys = dict.fromkeys(placeholder._replace(form="") for placeholder in placeholders(row.text))
    act = Act(act_type(name), tuple(Slot(placeholder.slot, Kind.TEXT) for placeholder in keys))
    return row._replace(act=str(act.blank()) if name else "", name=name, is_by_name=True)


def _with_our_placeholders(
    row: Row, pattern: re.Pattern[str], slots: Collection[str] | None
) -> Row:
    spellings: dict[str, str] = {}

    def ours(found: re.Match[str]) -> str:
        if placeholder := parse_placeholder(found[0]):
            spellings.update({} if placeholder.form else {placeholder.key: found[0]})
            return found[0]
        spelling = found[0]
        while slots is not None and key_of(spelling) not in slots:  # “$size-inch”
            if not (spelling := re.sub(r"[.-]?[^.-]*$", "", spelling, count=1)):
                return found[0]
        spellings[key := key_of(spelling)] = spelling
        return f"{{{key}}}{found[0][len(spelling) :]}"

    return row._replace(text=pattern.sub(ours, row.text), spellings=spellings)


def _fit(header: list[str], choice: Choice) -> int:
    columns = columns_in(header, choice)
    return columns.certainty if columns else 0


def _no_columns(path: Path, grids: list[Grid], choice: Choice) -> UnclearColumnsError:
    widest = (grid.table(lambda header: sum(map(bool, header))) for grid in grids)
    header = max((table.header for table in widest if table), key=len, default=[])
    has = f" It seems to have: {', '.join(' '.join(c.split())[:30] for c in header[:12] if c)}."
    name, text = (
        f"“{given}”" if given else usual
        for given, usual in zip(choice, ("a name (or `act`)", "`text`"), strict=True)
    )
    return UnclearColumnsError(
        f"{path.name} has no header row with columns for {name} and {text}.{has * bool(header)} "
        "Add one, or choose the columns (--name-column, --text-column).",
        header,
    )


def _described(table: Table, rows: list[Row], choice: Choice) -> Source:
    columns = _columns(table, choice)
    if columns.rivals:
        either = " or ".join(f"“{table.header[i]}”" for i in (columns.texts[0], *columns.rivals))
        message = f"{table.name}: The copy could be in {either}. Choose one (--text-column)."
        raise UnclearColumnsError(message, table.header)
    name = columns.act if columns.act is not None else columns.name or 0
    is_corpus = _is_e2e(table, columns)
    return Source(
        rows,
        acts=[row.act for row in rows if is_corpus],
        is_corpus=is_corpus,
        header=[cell for cell in table.header if cell],
        columns=Choice(table.header[name], table.header[columns.texts[0]]),
    )


def _columns(table: Table, choice: Choice) -> Columns:
    columns = columns_in(table.header, choice)
    assert columns
    return columns


def _is_e2e(table: Table, columns: Columns) -> bool:
    return [key_of(table.header[i or 0]) for i in (columns.act, columns.texts[0])] == ["mr", "ref"]


def _rows(table: Table, origin: Origin, choice: Choice) -> Iterator[Row]:
    columns, keys = _columns(table, choice), list(map(key_of, table.header))
    used, is_e2e = {columns.act, columns.name, *columns.texts}, _is_e2e(table, columns)
    ours = OUR_COLUMNS if "exported_as" in keys else ("status", "origin", "reach")
    marks = {key: keys.index(key) for key in ours if key in keys and keys.index(key) not in used}
    theirs = [i for i, key in enumerate(keys) if table.header[i] and i not in used]
    for number, given in table.rows:
        cells, fault = _mended(table, number, given, columns, is_ours="exported_as" in keys)
        act, name = ("" if i is None else cells[i] for i in (columns.act, columns.name))
        texts = [cells[i] for i in columns.texts if cells[i]] or [""] * bool(act or name)
        for text in texts:
            row = Row(f"{table.name}, row {number}", act, text, origin, number=number, name=name)
            row = row._replace(fault=fault)
            if is_e2e:
                own = Origin.CORPUS if origin is Origin.TEMPLATE else origin
                yield row._replace(act=e2e.act_text(act), origin=own)
                continue
            row = _standing(row, {key: cells[i] for key, i in marks.items()})
            kept = (i for i in theirs if not _is_ours(keys[i], cells[i], marks))
            row = row._replace(cells={table.header[i]: cells[i] for i in kept})
            yield (
                with_act(row)
                if act or (columns.act is not None and not name)
                else by_name(row, name)
            )


def _is_ours(key: str, cell: str, marks: Collection[str]) -> bool:
    """A status such as Draft is the user's own."""
    known = {"status": [*Status], "origin": [*Origin, GENERATED]}.get(key)
    return key in marks and (known is None or not cell or cell.lower() in known)


def _standing(row: Row, cells: dict[str, str]) -> Row:
    """From the columns that `export` writes."""
    written, marked = (cells.get(name, "").lower() for name in ("origin", "status"))
    origin = Origin(written) if written in list(Origin) else row.origin
    status = Status(marked) if marked in list(Status) else None
    if status is Status.TEMPLATE:
        origin = Origin.TEMPLATE
    elif status in (Status.TAUGHT, Status.APPROVED, Status.FLAGGED) and written not in list(Origin):
        origin = Origin.TAUGHT
    if is_added := cells.get("exported_as") == "" and not (written or status):  # By a colleague.
        origin = Origin.TAUGHT
    old = cells.get("exported_as", "").split()
    return row._replace(
        origin=origin,
        status=status or (Status.SUGGESTED if written == GENERATED else None),
        is_copy=is_added or (status is Status.APPROVED and not written),
        reach=cells.get("reach", ""),
        original=cells.get("original", ""),
        exported_as=Exported(old[0], old[1], old[2] != _checksum(row.text))
        if len(old) == 3
        else None,
    )


def _mended(
    table: Table, number: int, cells: list[str], columns: Columns, *, is_ours: bool
) -> tuple[list[str], str]:
    """A cell for each column, and any fault. A typed row may leave its separators unquoted."""
    cells, width, i, fault = list(cells), len(table.header), columns.act or 0, ""
    while table.separator and len(cells) > max(width, i + 1) and _is_open(cells[i]):
        cells[i : i + 2] = [cells[i] + table.separator + cells[i + 1]]
    if table.separator and (extra := [cell for cell in cells[width:] if cell.strip()]):
        if columns.texts != [width - 1] or table.separator not in ",;":
            fault = table.too_many_cells
        cells[width - 1 :] = [f"{table.separator} ".join([cells[width - 1], *extra])]
    start = r"\W?\w+\(.*\)\W?" if columns.act is not None else r"[^\W\d][\w./-]*"
    swallowed = re.compile(
        rf"\n{start}{re.escape(table.separator)}" + r"\S" * (columns.act is None)
    )
    if table.separator and not is_ours and any(map(swallowed.search, cells)):
        raise UserError(
            f"{table.name}, row {number}: A quote is left open, and swallows the rows below. "
            "Close it."
        )
    return [*map(str.strip, cells), *[""] * (width - len(cells))], fault


def _is_open(act: str) -> bool:
    return act.count("(") > act.count(")")
