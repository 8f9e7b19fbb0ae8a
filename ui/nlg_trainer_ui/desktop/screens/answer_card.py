"""Where the designer answers: the request, the text field and the recording controls."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QProgressBar

from nlg_trainer.acts.act import parse_act
from nlg_trainer.preferences import TalkMode
from nlg_trainer.project.records import Prompt, Request
from nlg_trainer.speech.transcript import Mark, Transcript
from nlg_trainer.teaching.bandit.reasons import reason
from nlg_trainer.teaching.dictation import State
from nlg_trainer.teaching.expecting import expected
from nlg_trainer_ui.desktop.dictation import WindowDictation
from nlg_trainer_ui.desktop.session import WindowSession
from nlg_trainer_ui.desktop.shortcuts import Command
from nlg_trainer_ui.desktop.widgets.acts import readable
from nlg_trainer_ui.desktop.widgets.answer_field import AnswerField
from nlg_trainer_ui.desktop.widgets.parts import (
    button,
    column,
    label,
    lay_out,
    named,
    row,
    set_role,
)

_TITLES = {
    Request.DICTATE: "Say it your way",
    Request.TYPE: "Type it your way",
    Request.SKIP: "This one looks right",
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
    Mark.REPAIRED: "Underlined: spelt as you have it.",
    Mark.DOUBTFUL: "Wavy: I may have misheard.",
}


class AnswerCard(QFrame):
    sent = Signal()
    advised = Signal(str)
    unheard = Signal(object)  # The stretches of speech that the last advice is about.

    def __init__(self, session: WindowSession, dictation: WindowDictation) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._session, self._dictation = session, dictation
        self._prompt: Prompt | None = None
        self.title, self._reason = label(role="title"), label(role="muted", wrap=True)
        self.field, self._hint = AnswerField(), label(role="muted", wrap=True)
        self._meter = named(QProgressBar(textVisible=False), "Microphone level")
        self._record = button("", self.toggle_recording)
        self._record.setMinimumWidth(150)
        self._play = button(Command.PLAY.caption("Play"), dictation.play)
        self._send = button("Send   Enter", self._on_enter, "primary")
        controls = row(
            self._record, self._meter, self._play, self._send, grow=self._meter, spacing=12
        )
        lay_out(self, column(self.title, self._reason, self.field, self._hint, controls))
        self.field.textChanged.connect(self._show_hint)
        self.field.entered.connect(self._on_enter)
        self.field.escaped.connect(dictation.cancel)
        self.field.talk_pressed.connect(self.toggle_recording)
        self.field.talk_released.connect(self._on_talk_released)
        dictation.signals.changed.connect(self.refresh)
        dictation.signals.level_changed.connect(self._show_level)
        dictation.signals.heard.connect(self._on_heard)
        dictation.signals.failed.connect(self.advised)

    def show_prompt(self, prompt: Prompt) -> None:
        self._prompt, self.field.act = prompt, parse_act(prompt.act)
        self.field.fill(self._session.lesson.draft.text)
        self.field.setFocus()
        self.refresh()

    def toggle_recording(self) -> None:
        self.field.setFocus()
        if self._dictation.is_recording:
            self._dictation.stop()
        elif prompt := self._prompt:
            self.advised.emit("")
            guesses = [prompt.utterance, prompt.template]
            self._dictation.start(expected(self.field.act, self._session.book, guesses))

    def refresh(self) -> None:
        dictation, prompt = self._dictation, self._prompt
        request = prompt.request if prompt else None
        is_typed = dictation.problem and request in (Request.DICTATE, None)
        wants_speech = request is Request.DICTATE and not is_typed
        self.title.setText(_TITLES[Request.TYPE if is_typed else request])
        self._reason.setText(reason(prompt) if prompt else "")
        self._reason.setVisible(bool(self._reason.text()))
        idle = "● Retake" if self._session.lesson.draft.takes else "● Record"
        self._record.setText(Command.RECORD.caption("■ Stop" if dictation.is_recording else idle))
        self._record.setEnabled(not dictation.problem and dictation.state is not State.TRANSCRIBING)
        is_next = dictation.is_recording or (wants_speech and not self._session.lesson.draft.takes)
        set_role(self._record, "primary" if is_next else "")
        self._play.setVisible(dictation.take is not None)
        invitation = "Type a sentence, then press Enter."
        if wants_speech:
            invitation = _TALK_HINTS[dictation.preferences.talk_mode]
        elif request is Request.SKIP:
            invitation = "Press Enter to move on, or say or type it anyway."
        self.field.setPlaceholderText(_BUSY.get(dictation.state, invitation))
        self._show_hint()
        if dictation.state is State.IDLE:  # Opening a device takes a moment; the act comes first.
            QTimer.singleShot(0, self, lambda: dictation.arm(wants_speech and self.isVisible()))

    def showEvent(self, event: QShowEvent) -> None:
        self.field.setFocus()
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._dictation.stop()
        self._dictation.arm(False)

    def _show_level(self, level: float) -> None:
        self._meter.setValue(round(100 * level))

    def _show_hint(self, advice: str = "") -> None:
        busy = _BUSY.get(self._dictation.state, "") if self.field.text else ""
        if completion := self.field.completion:
            advice = f"Tab completes “{completion[1]}”"
        problem = self._session.problem_in(self.field.text)
        self._hint.setText(busy or problem or advice or self._dictation.loading or " ")
        set_role(self._hint, "warning" if problem and not busy else "muted")
        self._send.setEnabled(bool(self.field.text.strip()))

    def _on_enter(self) -> None:
        if self._dictation.state is State.IDLE:
            self.sent.emit()
        else:
            self._dictation.stop()

    def _on_talk_released(self) -> None:
        if self._dictation.preferences.talk_mode is TalkMode.HOLD:
            self._dictation.stop()

    def _on_heard(self, transcript: Transcript, warning: str) -> None:
        if not transcript.text:
            advice = "Try again" if transcript.unheard else "I heard no speech. Try again"
            self.advised.emit(f"{warning} {advice}, closer to the microphone.".strip())
            self.unheard.emit(transcript.unheard)
            return
        self.field.fill(transcript.text, transcript.marks, undoable=bool(self.field.text))
        self._session.hear(transcript.text)
        missing = ", ".join(map(readable, transcript.missing))
        advice = missing and f"I did not hear: {missing}. Add it, or record again."
        self.advised.emit(f"{advice} {warning}".strip())
        self.unheard.emit(transcript.unheard)
        self.refresh()
        keys = (_MARKS[mark] for mark in sorted({marked.mark for marked in transcript.marks}))
        self._show_hint(" ".join(["Press Enter if this is right, or correct it.", *keys]))
