"""Drives the product's commands over an RNNLG corpus, and has an independent judge score them."""

import contextlib
import io
import json
import random
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import filelock

from nlg_trainer.formats.rnnlg import read_rows
from nlg_trainer.formats.tables import write_table
from nlg_trainer_ui.cli import main

DOMAINS = ("restaurant", "hotel", "laptop")
RESULTS = Path("results")


def command(*arguments: object) -> str:
    """Run `nlg-trainer …` in this process, and return what it prints."""
    output = io.StringIO()
    with (
        contextlib.redirect_stdout(output),
        contextlib.redirect_stderr(io.StringIO()),
        contextlib.suppress(SystemExit),
    ):
        main([str(argument) for argument in arguments])
    return output.getvalue()


def bootstrapped(corpus: Path, recipe: str = "default") -> Path:
    """A project trained on the corpus's templates alone. It is kept for later runs."""
    path = RESULTS / "projects" / f"{corpus.name}-{recipe}.nlg"
    path.parent.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(path.with_suffix(".lock")):
        if not path.exists():
            scratch = path.with_suffix(".part")
            command("new", scratch, "--from", corpus, "--templates-only", "--force")
            command("train", scratch, "--recipe", recipe)
            scratch.rename(path)
    return path


def drawn(corpus: Path, count: int, draw: int) -> list[tuple[str, str]]:
    rows = random.Random(1000 + draw).sample(read_rows(corpus / "train.json"), count)
    return [(act, text) for _, act, text, _ in rows]


def taught(
    corpus: Path, phrasings: Sequence[tuple[str, str]], folder: Path, recipe: str = "default"
) -> Path:
    project = Path(shutil.copy(bootstrapped(corpus, recipe), folder / "taught.nlg"))
    if phrasings:
        write_table(folder / "phrasings.csv", ("act", "text"), phrasings)
        command("teach", project, folder / "phrasings.csv")
    return project


def generated(project: Path, acts: Sequence[str], *options: object) -> list[list[str]]:
    (listing := project.with_name("acts.txt")).write_text("\n".join(acts), encoding="utf-8")
    output = command("generate", project, "--acts", listing, "--top", 5, "--json", *options)
    return [json.loads(line)["utterances"] for line in output.splitlines()]


def judged(
    judge: Path, corpus: Path, outputs: Sequence[Sequence[str]], folder: Path
) -> dict[str, Any]:
    """An act that could not be said is scored as one wrong word, and counted."""
    lines = (json.dumps({"utterances": utterances or ["?unsaid"]}) for utterances in outputs)
    (folder / "outputs.jsonl").write_text("\n".join(lines))
    scores = json.loads(
        subprocess.check_output([sys.executable, "-B", judge, corpus, folder / "outputs.jsonl"])
    )
    return {**scores, "unsaid": sum(not utterances for utterances in outputs)}
