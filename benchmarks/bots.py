"""Reads the model-written bots, on which the adapters are trained and the product is measured."""

import re
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from nlg_trainer.acts.act import Act, Kind, Slot, identifier
from nlg_trainer.acts.sentences import Origin, Sentence
from nlg_trainer.acts.wordings import fill, rekeyed
from nlg_trainer.wording.phrasebook import Phrasebook

PHRASINGS = 12
_WITH_VALUE = re.compile(r"\{([\w -]+)=([^{}]*)\}")


class Line(NamedTuple):
    act: Act
    plain: str
    said: str  # In the designer's voice.
    slip: str = ""  # In that voice too, but with another meaning.
    kind: str = ""  # Of slip: one of the judge's classes.
    depends: str = ""  # The slots whose values a narrow slip rests on.

    def filled(self, wording: str) -> str:
        return fill(wording, self.act.values) or wording


def read_rows(path: Path) -> list[dict[str, str]]:
    header, *rows = path.read_text(encoding="utf-8").splitlines()
    cells = (row.replace("\\n", "\n").split("\t") for row in rows)
    return [dict(zip(header.split("\t"), own, strict=True)) for own in cells]


def read_bot(path: Path) -> list[Line]:
    lines = []
    for row in read_rows(path):
        name, plain = row.pop("response", "line"), row.pop("plain")
        values = {identifier(slot): value.strip() for slot, value in _WITH_VALUE.findall(plain)}
        act = Act(name, tuple(Slot(slot, Kind.TEXT, value) for slot, value in values.items()))
        cells = row | {"plain": _WITH_VALUE.sub(r"{\1}", plain)}
        lines.append(Line(act, **{name: rekeyed(cell, {}) for name, cell in cells.items()}))
    return lines


def phrasebook(lines: list[Line], taught: int) -> Phrasebook:
    """A bot whose first few lines have been taught."""
    sentences = [Sentence.of(line.act.blank(), line.plain, Origin.TEMPLATE) for line in lines]
    sentences += [Sentence.of(line.act.blank(), line.said) for line in lines[:taught]]
    return Phrasebook(replace(sentence, id=i) for i, sentence in enumerate(sentences))


def read_bots(folder: Path) -> dict[str, list[Line]]:
    return {path.stem: read_bot(path) for path in sorted(folder.glob("*.tsv"))}


def record_of(bot: str, lines: list[Line], suggested: dict[Line, list[str]]) -> dict[str, object]:
    """Suggestions as they are saved, with the first few lines to show the voice."""
    return {
        "bot": bot,
        "voice": [(line.plain, line.said) for line in lines[:PHRASINGS]],
        "responses": [
            {"response": line.act.type, "plain": line.plain, "said": line.said, "suggested": own}
            for line, own in suggested.items()
        ],
    }
