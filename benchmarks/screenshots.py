"""Does the main job in the real window, and saves each screen in both themes.

    xvfb-run -s "-screen 0 1280x720x24" python -m benchmarks.screenshots FOLDER [BOT PHRASINGS]

Every other phrasing is dictated, in synthetic speech through a virtual microphone, and the
rest are typed. Without a BOT and a sheet of PHRASINGS, it teaches the demo. In the quick review it
prints and approves suggestions, and then it exports to FOLDER.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from benchmarks.synthetic_speech import speak
from benchmarks.window import pause, wait_for
from nlg_trainer.acts.act import parse_act
from nlg_trainer.acts.sentences import Sentence
from nlg_trainer.exchange.importing import preview
from nlg_trainer.exchange.phrasings import Phrasing, read_phrasings
from nlg_trainer.exchange.sources import read_sources
from nlg_trainer.preferences import Theme, home
from nlg_trainer.teaching.dictation import State
from nlg_trainer_assets import DEMO
from nlg_trainer_ui.desktop import app, theme
from nlg_trainer_ui.desktop.shortcuts import Command, ReviewKey
from nlg_trainer_ui.desktop.window import Window
from tests.virtual_microphone import VirtualMicrophone, plugged_in

READING_S = 3


def answer(window: Window, act: str, text: str, microphone: VirtualMicrophone | None) -> None:
    """A transcript that is not what was said is corrected by hand."""
    screen = window.workspace.teach
    if act != window.workspace.session.lesson.ask().act:
        screen.pick_up(act)
    pause(0.3)
    if microphone:
        speech = speak(text)
        QTest.keyClick(screen.field, Qt.Key.Key_Space)
        wait_for(lambda: window.dictation.state is State.LISTENING)
        player = microphone.say(speech)
        wait_for(lambda: player.poll() is not None)
        QTest.keyClick(screen.field, Qt.Key.Key_Space)
        wait_for(lambda: window.dictation.state is State.IDLE)
        print("heard:", screen.field.text)
    if screen.field.text != text:
        screen.field.fill(text, undoable=True)
    QTest.keyClick(screen.field, Qt.Key.Key_Return)


def review(window: Window, count: int, shoot: Callable[[str], None]) -> None:
    """Where there is no suggestion, it keeps the original."""
    session, card = window.workspace.session, window.workspace.teach.verdict_card
    for number in range(count):
        if not session.lesson.prompt:
            return
        act, started = parse_act(session.lesson.prompt.act), time.monotonic()
        wait_for(lambda act=act: card.suggestion.sentence or not session.is_writing_for(act))
        waited = time.monotonic() - started
        print(
            f"{waited:.1f} s: {card.original.sentence}\n    {card.suggestion.sentence}", flush=True
        )
        if not card.suggestion.sentence:
            QTest.keySequence(QApplication.focusWidget(), ReviewKey.NEXT.keys[0])
        pause(READING_S)
        if number == 9:
            shoot("review")
        QTest.keySequence(QApplication.focusWidget(), ReviewKey.APPROVE.keys[0])


def main(folder: Path, bot: Path, sheet: Path | None, microphone: VirtualMicrophone) -> None:
    window, started = app.make_window(), time.monotonic()
    window.resize(1280, 690)

    def shoot(name: str, widget: QWidget = window) -> None:
        for shade in (Theme.DARK, Theme.LIGHT):
            theme.apply(shade)
            pause(0.5)
            widget.grab().save(str(folder / f"{name}-{shade}.png"))

    def shoot_dialog(name: str, is_ready: Callable[[QDialog], object] = bool) -> QDialog:
        wait_for(QApplication.activeModalWidget)
        dialog = QApplication.activeModalWidget()
        wait_for(lambda: is_ready(dialog))
        shoot(name, dialog)
        return dialog

    def settle() -> None:
        wait_for(lambda: not (session.scheduler.activity or window.dictation.loading))

    def asked() -> Iterator[Phrasing]:
        """A reference for each act that the app asks about. Where there is none, it passes."""
        while True:
            wait_for(lambda: not any(session.scheduler.due(session.scheduler.soon)))
            signature = parse_act(session.lesson.ask().act).signature
            if own := [phrasing for phrasing in rows[::2] if phrasing[1].signature == signature]:
                yield own[0]
            else:
                window.run(Command.PASS)

    shoot("start")
    window.preview(bot)
    shoot_dialog("preview", lambda dialog: dialog.found).close()
    source = read_sources([bot])
    source.held_out = source.held_out[1::2]  # The others are taught.
    window.open_project(home() / f"{bot.stem}.nlg", lambda: preview(source))
    wait_for(lambda: window.workspace)
    window.allow_downloads(True)
    session, screen = window.workspace.session, window.workspace.teach
    book = session.book
    rows = read_phrasings(sheet or DEMO / "references.csv", session.project, book)
    pause(1)
    settle()
    for number, (row, act) in enumerate(rows if sheet else islice(asked(), 12)):
        shown = parse_act(
            session.project.acts_with(act.signature)[0] if sheet else session.lesson.ask().act
        )
        text = book.fill(Sentence.of(act, row.text).wording, shown.values)
        answer(window, str(shown), text, None if number % 2 else microphone)
    wait_for(lambda: not any(session.scheduler.due(session.scheduler.soon)))
    print(f"{time.monotonic() - started:.0f} s")
    for sentence in book.sentences.values():
        if sentence.reason:
            print(f"{sentence.status}, {sentence.reach}: {sentence.text} {sentence.reason}")
    screen.pick_up(
        str(max(session.scheduler.soon, key=lambda act: len(book.suggested(act.signature))))
    )
    shoot("teach")
    window.run(Command.OTHERS)
    shoot_dialog("others", lambda _: not any(session.scheduler.due(session.scheduler.soon))).close()
    for command in (Command.SETTINGS, Command.SHORTCUTS):
        window.run(command)
        shoot_dialog(command.name.lower()).close()
    window.activateWindow()  # With no window manager, nothing does that after a dialog.
    wait_for(window.isActiveWindow)
    window.run(Command.SHOW_REVIEW)
    review(window, len(session.lesson.responses.acts) if sheet else 15, shoot)
    print(f"{time.monotonic() - started:.0f} s, {len(session.lesson.responses.waiting(1))} left")
    for command in (Command.SHOW_TRY, Command.SHOW_PROGRESS, Command.SHOW_RESPONSES):
        window.run(command)
        shoot(command.label.lower())
    window.run(Command.EXPORT)
    exported = folder / f"export{bot.suffix or '.csv'}"
    exported.unlink(missing_ok=True)
    wait_for(QApplication.activeModalWidget)
    QApplication.activeModalWidget().replace_originals.setChecked(bool(sheet))
    shoot_dialog("export", lambda dialog: dialog.go.isEnabled()).export_to(exported)
    wait_for(exported.exists)
    window.run(Command.SHOW_TEACH)
    window.statusBar().clearMessage()  # It has the export's path.
    if not sheet:
        answer(
            window, "inform(name='Otter Bend';dogs=yes)", "No dogs at Otter Bend, I'm afraid.", None
        )
        wait_for(lambda: session.objection)
        shoot("flagged")
    window.close()


if __name__ == "__main__":
    folder, *given = map(Path, sys.argv[1:])
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, plugged_in(Path(scratch)) as device:
        os.environ |= device.environment | {"NLG_TRAINER_HOME": scratch}
        main(folder, *(given or (DEMO, None)), device)
