"""The microphone and Whisper, as one state machine for the window."""

import os
import time
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from nlg_trainer.errors import UserError
from nlg_trainer.language.acts import Act
from nlg_trainer.preferences import Preferences, TalkMode
from nlg_trainer.speech import audio, microphone, voice, weights
from nlg_trainer.speech.microphone import LEAD_OUT_S, Microphone, Take
from nlg_trainer.speech.transcript import Transcript
from nlg_trainer_ui.desktop.worker import Worker

if TYPE_CHECKING:
    from nlg_trainer.speech.transcriber import Transcriber

_TICK_MS = 30
_RESCAN_MS = 5000


class State(Enum):
    IDLE = auto()
    STARTING = auto()  # No audio flows yet.
    LISTENING = auto()
    TRANSCRIBING = auto()


class Dictation(QObject):
    changed = Signal()
    level_changed = Signal(float)
    heard = Signal(Transcript, str)  # With a warning about the take, if there is one.
    failed = Signal(str)

    def __init__(self, preferences: Preferences, parent: QObject) -> None:
        super().__init__(parent)
        self.preferences, self.state = preferences, State.IDLE
        self.loading = ""  # What Whisper is busy with, until it is ready.
        self.take: Take | None = None
        self._no_microphone = self._no_whisper = ""
        self._microphone: Microphone | None = None
        self._transcriber: Transcriber | None = None
        self._is_armed = False
        self._stop_at: float | None = None
        self._takes = 0  # Tells a cancelled take's transcript from the current one's.
        self._worker = Worker("whisper", self)
        self._ticker = QTimer(self, interval=_TICK_MS)
        self._ticker.timeout.connect(self._tick)
        self._rescanner = QTimer(self, interval=_RESCAN_MS, singleShot=True)
        self._rescanner.timeout.connect(self._find_microphone)

    @property
    def problem(self) -> str:
        """Why there can be no dictation, and what to do."""
        return self._no_microphone or self._no_whisper

    @property
    def is_recording(self) -> bool:
        return self.state in (State.STARTING, State.LISTENING)

    def configure(self, preferences: Preferences) -> None:
        old, self.preferences = self.preferences, preferences
        is_same = (old.whisper, old.language) == (preferences.whisper, preferences.language)
        if self._no_whisper or not is_same:
            self._transcriber, self._no_whisper = None, ""
        self.cancel()
        self.arm(False)
        self._find_microphone()
        self.changed.emit()

    def arm(self, armed: bool) -> None:
        """Open the microphone ahead of a take, so that the first word is not lost."""
        self._is_armed = armed and not self.problem
        if self.state is State.IDLE and self._is_armed:
            self._open()
        elif self.state is State.IDLE:
            self._close()

    def start(self, act: Act, known: Mapping[str, Sequence[str]], guesses: Sequence[str]) -> None:
        if self.state is not State.IDLE:
            return
        if self.problem or not self._open():
            self.failed.emit(self.problem)
            return
        assert self._microphone
        self._context, self._stop_at = (act, known, guesses), None
        self._microphone.begin()
        self._enter(State.STARTING)
        self._tick()

    def stop(self) -> None:
        if self.is_recording and self._stop_at is None:
            self._stop_at = time.monotonic() + LEAD_OUT_S
            self._tick()

    def cancel(self) -> None:
        self._takes += 1
        self._close()
        self._enter(State.IDLE)

    def play(self) -> None:
        if self.take:
            microphone.play(self.take.samples)

    def end_turn(self, recording: Path) -> None:
        """The take is dropped, unless the designer has asked to keep recordings."""
        if self.take and self.preferences.keep_recordings:
            audio.write_audio(recording, self.take.samples)
        self.take = None
        if self.state is not State.IDLE:
            self.cancel()

    def close(self) -> None:
        self._rescanner.stop()
        self._close()
        self._worker.stop()

    def _find_microphone(self) -> None:
        before = self._no_microphone
        try:
            microphone.microphones(rescan=bool(before) and not self._microphone)
            microphone.require_microphone()
            self._no_microphone = ""
        except UserError as error:
            self._no_microphone = str(error)
            self._rescanner.start()
        if not (self.problem or self._transcriber or self.loading):
            self._load_whisper()
        if self._no_microphone != before:
            self.changed.emit()

    def _load_whisper(self) -> None:
        preferences, worker = self.preferences, self._worker

        def report(done: float) -> None:
            worker.check()
            worker.post(lambda: self._show_loading(f"Downloading Whisper: {done:.0%}"))

        def load() -> "Transcriber":
            path = weights.locate(preferences.whisper, report)
            from nlg_trainer.generator.devices import use_threads
            from nlg_trainer.speech.transcriber import Transcriber

            use_threads(min(os.cpu_count() or 1, 8))
            worker.check()
            transcriber = Transcriber(path, preferences.language)
            transcriber.warm_up()
            self._transcriber = transcriber  # Set here, for a take that is already waiting.
            return transcriber

        def failed(message: str) -> None:
            self._no_whisper = message
            self._show_loading("")

        self.loading = "Loading Whisper"
        worker.submit(load, lambda _: self._show_loading(""), failed)

    def _show_loading(self, text: str) -> None:
        self.loading = text
        self.changed.emit()

    def _open(self) -> bool:
        try:
            self._microphone = self._microphone or Microphone(self.preferences.microphone)
        except UserError as error:
            self._lose_microphone(str(error))
            return False
        self._ticker.start()
        return True

    def _close(self) -> None:
        self._ticker.stop()
        if self._microphone:
            self._microphone.close()
        self._microphone = None
        self.level_changed.emit(0.0)

    def _lose_microphone(self, message: str) -> None:
        self._close()
        self._no_microphone, self._is_armed = message, False
        self._rescanner.start()
        self.changed.emit()

    def _tick(self) -> None:
        if not (device := self._microphone):
            return
        self.level_changed.emit(device.level)
        if self.state is State.STARTING and device.is_live:
            self._enter(State.LISTENING)
        is_lost = device.is_lost
        if self.is_recording and (is_lost or self._is_over(device)):
            self._finish(device)
        if is_lost:
            self._lose_microphone(
                "The microphone has stopped. Check its plug; dictation resumes when it is back."
            )

    def _is_over(self, device: Microphone) -> bool:
        quiet = device.quiet_for or 0.0
        if self._stop_at is not None:
            return quiet >= LEAD_OUT_S or time.monotonic() >= self._stop_at
        is_hands_free = self.preferences.talk_mode is TalkMode.HANDS_FREE
        return device.seconds >= audio.MAX_TAKE_S or (
            is_hands_free and quiet >= voice.END_OF_SPEECH_S
        )

    def _finish(self, device: Microphone) -> None:
        try:
            take = self.take = device.end()
        except UserError as error:
            self._fail(str(error))
            return
        context, number = self._context, self._takes

        def transcribe() -> Transcript:
            if not self._transcriber:
                raise UserError(self._no_whisper or "Whisper could not be loaded. Check Settings.")
            return self._transcriber.transcribe(take.samples, *context)

        def done(transcript: Transcript) -> None:
            if number == self._takes:
                self._enter(State.IDLE)
                self.heard.emit(transcript, take.warning)

        self._enter(State.TRANSCRIBING)
        self._worker.submit(transcribe, done, self._fail)

    def _fail(self, message: str) -> None:
        self._enter(State.IDLE)
        self.failed.emit(message)

    def _enter(self, state: State) -> None:
        if state is not self.state:
            self.state = state
            if state is State.IDLE and not self._is_armed:
                self._close()
            self.changed.emit()
