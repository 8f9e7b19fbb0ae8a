"""Sheets of suggestions for a separate model to label, as labelling.md says; and their labels.

    python -m benchmarks.labelling ask LABELS.tsv FOLDER RESULTS.json...
    python -m benchmarks.labelling take LABELS.tsv FOLDER

A sheet shows only a bot's phrasings, its plain wordings and the suggestions that have no label yet.
It does not show which writer made one, or how that ranked it.
"""

import json
import string
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from benchmarks.bots import read_rows
from nlg_trainer.checks.verdicts import CLASSES
from nlg_trainer.research.results import Record

LABELS = {"ok", "voice", *CLASSES} - {"same"}
CHANGES = LABELS - {"ok", "voice", "clumsy", "tone"}  # Of meaning.
MENDED = "mended"  # Not a writer's candidate, but the labeller's correction of one.
COLUMNS = ("bot", "response", "candidate", "label")

Labels = dict[tuple[str, str, str], str]


def read_labels(path: Path) -> Labels:
    rows = read_rows(path) if path.exists() else []
    return {(row["bot"], row["response"], row["candidate"]): row["label"] for row in rows}


def ask(known: Labels, folder: Path, records: Iterable[Record]) -> None:
    voices, items = {}, defaultdict(lambda: defaultdict(set))
    for record in records:
        voices[bot := record["bot"]] = record["voice"]
        for one in record["responses"]:
            for wording in one["suggested"]:
                if (bot, one["response"], wording) not in known:
                    items[bot][one["response"], one["plain"]].add(wording)
    folder.mkdir(parents=True, exist_ok=True)
    for bot, own in items.items():
        lines, key = [f"Plain: {plain}\tSaid: {said}" for plain, said in voices[bot]], {}
        for number, ((response, plain), wordings) in enumerate(own.items(), 1):
            lines += ["", f"{number} Plain: {plain}"]
            for letter, wording in zip(string.ascii_letters, sorted(wordings), strict=False):
                lines.append(f" {letter} {wording}")
                key[f"{number}{letter}"] = bot, response, wording
        (folder / f"{bot}.txt").write_text("".join(map(_line, lines)), "utf-8")
        (folder / f"{bot}.key").write_text(json.dumps(key))


def take(known: Labels, path: Path, folder: Path) -> None:
    for answers in folder.glob("*.labels"):
        key = json.loads(answers.with_suffix(".key").read_text())
        for line in filter(str.strip, answers.read_text("utf-8").splitlines()):
            marks, _, mended = map(str.strip, line.partition("|"))
            number, *pairs = marks.split()
            if mended:
                bot, response, _ = key[f"{number}a"]
                known.setdefault((bot, response, mended.replace("\\n", "\n")), MENDED)
            for letter, label in (pair.split("=") for pair in pairs):
                if label not in LABELS:
                    raise SystemExit(f"{answers}, item {number}: there is no label {label}.")
                known[tuple(key[number + letter])] = label
    rows = [COLUMNS, *sorted((*item, label) for item, label in known.items())]
    path.write_text("".join(_line("\t".join(row)) for row in rows), "utf-8")


def wait_for_labels(path: Path, sheets: Path, record: Record) -> Labels:
    """Leave a sheet in a new folder under `sheets`, and take its labels once they are there."""
    sheets.mkdir(parents=True, exist_ok=True)
    ask(read_labels(path), folder := Path(tempfile.mkdtemp(dir=sheets)), [record])
    while any(not sheet.with_suffix(".labels").exists() for sheet in folder.glob("*.txt")):
        time.sleep(1)
    take(known := read_labels(path), path, folder)
    return known


def _line(text: str) -> str:
    return text.replace("\n", "\\n") + "\n"


if __name__ == "__main__":
    action, (labels, folder, *results) = sys.argv[1], map(Path, sys.argv[2:])
    if action == "ask":
        ask(read_labels(labels), folder, (r for p in results for r in json.loads(p.read_text())))
    else:
        take(read_labels(labels), labels, folder)
