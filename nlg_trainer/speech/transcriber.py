"""What dictation makes of a take."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
import torch

from nlg_trainer.generator.devices import CPU, choose_device, falling_back
from nlg_trainer.generator.recipes import Device
from nlg_trainer.jobs import Job, finish
from nlg_trainer.language.acts import Act
from nlg_trainer.language.patterns import find_values
from nlg_trainer.speech import weights
from nlg_trainer.speech.audio import MAX_TAKE_S, RATE, Samples
from nlg_trainer.speech.matching import Repair, repaired, repairs
from nlg_trainer.speech.recogniser import MIN_WINDOW_S, Heard, Recogniser
from nlg_trainer.speech.transcript import Mark, Marked, Transcript
from nlg_trainer.speech.voice import has_sound, trimmed

# With a prompt, noise comes out as the prompt or as an invention. Whisper's estimate that there is
# no speech tells them from real sentences, and so does its lack of confidence in the words.
MAX_NO_SPEECH = 0.4
SUSPECT_NO_SPEECH, SUSPECT_WORDS = 0.1, -1.2
SECOND_HEARING = -0.8  # Below this mean log probability, the full 30 s window is worth its time.
DOUBTFUL = -1.0  # The log probability below which a word is marked.


class Transcriber:
    """Not safe to share between threads: one thread owns Whisper."""

    def __init__(self, path: Path, language: str = "en", device: Device = Device.AUTO) -> None:
        self._path, self._language = path, language
        chosen = choose_device(device)
        # openai-whisper's sparse buffers can't be moved to MPS.
        self._device = chosen if chosen.type == "cuda" else CPU
        self._recognisers: dict[torch.device, Recogniser] = {}
        finish(falling_back(self._load, self._device))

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

        def run(device: torch.device) -> Job[Transcript]:
            recogniser = yield from self._load(device)
            return _transcribe(recogniser, trimmed(samples), act, known, guesses)

        return (
            finish(falling_back(run, self._device)) if has_sound(samples) else _transcript("", act)
        )

    def warm_up(self) -> None:
        """The first run is slow, so let it not be the designer's."""
        recogniser = self._recognisers[self._device]
        recogniser.decode(recogniser.listen(np.zeros(RATE, np.float32)), "", (), 0)

    def _load(self, device: torch.device) -> Job[Recogniser]:
        yield 0.0
        if device not in self._recognisers:
            self._recognisers = {
                device: Recogniser(weights.load(self._path), self._language, device)
            }
        self._device = device
        return self._recognisers[device]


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
    said = [held.slot for _, _, held in find_values(text, act)]
    names = dict.fromkeys(slot.name for slot in act.slots)
    return Transcript(
        text, [name for name in names if said.count(name) < len(act.values(name))], marks
    )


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
