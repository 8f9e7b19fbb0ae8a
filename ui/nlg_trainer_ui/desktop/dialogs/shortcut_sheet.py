"""Every key, on one page."""

from PySide6.QtWidgets import QGridLayout, QWidget

from nlg_trainer_ui.desktop.shortcuts import FIELD_KEYS, Command, ReviewKey
from nlg_trainer_ui.desktop.widgets.dialog import Dialog
from nlg_trainer_ui.desktop.widgets.parts import label, lay_out


class ShortcutSheet(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__("Keyboard shortcuts", parent, 720, 420)
        teaching = FIELD_KEYS | {c.hint: c.label for c in Command if c.menu == "Teach"}
        elsewhere = {c.hint: c.label for c in Command if c.menu != "Teach"}
        grid = QGridLayout()
        grid.setHorizontalSpacing(18)
        reviewing = {verdict.hint: verdict.label for verdict in ReviewKey}
        groups = {"Teaching": teaching, "Quick review": reviewing, "Anywhere": elsewhere}
        for left, (title, keys) in zip((0, 2, 4), groups.items(), strict=True):
            grid.addWidget(label(title, "heading"), 0, left, 1, 2)
            for line, (key, meaning) in enumerate(keys.items(), 1):
                grid.addWidget(label(key, "muted"), line, left)
                grid.addWidget(label(meaning.removesuffix("…")), line, left + 1)
        lay_out(self, grid, 24)
