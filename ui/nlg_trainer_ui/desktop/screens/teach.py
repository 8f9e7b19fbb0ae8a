"""The teaching screen: an act, its utterance, and the designer's answer."""

import time
from collections.abc import Callable

from msgspec.structs import replace
from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from nlg_trainer.errors import UserError
from nlg_trainer.language.acts import parse_act
from nlg_trainer.language.ticks import ticks
from nlg_trainer.preferences import TalkMode
from nlg_trainer.project.records import Draft, Request, Turn
from nlg_trainer.speech.transcript import Mark, Transcript
from nlg_trainer.teaching.reasons import reason
from nlg_trainer_ui.desktop.dialogs.candidates import CandidatesDialog
from nlg_trainer_ui.desktop.dictation import Dictation, State
from nlg_trainer_ui.desktop.screens.sidebar import Sidebar
from nlg_trainer_ui.desktop.session import Session
from nlg_trainer_ui.desktop.shortcuts import Command
from nlg_trainer_ui.desktop.widgets.acts import Chips, SentenceLabel, readable
from nlg_trainer_ui.desktop.widgets.answer_field import AnswerField
from nlg_trainer_ui.desktop.widgets.notice import Notice
from nlg_trainer_ui.desktop.widgets.parts import (
    STRETCH,
    button,
    card,
    column,
    label,
    lay_out,
    named,
    row,
    set_role,
)

MAX_TURN_S = 120  # Longer than this, the designer was away.
_SAVE_DRAFT_MS = 400
_TITLES = {
    Request.DICTATE: "Say it your way",
    Request.TYPE: "Type it your way",
    Request.SKIP: "Nothing to ask here",
    None: "Say or type it your way",
}
_TALK_HINTS = {
    TalkMode.TOGGLE: "Press Space, speak, then press Space again. Or just type.",
    TalkMode.HOLD: "Hold Space while you speak. Or just type.",
    TalkMode.HANDS_FREE: "Press Space and speak; it stops when you do. Or just type.",
}
_BUSY = {
    State.STARTING: "Starting the microphone…",
    State.LISTENING: "● Listening…",
    State.TRANSCRIBING: "Writing it down…",
}
_MARKS = {
    Mark.REPAIRED: "Underlined: matched to the act.",
    Mark.DOUBTFUL: "Wavy: I may have misheard.",
}


class TeachScreen(QWidget):
    def __init__(self, session: Session, dictation: Dictation) -> None:
        super().__init__()
        self._session, self._lesson, self._dictation = session, session.lesson, dictation
        self._draft, self._shown_at, self._flagged = Draft(), time.monotonic(), 0
        self._values = session.project.values()
        self._saver = QTimer(self, interval=_SAVE_DRAFT_MS, singleShot=True)
        self.commands: dict[Command, Callable[[], object]] = {
            Command.RECORD: self._toggle_recording,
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
        self.field.entered.connect(self._send)
        self.field.escaped.connect(dictation.cancel)
        self.field.talk_pressed.connect(self._toggle_recording)
        self.field.talk_released.connect(self._on_talk_released)
        dictation.changed.connect(self._show_dictation)
        dictation.level_changed.connect(self._show_level)
        dictation.heard.connect(self._on_heard)
        dictation.failed.connect(self._tell)
        session.prompt_changed.connect(self._show_prompt)
        session.model_changed.connect(self._on_model)
        self._lesson.can_dictate = not dictation.problem
        self._show_prompt()

    def _build(self) -> None:
        def command(text: str, which: Command) -> QWidget:
            return button(f"{text}   {which.hint}", lambda: self._run(which), tip=which.label)

        self.title, self._reason = label(role="title"), label(role="muted", wrap=True)
        self.chips, self.utterance = Chips(), SentenceLabel("The generator's utterance")
        self.field, self.notice, self.microphone_notice = AnswerField(), Notice(), Notice()
        self.hint = label(role="muted", wrap=True)
        self._meter = named(QProgressBar(textVisible=False), "Microphone level")
        self._record = button("", lambda: self._run(Command.RECORD))
        self._record.setMinimumWidth(150)
        self._play = command("Play", Command.PLAY)
        self._send_button = button("Send   Enter", self._send, "primary")
        self._choices = [
            command("Accept", Command.ACCEPT),
            command("Edit", Command.EDIT),
            command("Others", Command.OTHERS),
        ]
        said = column(
            label("The bot has to say", "muted"),
            self.chips,
            label("It would say", "muted"),
            self.utterance,
            row(*self._choices, STRETCH),
            spacing=10,
        )
        controls = row(
            self._record, self._meter, self._play, self._send_button, grow=self._meter, spacing=12
        )
        asked = column(self.title, self._reason, self.field, self.hint, controls)
        moves = row(command("Undo", Command.UNDO), STRETCH, command("Pass", Command.PASS))
        self.echo = SentenceLabel("What it has just learned", "quote")
        self._learned = card(
            column(label("Just learned. It now says:", "muted"), self.echo, spacing=2), "", 4
        )
        self._learned.hide()
        main = column(
            card(said),
            card(asked),
            moves,
            self.notice,
            self.microphone_notice,
            self._learned,
            STRETCH,
            spacing=10,
        )
        self.sidebar = Sidebar(self._session, self.pick_up)
        lay_out(self, row(main, self.sidebar, grow=main, spacing=14), 0)

    def save_draft(self) -> None:
        self._saver.stop()
        if (
            self._lesson.prompt
            and (draft := replace(self._draft, text=self.field.text)) != self._lesson.draft
        ):
            self._lesson.save_draft(draft)

    def showEvent(self, event: QShowEvent) -> None:
        self._shown_at = time.monotonic()
        self.field.setFocus()
        self._show_dictation()

    def hideEvent(self, event: QHideEvent) -> None:
        self._dictation.stop()
        self._dictation.arm(False)

    def _run(self, command: Command) -> None:
        self.field.setFocus()
        self.commands[command]()

    # Showing

    def _show_prompt(self) -> None:
        try:
            prompt = self._lesson.ask()
        except UserError as error:
            self._tell(str(error))
            return
        self.field.act, self._draft, self._shown_at = (
            parse_act(prompt.act),
            self._lesson.draft,
            time.monotonic(),
        )
        self.chips.show_act(self.field.act)
        self.utterance.show_sentence(prompt.utterance, self.field.act)
        for choice in self._choices:
            choice.setEnabled(bool(prompt.utterance))
        self.field.fill(self._draft.text)
        self.field.setFocus()
        self._show_dictation()

    def _show_dictation(self) -> None:
        dictation, prompt = self._dictation, self._lesson.prompt
        self._lesson.can_dictate = not dictation.problem
        self._session.trainer.pause(dictation.state is not State.IDLE)
        if dictation.problem != self.microphone_notice.message.text().removesuffix(
            " Typing works meanwhile."
        ):
            self.microphone_notice.tell(
                dictation.problem and f"{dictation.problem} Typing works meanwhile."
            )
        request = prompt.request if prompt else None
        is_typed = dictation.problem and request in (Request.DICTATE, None)
        self.title.setText(_TITLES[Request.TYPE if is_typed else request])
        self._reason.setText(reason(prompt) if prompt else "")
        idle = "Retake" if self._draft.takes else "Record"
        self._record.setText(
            f"{'■ Stop' if dictation.is_recording else f'● {idle}'}   {Command.RECORD.hint}"
        )
        self._record.setEnabled(not dictation.problem and dictation.state is not State.TRANSCRIBING)
        self._play.setVisible(dictation.take is not None)
        wants_speech = request is Request.DICTATE and not dictation.problem
        set_role(
            self._record,
            "primary" if dictation.is_recording or (wants_speech and not self._draft.takes) else "",
        )
        usual = (
            _TALK_HINTS[dictation.preferences.talk_mode]
            if wants_speech
            else "Type a sentence, then press Enter."
        )
        usual = "Press Enter to move on, or teach it anyway." if request is Request.SKIP else usual
        self.field.setPlaceholderText(_BUSY.get(dictation.state, usual))
        self._show_hint()
        if dictation.state is State.IDLE:  # Opening a device takes a moment; the act comes first.
            QTimer.singleShot(
                0, self, lambda: dictation.arm(bool(wants_speech) and self.isVisible())
            )

    def _show_level(self, level: float) -> None:
        self._meter.setValue(round(100 * level))

    def _show_hint(self, extra: str = "") -> None:
        completion, busy = (
            self.field.completion,
            _BUSY.get(self._dictation.state, "") * bool(self.field.text),
        )
        self.hint.setText(
            busy
            or (
                f"Tab completes “{completion[1]}”"
                if completion
                else extra or self._dictation.loading
            )
            or " "
        )
        self._send_button.setEnabled(bool(self.field.text.strip()))

    def _tell(self, message: str) -> None:
        self._flagged = 0
        self.notice.tell(message)
        self._learned.setVisible(bool(self.echo.sentence) and not message)

    def _on_typing(self) -> None:
        if not self._saver.isActive():
            self._saver.start()
        self.chips.tick(
            ticks(self.field.text[:2000], self.field.act, self._lesson.generator.book.lexicon)
        )
        self._show_hint()

    def _on_model(self) -> None:
        self._values = self._session.project.values()
        if echo := self._lesson.echo():
            self.echo.show_sentence(echo[1], echo[0])
        self._learned.setVisible(bool(echo) and not self.notice.isVisible())
        if not self._lesson.prompt:
            self._show_prompt()

    # Dictating

    def _toggle_recording(self) -> None:
        if self._dictation.is_recording:
            self._dictation.stop()
        elif prompt := self._lesson.prompt:
            self._tell("")
            self._dictation.start(self.field.act, self._values, [prompt.utterance, prompt.template])

    def _on_talk_released(self) -> None:
        if self._dictation.preferences.talk_mode is TalkMode.HOLD:
            self._dictation.stop()

    def _on_heard(self, transcript: Transcript, warning: str) -> None:
        if not transcript.text:
            self._tell(
                f"I heard no speech. Try again, a little closer to the microphone. {warning}"
            )
            return
        self._draft = Draft(transcript.text, transcript.text, self._draft.takes + 1)
        self.field.fill(transcript.text, transcript.marks, undoable=bool(self.field.text))
        self.save_draft()
        missing = ", ".join(map(readable, transcript.missing))
        advice = missing and f"I did not hear: {missing}. Add it, or record again."
        self._tell(f"{advice} {warning}".strip())
        self._show_dictation()
        kinds = {marked.mark for marked in transcript.marks}
        self._show_hint(
            " ".join(
                [
                    "Press Enter if this is right, or correct it.",
                    *(_MARKS[k] for k in sorted(kinds)),
                ]
            )
        )

    # Answering

    def _send(self) -> None:
        prompt = self._lesson.prompt
        if self._dictation.state is not State.IDLE:
            self._dictation.stop()
        elif self.field.text.strip():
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
        seconds, path = (
            min(time.monotonic() - self._shown_at, MAX_TURN_S),
            self._session.project.path,
        )
        number = len(self._lesson.turns) + 1
        turn = self._session.take_turn(lambda: answer(round(seconds, 1)))
        self._dictation.end_turn(path.with_name(f"{path.name}.recordings") / f"turn {number}.flac")
        self._show_dictation()
        self._tell(
            "You can stop here if you like: your latest answers taught me little."
            * self._lesson.progress.has_levelled_off
        )
        if turn and turn.flag:
            self._flagged = turn.sentence or 0
            self._learned.hide()
            choices = {f"Mend   {Command.UNDO.hint}": self._undo, "Use it anyway": self._vouch}
            self.notice.tell(f"Saved, but not learned from. {turn.flag}", choices)

    def _undo(self) -> None:
        self.save_draft()
        self._dictation.cancel()
        self._tell("" if self._session.undo_turn() else "There is nothing to undo.")

    def _vouch(self) -> None:
        for sentence in self._session.project.sentences([self._flagged]):
            self._session.review.save(sentence._replace(vouched=True))
            self._session.sentences_changed()
            self._tell("")
        self.field.setFocus()

    def _edit(self, text: str) -> None:
        self.field.fill(text, undoable=True)
        self.field.setFocus()

    def pick_up(self, act: str) -> None:
        self.save_draft()
        self._dictation.cancel()
        self._session.pick_up(act)

    def _show_candidates(self) -> None:
        self.save_draft()
        if self.utterance.sentence:
            CandidatesDialog(self._session, self._accept, self._edit, self).open()
