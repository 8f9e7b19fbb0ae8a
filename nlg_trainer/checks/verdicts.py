"""What the checks can say of a sentence, and what follows from it."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

MIN_P_SAME_PHRASING = 0.5  # The probability at which the designer's word is taken for it.
MIN_P_SAME_SUGGESTION = 0.88  # What a model wrote is held to more.
MIN_P_FLUENT = 0.4
MIN_P_TO_FLAG = 0.7  # To flag what the designer wrote. With less, the judge only has a doubt.


class Verdict(StrEnum):
    SAME = "same"
    ADDS = "adds"  # It says all that the plain wording does, and more.
    DIFFERS = "differs"


class Ruling(NamedTuple):
    verdict: Verdict
    reason: str = ""
    depends_on: tuple[str, ...] = ()  # The keys, if it is right for these values but not for all.
    is_doubt: bool = False  # It probably differs, but that is not sure enough to flag it.


# The judge's classes, in the order of its outputs.
CLASSES = {
    "same": (Verdict.SAME, ""),
    "clumsy": (Verdict.SAME, ""),
    "narrow": (Verdict.ADDS, "suits only some values of"),
    "adds": (Verdict.ADDS, "seems to add a claim to"),
    "tone": (Verdict.ADDS, "has a tone that may not suit"),
    "drops": (Verdict.DIFFERS, "seems to leave out part of"),
    "topic": (Verdict.DIFFERS, "seems to speak of something other than"),
    "mood": (Verdict.DIFFERS, "seems to turn a question into a statement, or the reverse, in"),
    "roles": (Verdict.DIFFERS, "seems to swap who or what does something in"),
    "time": (Verdict.DIFFERS, "seems to change the time or the certainty of"),
    "reverses": (Verdict.DIFFERS, "seems to say the opposite of"),
}


class Opinion(NamedTuple):
    """The judge's, of one sentence beside one plain wording."""

    chances: Mapping[str, float]  # By class.

    def of(self, verdict: Verdict) -> float:
        return sum(p for name, p in self.chances.items() if CLASSES[name][0] is verdict)

    @property
    def is_sure(self) -> bool:
        """Whether it is fit to be suggested: very probably true, and probably well put."""
        return (
            self.of(Verdict.SAME) >= MIN_P_SAME_SUGGESTION and self.chances["same"] >= MIN_P_FLUENT
        )

    @property
    def verdict(self) -> Verdict:
        if self.of(Verdict.SAME) >= MIN_P_SAME_PHRASING:
            return Verdict.SAME
        return max(Verdict.ADDS, Verdict.DIFFERS, key=self.of)

    @property
    def fault(self) -> str:
        """The likeliest class that has its verdict."""
        own = (name for name in self.chances if CLASSES[name][0] is self.verdict)
        return max(own, key=self.chances.__getitem__)
