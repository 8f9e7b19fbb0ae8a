"""Where somebody is speaking, by Silero's voice activity detector.

Its package imports torch, which the window's process must not, so we run its ONNX file ourselves.
"""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from nlg_trainer.speech.audio import RATE, Samples

FRAME, _CONTEXT = 512, 64  # Samples.
FRAME_S = FRAME / RATE
STARTS, ENDS = 0.4, 0.2  # The probabilities at which speech is taken to start, and to end.
SURE, LONG_S = 0.85, 0.5
MIN_SPEECH_S, MIN_PAUSE_S = 0.12, 0.15
END_OF_SPEECH_S = 2.0  # People pause for longer than a second within an address or a number.


class Stretch(NamedTuple):
    """Of speech, in seconds."""

    start: float
    end: float

    def of(self, samples: Samples) -> Samples:
        return samples[max(round(self.start * RATE), 0) : round(self.end * RATE)]


class Detector:
    """Hears a recording a piece at a time."""

    def __init__(self) -> None:
        self._chances: list[float] = []
        self._unheard = np.zeros(_CONTEXT, np.float32)
        self._state = {name: np.zeros((1, 1, 128), np.float32) for name in "hc"}

    def hear(self, samples: Samples) -> None:
        self._unheard = np.concatenate([self._unheard, samples])
        if count := (len(self._unheard) - _CONTEXT) // FRAME:
            frames = np.lib.stride_tricks.sliding_window_view(self._unheard, _CONTEXT + FRAME)
            given = {"input": frames[::FRAME].copy(), **self._state}
            chances, *state = _network().run(["speech_probs", "hn", "cn"], given)
            self._chances += chances.flatten().tolist()
            self._unheard, self._state = (
                self._unheard[count * FRAME :],
                dict(zip("hc", state, strict=True)),
            )

    @property
    def stretches(self) -> list[Stretch]:
        """A short one that the detector is unsure of is a breath, unless it is all there is."""
        spans, is_speaking = list[tuple[int, int]](), False
        for i, chance in enumerate(self._chances):
            if is_speaking := chance >= (ENDS if is_speaking else STARTS):
                goes_on = spans and (i - spans[-1][1]) * FRAME_S < MIN_PAUSE_S
                spans.append((spans.pop()[0] if goes_on else i, i + 1))
        spans = [(a, b) for a, b in spans if (b - a) * FRAME_S >= MIN_SPEECH_S]
        sure = [
            (a, b)
            for a, b in spans
            if max(self._chances[a:b]) >= SURE or (b - a) * FRAME_S > LONG_S
        ]
        return [Stretch(a * FRAME_S, b * FRAME_S) for a, b in sure or spans]

    @property
    def quiet_for(self) -> float | None:
        """Seconds since the voice stopped; None if nobody has spoken yet."""
        return next((len(self._chances) * FRAME_S - last.end for last in self.stretches[-1:]), None)


def stretches_in(samples: Samples) -> list[Stretch]:
    """A faint recording is turned up first."""
    peak = float(np.abs(samples).max(initial=1e-3))
    (detector := Detector()).hear(samples * max(0.5 / peak, 1))
    return detector.stretches


@cache
def _network() -> Any:
    import onnxruntime

    package, options = find_spec("silero_vad"), onnxruntime.SessionOptions()
    assert package and package.submodule_search_locations
    options.inter_op_num_threads = options.intra_op_num_threads = 1
    path = Path(package.submodule_search_locations[0], "data", "silero_vad_16k_sequence.onnx")
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
