"""The teaching screen: an act, its utterance, and the turns that the designer takes."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from nlg_trainer.acts.act import parse_act
from nlg_trainer.acts.sentences import Status
from nlg_trainer.acts.values import unsaid
from nlg_trainer.acts.wordings import MAX_SENTENCE_CHARACTERS
from nlg_trainer.errors import UserError
from nlg_trainer.project.records import Turn
from nlg_trainer.teaching.upkeep import Activity
from nlg_trainer.wording.generator import Utterance
from nlg_trainer_ui.desktop.dialogs.candidates import CandidatesDialog
from nlg_trainer_ui.desktop.dictation import Dictation, State
from nlg_trainer_ui.desktop.screens.answer_card import AnswerCard
from nlg_trainer_ui.desktop.screens.reach_card import ReachCard
from nlg_trainer_ui.desktop.screens.sidebar import Sidebar
from nlg_trainer_ui.desktop.session import WindowSession
from nlg_trainer_ui.desktop.shortcuts import Command
from nlg_trainer_ui.desktop.widgets.acts import Chips, SentenceLabel
from nlg_trainer_ui.desktop.widgets.notice import Notice
from nlg_trainer_ui.desktop.widgets.parts import STRETCH, button, card, column, label, lay_out, row

_CAPTIONS = {
    Status.TEMPLATE: "It says now",
    Status.PLAIN: "It says now",
    Status.TAUGHT: "It says, in your words",
    Status.APPROVED: "It says, as you approved",
}
_SAVE_DRAFT_MS = 400
_LEVELLED_OFF = "You can stop here if you like: your latest answers taught me little."


class TeachScreen(QWidget):
    def __init__(self, session: WindowSession, dictation: Dictation) -> None:
        super().__init__()
        self._session, self._lesson, self._dictation = session, session.lesson, dictation
        self._saver = QTimer(self, interval=_SAVE_DRAFT_MS, singleShot=True)
        self._answer = AnswerCard(session, dictation)
        self.field = self._answer.field
        self.commands: dict[Command, Callable[[], object]] = {
            Command.RECORD: self._answer.toggle_recording,
            Command.PLAY: dictation.play,
            Command.ACCEPT: self._accept,
            Command.EDIT: lambda: self._edit(self.utterance.sentence),
            Command.OTHERS: self._show_candidates,
            Command.PASS: lambda: self._take_turn(session.pass_over),
            Command.VOUCH: lambda: self._overrule(session.vouch),
            Command.REACH: lambda: self._overrule(session.turn_reach),
            Command.UNDO: self._undo,
        }
        self._build()
        self._saver.timeout.connect(self.save_draft)
        self.field.textChanged.connect(self._on_typing)
        self._answer.sent.connect(lambda: self._take_turn(session.send))
        self._answer.advised.connect(self._tell)
        dictation.changed.connect(self._on_dictation)
        session.changed.prompt.connect(self._show_prompt)
        session.changed.wordings.connect(self._show_echo)
        session.changed.objection.connect(self._show_objection)
        session.changed.objection.connect(self._show_utterance)
        session.changed.activity.connect(self._show_what_is_off)
        self._on_dictation()
        self._show_prompt()

    def save_draft(self) -> None:
        self._saver.stop()
        self._session.write(self.field.text)

    def pick_up(self, act: str) -> None:
        self.save_draft()
        self._dictation.cancel()
        self._session.pick_up(act)

    def showEvent(self, event: QShowEvent) -> None:
        self._session.look()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._saver.isActive():
            self.save_draft()

    def _build(self) -> None:
        def command(text: str, which: Command) -> QWidget:
            return button(
                which.caption(text),
                lambda: (self.field.setFocus(), self.commands[which]()),
                tip=which.label,
            )

        self.chips, self.utterance = Chips(), SentenceLabel("The generator's utterance")
        self.notice, self.what_is_off, self._caption = Notice(), Notice(), label(role="muted")
        self.original = SentenceLabel("The original", "quote")
        self._choices = [
            command("Approve", Command.ACCEPT),
            command("Edit", Command.EDIT),
            command("Others", Command.OTHERS),
        ]
        act = (label("The bot has to say", "muted"), self.chips, self.original)
        utterance = (self._caption, self.utterance, row(*self._choices, STRETCH))
        moves = row(command("Undo", Command.UNDO), STRETCH, command("Pass", Command.PASS))
        self.echo = SentenceLabel("What it has just learned", "quote")
        self._learned = card(
            column(
                label("Learned from you. For another response, it suggests:", "muted"),
                self.echo,
                spacing=2,
            ),
            "",
            4,
        )
        self._learned.hide()
        self.reach = ReachCard(self._session, self.commands[Command.REACH])
        notes = (self.notice, self.reach, self.what_is_off, self._learned)
        main = column(
            card(column(*act, *utterance, spacing=10)),
            self._answer,
            moves,
            *notes,
            STRETCH,
            spacing=10,
        )
        self.sidebar = Sidebar(self._session, self.pick_up)
        lay_out(self, row(main, self.sidebar, grow=main, spacing=14), 0)

    def _show_prompt(self) -> None:
        try:
            prompt = self._lesson.ask()
        except UserError as error:
            self._tell(str(error))
            return
        self._show_utterance()
        self._answer.show_prompt(prompt)

    def _show_utterance(self) -> None:
        """A verdict may change it while the designer types, so their field is left alone."""
        if not (prompt := self._lesson.prompt):
            return
        act = parse_act(prompt.act)
        self._caption.setText(
            _CAPTIONS.get(
                prompt.status,
                "A suggestion, not yet approved"
                if prompt.utterance
                else "It has no way to say this yet",
            )
        )
        self.chips.show_act(act)
        self.original.show_sentence(prompt.template, act)
        self.original.setVisible(prompt.template not in ("", prompt.utterance))
        self.utterance.show_sentence(prompt.utterance, act)
        for choice in self._choices:
            choice.setEnabled(bool(prompt.wording))

    def _tell(self, message: str) -> None:
        self.notice.tell(message)
        self._learned.setVisible(bool(self.echo.sentence) and not message)

    def _on_dictation(self) -> None:
        self._lesson.can_dictate = not self._dictation.problem
        self._show_what_is_off()

    def _show_what_is_off(self) -> None:
        upkeep, problem = self._session.upkeep, self._dictation.problem
        is_coming = upkeep.is_running(Activity.DOWNLOADING)
        messages = (
            "" if is_coming else upkeep.why_no_suggestions,
            problem and f"{problem} Typing works meanwhile.",
        )
        if (message := " ".join(messages).strip()) != self.what_is_off.message.text():
            self.what_is_off.tell(message)

    def _on_typing(self) -> None:
        if not self._saver.isActive():
            self._saver.start()
        text, is_english = self.field.text[:MAX_SENTENCE_CHARACTERS], self._session.book.is_english
        self.chips.tick(unsaid(text, self.field.act, is_english=is_english))

    def _show_echo(self) -> None:
        self.echo.show_sentence(*self._session.echo())
        self._learned.setVisible(bool(self.echo.sentence) and self.notice.isHidden())

    def _show_objection(self) -> None:
        if not (sentence := self._session.objection):
            self._tell(_LEVELLED_OFF if self._lesson.progress.has_levelled_off else "")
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
        self.field.setFocus()

    def _edit(self, text: str) -> None:
        self.field.fill(text, undoable=True)
        self.field.setFocus()

    def _show_candidates(self) -> None:
        self.save_draft()
        if self._lesson.prompt:
            CandidatesDialog(self._session, self._accept, self._edit, self).open()
