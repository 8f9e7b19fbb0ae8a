"""The main job on model-written bots: teach 12 lines, and suggest wordings for all the others.

    python -m benchmarks.voice valid|test small|large

Each bot's suggestions are saved under results/voices, to be read and labelled. Runs resume.
"""

import random
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import fmean

import sacrebleu

from benchmarks.bots import Line, read_bots
from benchmarks.commands import RESULTS, timed
from nlg_trainer.exchange import importing
from nlg_trainer.formats.source import Row, Source
from nlg_trainer.project.project import Project
from nlg_trainer.project.records import Recipe
from nlg_trainer.research import results
from nlg_trainer.research.results import Record, Run
from nlg_trainer.teaching.models import Models
from nlg_trainer.teaching.session import Session
from nlg_trainer.teaching.worker import InlineWorker

PHRASINGS = 12


def taught(name: str, lines: list[Line], writer: str, models: Models) -> list[Record]:
    lines = random.Random(0).sample(lines, len(lines))
    given, untaught = lines[:PHRASINGS], lines[PHRASINGS:]
    rows = [Row(name, str(line.act.blank()), line.plain) for line in lines]
    source = Source(rows, entities=[line.act.values for line in lines])
    with tempfile.TemporaryDirectory() as folder:
        importing.create(path := Path(folder, "bot.nlg"), importing.preview(source))
        with Project.for_changes(path) as project:
            session = Session(project, InlineWorker(models))
            session.set_recipe(Recipe(writer))
            session.teach([(line.act.blank(), line.said) for line in given])
            session.find_missing(download=True)
            session.finish()
            session.learn_now()
            tuning_s = timed(session.finish)[1]
            session.want((line.act for line in untaught), 3)
            writing_s = timed(session.finish)[1]
    record = {
        "bot": name,
        "phrasings": [(line.plain, line.said) for line in given],
        "flagged": sum(bool(turn.flag) for turn in session.lesson.turns),
        "fine-tune, s": tuning_s,
        "suggestions, s": writing_s,
        "responses": [
            {
                "plain": one.plain,
                "said": one.said,
                "suggested": session.book.suggested(one.act.signature),
            }
            for one in untaught
        ],
    }
    return [record]


def main(split: str, writer: str) -> None:
    models, bots = Models(), read_bots(Path(__file__).with_name("voices") / split)
    runs = [Run(name, partial(taught, name, lines, writer, models)) for name, lines in bots.items()]
    records = results.collect(runs, RESULTS / "voices" / f"{split}-{writer}", print)
    responses = [response for record in records for response in record["responses"]]
    firsts = [[*response["suggested"], response["plain"]][0] for response in responses]
    for name, texts in (("templates", [r["plain"] for r in responses]), ("suggestions", firsts)):
        bleu = sacrebleu.corpus_bleu(texts, [[response["said"] for response in responses]])
        print(f"BLEU of the {name}: {bleu.score:.1f}")
    print(f"with a suggestion: {sum(bool(r['suggested']) for r in responses)} of {len(responses)}")
    for key in ("flagged", "fine-tune, s", "suggestions, s"):
        print(f"{key}, for each bot: {fmean(record[key] for record in records):.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
