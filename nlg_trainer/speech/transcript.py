"""What dictation is told of a take beforehand, and what it makes of it."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from nlg_trainer.acts.act import Act
from nlg_trainer.speech.voice import Stretch


class Expected(NamedTuple):
    act: Act
    known: Mapping[str, Sequence[str]] = {}  # The project's values, by slot.
    words: Sequence[str] = ()  # That the designer and their bot use.
    guesses: Sequence[str] = ()  # Likely wordings, which only save time.


class Mark(StrEnum):
    REPAIRED = "repaired"  # Respelt as the act or the designer has it.
    DOUBTFUL = "doubtful"


class Marked(NamedTuple):
    start: int
    end: int
    mark: Mark
    heard: str


class Transcript(NamedTuple):
    text: str
    missing: list[str]  # The slots whose values were not heard.
    marks: tuple[Marked, ...] = ()
    unheard: tuple[Stretch, ...] = ()  # Speech that the text may lack.

    @property
    def warning(self) -> str:
        times = " and ".join(f"from {start:.1f} to {end:.1f} s" for start, end in self.unheard)
        return times and f"I could not make out what you said {times}."
