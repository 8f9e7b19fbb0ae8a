"""Every wording, to search, approve, reject, mend and delete; and where teaching is thin."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QComboBox, QStackedWidget, QWidget

from nlg_trainer.acts.act import parse_act
from nlg_trainer.acts.sentences import Origin, Sentence, Status
from nlg_trainer.teaching.review import Coverage, Edit, Listed, matching
from nlg_trainer_ui.desktop.session import WindowSession
from nlg_trainer_ui.desktop.shortcuts import Command
from nlg_trainer_ui.desktop.widgets.acts import STATUSES
from nlg_trainer_ui.desktop.widgets.answer_field import AnswerField
from nlg_trainer_ui.desktop.widgets.parts import (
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

_KEEP_EDIT_MS = 400
_SUGGESTIONS = "Suggestions to approve"
_VIEWS: dict[str, Callable[[Listed], object] | None] = {
    "All sentences": bool,
    _SUGGESTIONS: bool,
    "Your phrasings": lambda listed: listed.sentence.origin is Origin.TAUGHT,
    "Templates": lambda listed: listed.sentence.origin is Origin.TEMPLATE,
    "Flagged or doubted": lambda listed: listed.sentence.reason,
    "Coverage: where to teach next": None,
}


class ReviewScreen(QWidget):
    def __init__(self, session: WindowSession, teach: Callable[[str], object]) -> None:
        super().__init__()
        self._session, self._listed = session, list[Listed]()
        self._editing: Sentence | None = None
        self._keeper = QTimer(self, interval=_KEEP_EDIT_MS, singleShot=True)
        self._keeper.timeout.connect(self._keep_edit)
        self._coverage: list[Coverage] = []
        self.commands = {
            Command.UNDO: self.undo,
            Command.ACCEPT: self.approve,
            Command.REACH: self.turn_reach,
        }
        self.search, self.view, self._count = (
            field("Search"),
            named(QComboBox(), "Show"),
            label(role="muted"),
        )
        self.view.addItems(list(_VIEWS))
        self.table = Table(
            "Sentences",
            [
                ("Sentence", 0, lambda listed: listed.sentence.text.replace("\n", " ⏎ ")),
                ("Act", 330, lambda listed: listed.sentence.act),
                ("Status", 130, _standing),
            ],
            several=True,
        )
        self.coverage = Table(
            "Coverage. Press Enter on a row to teach it.",
            [
                ("Kind of act (double-click to teach it)", 0, lambda c: c.signature),
                ("Share of acts", 120, lambda c: f"{c.share:.1f}%"),
                ("Templates", 110, lambda c: c.templates or "joined"),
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
        self.view.currentIndexChanged.connect(self._load)
        self.table.selected.connect(self._on_selected)
        self.table.chosen.connect(lambda _: self.text.setFocus())
        self.coverage.chosen.connect(lambda coverage: teach(coverage.act))
        QShortcut(
            QKeySequence.StandardKey.Delete,
            self.table,
            self.delete,
            context=Qt.ShortcutContext.WidgetShortcut,
        )
        session.changed.wordings.connect(self._on_wordings)
        act, text, self._editing = session.review.edit
        self.act.setText(act)
        self.text.fill(text)
        self._show_editing()

    def _build_editor(self) -> QWidget:
        self.act = field("Act", "inform(name='Blue Door';dogs=no)")
        self.text = AnswerField(can_dictate=False)
        self.text.setProperty("role", "")
        self.text.setFixedHeight(64)
        self.text.setPlaceholderText("Blue Door does not allow dogs.")
        self._title, self.flag = label(role="heading"), label(role="warning", wrap=True)
        self._original = label(role="muted", wrap=True)
        self._delete, self._reject = button("Delete", self.delete), button("Reject", self.reject)
        self._approve = button(Command.ACCEPT.caption("Approve"), self.approve, "primary")
        self._vouch = button("It is right: use it as it is", lambda: self.save(vouched=True))
        self._discard = button("Discard my edit", self.discard)
        self._save = button("Save", self.save, "primary")
        self.act.textEdited.connect(self._check)
        self.text.textChanged.connect(self._check)
        self.act.returnPressed.connect(self.save)
        self.text.entered.connect(self.save)
        actions = self._vouch, self._delete, self._reject, self._discard, self._approve, self._save
        heading = row(self._title, self._original, grow=self._original, spacing=14)
        return card(
            column(heading, self.act, self.text, row(self.flag, *actions, grow=self.flag)),
            margin=12,
        )

    def showEvent(self, event: QShowEvent) -> None:
        self._load()
        self.search.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._keeper.isActive():
            self._keep_edit()

    def start_template(self) -> None:
        if _VIEWS[self.view.currentText()] is None:
            self.view.setCurrentIndex(0)
        self.table.clearSelection()
        self._edit(None)
        self.act.setFocus()

    def save(self, *, vouched: bool = False) -> None:
        if self._is_edited or vouched:
            self._session.review.save(
                self.act.text(), self.text.text, self._editing, vouched=vouched
            )
            self._replace_edit(None)
            self._changed()

    def discard(self) -> None:
        self._replace_edit(None)
        self._on_selected()

    def approve(self) -> None:
        if self._is_edited:  # It is the edited sentence that they mean.
            self.save()
        elif chosen := [
            one.sentence for one in self.table.selection if one.status is Status.SUGGESTED
        ]:
            self._session.review.approve(chosen)
            self._changed(keep_place=True)

    def reject(self) -> None:
        if chosen := [listed.sentence for listed in self.table.selection]:
            self._session.review.reject((s.signature, s.wording) for s in chosen)
            self._changed(keep_place=True)

    def turn_reach(self) -> None:
        if self._editing and not self._is_edited:
            self._session.review.turn_reach(self._editing.id)
            self._changed(keep_place=True)

    def delete(self) -> None:
        if ids := [listed.sentence.id for listed in self.table.selection if listed.sentence.id]:
            self._session.review.delete(ids)
            self._changed()

    def undo(self) -> None:
        self._session.review.undo()
        self._load()

    @property
    def _is_edited(self) -> bool:
        old = (self._editing.act, self._editing.text) if self._editing else ("", "")
        return (self.act.text(), self.text.text) != old

    def _changed(self, *, keep_place: bool = False) -> None:
        above = self.table.rows[: max(self.table.currentIndex().row(), 0)]
        self._edit(None)
        self._load()
        if keep_place:  # On the next row that is still there.
            self.table.selectRow(sum(listed in self.table.rows for listed in above))
            self.table.setFocus()

    def _on_wordings(self) -> None:
        """Rows never move under the designer's hand."""
        if self.isVisible() and not self.table.selection:
            self._load()

    def _load(self) -> None:
        review, view = self._session.review, self.view.currentText()
        self._undo.setEnabled(review.can_undo)
        if _VIEWS[view] is None:
            self._coverage = review.coverage()
        else:
            self._listed = review.suggestions() if view == _SUGGESTIONS else review.listed()
        self._filter()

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
        if len(selection) == 1:
            self._edit(selection[0].sentence)
        else:
            self._edit(None)
        self._check()

    def _edit(self, sentence: Sentence | None) -> None:
        """Unsaved typing stays until it is saved or discarded."""
        if not self._is_edited:
            self._replace_edit(sentence)

    def _replace_edit(self, sentence: Sentence | None) -> None:
        self._editing = sentence
        self.act.setText(sentence.act if sentence else "")
        self.text.fill(sentence.text if sentence else "")
        self._show_editing()

    def _show_editing(self) -> None:
        sentence, plain = self._editing, ""
        if sentence and sentence.origin is not Origin.TEMPLATE:
            plain = self._session.lesson.generator.plain(parse_act(sentence.act))
        self._title.setText("Edit this sentence" if sentence else "Add a template")
        self._original.setText(plain and f"The original: {plain}")

    def _keep_edit(self) -> None:
        self._keeper.stop()
        edit = Edit(self.act.text(), self.text.text, self._editing)
        self._session.review.keep_edit(edit if self._is_edited else None)

    def _check(self) -> None:
        act, text, selection = self.act.text(), self.text.text, self.table.selection
        problem, can_vouch = self._session.review.problem(act, text, self._editing)
        self.flag.setText(problem)
        self._keeper.start()
        self._discard.setVisible(self._is_edited)
        self._vouch.setVisible(can_vouch)
        can_approve = not self._is_edited and any(
            one.status is Status.SUGGESTED for one in selection
        )
        self._approve.setVisible(can_approve)
        self._save.setVisible(not can_approve)
        self._save.setEnabled(self._is_edited and bool(act.strip() and text.strip()))
        self._delete.setVisible(any(listed.sentence.id for listed in selection))
        self._reject.setVisible(any(listed.status is not Status.REJECTED for listed in selection))


def _standing(listed: Listed) -> str:
    sentence = listed.sentence
    if listed.status is Status.TAUGHT and sentence.origin is Origin.CORPUS:
        return "corpus"
    return STATUSES[listed.status] + ", these values" * bool(sentence.reach and listed.status.ships)
