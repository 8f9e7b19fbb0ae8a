"""Saves generators as versions of a project. Importing this does not import torch."""

from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from nlg_trainer.generator import storage
from nlg_trainer.generator.generator import Generator
from nlg_trainer.generator.recipes import Device
from nlg_trainer.jobs import Job
from nlg_trainer.language import english
from nlg_trainer.language.phrasebook import Origin, Phrasebook
from nlg_trainer.project.project import Project
from nlg_trainer.project.records import Version


class Published(NamedTuple):
    generator: Generator
    version: Version


def publish(project: Project, generator: Generator, started: Version | None = None) -> Published:
    """`started` is the project's state when training began, since teaching goes on meanwhile."""
    taught = sum(entry.origin is Origin.TAUGHT for entry in generator.book.entries)
    version = replace(started or state_of(project), trained=bool(generator.model), phrasings=taught)
    return Published(
        generator, project.versions.add(version, *storage.pack(generator.book, generator.model))
    )


def state_of(project: Project, base: Version | None = None) -> Version:
    (turns,) = project.query("SELECT coalesce(max(id), 0) FROM turns")[0]
    return Version(revision=project.revision, base=base.id if base else None, turns=turns)


def publish_templates(project: Project) -> Published:
    """A generator with no model, which the designer can start on at once."""
    started = state_of(project)
    return publish(project, _templates_only(project), started)


def _templates_only(project: Project) -> Generator:
    book = Phrasebook().updated(project.sentences(), project.values(), project.keywords)
    return Generator(book, None, project.rejections())


def first_generator(path: Path) -> Generator:
    """What a window starts on while the model loads: the project's sentences alone."""
    english.inflector()
    with Project(path) as project:
        try:
            return Generator.of(project, with_model=False)
        except storage.DamagedModelError:
            return _templates_only(project)


def up_to_date(
    project: Project, device: Device = Device.AUTO, *, train: bool = False
) -> Job[Generator]:
    """The project's generator, once it has learned of any changes to the sentences.

    One that is still only templates stays so, unless `train` is set.
    """
    version = project.versions.current()
    if version.revision == project.revision and (version.trained or not train):
        return Generator.of(project)
    if not (version.trained or train):
        return publish_templates(project).generator
    from nlg_trainer.teaching.updates import update

    return (yield from update(project, Generator.of(project), device)).generator


def restore(project: Project, version: Version) -> Version:
    """Make an earlier version the current one, until the next fine-tune."""
    copy = replace(version, revision=project.revision, base=None, turns=state_of(project).turns)
    return project.versions.add(copy, *project.versions.read(version.id))
