"""The teaching loop. The window, `teach` and `simulate` all drive this one."""

import random
from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from nlg_trainer.errors import UserError
from nlg_trainer.formats.source import Row
from nlg_trainer.generator.generator import Generator
from nlg_trainer.language.acts import Act, parse_act
from nlg_trainer.language.patterns import placeholder
from nlg_trainer.language.phrasebook import Origin, Sentence
from nlg_trainer.project.project import Project
from nlg_trainer.project.records import Answer, Context, Draft, Prompt, Request, Settings, Turn
from nlg_trainer.teaching.agenda import Agenda
from nlg_trainer.teaching.marking import Marker
from nlg_trainer.teaching.policies import make_bandit
from nlg_trainer.teaching.progress import Progress

MAX_SKIPS_IN_A_ROW = 3  # Then the act stays on screen, though nothing is asked.


class Lesson:
    """Everything here follows from the project's log, so reopening resumes exactly."""

    def __init__(
        self, project: Project, generator: Generator, version: int, *, can_dictate: bool = True
    ) -> None:
        self.project, self.generator, self.version = project, generator, version
        self.can_dictate = can_dictate
        self.settings = project.settings
        self.turns = project.turns()
        self.prompt = project.get("prompt", Prompt | None, None)  # type: ignore[arg-type]
        self.draft = project.get("draft", Draft, Draft())
        self._marker = Marker(project)
        self.refresh()

    def refresh(self) -> None:
        """Work out the state from the log again, after changes outside the loop."""
        self.agenda = Agenda(self.project, self.turns)
        self._replay()

    def use(self, generator: Generator, version: int) -> None:
        """Swap in a new generator. The utterance on screen stays as it is."""
        generator.rejected = self.project.rejections()
        self.generator, self.version = generator, version

    def change_settings(self, settings: Settings) -> None:
        self.project.set("settings", settings)
        self.settings = settings
        self._replay()

    def save_draft(self, draft: Draft) -> None:
        self.project.set("draft", draft)
        self.draft = draft

    def ask(self) -> Prompt:
        """The act that waits for an answer. Acts that the bandit skips go straight to the log."""
        for skips in range(MAX_SKIPS_IN_A_ROW + 1):
            if self.prompt:
                break
            prompt = self.draw(self._next_act())
            if prompt.request is Request.SKIP and skips < MAX_SKIPS_IN_A_ROW:
                self._commit(prompt, Answer.SKIPPED, Draft(), 0.0)
            else:
                self.show(prompt)
        assert self.prompt
        return self.prompt

    def draw(self, act: Act) -> Prompt:
        """Say an act, and let the bandit choose what to ask."""
        prompt = self._prompt(act)
        arms = [arm for arm in Request if arm is not Request.DICTATE or self.can_dictate]
        chances = self._bandit.probabilities(prompt.context, arms)
        (request,) = self._random("request").choices(list(chances), list(chances.values()))
        return replace(prompt, request=request, probabilities=chances)

    def pick_up(self, act: str) -> Prompt:
        """Show an act that the designer chose. The bandit did not, so it learns nothing from it."""
        self._require_no_draft()
        return self.show(self._prompt(parse_act(act)))

    def say_again(self) -> None:
        """Take up new rejections, also for the act on screen."""
        self.use(self.generator, self.version)
        if self.prompt:
            utterance = self._prompt(parse_act(self.prompt.act)).utterance
            self.show(replace(self.prompt, utterance=utterance, version=self.version), self.draft)

    def echo(self) -> tuple[str, Act]:
        """How the generator now says the latest phrasing's act, with other values."""
        for entry in self.generator.book.entries[:-10:-1]:
            taught = {parse_act(sentence.act) for sentence in self.project.sentences([entry.id])}
            acts = (parse_act(text) for text in self.project.acts_with(str(entry.signature), 20))
            other = next((act for act in acts if act not in taught), None)
            if other and entry.origin is Origin.TAUGHT and (said := self._prompt(other).utterance):
                return said, other
        return "", Act("")

    def show(self, prompt: Prompt, draft: Draft | None = None) -> Prompt:
        with self.project.transaction():
            self.project.set("prompt", prompt)
            self.project.set("draft", draft)
        self.prompt, self.draft = prompt, draft or Draft()
        return prompt

    def answer(self, draft: Draft, seconds: float = 0.0) -> Turn:
        """The designer's own phrasing: dictated, typed, or dictated and then corrected."""
        if not draft.text.strip():
            raise UserError("There is nothing to send yet. Say or type a sentence, or pass.")
        Row("", self.ask().act, draft.text).parsed()
        how = (
            Answer.DICTATED
            if draft.text.split() == (draft.transcript or "").split()
            else Answer.CORRECTED
        )
        return self._commit(
            self.ask(), Answer.TYPED if draft.transcript is None else how, draft, seconds
        )

    def accept(self, seconds: float = 0.0, text: str | None = None) -> Turn:
        """Approve the utterance, or another candidate, as it is."""
        prompt = self.ask()
        self._require_no_draft()
        return self._commit(
            prompt, Answer.ACCEPTED, replace(self.draft, text=text or prompt.utterance), seconds
        )

    def pass_over(self, seconds: float = 0.0, draft: Draft | None = None) -> Turn:
        """Move on with no phrasing.

        Anything written or recorded stays in the log, and is paid for.
        """
        prompt = self.ask()
        answer = Answer.SKIPPED if prompt.request is Request.SKIP else Answer.PASSED
        return self._commit(prompt, answer, draft or self.draft, seconds)

    def undo(self) -> Turn | None:
        """Take back the last answer. Its act returns to the screen, with its words as the draft."""
        answered = (
            i
            for i in reversed(range(len(self.turns)))
            if self.turns[i].answer is not Answer.SKIPPED
        )
        if (kept := next(answered, None)) is None:
            return None
        undone = self.turns[kept]
        self._require_no_draft()
        with self.project.transaction():
            self.project.keep_turns(kept)
            self.project.set_deleted([undone.sentence] if undone.sentence else [], True)
            self.show(undone.prompt, Draft() if undone.answer is Answer.ACCEPTED else undone.draft)
        del self.turns[kept:]
        self.refresh()
        return undone

    def teach(self, sentences: Sequence[Sentence]) -> list[Turn]:
        """Log phrasings that were written elsewhere, as typed answers. All are stored, or none."""
        waiting, draft, start = self.prompt, self.draft, len(self.turns)
        with self.project.transaction():
            for sentence in sentences:
                # No utterance was shown, so the gain is over the template, and no BLEU is charted.
                said = self.generator.template(parse_act(sentence.act))
                prompt = Prompt(sentence.act, said, said, None, {}, Context(), self.version)
                self._commit(prompt, Answer.TYPED, Draft(sentence.text), 0.0, scored=False)
            acts = {parse_act(sentence.act): None for sentence in sentences}
            self.project.add_acts(a for a in acts if not any(placeholder(s.value) for s in a.slots))
            if waiting:
                self.show(waiting, draft)
        return self.turns[start:]

    def _require_no_draft(self) -> None:
        """A draft may be replaced only if the project has it anyway, as after an undo."""
        text = self.draft.text
        if text.strip() and not self.project.query(
            "SELECT 1 FROM sentences WHERE text = ? LIMIT 1", text
        ):
            raise UserError(
                "Send or clear the sentence that you are writing first, so that it is not lost."
            )

    def _commit(
        self, prompt: Prompt, answer: Answer, draft: Draft, seconds: float, *, scored: bool = True
    ) -> Turn:
        turn = self._marker.mark(
            prompt, answer, draft, seconds, self.generator, self.settings, self.progress.wer
        )
        with self.project.transaction():
            if answer not in (Answer.SKIPPED, Answer.PASSED):
                (sentence,) = self.project.add_sentences([Sentence(prompt.act, draft.text)])
                turn = replace(turn, sentence=sentence, counts=turn.counts if scored else ())
            self.project.add_turn(turn)
            self.project.set("prompt", None)
            self.project.set("draft", None)
        self.prompt, self.draft = None, Draft()
        self.turns.append(turn)
        self.agenda.note(turn)
        self._learn(turn)
        return turn

    def _replay(self) -> None:
        self._bandit, self.progress = make_bandit(self.settings), Progress()
        for turn in self.turns:
            self._learn(turn)

    def _learn(self, turn: Turn) -> None:
        self.progress.add(turn)
        done, block = len(self.progress.steps), self.settings.bandit_every
        for earlier in self.turns[done - block : done] if done % block == 0 else ():
            if earlier.prompt.request:
                self._bandit.learn(earlier, earlier.prompt.request)

    def _next_act(self) -> Act:
        for act in self.agenda.acts(self._random("act")):
            with suppress(UserError):
                self.generator.utterances(act)
                return act
        raise UserError(
            "The project has no act that it can say. Add a template, or mend a flagged one."
        )

    def _prompt(self, act: Act) -> Prompt:
        text, confidence = "", 0.0
        with suppress(UserError):  # The designer may teach an act that can't be said yet.
            (utterance,) = self.generator.utterances(act)
            text, confidence = utterance.text, utterance.confidence
        context = Context(
            confidence=confidence,
            coverage=self.agenda.coverage(act.signature),
            words=len(text.split()),
            value_words=sum(len(slot.value.split()) for slot in act.slots),
            wer=self.progress.wer,
        )
        return Prompt(str(act), text, self.generator.template(act), None, {}, context, self.version)

    def _random(self, purpose: str) -> random.Random:
        return random.Random(f"{self.settings.seed} {len(self.turns)} {purpose}")
