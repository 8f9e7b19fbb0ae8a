"""Has real Rasa load an exported domain, and ask `serve` for an answer.

    python -m benchmarks.rasa_check RASA_PYTHON

Rasa 3.6 needs Python 3.10, so RASA_PYTHON is the interpreter of an environment of its own.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.commands import command
from tests.files.test_exporting import DOMAIN

INSIDE_RASA = """
import asyncio, sys
import rasa
from rasa.core.nlg import CallbackNaturalLanguageGenerator, TemplatedNaturalLanguageGenerator
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import SlotSet
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.utils.endpoints import EndpointConfig

domain, imported = Domain.load(sys.argv[1]), Domain.load(sys.argv[2])
print("Rasa", rasa.__version__, "loaded", len(domain.responses), "and", len(imported.responses))
for dogs in (True, False, None):
    events = [SlotSet("name", "Fig"), SlotSet("dogs", dogs)]
    tracker = DialogueStateTracker.from_events("someone", events, domain.slots)
    from_file = TemplatedNaturalLanguageGenerator(domain.responses)
    from_server = CallbackNaturalLanguageGenerator(EndpointConfig(sys.argv[3]))
    for nlg in (from_file, from_server):
        name = "utter_inform_dogs_name"
        asked = nlg.generate(name, tracker, "rest", domain_responses=domain.responses)
        print(f"dogs={dogs}", type(nlg).__name__, asyncio.run(asked)["text"])
"""


def main(python: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "domain.yml").write_text(DOMAIN)
        for stem, source in (("demo", "demo"), ("imported", folder / "domain.yml")):
            command("new", folder / f"{stem}.nlg", "--from", source)
            command("export", folder / f"{stem}.nlg", folder / f"{stem}.yml")
        serve = [
            sys.executable,
            "-m",
            "nlg_trainer_ui",
            "serve",
            folder / "demo.nlg",
            "--port",
            "0",
        ]
        with subprocess.Popen(serve, stderr=subprocess.PIPE, text=True) as server:
            try:
                address = f"{server.stderr.readline().split()[-1]}/nlg"
                arguments = [
                    python,
                    "-W",
                    "ignore",
                    "-c",
                    INSIDE_RASA,
                    folder / "demo.yml",
                    folder / "imported.yml",
                    address,
                ]
                subprocess.run(
                    arguments, check=True, env=os.environ | {"RASA_TELEMETRY_ENABLED": "false"}
                )
            finally:
                server.terminate()


if __name__ == "__main__":
    main(sys.argv[1])
