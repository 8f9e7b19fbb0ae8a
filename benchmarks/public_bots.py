"""Reads public Rasa bots, with model-written phrasings of a dozen responses of each."""

import random
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from benchmarks.bots import PHRASINGS, Line
from nlg_trainer.acts.act import parse_act
from nlg_trainer.acts.sentences import Origin, Sentence
from nlg_trainer.errors import UserError
from nlg_trainer.exchange.phrasings import act_for
from nlg_trainer.exchange.sources import read_sources
from nlg_trainer.formats.sheets import read_sheet
from nlg_trainer.wording.phrasebook import Phrasebook

UNTAUGHT = 36  # Drawn from each bot, at most.
PHRASED = Path(__file__).with_name("voices") / "public"


def read_public_bots(folder: Path) -> dict[str, list[Line]]:
    """In each, the lines that have a phrasing come first."""
    sheets = {path.stem: path for path in sorted(PHRASED.glob("*.tsv"))}
    sheets["financial"] = folder / "financial-phrasings.csv"
    return {
        bot: _lines([*folder.glob(f"{bot}.yml"), *sorted(folder.glob(f"{bot}/**/*.yml"))], sheet)
        for bot, sheet in sheets.items()
    }


def _lines(files: list[Path], sheet: Path) -> list[Line]:
    templates: dict[str, Sentence] = {}
    for path in (path for path in files if path.stem != "squad"):  # That is a quiz's answers.
        with suppress(UserError):  # It has no responses.
            for row in read_sources([path]).rows:
                template = Sentence.of(act := row.parsed(), row.text, Origin.TEMPLATE)
                templates.setdefault(act.type, replace(template, id=len(templates)))
    book, said = Phrasebook(templates.values()), {}
    for row in read_sheet(sheet, Origin.TAUGHT).rows[:PHRASINGS]:
        act = act_for(row, book)
        said[act.type] = Sentence.of(act, row.text.replace("\\n", "\n")).wording
    lines = {k: Line(parse_act(t.act), t.wording, said.get(k, "")) for k, t in templates.items()}
    untaught = [line for line in lines.values() if not line.said]
    drawn = random.Random(0).sample(untaught, min(UNTAUGHT, len(untaught)))
    return [*map(lines.__getitem__, said), *drawn]
