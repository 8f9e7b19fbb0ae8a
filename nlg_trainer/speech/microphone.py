"""Recording through sounddevice."""

import time
from collections import deque
from contextlib import suppress
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
import soxr

from nlg_trainer.errors import UserError
from nlg_trainer.speech import voice
from nlg_trainer.speech.audio import MAX_TAKE_S, RATE, Samples, for_whisper

LEAD_IN_S = 0.5  # Kept from before the key was pressed, so that no first word is clipped.
LEAD_OUT_S = 0.3  # Recorded after it is released, unless the voice had stopped by then.
STALLED_S = 2.0
_BLOCK_S = 0.02
_BUFFER_S = 0.25  # Lets the device wait out a busy moment without dropping audio.
_CLIPPED_SHARE = 0.002


class Take(NamedTuple):
    samples: Samples
    warning: str = ""


def portaudio() -> ModuleType:
    try:
        import sounddevice
    except OSError as error:
        raise UserError(
            "Dictation needs PortAudio. On Debian or Ubuntu: sudo apt install libportaudio2"
        ) from error
    module: ModuleType = sounddevice
    return module


def microphones(*, rescan: bool = False) -> list[str]:
    """The names of the input devices. Rescan only while nothing is recording or playing."""
    sd = portaudio()
    if rescan:  # PortAudio lists devices once, when it starts.
        sd._terminate()
        sd._initialize()
    return list(dict.fromkeys(d["name"] for d in sd.query_devices() if d["max_input_channels"] > 0))


def require_microphone() -> None:
    if not microphones():
        raise UserError("No microphone was found. Plug one in, then choose it in Settings.")


def play(samples: Samples) -> None:
    sd = portaudio()
    try:
        rate = sd.query_devices(kind="output")["default_samplerate"]
        sd.play(soxr.resample(samples, RATE, rate), rate)
    except sd.PortAudioError as error:
        raise UserError(
            "Can't play the take: there is no speaker. Check the sound settings."
        ) from error


class Microphone:
    """An open input device. It keeps only the last half second until a take begins."""

    def __init__(self, name: str = "") -> None:
        sd = portaudio()
        self._blocks: deque[Samples] = deque()
        self._levels = deque([0.0], maxlen=4)
        self._is_taking = self._overflowed = False
        self._heard_at: float | None = None
        self._opened_at = time.monotonic()
        try:
            named = (d for d in sd.query_devices() if d["name"] == name and d["max_input_channels"])
            device = next(named, None) or sd.query_devices(kind="input")
            # Devices refuse rates and layouts other than their own, so conversion is ours.
            self._rate = device["default_samplerate"]
            self._stream = sd.InputStream(
                device=device["index"],
                samplerate=self._rate,
                channels=min(device["max_input_channels"], 2),
                blocksize=round(_BLOCK_S * self._rate),
                dtype="float32",
                latency=_BUFFER_S,
                callback=self._receive,
            )
            self._stream.start()
        except (sd.PortAudioError, ValueError) as error:
            raise UserError(
                f"Can't open the microphone ({error.args[0]}). Choose another in Settings."
            ) from error

    @property
    def is_live(self) -> bool:
        """Whether audio has started to flow."""
        return self._heard_at is not None

    @property
    def is_lost(self) -> bool:
        return time.monotonic() - (self._heard_at or self._opened_at + STALLED_S) > STALLED_S

    @property
    def level(self) -> float:
        """From 0 to 1, over 60 dB."""
        return max(0.0, 1 + float(np.log10(max(self._levels.copy()) + 1e-9)) / 3)

    @property
    def seconds(self) -> float:
        return len(self._blocks) * _BLOCK_S

    def quiet_for(self) -> float | None:
        """Seconds since the voice stopped, in a take; None if nobody has spoken yet."""
        if new := list(self._blocks.copy())[self._detected :]:
            self._detected += len(new)
            mono = for_whisper(np.concatenate(new), RATE)
            self._detector.hear(self._resampler.resample_chunk(mono))
        return self._detector.quiet_for

    def begin(self) -> None:
        self._detector, self._detected = voice.Detector(), 0
        self._resampler = soxr.ResampleStream(self._rate, RATE, 1, quality="LQ")
        self._is_taking, self._overflowed = True, False

    def end(self) -> Take:
        blocks = list(self._blocks.copy())[: round(MAX_TAKE_S / _BLOCK_S)]
        is_lost, is_long = self.is_lost, self.seconds >= MAX_TAKE_S
        self._is_taking = False
        self._blocks.clear()
        if not blocks:
            raise UserError("No sound came from the microphone. Check that it is plugged in.")
        frames = np.concatenate(blocks)
        if not frames.any():
            raise UserError(
                "The microphone gave pure silence. "
                "Unmute it, and allow this app to use it in your system's privacy settings."
            )
        warnings = {
            "The microphone stopped during the take. Check its plug, and check the text.": is_lost,
            f"The take stopped at the limit of {MAX_TAKE_S} seconds.": is_long,
            "The microphone is too loud, so words may be misheard. Move back, or turn it down.": (
                np.abs(frames) > 0.99
            ).mean()
            > _CLIPPED_SHARE,
            "Some sound was lost while the computer was busy. Check the text.": self._overflowed,
        }
        return Take(
            for_whisper(frames, self._rate), " ".join(w for w, holds in warnings.items() if holds)
        )

    def close(self) -> None:
        with suppress(portaudio().PortAudioError):
            self._stream.close()

    def _receive(self, block: Samples, frames: int, when: object, status: Any) -> None:
        """Runs on PortAudio's thread."""
        self._heard_at = time.monotonic()
        self._overflowed |= status.input_overflow
        self._blocks.append(block.copy())
        self._levels.append(float(block.std()))
        while not self._is_taking and self.seconds > LEAD_IN_S:
            self._blocks.popleft()
