"""Two sets of settings for the same networks: the papers' method, and the best that we can do."""

from typing import NamedTuple


class Settings(NamedTuple):
    hidden: int
    dropout: float
    batch: int
    learning_rate: float
    weight_decay: float


DEFAULT = Settings(hidden=128, dropout=0.25, batch=32, learning_rate=0.004, weight_decay=0.05)
# Its learning rate is for one sentence a step.
PAPER = Settings(hidden=80, dropout=0.0, batch=32, learning_rate=0.15, weight_decay=1e-5)
