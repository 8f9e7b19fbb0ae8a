"""What the checks can say of a sentence, and what follows from it."""

from enum import StrEnum
from typing import NamedTuple


class Verdict(StrEnum):
    SAME = "same"
    ADDS = "adds"  # It says all that the plain wording does, and more.
    DIFFERS = "differs"


class Ruling(NamedTuple):
    verdict: Verdict
    reason: str = ""
    sameness: float = 0.0  # The judge's probability that the meaning is the same.


# The judge's classes, in the order of its outputs.
CLASSES = {
    "same": (Verdict.SAME, ""),
    "adds": (Verdict.ADDS, "seems to add a claim to"),
    "tone": (Verdict.ADDS, "has a tone that may not suit"),
    "drops": (Verdict.DIFFERS, "seems to leave out part of"),
    "topic": (Verdict.DIFFERS, "seems to speak of something other than"),
    "mood": (Verdict.DIFFERS, "seems to turn a question into a statement, or the reverse, in"),
    "roles": (Verdict.DIFFERS, "seems to swap who or what does something in"),
    "time": (Verdict.DIFFERS, "seems to change the time or the certainty of"),
    "reverses": (Verdict.DIFFERS, "seems to say the opposite of"),
}
