"""Kills a busy process at random moments, and checks what it leaves.

python -m benchmarks.kills [KILLS]
"""

import json
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import count
from pathlib import Path
from typing import Any

from nlg_trainer import Generator
from nlg_trainer.exchange import exporting, importing
from nlg_trainer.exchange.sources import read_sources
from nlg_trainer.formats.sheets import read_sheet
from nlg_trainer.project.project import Project
from nlg_trainer.project.records import Version
from nlg_trainer.teaching.background.models import Models
from nlg_trainer.teaching.background.worker import InlineWorker
from nlg_trainer.teaching.session import Session
from nlg_trainer_assets import DEMO

TASKS = ("turns", "versions", "imports", "exports")
SHEET_ROWS = 20
ADAPTER_BYTES = 3_000_000


def work(task: str, path: Path, name: str, confirmations: int) -> None:
    """Never returns. Writes each phrasing to a pipe once the session has confirmed it."""
    project = Project.for_changes(path)
    session = Session(project, InlineWorker(Models()))
    session.write("")  # The last victim may have left a draft.
    for n in count():
        session.pick_up("goodbye()")
        session.write(text := f"Bye {name}x{n}.")
        session.send()
        path.read_bytes()  # As a file chooser does. POSIX drops SQLite's locks.
        os.write(confirmations, f"{text}\n".encode())
        if task == "versions":
            project.versions.add(Version(trained=True), os.urandom(ADAPTER_BYTES))
        elif task == "imports":
            sheet = path.with_name("sheet.csv")
            sheet.write_text(
                "act,text\n" + "".join(f"greet(),Hi {name}x{n}y{i}.\n" for i in range(SHEET_ROWS))
            )
            importing.merge(project, importing.preview(read_sources([sheet]), project))
            importing.create(
                path.with_name("made.nlg"), importing.preview(read_sources([sheet])), overwrite=True
            )
        elif task == "exports":
            lines = exporting.lines(project)[:1] * 500
            for kind in (exporting.Format.CSV, exporting.Format.XLSX):
                exporting.export(
                    project,
                    path.with_name(f"out.{kind}"),
                    kind,
                    lines,
                    overwrite=True,
                )


def faults(path: Path, confirmed: list[str]) -> list[str]:
    found = []
    with Project.for_changes(path) as project:
        texts = {sentence.text for sentence in project.sentences()}
        found += [f"lost: {text}" for text in confirmed if text not in texts]
        found += ["half an import"] * bool(
            sum(text.startswith("Hi ") for text in texts) % SHEET_ROWS
        )
        found += ["half a turn"] * (
            len(project.turns()) != sum(text.startswith("Bye ") for text in texts)
        )
        found += ["corrupt"] * (project.query("PRAGMA integrity_check") != [("ok",)])
        Generator.load(path).generate("goodbye()")
    found += [
        f"half of {out.name}"
        for out in path.parent.glob("out.*")
        if len(read_sheet(out).rows) != 500
    ]
    for made in path.parent.glob("made.nlg"):
        Generator.load(made).generate("greet()")
    return found


def main(kills: int) -> None:
    rng, confirmed, found, total, tasks = random.Random(0), list[str](), [], 0, Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        fresh, path = Path(folder) / "fresh.nlg", Path(folder) / "victim.nlg"
        importing.create(fresh, importing.preview(read_sources([DEMO])))
        for kill in range(kills):
            if kill % 8 == 0:  # Otherwise each victim takes over what the last one left.
                shutil.copy(fresh, path)
                confirmed = []
            task, (reader, writer) = TASKS[kill % len(TASKS)], os.pipe()
            if (victim := os.fork()) == 0:
                try:
                    work(task, path, f"k{kill}", writer)
                finally:
                    os._exit(1)
            os.close(writer)
            time.sleep(rng.uniform(0.02, 0.2 if task == "turns" else 0.6))
            os.kill(victim, signal.SIGKILL)
            found += ["the victim failed by itself"] * (
                not os.WIFSIGNALED(os.waitpid(victim, 0)[1])
            )
            with os.fdopen(reader) as pipe:
                new = pipe.read().splitlines()
            confirmed, total, tasks[task] = confirmed + new, total + len(new), tasks[task] + 1
            found += faults(path, confirmed)
    print(
        json.dumps({"kills": kills, "during": tasks, "phrasings confirmed": total, "faults": found})
    )


def in_a_fresh_process(kills: int) -> Any:
    command = [sys.executable, "-m", "benchmarks.kills", str(kills)]
    return json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[1]))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
