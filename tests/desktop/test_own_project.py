import pytest
from PySide6.QtWidgets import (
    QAbstractItemView,
    QAbstractSlider,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QScrollBar,
)

from nlg_trainer.formats.sheets import read_sheet
from nlg_trainer.preferences import Preferences, Theme
from nlg_trainer.project.records import Policy, Recipe
from nlg_trainer_ui.desktop import theme, window
from nlg_trainer_ui.desktop.dialogs.export import ExportDialog
from nlg_trainer_ui.desktop.dialogs.settings import SettingsDialog
from nlg_trainer_ui.desktop.dialogs.simulation import SimulationDialog
from tests.bots import BOT
from tests.files.conftest import approve

pytestmark = pytest.mark.usefixtures("no_microphone")
SHEET = (
    "act,text\ninform(name;floor),{name} is on floor {floor}.\ninform(name;screen=yes),{name} "
    "has a screen.\n"
)


def test_from_a_sheet_through_preview_teach_and_review_to_export(
    models, driver, write, tmp_path, monkeypatch
):
    Preferences(writer="/no/such/folder").save()
    monkeypatch.setattr(window, "ask_to_save", lambda *_: tmp_path / "rooms.nlg")
    driver.start()
    preview = driver.window.preview(write("rooms.csv", SHEET + "bye(,Bye.\n"))
    driver.wait(lambda: preview.found)
    assert "rooms.csv, row 4" in preview.problems.rows[0].message and not preview.go.isEnabled()
    write("rooms.csv", SHEET)
    preview.use_values(write("values.csv", "name,floor\nAspen,3\nBirch,4\n"))
    driver.wait(preview.go.isEnabled)
    driver.click(preview.go)
    driver.wait_for_project()

    driver.answer("inform(name=Aspen;floor=3)", "You will find Aspen on floor 3.")
    driver.answer("inform(name=Aspen;screen=yes)", "Aspen has no screen.")
    driver.answer("inform(name=Birch;screen=yes)", "Birch comes with a screen.")
    driver.wait(lambda: any(turn.flag for turn in driver.session.lesson.turns))
    driver.wait(lambda: not driver.session.scheduler.activity)
    driver.press("Ctrl+3")
    screen = driver.window.workspace.current
    screen.view.setCurrentText("Flagged or doubted")
    screen.table.selectRow(1)
    assert "opposite" in screen.table.cell(1, 1).toPlainText()
    driver.click(screen.edit)
    screen.editor.text.fill("There is a screen in Aspen.")
    driver.press("Return")
    driver.wait(lambda: not screen.table.rows)
    screen.view.setCurrentIndex(0)
    screen.table.selectRow(["comes" in row.listed.text for row in screen.table.rows].index(True))
    driver.press("Del")
    driver.click(screen.new)
    driver.type("farewell")
    driver.press("Return")
    driver.type("See you.")
    driver.press("Return")

    driver.press("Ctrl+Shift+E")
    export = driver.dialog(ExportDialog)
    driver.wait(export.go.isEnabled)
    export.export_to(tmp_path / "out.xlsx")
    driver.wait((tmp_path / "out.xlsx").exists)
    texts = " ".join(row.text for row in read_sheet(tmp_path / "out.xlsx").rows)
    assert "You will find" in texts and "a screen in {name}" in texts and "See you." in texts
    assert "comes" not in texts and "no screen" not in texts


def test_try_says_any_act_and_progress_restores_a_version(offline, driver, demo, tmp_path):
    driver.start(demo)
    driver.session.set_recipe(Recipe("tally-lstm"))
    driver.press("Ctrl+T")
    driver.wait_for_model()
    first = driver.session.scheduler.version
    driver.answer("inform(name='Otter Bend';area=Ellerdene)", "Otter Bend hides in Ellerdene.")
    driver.press("Ctrl+T")
    driver.wait(lambda: driver.session.scheduler.version.phrasings)
    driver.press("Ctrl+4")
    screen = driver.window.workspace.current
    screen.slots["name"].setCurrentText("Fig")
    screen.slots["area"].setCurrentText("Bow")
    original, shipping, _ = screen.said
    assert (original[0].sentence, shipping[0].sentence) == (
        "Fig is located in Bow.",
        "Fig hides in Bow.",
    )
    driver.press("Ctrl+5")
    progress = driver.window.workspace.current
    progress.save_to(tmp_path / "charts.png")
    assert (tmp_path / "charts.png").stat().st_size > 10_000
    progress.versions.selectRow(1)
    progress.restore()
    assert driver.session.project.versions.current().checksum == first.checksum


def test_a_simulated_designer_can_be_watched(models, driver, demo):
    driver.start(demo)
    dialog = SimulationDialog(driver.session, driver.window)
    dialog.policies[Policy.EXP3].setChecked(False)
    dialog.turns.setValue(5)
    dialog.open()
    dialog.run()
    driver.wait(dialog.run_button.isEnabled)
    assert [len(points) for points in dialog.chart.series.values()] == [
        2
    ] and driver.session.project.turns() == []


def test_settings_are_kept_and_every_control_has_a_name(offline, driver, demo):
    driver.start(demo)
    for keys in ("Ctrl+2", "Ctrl+3", "Ctrl+4", "Ctrl+5", "Ctrl+,"):
        driver.press(keys)
    dialog = driver.dialog(SettingsDialog)
    for kind in (QLineEdit, QPlainTextEdit, QComboBox, QAbstractSlider, QAbstractItemView):
        controls = [
            c
            for c in driver.window.findChildren(kind)
            if not isinstance(c, QScrollBar | QHeaderView)
        ]
        assert all(
            c.accessibleName()
            or c.parent().accessibleName()
            or c.parent().parent().accessibleName()
            for c in controls
        )
    assert (
        driver.window.minimumSizeHint().width() <= 1280
        and driver.window.minimumSizeHint().height() <= 680
    )
    dialog.alpha.setValue(80)
    dialog.theme.setCurrentText("Dark")
    dialog.save()
    assert (driver.session.project.settings.alpha, Preferences.load().theme) == (0.8, Theme.DARK)
    assert theme.colours() is theme.DARK


def test_the_preview_asks_which_columns_to_read(offline, driver, write):
    driver.start()
    preview = driver.window.preview(write("t.csv", "Wann,Was,Wer\nhi,Hello.,Al\n"))
    driver.wait(preview.text_column.count)
    assert not preview.go.isEnabled()
    preview.name_column.setCurrentText("Wann")
    preview.text_column.setCurrentText("Was")
    preview.use_columns()
    driver.wait(preview.go.isEnabled)
    assert [sentence.text for sentence in preview.found.sentences] == ["Hello."]


def test_the_export_dialog_shows_what_will_change(offline, driver, made, write, tmp_path):
    driver.start(made(write("domain.yml", BOT)))
    for original, wording in (("delayed", "{order} is late!"), ("your name", "Who are you?")):
        approve(driver.session, original, wording)
    driver.press("Ctrl+Shift+E")
    export = driver.dialog(ExportDialog)

    def changes():
        driver.wait(export.go.isEnabled)
        return [change[1:3] for change in export.table.rows]

    assert changes() == [("", "{order} is late!"), ("", "Who are you?")]
    driver.click(export.offer.findChild(QPushButton))
    assert changes()[1] == ("What is your name?", "Who are you?")
    export.table.selectRow(1)
    export.leave_out()
    assert changes() == [("Order {order} is delayed.", "{order} is late!")]
    export.export_to(out := tmp_path / "out.yml")
    driver.wait(out.exists)
    assert out.read_text() == BOT.replace("Order {order} is delayed.", '"{order} is late!"')
