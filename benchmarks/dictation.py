"""Dictation's accuracy and speed on recordings of people, beside openai-whisper and faster-whisper.

    python -m benchmarks.dictation SPEECH tuning|test SIZE [--no-peers]

SPEECH is a folder of recordings with `clips.jsonl`: each one's `file`, `act`, `transcript` (if it
has one), and perhaps a `decoy_act` with a `decoy` that was not said. The number in a file's name
stands for its speaker, and every other speaker is for the test. Clips are also joined in pairs,
with the second's act. The peers get the same Whisper, and the act's values as their prompt.
"""

import json
import random
import re
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from statistics import fmean, median
from typing import NamedTuple

import jiwer
import numpy as np
import torch
from rapidfuzz import fuzz
from whisper.normalizers import EnglishTextNormalizer

from benchmarks.commands import RESULTS
from benchmarks.synthetic_speech import no_speech
from nlg_trainer.acts.act import Act, parse_act
from nlg_trainer.speech import voice, weights
from nlg_trainer.speech.audio import RATE, Samples, read_audio
from nlg_trainer.speech.matching import same_sounding
from nlg_trainer.speech.transcriber import Transcriber
from nlg_trainer.speech.transcript import Expected

OURS, JOINED, GAP_S = "NLG Trainer", 12, 0.5
_normalise = EnglishTextNormalizer()


class Take(NamedTuple):
    samples: Samples
    act: Act
    sentences: tuple[str, ...] = ()  # If they are known.
    decoy: str = ""


def takes(folder: Path, split: str) -> dict[str, list[Take]]:
    found = defaultdict(list)
    for clip in map(json.loads, (folder / "clips.jsonl").read_text().splitlines()):
        if (int(re.findall(r"\d+", clip["file"])[-1]) % 4 == 0) == (split == "tuning"):
            samples, said = read_audio(folder / clip["file"]), clip["transcript"]
            found["single"].append(Take(samples, parse_act(clip["act"]), (said,) if said else ()))
            if decoy := clip.get("decoy"):
                found["decoy"].append(Take(samples, parse_act(clip["decoy_act"]), decoy=decoy))
    known = [take for take in found["single"] if take.sentences]
    for a, b in pairwise(random.Random(0).sample(known, JOINED + 1)):
        samples = np.concatenate([a.samples, np.zeros(int(GAP_S * RATE), np.float32), b.samples])
        found["joined"].append(Take(samples, b.act, a.sentences + b.sentences))
    return found


def systems(size: str, *, with_peers: bool) -> dict[str, Callable[[Take], str]]:
    ours = Transcriber(path := weights.locate(size))
    found = {OURS: lambda take: ours.transcribe(take.samples, Expected(take.act)).text}
    if not with_peers:
        return found
    from ctranslate2.converters import TransformersConverter
    from faster_whisper import WhisperModel

    stock, converted = weights.load(path), RESULTS / f"whisper-{size}-int8"
    if not converted.exists():
        converter = TransformersConverter(f"openai/whisper-{size}", copy_files=["tokenizer.json"])
        converter.convert(str(converted), quantization="int8")
    threads = torch.get_num_threads()
    faster = WhisperModel(str(converted), "cpu", compute_type="int8", cpu_threads=threads)

    def options(take: Take) -> dict[str, object]:
        """Greedy, as ours is, and with no second tries: their fastest."""
        prompt = " ".join(take.act.values.values()) + "."
        return {
            "language": "en",
            "temperature": 0,
            "without_timestamps": True,
            "initial_prompt": prompt,
        }

    return found | {
        "openai-whisper": lambda t: stock.transcribe(t.samples, fp16=False, **options(t))["text"],
        "faster-whisper": lambda t: "".join(
            segment.text for segment in faster.transcribe(t.samples, beam_size=1, **options(t))[0]
        ),
    }


def comparable(text: str) -> str:
    """Whisper's own normaliser. Each digit is a word, so that how they are grouped is no error."""
    text = _normalise(re.sub(r"(?<=\d)[-, ]+(?=\d)", "", text.replace("'", "")))
    return " ".join(re.sub(r"(\d)(?:st|nd|rd|th)?", r" \1 ", text).split())


def figures(heard: dict[str, list[tuple[Take, str, float]]]) -> dict[str, object]:
    """A value counts in any spelling that sounds the same."""

    def has_all(take: Take, text: str) -> bool:
        return len(same_sounding(text, take.act.values.values())) == len(take.act.values)

    def drops(take: Take, text: str) -> bool:
        own = (comparable(sentence) for sentence in take.sentences)
        return any(
            fuzz.partial_ratio(sentence, comparable(text).ljust(len(sentence))) < 60
            for sentence in own
        )

    def wer(kind: str) -> float:
        pairs = [(" ".join(t.sentences), text) for t, text, _ in heard[kind] if t.sentences]
        return round(
            100 * jiwer.wer(*([*map(comparable, side)] for side in zip(*pairs, strict=True))), 1
        )

    single, seconds = heard["single"], [took for _, _, took in heard["single"]]
    return {
        "word errors, %": wer("single"),
        "word errors when joined, %": wer("joined"),
        "all values right": sum(has_all(take, text) for take, text, _ in single),
        "all values right when joined": sum(
            has_all(take, text) for take, text, _ in heard["joined"]
        ),
        "empty": sum(not text.strip() for own in heard.values() for _, text, _ in own),
        "a sentence dropped": sum(drops(take, text) for take, text, _ in heard["joined"]),
        "a decoy put in": sum(t.decoy.lower() in text.lower() for t, text, _ in heard["decoy"]),
        "mean s": round(fmean(seconds), 2),
        "median s": round(median(seconds), 2),
    }


def main(folder: str, split: str, size: str, *options: str) -> None:
    given, contenders = takes(Path(folder), split), systems(size, with_peers=not options)
    heard = {name: defaultdict(list) for name in contenders}
    for transcribe in contenders.values():
        transcribe(given["single"][0])  # A warm-up.
    for kind, take in ((kind, take) for kind, own in given.items() for take in own):
        for name, transcribe in contenders.items():
            start, text = time.perf_counter(), transcribe(take)
            heard[name][kind].append((take, text, time.perf_counter() - start))
    for take, text, _ in (one for own in heard[OURS].values() for one in own if split == "tuning"):
        print(take.act, take.decoy, "|", text)
    print({kind: len(own) for kind, own in given.items()})
    for name in contenders:
        print(name, figures(heard[name]))
    pauses = [
        max((b.start - a.end for a, b in pairwise(voice.stretches_in(take.samples))), default=0)
        for take in given["single"]
    ]
    cut_short = sum(pause >= voice.END_OF_SPEECH_S for pause in pauses)
    print(f"Hands-free would cut {cut_short} short. The longest pause is {max(pauses):.1f} s.")
    rng, act = np.random.default_rng(0), given["single"][0].act
    invented = sum(bool(contenders[OURS](Take(no_speech(i % 5, rng), act))) for i in range(50))
    print(f"Text from {invented} of 50 takes of synthetic noise.")


if __name__ == "__main__":
    main(*sys.argv[1:])
