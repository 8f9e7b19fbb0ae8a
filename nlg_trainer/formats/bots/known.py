"""The bot formats that there are."""

from collections.abc import Sequence
from pathlib import Path

from nlg_trainer.formats.bots.bot import Bot
from nlg_trainer.formats.bots.dialogflow import DialogflowCX, DialogflowES
from nlg_trainer.formats.bots.rasa import Rasa
from nlg_trainer.formats.bundles import read_bundle

# Files are of the first that claims them.
FORMATS: tuple[type[Bot], ...] = (DialogflowCX, DialogflowES, Rasa)


def read_bot(path: Path) -> Bot | None:
    """From a file, a folder or a zip."""

    def choose(names: Sequence[str]) -> list[str]:
        return next(filter(None, (kind.own_files(names) for kind in FORMATS)), [])

    bundle = read_bundle(path, choose)
    return next((kind(bundle) for kind in FORMATS if kind.own_files(list(bundle.files))), None)


def format_named(name: str) -> type[Bot]:
    return next(kind for kind in FORMATS if name == kind.NAME)
