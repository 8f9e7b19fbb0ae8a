"""Shows what was understood of a file, before a project is made of it or added to."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from nlg_trainer.acts.act import Act
from nlg_trainer.exchange import importing
from nlg_trainer.exchange.importing import Preview
from nlg_trainer.exchange.sources import read_sources
from nlg_trainer.formats.columns import Choice, UnclearColumnsError
from nlg_trainer.project.project import Project
from nlg_trainer_ui.desktop.errands import Errands
from nlg_trainer_ui.desktop.widgets.acts import readable
from nlg_trainer_ui.desktop.widgets.dialog import Dialog
from nlg_trainer_ui.desktop.widgets.notice import Notice
from nlg_trainer_ui.desktop.widgets.parts import (
    STRETCH,
    ask_to_open,
    button,
    card,
    column,
    label,
    lay_out,
    named,
    row,
)
from nlg_trainer_ui.desktop.widgets.table import Table

_KINDS = {"text": "a value", "dontcare": "doesn't matter", "none": "unknown", "asked": "asked for"}
_CHOOSE_COLUMNS = "Choose the column that names each response, and the one that holds its copy."


class PreviewDialog(Dialog):
    def __init__(
        self, source: Path, into: Path | None, use: Callable[[Preview], object], parent: QWidget
    ) -> None:
        super().__init__("Add to the project" if into else "New project", parent, 940, 620)
        self._source, self._into, self._use = source, into, use
        self._values: Path | None = None
        self.found: Preview | None = None
        self._errands = Errands("preview", self)
        self.finished.connect(lambda: self._errands.stop(0))
        self.summary, self.notice = label(role="muted", wrap=True), Notice()
        self._types = Table(
            "Responses",
            [("Response", 0, lambda r: readable(r[0])), ("Sentences", 90, lambda r: r[1])],
        )
        self._slots = Table(
            "Slots",
            [
                ("Slot", 150, lambda r: r[0]),
                (
                    "Can be",
                    0,
                    lambda r: ", ".join(_KINDS.get(k, k) for k in sorted(r[1], reverse=True)),
                ),
            ],
        )
        self._examples = Table(
            "Examples",
            [("Response", 280, lambda r: r[0]), ("What the bot would say", 0, lambda r: r[1])],
        )
        self.problems = Table(
            "Problems",
            [
                ("", 90, lambda p: "✕ Mend" if p.blocks else "⚠ Note"),
                ("Problem", 0, lambda p: p.message),
            ],
        )
        self.problems.hide()
        self._templates_only = QCheckBox("Leave out the corpus's human sentences")
        self._templates_only.hide()
        self._templates_only.toggled.connect(self.read)
        self.go = button("Add" if into else "Make the project…", self._finish, "primary")
        buttons = row(
            button("Add a table of values…", self._choose_values),
            button("Read again", self.read, tip="After you have mended the file."),
            self._templates_only,
            STRETCH,
            button("Cancel", self.close),
            self.go,
        )
        self.name_column = named(QComboBox(placeholderText="Choose…"), "The column of names")
        self.text_column = named(QComboBox(placeholderText="Choose…"), "The column of copy")
        picker = row(
            label("Names are in"), self.name_column, label("Copy is in"), self.text_column, STRETCH
        )
        self._picker, self._choice = card(picker, "", 0), Choice()
        self._picker.hide()
        for box in (self.name_column, self.text_column):
            box.activated.connect(self.use_columns)
        tables = (self._picker, row(self._types, self._slots), self._examples, self.problems)
        lay_out(
            self,
            column(
                label(source.name, "title"), self.summary, self.notice, *tables, buttons, spacing=10
            ),
            20,
        )
        self.read()

    def read(self) -> None:
        into, only = self._into, self._templates_only.isChecked()
        read = partial(
            read_sources, [self._source], self._values, templates_only=only, columns=self._choice
        )

        def run() -> tuple[Preview, list[tuple[Act, str]]] | UnclearColumnsError:
            with Project(into) if into else nullcontext() as project:
                try:
                    found = importing.preview(read(into=project), project)
                except UnclearColumnsError as error:
                    return error
                return found, found.examples(20)

        def show(result: tuple[Preview, list[tuple[Act, str]]] | UnclearColumnsError) -> None:
            if isinstance(result, UnclearColumnsError):
                self._offer_columns(result.header, self._choice)
                self._fail(_CHOOSE_COLUMNS if result.header[1:] else str(result))
            else:
                self._show(*result)

        self.go.setEnabled(False)
        self.summary.setText("Reading…")
        self._errands.submit(run, show, self._fail)

    def use_columns(self) -> None:
        self._choice = Choice(self.name_column.currentText(), self.text_column.currentText())
        self.read()

    def _offer_columns(self, header: list[str], chosen: Choice) -> None:
        self._picker.setVisible(len(header) > 1)
        for box, title in zip((self.name_column, self.text_column), chosen, strict=True):
            box.clear()
            box.addItems(header)
            box.setCurrentIndex(box.findText(title))

    def use_values(self, path: Path) -> None:
        self._values = path
        self.read()

    def _choose_values(self) -> None:
        if path := ask_to_open(
            self, "A table with a column for each slot", "Tables (*.csv *.tsv *.xlsx)"
        ):
            self.use_values(path)

    def _fail(self, message: str) -> None:
        self._values = None
        self.summary.setText("")
        self.notice.tell(message)

    def _show(self, found: Preview, examples: list[tuple[Act, str]]) -> None:
        self.found, blocking = found, sum(problem.blocks for problem in found.problems)
        values = f" Values come from {self._values.name}." if self._values else ""
        new = "new " if self._into else ""
        marks = {"replaced": len(found.edited), "rejected": len(found.rejections)}
        marked = "".join(f" {n:,} of yours will be {how}." for how, n in marks.items() if n)
        self.summary.setText(
            f"{len(found.sentences):,} {new}sentences, {len(found.types)} responses and "
            f"{len(found.slots)} slots.{marked * bool(self._into)}{values}"
        )
        self._offer_columns(found.source.header, found.source.columns)
        self._types.show_rows(found.types.most_common())
        self._slots.show_rows(list(found.slots.items()))
        self._examples.show_rows([(found.book.name(act), text) for act, text in examples])
        self.problems.show_rows(sorted(found.problems, key=lambda problem: not problem.blocks))
        self.problems.setVisible(bool(found.problems))
        self._templates_only.setVisible(found.source.is_corpus)
        self.notice.tell(
            "Mend the rows marked ✕ in your file, save it, then choose Read again." * bool(blocking)
        )
        self.go.setEnabled(not blocking)
        self.go.setFocus()

    def _finish(self) -> None:
        if self.found and self._use(self.found):
            self.accept()
