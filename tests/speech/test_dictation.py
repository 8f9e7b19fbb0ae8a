import json
import socket
import time
from contextlib import closing

import numpy as np
import pytest
import soundfile
import soxr

from benchmarks.synthetic_speech import no_speech, speak
from nlg_trainer import UserError
from nlg_trainer.acts.act import parse_act
from nlg_trainer.project.project import Project
from nlg_trainer.project.records import Recipe
from nlg_trainer.speech import weights
from nlg_trainer.speech.audio import RATE
from nlg_trainer.speech.microphone import Microphone
from nlg_trainer.speech.recogniser import Recogniser
from nlg_trainer.speech.transcriber import Transcriber
from nlg_trainer.speech.transcript import Expected
from nlg_trainer.teaching.background.process import ProcessWorker
from nlg_trainer.teaching.background.scheduler import Activity
from nlg_trainer.teaching.session import Session

ACT = parse_act("inform(name='Heron Hollow';price=£18)")
SAID = "A night at Heron Hollow costs £18."


@pytest.fixture(scope="module")
def transcriber():
    return Transcriber(weights.locate("base"))


@pytest.fixture(scope="module")
def speech():
    return speak(SAID)


def test_speech_gives_its_values_and_names_what_is_missing(transcriber, speech):
    transcript = transcriber.transcribe(
        speech, Expected(parse_act("inform(name='Heron Hollow';price=£18;area=Wexmoor)"))
    )
    assert (
        "Heron Hollow" in transcript.text
        and "£18" in transcript.text
        and transcript.missing == ["area"]
    )


def test_guesses_do_not_change_what_is_heard(transcriber, speech):
    texts = {
        transcriber.transcribe(speech, Expected(ACT, guesses=guesses)).text
        for guesses in ((), [SAID], ["A night at the opera costs nothing."])
    }
    assert len(texts) == 1


def test_our_decoder_agrees_with_openai_whispers(speech):
    import torch
    import whisper

    model = weights.load(weights.locate("base"))
    mel = whisper.log_mel_spectrogram(whisper.pad_or_trim(speech))
    stock = whisper.decode(
        model, mel, whisper.DecodingOptions(language="en", without_timestamps=True, fp16=False)
    )
    ours = Recogniser(model, "en", torch.device("cpu"), torch.float32)
    assert ours.decode(ours.listen(speech, 30), "", (), 5).tokens == stock.tokens


@pytest.mark.parametrize("kind", range(5))
def test_noise_gives_no_text(transcriber, kind):
    noise = no_speech(kind, np.random.default_rng(kind))
    assert transcriber.transcribe(noise, Expected(ACT)) == ("", ["name", "price"], (), ())


@pytest.mark.parametrize(
    ("name", "rate"), [("a.flac", 44_100), ("a.ogg", 48_000), ("a.mp3", 22_050)]
)
def test_transcribe_takes_any_format_with_no_network(
    cli, transcriber, speech, tmp_path, monkeypatch, name, rate
):
    monkeypatch.setattr(
        socket.socket, "connect", lambda *_: pytest.fail("a network request was made")
    )
    soundfile.write(
        tmp_path / name, np.stack([soxr.resample(speech, RATE, rate)] * 2, axis=1), rate
    )
    assert (
        json.loads(cli("transcribe", tmp_path / name, "--act", str(ACT), "--json")[1])["missing"]
        == []
    )


def test_bad_recordings_and_weights_are_explained(cli, write, tmp_path):
    soundfile.write(tmp_path / "long.wav", np.zeros(31 * RATE), RATE)
    soundfile.write(tmp_path / "short.wav", np.zeros(RATE), RATE)
    assert "longer than 30 seconds" in cli("transcribe", tmp_path / "long.wav")[2]
    assert "as sound" in cli("transcribe", write("a.wav", "text"))[2]
    assert (
        "does not hold a Whisper model"
        in cli("transcribe", tmp_path / "short.wav", "--whisper", write("w.safetensors", "x"))[2]
    )


def record(device, during):
    while not device.is_live:
        time.sleep(0.01)
    device.begin()
    during()
    time.sleep(0.5)
    try:
        return device.end()
    finally:
        device.close()


def test_a_muted_microphone_is_explained(microphone):
    with pytest.raises(UserError, match="pure silence"):
        record(Microphone(), lambda: None)


def test_clipping_is_explained(microphone, speech):
    assert (
        "too loud"
        in record(
            Microphone(), lambda: microphone.say(np.clip(20 * speech[:RATE], -1, 1)).wait()
        ).warning
    )


def test_no_audio_is_dropped_while_a_fine_tune_runs(microphone, demo):
    tone = 0.5 * np.sin(np.arange(2 * RATE) * 2 * np.pi * 440 / RATE)
    with (
        closing(ProcessWorker()) as worker,
        closing(Session(Project.for_changes(demo), worker)) as session,
    ):
        session.set_recipe(Recipe("cc-lstm"))
        session.learn_now()
        session.scheduler.plan()
        while not session.scheduler.progress[Activity.TRAINING]:
            worker.poll(0.05)
        take = record(Microphone(), lambda: microphone.say(tone).wait())
    loud = np.flatnonzero(np.abs(take.samples) > 0.1)
    assert take.warning == "" and loud[-1] - loud[0] == pytest.approx(len(tone), abs=40)
