import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from benchmarks.synthetic_speech import speak
from nlg_trainer.preferences import Preferences, TalkMode
from nlg_trainer.project.records import Answer, Request, Settings
from nlg_trainer.teaching.trainer import Activity
from nlg_trainer_ui.desktop import theme
from nlg_trainer_ui.desktop.dialogs.candidates import CandidatesDialog
from nlg_trainer_ui.desktop.dictation import State

DOGS = "inform(name='Otter Bend';dogs=yes)"
PRICE = "inform(name='Otter Bend';price=£21)"
SPOKEN = "Good news, you only pay £21 at Otter Bend."


def play(driver, microphone, text):
    driver.wait(lambda: driver.window.dictation.state is State.LISTENING)
    player = microphone.say(speak(text))
    driver.wait(lambda: player.poll() is not None)


def test_the_loop_from_a_spoken_phrasing_to_a_restart(microphone, driver):
    driver.start()
    driver.click(driver.window.start.demo)
    driver.wait_for_project()
    driver.session.lesson.change_settings(Settings(update_every=2))
    driver.wait_for_model()
    chart, path = driver.teach.sidebar.bleu, driver.session.project.path
    driver.wait(
        lambda: len(chart.series.get("held out", ())) == 2
    )  # The templates, and the first model.

    driver.teach.pick_up(PRICE)
    driver.press("Space")
    play(driver, microphone, SPOKEN)
    driver.press("Space")
    driver.wait(lambda: driver.teach.field.text)
    assert "only pay £21 at Otter Bend" in driver.teach.field.text
    driver.press("Return")
    driver.answer(
        "inform(name='Otter Bend';area=Ellerdene)", "Otter Bend is tucked away in Ellerdene."
    )
    driver.wait(lambda: len(chart.series["held out"]) == 3 and len(chart.series["generator"]) == 2)
    image = chart.plot.grab().toImage()
    pixels = {image.pixel(x, y) for x in range(image.width()) for y in range(image.height())}
    assert QColor(theme.colours().series[0]).rgb() in pixels
    driver.teach.pick_up("inform(name='Pippin Acre';price=£19)")
    assert "only pay £19 at Pippin Acre" in driver.teach.utterance.sentence
    driver.type("Half a sent")
    turns, series = driver.session.lesson.turns, chart.series
    assert [t.answer for t in turns if t.sentence] == [Answer.DICTATED, Answer.TYPED]

    driver.stop()
    driver.start(path)
    assert (driver.session.lesson.turns, driver.teach.sidebar.bleu.series) == (turns, series)
    assert (
        driver.teach.field.text == "Half a sent"
        and "Pippin Acre" in driver.teach.utterance.sentence
    )
    driver.wait_for_model()
    assert driver.session.lesson.generator.generate("inform(name=Fig;area=Bow)") == [
        "Fig is tucked away in Bow."
    ]


@pytest.mark.parametrize("mode", [TalkMode.HOLD, TalkMode.HANDS_FREE])
def test_the_other_ways_to_talk_and_correcting_a_transcript(microphone, driver, demo, mode):
    Preferences(talk_mode=mode, keep_recordings=mode is TalkMode.HOLD).save()
    driver.start(demo)
    driver.teach.pick_up(PRICE)
    driver.qtbot.keyPress(driver.teach.field, Qt.Key.Key_Space)
    if mode is TalkMode.HANDS_FREE:
        driver.qtbot.keyRelease(driver.teach.field, Qt.Key.Key_Space)
    play(driver, microphone, SPOKEN)
    driver.qtbot.keyRelease(driver.teach.field, Qt.Key.Key_Space)
    driver.wait(lambda: driver.teach.field.text)
    assert driver.teach.field.text.startswith("Good") and driver.teach.field.text.rstrip(
        ".!"
    ).endswith("Otter Bend")
    driver.type(" Enjoy!")
    driver.press("Return")
    assert [turn.answer for turn in driver.session.lesson.turns if turn.sentence] == [
        Answer.CORRECTED
    ]
    assert demo.with_name("demo.nlg.recordings").exists() == (mode is TalkMode.HOLD)


def test_unplugging_mid_take_is_explained_and_typing_goes_on(microphone, driver, demo):
    driver.start(demo)
    driver.teach.pick_up(PRICE)
    driver.press("Space")
    play(driver, microphone, SPOKEN)
    microphone.unplug()
    driver.wait(
        lambda: (
            "microphone" in driver.teach.microphone_notice.message.text()
            and driver.teach.field.text
        )
    )
    driver.press("Return")
    assert not driver.session.lesson.can_dictate and any(
        turn.sentence for turn in driver.session.lesson.turns
    )


def test_with_no_weights_the_window_says_why_and_stops_asking_for_dictation(
    microphone, driver, demo
):
    Preferences(whisper="/no/such/folder").save()
    driver.start(demo)
    driver.wait(lambda: "no Whisper weights" in driver.teach.microphone_notice.message.text())
    driver.press("Ctrl+P")
    assert Request.DICTATE not in driver.session.lesson.prompt.probabilities


def test_the_loop_works_from_the_keyboard_with_no_microphone(no_microphone, driver, demo):
    driver.start(demo)
    teach, turns = driver.teach, driver.session.lesson.turns
    assert "No microphone was found" in teach.microphone_notice.message.text()
    teach.pick_up(DOGS)
    driver.type("No dogs at ot")
    driver.press("Tab")
    assert teach.field.text == "No dogs at Otter Bend"
    driver.press("Return")
    assert "reads as dogs=no" in teach.notice.message.text()
    driver.press("Ctrl+Z")
    assert (teach.field.text, turns) == ("No dogs at Otter Bend", [])
    driver.press("Ctrl+E")
    assert teach.field.text == teach.utterance.sentence
    driver.press("Ctrl+A")
    driver.press("Backspace")
    driver.press("Return")  # An empty answer is no answer.
    driver.press("Ctrl+Return")
    teach.pick_up(DOGS)
    driver.press("Ctrl+P")
    assert [t.answer for t in turns if t.answer is not Answer.SKIPPED] == [
        Answer.ACCEPTED,
        Answer.PASSED,
    ]


def test_other_wordings_can_be_rejected_and_markup_stays_text(no_microphone, driver, demo):
    driver.start(demo)
    driver.wait_for_model()
    driver.teach.pick_up("inform(name='<b>Fig</b>';area=Bow;dogs=no)")
    assert "&lt;b&gt;Fig" in driver.teach.utterance.text()
    first = driver.teach.utterance.sentence
    driver.press("Ctrl+D")
    dialog = driver.dialog(CandidatesDialog)
    dialog.reject_selected()
    assert first not in [driver.teach.utterance.sentence, *(u.text for u in dialog.table.rows)]


def test_closing_mid_training_stops_the_trainer_and_keeps_the_draft(
    no_microphone, driver, new_demo
):
    driver.start(new_demo)
    driver.wait(lambda: driver.session.status.activity is Activity.TRAINING)
    driver.type("Unfinished")
    driver.stop()
    driver.start(new_demo)
    assert driver.teach.field.text == "Unfinished"


def test_an_exception_on_any_thread_reaches_the_designer_and_the_log(
    no_microphone, driver, demo, tmp_path
):
    driver.start(demo)
    threading.Thread(target=lambda: {}["on purpose"]).start()
    driver.wait(lambda: "Something went wrong (KeyError)" in driver.window.notice.message.text())
    driver.wait(lambda: "on purpose" in (tmp_path / "home" / "nlg-trainer.log").read_text())
    driver.answer("goodbye()", "Still here.")
    assert any(turn.draft.text == "Still here." for turn in driver.session.project.turns())
