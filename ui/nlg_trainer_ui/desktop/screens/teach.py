"""Teaching and the quick review: an act, its utterance, and the turns that the designer takes."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QPushButton, QWidget

from nlg_trainer.acts.act import parse_act
from nlg_trainer.acts.values import unsaid
from nlg_trainer.acts.wordings import MAX_SENTENCE_CHARACTERS
from nlg_trainer.errors import UserError
from nlg_trainer.project.records import Turn
from nlg_trainer.speech.microphone import LEAD_IN_S
from nlg_trainer.speech.voice import Stretch
from nlg_trainer.teaching.background.scheduler import Activity
from nlg_trainer.teaching.dictation import State
from nlg_trainer.teaching.lesson import NothingToReviewError
from nlg_trainer.wording.generator import Utterance
from nlg_trainer_ui.desktop.dialogs.candidates import CandidatesDialog
from nlg_trainer_ui.desktop.dialogs.sample_values import SampleValuesDialog
from nlg_trainer_ui.desktop.dictation import WindowDictation
from nlg_trainer_ui.desktop.screens.act_card import ActCard
from nlg_trainer_ui.desktop.screens.answer_card import AnswerCard
from nlg_trainer_ui.desktop.screens.reach_card import ReachCard
from nlg_trainer_ui.desktop.screens.sidebar import Sidebar
from nlg_trainer_ui.desktop.screens.verdict_card import VerdictCard
from nlg_trainer_ui.desktop.session import WindowSession
from nlg_trainer_ui.desktop.shortcuts import Command, ReviewKey
from nlg_trainer_ui.desktop.widgets.acts import SentenceLabel
from nlg_trainer_ui.desktop.widgets.notice import Notice
from nlg_trainer_ui.desktop.widgets.parts import (
    STRETCH,
    button,
    card,
    column,
    label,
    lay_out,
    row,
    scrolling,
)

_SAVE_DRAFT_MS = 400
_LEVELLED_OFF = "You can stop here if you like: your latest answers taught me little."
_TIME_TO_REVIEW = "I know your voice well enough. Approving the rest is now quicker than teaching."


class TeachScreen(QWidget):
    def __init__(
        self, session: WindowSession, dictation: WindowDictation, run: Callable[[Command], object]
    ) -> None:
        super().__init__()
        self._run = run
        self._session, self._lesson, self._dictation = session, session.lesson, dictation
        self._saver = QTimer(self, interval=_SAVE_DRAFT_MS, singleShot=True)
        self._answer = AnswerCard(session, dictation)
        self.field = self._answer.field
        self.commands: dict[Command, Callable[[], object]] = {
            Command.RECORD: self._record,
            Command.PLAY: dictation.play,
            Command.ACCEPT: self._approve,
            Command.EDIT: lambda: self._edit(self._said),
            Command.OTHERS: self._show_candidates,
            Command.PASS: lambda: self._take_turn(session.pass_over),
            Command.VALUES: self._show_values,
            Command.IMPOSSIBLE: lambda: self._take_turn(session.rule_out),
            Command.VOUCH: lambda: self._overrule(session.vouch),
            Command.REACH: lambda: self._overrule(session.toggle_reach),
            Command.UNDO: self._undo,
        }
        self._build()
        self._saver.timeout.connect(self.save_draft)
        self.field.textChanged.connect(self._on_typing)
        self.field.escaped.connect(self._on_escape)
        self._answer.sent.connect(lambda: self._take_turn(session.send))
        self._answer.advised.connect(self._tell)
        self._answer.unheard.connect(self._offer_to_play)
        dictation.signals.changed.connect(self._on_dictation)
        session.changed.prompt.connect(self._show_prompt)
        session.changed.prompt.connect(self._show_echo)
        session.changed.wordings.connect(self._show_echo)
        session.changed.objection.connect(self._show_objection)
        session.changed.objection.connect(self._show_utterance)
        session.changed.wordings.connect(self._show_utterance)
        session.changed.activity.connect(self._show_what_is_off)
        self._on_dictation()
        self._show_prompt()

    def save_draft(self) -> None:
        self._saver.stop()
        self._session.write(self.field.text)

    def pick_up(self, act: str) -> None:
        self.save_draft()
        self._dictation.cancel()
        self._run(Command.SHOW_TEACH)
        self._session.pick_up(act)

    def set_reviewing(self, is_reviewing: bool) -> None:
        if self._dictation.state is State.IDLE:  # A take belongs to the act on screen.
            self.save_draft()
            self._session.set_reviewing(is_reviewing)

    def showEvent(self, event: QShowEvent) -> None:
        self._session.restart_timer()
        self._focus()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._saver.isActive():
            self.save_draft()

    def _build(self) -> None:
        def command(text: str, which: Command) -> QPushButton:
            return button(which.caption(text), partial(self._click, which), tip=which.label)

        self.act_card = ActCard(self._session.book, command)
        self.verdict_card = VerdictCard(
            self._session,
            {
                ReviewKey.APPROVE: self._accept,
                ReviewKey.NEXT: self._show_next,
                ReviewKey.EDIT: self.commands[Command.EDIT],
                ReviewKey.DICTATE: self._talk,
                ReviewKey.REJECT: lambda: self._take_turn(self._session.reject),
            },
        )
        self.notice, self.what_is_off, self.advice = Notice(), Notice(), Notice(is_warning=False)
        self._pass = command("Pass", Command.PASS)
        self.echo = SentenceLabel("What it has just learned", "quote")
        caption = label("Learned from you. For another response, it suggests:", "muted")
        self._learned = card(column(caption, self.echo, spacing=2), "", 4)
        self._learned.hide()
        self.reach = ReachCard(self._session, self.commands[Command.REACH])
        cards = self.advice, self.act_card, self.verdict_card, self._answer, self.notice
        moves = row(command("Undo", Command.UNDO), STRETCH, self._pass)
        notes = self.reach, self.what_is_off, self._learned
        main = scrolling(column(*cards, moves, *notes, STRETCH))
        self.sidebar = Sidebar(self._session, self.pick_up)
        lay_out(self, row(main, self.sidebar, grow=main, spacing=14), 0)

    def _show_prompt(self) -> None:
        lesson = self._lesson
        try:
            self._answer.show_prompt(lesson.ask())
        except NothingToReviewError:
            self.field.clear()
        except UserError as error:
            self._tell(str(error))
        is_asking = bool(lesson.prompt) and not lesson.is_reviewing
        self.act_card.setVisible(is_asking)
        self.verdict_card.setVisible(bool(lesson.prompt) and lesson.is_reviewing)
        self._answer.setVisible(is_asking or bool(lesson.draft.text))
        self._pass.setEnabled(bool(lesson.prompt))
        self._show_utterance()
        self._focus()

    def _show_utterance(self) -> None:
        """A verdict may change it while the designer types, so their field is left alone."""
        if prompt := self._lesson.prompt:
            (self.verdict_card if prompt.is_review else self.act_card).show_prompt(prompt)
        self._show_advice()

    def _show_advice(self) -> None:
        lesson, message, choices = self._lesson, "", {}
        if not lesson.responses.waiting(lesson.settings.variants):
            message, choices = "Every response is in your voice.", {"Export…": Command.EXPORT}
        elif lesson.is_time_to_review:
            message, choices = _TIME_TO_REVIEW, {"Quick review": Command.SHOW_REVIEW}
        elif lesson.progress.has_levelled_off and not lesson.is_reviewing:
            message = _LEVELLED_OFF
        if message != self.advice.message.text():
            buttons = {c.caption(text): partial(self._run, c) for text, c in choices.items()}
            self.advice.tell(message, buttons)

    def _focus(self) -> None:
        if self.isVisible():
            (self.verdict_card if self._answer.isHidden() else self.field).setFocus()

    def _on_escape(self) -> None:
        """In the quick review, back to the keys, unless that would hide a sentence."""
        if self._lesson.is_reviewing and self.field.text in ("", self._said):
            self.field.clear()
            self.save_draft()
            self._answer.hide()
            self._focus()

    @property
    def _said(self) -> str:
        prompt = self._lesson.prompt
        return prompt.utterance or prompt.template if prompt else ""

    def _tell(self, message: str) -> None:
        self.notice.tell(message)
        self._learned.setVisible(bool(self.echo.sentence) and not message)

    def _offer_to_play(self, unheard: Sequence[Stretch]) -> None:
        if unheard:
            part = Stretch(unheard[0].start - LEAD_IN_S, unheard[-1].end + LEAD_IN_S)
            play = {"Play that part": partial(self._dictation.play, part)}
            self.notice.tell(self.notice.message.text(), play)

    def _on_dictation(self) -> None:
        self._lesson.can_dictate = not self._dictation.problem
        self._show_what_is_off()

    def _show_what_is_off(self) -> None:
        scheduler, problem = self._session.scheduler, self._dictation.problem
        is_coming = scheduler.is_running(Activity.DOWNLOADING)
        messages = (
            "" if is_coming else scheduler.why_no_suggestions,
            problem and f"{problem} Typing works meanwhile.",
        )
        if (message := " ".join(messages).strip()) != self.what_is_off.message.text():
            self.what_is_off.tell(message)

    def _on_typing(self) -> None:
        if not self._saver.isActive():
            self._saver.start()
        text, is_english = self.field.text[:MAX_SENTENCE_CHARACTERS], self._session.book.is_english
        self.act_card.chips.tick(unsaid(text, self.field.act, is_english=is_english))

    def _show_echo(self) -> None:
        self.echo.show_sentence(*self._session.example_suggestion())
        self._learned.setVisible(bool(self.echo.sentence) and self.notice.isHidden())

    def _show_objection(self) -> None:
        if not (sentence := self._session.objection):
            self._tell("")
            return
        fate, overrule = "is saved, but not used", "Use it anyway"
        if sentence.status.ships:
            fate, overrule = "is used as it is", "It is right"
        choices = {"Mend": self._mend, overrule: self.commands[Command.VOUCH]}
        if sentence.status.ships and sentence.reach:
            fate, choices = "is kept to its own values", {"Mend": self._mend}
        if sentence.status.ships and sentence.reach and sentence != self._session.latest:
            choices["Use it for any"] = self.commands[Command.VOUCH]  # The card shows another.
        self._learned.hide()
        self.notice.tell(f"“{sentence.text}” {fate}. {sentence.reason}", choices)

    def _approve(self) -> None:
        if self._answer.isHidden() and self._lesson.prompt:
            self.verdict_card.give(ReviewKey.APPROVE)
        else:
            self._accept()

    def _show_next(self) -> None:
        self._on_escape()
        self._session.show_next_wording()

    def _accept(self, other: Utterance | None = None) -> None:
        self._take_turn(lambda: self._session.accept(other))

    def _take_turn(self, answer: Callable[[], Turn | None]) -> None:
        if not self._lesson.prompt:
            return
        if self._dictation.state is not State.IDLE:  # The take has to be heard first.
            self._dictation.stop()
            return
        self.save_draft()
        path, number = self._session.project.path, len(self._lesson.turns) + 1
        if answer():
            recordings = path.with_name(f"{path.name}.recordings")
            self._dictation.end_turn(recordings / f"turn {number}.flac")
            self._answer.refresh()

    def _undo(self) -> None:
        self.save_draft()
        self._dictation.cancel()
        self._tell("" if self._session.undo() else "There is nothing to undo.")

    def _mend(self) -> None:
        self.save_draft()
        self._dictation.cancel()
        self._session.mend()

    def _overrule(self, change: Callable[[], object]) -> None:
        self.save_draft()
        change()
        self._focus()

    def _click(self, command: Command) -> None:
        self._focus()
        self.commands[command]()

    def _talk(self) -> None:
        self._answer.show()
        self.field.press_talk()

    def _record(self) -> None:
        if self._lesson.prompt:
            self._answer.show()
            self._answer.toggle_recording()

    def _edit(self, text: str) -> None:
        if self._lesson.prompt:
            self._answer.show()
            self.field.fill(text, undoable=True)
            self.field.setFocus()

    def _show_values(self) -> None:
        self.save_draft()
        if (prompt := self._lesson.prompt) and (act := parse_act(prompt.act)).values:
            self._lesson.require_no_draft()
            SampleValuesDialog(self._session, act, self).open()

    def _show_candidates(self) -> None:
        self.save_draft()
        if self._lesson.prompt:
            CandidatesDialog(self._session, self._accept, self._edit, self).open()
