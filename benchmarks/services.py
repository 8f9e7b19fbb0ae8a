"""Four Schema-Guided services whose domains no adapter was trained on, through the commands.

    python -m benchmarks.services SGD small|large

BLEU of the first utterance against each turn's one sentence, in lower case, as is usual for this
corpus: of the joined templates, of the writer untaught, and after 100 of the crowd workers'
phrasings from other dialogues. Runs are saved, and resume.
"""

import json
import random
import sys
import tempfile
from functools import partial
from pathlib import Path

import sacrebleu

from benchmarks.commands import RESULTS, command
from nlg_trainer import Generator
from nlg_trainer.acts.sentences import Origin
from nlg_trainer.formats.sheets import read_sheet
from nlg_trainer.formats.tables import write_table
from nlg_trainer.project.project import Project
from nlg_trainer.project.records import Recipe
from nlg_trainer.research.results import Record, Run, collect

SERVICES, PHRASINGS = ("Banks_2", "Buses_3", "Homes_2", "Music_3"), 100


def scored(service: Path, writer: str) -> list[Record]:
    references = read_sheet(service / "references.csv").rows

    def bleu(texts: list[str]) -> float:
        score = sacrebleu.corpus_bleu(texts, [[row.text for row in references]], lowercase=True)
        return round(score.score, 1)

    def generated() -> list[str]:
        lines = command("generate", project, "--acts", acts, "--json").splitlines()
        return ["".join(json.loads(line)["utterances"]) for line in lines]

    with tempfile.TemporaryDirectory() as folder:
        project, sheet, acts = (Path(folder, name) for name in ("p.nlg", "p.csv", "acts.txt"))
        acts.write_text("\n".join(row.act for row in references), "utf-8")
        command("new", project, "--from", service / "templates.csv")
        with Project.for_changes(project) as opened:
            opened.set("recipe", Recipe(writer))
            opened.query("DELETE FROM acts")  # Only the references' acts need suggestions.
        generator, untaught = Generator.load(project), generated()
        templates = [generator.plain(generator.book.read(row.act)) for row in references]
        rows = random.Random(0).sample(read_sheet(service / "phrasings.csv").rows, PHRASINGS)
        write_table(sheet, ("act", "text"), ((row.act, row.text) for row in rows))
        command("teach", project, sheet)
        taught = generated()
        with Project(project) as opened:
            own = [s for s in opened.sentences() if s.origin is Origin.TAUGHT]
    record = {
        "service": service.name,
        "templates": bleu(templates),
        "untaught": bleu(untaught),
        "taught": bleu(taught),
        "refused": untaught.count("") + taught.count(""),
        "flagged": [(s.act, s.text, s.reason) for s in own if not s.status.ships],
        "narrowed": [(s.act, s.text, s.reason) for s in own if s.status.ships and s.reason],
    }
    return [record]


if __name__ == "__main__":
    sgd, writer = Path(sys.argv[1]), sys.argv[2]
    runs = [Run(name, partial(scored, sgd / name, writer)) for name in SERVICES]
    for record in collect(runs, RESULTS / "services" / writer, lambda name: None):
        print({key: len(v) if isinstance(v, list) else v for key, v in record.items()})
