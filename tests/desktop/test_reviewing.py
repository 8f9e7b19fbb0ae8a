import pytest
from PySide6.QtCore import Qt

from nlg_trainer import Generator
from nlg_trainer.project.records import Answer, Style
from nlg_trainer.teaching.listing import View
from nlg_trainer_ui.desktop.dialogs.sample_values import SampleValuesDialog
from nlg_trainer_ui.desktop.dialogs.settings import SettingsDialog
from nlg_trainer_ui.desktop.screens import verdict_card
from tests.bots import BOT, suggest

pytestmark = pytest.mark.usefixtures("offline", "no_microphone")
LATE = "late(order={order})"


@pytest.fixture
def path(driver, made, write):
    driver.start(path := made(write("domain.yml", BOT)))
    driver.answer("bye()", "Cheerio, pal!")
    suggest(driver.session, LATE, ["Oops, {order} is late.", "Order {order} is behind, pal."], 0.4)
    suggest(driver.session, "ask_name()", ["Who are you, pal?"], 0.8)
    return path


def test_each_verdict_is_one_key(driver, path, monkeypatch):
    driver.press("Ctrl+2")
    card, workspace = driver.teach.verdict_card, driver.window.workspace
    assert workspace.tally.text() == "1 of 4 responses is in your voice"
    monkeypatch.setattr(verdict_card, "GLANCE_S", 600)
    for keys in ("Return", "Ctrl+Return"):  # Too soon for the sentence to have been read.
        driver.press(keys)
    monkeypatch.setattr(verdict_card, "GLANCE_S", 0)
    driver.press("Right")
    assert card.suggestion.sentence == "Order A123 is behind, pal."
    assert (
        card.suggestion.text().count("background-color") == 1
        and "behind, pal<" in card.suggestion.text()
    )
    driver.press("R")
    driver.press("Return")
    driver.press("E")
    driver.press("Esc")
    driver.press("E")
    driver.press("Home")
    driver.type("So: ")
    driver.press("Return")
    driver.press("Return")  # There is no suggestion to approve.
    driver.press("Right")
    driver.press("Return")
    assert [turn.answer for turn in driver.session.lesson.turns][1:] == [
        Answer.REJECTED,
        Answer.ACCEPTED,
        Answer.TYPED,
        Answer.ACCEPTED,
    ]
    assert workspace.tally.text() == "4 of 4 responses are in your voice" and card.isHidden()
    assert Generator.load(path).generate_many(["late(order=7)", "ask_name()"]) == [
        ["Oops, 7 is late."],
        ["So: Who are you, pal?"],
    ]
    driver.press("Ctrl+Z")
    assert card.isVisible() and card.name.text() == "utter_help"


def test_a_wording_is_edited_approved_and_rejected_in_its_row(driver, path):
    driver.press("Ctrl+3")
    screen = driver.window.workspace.current
    driver.type("late")
    screen.table.selectRow(1)
    screen.table.setFocus()
    driver.press("Return")
    driver.press("Backspace")
    driver.type(", pal!")
    driver.press("Return")
    assert Generator.load(path).reply("late(order=7)") == "Oops, 7 is late, pal!"
    screen.table.selectRow(2)
    driver.press("Ctrl+Return")
    screen.table.selectRow(0)
    driver.click(screen.reject)
    assert Generator.load(path).generate("late(order=7)", 9) == [
        "Order 7 is behind, pal.",
        "Oops, 7 is late, pal!",
    ]
    for _ in range(3):
        driver.press("Ctrl+Z")
    assert Generator.load(path).generate("late(order=7)", 9) == ["Order 7 is delayed."]
    screen.search.clear()
    screen.view.setCurrentText(View.DONE)
    assert {row.response.name for row in screen.table.rows} == {"utter_bye"}


def test_a_long_wording_is_shown_in_full_and_markup_stays_text(driver, made):
    text = "<b>See</b> https://example.com/" + "x" * 600
    driver.start(made(f"long(),{text}\nshort(),Hi.\n"))
    driver.press("Ctrl+3")
    table = driver.window.workspace.current.table
    cell = table.cell(0, 1)
    assert cell.toPlainText() == text and cell.idealWidth() <= table.columnWidth(1)
    assert table.rowHeight(0) >= cell.size().height() - 1 > 3 * table.rowHeight(1)


def test_an_unsaved_edit_survives_another_selection_and_a_restart(driver, path):
    for is_first in (True, False):
        driver.press("Ctrl+3")
        screen = driver.window.workspace.current
        if is_first:
            screen.table.selectRow(0)
            driver.click(screen.add)
            driver.type("Half an ed")
        driver.qtbot.keyClick(screen.table, Qt.Key.Key_Down)
        assert screen.editor.isVisible() and screen.editor.text.text == "Half an ed"
        driver.stop()
        driver.start(path)


def test_sample_values_and_style_rules_are_edited_in_the_app(driver, path):
    driver.teach.pick_up("late(order=A123)")
    driver.press("Ctrl+J")
    values = driver.dialog(SampleValuesDialog)
    values.fields["order"].setPlainText(" ZX-9 \n\nZX-10")
    values.save()
    assert driver.teach.act_card.original.sentence == "Order ZX-9 is delayed."
    driver.focus(driver.window)
    driver.press("Ctrl+,")
    settings = driver.dialog(SettingsDialog)
    settings.style_rules.banned.setPlainText("oops, no worries\nugh")
    settings.save()
    assert driver.session.project.settings.style == Style(banned=("oops", "no worries", "ugh"))
    assert driver.teach.act_card.utterance.sentence == "Order ZX-9 is delayed."
