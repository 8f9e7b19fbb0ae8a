"""NLG Trainer's headless core. `Generator` and `UserError` are its public Python API."""

from typing import TYPE_CHECKING

from nlg_trainer.errors import UserError

if TYPE_CHECKING:
    from nlg_trainer.wording.generator import Generator

__all__ = ["Generator", "UserError"]


def __getattr__(name: str) -> object:
    """Import the generator on first use, so that `nlg-trainer --help` stays instant."""
    if name != "Generator":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from nlg_trainer.wording.generator import Generator

    return Generator
