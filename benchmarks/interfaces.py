"""Times each feature through each interface, on a usual project and on one ten times its size.

    xvfb-run python -m benchmarks.interfaces [--long]

`--long` instead takes 5,000 turns in the window, and reports its memory and the file's size.
"""

import http.client
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from benchmarks.projects import invented, make_project
from benchmarks.speed import timed
from nlg_trainer import Generator
from nlg_trainer.generator.recipes import Recipe
from nlg_trainer.jobs import finish
from nlg_trainer.project.project import Project
from nlg_trainer.project.records import Draft
from nlg_trainer.teaching import updates
from nlg_trainer.teaching.lesson import Lesson
from nlg_trainer.teaching.publishing import first_generator
from nlg_trainer.teaching.review import Review, matching
from tests.virtual_microphone import plugged_in

SIZES = {"usual": (10_000, 2_000), "large": (100_000, 20_000)}
COMMAND = [sys.executable, "-m", "nlg_trainer_ui"]
ACT = "inform(name=Fig;area=Bow;dogs=no)"
CLIENTS, REQUESTS_EACH = 16, 150

Report = dict[str, Any]


def command_line(path: Path) -> Report:
    def seconds(*arguments: object) -> float:
        return timed(
            lambda: subprocess.run(
                [*COMMAND, *map(str, arguments)], check=True, capture_output=True
            )
        )[1]

    sheet, copy = path.with_name("one.csv"), path.with_name("copy.nlg")
    sheet.write_text("act,text\ngoodbye(),Ta-ra for now.\n")
    return {
        "command: --help, s": seconds("--help"),
        "command: generate one act, s": seconds("generate", path, ACT),
        "command: teach one phrasing, s": seconds("teach", path, sheet),
        "command: export to CSV, s": seconds("export", path, path.with_name("out.csv")),
        "command: new from that CSV, s": seconds("new", copy, "--from", path.with_name("out.csv")),
    }


def python(path: Path) -> Report:
    def open_lesson() -> Lesson:
        return Lesson(Project.for_changes(path), first_generator(path), 1)

    def turn() -> None:
        lesson.answer(Draft(lesson.ask().utterance))

    first_generator(path)  # So that no figure includes importing a library.
    generator, loading = timed(lambda: Generator.load(path))
    generator.generate("goodbye()")
    report = {"Python: load, s": loading}
    report |= {
        f"Python: {how} act, ms": 1000 * timed(lambda: generator.generate(ACT))[1]
        for how in ("uncached", "cached")
    }
    lesson, report["core: open, s"] = timed(open_lesson)
    with lesson.project as project:
        report["core: a turn, ms"] = 1000 * statistics.median(timed(turn)[1] for _ in range(30))
        report["core: a fine-tune, s"] = timed(lambda: finish(updates.update(project, generator)))[
            1
        ]
        listed = Review(project).listed(generator.book)
        report["core: a search, ms"] = 1000 * timed(lambda: matching(listed, "dogs welcome"))[1]
    return report


def server(path: Path) -> Report:
    acts = [act for act, _ in invented(CLIENTS * REQUESTS_EACH, 3)]

    def client(number: int) -> list[int]:
        connection, statuses = http.client.HTTPConnection("127.0.0.1", port, timeout=30), []
        for act in acts[number::CLIENTS]:
            connection.request(
                "POST",
                "/generate",
                json.dumps({"act": act}).encode(),
                {"content-type": "application/json"},
            )
            with connection.getresponse() as response:
                statuses.append(response.status if response.read() else 0)
        return statuses

    with subprocess.Popen(
        [*COMMAND, "serve", path, "--port", "0"], stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            port = int(process.stderr.readline().rpartition(":")[2])
            with ThreadPoolExecutor(CLIENTS) as pool:
                statuses, seconds = timed(
                    lambda: [s for own in pool.map(client, range(CLIENTS)) for s in own]
                )
        finally:
            process.terminate()
    return {
        "HTTP: requests a second": len(statuses) / seconds,
        "HTTP: errors": sum(s != 200 for s in statuses),
    }


def window(path: Path, turns: int) -> Report:
    copy = shutil.copy(path, path.with_name("window.nlg"))
    output = subprocess.check_output(
        [sys.executable, "-m", "benchmarks.window", copy, str(time.time()), str(turns)]
    )
    with Project.for_changes(copy):  # Folds the log of changes into the file.
        pass
    return json.loads(output) | {"file, MB": copy.stat().st_size / 10**6}


def main(*, long: bool) -> None:
    reports = []
    with ExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        os.environ |= stack.enter_context(plugged_in(root)).environment | {
            "NLG_TRAINER_HOME": str(root)
        }
        for name, (acts, phrasings) in ({"long": (10_000, 30)} if long else SIZES).items():
            (root / name).mkdir()
            path = make_project(root / name, acts=acts, phrasings=phrasings)
            with Project.for_changes(path) as project:
                finish(updates.train(project, Recipe()))
            reports.append(
                window(path, 5000)
                if long
                else window(path, 60) | command_line(path) | server(path) | python(path)
            )
    for key in reports[0]:
        print(
            key,
            *(round(r[key], 2) if isinstance(r[key], float) else r[key] for r in reports),
            sep=" | ",
        )


if __name__ == "__main__":
    main(long="--long" in sys.argv)
