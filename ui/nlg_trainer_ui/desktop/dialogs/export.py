"""Look over what will be exported, and export it."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from nlg_trainer.acts.sentences import Sentence
from nlg_trainer.exchange import exporting
from nlg_trainer.exchange.exporting import Format
from nlg_trainer_ui.desktop.session import WindowSession
from nlg_trainer_ui.desktop.widgets.acts import STATUSES
from nlg_trainer_ui.desktop.widgets.dialog import Dialog
from nlg_trainer_ui.desktop.widgets.parts import (
    STRETCH,
    ask_to_save,
    button,
    column,
    label,
    lay_out,
    named,
    row,
)
from nlg_trainer_ui.desktop.widgets.table import Table

_FORMATS = {
    Format.XLSX: "Excel sheet",
    Format.CSV: "CSV sheet",
    Format.RASA: "Rasa responses",
    Format.RNNLG: "RNNLG JSON",
    Format.MODEL: "A model file, for Python or a server",
}
_SUGGESTIONS_EACH = 3


class ExportDialog(Dialog):
    def __init__(
        self, session: WindowSession, tell: Callable[[str], object], parent: QWidget
    ) -> None:
        super().__init__("Export", parent, 980, 600)
        self._session, self._tell, self._is_open = session, tell, True
        self.format = named(QComboBox(), "Format")
        self.format.addItems(list(_FORMATS.values()))
        self.format.setCurrentText(
            _FORMATS[Format.RASA if "rasa" in session.project.documents else Format.XLSX]
        )
        self.replace_originals = QCheckBox("Leave out the originals of what is in my voice")
        self.suggestions = QCheckBox("Add suggestions that I have not approved")
        columns = [
            ("Sentence", 0, lambda line: line.text.replace("\n", " ⏎ ")),
            ("Act", 320, lambda line: line.act),
            ("Status", 100, lambda line: STATUSES[line.status]),
        ]
        self.table, self.summary = (
            Table("What will be exported", columns, several=True),
            label(role="muted"),
        )
        self._leave_out = button("Leave out the selected", self.leave_out)
        self.go = button("Export…", self._choose_file, "primary")
        options = row(
            label("Format"),
            self.format,
            STRETCH,
            self.replace_originals,
            self.suggestions,
        )
        buttons = row(self._leave_out, self.summary, STRETCH, button("Cancel", self.close), self.go)
        lay_out(self, column(options, self.table, buttons, spacing=12), 20)
        self.replace_originals.toggled.connect(self._prepare)
        self.suggestions.toggled.connect(self._prepare)
        self.finished.connect(lambda: setattr(self, "_is_open", False))
        self._prepare()

    @property
    def _kind(self) -> Format:
        return list(_FORMATS)[self.format.currentIndex()]

    def leave_out(self) -> None:
        unwanted = set(map(id, self.table.selection))
        self._show([line for line in self.table.rows if id(line) not in unwanted])

    def export_to(self, path: Path) -> None:
        kind, lines, tell = self._kind, list(self.table.rows), self._tell
        self._session.in_background(
            lambda project: exporting.export(project, path, kind, lines, overwrite=True),
            lambda _: tell(f"Exported to {path}"),
        )
        self.accept()

    def _prepare(self) -> None:
        count = _SUGGESTIONS_EACH * self.suggestions.isChecked()
        replacing = self.replace_originals.isChecked()
        self.go.setEnabled(False)
        self._session.in_background(
            lambda project: exporting.lines(project, count, replace_originals=replacing), self._show
        )

    def _show(self, lines: list[Sentence]) -> None:
        if self._is_open:
            self.table.show_rows(lines)
            self.go.setEnabled(True)
            self.summary.setText(f"{len(lines):,} sentences")

    def _choose_file(self) -> None:
        suggestion = self._session.project.path.with_suffix(exporting.SUFFIXES[self._kind][0])
        if path := ask_to_save(self, "Export", suggestion.with_stem(f"{suggestion.stem} export")):
            self.export_to(path)
