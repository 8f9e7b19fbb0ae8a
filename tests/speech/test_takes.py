"""Whole takes, in synthetic speech, heard by the default Whisper."""

import json
import re

import numpy as np
import pytest

from benchmarks.synthetic_speech import speak
from nlg_trainer.acts.act import parse_act
from nlg_trainer.preferences import Preferences
from nlg_trainer.speech import voice, weights
from nlg_trainer.speech.audio import RATE, read_audio
from nlg_trainer.speech.recogniser import Heard, Recogniser
from nlg_trainer.speech.transcriber import Transcriber
from nlg_trainer.speech.transcript import Expected
from nlg_trainer.teaching.expecting import expected
from tests.files.conftest import CASES

PLACE = "inform(name='Otter Bend';area=Ellerdene)"


@pytest.fixture(scope="module")
def hear():
    transcriber = Transcriber(weights.locate(Preferences().whisper))

    def hear(samples, act):
        return transcriber.transcribe(
            samples, Expected(parse_act(act)) if isinstance(act, str) else act
        )

    return hear


@pytest.mark.parametrize(
    ("name", "act", "pattern", "missing"),
    [
        (
            "no-no-no",
            PLACE,
            r"No, no, no,? that is not what I meant. Otter Bend is in Ellerdene",
            [],
        ),
        (
            "thank-you-twice",
            "inform(day=Friday)",
            r"Thank you. Thank you. Your table .* Friday",
            [],
        ),
        ("spoken-punctuation", PLACE, r"Otter Bend is in Ellerdene, shall I book it\?$", []),
        ("five-degrees", "inform(temp='-5')", r"It is (5|five) degrees", ["temp"]),
        ("minus-five-degrees", "inform(temp='-5')", r"It is -5 degrees", []),
        ("minus-five-degrees", "inform(temp='5')", r"It is (minus |-)(5|five) degrees", ["temp"]),
        (
            "nineteen-pounds-fifty",
            "inform(count=12;price='£19.50')",
            r".* 12 .* £19.50 a night",
            [],
        ),
    ],
)
def test_no_word_is_dropped_or_put_in(hear, name, act, pattern, missing):
    transcript = hear(read_audio(CASES / f"speech/{name}.flac"), act)
    assert re.match(pattern, transcript.text), transcript.text
    assert (transcript.missing, transcript.unheard) == (missing, ())


def test_a_similar_value_that_was_not_said_is_missing(hear):
    transcript = hear(speak("Your trip is in June this year."), "inform(month=July)")
    assert (transcript.text, transcript.missing) == ("Your trip is in June this year.", ["month"])


def test_speech_that_gets_no_words_is_reported_with_its_time(hear, monkeypatch):
    monkeypatch.setattr(Recogniser, "decode", lambda *_: Heard([], [], True))
    speech = np.concatenate([np.zeros(RATE, np.float32), speak("Your table is ready.")])
    transcript = hear(speech, "ready()")
    ((start, end),) = transcript.unheard
    assert 1 < start < 1.6 < end and "could not make out" in transcript.warning


def test_a_faint_take_is_heard(hear):
    assert hear(speak("Your table is ready.") / 300, "ready()").text == "Your table is ready."


def test_a_word_is_recognised_once_it_has_been_typed(hear, session):
    speech, act = speak("Righto, welcome to Kwikbite."), parse_act("goodbye()")
    assert "Kwikbite" not in hear(speech, expected(act, session.book)).text
    session.teach([(act, "Righto, goodbye from Kwikbite!")])
    assert re.fullmatch(
        r"Righto\W+[Ww]elcome to Kwikbite.", hear(speech, expected(act, session.book)).text
    )
    assert "Amina" not in hear(speak("I am in a hurry."), Expected(act, words=["Amina"])).text
    assert "quick" in hear(speak("That was a quick reply."), expected(act, session.book)).text


def test_transcribe_shows_what_was_respelt(cli):
    speech = CASES / "speech/minus-five-degrees.flac"
    found = json.loads(cli("transcribe", speech, "--act", "inform(temp='-5')", "--json")[1])
    assert (found["respelt"], found["unheard"]) == ([{"heard": "minus 5", "as": "-5"}], [])


def test_hands_free_waits_out_a_pause_in_a_number():
    pause, detector = np.zeros(RATE, np.float32), voice.Detector()
    take = np.concatenate([speak("four one five"), pause, speak("five five five"), pause, pause])
    quiet = []
    for block in np.array_split(take, len(take) // 480):
        detector.hear(block)
        quiet.append(detector.quiet_for or 0)
    first = next(i for i, seconds in enumerate(quiet) if seconds >= voice.END_OF_SPEECH_S)
    assert first * 480 > len(take) - 2 * RATE


def test_a_first_sentence_that_whisper_skips_is_heard_again(hear, monkeypatch):
    first, second, decode = (
        speak("Is the kitchen warm?"),
        "On Sunday we are closed.",
        Recogniser.decode,
    )

    def skipping(recogniser, *_):
        monkeypatch.setattr(Recogniser, "decode", decode)
        return Heard(tokens := recogniser.encode(second), [0.0] * len(tokens), True)

    monkeypatch.setattr(Recogniser, "decode", skipping)
    assert (
        hear(np.concatenate([first, speak(second)]), "a()").text == f"Is the kitchen warm? {second}"
    )
