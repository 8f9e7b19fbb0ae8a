"""What every reader returns."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from nlg_trainer.acts.act import Act, parse_act
from nlg_trainer.acts.sentences import Origin, Sentence, Status
from nlg_trainer.acts.wordings import MAX_SENTENCE_CHARACTERS
from nlg_trainer.errors import UserError

MAX_FILE_BYTES = 100_000_000
MAX_ROWS = 500_000


class Row(NamedTuple):
    where: str  # For messages: "templates.csv, row 14".
    act: str
    text: str
    origin: Origin = Origin.TEMPLATE
    status: Status | None = None  # Where a sheet, or another project, gives one.
    stored: Sentence | None = None  # From another project, which has checked it.
    response: str = ""  # The name that the row had in place of an act.
    name: str = ""  # Of its response, where it has that as well as an act.
    is_copy: bool = False  # Marked as approved, in a sheet that does not say where it came from.
    reach: str = ""  # As an exported sheet has it: `key=value; …`.
    number: int = 0  # In a sheet.

    def parsed(self) -> Act:
        """The row's act. Raises an error that names the row if the row can't be used at all."""
        try:
            if not self.act.strip():
                raise UserError("There is a sentence but no act. Add the act.")
            if len(self.text) > MAX_SENTENCE_CHARACTERS:
                raise UserError(
                    f"The sentence is over {MAX_SENTENCE_CHARACTERS:,} characters long. Shorten it."
                )
            if not self.text.strip():
                raise UserError("There is an act but no sentence. Add the sentence.")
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
    documents: dict[str, str] = field(default_factory=dict)  # Files that an export adds to.
    rejections: list[tuple[str, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # What was read but could not be used, and why.
    is_corpus: bool = False
    language: str = ""  # If it is known; otherwise it is told from the sentences.

    def add(self, other: "Source") -> None:
        self.rows += other.rows
        self.held_out += other.held_out
        self.entities += other.entities
        self.acts += other.acts
        self.rejections += other.rejections
        self.keywords |= other.keywords
        self.spellings |= other.spellings
        self.documents |= other.documents
        self.notes += other.notes
        self.is_corpus |= other.is_corpus


def check_size(path: Path) -> None:
    try:
        size = path.stat().st_size
    except OSError as error:
        raise UserError(f"Can't read {path}: {error.strerror}. Check the name.") from error
    if size > MAX_FILE_BYTES:
        raise UserError(
            f"{path.name} is over {MAX_FILE_BYTES // 10**6} MB. Split it into smaller files."
        )


def read_text(path: Path) -> str:
    check_size(path)
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise UserError(
            f"{path.name} is not UTF-8 text. Save it again as UTF-8 (in Excel: “CSV UTF-8”, "
            "or .xlsx)."
        ) from error
    except OSError as error:
        raise UserError(f"Can't read {path}: {error.strerror}. Check the name.") from error
