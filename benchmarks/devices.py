"""Training and writing, on each device that this machine has. It downloads nothing.

python -m benchmarks.devices
"""

import tempfile
from contextlib import suppress
from pathlib import Path

from benchmarks.commands import timed
from benchmarks.projects import make_project
from nlg_trainer import UserError, hub
from nlg_trainer.devices import choose_device
from nlg_trainer.jobs import finish
from nlg_trainer.preferences import Device
from nlg_trainer.project.project import Project
from nlg_trainer.wording.phrasebook import Phrasebook
from nlg_trainer.writers.lstm.writer import LstmWriter
from nlg_trainer.writers.pretrained.writer import PretrainedWriter
from nlg_trainer.writers.writer import Architecture, Course, Writer
from nlg_trainer_assets import ADAPTERS


def measure(name: str, writer: Writer, path: Path) -> None:
    with Project(path) as project:
        book, acts = Phrasebook.of(project), [act for act, _ in project.signatures()][:50]
    weights, training = timed(lambda: finish(writer.learn(Course(book))))
    writing = timed(lambda: finish(writer.propose(acts, book, weights, 0)))[1]
    print(f"{name}: training {training:.1f} s, {len(acts)} acts {writing:.1f} s", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        made = make_project(Path(folder), acts=100, phrasings=25)
        for one in (Device.CPU, Device.CUDA, Device.MPS):
            with suppress(UserError):
                device = choose_device(one)
                measure(f"{one}, tally-lstm", LstmWriter(Architecture.TALLY_LSTM, device), made)
                for size, model in hub.WRITERS.items():
                    if there := model.find():
                        measure(
                            f"{one}, {size}", PretrainedWriter(there, ADAPTERS / size, device), made
                        )
