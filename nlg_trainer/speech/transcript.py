"""The result of a dictation."""

from enum import StrEnum
from typing import NamedTuple


class Mark(StrEnum):
    REPAIRED = "repaired"  # Respelt as the act has it.
    DOUBTFUL = "doubtful"


class Marked(NamedTuple):
    start: int
    end: int
    mark: Mark


class Transcript(NamedTuple):
    text: str  # Empty if there was no speech.
    missing: list[str]  # The slots whose values were not heard.
    marks: tuple[Marked, ...] = ()
