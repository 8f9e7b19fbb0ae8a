"""The teaching loop: an act, a request, an answer, and what it cost and gained."""

import random
from collections.abc import Mapping, Sequence
from contextlib import suppress

from msgspec.structs import replace

from nlg_trainer.acts.act import Act, parse_act
from nlg_trainer.acts.sentences import Origin, Sentence, Status
from nlg_trainer.acts.wordings import parse_placeholder
from nlg_trainer.checks.literal import LiteralChecks, is_speakable
from nlg_trainer.checks.phrasings import literally_checked
from nlg_trainer.errors import UserError
from nlg_trainer.formats.source import Row
from nlg_trainer.project.project import Project
from nlg_trainer.project.records import Answer, Context, Draft, Prompt, Request, Settings, Turn
from nlg_trainer.teaching.agenda import Agenda
from nlg_trainer.teaching.bandit.context import context_of
from nlg_trainer.teaching.bandit.policies import make_bandit
from nlg_trainer.teaching.progress import Progress
from nlg_trainer.teaching.responses import Responses
from nlg_trainer.teaching.turn_scores import TurnScorer
from nlg_trainer.teaching.utterances import Utterances
from nlg_trainer.wording.generator import Generator, Utterance
from nlg_trainer.wording.phrasebook import Phrasebook

MAX_SKIPS_IN_A_ROW = 3  # Then the act stays on screen, though nothing is asked.
ENOUGH_PHRASINGS = 12  # To start reviewing, even if the bandit is still asking.


class NothingToReviewError(UserError):
    """Every response has all its wordings."""


class Lesson:
    """Everything here follows from the project's log, so reopening resumes exactly."""

    def __init__(self, project: Project, book: Phrasebook) -> None:
        self.project, self.book = project, book
        self.generator = Generator(book, suggestions=True)
        self.can_dictate = True
        self.settings = project.settings
        self.turns = project.turns()
        self.prompt = project.get("prompt", Prompt | None, None)  # type: ignore[arg-type]
        self.draft = project.get("draft", Draft, Draft())
        self.is_reviewing = bool(self.prompt and self.prompt.is_review)
        self._seen: set[str] = set()  # The wordings that the quick review has shown for its act.
        self.refresh()

    def refresh(self) -> None:
        """Work out the state from the log again, after changes outside the loop."""
        self.agenda = Agenda(self.project, self.book, self.turns)
        self.responses = Responses(self.book, self.agenda.examples)
        self._utterances = Utterances(self.generator, self.responses)
        self._checks, self._scorer = LiteralChecks(self.book), TurnScorer(self.project)
        self._replay()

    def checked(self, act: Act, text: str, origin: Origin = Origin.TAUGHT) -> Sentence:
        """A sentence as the literal checks find it. They are quick enough for each keystroke."""
        sentence = Sentence.of(act, text, origin, is_english=self.book.is_english)
        return literally_checked(sentence, self._checks)

    def change_settings(self, settings: Settings) -> None:
        self.project.set("settings", settings)
        self.settings, self.book.style = settings, settings.style
        self._replay()

    def save_draft(self, draft: Draft) -> None:
        self.project.set("draft", draft)
        self.draft = draft

    @property
    def answers(self) -> int:
        """The turns that can be undone."""
        return sum(turn.answer is not Answer.SKIPPED for turn in self.turns)

    @property
    def last_answered(self) -> int | None:
        """The index of the latest turn that was not skipped."""
        latest_first = reversed(range(len(self.turns)))
        return next((i for i in latest_first if self.turns[i].answer is not Answer.SKIPPED), None)

    @property
    def is_time_to_review(self) -> bool:
        """Whether approving suggestions would now be quicker than teaching."""
        if self.agenda.is_corpus or self.is_reviewing or not self.book.suggestions:
            return False
        requests = [turn.prompt.request for turn in self.turns[-2:]]
        return requests == [Request.SKIP] * 2 or self.agenda.phrased >= ENOUGH_PHRASINGS

    def set_reviewing(self, is_reviewing: bool) -> None:
        """Go from teaching to the quick review, or back. A draft keeps its act on screen."""
        if is_reviewing != self.is_reviewing:
            self.is_reviewing = is_reviewing
            if self.prompt and self.draft.text.strip():
                self.show(self.prompt, self.draft)
            else:
                self._clear()

    def to_review(self) -> list[Act]:
        return self.responses.to_review(self.settings.variants, self.turns)

    def ask(self) -> Prompt:
        """The act that waits for an answer. Acts that the bandit skips go straight to the log."""
        if self.is_reviewing and not self.prompt:
            if not (waiting := self.to_review()):
                raise NothingToReviewError("Every response is in your voice.")
            self._seen = set()
            self.show(self._prompt(waiting[0]))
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
        is_worded = prompt.wording and prompt.status not in (Status.TEMPLATE, Status.PLAIN)
        offered = {
            Request.SKIP: is_worded or self.book.recipe.is_paper,
            Request.DICTATE: self.can_dictate and is_speakable(prompt.template),
            Request.TYPE: True,
        }
        arms = [arm for arm in Request if offered[arm]]
        chances = self._bandit.probabilities(prompt.context, arms)
        (request,) = self._random("request").choices(list(chances), list(chances.values()))
        return replace(prompt, request=request, probabilities=chances)

    def pick_up(self, act: str) -> Prompt:
        """Show an act that the designer chose. The bandit did not, so it learns nothing from it."""
        self.require_no_draft()
        return self.show(self._prompt(self.book.read(act)))

    def show_next_wording(self) -> None:
        """In the quick review: each suggestion in turn, and then the original."""
        old = self.ask()
        choices = self._utterances.to_review(act := parse_act(old.act))
        self._seen.add(old.wording)
        if all(choice.wording in self._seen for choice in choices):
            self._seen = {old.wording}
        for said in [choice for choice in choices if choice.wording not in self._seen][:1]:
            self.show(self._prompt(act, said), self.draft)

    def show_with(self, values: Mapping[str, str]) -> None:
        """The act on screen, with other values."""
        self.require_no_draft()
        old = self.ask()
        self._show_afresh(parse_act(old.act).with_values(values), old)

    def say_again(self) -> None:
        """Give the act on screen another utterance, if its own was taken back or objected to."""
        if not (old := self.prompt):
            return
        act = parse_act(old.act)
        is_finished = len(self.responses.voiced(act.signature)) >= self.settings.variants
        if old.is_review and is_finished and not self.draft.text.strip():
            self._clear()
        elif self._utterances.is_outdated(old):
            self._show_afresh(act, old)

    def show(self, prompt: Prompt, draft: Draft | None = None) -> Prompt:
        prompt = replace(prompt, is_review=self.is_reviewing)
        with self.project.transaction():
            self.project.set("prompt", prompt)
            self.project.set("draft", draft)
        self.prompt, self.draft = prompt, draft or Draft()
        return prompt

    def answer(self, draft: Draft, seconds: float = 0.0) -> Turn:
        """The designer's own phrasing: dictated, typed, or dictated and then corrected."""
        if not draft.text.strip():
            raise UserError("There is nothing to send yet. Say or type a sentence, or pass.")
        prompt = self.ask()
        sentence = self.checked(Row("", prompt.act, draft.text).parsed(), draft.text)
        is_as_heard = draft.text.split() == (draft.transcript or "").split()
        how = Answer.DICTATED if is_as_heard else Answer.CORRECTED
        how = Answer.TYPED if draft.transcript is None else how
        if prompt.status in (Status.TEMPLATE, Status.PLAIN) and not prompt.is_review:
            # A suggestion that came while they answered is what the answer is a test of.
            late = self._utterances.first(parse_act(prompt.act), is_review=False)
            prompt = replace(prompt, utterance=late.text, wording=late.wording, status=late.status)
        return self._commit(prompt, how, draft, seconds, sentence)

    def accept(self, seconds: float = 0.0, other: Utterance | None = None) -> Turn:
        """Approve the utterance, or another candidate, as it is."""
        prompt = self.ask()
        self.require_no_draft()
        text, wording = other[:2] if other else (prompt.utterance, prompt.wording)
        if not wording:
            raise UserError("There is no utterance to accept. Say or type one, or pass.")
        sentence = self.approved(parse_act(prompt.act), wording)
        return self._commit(
            prompt, Answer.ACCEPTED, replace(self.draft, text=text), seconds, sentence
        )

    def reject(self, seconds: float = 0.0) -> Turn:
        """The suggestion on screen is never made again."""
        prompt = self.ask()
        self.require_no_draft()
        if not (prompt.wording and prompt.status is Status.SUGGESTED):
            raise UserError("There is no suggestion to reject.")
        with self.project.transaction():
            self.project.set_rejected((parse_act(prompt.act).signature, prompt.wording), True)
            turn = self._commit(prompt, Answer.REJECTED, Draft(), seconds)
        self.book.reload(self.project)
        return turn

    def rule_out(self, seconds: float = 0.0) -> Turn:
        """The act on screen makes no sense. No other with the same facts is asked about."""
        prompt = self.ask()
        if self.book.has_template(parse_act(prompt.act).signature):
            raise UserError(
                "This is one of the bot's own responses. You can delete it in Responses."
            )
        turn = self._commit(prompt, Answer.IMPOSSIBLE, self.draft, seconds)
        self.refresh()
        return turn

    def approved(self, act: Act, wording: str) -> Sentence:
        """Approving a phrasing again does not widen its reach."""
        text = self.book.fill(wording, act.values) or wording
        own = [s for s in self.book.shipping(act.signature, Origin.TAUGHT) if s.wording == wording]
        new = Sentence(str(act), text, Origin.TAUGHT, act.signature, wording, Status.APPROVED)
        if not own:
            return new
        last = own[-1]
        return replace(new, reach=last.reach, reason=last.reason, is_settled=last.is_settled)

    def pass_over(self, seconds: float = 0.0, draft: Draft | None = None) -> Turn:
        """Move on with no phrasing.

        Anything written or recorded stays in the log, and is paid for.
        """
        prompt = self.ask()
        draft = draft or self.draft
        is_skip = prompt.request is Request.SKIP and not (draft.text.strip() or draft.takes)
        return self._commit(prompt, Answer.SKIPPED if is_skip else Answer.PASSED, draft, seconds)

    def undo(self) -> Turn | None:
        """Take back the last answer. Its act returns to the screen, with its words as the draft."""
        if (kept := self.last_answered) is None:
            return None
        undone = self.turns[kept]
        self.require_no_draft()
        with self.project.transaction():
            self.project.keep_turns(kept)
            self.project.take_back([undone.sentence] if undone.sentence else [])
            if undone.answer is Answer.REJECTED:
                signature = parse_act(undone.prompt.act).signature
                self.project.set_rejected((signature, undone.prompt.wording), False)
            self.show(undone.prompt, Draft() if undone.answer is Answer.ACCEPTED else undone.draft)
        del self.turns[kept:]
        self.book.reload(self.project)
        self.refresh()
        if self._utterances.is_forbidden(undone.prompt):
            self._show_afresh(parse_act(undone.prompt.act), undone.prompt)
        return undone

    def teach(self, phrasings: Sequence[tuple[Act, str]]) -> list[Turn]:
        """Log phrasings that were written elsewhere, as typed answers. All are stored, or none."""
        waiting, draft, start = self.prompt, self.draft, len(self.turns)
        with self.project.transaction():
            for act, text in phrasings:
                # No utterance was shown, so the gain is over the template, and no BLEU is charted.
                said = self.generator.plain(act)
                prompt = Prompt(str(act), said, said, None, {}, Context(), self._version)
                sentence = self.checked(act, text)
                self._commit(prompt, Answer.TYPED, Draft(text), 0.0, sentence, scored=False)
            acts = dict.fromkeys(act for act, _ in phrasings)
            self.project.add_acts(
                a for a in acts if not any(map(parse_placeholder, a.values.values()))
            )
            if waiting:
                self.show(waiting, draft)
        return self.turns[start:]

    def rescore_flagged(self, flagged: Sequence[Sentence]) -> None:
        """The judge has flagged these, so their turns gained nothing after all."""
        by_id = {sentence.id: sentence for sentence in flagged}
        with self.project.transaction():
            for i, turn in enumerate(self.turns):
                if sentence := by_id.get(turn.sentence or 0):
                    given = turn.prompt, turn.answer, turn.draft, turn.seconds
                    self.turns[i] = self._scorer.score(*given, sentence, self.settings, 0.0)
                    self.project.set_turn(i + 1, self.turns[i])
        self.refresh()

    @property
    def _version(self) -> int:
        return self.project.versions.current().id

    def _show_afresh(self, act: Act, old: Prompt) -> None:
        """With today's utterance. The request stands, and so does the draft."""
        asked = replace(self._prompt(act), request=old.request, probabilities=old.probabilities)
        self.show(asked, self.draft)

    def _clear(self) -> None:
        with self.project.transaction():
            self.project.set("prompt", None)
            self.project.set("draft", None)
        self.prompt, self.draft = None, Draft()

    def require_no_draft(self) -> None:
        """A draft may be replaced only if the project has it anyway, as after an undo."""
        text = self.draft.text
        if text.strip() and not self.project.has_text(text):
            raise UserError(
                "Send or clear the sentence that you are writing first, so that it is not lost."
            )

    def _commit(
        self,
        prompt: Prompt,
        answer: Answer,
        draft: Draft,
        seconds: float,
        sentence: Sentence | None = None,
        *,
        scored: bool = True,
    ) -> Turn:
        rejection = (sentence.signature, sentence.wording) if sentence else ("", "")
        with self.project.transaction():
            if is_back := rejection in self.book.rejections:  # They have changed their mind.
                self.project.set_rejected(rejection, False)
            sentence = sentence and self.project.add_sentences([sentence])[0]
            given = prompt, answer, draft, seconds
            turn = self._scorer.score(*given, sentence, self.settings, self.progress.wer)
            # An answer in the quick review starts from the suggestion, so it is no test of it.
            turn = turn if scored and not prompt.is_review else replace(turn, counts=())
            self.project.set_turn(len(self.turns) + 1, turn)
            self.project.set("prompt", None)
            self.project.set("draft", None)
        if is_back:
            self.book.reload(self.project)
        elif sentence:
            self.book.put(sentence)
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

    def _prompt(self, act: Act, said: Utterance | None = None) -> Prompt:
        said = said or self._utterances.first(act, is_review=self.is_reviewing)
        plain = self.generator.plain(act)
        context = context_of(act, said, self.book, self.agenda, self.progress)
        return Prompt(str(act), said.text, plain, None, {}, context, self._version, *said[1:])

    def _random(self, purpose: str) -> random.Random:
        return random.Random(f"{self.settings.seed} {len(self.turns)} {purpose}")
