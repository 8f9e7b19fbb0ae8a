"""BLEU and slot errors on the RNNLG test splits, through the commands, by an independent scorer.

    python -m benchmarks.quality CORPORA SCORER

Each corpus is trained on whole; then restaurant and hotel start from their templates and are
taught 100 random sentences. Runs are saved, and resume.
"""

import json
import random
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.commands import RESULTS, command
from nlg_trainer.formats.rnnlg import read_rows
from nlg_trainer.formats.tables import write_table
from nlg_trainer.research import results
from nlg_trainer.research.results import Record, Run

DRAWS, PHRASINGS = 3, 100


def scored(scorer: Path, corpus: Path, draw: int | None) -> list[Record]:
    """An act that is refused counts as one wrong word."""
    with tempfile.TemporaryDirectory() as name:
        project, acts, sheet, said = (Path(name, f) for f in ("p.nlg", "a.txt", "p.csv", "s.jsonl"))
        command("new", project, "--from", corpus, *["--templates-only"] * (draw is not None))
        command("train", project)
        if draw is not None:
            rows = random.Random(1000 + draw).sample(read_rows(corpus / "train.json"), PHRASINGS)
            write_table(sheet, ("act", "text"), (row[1:3] for row in rows))
            command("teach", project, sheet)
        acts.write_text("\n".join(row[1] for row in read_rows(corpus / "test.json")), "utf-8")
        lines = command("generate", project, "--acts", acts, "--top", 5, "--json").splitlines()
        outputs = [json.loads(line)["utterances"] for line in lines]
        said.write_text("\n".join(json.dumps({"utterances": own or ["?"]}) for own in outputs))
        scores = json.loads(subprocess.check_output([sys.executable, "-B", scorer, corpus, said]))
    labels = {"corpus": corpus.name, "from": "whole" if draw is None else PHRASINGS}
    return [labels | scores | {"refused": sum(not own for own in outputs)}]


def main(corpora: Path, scorer: Path) -> None:
    cases = [(name, draw) for draw in (None, *range(DRAWS)) for name in ("restaurant", "hotel")]
    runs = [
        Run(f"{name}-{draw}", partial(scored, scorer, corpora / name, draw))
        for name, draw in [("laptop", None), *cases]
    ]
    records = results.collect(runs, RESULTS / "quality", lambda name: print(name, file=sys.stderr))
    rows = results.averaged(records, ("corpus", "from"))
    for row in [rows[0].keys(), *(row.values() for row in rows)]:
        print(*row, sep=" | ")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
