"""Dictation's accuracy and speed on synthetic speech, beside stock Whisper and faster-whisper.

    python -m benchmarks.dictation CORPORA [--tune] [--no-peers]

`--tune` uses one voice and the validation split; without it, two other voices and the test split.
"""

import argparse
import json
import random
import re
import statistics
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import jiwer
import numpy as np
from rapidfuzz import process
from whisper.normalizers import EnglishTextNormalizer

from benchmarks.synthetic_speech import in_a_room, no_speech, speak
from nlg_trainer.acts.act import Act, parse_act
from nlg_trainer.acts.values import find_values, wording_of
from nlg_trainer.acts.wordings import fill
from nlg_trainer.checks.literal import slot_problem
from nlg_trainer.formats.rnnlg import ordinary, read_rows
from nlg_trainer.speech import weights
from nlg_trainer.speech.audio import RATE, Samples
from nlg_trainer.speech.transcriber import Transcriber

RESULTS = Path("results/dictation")
DOMAINS = ("restaurant", "hotel", "laptop")
SHORT_ANSWERS = ("Thank you.", "Yes.", "Goodbye.", "No.", "Bye.")
_normalise = EnglishTextNormalizer()

Known = dict[str, list[str]]


class Clip(NamedTuple):
    samples: Samples
    text: str
    act: Act
    known: Known
    unsaid: str = ""  # A value of the act that the clip does not say.


def clips(
    corpora: Path, split: str, voices: list[str], count: int, decoys: int
) -> tuple[list[Clip], list[Clip]]:
    """Sentences that say their act; and ones that say a similar value instead, or leave one out."""
    rng, noise, honest, misleading = random.Random(0), np.random.default_rng(0), [], []
    for domain in DOMAINS:
        known: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for _, act, _, _ in read_rows(corpora / domain / "train.json"):
            for slot in parse_act(act).slots:
                known[slot.name] |= {slot.value: None} if slot.value else {}
        values = {slot: list(own) for slot, own in known.items()}
        rows = [
            (parse_act(act), text)
            for _, act, text, _ in read_rows(corpora / domain / f"{split}.json")
        ]
        rng.shuffle(rows)
        sentences = [(act, said) for act, text in rows if (said := _as_read_aloud(text, act))]
        for i, (act, text) in enumerate(sentences[: (count + decoys) // len(DOMAINS)]):
            samples = speak(text, voices[i % len(voices)], RESULTS / "audio")
            clip = Clip(in_a_room(samples, noise) if i % 3 == 2 else samples, text, act, values)
            if i < count // len(DOMAINS):
                honest.append(clip)
            else:
                misleading.append(_with_decoy(clip, rng, left_out=i % 4 == 0))
    return honest, misleading


def _as_read_aloud(text: str, act: Act) -> str | None:
    wording, _ = wording_of(ordinary(text, act), act)
    said = None if slot_problem(wording, act) else fill(wording, act.values)
    # "noe 7s nest" is the corpus's mangling of an apostrophe, which nobody would say.
    return said if said and says(said, act) and " 7s" not in said else None


def _with_decoy(clip: Clip, rng: random.Random, *, left_out: bool) -> Clip:
    """Give the act a value that the clip does not say: the known one most like one that it does."""
    slots = list(clip.act.slots)

    def unsaid(slot: str) -> list[str]:
        return [
            v
            for v in clip.known.get(slot, ())
            if not any(p in clip.text.lower() for p in v.split(" or "))
        ]

    options = [i for i, slot in enumerate(slots) if slot.value and unsaid(slot.name)]
    if left_out or not options:
        name = rng.choice(
            [name for name in clip.known if name not in {s.name for s in slots} and unsaid(name)]
        )
        slots.append(
            slots[0]._replace(
                name=name, kind=type(slots[0].kind).TEXT, value=rng.choice(unsaid(name))
            )
        )
        decoy = slots[-1].value
    else:
        i = rng.choice(options)
        decoy = process.extractOne(slots[i].value, unsaid(slots[i].name))[0]
        slots[i] = slots[i]._replace(value=decoy)
    return clip._replace(act=Act(clip.act.type, tuple(slots)), unsaid=decoy)


def comparable(text: str) -> str:
    """Whisper's own normaliser, which every system gets; a grouped phone number is one word."""
    text = re.sub(r"(?<=\d)[-, ]+(?=\d{3})|(?<=\b\d)-(?=\d\b)", "", text.replace("'", ""))
    return _normalise(re.sub(r"(?i)\bst\b\.?", "street", text))


def says(text: str, act: Act) -> list[str]:
    return [act.values[key] for key in {span.held.key for span in find_values(text, act)}]


def systems(peers: bool) -> dict[str, Callable[[Clip], str]]:
    path = weights.locate("base")
    ours = Transcriber(path)
    found = {"NLG Trainer": lambda clip: ours.transcribe(clip.samples, clip.act, clip.known).text}
    if not peers:
        return found
    import torch
    from ctranslate2.converters import TransformersConverter
    from faster_whisper import WhisperModel

    stock, converted = weights.load(path), RESULTS / "whisper-base-int8"
    if not converted.exists():
        TransformersConverter("openai/whisper-base", copy_files=["tokenizer.json"]).convert(
            str(converted), quantization="int8"
        )
    faster = WhisperModel(
        str(converted), "cpu", compute_type="int8", cpu_threads=torch.get_num_threads()
    )
    options = {"language": "en", "beam_size": 1, "temperature": 0, "without_timestamps": True}
    return found | {
        "stock whisper.transcribe": lambda clip: stock.transcribe(clip.samples, fp16=False)["text"],
        "faster-whisper": lambda clip: "".join(
            s.text for s in faster.transcribe(clip.samples, **options)[0]
        ),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--tune", action="store_true")
    parser.add_argument("--no-peers", action="store_true")
    arguments = parser.parse_args()
    split, voices = ("valid", ["ljspeech"]) if arguments.tune else ("test", ["john", "cori"])
    honest, misleading = clips(
        arguments.corpora, split, voices, *((120, 60) if arguments.tune else (201, 102))
    )
    contenders = systems(peers=not arguments.no_peers)
    texts, seconds = defaultdict(list), defaultdict(list)
    for clip in [honest[0], *honest]:  # The first is a warm-up. Systems take turns on each clip.
        for name, transcribe in contenders.items():
            start = time.perf_counter()
            texts[name].append(transcribe(clip))
            seconds[name].append(time.perf_counter() - start)
    report: dict[str, object] = {
        "sentences": len(honest),
        "mean audio s": round(statistics.fmean(len(c.samples) / RATE for c in honest), 1),
    }
    for name in contenders:
        pairs = list(zip(honest, texts[name][1:], strict=True))
        right = [
            len(says(text, c.act)) == sum(bool(s.value) for s in c.act.slots) for c, text in pairs
        ]
        report[name] = {
            "WER %": round(
                100
                * jiwer.wer(
                    [comparable(c.text) for c in honest], [comparable(t) for _, t in pairs]
                ),
                2,
            ),
            "all values right %": round(100 * statistics.fmean(right), 1),
            "mean s": round(statistics.fmean(seconds[name][1:]), 3),
            "median s": round(statistics.median(seconds[name][1:]), 3),
        }
    ours, noise = contenders["NLG Trainer"], np.random.default_rng(1 - arguments.tune)
    heard = [(clip, ours(clip)) for clip in misleading]
    put_in = [(clip, text) for clip, text in heard if clip.unsaid in says(text, clip.act)]
    unaided = sum(c.unsaid in says(ours(c._replace(known={})), c.act) for c in misleading)
    report["wrongly put in"] = (
        f"{len(put_in)} of {len(misleading)} ({unaided} without the project's values)"
    )
    quiet = [honest[i]._replace(samples=no_speech(i % 5, noise)) for i in range(50)]
    report["text from no speech"] = f"{sum(bool(ours(clip)) for clip in quiet)} of {len(quiet)}"
    short = [
        Clip(speak(text, voice, RESULTS / "audio"), text, Act("goodbye"), {})
        for text in SHORT_ANSWERS
        for voice in voices
    ]
    report["short answers"] = [ours(clip) for clip in short]
    wrong = [
        (c.text, t)
        for c, t in zip(honest, texts["NLG Trainer"][1:], strict=True)
        if comparable(c.text) != comparable(t)
    ]
    details = {"misheard": wrong, "put in": [(c.text, c.unsaid, t) for c, t in put_in]}
    (RESULTS / f"{split}.json").write_text(json.dumps(report | details, indent=1))
    print(json.dumps(report, indent=1))


if __name__ == "__main__":
    main()
