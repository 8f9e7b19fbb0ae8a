"""Look over what will be exported, and export it."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QSpinBox, QWidget

from nlg_trainer.exchange import exporting
from nlg_trainer.exchange.exporting import Format, Line
from nlg_trainer_ui.desktop.session import Session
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
    Format.MODEL: "The model, for Python or a server",
}


class ExportDialog(Dialog):
    def __init__(self, session: Session, tell: Callable[[str], object], parent: QWidget) -> None:
        super().__init__("Export", parent, 980, 600)
        self._session, self._tell, self._is_open = session, tell, True
        self.format = named(QComboBox(), "Format")
        self.format.addItems(list(_FORMATS.values()))
        self.format.setCurrentText(
            _FORMATS[Format.RASA if "rasa" in session.project.documents else Format.XLSX]
        )
        self._variants = QSpinBox(minimum=0, maximum=20, value=3)
        self._variants.setKeyboardTracking(False)
        self._variants.setAccessibleName("Generated sentences for each kind of act")
        columns = [
            ("Sentence", 0, lambda line: line.text),
            ("Act", 320, lambda line: line.act),
            ("From", 100, lambda line: line.origin),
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
            label("Generated sentences for each kind of act"),
            self._variants,
        )
        buttons = row(self._leave_out, self.summary, STRETCH, button("Cancel", self.close), self.go)
        lay_out(self, column(options, self.table, buttons, spacing=12), 20)
        self.format.currentIndexChanged.connect(self._show_summary)
        self._variants.valueChanged.connect(self._prepare)
        session.model_changed.connect(self._prepare)
        self.finished.connect(lambda: setattr(self, "_is_open", False))
        session.learn_now()
        self._prepare()

    @property
    def _kind(self) -> Format:
        return list(_FORMATS)[self.format.currentIndex()]

    def leave_out(self) -> None:
        unwanted = set(self.table.selection)
        self._show([line for line in self.table.rows if line not in unwanted])

    def export_to(self, path: Path) -> None:
        generator, kind, lines, tell = (
            self._session.lesson.generator,
            self._kind,
            list(self.table.rows),
            self._tell,
        )
        self._session.in_background(
            lambda project: exporting.export(project, generator, path, kind, lines, overwrite=True),
            lambda _: tell(f"Exported to {path}"),
        )
        self.accept()

    def _prepare(self) -> None:
        session, variants = self._session, self._variants.value()
        self.go.setEnabled(False)
        self.summary.setText("Learning your latest changes first…")
        if session.is_current:
            generator = session.lesson.generator
            self.summary.setText("Writing the sentences…")
            session.in_background(
                lambda project: exporting.lines(project, generator, variants), self._show
            )

    def _show(self, lines: list[Line]) -> None:
        if self._is_open:
            self.table.show_rows(lines)
            self.go.setEnabled(True)
            self._show_summary()

    def _show_summary(self) -> None:
        is_model = self._kind is Format.MODEL
        self._leave_out.setEnabled(not is_model)
        self.summary.setText(
            "The model can say these, and more."
            if is_model
            else f"{len(self.table.rows):,} sentences"
        )

    def _choose_file(self) -> None:
        suggestion = self._session.project.path.with_suffix(exporting.SUFFIXES[self._kind][0])
        if path := ask_to_save(self, "Export", suggestion.with_stem(f"{suggestion.stem} export")):
            self.export_to(path)
