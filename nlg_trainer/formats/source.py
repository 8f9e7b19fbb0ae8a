"""What every reader returns."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from nlg_trainer.acts.act import Act, parse_act
from nlg_trainer.acts.sentences import Origin, Sentence, Status
from nlg_trainer.acts.wordings import MAX_SENTENCE_CHARACTERS
from nlg_trainer.errors import UserError
from nlg_trainer.formats.columns import Choice

if TYPE_CHECKING:
    from nlg_trainer.formats.bots.bot import Bot

MAX_ROWS = 500_000
NO_VALUE = "#UNSAVED!"  # In the place of a formula that was saved without its value.
_CELL_ERRORS = "#NULL! #DIV/0! #VALUE! #REF! #NAME? #NUM! #N/A #SPILL! #CALC! #ERROR!".split()


class Exported(NamedTuple):
    """What a row had when it left a project."""

    status: str
    fingerprint: str
    is_edited: bool  # Its text, since.

    @property
    def is_template(self) -> bool:
        return self.status == Status.TEMPLATE


class Row(NamedTuple):
    where: str  # For messages: "templates.csv, row 14".
    act: str
    text: str
    origin: Origin = Origin.TEMPLATE
    status: Status | None = None  # Where a sheet, or another project, gives one.
    stored: Sentence | None = None  # From another project, which has checked it.
    name: str = ""  # Of its response.
    is_by_name: bool = False  # Its act was made of that name and its placeholders.
    is_copy: bool = False  # Marked as approved, in a sheet that does not say where it came from.
    reach: str = ""  # As an exported sheet has it: `key=value; …`.
    original: str = ""  # An exported sheet's column of that name.
    exported_as: Exported | None = None
    number: int = 0  # In a sheet.
    fault: str = ""  # Why its cells can't be told apart.
    spellings: Mapping[str, str] = {}  # Of its placeholders, by key.
    cells: Mapping[str, str] = {}  # The user's other columns, by header.

    def parsed(self) -> Act:
        """The row's act. Raises an error that names the row if the row can't be used at all."""
        needed = "name" if self.is_by_name else "act"
        try:
            if self.fault:
                raise UserError(self.fault)
            if not self.act.strip():
                raise UserError(f"There is a sentence but no {needed}. Add the {needed}.")
            if fault := cell_fault(self.text) or cell_fault(self.name):
                raise UserError(fault)
            if len(self.text) > MAX_SENTENCE_CHARACTERS:
                raise UserError(
                    f"The sentence is over {MAX_SENTENCE_CHARACTERS:,} characters long. Shorten it."
                )
            if not self.text.strip():
                raise UserError(f"The {needed} has no sentence. Add the sentence.")
            return parse_act(self.act)
        except UserError as error:
            raise UserError(f"{self.where}: {error}" if self.where else error) from error


class HeldOut(NamedTuple):
    """A human sentence that is never trained on."""

    split: str  # "valid" or "test"
    act: str
    text: str
    template: str = ""  # The corpus's own template sentence for the act.


@dataclass
class Source:
    rows: list[Row] = field(default_factory=list)
    held_out: list[HeldOut] = field(default_factory=list)
    entities: list[dict[str, str]] = field(default_factory=list)  # A table of values.
    acts: list[str] = field(default_factory=list)  # To ask about. Without any, some are made up.
    keywords: dict[str, list[str]] = field(default_factory=dict)
    spellings: dict[str, str] = field(default_factory=dict)
    bots: dict[str, "Bot"] = field(default_factory=dict)  # To be written back, by format.
    rejections: list[tuple[str, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # What was read but could not be used, and why.
    is_corpus: bool = False
    language: str = ""  # If it is known; otherwise it is told from the sentences.
    header: list[str] = field(default_factory=list)  # Of the first sheet.
    columns: Choice = Choice()  # noqa: RUF009  Those of it that were read.

    def add(self, other: "Source") -> None:
        self.rows += other.rows
        self.held_out += other.held_out
        self.entities += other.entities
        self.acts += other.acts
        self.rejections += other.rejections
        self.keywords |= other.keywords
        self.spellings |= other.spellings
        self.bots = other.bots | self.bots
        if not self.header:
            self.header, self.columns = other.header, other.columns
        self.notes += other.notes
        self.is_corpus |= other.is_corpus


def slots_of(rows: Iterable[Row]) -> set[str]:
    slots: set[str] = set()
    for row in rows:
        with suppress(UserError):
            slots |= {slot.name for slot in row.parsed().slots}
    return slots


def cell_fault(cell: str) -> str:
    if cell == NO_VALUE:
        return "The cell's formula has no saved value. Open the file in a spreadsheet, and save it."
    return f"The cell shows the error {cell} Mend its formula." if cell in _CELL_ERRORS else ""
