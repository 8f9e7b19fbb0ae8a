"""What the adapters learn from: model-written bots, and the training sentences of two corpora."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from benchmarks.bots import Line, read_bots
from nlg_trainer.acts.act import Act, Kind
from nlg_trainer.acts.sentences import Origin, Sentence
from nlg_trainer.acts.wordings import fill, readout, rekeyed
from nlg_trainer.checks.literal import LiteralChecks, slot_problem
from nlg_trainer.formats import rnnlg
from nlg_trainer.formats.sheets import read_sheet
from nlg_trainer.formats.source import Row
from nlg_trainer.wording.phrasebook import Phrasebook
from nlg_trainer.writers.pretrained.prompts import MAX_EXAMPLES, Example

BOTS = read_bots(Path(__file__).with_name("voices"))
LEFT_OUT = ("Banks", "Buses", "Homes", "Music")  # Of all training, to be tested on.

Labelled = tuple[str, str, str]  # A plain wording and a sentence, with values; and the class.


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


def _drawn(turns: Sequence[Turn], count: int, rng: random.Random) -> list[Turn]:
    """Rare signatures are drawn more often than they occur."""
    sizes = defaultdict(int)
    for turn in turns:
        sizes[turn.act.signature] += 1
    return sorted(turns, key=lambda t: rng.expovariate(sizes[t.act.signature] ** -0.6))[:count]


def documents(corpus: Sequence[Sequence[Turn]], rng: random.Random) -> list[list[Example]]:
    """Each is in one voice. One in three of a corpus's has acts in place of plain wordings."""
    found = []
    for lines in BOTS.values():
        examples = rng.sample([Example(line.plain, line.said) for line in lines], len(lines))
        found += [examples[i : i + MAX_EXAMPLES] for i in range(0, len(lines), MAX_EXAMPLES)]
    for turns in corpus:
        for has_templates in (True, True, False):
            drawn = _drawn(turns, 8, rng)
            found.append(
                [Example(t.plain if has_templates else readout(t.act), t.said) for t in drawn]
            )
    return rng.sample(found, len(found))


def bot_pairs(lines: Sequence[Line], rng: random.Random) -> Iterator[Labelled]:
    """Each line with its rewrite and its slip, and some that are made of two lines."""
    for line in lines:
        plain, said, slip = map(line.filled, line[1:4])
        other = rng.choice([one for one in lines if one is not line])
        their_plain, their_said = map(other.filled, other[1:3])
        yield from ((plain, said, "same"), (plain, slip, line.kind))
        yield from rng.choice(
            [
                [(said, plain, "same"), (said, slip, line.kind)],
                [(f"{plain} {their_plain}", f"{said} {their_said}", "same")],
                [(plain, f"{said} {their_said}", "adds")] * (len(their_plain) > 30),
                [(f"{plain} {their_plain}", rng.choice([said, their_said]), "drops")]
                * (min(len(plain), len(their_plain)) > 30),
                [(plain, their_said, "topic")] * (not other.act.slots),
                [],
            ]
        )


def corpus_pairs(turns: Sequence[Turn], count: int, rng: random.Random) -> Iterator[Labelled]:
    """A human sentence beside its own plain wording, and beside that of a neighbouring act."""
    kinds = list({turn.act.signature: turn for turn in turns}.values())
    for turn in _drawn(turns, count, rng):
        by_class = defaultdict(list)
        for other in kinds:
            if label := _difference(turn.act, other.act):
                by_class[label].append((other, turn.said))
        keys = [key for key in turn.act.values if "#" not in key and f"{key}#2" not in turn.said]
        if len(keys) > 1 and rng.random() < 0.3:
            a, b = rng.sample(keys, 2)
            by_class["roles"].append((turn, rekeyed(turn.said, {a: b, b: a})))
        cases = [(turn, turn.said, "same")]
        if by_class:
            label = rng.choices(list(by_class), [1 + 2 * (c == "reverses") for c in by_class])[0]
            cases.append((*rng.choice(by_class[label]), label))
        has_template = rng.random() > 0.2
        for other, said, label in cases:
            values = other.act.values | turn.act.values
            plain = fill(other.plain if has_template else readout(other.act), values)
            if plain and (text := fill(said, values)):
                yield plain, text, label


def _difference(act: Act, other: Act) -> str:
    """How a sentence for `act` fails `other`, where the two have the same values to say."""
    if act.values.keys() != other.values.keys():
        return ""
    own, theirs = set(act.facts) - set(other.facts), set(other.facts) - set(act.facts)
    if act.type != other.type:
        is_denial = ("no_match" in act.type) != ("no_match" in other.type)
        return "reverses" if is_denial else "" if act.values or act.several else "topic"
    if len(own) == len(theirs) == 1:
        slots, kinds = map(set, zip(*own, *theirs, strict=True))
        return "reverses" if len(slots) == 1 and kinds == {Kind.YES, Kind.NO} else "topic"
    return {(1, 0): "adds", (0, 1): "drops"}.get((len(own), len(theirs)), "")
