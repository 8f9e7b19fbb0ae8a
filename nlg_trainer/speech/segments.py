"""Writes a take down with no prompt, and accounts for every stretch of speech in it.

Whisper can skip a sentence, or repeat one. Its attention shows which speech it has words for.
"""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import fmean
from typing import NamedTuple

import numpy as np

from nlg_trainer.speech.audio import MAX_TAKE_S, Samples
from nlg_trainer.speech.recogniser import FRAME_S, MIN_WINDOW_S, Heard, Memory, Recogniser
from nlg_trainer.speech.spoken import sound_key
from nlg_trainer.speech.voice import Stretch

MARGINS_S = 0.5, 1.0  # Kept before the first speech, and after the last.
RETRY_BELOW = -0.8  # Below this mean log probability, the full 30 s window is worth its time.
CELL_S = 1.5  # Speech is accounted for in cells of at most this.
MIN_ATTENTION = 0.15  # Of one token's attention, on a cell.
MIN_TOKENS_PER_S = 0.7  # Over a whole stretch.
BREATH_S, BREATH = 0.6, -1.5  # Speech that is shorter, and whose words are less likely, is none.
DIGIT_S = 0.5, 1.0  # How long one takes, said briskly or slowly.
_SLACK_S, _MAX_DEPTH = 0.1, 3
_REPEATED = re.compile(r"(?i)(?<!\w)([^\W\d].{5,120}?)[ ,.?!]+\1")
_LETTER = re.compile(r"[\w\ufffd]")  # A token may be only part of one.
_LOOP = re.compile(r"(?is)(.{1,120}?)(?:\1){3,}.*")


class Segment(NamedTuple):
    """Some of a take that Whisper heard in one go."""

    text: str
    heard: Heard
    audio: Memory
    seconds: float
    unheard: list[Stretch]  # Speech in it that the text may lack.


def segments_of(
    recogniser: Recogniser, samples: Samples, speech: Sequence[Stretch], guesses: Sequence[str]
) -> list[Segment]:
    """One, unless that skipped some speech."""
    cells = [cell for stretch in speech for cell in _cells(stretch)]
    return _Segmenter(recogniser, samples, guesses).of(cells, Stretch(0, math.inf), _MAX_DEPTH)


class _Segmenter(NamedTuple):
    recogniser: Recogniser
    samples: Samples
    guesses: Sequence[str]

    def of(self, cells: list[Stretch], within: Stretch, depth: int) -> list[Segment]:
        """What was skipped is heard on its own, and so is what lies on each side of it."""
        whole = self._segment(cells, within)
        runs = [list(run) for _, run in groupby(cells, whole.unheard.__contains__)]
        if len(runs) == 1 and whole.unheard and cells[1:]:
            runs = [cells[: len(cells) // 2], cells[len(cells) // 2 :]]
        if len(runs) == 1 or not depth:
            return [whole]
        cuts = [
            within.start,
            *((a[-1].end + b[0].start) / 2 for a, b in pairwise(runs)),
            within.end,
        ]
        bounds = [Stretch(*pair) for pair in pairwise(cuts)]
        parts = [
            p for run, own in zip(runs, bounds, strict=True) for p in self.of(run, own, depth - 1)
        ]
        parts = [part for part in parts if not _is_breath(part)]
        if (
            sum(_length(part.text) for part in parts) > _length(whole.text)
            or not whole.heard.is_whole
        ):
            return parts
        # Its words were there after all.
        return [whole._replace(unheard=[cell for part in parts for cell in part.unheard])]

    def _segment(self, cells: list[Stretch], within: Stretch) -> Segment:
        start = max(cells[0].start - MARGINS_S[0], within.start)
        samples = Stretch(start, min(cells[-1].end + MARGINS_S[1], within.end)).of(self.samples)
        recogniser, seconds = self.recogniser, sum(cell.end - cell.start for cell in cells)
        for window in (MIN_WINDOW_S, MAX_TAKE_S):
            audio = recogniser.listen(samples, window)
            heard = recogniser.decode(audio, "", self.guesses, seconds)
            text = recogniser.tokenizer.decode(heard.tokens).strip()
            is_sure = _certainty(heard) > RETRY_BELOW or seconds < BREATH_S
            if heard.is_whole and is_sure and not _REPEATED.search(text):
                break
        if not (heard.is_whole and any(map(str.isalnum, text))):
            kept = "" if heard.is_whole else _LOOP.sub(r"\1", text).strip(" ,")
            return Segment(kept, heard, audio, seconds, cells)
        frames = recogniser.align(audio, heard.tokens).numpy().copy()
        frames[0] /= 2  # The first token looks at the first speech, even if it skips that.
        spelt = (recogniser.tokenizer.decode([token]) for token in heard.tokens)
        attention = np.sum(list(map(_covered, spelt, frames)), axis=0)

        def share(cell: Stretch) -> float:
            first, last = (cell.start - start - _SLACK_S, cell.end - start + _SLACK_S)
            return float(np.sum(attention[max(round(first / FRAME_S), 0) : round(last / FRAME_S)]))

        sparse = [s for s in joined(cells) if share(s) < MIN_TOKENS_PER_S * (s.end - s.start)]
        unheard = [
            cell
            for cell in cells
            if share(cell) < MIN_ATTENTION or any(s.start <= cell.start < s.end for s in sparse)
        ]
        return Segment(text, heard, audio, seconds, unheard)


def joined(cells: Sequence[Stretch]) -> list[Stretch]:
    """Those that touch become one."""
    starts = (cell.start for cell in cells if all(cell.start != other.end for other in cells))
    ends = (cell.end for cell in cells if all(cell.end != other.start for other in cells))
    return list(map(Stretch, starts, ends))


def _covered(token: str, attention: np.ndarray) -> np.ndarray:
    """A mark covers no speech. “823” is attended to at its start, and goes on for three words."""
    covered: np.ndarray = attention * bool(_LETTER.search(token))
    for later in range(1, sum(map(str.isdigit, token))):
        for delay in (round(later * seconds / FRAME_S) for seconds in DIGIT_S):
            covered[delay:] += attention[: max(len(attention) - delay, 0)]
    return covered


def _cells(stretch: Stretch) -> Iterator[Stretch]:
    count = math.ceil((length := stretch.end - stretch.start) / CELL_S)
    edges = (stretch.start + length * i / count for i in range(count + 1))
    return (Stretch(*pair) for pair in pairwise(edges))


def _length(text: str) -> int:
    """In letters, as it is spoken."""
    return sum(4 if character.isdigit() else 1 for character in sound_key(text))


def _certainty(heard: Heard) -> float:
    return fmean(heard.log_probabilities or [-math.inf])


def _is_breath(segment: Segment) -> bool:
    return segment.seconds < BREATH_S and _certainty(segment.heard) < BREATH
