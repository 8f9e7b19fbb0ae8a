"""A sentence of a project, and what is known of it."""

import zlib
from enum import StrEnum

from msgspec import Struct

from nlg_trainer.acts.act import Act
from nlg_trainer.acts.values import Reach, wording_of


class Origin(StrEnum):
    TEMPLATE = "template"
    CORPUS = "corpus"  # A human sentence that came with a corpus.
    TAUGHT = "taught"  # The designer's phrasing, or a suggestion that they approved.


class Status(StrEnum):
    TEMPLATE = "template"
    TAUGHT = "taught"
    APPROVED = "approved"
    PLAIN = "plain"  # Whole templates, one after another.
    SUGGESTED = "suggested"
    FLAGGED = "flagged"
    REJECTED = "rejected"

    @property
    def ships(self) -> bool:
        return self not in (Status.SUGGESTED, Status.FLAGGED, Status.REJECTED)


class Sentence(Struct, frozen=True):
    act: str
    text: str  # Exactly as it was given.
    origin: Origin
    signature: str
    wording: str
    status: Status
    reach: Reach = {}
    reason: str = ""  # Why it is flagged, or kept to its reach.
    is_settled: bool = True  # False while it waits for the judge.
    vouched: bool = False  # The designer overruled the checks.
    id: int = 0

    @property
    def identity(self) -> tuple[object, ...]:
        """What it shares with the sentences that are one wording to the designer."""
        return self.signature, self.wording, self.origin is Origin.TEMPLATE, *self.reach.values()

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.signature, self.wording)

    @classmethod
    def of(
        cls, act: Act, text: str, origin: Origin = Origin.TAUGHT, *, is_english: bool = True
    ) -> "Sentence":
        """Not yet checked. Only a phrasing is for the judge: a template defines its act."""
        wording, reach = wording_of(text, act, is_english=is_english)
        if origin is Origin.TEMPLATE:
            return cls(str(act), text, origin, act.signature, wording, Status.TEMPLATE)
        is_settled = origin is Origin.CORPUS
        return cls(
            str(act), text, origin, act.signature, wording, Status.TAUGHT, reach, "", is_settled
        )


def fingerprint(*texts: str) -> str:
    """Tells a wording from a project's others, without giving it away."""
    return f"{zlib.crc32(' '.join(texts).encode(errors='replace')):08x}"
