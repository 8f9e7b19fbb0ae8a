import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from ruamel.yaml import YAML

from benchmarks.synthetic_speech import speak
from nlg_trainer import Generator
from nlg_trainer.preferences import Preferences, TalkMode
from nlg_trainer.project.project import Project
from nlg_trainer.project.records import Answer, Recipe, Request
from nlg_trainer.speech import weights
from nlg_trainer.teaching.background.scheduler import Activity
from nlg_trainer.teaching.dictation import State
from nlg_trainer_ui.desktop import theme
from nlg_trainer_ui.desktop.dialogs.candidates import CandidatesDialog
from nlg_trainer_ui.desktop.dialogs.export import ExportDialog

DOGS = "inform(name='Otter Bend';dogs=yes)"
PRICE = "inform(name='Otter Bend';price=£21)"
SPOKEN = "Good news, you only pay £21 at Otter Bend."


DOMAIN = """\
responses:
  utter_price:
  - text: "{name} costs {price} per night."
  utter_area:
  - text: "{name} is located in {area}."
  utter_dogs:
  - text: "{name} allows dogs."
  utter_showers:
  - text: "{name} provides showers."
  utter_fires:
  - text: "{name} permits campfires."
  utter_more:
  - text: Do you require any further assistance?
"""


@pytest.fixture(autouse=True, scope="module")
def whisper():
    weights.locate("base")


def play(driver, microphone, text):
    driver.wait(lambda: driver.window.dictation.state is State.LISTENING)
    player = microphone.say(speak(text))
    driver.wait(lambda: player.poll() is not None)


def test_from_a_spoken_phrasing_to_an_approved_line_in_the_bots_file(
    models, microphone, driver, made, write, tmp_path
):
    driver.start(path := made(write("domain.yml", DOMAIN)))
    driver.teach.pick_up("price(name='Otter Bend';price=£21)")
    driver.press("Space")
    play(driver, microphone, SPOKEN)
    driver.press("Ctrl+Return")  # It ends the take, and approves nothing.
    driver.wait(lambda: driver.teach.field.text)
    assert "only pay £21 at Otter Bend" in driver.teach.field.text
    driver.teach.field.fill("Ahoy! A night at Otter Bend costs £21, matey.")
    driver.press("Return")
    driver.answer("area(name=Pip;area=Bow)", "Ahoy! Pip is over in Bow, matey.")
    driver.answer("dogs(name=Pip)", "Ahoy! Dogs are welcome at Pip, matey.")
    driver.answer("more()", "Ahoy! Do you need any more help, matey?")
    driver.press("Ctrl+T")
    driver.wait(lambda: driver.session.scheduler.version.phrasings == 4)
    driver.wait_for_model()
    chart = driver.teach.sidebar.bleu
    driver.wait(lambda: chart.series["the app"])
    image = chart.plot.grab().toImage()
    pixels = {image.pixel(x, y) for x in range(image.width()) for y in range(image.height())}
    assert QColor(theme.colours().series[0]).rgb() in pixels
    driver.teach.pick_up("fires(name=Fig)")
    suggested = driver.teach.act_card.utterance.sentence
    assert "matey" in suggested and "Fig" in suggested
    driver.type("Half a sent")
    turns = driver.session.lesson.turns
    assert [t.answer for t in turns if t.sentence][:2] == [Answer.CORRECTED, Answer.TYPED]

    driver.stop()
    driver.start(path)
    assert (driver.session.lesson.turns, driver.teach.field.text) == (turns, "Half a sent")
    driver.press("Ctrl+3")
    screen = driver.window.workspace.current
    screen.search.setText("utter_fires")
    screen.table.selectRow(1)
    approved = screen.table.selection[0].listed.text
    driver.press("Ctrl+Return")
    driver.press("Ctrl+Shift+E")
    export = driver.dialog(ExportDialog)
    driver.wait(export.go.isEnabled)
    export.export_to(tmp_path / "out.yml")
    driver.wait((tmp_path / "out.yml").exists)
    responses = YAML(typ="safe").load(tmp_path / "out.yml")["responses"]
    assert [v["text"] for v in responses["utter_fires"]] == ["{name} permits campfires.", approved]
    assert len(responses["utter_showers"]) == 1 and driver.session.book.suggested("showers(name=…)")


def test_the_window_asks_once_before_it_downloads(offline, no_microphone, driver):
    driver.start()
    driver.click(driver.window.start.demo)
    driver.wait_for_project()
    driver.wait(lambda: "a download of 1.9 GB" in driver.window.question.message.text())
    driver.answer("goodbye()", "Cheerio!")
    driver.window.allow_downloads(True)
    driver.wait(lambda: "Can't download" in driver.teach.what_is_off.message.text())
    path = driver.session.project.path
    assert Generator.load(path).reply("goodbye()") == "Cheerio!"
    driver.stop()
    driver.start(path)
    driver.wait(lambda: "Can't download" in driver.teach.what_is_off.message.text())
    assert driver.window.question.isHidden()


@pytest.mark.parametrize("mode", [TalkMode.HOLD, TalkMode.HANDS_FREE])
def test_the_other_ways_to_talk_and_correcting_a_transcript(microphone, driver, demo, mode):
    Preferences(
        writer="/no/such/folder", talk_mode=mode, keep_recordings=mode is TalkMode.HOLD
    ).save()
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
    Preferences(writer="/no/such/folder").save()
    driver.start(demo)
    driver.teach.pick_up(PRICE)
    driver.press("Space")
    play(driver, microphone, SPOKEN)
    microphone.unplug()
    driver.wait(
        lambda: "microphone" in driver.teach.what_is_off.message.text() and driver.teach.field.text
    )
    driver.press("Return")
    assert not driver.session.lesson.can_dictate and any(
        turn.sentence for turn in driver.session.lesson.turns
    )


def test_with_no_weights_the_window_says_why_and_stops_asking_for_dictation(
    offline, microphone, driver, demo
):
    Preferences(whisper="/no/such/folder").save()
    driver.start(demo)
    driver.wait(lambda: "no Whisper weights" in driver.teach.what_is_off.message.text())
    driver.press("Ctrl+P")
    assert Request.DICTATE not in driver.session.lesson.prompt.probabilities


def test_the_loop_works_from_the_keyboard_with_no_microphone(offline, no_microphone, driver, demo):
    driver.start(demo)
    teach, turns = driver.teach, driver.session.lesson.turns
    assert "No microphone was found" in teach.what_is_off.message.text()
    teach.pick_up(DOGS)
    driver.type("No dogs at ot")
    driver.press("Tab")
    assert teach.field.text == "No dogs at Otter Bend"
    driver.type(" after 9")
    assert "the number “9”" in teach._answer._hint.text()
    driver.press("Return")
    assert "the number “9”" in teach.notice.message.text()
    driver.press("Ctrl+Z")
    assert (teach.field.text, turns) == ("No dogs at Otter Bend after 9", [])
    driver.press("Ctrl+E")
    assert teach.field.text == teach.act_card.utterance.sentence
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


def test_a_new_phrasing_is_shown_with_other_values_and_one_key_narrows_it(
    offline, no_microphone, driver, demo
):
    driver.start(demo)
    driver.answer("inform(name='Otter Bend';price=£9)", "Otter Bend is a steal at £9.")
    card, other = driver.teach.reach, "inform(name=Fig;price=£90)"
    assert card.isVisible() and "is a steal at £" in card.contrast.sentence
    assert "Otter" not in card.contrast.sentence and "£9." not in card.contrast.sentence
    driver.press("Ctrl+G")
    assert "only for “Otter Bend”, “£9”" in card.caption.text()
    assert "steal" not in Generator.load(demo).reply(other)
    driver.press("Ctrl+G")
    assert Generator.load(demo).reply(other) == "Fig is a steal at £90."


def test_other_wordings_can_be_rejected_and_markup_stays_text(offline, no_microphone, driver, demo):
    driver.start(demo)
    driver.teach.pick_up("inform(name='<b>Fig</b>';area=Bow;dogs=no)")
    assert "&lt;b&gt;Fig" in driver.teach.act_card.utterance.text()
    first = driver.teach.act_card.utterance.sentence
    driver.press("Ctrl+D")
    dialog = driver.dialog(CandidatesDialog)
    dialog.reject_selected()
    assert first not in [
        driver.teach.act_card.utterance.sentence,
        *(u.text for u in dialog.table.rows),
    ]


def test_closing_mid_training_stops_the_worker_and_keeps_the_draft(
    offline, no_microphone, driver, demo
):
    with Project.for_changes(demo) as project:
        project.set("recipe", Recipe("cc-lstm"))
    driver.start(demo)
    driver.wait(lambda: driver.session.scheduler.progress.get(Activity.TRAINING))
    driver.type("Unfinished")
    driver.stop()
    driver.start(demo)
    assert driver.teach.field.text == "Unfinished"


def test_an_exception_on_any_thread_reaches_the_designer_and_the_log(
    offline, no_microphone, driver, demo, tmp_path
):
    driver.start(demo)
    threading.Thread(target=lambda: {}["on purpose"]).start()
    driver.wait(lambda: "Something went wrong (KeyError)" in driver.window.notice.message.text())
    driver.wait(lambda: "on purpose" in (tmp_path / "home" / "nlg-trainer.log").read_text())
    driver.answer("goodbye()", "Still here.")
    assert any(turn.draft.text == "Still here." for turn in driver.session.project.turns())
