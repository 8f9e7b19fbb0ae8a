"""What the adapters learn from: model-written bots, and the training sentences of two corpora."""

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from benchmarks.bots import Line, read_bots
from benchmarks.labelling import read_labels
from nlg_trainer.acts.act import Act
from nlg_trainer.acts.sentences import Origin, Sentence
from nlg_trainer.acts.wordings import readout
from nlg_trainer.checks.literal import LiteralChecks, slot_problem
from nlg_trainer.formats import rnnlg
from nlg_trainer.formats.sheets import read_sheet
from nlg_trainer.formats.source import Row
from nlg_trainer.wording.phrasebook import Phrasebook
from nlg_trainer.writers.pretrained.prompts import Example

HERE = Path(__file__).parent
DARING, FAITHFUL, UNSEEN, LATER = (
    read_bots(HERE / name) for name in ("daring", "faithful", "unseen", "later")
)
PAIRS = [line for lines in read_bots(HERE / "pairs").values() for line in lines]
DOCUMENT = 18  # Lines, at most.
LEFT_OUT = ("Banks", "Buses", "Homes", "Music")  # Of all training, to be tested on.


class Turn(NamedTuple):
    act: Act
    plain: str
    said: str


def services(sgd: Path) -> list[list[Turn]]:
    return [
        _turns(read_sheet(f / "templates.csv").rows, read_sheet(f / "phrasings.csv").rows)
        for f in sorted(sgd.iterdir())
        if f.is_dir() and not f.name.startswith(LEFT_OUT)
    ]


def domains(corpora: Path) -> list[list[Turn]]:
    splits = (rnnlg.read_file(path).rows for path in sorted(corpora.glob("*/train.json")))
    return [
        _turns(*([r for r in rows if r.origin is o] for o in (Origin.TEMPLATE, Origin.CORPUS)))
        for rows in splits
    ]


def _turns(templates: Sequence[Row], phrasings: Sequence[Row]) -> list[Turn]:
    """Those that pass the literal checks."""
    read = ((row.parsed(), Sentence.of(row.parsed(), row.text, row.origin)) for row in templates)
    sound = (template for act, template in read if not slot_problem(template.wording, act))
    book = Phrasebook(replace(template, id=i) for i, template in enumerate(sound))
    checks, turns = LiteralChecks(book), []
    for row in (row for row in phrasings if row.text):
        sentence, plain = Sentence.of(act := row.parsed(), row.text), book.plain(act)
        if plain and not sentence.reach and not checks.problem(sentence.wording, act):
            turns.append(Turn(act, plain.wording, sentence.wording))
    return turns


def drawn(turns: Sequence[Turn], count: int, rng: random.Random) -> list[Turn]:
    """Rare signatures are drawn more often than they occur."""
    sizes = defaultdict(int)
    for turn in turns:
        sizes[turn.act.signature] += 1
    return sorted(turns, key=lambda t: rng.expovariate(sizes[t.act.signature] ** -0.6))[:count]


def documents(
    bots: Iterable[Sequence[Line]], corpus: Sequence[Sequence[Turn]], rng: random.Random
) -> list[tuple[list[Example], int]]:
    """Each is in one voice, and comes with the first of its examples that is learned from.

    That is not a bot's first, so that an empty prompt gets the corpus's neutral voice. One in three
    of the corpus's documents has acts in place of plain wordings.
    """
    found = []
    for lines in bots:
        examples = rng.sample([Example(line.plain, line.said) for line in lines], len(lines))
        count = math.ceil(len(lines) / DOCUMENT)
        found += [(examples[i::count], 1) for i in range(count)]
    for turns in corpus:
        for has_templates in (True, True, False):
            some = drawn(turns, 8, rng)
            found.append(
                ([Example(t.plain if has_templates else readout(t.act), t.said) for t in some], 0)
            )
    return rng.sample(found, len(found))


def labelled(*names: str) -> dict[str, dict[Line, dict[str, str]]]:
    """The writers' own candidates for some lines of some bots, each with its label."""
    found = defaultdict(lambda: defaultdict(dict))
    lines = {(bot, line.act.type): line for bot, own in (UNSEEN | LATER).items() for line in own}
    for name in names:
        for (bot, response, wording), label in read_labels(HERE / "labels" / f"{name}.tsv").items():
            found[bot][lines[bot, response]][wording] = label
    return found
