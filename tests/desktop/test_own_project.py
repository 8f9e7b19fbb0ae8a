import pytest
from PySide6.QtWidgets import (
    QAbstractItemView,
    QAbstractSlider,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QScrollBar,
)

from nlg_trainer.formats.sheets import read_sheet
from nlg_trainer.preferences import Preferences, Theme
from nlg_trainer.project.records import Policy
from nlg_trainer_ui.desktop import theme, window
from nlg_trainer_ui.desktop.dialogs.export import ExportDialog
from nlg_trainer_ui.desktop.dialogs.settings import SettingsDialog
from nlg_trainer_ui.desktop.dialogs.simulation import SimulationDialog

pytestmark = pytest.mark.usefixtures("no_microphone")
SHEET = (
    "act,text\ninform(name;floor),{name} is on floor {floor}.\ninform(name;screen=yes),{name} "
    "has a screen.\n"
)


def test_from_a_sheet_through_preview_teach_and_review_to_export(
    driver, write, tmp_path, monkeypatch
):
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

    driver.answer("inform(name=Aspen;floor=3)", "Take the lift to 3 for Aspen.")
    driver.answer("inform(name=Aspen;screen=yes)", "Aspen has no screen.")
    driver.answer("inform(name=Birch;screen=yes)", "Birch sports a screen.")
    driver.press("Ctrl+2")
    review = driver.window.workspace.current
    driver.wait(lambda: len(review.table.rows) == 5)
    review.view.setCurrentText("Flagged")
    review.table.selectRow(0)
    assert "reads as screen=no" in review.flag.text()
    review.text.setText("Aspen has a big screen.")
    review.save()
    driver.wait(lambda: not review.table.rows)
    review.view.setCurrentIndex(0)
    review.search.setText("SPORTS")
    review.table.selectRow(0)
    for move, shown in ((review.delete, 0), (review.undo, 1)):
        move()
        driver.wait(lambda shown=shown: len(review.table.rows) == shown)
    review.table.selectRow(0)
    review.delete()
    review.act.setText("farewell()")
    review.text.setText("See you.")
    review.save()

    driver.press("Ctrl+Shift+E")
    export = driver.dialog(ExportDialog)
    driver.wait(export.go.isEnabled)
    export.export_to(tmp_path / "out.xlsx")
    driver.wait((tmp_path / "out.xlsx").exists)
    texts = " ".join(row.text for row in read_sheet(tmp_path / "out.xlsx").rows)
    assert "Take the lift" in texts and "big screen" in texts and "See you." in texts
    assert "sports" not in texts and "no screen" not in texts


def test_try_compares_the_models_and_progress_restores_one(driver, demo, tmp_path):
    driver.start(demo)
    driver.answer("inform(name='Otter Bend';area=Ellerdene)", "Otter Bend hides in Ellerdene.")
    driver.press("Ctrl+T")
    driver.wait_for_model()
    driver.press("Ctrl+3")
    screen = driver.window.workspace.current
    screen.slots["name"].setCurrentText("Fig")
    screen.slots["area"].setCurrentText("Bow")
    template, first, today = screen.said
    driver.wait(lambda: today[0].sentence == "Fig hides in Bow.")
    assert template[0].sentence == "Fig is located in Bow."
    assert "Fig is located in Bow." in [label.sentence for label in first]
    assert not any("hides" in label.sentence for label in first)
    untaught = first[0].sentence
    driver.press("Ctrl+4")
    progress = driver.window.workspace.current
    progress.save_to(tmp_path / "charts.png")
    assert (tmp_path / "charts.png").stat().st_size > 10_000
    progress.versions.selectRow(1)
    progress.restore()
    lesson = driver.session.lesson
    driver.wait(lambda: lesson.generator.reply("inform(name=Fig;area=Bow)") == untaught)


def test_a_simulated_designer_can_be_watched(driver, demo):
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


def test_settings_are_kept_and_every_control_has_a_name(driver, demo):
    driver.start(demo)
    for keys in ("Ctrl+2", "Ctrl+3", "Ctrl+4", "Ctrl+,"):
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
