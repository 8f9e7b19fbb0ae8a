"""Synthetic speech from Piper, and made-up noises. The tests use it too."""

import hashlib
import re
from functools import cache
from pathlib import Path

import numpy as np
import soxr
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig

from nlg_trainer.acts.english import inflector
from nlg_trainer.speech.audio import RATE, Samples, read_audio, write_audio

VOICES = {
    "ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
    "john": "en/en_US/john/medium/en_US-john-medium.onnx",
    "cori": "en/en_GB/cori/high/en_GB-cori-high.onnx",
}
_UNITS = {"gb": "gigabytes", "tb": "terabytes", "kg": "kilograms", "st": "street", "ave": "avenue"}


def speak(text: str, voice: str = "ljspeech", cache_folder: Path | None = None) -> Samples:
    name = hashlib.sha256(f"{voice} {spelt_out(text)}".encode()).hexdigest()[:20]
    if cache_folder and (cache_folder / f"{name}.flac").exists():
        return read_audio(cache_folder / f"{name}.flac")
    # What is not kept comes out the same each time, so that tests don't depend on luck.
    steady = {} if cache_folder else {"noise_scale": 0.0, "noise_w_scale": 0.0, "length_scale": 1.1}
    chunks = list(_voice(voice).synthesize(spelt_out(text), SynthesisConfig(volume=0.6, **steady)))
    pause = np.zeros(chunks[0].sample_rate // 4, np.float32)
    audio = np.concatenate(
        [part for chunk in chunks for part in (pause, chunk.audio_float_array)] + [pause]
    )
    samples: Samples = soxr.resample(audio, chunks[0].sample_rate, RATE)
    if cache_folder:
        write_audio(cache_folder / f"{name}.flac", samples)
    return samples


def spelt_out(text: str) -> str:
    """Numbers and units as a person would say them. Piper garbles digits from 100 up."""

    def words(number: str) -> str:
        return str(inflector().number_to_words(number, andword="")).replace(",", "")

    def one_by_one(found: re.Match[str]) -> str:
        said = [words(digit) for digit in found[0] if digit != " "]
        groups = [said[:3], said[3:6], said[6:]] if len(said) > 6 else [said]
        return ", ".join(map(" ".join, groups))

    text = re.sub(r"£(\d+)", r"\1 pounds", text)
    text = re.sub(r"\d{5,}(?: \d{6})?", one_by_one, text)
    text = re.sub(r"\b(\d+)(?:st|nd|rd|th)\b", lambda m: words(inflector().ordinal(m[1])), text)
    text = re.sub(r"(?<![\w.])\d+(?:\.\d+)?(?!\w)", lambda m: words(m[0]), text)
    return re.sub(r"\b(gb|tb|kg|st|ave)\b", lambda m: _UNITS[m[1]], text)


def no_speech(kind: int, rng: np.random.Generator) -> Samples:
    """Five kinds of take with nobody talking: near silence, noise, hum, clicks and breath."""
    t = np.arange(int(rng.uniform(1, 6) * RATE)) / RATE
    sound = 0.002 * _coloured(len(t), 1, rng)
    if kind == 1:
        sound += rng.uniform(0.01, 0.1) * _coloured(len(t), rng.uniform(0, 2), rng)
    elif kind == 2:
        sound += 0.03 * sum(np.sin(2 * np.pi * 50 * k * t) / k for k in (1, 2, 3, 5))
    elif kind == 3:
        for start in rng.integers(0, len(t) - 400, rng.integers(1, 12)):
            sound[start : start + 400] += (
                0.4 * rng.standard_normal(400) * np.exp(-np.arange(400) / 50)
            )
    elif kind == 4:
        sound += 0.03 * _coloured(len(t), 0.7, rng) * np.sin(np.pi * t / rng.uniform(0.8, 2)) ** 4
    return sound.astype(np.float32)


def _coloured(size: int, slope: float, rng: np.random.Generator) -> np.ndarray:
    spectrum = np.fft.rfft(rng.standard_normal(size))
    noise = np.fft.irfft(
        spectrum / np.maximum(np.fft.rfftfreq(size, 1 / RATE), 50) ** (slope / 2), size
    )
    return noise / noise.std()


@cache
def _voice(name: str) -> PiperVoice:
    hf_hub_download("rhasspy/piper-voices", f"{VOICES[name]}.json")
    return PiperVoice.load(hf_hub_download("rhasspy/piper-voices", VOICES[name]))
