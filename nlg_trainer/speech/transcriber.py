"""What dictation makes of a take: Whisper's words, with values and the designer's own respelt."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from nlg_trainer.acts.act import Act, slot_of
from nlg_trainer.acts.values import find_values
from nlg_trainer.devices import CPU, LazyModel, choose_device
from nlg_trainer.jobs import at_once, finish
from nlg_trainer.preferences import Device
from nlg_trainer.speech import matching, weights
from nlg_trainer.speech.audio import RATE, Samples
from nlg_trainer.speech.matching import Repair, Wanted
from nlg_trainer.speech.recogniser import Recogniser
from nlg_trainer.speech.segments import Segment, joined, segments_of
from nlg_trainer.speech.spoken import spoken_marks
from nlg_trainer.speech.transcript import Expected, Mark, Marked, Transcript
from nlg_trainer.speech.voice import Stretch, stretches_in

T = TypeVar("T")

DOUBTFUL = -1.0  # The log probability below which a word is marked.
_SIGN = re.compile(r"(?i)(?:minus |negative |(?<!\w)[-−])$")  # 5 is not said in “minus 5”.
_SENTENCE_START = re.compile(r"(?:^|[.?!] )$")


class Transcriber:
    """Not safe to share between threads: one thread owns Whisper."""

    def __init__(self, path: Path, language: str = "en", device: Device = Device.AUTO) -> None:
        chosen = choose_device(device)
        self._recogniser = LazyModel(
            lambda place: Recogniser(weights.load(path), language, place),
            chosen if chosen.type == "cuda" else CPU,  # Its sparse buffers can't be moved to MPS.
        )
        self._with_recogniser(lambda _: None)

    def transcribe(self, samples: Samples, expected: Expected) -> Transcript:
        speech = stretches_in(samples)
        return self._with_recogniser(lambda r: _transcribe(r, samples, speech, expected))

    def warm_up(self) -> None:
        """The first run is slow, so let it not be the designer's."""
        stretches_in(silence := np.zeros(RATE, np.float32))
        self._with_recogniser(lambda r: r.decode(r.listen(silence), "", (), 0))

    def _with_recogniser(self, call: Callable[[Recogniser], T]) -> T:
        return finish(self._recogniser.run(lambda recogniser: at_once(call, recogniser)))


class _Rescorer(NamedTuple):
    recogniser: Recogniser
    segment: Segment
    start: int  # Of its text, in the whole take's.

    def hear(self, prompt: str) -> str:
        text, _, audio, seconds, _ = self.segment
        tokens = self.recogniser.decode(audio, prompt, [text, prompt], seconds).tokens
        return str(self.recogniser.tokenizer.decode(tokens).strip())

    def score(self, prompt: str, texts: Sequence[str]) -> list[float]:
        return self.recogniser.score(self.segment.audio, prompt, texts)

    def doubtful(self) -> Iterator[tuple[int, int]]:
        tokens, scores, _ = self.segment.heard
        unsure = (i for i, score in enumerate(scores) if score < DOUBTFUL)
        ends = [len(self.recogniser.tokenizer.decode(tokens[: i + 1]).strip()) for i in unsure]
        for word in re.finditer(r"\w[\w']*", self.segment.text):
            if any(word.start() < end <= word.end() for end in ends):
                yield self.start + word.start(), self.start + word.end()


def _transcribe(
    recogniser: Recogniser, samples: Samples, speech: list[Stretch], expected: Expected
) -> Transcript:
    guesses = [*expected.guesses, " ".join(expected.act.values.values())]
    heard = segments_of(recogniser, samples, speech, guesses) if speech else []
    segments = [segment for segment in heard if segment.text]
    text = " ".join(segment.text for segment in segments)
    starts = accumulate((len(segment.text) + 1 for segment in segments), initial=0)
    rescorers = [
        _Rescorer(recogniser, segment, start)
        for segment, start in zip(segments, starts, strict=False)
    ]
    changes = _respellings(text, rescorers, expected, partial(_is_rare, recogniser))
    missing = dict.fromkeys(slot_of(key) for key in _unsaid(text, expected.act, changes))
    changes = [_in_its_case(text, change) for change in changes]
    respelt = (c for c in changes if text[c.start : c.end].lower() != c.value.lower())
    marked = [(change.start, change.end, Mark.REPAIRED) for change in respelt]
    doubtful = (
        span
        for rescorer in rescorers
        for span in rescorer.doubtful()
        if matching.is_free(span, changes)
    )
    marked += [(*span, Mark.DOUBTFUL) for span in doubtful]
    marks = _moved([Marked(a, b, mark, text[a:b]) for a, b, mark in sorted(marked)], changes)
    text = matching.repaired(text, changes)
    if recogniser.tokenizer.language in (None, "en"):
        changes = [Repair(*mark) for mark in spoken_marks(text, " ".join(guesses))]
        signs = [change for change in changes if not change.value.isalpha()]
        marks = _moved([mark for mark in marks if matching.is_free(mark[:2], signs)], changes)
        text = matching.repaired(text, changes)
    unheard = joined([cell for segment in heard for cell in segment.unheard])
    return Transcript(text, list(missing), tuple(marks), tuple(unheard))


def _respellings(
    text: str, rescorers: Sequence[_Rescorer], expected: Expected, is_rare: Callable[[str], bool]
) -> list[Repair]:
    act, rare = expected.act, list(filter(is_rare, expected.words))
    changes = matching.same_sounding(text, act.values.values())
    for change in matching.same_sounding(text, rare, changes):
        heard = text[change.start : change.end]  # “Am in a” is not “Amina”, unless Whisper agrees.
        changes += [change] if " " not in heard and heard.lower() != change.value else []
    for rescorer in rescorers:
        taken = [Repair(c.start - rescorer.start, c.end - rescorer.start, c.value) for c in changes]
        odd = [text[a:b] for a, b in rescorer.doubtful()]
        odd += filter(is_rare, re.findall(r"[^\W\d_]+", rescorer.segment.text))
        words = matching.words_like(rescorer.segment.text, rare, taken, odd)
        wanted = dict.fromkeys(words, Wanted(expected.words, is_value=False))
        for key in _unsaid(text, act, changes):
            wanted[act.values[key]] = Wanted(expected.known.get(slot_of(key), ()))
        found = (
            matching.alike_sounding(rescorer.segment.text, wanted, taken, rescorer)
            if wanted
            else []
        )
        changes += [
            Repair(c.start + rescorer.start, c.end + rescorer.start, c.value) for c in found
        ]
    return changes


def _unsaid(text: str, act: Act, changes: Sequence[Repair]) -> list[str]:
    """The keys of the values that have no place. One may be inflected, or run into other words."""
    placed, unsaid = [change.value for change in changes], []
    spans = (s for s in find_values(text, act) if matching.is_free(s[:2], changes))
    written = {span.placeholder.key for span in spans if not _SIGN.search(text, 0, span.start)}
    for key, value in act.values.items():
        if value in placed:
            placed.remove(value)
        elif key not in written:
            unsaid.append(key)
    return unsaid


def _moved(marks: Sequence[Marked], changes: Sequence[Repair]) -> list[Marked]:
    def moved(place: int) -> int:
        return place + sum(len(c.value) - (c.end - c.start) for c in changes if c.end <= place)

    return [mark._replace(start=moved(mark.start), end=moved(mark.end)) for mark in marks]


def _is_rare(recogniser: Recogniser, word: str) -> bool:
    """Whisper has a single token for each common word."""
    return all(len(recogniser.encode(form)) > 1 for form in (word.lower(), word.title()))


def _in_its_case(text: str, change: Repair) -> Repair:
    """The capital at the start of a sentence stays."""
    is_start = _SENTENCE_START.search(text, 0, change.start)
    is_capital = is_start and change.value.islower() and text[change.start].isupper()
    return change._replace(value=change.value.capitalize()) if is_capital else change
