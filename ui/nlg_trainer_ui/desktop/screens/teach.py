"""The teaching screen: an act, its utterance, and the turns that the designer takes."""

import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from nlg_trainer.errors import UserError
from nlg_trainer.language.acts import parse_act
from nlg_trainer.language.patterns import MAX_SENTENCE_CHARACTERS
from nlg_trainer.language.ticks import ticks
from nlg_trainer.project.project import Project
from nlg_trainer.project.records import Request, Turn
from nlg_trainer_ui.desktop.dialogs.candidates import CandidatesDialog
from nlg_trainer_ui.desktop.dictation import Dictation, State
from nlg_trainer_ui.desktop.screens.answer_card import AnswerCard
from nlg_trainer_ui.desktop.screens.sidebar import Sidebar
from nlg_trainer_ui.desktop.session import Session
from nlg_trainer_ui.desktop.shortcuts import Command
from nlg_trainer_ui.desktop.widgets.acts import Chips, SentenceLabel
from nlg_trainer_ui.desktop.widgets.notice import Notice
from nlg_trainer_ui.desktop.widgets.parts import STRETCH, button, card, column, label, lay_out, row

MAX_TURN_S = 120  # Longer than this, the designer was away.
_SAVE_DRAFT_MS = 400
_LEVELLED_OFF = "You can stop here if you like: your latest answers taught me little."


class TeachScreen(QWidget):
    def __init__(self, session: Session, dictation: Dictation) -> None:
        super().__init__()
        self._session, self._lesson, self._dictation = session, session.lesson, dictation
        self._shown_at, self._flagged = time.monotonic(), 0
        self._saver = QTimer(self, interval=_SAVE_DRAFT_MS, singleShot=True)
        self._answer = AnswerCard(dictation)
        self.field = self._answer.field
        self.commands: dict[Command, Callable[[], object]] = {
            Command.RECORD: self._answer.toggle_recording,
            Command.PLAY: dictation.play,
            Command.ACCEPT: self._accept,
            Command.EDIT: lambda: self._edit(self.utterance.sentence),
            Command.OTHERS: self._show_candidates,
            Command.PASS: lambda: self._take_turn(self._lesson.pass_over),
            Command.VOUCH: self._vouch,
            Command.UNDO: self._undo,
        }
        self._build()
        self._saver.timeout.connect(self.save_draft)
        self.field.textChanged.connect(self._on_typing)
        self._answer.sent.connect(self._send)
        self._answer.advised.connect(self._tell)
        dictation.changed.connect(self._on_dictation)
        session.prompt_changed.connect(self._show_prompt)
        session.model_changed.connect(self._on_model)
        self._on_dictation()
        self._show_prompt()

    def save_draft(self) -> None:
        self._saver.stop()
        if self._lesson.prompt and self._answer.draft != self._lesson.draft:
            self._lesson.save_draft(self._answer.draft)

    def pick_up(self, act: str) -> None:
        self.save_draft()
        self._dictation.cancel()
        self._session.pick_up(act)

    def showEvent(self, event: QShowEvent) -> None:
        self._shown_at = time.monotonic()

    def _build(self) -> None:
        def command(text: str, which: Command) -> QWidget:
            return button(
                which.caption(text),
                lambda: (self.field.setFocus(), self.commands[which]()),
                tip=which.label,
            )

        self.chips, self.utterance = Chips(), SentenceLabel("The generator's utterance")
        self.notice, self.microphone_notice = Notice(), Notice()
        self._choices = [
            command("Accept", Command.ACCEPT),
            command("Edit", Command.EDIT),
            command("Others", Command.OTHERS),
        ]
        act = (label("The bot has to say", "muted"), self.chips)
        utterance = (label("It would say", "muted"), self.utterance, row(*self._choices, STRETCH))
        moves = row(command("Undo", Command.UNDO), STRETCH, command("Pass", Command.PASS))
        self.echo = SentenceLabel("What it has just learned", "quote")
        self._learned = card(
            column(label("Just learned. It now says:", "muted"), self.echo, spacing=2), "", 4
        )
        self._learned.hide()
        notes = (self.notice, self.microphone_notice, self._learned)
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
        act, self._shown_at = parse_act(prompt.act), time.monotonic()
        self.chips.show_act(act)
        self.utterance.show_sentence(prompt.utterance, act)
        for choice in self._choices:
            choice.setEnabled(bool(prompt.utterance))
        self._answer.show_prompt(prompt, self._lesson.draft)

    def _tell(self, message: str) -> None:
        self._flagged = 0
        self.notice.tell(message)
        self._learned.setVisible(bool(self.echo.sentence) and not message)

    def _on_dictation(self) -> None:
        problem = self._dictation.problem
        self._lesson.can_dictate = not problem
        self._session.trainer.pause(self._dictation.state is not State.IDLE)
        self.microphone_notice.tell(problem and f"{problem} Typing works meanwhile.")

    def _on_typing(self) -> None:
        if not self._saver.isActive():
            self._saver.start()
        text, lexicon = (
            self.field.text[:MAX_SENTENCE_CHARACTERS],
            self._lesson.generator.book.lexicon,
        )
        self.chips.tick(ticks(text, self.field.act, lexicon))

    def _on_model(self) -> None:
        self._session.in_background(Project.values, partial(setattr, self._answer, "known_values"))
        self.echo.show_sentence(*self._lesson.echo())
        self._learned.setVisible(bool(self.echo.sentence) and not self.notice.isVisible())
        if not self._lesson.prompt:
            self._show_prompt()

    def _send(self) -> None:
        prompt = self._lesson.prompt
        if self.field.text.strip():
            self._take_turn(lambda seconds: self._lesson.answer(self._lesson.draft, seconds))
        elif prompt and prompt.request is Request.SKIP:
            self._take_turn(self._lesson.pass_over)

    def _accept(self, text: str = "") -> None:
        if self.field.text.strip() and not text:  # A habit from chat apps must not cost a sentence.
            self._send()
        elif text or self.utterance.sentence:
            self._take_turn(lambda seconds: self._lesson.accept(seconds, text))

    def _take_turn(self, answer: Callable[[float], Turn]) -> None:
        if not self._lesson.prompt:
            return
        self.save_draft()
        seconds = round(min(time.monotonic() - self._shown_at, MAX_TURN_S), 1)
        path, number = self._session.project.path, len(self._lesson.turns) + 1
        turn = self._session.take_turn(lambda: answer(seconds))
        self._dictation.end_turn(path.with_name(f"{path.name}.recordings") / f"turn {number}.flac")
        self._answer.refresh()
        self._tell(_LEVELLED_OFF if self._lesson.progress.has_levelled_off else "")
        if turn and turn.flag:
            self._flagged = turn.sentence or 0
            self._learned.hide()
            choices = {Command.UNDO.caption("Mend"): self._undo, "Use it anyway": self._vouch}
            self.notice.tell(f"Saved, but not learned from. {turn.flag}", choices)

    def _undo(self) -> None:
        self.save_draft()
        self._dictation.cancel()
        self._tell("" if self._session.undo_turn() else "There is nothing to undo.")

    def _vouch(self) -> None:
        for sentence in self._session.project.sentences([self._flagged]):
            if flag := self._lesson.generator.book.flag(sentence._replace(vouched=True)):
                raise UserError(f"{flag} That has to be mended.")
            self._session.review.save(sentence._replace(vouched=True))
            self._session.sentences_changed()
            self._tell("")
        self.field.setFocus()

    def _edit(self, text: str) -> None:
        self.field.fill(text, undoable=True)
        self.field.setFocus()

    def _show_candidates(self) -> None:
        self.save_draft()
        if self.utterance.sentence:
            CandidatesDialog(self._session, self._accept, self._edit, self).open()
