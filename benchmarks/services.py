"""Four Schema-Guided services whose domains no adapter was trained on, through the commands.

    python -m benchmarks.services SGD small|large

Top-1 BLEU against other dialogues' sentences: of the joined templates, of the writer untaught, and
after 100 of the crowd workers' phrasings. Runs are saved, and resume.
"""

import json
import random
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.commands import RESULTS, command
from nlg_trainer.acts.sentences import Origin
from nlg_trainer.formats.sheets import read_sheet
from nlg_trainer.formats.tables import write_table
from nlg_trainer.project.project import Project
from nlg_trainer.research.results import Record, Run, collect

SERVICES, PHRASINGS = ("Banks_2", "Buses_3", "Homes_2", "Music_3"), 100


def scored(service: Path, writer: str) -> list[Record]:
    with tempfile.TemporaryDirectory() as folder:
        project, sheet, acts = (Path(folder, name) for name in ("p.nlg", "p.csv", "acts.txt"))
        references = service / "references.csv"
        command("new", project, "--from", service / "templates.csv", "--references", references)
        command("train", project, "--model", writer)
        untaught = json.loads(command("evaluate", project, "--top", 1, "--json"))
        rows = random.Random(0).sample(read_sheet(service / "phrasings.csv").rows, PHRASINGS)
        write_table(sheet, ("act", "text"), ((row.act, row.text) for row in rows))
        command("teach", project, sheet)
        taught = json.loads(command("evaluate", project, "--top", 1, "--json"))
        acts.write_text("\n".join(row.act for row in read_sheet(references).rows), "utf-8")
        said = command("generate", project, "--acts", acts, "--json").splitlines()
        with Project(project) as opened:
            own = [s for s in opened.sentences() if s.origin is Origin.TAUGHT]
    record = {
        "service": service.name,
        "templates": untaught["templates"]["bleu"],
        "untaught": untaught["bleu"],
        "taught": taught["bleu"],
        "refused": sum(not json.loads(line)["utterances"] for line in said),
        "flagged": [(s.act, s.text, s.reason) for s in own if not s.status.ships],
        "narrowed": [(s.act, s.text, s.reason) for s in own if s.status.ships and s.reason],
    }
    return [record]


if __name__ == "__main__":
    sgd, writer = Path(sys.argv[1]), sys.argv[2]
    runs = [Run(name, partial(scored, sgd / name, writer)) for name in SERVICES]
    for record in collect(runs, RESULTS / "services" / writer, lambda name: None):
        print({key: len(v) if isinstance(v, list) else v for key, v in record.items()})
