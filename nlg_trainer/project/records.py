"""The things that a project stores, besides sentences. Their fields are part of the file format."""

from enum import StrEnum

import msgspec
from msgspec import Struct

from nlg_trainer.acts.sentences import Sentence, Status

AUTO = "auto"


class Request(StrEnum):
    """The bandit's arms: Skip, AskDictation and AskTranscription in Riou et al. 2017."""

    SKIP = "skip"
    DICTATE = "dictate"
    TYPE = "type"


class Answer(StrEnum):
    SKIPPED = "skipped"  # The designer was not asked.
    PASSED = "passed"
    ACCEPTED = "accepted"
    DICTATED = "dictated"
    CORRECTED = "corrected"  # Dictated, then edited: the paper's transcription.
    TYPED = "typed"
    REJECTED = "rejected"  # The suggestion, for good.
    IMPOSSIBLE = "impossible"  # The act was put together by the app, and makes no sense.


class Policy(StrEnum):
    CONTEXTUAL = "contextual"
    EXP3 = "exp3"
    DICTATE = "dictate"
    TYPE = "type"


class RecipeName(StrEnum):
    DEFAULT = "default"
    PAPER = "paper"  # The method as printed, with no checks: the baseline of every comparison.


class Recipe(Struct, frozen=True):
    """What `train` was last asked for."""

    writer: str = AUTO  # Or `small`, `large`, a folder, or the name of an LSTM.
    name: RecipeName = RecipeName.DEFAULT
    seed: int = 0

    @property
    def is_paper(self) -> bool:
        return self.name is RecipeName.PAPER


class Style(Struct, frozen=True):
    """Rules that every suggestion keeps."""

    banned: tuple[str, ...] = ()
    spellings: tuple[str, ...] = ()  # Written so, whatever the case, spaces and hyphens.
    max_characters: int = 0  # No limit.
    emoji: bool = True


class Settings(Struct, frozen=True):
    policy: Policy = Policy.CONTEXTUAL
    alpha: float = 0.3  # 0 minds only the designer's effort; 1, only what is learned.
    normalised_cost: bool = False
    update_every: int = 3  # Phrasings between fine-tunes.
    bandit_every: int = 1  # Turns between updates of the bandit. The paper has 400.
    seed: int = 0
    variants: int = 1  # Wordings that each response should get.
    style: Style = Style()


class Context(Struct, frozen=True):
    """What is known of an act before anything is asked."""

    confidence: float = 0.0  # From 0 to 1: how sure the writer is of its suggestion.
    coverage: int = 0  # Phrasings for the act's signature.
    words: int = 0  # In the utterance.
    value_words: int = 0  # In the act's values: each is a chance to mishear.
    wer: float = 0.0
    voice: int = 0  # Wordings that show the designer's voice. A corpus has no one voice.
    rework: float = 0.0  # The chance that, if it is skipped, it has to be phrased after all.


class Prompt(Struct, frozen=True):
    """An act on screen, waiting for its answer."""

    act: str
    utterance: str
    template: str
    request: Request | None  # None if the designer chose the act.
    probabilities: dict[Request, float]
    context: Context
    version: int  # Of the model that made the utterance.
    wording: str = ""  # Of the utterance.
    status: Status = Status.SUGGESTED
    is_review: bool = False  # It is shown in the quick review.


class Draft(Struct, frozen=True):
    text: str = ""
    transcript: str | None = None  # What Whisper heard in the last take.
    takes: int = 0


class Turn(Struct, frozen=True):
    prompt: Prompt
    answer: Answer
    draft: Draft
    cost: float  # In the paper's units.
    seconds: float
    gain: float
    loss: float
    sentence: int | None = None  # The id of the phrasing that it added.
    flag: str | None = None
    word_errors: tuple[int, int] = (0, 0)  # Errors and words, where a transcript was judged.
    # BLEU counts of the utterance, and of the template, against the answer.
    counts: tuple[tuple[tuple[int, ...], tuple[int, ...], int], ...] = ()


class Version(Struct, frozen=True):
    """The result of a training. Its weights may have been thinned out since; this summary stays."""

    id: int = 0
    revision: int = 0  # Of the sentences that it learned from.
    base: int | None = None  # The version that fine-tunes start from; 0 for this one.
    trained: bool = False  # False for the templates alone.
    phrasings: int = 0
    turns: int = 0
    scores: dict[str, float] = {}  # On held-out references.
    latest: int = 0  # The id of the last sentence that it could learn from.
    made_by: str = ""  # The model and method that the weights are for.
    checksum: int = 0  # Of the weights, by CRC-32.


class Suggestions(Struct, frozen=True):
    """A signature's checked wordings, best first, and what they were made from."""

    wordings: list[str]
    confidence: float
    asked_for: int  # So many were wanted; fewer may have passed.
    version: int
    revision: int
    latest: int  # The id of the last sentence that the writer could see.


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def as_row(sentence: Sentence) -> tuple[object, ...]:
    stored = msgspec.structs.asdict(sentence)
    return tuple((stored | {"reach": as_json(sentence.reach), "id": sentence.id or None}).values())
