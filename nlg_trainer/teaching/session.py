"""An open project, with no window. The window, `teach` and `simulate` all drive this."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from nlg_trainer import hub
from nlg_trainer.acts.act import Act, parse_act
from nlg_trainer.acts.language import ENGLISH
from nlg_trainer.acts.samples import contrasting_values, with_samples
from nlg_trainer.acts.sentences import Sentence, Status
from nlg_trainer.acts.values import unsaid
from nlg_trainer.acts.wordings import MAX_SENTENCE_CHARACTERS
from nlg_trainer.errors import UserError
from nlg_trainer.jobs import ignore
from nlg_trainer.project.project import Project
from nlg_trainer.project.records import Answer, Draft, Recipe, Request, Settings, Turn, Version
from nlg_trainer.teaching import wants
from nlg_trainer.teaching.background.models import Models
from nlg_trainer.teaching.background.scheduler import Activity, Event, Scheduler
from nlg_trainer.teaching.background.worker import Priority, Task, Worker
from nlg_trainer.teaching.editing import Editor
from nlg_trainer.teaching.evaluation import CHART_SIGNATURES, Evaluator
from nlg_trainer.teaching.lesson import Lesson
from nlg_trainer.wording.generator import Utterance
from nlg_trainer.wording.phrasebook import Phrasebook

MAX_TURN_S = 120  # Longer than this, the designer was away.


class Session:
    def __init__(
        self,
        project: Project,
        worker: Worker,
        tell: Callable[[Event], object] = ignore,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.project, self._worker, self._tell, self._clock = project, worker, tell, clock
        self.book = Phrasebook.of(project)
        self.lesson = Lesson(project, self.book)
        self.editor = Editor(self.lesson, self.reload)
        self.scheduler = Scheduler(project, self.book, worker, self._on_event, self._on_judged)
        self.objection: Sentence | None = None  # A phrasing that a check has a reason against.
        self.missing: list[hub.Pretrained] = []
        self._is_live, self._charted = False, list[Act]()
        self._finding: Task[list[hub.Pretrained]] | None = None
        self._unlearned, self._latest, self._shown_at = 0, 0, clock()
        self._asked_for_more: dict[Act, int] = {}
        self._first_new = max(self.book.sentences, default=0) + 1

    def start(self) -> None:
        """For a designer at the window: from now on, keep the models' work ahead of them."""
        self._is_live = True
        self._charted = Evaluator.of(self.project, sample=CHART_SIGNATURES).acts
        self.scheduler.probes = self.lesson.agenda.examples[: CHART_SIGNATURES // 2]
        self.learn_now()

    def close(self) -> None:
        self.scheduler.stop(*Activity)
        if self._finding:
            self._worker.cancel(self._finding)
        self.project.close()

    @property
    def until_update(self) -> int:
        """Phrasings to go before the next fine-tune."""
        return max(self.lesson.settings.update_every - self._unlearned, 1)

    # Models

    def find_missing(self, whisper: str = "", *, download: bool = False) -> None:
        def found(models: list[hub.Pretrained]) -> None:
            self.missing = models
            self.scheduler.download(models if download else ())
            self.scheduler.plan()
            self._tell(Event.MODELS)

        self.scheduler.retry()
        call = partial(Models.missing, path=self.project.path, whisper=whisper)
        self._finding = self._worker.submit(Task(call, Priority.DOWNLOAD, found, _raise))

    def set_recipe(self, recipe: Recipe) -> None:
        self.project.set("recipe", recipe)
        self.book.recipe = recipe
        self.lesson.refresh()

    def set_english(self, is_english: bool) -> None:
        """Overrule what the language was taken to be."""
        if is_english != self.book.is_english:
            self.project.set("language", ENGLISH if is_english else "und")  # ISO 639: undetermined.
            self.scheduler.stop(*Activity)
            self.reload()

    def change_settings(self, settings: Settings) -> None:
        """No suggestion outlives a change of the style rules."""
        if settings.style != self.lesson.settings.style:
            self.scheduler.stop(Activity.WRITING)
            self.project.drop_suggestions()
        self.lesson.change_settings(settings)
        self.reload()

    def change_writer(self) -> None:
        """The designer has chosen another in their preferences."""
        self.scheduler.stop(Activity.TRAINING, Activity.WRITING)
        self.set_recipe(Recipe(seed=self.book.recipe.seed))
        self.scheduler.train(afresh=True)

    def learn_now(self) -> None:
        self._unlearned = 0
        self.scheduler.learn()
        self._look_ahead()

    def restore(self, version: Version) -> None:
        self._unlearned = 0
        self.scheduler.restore(version)
        self._look_ahead()

    def want(self, acts: Iterable[Act], top: int) -> None:
        """Have suggestions for these acts' first `top` utterances before any others."""
        self.scheduler.soon = self.lesson.generator.suggestions_needed(acts, top)
        self.scheduler.plan()

    def want_responses(self) -> None:
        self.scheduler.later = wants.later(self.lesson, self._charted)

    def want_more(self, act: Act) -> None:
        """A few more suggestions than it has."""
        self._asked_for_more = {act: len(self.book.suggested(act.signature)) + wants.SUGGESTIONS}
        if stored := self.book.suggestions.get(act.signature):  # Though the last try fell short.
            self.book.suggestions[act.signature] = replace(stored, asked_for=len(stored.wordings))
        self._look_ahead()

    def finish(self) -> None:
        """For a command: wait for the models, and raise what stopped them."""
        self.scheduler.wait()
        for error in self.scheduler.problems.values():
            raise error

    def reload(self) -> None:
        """After a change outside the loop."""
        had, before = self._examples(), self.lesson.prompt
        self.book.reload(self.project)
        self.lesson.refresh()
        self.lesson.say_again()
        self._after_change(had)
        if not (before and self.lesson.prompt):  # Otherwise the designer may be typing.
            self._tell(Event.PROMPT)

    # Turns

    def restart_timer(self) -> None:
        """The designer has just come back to the act on screen."""
        self._shown_at = self._clock()

    def write(self, text: str) -> None:
        if self.lesson.prompt and text != self.lesson.draft.text:
            self.lesson.save_draft(replace(self.lesson.draft, text=text))

    def problem_in(self, text: str) -> str:
        """What the literal checks find in a half-written answer, once it has the act's values."""
        if not (self.lesson.prompt and text.strip()):
            return ""
        act, text = parse_act(self.lesson.prompt.act), text[:MAX_SENTENCE_CHARACTERS]
        is_whole = not unsaid(text, act, is_english=self.book.is_english)
        return self.lesson.checked(act, text).reason if is_whole else ""

    def hear(self, transcript: str) -> None:
        """Each take is paid for, and is safe on disk from now."""
        self.lesson.save_draft(Draft(transcript, transcript, self.lesson.draft.takes + 1))

    def send(self) -> Turn | None:
        """The draft as the answer. With none, go on from an act that nothing is asked of."""
        lesson = self.lesson
        if lesson.draft.text.strip():
            return self._after(lesson.answer(lesson.draft, self._seconds))
        return self.pass_over() if lesson.prompt and lesson.prompt.request is Request.SKIP else None

    def accept(self, other: Utterance | None = None) -> Turn | None:
        if self.lesson.draft.text.strip() and not other:
            return self.send()  # A habit from chat apps must not cost a sentence.
        return self._after(self.lesson.accept(self._seconds, other))

    def pass_over(self) -> Turn:
        return self._after(self.lesson.pass_over(self._seconds))

    def reject(self) -> Turn:
        return self._after(self.lesson.reject(self._seconds))

    def rule_out(self) -> Turn:
        return self._after(self.lesson.rule_out(self._seconds))

    def set_reviewing(self, is_reviewing: bool) -> None:
        if is_reviewing != self.lesson.is_reviewing:
            self.lesson.set_reviewing(is_reviewing)
            self._next_prompt()
            self._look_ahead()

    def show_next_wording(self) -> None:
        self.lesson.show_next_wording()
        act = parse_act(self.lesson.ask().act)
        if self.lesson.ask().wording not in self.book.suggested(act.signature)[:-1]:
            self.want_more(act)
        self._tell(Event.WORDINGS)

    def set_samples(self, samples: Mapping[str, Sequence[str]]) -> None:
        """The designer's own sample values, for the act on screen too."""
        self.lesson.show_with(with_samples(parse_act(self.lesson.ask().act), samples).values)
        self.editor.set_samples(samples)
        self._tell(Event.PROMPT)

    def undo(self) -> Turn | None:
        had = self._examples()
        if undone := self.lesson.undo():
            self.editor.forget(undone.sentence)
            self._after_change(had)
            self._next_prompt()
        return undone

    def undo_latest(self) -> None:
        """A change to the wordings, or a turn: whichever came last."""
        (self.editor.undo if self.editor.is_latest else self.undo)()

    def pick_up(self, act: str) -> None:
        self.lesson.pick_up(act)
        self._next_prompt()
        self._look_ahead()

    def mend(self) -> None:
        """Put the phrasing that was objected to back on screen, as a draft."""
        if not (sentence := self.objection):
            return
        last = self.lesson.last_answered
        if last is not None and self.lesson.turns[last].sentence == sentence.id:
            self.undo()
            return
        self.lesson.show(self.lesson.pick_up(sentence.act), Draft(sentence.text))
        self.editor.delete([sentence.id])
        self._next_prompt()

    def vouch(self) -> None:
        if self.objection:
            self.editor.vouch(self.objection)

    @property
    def latest(self) -> Sentence | None:
        """The phrasing that was just given, if it ships and has values that it could be kept to."""
        sentence = self.book.sentences.get(self._latest)
        is_usable = sentence and self.book.is_voiced(sentence)
        return sentence if sentence and is_usable and parse_act(sentence.act).values else None

    def with_other_values(self, sentence: Sentence) -> tuple[str, Act]:
        """What a phrasing would say for values as unlike its own as the project has."""
        act = parse_act(sentence.act)
        values = contrasting_values(act, {**self.book.samples, **self.book.values})
        return self.book.fill(sentence.wording, values) or "", act.with_values(values)

    def toggle_reach(self) -> None:
        if sentence := self.latest:
            self.editor.toggle_reach(sentence.id)

    def teach(self, phrasings: Sequence[tuple[Act, str]]) -> list[Turn]:
        turns = self.lesson.teach(phrasings)
        self.lesson.refresh()
        return turns

    def why_no_suggestion(self, act: Act) -> str:
        if self.scheduler.why_no_suggestions:
            return "There are no suggestions for now."
        if not self.book.has_voice:
            return "There is no voice to go by yet."
        if self.is_writing_for(act):
            return "A suggestion is being written."
        return "No suggestion passed the checks."

    def is_writing_for(self, act: Act) -> bool:
        wanted = {act: self.scheduler.soon.get(act, 1)}
        return bool(self.scheduler.activity) and any(self.scheduler.due(wanted))

    def example_suggestion(self) -> tuple[str, Act]:
        """A suggestion for a response that was never taught, to show what has been learned."""
        on_screen = self.lesson.prompt and parse_act(self.lesson.prompt.act).signature
        for act in (
            self.scheduler.soon if self.book.has_voice and not self.lesson.is_reviewing else ()
        ):
            for wording in self.book.suggested(act.signature) if act.signature != on_screen else ():
                return self.book.fill(wording, act.values) or "", act
        return "", Act("")

    @property
    def _seconds(self) -> float:
        return round(min(self._clock() - self._shown_at, MAX_TURN_S), 1)

    def _after(self, turn: Turn) -> Turn:
        self._set_objection(
            self.book.sentences[turn.sentence] if turn.sentence and turn.flag else None
        )
        is_quick_approval = turn.prompt.is_review and turn.answer is Answer.ACCEPTED
        self._unlearned += bool(turn.sentence and not is_quick_approval)  # The prompt has it.
        self._latest = (turn.answer is not Answer.ACCEPTED and turn.sentence) or 0
        self._next_prompt()
        self._learn_or_look_ahead()
        self._tell(Event.LOG)
        return turn

    def _on_event(self, event: Event) -> None:
        """A response that is in review with no suggestion gets the first to arrive."""
        prompt = self.lesson.prompt
        if event is Event.WORDINGS and prompt and prompt.is_review and not prompt.wording:
            self._say_again()
        if event is Event.WORDINGS and self._is_live and self.lesson.is_reviewing:
            self.scheduler.soon = self._soon()
        self._tell(event)

    def _say_again(self) -> None:
        had = self.lesson.prompt
        self.lesson.say_again()
        if had and not self.lesson.prompt:  # It needs no review after all.
            self._next_prompt()

    def _next_prompt(self) -> None:
        self._asked_for_more = {}
        self.restart_timer()
        self._tell(Event.PROMPT)

    def _examples(self) -> set[tuple[int, bool]]:
        """One that is narrowed is learned from in another way, so it counts as another."""
        own = self.book.sentences.values()
        return {(s.id, bool(s.reason)) for s in own if self.book.status(s).ships}

    def _after_change(self, had: set[tuple[int, bool]]) -> None:
        has = self._examples()
        if had - has:  # What is under way could bring back a sentence that was taken back.
            self.scheduler.stop(Activity.TRAINING, Activity.WRITING)
        if self.objection and self.book.sentences.get(self.objection.id) != self.objection:
            self._set_objection(None)
        self._unlearned += len(has - had)
        self._learn_or_look_ahead(must_unlearn=bool(had - has))
        self._tell(Event.WORDINGS)
        self._tell(Event.LOG)

    def _learn_or_look_ahead(self, *, must_unlearn: bool = False) -> None:
        if self._is_live and (must_unlearn or self._unlearned >= self.lesson.settings.update_every):
            self.learn_now()
        else:
            self._look_ahead()

    def _look_ahead(self) -> None:
        if self._is_live:
            self.scheduler.soon = self._soon()
            self.want_responses()
            self.scheduler.make_up_values(wants.sample_values(self.lesson), self._made_up)
            self.scheduler.plan()

    def _made_up(self, samples: Mapping[str, Sequence[str]]) -> None:
        """The designer may have given some of their own meanwhile."""
        self.editor.set_samples(
            {s: own for s, own in samples.items() if s not in self.book.samples}
        )

    def _soon(self) -> wants.Wanted:
        return wants.soon(self.lesson) | self._asked_for_more

    def _on_judged(self, sentences: list[Sentence]) -> None:
        if flagged := [sentence for sentence in sentences if sentence.status is Status.FLAGGED]:
            self.lesson.rescore_flagged(flagged)
            self._tell(Event.LOG)
        if any(sentence.reason for sentence in sentences):
            self._say_again()
        for sentence in sentences:
            if sentence.reason and sentence.id >= self._first_new:
                self._latest = self._latest or sentence.id
                self._set_objection(sentence)
        self._tell(Event.WORDINGS)

    def _set_objection(self, sentence: Sentence | None) -> None:
        self.objection = sentence
        self._tell(Event.OBJECTION)


def _raise(error: UserError) -> None:
    raise error
