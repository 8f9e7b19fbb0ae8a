"""What every writer does, and which one a project uses. Importing this imports no torch."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple, Protocol

from nlg_trainer import hub
from nlg_trainer.acts.act import Act
from nlg_trainer.acts.sentences import Sentence
from nlg_trainer.errors import UserError
from nlg_trainer.jobs import Job
from nlg_trainer.project.project import Project
from nlg_trainer.project.records import AUTO, Recipe
from nlg_trainer.wording.phrasebook import Phrasebook

LARGE_CORPUS = 1000  # Sentences. From more, an LSTM learns well, and in seconds.


class Architecture(StrEnum):
    TALLY_LSTM = "tally-lstm"
    CC_LSTM = "cc-lstm"
    SC_LSTM = "sc-lstm"
    DEEP_SC_LSTM = "deep-sc-lstm"
    ENC_DEC = "enc-dec"


class Candidate(NamedTuple):
    wording: str
    confidence: float  # From 0 to 1.


class TrainingRequest(NamedTuple):
    """What a writer is trained on."""

    book: Phrasebook
    start: bytes | None = None  # Weights to go on from.
    is_fine_tune: bool = False  # A fine-tune, as against a full training.
    validation: Sequence[Sentence] = ()  # For the papers' early stopping.


class WorseModelError(UserError):
    """Training gave weights that are worse than before, or not finite."""


class Writer(Protocol):
    made_by: str  # The label of its weights. Those with another are stale.
    has_own_words: bool  # Besides those of the project's sentences.

    def learn(self, request: TrainingRequest) -> Job[bytes]:
        """New weights, as safetensors. Empty if the writer is best as it was downloaded."""

    def propose(
        self, acts: Sequence[Act], book: Phrasebook, weights: bytes, attempt: int, wanted: int = 1
    ) -> Job[list[list[Candidate]]]:
        """Unchecked candidates for each act, best first: enough that `wanted` may pass the checks.

        Attempt 1 is for acts that attempt 0 failed.
        """

    def make_up_values(self, wordings: Mapping[str, str]) -> Job[dict[str, list[str]]]:
        """Sample values for some slots, each of which is given with a wording that has it."""


def architecture(project: Project) -> Architecture | None:
    """The project's LSTM; None if its writer is a pretrained one."""
    recipe = project.recipe
    if recipe.writer != AUTO:
        return Architecture(recipe.writer) if recipe.writer in list(Architecture) else None
    if recipe.is_paper:
        return Architecture.CC_LSTM
    is_large = project.is_corpus and project.sentence_count > LARGE_CORPUS
    return Architecture.TALLY_LSTM if is_large else None


def checked(recipe: Recipe) -> Recipe:
    """With a folder's path made absolute."""
    names = (AUTO, *hub.WRITERS, *Architecture)
    if recipe.is_paper and recipe.writer not in (AUTO, *Architecture):
        raise UserError(f"The paper's recipe is for an LSTM: {', '.join(Architecture)}.")
    if recipe.writer in names:
        return recipe
    if not (folder := Path(recipe.writer).expanduser()).is_dir():
        raise UserError(
            f"There is no model “{recipe.writer}”. Give a folder, or one of: {', '.join(names)}."
        )
    return Recipe(str(folder.resolve()), recipe.name, recipe.seed)
