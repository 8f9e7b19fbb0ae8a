"""What dictation makes of a take."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import TypeVar

import numpy as np

from nlg_trainer.acts.act import Act
from nlg_trainer.acts.values import unsaid
from nlg_trainer.devices import CPU, Placed, choose_device
from nlg_trainer.jobs import at_once, finish
from nlg_trainer.preferences import Device
from nlg_trainer.speech import weights
from nlg_trainer.speech.audio import MAX_TAKE_S, RATE, Samples
from nlg_trainer.speech.matching import Repair, repaired, repairs
from nlg_trainer.speech.recogniser import MIN_WINDOW_S, Heard, Recogniser
from nlg_trainer.speech.transcript import Mark, Marked, Transcript
from nlg_trainer.speech.voice import has_sound, trimmed

T = TypeVar("T")

# With a prompt, noise comes out as the prompt or as an invention. Whisper's estimate that there is
# no speech tells them from real sentences, and so does its lack of confidence in the words.
MAX_NO_SPEECH = 0.4
SUSPECT_NO_SPEECH, SUSPECT_WORDS = 0.1, -1.2
SECOND_HEARING = -0.8  # Below this mean log probability, the full 30 s window is worth its time.
DOUBTFUL = -1.0  # The log probability below which a word is marked.


class Transcriber:
    """Not safe to share between threads: one thread owns Whisper."""

    def __init__(self, path: Path, language: str = "en", device: Device = Device.AUTO) -> None:
        chosen = choose_device(device)
        self._recogniser = Placed(
            lambda place: Recogniser(weights.load(path), language, place),
            chosen if chosen.type == "cuda" else CPU,  # Its sparse buffers can't be moved to MPS.
        )
        self._with_recogniser(lambda _: None)

    def transcribe(
        self,
        samples: Samples,
        act: Act,
        known: Mapping[str, Sequence[str]],
        guesses: Sequence[str] = (),
    ) -> Transcript:
        """`known` holds the project's values by slot.

        `guesses` are likely wordings, and only save time.
        """
        if not has_sound(samples):
            return _transcript("", act)
        return self._with_recogniser(
            lambda r: _transcribe(r, trimmed(samples), act, known, guesses)
        )

    def warm_up(self) -> None:
        """The first run is slow, so let it not be the designer's."""
        self._with_recogniser(lambda r: r.decode(r.listen(np.zeros(RATE, np.float32)), "", (), 0))

    def _with_recogniser(self, call: Callable[[Recogniser], T]) -> T:
        return finish(self._recogniser.run(lambda recogniser: at_once(call, recogniser)))


def _transcribe(
    recogniser: Recogniser,
    samples: Samples,
    act: Act,
    known: Mapping[str, Sequence[str]],
    guesses: Sequence[str],
) -> Transcript:
    values = list(dict.fromkeys(slot.value for slot in act.slots if slot.value))
    # Only the values: with a sentence for a prompt, Whisper would hear that sentence.
    prompt = " ".join(values) + "." if values else ""
    for window in (MIN_WINDOW_S, MAX_TAKE_S):
        audio = recogniser.listen(samples, window)
        heard = recogniser.decode(audio, prompt, [prompt, *guesses], len(samples) / RATE)
        if not heard.tokens or _is_noise(heard) or fmean(heard.log_probabilities) > SECOND_HEARING:
            break
    text = _without_loop(recogniser.tokenizer.decode(heard.tokens).strip())
    if not any(map(str.isalnum, text)) or _is_noise(heard):
        return _transcript("", act)
    changes = repairs(text, act, known, lambda texts: recogniser.score(audio, prompt, texts))
    return _transcript(
        repaired(text, changes), act, tuple(_marks(recogniser, heard, text, changes))
    )


def _is_noise(heard: Heard) -> bool:
    is_unsure = fmean(heard.log_probabilities) < SUSPECT_WORDS
    return heard.no_speech > (SUSPECT_NO_SPEECH if is_unsure else MAX_NO_SPEECH)


def _transcript(text: str, act: Act, marks: tuple[Marked, ...] = ()) -> Transcript:
    missing = dict.fromkeys(key.partition("#")[0] for key in unsaid(text, act))
    return Transcript(text, list(missing), marks)


def _without_loop(text: str) -> str:
    """Cut “Yes. Yes. Yes. Y” down to “Yes.”; digits may repeat."""
    loop = re.search(
        r"(?i)(?<!\w)((?=[^\W\d]).{2,120}?[ ,.?!]+)(?:\1){2,}|^(.{6,}?[.?!] )\2", f"{text} "
    )
    return text[: loop.end(loop.lastindex or 1)].rstrip(", ") if loop else text


def _marks(
    recogniser: Recogniser, heard: Heard, text: str, changes: list[Repair]
) -> Iterator[Marked]:
    """The repaired and the doubtful words, by their place in the repaired text."""

    def moved(position: int) -> int:
        return position + sum(
            len(c.value) - (c.end - c.start) for c in changes if c.end <= position
        )

    for change in changes:
        if text[change.start : change.end].lower() != change.value.lower():
            yield Marked(moved(change.start), moved(change.end), Mark.REPAIRED)
    ends = [
        len(recogniser.tokenizer.decode(heard.tokens[: i + 1]).strip())
        for i in range(len(heard.tokens))
    ]
    doubtful = [
        end for end, score in zip(ends, heard.log_probabilities, strict=True) if score < DOUBTFUL
    ]
    for word in re.finditer(r"\w[\w']*", text):
        is_value = any(c.start < word.end() and word.start() < c.end for c in changes)
        if not is_value and any(word.start() < end <= word.end() for end in doubtful):
            yield Marked(moved(word.start()), moved(word.end()), Mark.DOUBTFUL)
