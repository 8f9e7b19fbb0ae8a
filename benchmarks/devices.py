"""Training, writing and judging, on each device that this machine has.

    python -m benchmarks.devices

It downloads nothing: a model that is not there is stood in for by one of its size with random
weights, whose tokens are bytes and whose answers run to their limit, so that it has more to do.
"""

import tempfile
from contextlib import suppress
from pathlib import Path

from benchmarks.commands import timed
from benchmarks.projects import make_project
from benchmarks.random_models import random_judge, random_writer
from nlg_trainer import UserError, hub
from nlg_trainer.checks.judge import Judge
from nlg_trainer.devices import choose_device
from nlg_trainer.jobs import finish
from nlg_trainer.preferences import Device
from nlg_trainer.project.project import Project
from nlg_trainer.wording.phrasebook import Phrasebook
from nlg_trainer.writers.lstm.writer import LstmWriter
from nlg_trainer.writers.pretrained.writer import PretrainedWriter
from nlg_trainer.writers.writer import Architecture, TrainingRequest, Writer
from nlg_trainer_assets import ADAPTERS

SHAPES = {"small": (960, 24), "large": (2048, 24), "judge": (1024, 24)}  # Width and layers.
PAIRS = [(f"Order {n} arrives on Monday.", f"Okay, order {n} is due Monday!") for n in range(201)]


def found(name: str, folder: Path) -> tuple[str, Path, Path | None]:
    """What to call a model, its folder, and its adapter."""
    if there := (hub.WRITERS | {"judge": hub.JUDGE})[name].find():
        return name, there, ADAPTERS / name
    make = random_judge if name == "judge" else random_writer
    return f"{name} (random)", make(folder / name, *SHAPES[name]), None


def measure_judge(name: str, judge: Judge) -> None:
    finish(judge.read(PAIRS[:1]))
    seconds = timed(lambda: finish(judge.read(PAIRS[1:])))[1]
    print(f"{name}: {1000 * seconds / len(PAIRS[1:]):.1f} ms a pair", flush=True)


def measure(name: str, writer: Writer, path: Path) -> None:
    with Project(path) as project:
        book, acts = Phrasebook.of(project), [act for act, _ in project.signatures()][:50]
    weights, training = timed(lambda: finish(writer.learn(TrainingRequest(book))))
    writing = timed(lambda: finish(writer.propose(acts, book, weights, 0)))[1]
    print(f"{name}: training {training:.1f} s, {len(acts)} acts {writing:.1f} s", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        made = make_project(Path(folder), acts=100, phrasings=25)
        *writers, (name, *judge) = (found(name, Path(folder)) for name in SHAPES)
        for one in (Device.CUDA, Device.MPS, Device.CPU):
            with suppress(UserError):
                device = choose_device(one)
                measure(f"{one}, tally-lstm", LstmWriter(Architecture.TALLY_LSTM, device), made)
                measure_judge(f"{one}, {name}", Judge(*judge, device))
                for size, *files in writers:
                    measure(f"{one}, {size}", PretrainedWriter(*files, device), made)
