"""Finds where a transcript says an act's values in other words, and spells them as the act does.

A value goes in only where it sounds the same as what was heard, or where it sounds alike and
Whisper, listening again, finds it nearly as likely. Never over another known value.
"""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Indel

from nlg_trainer.acts.act import Act, Slot
from nlg_trainer.acts.values import find_values
from nlg_trainer.speech.spoken import digits, sound_key

MIN_SIMILARITY = 65  # In percent, between sound keys.
# How much less likely than the transcript a repair may be: nats a point of similarity over 60.
DOUBT_PER_POINT = 0.3
DOUBT_IN_DIGITS = 5.0
_PROPOSALS = 2
_WORD = re.compile(r"[£$€¥]?\w+(?:(?:[.,:](?=\d)|['’](?!s\b))\w+)*(?:\.m\b)?%?|&|['’]s\b")

Scorer = Callable[[Sequence[str]], list[float]]


class Repair(NamedTuple):
    start: int
    end: int
    value: str
    doubt_allowed: float = math.inf  # In nats. What sounds the same needs no second hearing.


def repairs(text: str, act: Act, known: Mapping[str, Sequence[str]], score: Scorer) -> list[Repair]:
    """Non-overlapping replacements, in order."""
    found = [span for span in find_values(text, act) if span.held.key in act.values]
    said, taken = {span.held.key for span in found}, [span[:2] for span in found]
    chosen = [
        Repair(start, end, act.values[held.key])
        for start, end, held in found
        if not held.form and sound_key(text[start:end]) == sound_key(act.values[held.key])
    ]
    unsure: list[list[Repair]] = []
    missing = [s for key, s in zip(act.keys, act.slots, strict=True) if key and key not in said]
    for slot in sorted(missing, key=lambda slot: -len(slot.value)):
        proposals = list(_proposals(text, slot, known.get(slot.name, ()), taken))
        if proposals and proposals[0].doubt_allowed == math.inf:
            chosen.append(proposals[0])
            taken.append(proposals[0][:2])
        elif proposals:
            unsure.append(proposals)
    if unsure:
        heard, *others = score([text, *(repaired(text, [p]) for group in unsure for p in group)])
        doubts = dict(
            zip((p for group in unsure for p in group), (heard - s for s in others), strict=True)
        )
        for group in unsure:
            free = [
                p for p in group if _is_free(p.start, p.end, taken) and doubts[p] <= p.doubt_allowed
            ]
            if free:
                chosen.append(min(free, key=doubts.__getitem__))
                taken.append(chosen[-1][:2])
    return sorted(chosen)


def repaired(text: str, changes: Sequence[Repair]) -> str:
    for start, end, value, _ in sorted(changes, reverse=True):
        text = (
            text[:start]
            + (value[0].upper() + value[1:] if start == 0 and value.islower() else value)
            + text[end:]
        )
    return text


def _proposals(
    text: str, slot: Slot, others: Sequence[str], taken: list[tuple[int, int]]
) -> Iterator[Repair]:
    """The runs of words that sound most like a value."""
    key, words = sound_key(slot.value), list(_WORD.finditer(text))
    longest = len(slot.value.split()) + len(digits(key)) + 3
    runs = [
        (first.start(), last.end())
        for i, first in enumerate(words)
        for last in words[i : i + longest]
        if _is_free(first.start(), last.end(), taken)
        and _is_whole_number(text, first.start(), last.end(), key)
    ]
    rated = [(fuzz.ratio(key, sound_key(text[start:end])), start, end) for start, end in runs]
    rated.sort(key=lambda run: (-run[0], run[2] - run[1]))
    rivals = [rival for other in others if (rival := sound_key(other)) != key]
    for similarity, start, end in rated[:_PROPOSALS]:
        heard = sound_key(text[start:end])
        if heard == key:
            yield Repair(start, end, slot.value)
            return
        if process.extractOne(heard, rivals, scorer=fuzz.ratio, score_cutoff=similarity):
            return
        if similarity >= MIN_SIMILARITY and digits(heard) == digits(key):
            yield Repair(start, end, slot.value, DOUBT_PER_POINT * (similarity - 60))
        elif _is_miscounted(heard, key):
            yield Repair(start, end, slot.value, DOUBT_IN_DIGITS)


def _is_miscounted(heard: str, key: str) -> bool:
    """Whisper loses count in a long number: it drops a digit, or says one twice."""
    return key.isdigit() and heard.isdigit() and len(key) >= 5 and Indel.distance(heard, key) == 1


def _is_free(start: int, end: int, taken: list[tuple[int, int]]) -> bool:
    return all(end <= left or right <= start for left, right in taken)


def _is_whole_number(text: str, start: int, end: int, key: str) -> bool:
    """“Two” is not said in “twenty-two”, nor “555” in “555-0142”."""
    before, after = re.search(r"\w+[- ]$", text[:start]), re.match(r"[- ]\w+", text[end:])
    joins_left = key[:1].isdigit() and before and _continues(before[0].strip(" -"), before[0][-1])
    joins_right = key[-1:].isdigit() and after and _continues(after[0].strip(" -"), after[0][0])
    return not (joins_left or joins_right)


def _continues(word: str, joint: str) -> bool:
    return sound_key(word).isdigit() and (joint == "-" or not word.isdigit())
