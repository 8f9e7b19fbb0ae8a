"""Responses and their wordings, each in full. Only the rows in sight are measured."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QPainter, QResizeEvent, QTextDocument
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from nlg_trainer.acts.sentences import Origin, Status
from nlg_trainer.teaching.listing import Listed, Response
from nlg_trainer_ui.desktop import theme
from nlg_trainer_ui.desktop.widgets.acts import STATUSES
from nlg_trainer_ui.desktop.widgets.table import Index, Table

_NAME, _WORDING, _STATUS = range(3)
_MEASURED_AROUND = 30  # Rows: more than a screen holds.


class Row(NamedTuple):
    response: Response
    listed: Listed
    is_first: bool  # Of its response.

    @property
    def key(self) -> tuple[object, ...]:
        return self.listed.sentence.identity


class WordingTable(Table):
    def __init__(self, editor: QWidget) -> None:
        super().__init__(
            "Responses and their wordings",
            [
                ("Response", 250, lambda row: row.response.name),
                ("Wording", 0, lambda row: row.listed.text),
                ("Status", 170, lambda row: _standing(row.listed)),
            ],
        )
        self.setItemDelegate(_Cells(self))
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().setSingleStep(20)
        self._editor, self._edited_row, self._measured = editor, -1, set[int]()
        editor.setParent(self.viewport())
        editor.hide()
        self.verticalScrollBar().valueChanged.connect(lambda: self._measure(self.rowAt(0)))

    def replace_rows(self, rows: Sequence[Row]) -> None:
        """The selected wording, or else the one in its place, stays where it is on screen."""
        selected = self.currentIndex().row() if self.selection else -1
        anchor = selected if selected >= 0 else max(self.rowAt(0), 0)
        places = {row.key: i for i, row in enumerate(rows)}
        later = (places[row.key] for row in self.rows[anchor:] if row.key in places)
        y, place = self.rowViewportPosition(anchor), next(later, 0)
        is_kept = selected >= 0 and self.rows[selected].key in places
        self.show_rows(rows)
        self._measured.clear()
        self._measure(place)
        if is_kept:
            self.selectRow(place)
        self.updateGeometries()
        self.verticalScrollBar().setValue(self.verticalHeader().sectionPosition(place) - y)

    def edit_row(self, row: int) -> None:
        """Put the editor in a row; with -1, take it away."""
        self._measured -= {self._edited_row, row}
        self._edited_row, before = row, self._edited_row
        self._editor.setVisible(row >= 0)
        self._measure(max(row, before))
        if row >= 0:
            self.updateGeometries()
            self.scrollTo(self.model().index(row, _WORDING))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._measured.clear()
        self._measure(self.rowAt(0))

    def _measure(self, near: int) -> None:
        rows = range(len(self.rows))[max(near - _MEASURED_AROUND, 0) : near + _MEASURED_AROUND]
        for row in set(rows) - self._measured:
            self._measured.add(row)
            if row == self._edited_row:
                self.setRowHeight(row, self._editor.sizeHint().height())
            else:
                height = max(self.cell(row, column).size().height() for column in range(3))
                self.setRowHeight(row, round(height))
        if self._edited_row >= 0:
            cells = (self.model().index(self._edited_row, c) for c in (_WORDING, _STATUS))
            self._editor.setGeometry(self.visualRect(next(cells)) | self.visualRect(next(cells)))

    def cell(self, number: int, column: int) -> QTextDocument:
        row, colours = self.rows[number], theme.colours()
        (sentence, status), colour = row.listed, colours.text
        if column == _NAME:
            html = f"<b>{'✓ ' * row.response.is_done}{escape(row.response.name)}</b>" * row.is_first
        elif column == _WORDING:
            html = escape(row.listed.text)
            html = f"<s>{html}</s>" if status is Status.REJECTED else html
            if sentence.reason:
                html += (
                    f'<br><span style="color:{colours.warning}">{escape(sentence.reason)}</span>'
                )
        else:
            html = escape(_standing(row.listed))
            colour = colours.accent if status.ships else colours.warning
        if column != _NAME and status in (Status.TEMPLATE, Status.REJECTED):
            colour = colours.muted
        document = QTextDocument(documentMargin=6, defaultFont=self.font())
        document.setHtml(f'<span style="white-space:pre-wrap; color:{colour}">{html}</span>')
        document.setTextWidth(self.columnWidth(column))
        return document


class _Cells(QStyledItemDelegate):
    """Qt's own delegate cuts short a word that is wider than its cell, such as a link."""

    def __init__(self, table: WordingTable) -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        table, colours, rect = self._table, theme.colours(), option.rect
        painter.save()
        if table.selectionModel().isSelected(index):
            painter.fillRect(rect, QColor(colours.tint))
        if table.rows[index.row()].is_first and index.row():
            painter.setPen(QColor(colours.line))
            painter.drawLine(rect.topLeft(), rect.topRight())
        painter.translate(rect.topLeft())
        table.cell(index.row(), index.column()).drawContents(painter)
        painter.restore()

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._table.cell(index.row(), index.column()).size().toSize()


def _standing(listed: Listed) -> str:
    sentence, status = listed
    if status is Status.TAUGHT and sentence.origin is Origin.CORPUS:
        return "corpus"
    kept = ", ".join(f"“{value}”" for value in sentence.reach.values())
    return STATUSES[status] + f", only for {kept}" * bool(kept and status.ships)
