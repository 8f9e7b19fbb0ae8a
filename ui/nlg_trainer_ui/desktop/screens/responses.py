"""The bot's responses with all their wordings, to search, edit, approve and reject."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QComboBox, QWidget

from nlg_trainer.acts.act import Act
from nlg_trainer.acts.sentences import Status
from nlg_trainer.teaching.editing import Edit
from nlg_trainer.teaching.listing import Listed, Response, View, listed, matching
from nlg_trainer_ui.desktop.screens.wording_editor import WordingEditor
from nlg_trainer_ui.desktop.session import WindowSession
from nlg_trainer_ui.desktop.shortcuts import Command
from nlg_trainer_ui.desktop.widgets.parts import (
    STRETCH,
    button,
    column,
    field,
    label,
    lay_out,
    named,
    row,
)
from nlg_trainer_ui.desktop.widgets.wording_table import Row, WordingTable


class ResponsesScreen(QWidget):
    def __init__(self, session: WindowSession, teach: Callable[[str], object]) -> None:
        super().__init__()
        self._session, self._edits, self._responses = session, session.editor, list[Response]()
        self.search, self.view = field("Search"), named(QComboBox(), "Show")
        self.view.addItems(list(View))
        self.editor, self._count = WordingEditor(session.editor), label(role="muted")
        self.table = WordingTable(self.editor)
        self._undo = button(Command.UNDO.caption("Undo"), session.undo_latest)
        moves: dict[str, Callable[[Row], object]] = {
            Command.ACCEPT.caption("Approve"): lambda row: self._edits.approve(row.listed.sentence),
            "Edit   Enter": self._edit,
            "Reject": self._reject,
            "Delete   Del": lambda row: self._edits.delete_wording(row.listed.sentence),
            Command.OTHERS.caption("More suggestions"): lambda row: session.want_more(
                row.response.act
            ),
            "Add a wording": self._add_wording,
            "Say it": lambda row: teach(str(row.response.act)),
        }
        self._buttons = [button(text, partial(self._move, move)) for text, move in moves.items()]
        self.approve, self.edit, self.reject, self.delete, self.more, self.add, _ = self._buttons
        self.approve.setProperty("role", "primary")
        self.commands: dict[Command, Callable[[], object]] = {
            Command.UNDO: self._undo.click,
            Command.ACCEPT: lambda: (
                self.editor.save() if self._is_editing else self.approve.click()
            ),
            Command.EDIT: self.edit.click,
            Command.OTHERS: self.more.click,
            Command.REACH: partial(
                self._move, lambda r: self._edits.toggle_reach(r.listed.sentence.id)
            ),
        }
        self.new = button("New response", lambda: self._start(Edit(), "", None))
        top = row(self.search, self.view, self._count, self._undo, self.new, grow=self.search)
        lay_out(self, column(top, self.table, row(*self._buttons, STRETCH), grow=self.table), 0)
        self.search.textChanged.connect(self._filter)
        self.view.currentIndexChanged.connect(self._filter)
        self.table.selected.connect(self._enable)
        self.table.chosen.connect(lambda _: self.edit.click())
        self.editor.closed.connect(self._on_closed)
        only_here = Qt.ShortcutContext.WidgetShortcut
        QShortcut(QKeySequence.StandardKey.Delete, self.table, self.delete.click, context=only_here)
        session.changed.wordings.connect(self._load)
        self._is_editing = False

    def showEvent(self, event: QShowEvent) -> None:
        self._load()
        self.search.setFocus()
        if not self._is_editing and (edit := self._edits.edit) != Edit():
            old = (r for r in self.table.rows if edit.old and r.listed.sentence == edit.old)
            self._start(edit, "", next(old, None))

    def _load(self) -> None:
        if self.isVisible() and not self._is_editing:
            self._responses = listed(self._session.lesson)
            self._filter()

    def _filter(self) -> None:
        shown = matching(self._responses, self.search.text(), View(self.view.currentText()))
        self.table.replace_rows(
            [Row(r, one, not i) for r in shown for i, one in enumerate(r.wordings)]
        )
        self._count.setText(f"{len(shown):,} shown")

    def _enable(self) -> None:
        chosen: list[Row] = [] if self._is_editing else self.table.selection
        for one in self._buttons:
            one.setEnabled(bool(chosen))
        for response, (sentence, status), _ in chosen:
            is_open = not status.ships or sentence.reason
            self.approve.setEnabled(
                bool(is_open or (status is Status.TEMPLATE and not response.is_done))
            )
            self.reject.setEnabled(status is not Status.REJECTED)
            self.delete.setEnabled(bool(sentence.id))
        for control in (self.search, self.view, self.new):
            control.setEnabled(not self._is_editing)
        can_undo = self._edits.is_latest or self._session.lesson.answers > 0
        self._undo.setEnabled(can_undo and not self._is_editing)

    def _move(self, move: Callable[[Row], object]) -> None:
        for chosen in [] if self._is_editing else self.table.selection:
            self.table.setFocus()
            move(chosen)

    def _reject(self, chosen: Row) -> None:
        self._edits.reject([(chosen.listed.sentence.signature, chosen.listed.sentence.wording)])

    def _edit(self, chosen: Row) -> None:
        sentence, text = chosen.listed.sentence, chosen.listed.text
        self._start(Edit(sentence.act, text, sentence), text, chosen)

    def _add_wording(self, chosen: Row) -> None:
        act = chosen.response.act
        self._start(Edit(str(act), "", self._session.lesson.approved(act, "")), "", None, chosen)

    def _start(self, edit: Edit, before: str, own: Row | None, after: Row | None = None) -> None:
        """An edit with no row of its own gets an empty one."""
        rows = list(self.table.rows)
        place = rows.index(own) if own else rows.index(after) + 1 if after else 0
        if not own:
            blank = Listed(self._session.lesson.approved(Act("new"), ""), Status.TAUGHT)
            rows.insert(place, Row(Response("", Act("new"), [], False, ""), blank, False))
            self.table.replace_rows(rows)
        self._is_editing = True
        self.editor.start(edit, before)
        self.table.edit_row(place)
        self._enable()
        (self.editor.text if edit.old else self.editor.name).setFocus()

    def _on_closed(self) -> None:
        self._is_editing = False
        self.table.edit_row(-1)
        self._load()
        self.table.setFocus()
