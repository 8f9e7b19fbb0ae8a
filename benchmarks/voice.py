"""The main job: teach a bot 12 lines, and suggest wordings for all its others.

    python -m benchmarks.voice valid|test|BOTS small|large [--learning]

BOTS is the folder of public Rasa bots that voices/README.md describes. `--learning` compares the
prompt, the fine-tune and both, after 0 to 25 phrasings. Runs are saved under results/voices, and
resume. A suggestion that has no label yet is counted apart: see labelling.py.
"""

import random
import sys
import tempfile
from collections import Counter
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import NamedTuple
from unittest import mock

import sacrebleu

from benchmarks.bots import PHRASINGS, Line, read_bots, record_of
from benchmarks.commands import RESULTS
from benchmarks.labelling import CHANGES, Labels, read_labels
from benchmarks.public_bots import read_public_bots
from nlg_trainer.exchange import importing
from nlg_trainer.formats.source import Row, Source
from nlg_trainer.project.project import Project
from nlg_trainer.project.records import Recipe
from nlg_trainer.research.results import Record, Run, collect
from nlg_trainer.teaching.background.models import Models
from nlg_trainer.teaching.background.worker import InlineWorker
from nlg_trainer.teaching.session import Session
from nlg_trainer.teaching.wants import SUGGESTIONS
from nlg_trainer.writers.pretrained import prompts

VOICES = Path(__file__).with_name("voices")
MOST_PHRASINGS = 25


class Setting(NamedTuple):
    phrasings: int = PHRASINGS
    learning: str = "both"  # Or "prompt", or "fine-tune".
    first_untaught: int = PHRASINGS
    wanted: int = SUGGESTIONS


LEARNING = [Setting(0, "prompt", MOST_PHRASINGS, 1)] + [
    Setting(phrasings, learning, MOST_PHRASINGS, 1)
    for phrasings in (5, PHRASINGS, MOST_PHRASINGS)
    for learning in ("prompt", "fine-tune", "both")
]


def taught_session(project: Project, lines: list[Line], writer: str, models: Models) -> Session:
    """Its phrasings have been judged."""
    session = Session(project, InlineWorker(models))
    session.set_recipe(Recipe(writer))
    session.teach([(line.act.blank(), line.said) for line in lines])
    session.find_missing(download=True)
    session.finish()
    return session


def create(path: Path, lines: list[Line]) -> Path:
    rows = [Row(line.act.type, str(line.act.blank()), line.plain) for line in lines]
    entities = [line.act.values for line in lines if line.act != line.act.blank()]
    importing.create(path, importing.preview(Source(rows, entities=entities)))
    return path


def run(bot: str, lines: list[Line], writer: str, setting: Setting, models: Models) -> list[Record]:
    untaught = lines[setting.first_untaught :]
    no_examples = mock.patch.object(prompts, "nearest", return_value=[])
    with (
        tempfile.TemporaryDirectory() as folder,
        Project.for_changes(create(Path(folder, "bot.nlg"), lines)) as project,
        no_examples if setting.learning == "fine-tune" else nullcontext(),
    ):
        session = taught_session(project, lines[: setting.phrasings], writer, models)
        if setting.learning != "prompt":
            session.learn_now()
            session.finish()
        for wanted in (1, setting.wanted):  # As in the window: one for each, and more on request.
            session.scheduler.later = {line.act: wanted for line in untaught}
            session.finish()
    suggested = {line: session.book.suggested(line.act.signature) for line in untaught}
    flagged = sum(bool(turn.flag) for turn in session.lesson.turns)
    return [record_of(bot, lines, suggested) | {"flagged": flagged}]


def figures(records: list[Record], labels: Labels) -> dict[str, object]:
    responses = [(record["bot"], one) for record in records for one in record["responses"]]
    marks = [
        [labels.get((bot, one["response"], w), "unlabelled") for w in one["suggested"][:3]]
        for bot, one in responses
    ]
    firsts = Counter(own[0] if own else "none" for own in marks)
    found = {
        "responses": len(marks),
        "shippable, %": round(100 * firsts["ok"] / len(marks), 1),
        "changed in meaning, %": round(100 * sum(map(firsts.__getitem__, CHANGES)) / len(marks), 1),
        "one of three, %": round(100 * fmean("ok" in own for own in marks), 1),
        "first suggestions": dict(firsts.most_common()),
        "phrasings flagged": sum(record["flagged"] for record in records),
    }
    if all(one["said"] for _, one in responses):
        said = [[one["said"] for _, one in responses]]
        first = [[*one["suggested"], one["plain"]][0] for _, one in responses]
        for name, texts in (
            ("BLEU", first),
            ("plain BLEU", [one["plain"] for _, one in responses]),
        ):
            found[name] = round(sacrebleu.corpus_bleu(texts, said).score, 1)
    return found


def main(split: str, writer: str, *options: str) -> None:
    if split in ("valid", "test"):
        bots = read_bots(VOICES / split)
        bots = {bot: random.Random(0).sample(own, len(own)) for bot, own in bots.items()}
    else:
        split, bots = "public", read_public_bots(Path(split))
    models = Models()
    for setting in LEARNING if "--learning" in options else [Setting()]:
        runs = [Run(b, partial(run, b, own, writer, setting, models)) for b, own in bots.items()]
        name = "-".join(map(str, (split, writer, *setting)))
        records = collect(runs, RESULTS / "voices" / name, lambda bot: None)
        labels = read_labels(VOICES / "labels" / f"{split}.tsv")
        print(*setting[:2], figures(records, labels), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
