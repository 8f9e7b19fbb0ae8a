"""Times each feature through each interface, on projects of three sizes.

xvfb-run python -m benchmarks.interfaces [usual] [large] [huge]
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

from benchmarks.commands import timed
from benchmarks.projects import invented, make_project
from nlg_trainer import Generator
from nlg_trainer.project.project import Project
from nlg_trainer.teaching.background.models import Models
from nlg_trainer.teaching.background.worker import InlineWorker
from nlg_trainer.teaching.listing import listed, matching
from nlg_trainer.teaching.session import Session
from tests.virtual_microphone import plugged_in

SIZES = {"usual": (1_000, 200), "large": (10_000, 2_000), "huge": (100_000, 20_000)}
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

    copy = path.with_name("copy.nlg")
    return {
        "command: --help, s": seconds("--help"),
        "command: generate a new act, s": seconds("generate", path, ACT),
        "command: generate it again, s": seconds("generate", path, ACT),
        "command: export to CSV, s": seconds("export", path, path.with_name("out.csv")),
        "command: new from that CSV, s": seconds("new", copy, "--from", path.with_name("out.csv")),
    }


def python(path: Path) -> Report:
    def turn() -> None:
        session.write(session.lesson.ask().utterance)
        session.send()

    generator, loading = timed(lambda: Generator.load(path))
    generator.generate("goodbye()")
    report = {"Python: load, s": loading}
    report["Python: an act, ms"] = 1000 * timed(lambda: generator.generate(ACT))[1]
    worker = InlineWorker(Models())
    session, report["core: open, s"] = timed(lambda: Session(Project.for_changes(path), worker))
    with session.project:
        report["core: a turn, ms"] = 1000 * statistics.median(timed(turn)[1] for _ in range(30))
        responses, seconds = timed(lambda: listed(session.lesson))
        report["core: listing the responses, ms"] = 1000 * seconds
        report["core: a search, ms"] = 1000 * timed(lambda: matching(responses, "dogs welcome"))[1]
        report["core: a deletion, ms"] = 1000 * timed(lambda: session.editor.delete([50]))[1]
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
    return json.loads(output)


def main(names: list[str]) -> None:
    reports = []
    with ExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        microphone = stack.enter_context(plugged_in(root))
        os.environ |= microphone.environment | {"NLG_TRAINER_HOME": str(root)}
        for name in names or SIZES:
            acts, phrasings = SIZES[name]
            (root / name).mkdir()
            path = make_project(root / name, acts=acts, phrasings=phrasings)
            reports.append(window(path, 60) | command_line(path) | server(path) | python(path))
    for key in reports[0]:
        print(
            key,
            *(round(r[key], 2) if isinstance(r[key], float) else r[key] for r in reports),
            sep=" | ",
        )


if __name__ == "__main__":
    main(sys.argv[1:])
