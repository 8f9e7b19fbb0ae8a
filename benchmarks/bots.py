"""Reads the model-written bots, on which the adapters are trained and the product is measured."""

import re
from pathlib import Path
from typing import NamedTuple

from nlg_trainer.acts.act import Act, Kind, Slot, identifier
from nlg_trainer.acts.wordings import fill

_WITH_VALUE = re.compile(r"\{([\w -]+)=([^{}]*)\}")


class Line(NamedTuple):
    act: Act
    plain: str
    said: str  # In the designer's voice.
    slip: str  # In that voice too, but with another meaning.
    kind: str  # Of slip: one of the judge's classes.

    def filled(self, wording: str) -> str:
        return fill(wording, self.act.values) or wording


def read_bot(path: Path) -> list[Line]:
    lines = []
    for row in path.read_text(encoding="utf-8").splitlines()[1:]:
        name, plain, said, slip, kind = (cell.replace("\\n", "\n") for cell in row.split("\t"))
        values = {identifier(slot): value.strip() for slot, value in _WITH_VALUE.findall(plain)}
        act = Act(name, tuple(Slot(slot, Kind.TEXT, value) for slot, value in values.items()))
        lines.append(Line(act, _WITH_VALUE.sub(r"{\1}", plain), said, slip, kind))
    return lines


def read_bots(folder: Path) -> dict[str, list[Line]]:
    return {path.stem: read_bot(path) for path in sorted(folder.glob("*.tsv"))}
