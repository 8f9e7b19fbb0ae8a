"""Two sets of settings for the same code: the papers' method, and the best that we can do."""

from dataclasses import dataclass
from enum import StrEnum


class Architecture(StrEnum):
    TALLY_LSTM = "tally-lstm"
    CC_LSTM = "cc-lstm"
    SC_LSTM = "sc-lstm"
    DEEP_SC_LSTM = "deep-sc-lstm"
    ENC_DEC = "enc-dec"


class RecipeName(StrEnum):
    DEFAULT = "default"
    PAPER = "paper"


class Device(StrEnum):
    AUTO = "auto"
    CPU = "cpu"
    CUDA = "cuda"
    MPS = "mps"


@dataclass(frozen=True)
class Recipe:
    architecture: Architecture = Architecture.TALLY_LSTM
    # Whether to learn only from true sentences, in phrases, and decode under constraints.
    truthful: bool = True
    hidden: int = 128
    dropout: float = 0.25
    batch: int = 32
    learning_rate: float = 0.003
    weight_decay: float = 0.05
    seed: int = 0

    @classmethod
    def named(
        cls, name: RecipeName, architecture: Architecture | None = None, seed: int = 0
    ) -> "Recipe":
        if name is RecipeName.DEFAULT:
            return cls(architecture or Architecture.TALLY_LSTM, seed=seed)
        return cls(
            architecture or Architecture.CC_LSTM,
            truthful=False,
            hidden=80,
            dropout=0.0,
            batch=32,
            learning_rate=0.15,  # For one sentence a step.
            weight_decay=1e-5,
            seed=seed,
        )
