"""The page of Settings with the rules that every suggestion keeps."""

import re

from PySide6.QtWidgets import QCheckBox, QFormLayout, QPlainTextEdit, QSpinBox, QWidget

from nlg_trainer.acts.act import tidy
from nlg_trainer.acts.wordings import MAX_SENTENCE_CHARACTERS
from nlg_trainer.project.records import Style
from nlg_trainer_ui.desktop.widgets.parts import label, lay_out, lines, named


class StyleRules(QWidget):
    def __init__(self, style: Style) -> None:
        super().__init__()
        self.banned = lines("Banned words", style.banned, "oops\nno worries")
        self.spellings = lines("Required spellings", style.spellings, "PayPal\nWi-Fi")
        self.limit = named(QSpinBox(maximum=MAX_SENTENCE_CHARACTERS), "Length limit")
        self.limit.setSuffix(" characters")
        self.limit.setSpecialValueText("None")
        self.limit.setValue(style.max_characters)
        self.emoji = QCheckBox("Suggestions may have emoji")
        self.emoji.setChecked(style.emoji)
        form = QFormLayout()
        form.addRow(
            label("Every suggestion keeps these rules. Put one entry on each line.", "muted")
        )
        for control in (self.banned, self.spellings, self.limit):
            form.addRow(control.accessibleName(), control)
        form.addRow("", self.emoji)
        lay_out(self, form)

    @property
    def rules(self) -> Style:
        entries = map(_entries, (self.banned, self.spellings))
        return Style(next(entries), next(entries), self.limit.value(), self.emoji.isChecked())


def _entries(field: QPlainTextEdit) -> tuple[str, ...]:
    """People also part them with commas."""
    return tuple(filter(None, map(tidy, re.split(r"[\n,;]", field.toPlainText()))))
