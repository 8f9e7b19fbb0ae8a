"""Keeps a project's verdicts, weights and suggestions up to date, by giving a worker its tasks."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum, StrEnum, auto
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from msgspec.structs import replace

from nlg_trainer import hub
from nlg_trainer.acts.act import Act
from nlg_trainer.acts.sentences import Sentence
from nlg_trainer.checks.phrasings import apply_ruling
from nlg_trainer.checks.verdicts import Ruling
from nlg_trainer.errors import UserError
from nlg_trainer.jobs import ignore
from nlg_trainer.project.project import Project
from nlg_trainer.project.records import Suggestions, Version
from nlg_trainer.teaching.background.models import Models, StaleWeightsError
from nlg_trainer.teaching.background.worker import Call, Priority, Task, Worker
from nlg_trainer.wording.phrasebook import Phrasebook
from nlg_trainer.writers.writer import architecture

T = TypeVar("T")

JUDGED_AT_ONCE = 200
ACTS_AT_ONCE, LSTM_ACTS_AT_ONCE = 50, 512
ACTS_BETWEEN_TURNS = (
    16  # A batch is dropped when an act that is about to be shown needs the writer.
)


class Activity(StrEnum):
    DOWNLOADING = "Downloading the models"
    SAMPLING = "Making up sample values"
    TRAINING = "Learning your voice"
    WRITING = "Writing suggestions"
    JUDGING = "Checking your phrasings"
    SCORING = "Scoring the model"


class Event(Enum):
    PROMPT = auto()  # The act on screen.
    LOG = auto()
    WORDINGS = auto()  # Sentences or suggestions.
    VERSIONS = auto()
    ACTIVITY = auto()
    OBJECTION = auto()  # The checks have something to say of a phrasing.
    MODELS = auto()  # A download has ended, or one is needed.


class Scheduler:
    """`plan` starts whatever is due. Each result is stored as it arrives, and it plans again."""

    def __init__(
        self,
        project: Project,
        book: Phrasebook,
        worker: Worker,
        tell: Callable[[Event], object] = ignore,
        on_judged: Callable[[list[Sentence]], object] | None = None,
    ) -> None:
        """Phrasings are judged only if there is a `on_judged` to hear of it."""
        self._project, self._book, self.worker = project, book, worker
        self._tell, self._on_judged = tell, on_judged
        self.version = project.versions.current()
        self.soon: Mapping[Act, int] = {}  # How many suggestions each act is wanted with.
        self.later: Mapping[Act, int] = {}
        self.probes: Sequence[Act] = ()  # With some, each version is scored for the charts.
        self.progress: dict[Activity, float] = {}  # Of what is under way.
        self.problems: dict[Activity, UserError] = {}  # Each stops its activity until `retry`.
        self._tasks: dict[Activity, Task[Any]] = {}
        self._training: Call[tuple[Version, bytes]] | None = None  # Asked for, and not begun.

    @property
    def why_no_suggestions(self) -> str:
        if not self._book.is_english:
            return (
                "Suggestions are off, because this project is not in English. "
                "Your own wordings are checked for their values, and used."
            )
        missing = (e for e in self.problems.values() if isinstance(e, hub.MissingModelError))
        error = self.problems.get(Activity.DOWNLOADING) or next(missing, None)
        return f"There are no suggestions for now. {error}" if error else ""

    @property
    def activity(self) -> Activity | None:
        return next((activity for activity in Activity if activity in self._tasks), None)

    def is_running(self, activity: Activity) -> bool:
        return activity in self._tasks

    def train(self, *, afresh: bool = False, parent: Path | None = None) -> None:
        self._training = partial(
            Models.train, path=self._project.path, afresh=afresh, parent=parent
        )
        self.problems.pop(Activity.TRAINING, None)

    def learn(self) -> None:
        """Fine-tune, if there is anything new. Requests during a fine-tune add up to one more."""
        is_current = self.version.trained and self.version.revision == self._project.revision
        if not (is_current or self._training):
            self.train()

    def restore(self, version: Version) -> None:
        """Make an earlier version the current one, until the next fine-tune."""
        project = self._project
        if (weights := project.versions.stored(version.id)) is None:
            raise UserError(f"Model version {version.id} is no longer kept. Choose another.")
        self.stop(Activity.TRAINING, Activity.WRITING)
        self._training = None
        turns = project.turn_count
        project.drop_suggestions()
        self._book.suggestions = {}
        self._publish((replace(version, revision=project.revision, turns=turns), weights))
        self._tell(Event.WORDINGS)

    def download(self, models: Sequence[hub.Pretrained], done: float = 0.0) -> None:
        """One after another, so that each is of use as soon as it is there."""

        def arrived(_: None) -> None:
            self.retry()
            self._tell(Event.MODELS)
            self.download(models[1:], done + share)

        if models and Activity.DOWNLOADING not in self._tasks:
            share = (1 - done) * (models[0].megabytes + 1) / sum(m.megabytes + 1 for m in models)
            call = partial(Models.download, model=models[0])
            self._run(Activity.DOWNLOADING, Priority.DOWNLOAD, call, arrived, (done, share))

    def make_up_values(
        self, wordings: Mapping[str, str], store: Callable[[dict[str, list[str]]], object]
    ) -> None:
        if wordings and self._book.is_english and self._is_free(Activity.SAMPLING):
            call = partial(Models.make_up_values, path=self._project.path, wordings=wordings)
            self._run(Activity.SAMPLING, Priority.SOON_SHOWN, call, store)

    def retry(self) -> None:
        if self.problems.pop(Activity.TRAINING, None):
            self.learn()
        self.problems.clear()

    def stop(self, *activities: Activity) -> None:
        for activity in activities:
            if task := self._tasks.pop(activity, None):
                self.worker.cancel(task)

    def due(self, wanted: Mapping[Act, int]) -> Iterable[tuple[Act, int]]:
        """The acts whose suggestions are missing, stale or too few."""
        book, is_lstm, revision = self._book, architecture(self._project), self._project.revision
        if not book.is_english or (is_lstm and not self.version.trained):
            return
        for act, count in wanted.items():
            stored = book.suggestions.get(act.signature)
            if (
                stored is None
                or stored.version != self.version.id
                or (stored.revision != revision and not is_lstm)  # It reads its prompt.
                or (stored.asked_for < count and len(stored.wordings) >= stored.asked_for)
                or (
                    stored.wordings
                    and not book.suggested(act.signature)
                    and not book.recipe.is_paper
                )
            ):
                yield act, count

    def plan(self) -> None:
        if self._book.is_english:
            self._plan_judging()
            self._plan_training()
            self._plan_writing()
        if (
            self.probes
            and not (self._tasks or self.version.scores)
            and self._is_free(Activity.SCORING)
        ):
            call = partial(Models.score, path=self._project.path, probes=self.probes)
            self._run(Activity.SCORING, Priority.REST, call, partial(self._scored, self.version))
        self._tell(Event.ACTIVITY)

    def wait(self) -> None:
        """Wait until there is nothing left to do."""
        self.plan()
        while self.worker.is_busy:
            self.worker.poll(0.05)

    def _plan_judging(self) -> None:
        if self._on_judged and not self._book.recipe.is_paper and self._is_free(Activity.JUDGING):
            waiting = (s for s in self._book.sentences.values() if not s.is_settled)
            if batch := list(islice(waiting, JUDGED_AT_ONCE)):
                call = partial(Models.judge, path=self._project.path, sentences=batch)
                self._run(Activity.JUDGING, Priority.VERDICT, call, partial(self._judged, batch))

    def _plan_training(self) -> None:
        is_free = self._is_free(Activity.TRAINING) and Activity.JUDGING not in self._tasks
        if is_free and (call := self._training):
            self._training = None
            self._run(Activity.TRAINING, Priority.TRAINING, call, self._publish)

    def _plan_writing(self) -> None:
        """What will soon be shown can't wait for a fine-tune. The rest does."""
        running = self._tasks.get(Activity.WRITING)
        if Activity.JUDGING in self._tasks or Activity.WRITING in self.problems:
            return
        if running and running.priority is Priority.SOON_SHOWN:
            return
        size = ACTS_BETWEEN_TURNS if self.soon else ACTS_AT_ONCE
        size = LSTM_ACTS_AT_ONCE if architecture(self._project) else size
        batch, priority = dict(islice(self.due(self.soon), size)), Priority.SOON_SHOWN
        if not (batch or running or Activity.TRAINING in self._tasks):
            batch, priority = dict(islice(self.due(self.later), size)), Priority.REST
        if batch:
            self.stop(Activity.WRITING)
            left = len(list(self.due(self.later))) / len(self.later) if self.later else 1.0
            stretch = (
                (0, 1)
                if priority is Priority.SOON_SHOWN
                else (1 - left, len(batch) / len(self.later))
            )
            call = partial(Models.suggest, path=self._project.path, wanted=batch)
            self._run(Activity.WRITING, priority, call, self._suggested, stretch)

    def _is_free(self, activity: Activity) -> bool:
        return activity not in self._tasks and activity not in self.problems

    def _run(
        self,
        activity: Activity,
        priority: Priority,
        call: Call[T],
        store: Callable[[T], object],
        stretch: tuple[float, float] = (0, 1),
    ) -> None:
        """`stretch` is where the task starts in its activity's progress, and its share of it."""

        def advanced(share: float) -> None:
            self.progress[activity] = stretch[0] + stretch[1] * share
            self._tell(Event.ACTIVITY)

        def done(result: T) -> None:
            del self._tasks[activity]
            store(result)
            self.plan()

        def failed(error: UserError) -> None:
            del self._tasks[activity]
            self.problems[activity] = error
            if isinstance(error, StaleWeightsError) and self._is_free(Activity.TRAINING):
                self.train()
            self.plan()

        self.progress[activity] = stretch[0]
        self._tasks[activity] = self.worker.submit(Task(call, priority, done, failed, advanced))

    def _judged(self, sentences: Sequence[Sentence], rulings: Sequence[Ruling]) -> None:
        changed = []
        with self._project.transaction():
            for sentence, ruling in zip(sentences, rulings, strict=True):
                if self._book.sentences.get(sentence.id) == sentence:  # Not deleted or vouched for.
                    changed.append(apply_ruling(sentence, ruling, self._book))
                    self._project.set_standing(sentence, changed[-1])
        for sentence in changed:
            self._book.put(sentence)
        if any(sentence.reason for sentence in changed):
            was_training = self.is_running(Activity.TRAINING)
            self.stop(Activity.WRITING, Activity.TRAINING)  # They may have read these.
            if was_training:
                self.learn()
            self._book.suggestions = self._project.suggestions()
        if self._on_judged:
            self._on_judged(changed)

    def _publish(self, trained: tuple[Version, bytes]) -> None:
        self.version = self._project.versions.add(*trained)
        if isinstance(self.problems.get(Activity.WRITING), StaleWeightsError):
            del self.problems[Activity.WRITING]
        if self.version.revision == self._project.revision:
            self._training = None
        self._tell(Event.VERSIONS)

    def _suggested(self, suggestions: Mapping[str, Suggestions]) -> None:
        suggestions = {key: self._after_earlier(key, new) for key, new in suggestions.items()}
        self._project.set_suggestions(suggestions)
        self._book.suggestions |= suggestions
        self._tell(Event.WORDINGS)

    def _after_earlier(self, signature: str, new: Suggestions) -> Suggestions:
        """Asking the same writer for more does not take away what it has suggested."""
        old = self._book.suggestions.get(signature)
        if not old or (old.version, old.revision) != (new.version, new.revision):
            return new
        earlier, kept = self._book.suggested(signature), set(new.wordings)
        if earlier and earlier[0] not in kept and old.confidence >= new.confidence:
            new = replace(new, wordings=[earlier[0], *new.wordings], confidence=old.confidence)
        return replace(new, wordings=list(dict.fromkeys([*new.wordings, *earlier])))

    def _scored(self, version: Version, scores: dict[str, float]) -> None:
        self._project.versions.set_scores(version, scores)
        self.version = self._project.versions.current()
        self._tell(Event.VERSIONS)
