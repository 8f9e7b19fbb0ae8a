"""Drives the real window through the demo, and saves each screen in both themes.

xvfb-run -s "-screen 0 1280x720x24" python -m benchmarks.screenshots FOLDER
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from nlg_trainer.exchange.importing import preview
from nlg_trainer.exchange.sources import read_sources
from nlg_trainer.formats.sheets import read_sheet
from nlg_trainer.language.acts import parse_act
from nlg_trainer.language.meaning import pattern_of
from nlg_trainer.language.surface import realise
from nlg_trainer.preferences import Theme, home
from nlg_trainer.project.records import Draft, Request
from nlg_trainer.teaching.trainer import Activity
from nlg_trainer_assets import DEMO
from nlg_trainer_ui.desktop import app, theme
from nlg_trainer_ui.desktop.dialogs.simulation import SimulationDialog
from nlg_trainer_ui.desktop.session import Session
from nlg_trainer_ui.desktop.shortcuts import Command

TURNS = 48


def wait_for(condition: Callable[[], object]) -> None:
    while not condition():
        QTest.qWait(5)
        time.sleep(0.005)  # qWait keeps the GIL from the other threads.


def settle(session: Session) -> None:
    session.learn_now()
    wait_for(lambda: session.is_current and session.status.activity is Activity.IDLE)


def teach(session: Session) -> None:
    """Answer with the half of the demo's references that the charts are not scored on."""
    rows = read_sheet(DEMO / "references.csv").rows[::2]
    patterns = {row.parsed().signature: pattern_of(row.text, row.parsed()) for row in rows}
    lesson = session.lesson
    for turn in range(TURNS):
        prompt = lesson.ask()
        act = parse_act(prompt.act)
        if act.signature in patterns and (said := realise(patterns[act.signature], act)):
            spoken = prompt.request is Request.DICTATE
            draft = Draft(said, said if spoken else None, int(spoken))
            session.take_turn(partial(lesson.answer, draft, 6.0 if spoken else 14.0))
        else:
            session.take_turn(lesson.pass_over)
        if turn % 6 == 5:
            settle(session)


def main(folder: Path) -> None:
    window = app.make_window()

    def shoot(name: str, widget: QWidget = window) -> None:
        for shade in (Theme.DARK, Theme.LIGHT):
            theme.apply(shade)
            until = time.monotonic() + 0.6
            wait_for(lambda until=until: time.monotonic() > until)
            widget.grab().save(str(folder / f"{name}-{shade}.png"))

    def shoot_dialog(name: str, is_ready: Callable[[QDialog], object] = bool) -> None:
        wait_for(QApplication.activeModalWidget)
        dialog = QApplication.activeModalWidget()
        wait_for(lambda: is_ready(dialog))
        shoot(name, dialog)
        dialog.close()

    shoot("start")
    window.preview(DEMO / "templates.csv").use_values(DEMO / "values.csv")
    shoot_dialog("preview", lambda dialog: "values.csv" in dialog.summary.text())
    source = read_sources([DEMO])
    source.held_out = source.held_out[1::2]
    window.open_project(home() / "Campsite demo.nlg", lambda: preview(source))
    wait_for(lambda: window.workspace)
    session, screen = window.workspace.session, window.workspace.teach
    settle(session)
    teach(session)
    screen.pick_up("inform(name='Otter Bend';dogs=yes)")
    screen.field.fill("No dogs at Otter Bend, I'm afraid.")
    screen.field.entered.emit()
    shoot("flagged")
    window.run(Command.UNDO)
    screen.field.fill("")
    screen.save_draft()
    settle(session)
    session.lesson.show(
        session.lesson.draw(parse_act("inform(name='Heron Hollow';area=Brackenwold;dogs=no)"))
    )
    session.prompt_changed.emit()
    screen.field.fill("Heron Hollow's over in Br")
    screen.field.insertPlainText("a")
    shoot("teach")
    for command in (Command.OTHERS, Command.SETTINGS, Command.SHORTCUTS):
        window.run(command)
        shoot_dialog(command.name.lower())
    window.run(Command.EXPORT)
    shoot_dialog("export", lambda dialog: dialog.go.isEnabled())
    for command in (Command.SHOW_REVIEW, Command.SHOW_TRY, Command.SHOW_PROGRESS):
        window.run(command)
        shoot(command.label.lower())
    simulation = SimulationDialog(session, window)
    simulation.turns.setValue(19)
    simulation.open()
    simulation.run()
    shoot_dialog("simulation", lambda dialog: dialog.run_button.isEnabled())
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["NLG_TRAINER_HOME"] = scratch
        Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
        main(Path(sys.argv[1]))
