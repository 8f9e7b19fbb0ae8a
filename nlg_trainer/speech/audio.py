"""Sound as Whisper takes it: mono floats at 16 kHz."""

from pathlib import Path

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from nlg_trainer.errors import UserError

Samples = NDArray[np.float32]

RATE = 16_000
MAX_TAKE_S = 30  # What Whisper hears at once.


def for_whisper(frames: Samples, rate: float) -> Samples:
    """From (frames, channels) at any rate."""
    mono: Samples = np.nan_to_num(frames).mean(axis=1, dtype=np.float32)
    return mono if rate == RATE or not len(mono) else soxr.resample(mono, rate, RATE)


def read_audio(path: Path) -> Samples:
    if not path.is_file():
        raise UserError(f"There is no file {path}. Check the name.")
    try:
        with soundfile.SoundFile(path) as file:
            rate = file.samplerate
            frames = file.read(MAX_TAKE_S * rate + 1, dtype="float32", always_2d=True)
    except soundfile.SoundFileError as error:
        raise UserError(
            f"Can't read {path.name} as sound. Save it as WAV, FLAC, OGG or MP3."
        ) from error
    if len(frames) > MAX_TAKE_S * rate:
        raise UserError(
            f"{path.name} is longer than {MAX_TAKE_S} seconds. Cut it down to one sentence."
        )
    return for_whisper(frames, rate)


def write_audio(path: Path, samples: Samples) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, samples, RATE)
