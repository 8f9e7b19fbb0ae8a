"""Tells sound from silence by loudness alone. Whether the sound is speech is for Whisper to say."""

import numpy as np

from nlg_trainer.speech.audio import RATE, Samples

FRAME_S = 0.02
SILENCE = 3e-4  # RMS, about −70 dB: below any voice.
ABOVE_FLOOR = 2.5  # How much louder than the room a voice is, at least.
MIN_SPEECH_S = 0.12
END_OF_SPEECH_S = 0.9  # Longer than a pause within a sentence.
MARGIN_S = 0.5


def levels(samples: Samples, rate: float = RATE) -> Samples:
    """The RMS of each frame."""
    size = round(FRAME_S * rate)
    frames = samples[: len(samples) // size * size].reshape(-1, size)
    rms: Samples = frames.std(axis=1)
    return rms


def loud(rms: Samples, peak_share: float = 0.04) -> list[int]:
    """The frames that stand out from the room's noise."""
    if not len(rms):
        return []
    threshold = max(
        SILENCE,
        ABOVE_FLOOR * float(np.quantile(rms, 0.1)),
        peak_share * float(np.quantile(rms, 0.98)),
    )
    frames: list[int] = np.flatnonzero(rms > threshold).tolist()
    return frames


def has_sound(samples: Samples) -> bool:
    return int((levels(samples) > SILENCE).sum()) * FRAME_S >= MIN_SPEECH_S


def quiet_for(rms: Samples) -> float | None:
    """Seconds since the voice stopped; None if nobody has spoken yet."""
    frames = loud(rms)
    return (len(rms) - 1 - frames[-1]) * FRAME_S if len(frames) * FRAME_S >= MIN_SPEECH_S else None


def trimmed(samples: Samples) -> Samples:
    """Without the long silences at either end, which only cost time."""
    frames = loud(levels(samples), peak_share=0.01)
    if not frames:
        return samples
    start, end = frames[0] * FRAME_S - MARGIN_S, frames[-1] * FRAME_S + 2 * MARGIN_S
    return samples[max(0, round(start * RATE)) : round(end * RATE)]
