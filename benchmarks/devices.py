"""Training, fine-tuning and decoding on each device that this machine has.

python -m benchmarks.devices
"""

import tempfile
from pathlib import Path

from benchmarks.projects import make_project
from benchmarks.speed import timed
from nlg_trainer import Generator, UserError
from nlg_trainer.generator.devices import choose_device
from nlg_trainer.generator.recipes import Device, Recipe
from nlg_trainer.jobs import finish
from nlg_trainer.language.phrasebook import Sentence
from nlg_trainer.project.project import Project
from nlg_trainer.teaching import updates


def measure(path: Path, device: Device) -> None:
    with Project.for_changes(path) as project:
        published, training = timed(lambda: finish(updates.train(project, Recipe(), device)))
        project.add_sentences([Sentence("goodbye()", f"Bye from the {device}.")])
        tuning = timed(lambda: finish(updates.update(project, published.generator, device)))[1]
        acts = [act for act, _ in project.signatures()]
    generator = Generator.load(path, device)
    one = timed(lambda: generator.generate(acts[0], 5))[1]
    many = timed(lambda: generator.generate_many(acts, 5))[1]
    print(
        f"{device}: train {training:.1f} s, fine-tune {tuning:.1f} s, one act {one:.2f} s, "
        f"{len(acts)} signatures {many:.2f} s"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        made = make_project(Path(folder), acts=10_000, phrasings=2_000)
        for one in (Device.CPU, Device.CUDA, Device.MPS):
            try:
                choose_device(one)
            except UserError as error:
                print(f"{one}: skipped. {error}")
            else:
                measure(made, one)
