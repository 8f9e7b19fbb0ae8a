"""Look over what an export will hold, or change in the bot's own files, and write it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from nlg_trainer.acts.sentences import Sentence
from nlg_trainer.exchange import exporting
from nlg_trainer.exchange.exporting import ExportPreview, Format
from nlg_trainer.exchange.rewriting import Change
from nlg_trainer.project.project import Project
from nlg_trainer_ui.desktop.session import WindowSession
from nlg_trainer_ui.desktop.widgets.acts import STATUSES
from nlg_trainer_ui.desktop.widgets.dialog import Dialog
from nlg_trainer_ui.desktop.widgets.notice import Notice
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
    Format.RASA: "Rasa domain",
    Format.DIALOGFLOW: "Dialogflow agent",
    Format.RNNLG: "RNNLG JSON",
    Format.MODEL: "A model file, for Python or a server",
}
_SUGGESTIONS_EACH = 3


class ExportDialog(Dialog):
    def __init__(
        self, session: WindowSession, tell: Callable[[str], object], parent: QWidget
    ) -> None:
        super().__init__("Export", parent, 1080, 620)
        self._session, self._tell, self._is_open = session, tell, True
        self._without, self._lines, self._asked = set[object](), list[Sentence](), 0
        imported = Format.imported(session.project)
        self._kinds = [
            kind for kind in _FORMATS if kind is not Format.DIALOGFLOW or kind is imported
        ]
        self.format = named(QComboBox(), "Format")
        self.format.addItems([_FORMATS[kind] for kind in self._kinds])
        self.format.setCurrentText(_FORMATS[imported or Format.XLSX])
        self.replace_originals = QCheckBox("Replace the originals of what is in my voice")
        self.suggestions = QCheckBox("Add suggestions that I have not approved")
        columns = [
            ("Response", 210, lambda change: change.response),
            ("Change", 150, self._verb),
            ("Goes out", 0, lambda change: change.before),
            ("Goes in", 0, lambda change: change.after),
        ]
        self.table = Table("What will be exported", columns, several=True, wrap=True)
        self.summary, self.offer, self._left_out = (
            label(role="muted"),
            Notice(),
            Notice(),
        )
        self._leave_out = button("Leave out the selected", self.leave_out)
        self.go = button("Export…", self._choose_file, "primary")
        options = row(
            label("Format"), self.format, STRETCH, self.replace_originals, self.suggestions
        )
        buttons = row(self._leave_out, self.summary, STRETCH, button("Cancel", self.close), self.go)
        parts = options, self.offer, self._left_out, self.table, buttons
        lay_out(self, column(*parts, grow=self.table, spacing=12), 20)
        self.format.currentIndexChanged.connect(self._prepare)
        self.replace_originals.toggled.connect(self._prepare)
        self.suggestions.toggled.connect(self._prepare)
        self.finished.connect(lambda: setattr(self, "_is_open", False))
        self._prepare()

    @property
    def _kind(self) -> Format:
        return self._kinds[self.format.currentIndex()]

    def leave_out(self) -> None:
        self._without |= {change.line.identity for change in self.table.selection if change.line}
        self._prepare()

    def export_to(self, path: Path) -> None:
        kind, lines, tell = self._kind, self._lines, self._tell
        self._session.in_background(
            lambda project: exporting.export(project, path, kind, lines, overwrite=True),
            lambda _: tell(f"Exported to {path}"),
        )
        self.accept()

    def _verb(self, change: Change) -> str:
        if not change.line:
            return "Removed"
        verb = ("Replaced, " if change.before else "Added, ") * self._kind.is_bot
        return f"{verb}{STATUSES[change.line.status].lower()}".capitalize()

    def _prepare(self) -> None:
        kind, count = self._kind, _SUGGESTIONS_EACH * self.suggestions.isChecked()
        replacing, without = self.replace_originals.isChecked(), set(self._without)

        def look(project: Project) -> ExportPreview:
            lines = exporting.lines(project, count, replace_originals=replacing, without=without)
            return exporting.outlook(project, kind, lines)

        self._asked += 1
        self.go.setEnabled(False)
        self._session.in_background(look, partial(self._show, self._asked))

    def _show(self, asked: int, outlook: ExportPreview) -> None:
        if not self._is_open or asked != self._asked:
            return
        self._lines, changes, left_out, mixed_responses = outlook
        self.table.setColumnHidden(2, not any(change.before for change in changes))
        self.table.show_rows(changes)
        self.go.setEnabled(True)
        summary = "changes. All else stays as it is." if self._kind.is_bot else "sentences"
        self.summary.setText(f"{len(changes):,} {summary}")
        offer = (
            f"{mixed_responses:,} of the responses would keep a stiff original beside your wording."
        )
        choice = {"Replace the originals": self.replace_originals.click}
        self.offer.tell(offer if mixed_responses and self._kind.is_bot else "", choice)
        first = "".join(f" “{line.text}”" for line in left_out[:2])
        message = f"This format can't hold {len(left_out):,} of your wordings, such as{first}"
        self._left_out.tell(message if left_out else "")

    def _choose_file(self) -> None:
        project = self._session.project
        name = f"{project.path.stem} export{self._kind.suffix(project)}"
        if path := ask_to_save(self, "Export", project.path.with_name(name)):
            self.export_to(path)
