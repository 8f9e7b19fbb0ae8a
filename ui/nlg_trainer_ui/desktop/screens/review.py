"""Every template and phrasing, to search, mend and delete; and where teaching is thin."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QComboBox, QStackedWidget, QWidget

from nlg_trainer.exchange.importing import add_acts_for
from nlg_trainer.language.patterns import ordinary
from nlg_trainer.language.phrasebook import Origin, Sentence
from nlg_trainer.teaching.review import Coverage, Listed, Review, matching
from nlg_trainer_ui.desktop.session import Session
from nlg_trainer_ui.desktop.shortcuts import Command
from nlg_trainer_ui.desktop.widgets.parts import (
    STRETCH,
    button,
    card,
    column,
    field,
    label,
    lay_out,
    named,
    row,
)
from nlg_trainer_ui.desktop.widgets.table import Table

_ORIGINS = {Origin.TEMPLATE: "template", Origin.TAUGHT: "you", Origin.CORPUS: "corpus"}
_VIEWS: dict[str, Callable[[Listed], object] | None] = {
    "All sentences": bool,
    "Your phrasings": lambda listed: listed.sentence.origin is Origin.TAUGHT,
    "Templates": lambda listed: listed.sentence.origin is Origin.TEMPLATE,
    "Flagged": lambda listed: listed.flag,
    "Coverage: where to teach next": None,
}


class ReviewScreen(QWidget):
    def __init__(self, session: Session, teach: Callable[[str], object]) -> None:
        super().__init__()
        self._session, self._listed, self._editing = session, list[Listed](), Sentence("", "")
        self._coverage: list[Coverage] = []
        self.commands = {Command.UNDO: self.undo}
        self.search, self.view, self._count = (
            field("Search"),
            named(QComboBox(), "Show"),
            label(role="muted"),
        )
        self.view.addItems(list(_VIEWS))
        self.table = Table(
            "Sentences",
            [
                ("Sentence", 0, lambda listed: ordinary(listed.sentence.text)),
                ("Act", 380, lambda listed: listed.sentence.act),
                ("From", 90, lambda listed: _ORIGINS[listed.sentence.origin]),
                (
                    "",
                    100,
                    lambda listed: (
                        "⚠ flagged" if listed.flag else "vouched" * listed.sentence.vouched
                    ),
                ),
            ],
            several=True,
        )
        self.coverage = Table(
            "Coverage. Press Enter on a row to teach it.",
            [
                ("Kind of act (double-click to teach it)", 0, lambda c: c.signature),
                ("Share of acts", 120, lambda c: f"{c.share:.1f}%"),
                ("Templates", 110, lambda c: c.templates or "composed"),
                (
                    "Phrasings",
                    200,
                    lambda c: (
                        f"{'■' * min(c.phrasings, 10)} {c.phrasings}" if c.phrasings else "none yet"
                    ),
                ),
            ],
        )
        self._tables = QStackedWidget()
        self._tables.addWidget(self.table)
        self._tables.addWidget(self.coverage)
        self._undo = button(Command.UNDO.caption("Undo"), self.undo)
        top = row(
            self.search,
            self.view,
            self._count,
            self._undo,
            button("New template", self.start_template),
            grow=self.search,
        )
        self._editor = self._build_editor()
        lay_out(self, column(top, self._tables, self._editor, grow=self._tables, spacing=10), 0)
        self.search.textChanged.connect(self._filter)
        self.view.currentIndexChanged.connect(self._filter)
        self.table.selected.connect(self._on_selected)
        self.table.chosen.connect(lambda _: self.text.setFocus())
        self.coverage.chosen.connect(lambda coverage: teach(coverage.act))
        QShortcut(
            QKeySequence.StandardKey.Delete,
            self.table,
            self.delete,
            context=Qt.ShortcutContext.WidgetShortcut,
        )
        session.model_changed.connect(self._on_model)

    def _build_editor(self) -> QWidget:
        self.act = field("Act", "inform(name='Blue Door';dogs=no)")
        self.text = field("Sentence", "Blue Door does not allow dogs.")
        self._title, self.flag = label(role="heading"), label(role="warning", wrap=True)
        self._delete = button("Delete", self.delete)
        self._vouch = button("It is right: use it as it is", lambda: self.save(vouched=True))
        self._save = button("Save", self.save, "primary")
        for edit in (self.act, self.text):
            edit.textEdited.connect(self._check)
            edit.returnPressed.connect(self.save)
        buttons = row(self.flag, self._vouch, self._delete, self._save, grow=self.flag)
        return card(column(row(self._title, STRETCH), self.act, self.text, buttons), margin=12)

    def showEvent(self, event: QShowEvent) -> None:
        self._load()
        self.search.setFocus()

    def start_template(self) -> None:
        if _VIEWS[self.view.currentText()] is None:
            self.view.setCurrentIndex(0)
        self.table.clearSelection()
        self._edit(Sentence("", "", Origin.TEMPLATE))
        self.act.setFocus()

    def save(self, *, vouched: bool = False) -> None:
        edited = self._editing._replace(act=self.act.text(), text=self.text.text(), vouched=vouched)
        saved = self._session.review.save(edited)
        self._edit(Sentence("", "", Origin.TEMPLATE))
        self._changed()
        self._session.in_background(
            lambda project: add_acts_for(project, saved), lambda _: self._session.lesson.refresh()
        )

    def delete(self) -> None:
        if ids := [listed.sentence.id for listed in self.table.selection]:
            self._session.review.delete(ids)
            self._edit(Sentence("", "", Origin.TEMPLATE))
            self._changed()

    def undo(self) -> None:
        self._session.review.undo()
        self._changed()

    def _changed(self) -> None:
        self._session.sentences_changed()
        self._load()

    def _on_model(self) -> None:
        if self.isVisible() and not self.table.selection:
            self._load()

    def _load(self) -> None:
        book = self._session.lesson.generator.book

        def done(result: tuple[list[Listed], list[Coverage]]) -> None:
            self._listed, self._coverage = result
            self._filter()

        self._undo.setEnabled(self._session.review.can_undo)
        self._session.in_background(lambda p: (Review(p).listed(book), Review(p).coverage()), done)

    def _filter(self) -> None:
        wanted, words = _VIEWS[self.view.currentText()], self.search.text()
        table = self.table if wanted else self.coverage
        table.show_rows(
            matching(filter(wanted, self._listed), words)
            if wanted
            else matching(self._coverage, words)
        )
        self._tables.setCurrentWidget(table)
        self._editor.setVisible(wanted is not None)
        self._count.setText(f"{len(table.rows):,} shown")

    def _on_selected(self) -> None:
        selection = self.table.selection
        self._delete.setEnabled(bool(selection))
        if len(selection) == 1:
            self._edit(selection[0].sentence)
        elif not (self.text.isModified() or self.act.isModified()):  # Unsaved typing stays.
            self._edit(Sentence("", "", Origin.TEMPLATE))

    def _edit(self, sentence: Sentence) -> None:
        self._editing = sentence
        self._title.setText("Edit this sentence" if sentence.id else "Add a template")
        self.act.setText(sentence.act)
        self.text.setText(ordinary(sentence.text))
        self._check()

    def _check(self) -> None:
        sentence = self._editing._replace(act=self.act.text(), text=self.text.text())
        problem, can_vouch = self._session.review.problem(
            sentence, self._session.lesson.generator.book
        )
        self.flag.setText(problem)
        self._vouch.setVisible(can_vouch)
        self._save.setEnabled(bool(sentence.act.strip() and sentence.text.strip()))
