"""Compares our exports and `serve` with real Rasa, on every Rasa case of the tests and on BOTS.

    python -m benchmarks.rasa_check RASA_PYTHON [BOT...]

Rasa 3.6 needs Python 3.10, so RASA_PYTHON is the interpreter of an environment of its own. Each
response gets a new wording, and is exported. Rasa loads that export. Then each response is asked
for on each of its channels, with each of its conditions met and not. The answer of `serve` has to
be one that Rasa could have given from the export.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.commands import command
from nlg_trainer.acts.act import parse_act
from nlg_trainer.project.project import Project
from nlg_trainer.teaching.lesson import Lesson
from nlg_trainer.wording.phrasebook import Phrasebook
from tests.files.conftest import CASES

INSIDE_RASA = r"""
import asyncio, copy, logging, re, sys
import structlog
from rasa.core.nlg import CallbackNaturalLanguageGenerator, TemplatedNaturalLanguageGenerator
from rasa.core.nlg.generator import ResponseVariationFilter
from rasa.shared.core.domain import Domain
from rasa.shared.core.slots import AnySlot
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.utils.io import read_yaml_file
from rasa.shared.utils.validation import YamlValidationException
from rasa.utils.endpoints import EndpointConfig

logging.disable()
structlog.configure(logger_factory=structlog.ReturnLoggerFactory())


def said(message):
    kept = {k: v for k, v in message.items() if k not in ("id", "condition", "channel")}
    return {**kept, "text": message.get("text", "").strip()}


for original, exported, address in zip(*[iter(sys.argv[1:])] * 3):
    try:
        Domain.load(original)
    except YamlValidationException:  # Its slots are declared as in Rasa 2.
        print(original, "is not for Rasa 3, so only the export's responses are loaded")
        responses = Domain.from_dict({"responses": read_yaml_file(exported)["responses"]}).responses
    else:
        responses = Domain.load(exported).responses
    ours = CallbackNaturalLanguageGenerator(EndpointConfig(address))
    theirs = TemplatedNaturalLanguageGenerator(responses)
    eligible = ResponseVariationFilter(responses).responses_for_utter_action
    asked = differing = 0
    for name, variants in responses.items():
        held = dict.fromkeys(re.findall(r"\{(\w[\w.-]*)\}", str(variants)), "Bow")
        cases = [{c["name"]: c["value"] for c in v.get("condition", ())} for v in variants] + [{}]
        for channel in {"rest", *(v.get("channel", "rest") for v in variants)}:
            for values in {repr(case): {**held, "any": 1, **case} for case in cases}.values():
                slots = [AnySlot(key, [], initial_value=value) for key, value in values.items()]
                tracker = DialogueStateTracker("someone", slots)
                asking = ours.generate(name, tracker, channel, domain_responses=responses)
                answer, fitting = said(asyncio.run(asking)), eligible(name, channel, values)
                possible = [said(theirs._fill_response(copy.deepcopy(v), values)) for v in fitting]
                asked += 1
                if answer not in (possible or [said({})]):
                    differing += 1
                    print(" ", name, channel, values, answer, possible, sep="\n    ")
    print(original, len(responses), "responses,", asked, "requests,", differing, "differ")
"""


def reworded(source: Path, project: Path) -> Path:
    """The export of a project in which every response has one more wording."""
    command("new", project, "--from", source)
    with Project.for_changes(project) as opened:
        lesson = Lesson(opened, book := Phrasebook.of(opened))
        own = {sentence.signature: sentence for sentence in book.sentences.values()}.values()
        opened.add_sentences(
            lesson.approved(parse_act(s.act), f"Well: {s.wording} 🙂") for s in own
        )
    command("export", project, exported := project.with_suffix(source.suffix))
    return exported


def main(python: str, *bots: str) -> None:
    sources, servers, arguments = [*sorted(CASES.glob("rasa/*")), *map(Path, bots)], [], []
    with tempfile.TemporaryDirectory() as folder:
        try:
            for source in sources:
                exported = reworded(source, project := Path(folder, f"{source.stem}.nlg"))
                serve = [sys.executable, "-m", "nlg_trainer_ui", "serve", project, "--port", "0"]
                servers.append(subprocess.Popen(serve, stderr=subprocess.PIPE, text=True))
                if (first := servers[-1].stderr.readline()).startswith("Serving"):
                    arguments += [source, exported, f"{first.split()[-1]}/nlg"]
                else:
                    print(source, "is not served:", first, end="", flush=True)
            inside = [python, "-W", "ignore", "-c", INSIDE_RASA, *arguments]
            subprocess.run(inside, check=True, env=os.environ | {"RASA_TELEMETRY_ENABLED": "false"})
        finally:
            for server in servers:
                server.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
