"""The first screen: the demo, recent projects, and a place to drop a file."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QWidget

from nlg_trainer.formats.sheets import write_starter
from nlg_trainer_assets import ICON
from nlg_trainer_ui.desktop.widgets.parts import (
    STRETCH,
    ask_to_save,
    button,
    card,
    column,
    label,
    lay_out,
    row,
)
from nlg_trainer_ui.desktop.widgets.table import Table


class StartScreen(QWidget):
    demo_chosen = Signal()
    new_chosen = Signal()
    folder_chosen = Signal()
    open_chosen = Signal()
    recent_chosen = Signal(Path)

    def __init__(self) -> None:
        super().__init__()
        icon = label()
        icon.setPixmap(QIcon(str(ICON)).pixmap(60, 60))
        pitch = label(
            "Teach your bot to say things the way you would, in a few minutes of talking.", "muted"
        )
        heading = row(
            icon,
            column(STRETCH, label("NLG Trainer", "title"), pitch, STRETCH, spacing=2),
            STRETCH,
            spacing=16,
        )
        self.demo = button("Try the demo", self.demo_chosen.emit, "primary")
        demo = column(
            label("See how it works", "heading"),
            label(
                "A campsite bot with stiff templates, ready to teach. "
                "Give it five sentences, and see the rest change.",
                "muted",
                wrap=True,
            ),
            STRETCH,
            row(self.demo, STRETCH),
        )
        own = column(
            label("Start from your own bot", "heading"),
            label(
                "Drop a spreadsheet, a Rasa domain or a Dialogflow agent on this window. "
                "You see what was understood first.",
                "muted",
                wrap=True,
            ),
            STRETCH,
            row(
                button("Choose a file…", self.new_chosen.emit),
                button("A folder…", self.folder_chosen.emit),
                button("Starter sheet…", self._save_starter),
                STRETCH,
            ),
        )
        self.recent = Table(
            "Recent projects",
            [("Project", 240, lambda path: path.stem), ("Folder", 0, lambda path: path.parent)],
        )
        self.recent.setFixedHeight(190)
        self.recent.chosen.connect(self.recent_chosen)
        self.busy = label(role="muted")
        carry_on = row(
            label("Carry on", "heading"), STRETCH, button("Open a project…", self.open_chosen.emit)
        )
        page = QWidget()
        page.setFixedWidth(800)
        cards = row(card(demo, margin=20), card(own, margin=20), spacing=14)
        lay_out(page, column(heading, cards, carry_on, self.recent, self.busy, spacing=16), 0)
        lay_out(self, column(STRETCH, row(STRETCH, page, STRETCH), STRETCH))

    def show_recent(self, paths: Sequence[str]) -> None:
        self.recent.show_rows([Path(path) for path in paths if Path(path).is_file()])
        self.recent.setVisible(bool(self.recent.rows))

    def _save_starter(self) -> None:
        if path := ask_to_save(self, "Save a starter sheet", Path.home() / "templates.xlsx"):
            write_starter(path, overwrite=True)
            self.busy.setText(f"Saved {path.name}. Fill it in, then drop it here.")
