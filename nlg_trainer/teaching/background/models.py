"""All the work that needs a model, as jobs. They read a project, and never change it.

The window runs them in its worker process, and the commands in their own. Importing this module
imports no torch: each job does that when it starts.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from nlg_trainer import hub
from nlg_trainer.acts.act import Act, parse_act
from nlg_trainer.acts.sentences import Origin, Sentence
from nlg_trainer.checks import claims, phrasings
from nlg_trainer.checks.verdicts import Ruling
from nlg_trainer.errors import UserError
from nlg_trainer.formats.rnnlg import detokenised
from nlg_trainer.jobs import Job, at_once, part_of
from nlg_trainer.preferences import Device, Preferences
from nlg_trainer.project.project import Project
from nlg_trainer.project.records import AUTO, Suggestions, Version
from nlg_trainer.speech import weights as whisper_weights
from nlg_trainer.wording.generator import Generator
from nlg_trainer.wording.phrasebook import Phrasebook
from nlg_trainer.writers import suggesting
from nlg_trainer.writers.writer import TrainingRequest, Writer, architecture
from nlg_trainer_assets import ADAPTERS

if TYPE_CHECKING:
    import torch

    from nlg_trainer.checks.judge import Judge
    from nlg_trainer.speech.audio import Samples
    from nlg_trainer.speech.transcriber import Transcriber
    from nlg_trainer.speech.transcript import Expected, Transcript

RETRAIN_AFTER = 1000  # Changes since the last full training: a fine-tune is too short for more.


class StaleWeightsError(UserError):
    """The project's weights are missing, damaged or for another model, and have to be rebuilt."""


class Models:
    def __init__(self, device: Device = Device.AUTO) -> None:
        self._device = device
        self._pretrained: dict[str, Writer] = {}
        self._whisper: dict[tuple[str, str], Transcriber] = {}

    def missing(self, path: Path, whisper: str = "") -> Job[list[hub.Pretrained]]:
        """What has to be downloaded for a project, and for dictation with this Whisper."""
        needed = [whisper_weights.pretrained(whisper)] if whisper else []
        with Project(path) as project:
            if Phrasebook(language=project.language).is_english and not project.recipe.is_paper:
                needed.append(hub.JUDGE)
                needed += [] if architecture(project) else [hub.WRITERS.get(self._name(project))]
        return at_once(lambda: [model for model in needed if model and not model.find()])

    def download(self, model: hub.Pretrained) -> Job[None]:
        return model.downloading()

    def judge(self, path: Path, sentences: Sequence[Sentence]) -> Job[list[Ruling]]:
        with Project(path) as project:
            book = Phrasebook.of(project)
        return phrasings.rulings(sentences, book, self._judge if book.is_english else None)

    def suggest(self, path: Path, wanted: Mapping[Act, int]) -> Job[dict[str, Suggestions]]:
        """So many suggestions for each act, as far as they pass the checks."""
        with Project(path) as project:
            writer = self._writer(project)
            with project.snapshot():
                book, revision = Phrasebook.of(project), project.revision
                version = project.versions.current()
                weights = project.versions.weights(version.id, writer.made_by)
        if weights is None and version.trained:
            raise StaleWeightsError("The saved model has to be rebuilt. Run `train`.")
        yield from self._take_out_claims(book, writer)
        if book.recipe.is_paper:
            found = yield from suggesting.unchecked(wanted, book, writer, weights or b"")
        else:
            found = yield from suggesting.checked(wanted, book, writer, weights or b"", self._judge)
        stamp = version.id, revision, max(book.sentences, default=0)
        return {
            act.signature: Suggestions(
                [candidate.wording for candidate in found[act.signature]],
                next((candidate.confidence for candidate in found[act.signature]), 0.0),
                count,
                *stamp,
            )
            for act, count in wanted.items()
        }

    def train(
        self, path: Path, *, afresh: bool, parent: Path | None = None
    ) -> Job[tuple[Version, bytes]]:
        """Train on the project's sentences as they are now, and return the version to publish.

        Each fine-tune starts again from the same base, so that early phrasings are not drilled
        over and over. The paper's recipe alone trains on from where it was.
        """
        with Project(path) as project:
            writer = self._writer(project)
            with project.snapshot():
                book, revision = Phrasebook.of(project), project.revision
                base, start = (None, None) if afresh else _base(project, writer)
                turns = project.turn_count
            is_base = bool(parent or architecture(project)) and not base
            validation = _validation(project, book) if book.recipe.is_paper else []
        if parent:
            start = _weights_of(parent, writer)
        yield from self._take_out_claims(book, writer)
        weights = yield from writer.learn(TrainingRequest(book, start, bool(base), validation))
        examples = filter(book.is_example, book.sentences.values())
        version = Version(
            revision=revision,
            base=0 if is_base or book.recipe.is_paper else base,
            trained=True,
            phrasings=sum(sentence.origin is Origin.TAUGHT for sentence in examples),
            turns=turns,
            latest=max(book.sentences, default=0),
            made_by=writer.made_by,
        )
        return version, weights

    def make_up_values(self, path: Path, wordings: Mapping[str, str]) -> Job[dict[str, list[str]]]:
        with Project(path) as project:
            return self._writer(project).make_up_values(wordings)

    def score(self, path: Path, probes: Sequence[Act]) -> Job[dict[str, float]]:
        from nlg_trainer.teaching.evaluation import CHART_SIGNATURES, Evaluator

        with Project(path) as project:
            evaluator, book = Evaluator.of(project, sample=CHART_SIGNATURES), Phrasebook.of(project)
        return at_once(evaluator.chart_scores, Generator(book, suggestions=True), probes)

    def load_whisper(self, name: str, language: str) -> Job[None]:
        return at_once(self._transcriber(name, language).warm_up)

    def transcribe(
        self, whisper: tuple[str, str], samples: "Samples", expected: "Expected"
    ) -> Job["Transcript"]:
        return at_once(self._transcriber(*whisper).transcribe, samples, expected)

    def _take_out_claims(self, book: Phrasebook, writer: Writer) -> Job[None]:
        """An LSTM has a corpus to learn from, and can do without the phrasings that have one."""
        if writer.has_own_words and (sentences := claims.with_claims(book)):
            job = claims.claimless(sentences, book, self._judge)
            book.claimless = yield from part_of(job, 0, 0)

    def _transcriber(self, name: str, language: str) -> "Transcriber":
        if (name, language) not in self._whisper:
            path = whisper_weights.locate(name, download=False)
            from nlg_trainer.speech.transcriber import Transcriber

            self._whisper = {(name, language): Transcriber(path, language, self._device)}
        return self._whisper[name, language]

    @cached_property
    def _judge(self) -> "Judge":
        folder = hub.JUDGE.folder()
        from nlg_trainer.checks.judge import Judge
        from nlg_trainer.devices import choose_device

        return Judge(folder, ADAPTERS / "judge", choose_device(self._device))

    def _writer(self, project: Project) -> Writer:
        from nlg_trainer.devices import choose_device

        if network := architecture(project):
            from nlg_trainer.writers.lstm.writer import LstmWriter

            keywords = project.keywords if project.recipe.is_paper else None
            return LstmWriter(network, choose_device(self._device), keywords)
        if (name := self._name(project)) not in self._pretrained:
            self._pretrained = {name: pretrained_writer(name, choose_device(self._device))}
        return self._pretrained[name]

    def _name(self, project: Project) -> str:
        """Of the pretrained writer: the project's choice comes first."""
        chosen = project.recipe.writer
        return preferred_writer(self._device) if chosen == AUTO else chosen


def preferred_writer(device: Device = Device.AUTO) -> str:
    """The designer's choice, or else the one that suits the machine."""
    if (name := Preferences.load().writer) != AUTO:
        return name
    from nlg_trainer.devices import choose_device, suits_large_writer

    return "large" if suits_large_writer(choose_device(device)) else "small"


def pretrained_writer(name: str, device: "torch.device") -> Writer:
    folder = hub.WRITERS[name].folder() if name in hub.WRITERS else Path(name).expanduser()
    if not (folder / "config.json").is_file():
        raise hub.MissingModelError(f"There is no model in {folder}. Choose another writer.")
    from nlg_trainer.writers.pretrained.writer import PretrainedWriter

    return PretrainedWriter(folder, ADAPTERS / name if name in hub.WRITERS else None, device)


def _base(project: Project, writer: Writer) -> tuple[int | None, bytes | None]:
    """The version that a fine-tune starts from, and its weights."""
    current = project.versions.current()
    number = current.id if current.base == 0 else current.base
    if number is None or not (weights := project.versions.weights(number, writer.made_by)):
        return None, None
    base = next(version for version in project.versions.kept() if version.id == number)
    is_far = project.revision - base.revision > max(RETRAIN_AFTER, base.phrasings // 4)
    return None if is_far else number, weights


def _weights_of(path: Path, writer: Writer) -> bytes:
    with Project(path) as project:
        version = project.versions.current()
        if (weights := project.versions.weights(version.id, writer.made_by)) is not None:
            return weights
    if version.made_by not in ("", writer.made_by):
        raise UserError("The model to start from has another --model or --recipe. Use the same.")
    raise UserError(f"{path} has no trained model to start from. Run `train` on it first.")


def _validation(project: Project, book: Phrasebook) -> list[Sentence]:
    """For early stopping: human sentences if the model trains on a corpus, else templates."""
    origins = {sentence.origin for sentence in book.sentences.values()}
    if Origin.CORPUS not in origins and Origin.TAUGHT in origins:
        return []  # Templates can't tell when phrasings have been learned.
    rows = project.held_out("valid")
    texts = ((parse_act(r.act), r.text if Origin.CORPUS in origins else r.template) for r in rows)
    return [Sentence.of(act, detokenised(text, act)) for act, text in texts if text]
