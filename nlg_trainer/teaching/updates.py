"""Brings a project's generator up to date with its sentences, and publishes it as a version."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from nlg_trainer.errors import UserError
from nlg_trainer.generator import storage
from nlg_trainer.generator.devices import choose_device
from nlg_trainer.generator.fitting import fit
from nlg_trainer.generator.generator import Generator
from nlg_trainer.generator.model import Model
from nlg_trainer.generator.recipes import Device, Recipe
from nlg_trainer.generator.vocabulary import Sample
from nlg_trainer.jobs import Job
from nlg_trainer.language.phrasebook import Origin, Phrasebook, Sentence
from nlg_trainer.project.project import Project
from nlg_trainer.project.records import Version
from nlg_trainer.teaching.publishing import Published, publish, state_of

RETRAIN_AFTER = 1000  # Phrasings since the last full training: a fine-tune is too short for more.


def model_of(path: Path) -> Model:
    if model := Generator.load(path).model:
        return model
    raise UserError(f"{path} has no trained model to start from. Run `train` on it first.")


def train(
    project: Project, recipe: Recipe, device: Device = Device.AUTO, parent: Model | None = None
) -> Job[Published]:
    """Train on all that the project holds: from nothing, or from another project's model."""
    if parent and (parent.recipe.architecture, parent.recipe.truthful) != (
        recipe.architecture,
        recipe.truthful,
    ):
        raise UserError(
            "The model to start from has another --model or --recipe. Use the same ones."
        )
    book = Phrasebook()
    if (version := project.versions.current()).revision == project.revision and not version.trained:
        with suppress(storage.DamagedModelError):
            book = Generator.of(project).book  # The import has read every sentence already.
    return (yield from _fit(project, book, recipe, parent, None, device))


def update(project: Project, current: Generator, device: Device = Device.AUTO) -> Job[Published]:
    """Fine-tune on the project's sentences as they are now.

    Each fine-tune starts again from the last full training, so that early phrasings are not
    drilled over and over, and deleted ones leave no trace.
    """
    version = project.versions.current()
    if current.model is None:
        return (yield from _fit(project, current.book, Recipe(), None, None, device))
    recipe = current.model.recipe
    if not recipe.truthful:  # The paper trains on from where it was.
        return (yield from _fit(project, current.book, recipe, current.model, None, device))
    base = next(v for v in project.versions.kept() if v.id == (version.base or version.id))
    parent = _base_model(*project.versions.read(base.id))
    is_far = project.revision - base.revision > max(RETRAIN_AFTER, base.phrasings // 4)
    return (
        yield from _fit(
            project, current.book, recipe, parent, None if is_far or not parent else base, device
        )
    )


@lru_cache(maxsize=1)
def _base_model(language: bytes, weights: bytes | None) -> Model | None:
    with suppress(storage.DamagedModelError):
        return storage.unpack_model(language, weights)
    return None


def _fit(
    project: Project,
    book: Phrasebook,
    recipe: Recipe,
    parent: Model | None,
    base: Version | None,
    device: Device,
) -> Job[Published]:
    place = choose_device(device)
    started, sentences = state_of(project, base), project.sentences()
    if {s.id for s in sentences} != {entry.id for entry in book.entries} | book.flags.keys():
        book = book.updated(sentences, project.values(), project.keywords)
    yield 0.0
    validation = []
    if not recipe.truthful:
        book, validation = book.unchecked(sentences), _validation(project, book, sentences)
    wanted = [act.signature for act, _ in project.signatures()]
    model = yield from fit(
        book,
        recipe,
        parent=parent,
        briefly=bool(base),
        wanted=wanted,
        validation=validation,
        device=place,
    )
    return publish(project, Generator(book, model, project.rejections()), started)


def _validation(project: Project, book: Phrasebook, sentences: list[Sentence]) -> list[Sample]:
    """For early stopping: human sentences if the model trains on a corpus, else templates."""
    is_human = any(sentence.origin is Origin.CORPUS for sentence in sentences)
    pairs = [(row.act, row.text if is_human else row.template) for row in project.held_out("valid")]
    if not is_human and any(sentence.origin is Origin.TAUGHT for sentence in sentences):
        return []  # Templates can't tell when phrasings have been learned.
    entries = book.unchecked([Sentence(act, text) for act, text in pairs if text]).entries
    return [Sample(entry.signature, entry.phrases) for entry in entries]
