"""The state of a take, with the real microphone and Whisper, and no window."""

import time

import pytest

from benchmarks.synthetic_speech import speak
from nlg_trainer.acts.act import parse_act
from nlg_trainer.preferences import Preferences, TalkMode
from nlg_trainer.speech import weights
from nlg_trainer.speech.transcript import Expected
from nlg_trainer.teaching.background.models import Models
from nlg_trainer.teaching.background.worker import InlineWorker
from nlg_trainer.teaching.dictation import Dictation, Listeners, State


class Booth:
    def __init__(self, microphone, **preferences):
        weights.locate("base")
        self.microphone, self.worker, self.results = microphone, InlineWorker(Models()), []
        listeners = Listeners(
            bool, bool, lambda t, _: self.results.append(t.text), self.results.append
        )
        self.dictation = Dictation(Preferences(), self.worker, listeners)
        self.configure(**preferences)

    def configure(self, **preferences):
        self.dictation.configure(Preferences(whisper="base", **preferences))

    def tick_until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.03)
            self.dictation.tick()

    def record(self, text):
        """The worker gets no turn meanwhile."""
        speech = speak(text)
        self.dictation.start(Expected(parse_act("ready()")))
        self.tick_until(lambda: self.dictation.state is State.LISTENING)
        player = self.microphone.say(speech)
        self.tick_until(lambda: player.poll() is not None)
        if self.dictation.preferences.talk_mode is not TalkMode.HANDS_FREE:
            self.dictation.stop()
        self.tick_until(lambda: self.dictation.state is State.TRANSCRIBING)

    def finish(self):
        while self.worker.is_busy:
            self.worker.poll()
        self.dictation.close()
        return self.results


@pytest.mark.parametrize("mode", [TalkMode.TOGGLE, TalkMode.HANDS_FREE])
def test_the_first_take_waits_for_whisper_and_says_so(microphone, mode):
    booth = Booth(microphone, talk_mode=mode)
    booth.record("Your table is ready.")
    assert booth.dictation.loading and booth.finish() == ["Your table is ready."]


def test_a_language_that_is_changed_while_whisper_loads_takes_effect(microphone):
    booth = Booth(microphone)
    booth.configure(language="xx")
    booth.finish()
    assert "no language “xx”" in booth.dictation.problem


def test_a_cancelled_takes_error_does_not_end_the_next(microphone):
    booth = Booth(microphone, language="xx")
    booth.record("Hello.")
    booth.configure()
    booth.record("Your table is ready.")
    assert booth.finish() == ["Your table is ready."]
