"""The state of a take, from the microphone to its transcript. Somebody has to `tick` it."""

import time
from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import NamedTuple

from nlg_trainer.errors import UserError
from nlg_trainer.hub import MissingModelError
from nlg_trainer.preferences import Preferences, TalkMode
from nlg_trainer.speech import audio, microphone, voice
from nlg_trainer.speech.microphone import LEAD_OUT_S, Microphone, Take
from nlg_trainer.speech.transcript import Expected, Transcript
from nlg_trainer.teaching.background.models import Models
from nlg_trainer.teaching.background.worker import Priority, Task, Worker

_RESCAN_S = 5


class State(Enum):
    IDLE = auto()
    STARTING = auto()  # No audio flows yet.
    LISTENING = auto()
    TRANSCRIBING = auto()


class Listeners(NamedTuple):
    changed: Callable[[], object]
    level_changed: Callable[[float], object]
    heard: Callable[[Transcript, str], object]  # With any warning about the take.
    failed: Callable[[str], object]


class Dictation:
    def __init__(self, preferences: Preferences, worker: Worker, tell: Listeners) -> None:
        self.preferences, self.state = preferences, State.IDLE
        self.take: Take | None = None
        self._no_microphone = self._no_whisper = ""
        self._microphone: Microphone | None = None
        self._has_whisper = False
        self._loading: Task[None] | None = None
        self._transcribing: Task[Transcript] | None = None
        self._is_armed = False
        self._stop_at: float | None = None
        self._rescan_at: float | None = None
        self._worker, self._tell = worker, tell

    @property
    def problem(self) -> str:
        """Why there can be no dictation, and what to do."""
        return self._no_microphone or self._no_whisper

    @property
    def loading(self) -> str:
        return "Loading Whisper" if self._loading else ""

    @property
    def is_recording(self) -> bool:
        return self.state in (State.STARTING, State.LISTENING)

    def configure(self, preferences: Preferences) -> None:
        old, self.preferences = self.preferences, preferences
        is_same = (old.whisper, old.language) == (preferences.whisper, preferences.language)
        if self._no_whisper or not is_same:
            self._forget_whisper()
        self.cancel()
        self.arm(False)
        self._find_microphone()
        self._tell.changed()

    def try_whisper_again(self) -> None:
        """It may have been downloaded since."""
        if self._no_whisper:
            self._forget_whisper()
            self._find_microphone()
            self._tell.changed()

    def arm(self, armed: bool) -> None:
        """Open the microphone ahead of a take, so that the first word is not lost."""
        self._is_armed = armed and not self.problem
        if self.state is State.IDLE and self._is_armed:
            self._open()
        elif self.state is State.IDLE:
            self._close()

    def start(self, expected: Expected) -> None:
        if self.state is not State.IDLE:
            return
        if self.problem or not self._open():
            self._tell.failed(self.problem)
            return
        assert self._microphone
        self._expected, self._stop_at = expected, None
        self._microphone.begin()
        self._enter(State.STARTING)
        self.tick()

    def stop(self) -> None:
        if self.is_recording and self._stop_at is None:
            self._stop_at = time.monotonic() + LEAD_OUT_S
            self.tick()

    def cancel(self) -> None:
        if self._transcribing:
            self._worker.cancel(self._transcribing)
        self._close()
        self._enter(State.IDLE)

    def tick(self) -> None:
        if self._rescan_at and time.monotonic() >= self._rescan_at:
            self._rescan_at = None
            self._find_microphone()
        if not (device := self._microphone):
            return
        self._tell.level_changed(device.level)
        if self.state is State.STARTING and device.is_live:
            self._enter(State.LISTENING)
        is_lost = device.is_lost
        if self.is_recording and (is_lost or self._is_over(device)):
            self._finish(device)
        if is_lost:
            self._lose_microphone(
                "The microphone has stopped. Check its plug; dictation resumes when it is back."
            )

    def play(self, part: voice.Stretch | None = None) -> None:
        if self.take:
            microphone.play(part.of(self.take.samples) if part else self.take.samples)

    def end_turn(self, recording: Path) -> None:
        """The take is dropped, unless the designer has asked to keep recordings."""
        if self.take and self.preferences.keep_recordings:
            audio.write_audio(recording, self.take.samples)
        self.take = None
        if self.state is not State.IDLE:
            self.cancel()

    def close(self) -> None:
        self._rescan_at = None
        self._close()

    def _find_microphone(self) -> None:
        before = self._no_microphone
        try:
            microphone.microphones(rescan=bool(before) and not self._microphone)
            microphone.require_microphone()
            self._no_microphone = ""
        except UserError as error:
            self._no_microphone = str(error)
            self._rescan_at = time.monotonic() + _RESCAN_S
        if not (self.problem or self._has_whisper or self._loading):
            self._load_whisper()
        if self._no_microphone != before:
            self._tell.changed()

    def _forget_whisper(self) -> None:
        if self._loading:
            self._worker.cancel(self._loading)
        self._has_whisper, self._no_whisper, self._loading = False, "", None

    def _load_whisper(self) -> None:
        def ended(error: UserError | None) -> None:
            self._no_whisper = str(error or "")
            if isinstance(error, MissingModelError):
                self._no_whisper = "Dictation needs Whisper, which has not been downloaded."
            self._has_whisper, self._loading = not error, None
            self._tell.changed()

        name, language = self.preferences.whisper, self.preferences.language
        call = partial(Models.load_whisper, name=name, language=language)
        self._loading = self._worker.submit(Task(call, Priority.SPEECH, ended, ended))

    def _open(self) -> bool:
        try:
            self._microphone = self._microphone or Microphone(self.preferences.microphone)
        except UserError as error:
            self._lose_microphone(str(error))
            return False
        return True

    def _close(self) -> None:
        if self._microphone:
            self._microphone.close()
        self._microphone = None
        self._tell.level_changed(0.0)

    def _lose_microphone(self, message: str) -> None:
        self._close()
        self._no_microphone, self._is_armed = message, False
        self._rescan_at = time.monotonic() + _RESCAN_S
        self._tell.changed()

    def _is_over(self, device: Microphone) -> bool:
        quiet = device.quiet_for() or 0.0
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

        def done(transcript: Transcript) -> None:
            self._enter(State.IDLE)
            self._tell.heard(transcript, f"{transcript.warning} {take.warning}".strip())

        whisper = self.preferences.whisper, self.preferences.language
        call = partial(
            Models.transcribe, whisper=whisper, samples=take.samples, expected=self._expected
        )
        self._enter(State.TRANSCRIBING)
        self._transcribing = self._worker.submit(
            Task(call, Priority.SPEECH, done, lambda error: self._fail(str(error)))
        )

    def _fail(self, message: str) -> None:
        self._enter(State.IDLE)
        self._tell.failed(message)

    def _enter(self, state: State) -> None:
        if state is not self.state:
            self.state = state
            self._worker.pause(state is not State.IDLE)
            if state is State.IDLE and not self._is_armed:
                self._close()
            self._tell.changed()
