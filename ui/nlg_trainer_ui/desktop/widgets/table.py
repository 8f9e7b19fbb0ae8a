"""A read-only table of text that stays quick with many rows."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTableView

Index = QModelIndex | QPersistentModelIndex
Column = tuple[str, int, Callable[[Any], object]]  # Title, width (0 to stretch), and cell.
_ROOT = QModelIndex()
_ROWS_IN_SIGHT = 60


class _Model(QAbstractTableModel):
    def __init__(self, columns: Sequence[Column]) -> None:
        super().__init__()
        self.columns = columns
        self.rows: Sequence[Any] = ()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> object:
        is_title = role == Qt.ItemDataRole.DisplayRole and orientation is Qt.Orientation.Horizontal
        return self.columns[section][0] if is_title else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        text = str(self.columns[index.column()][2](self.rows[index.row()]))
        return text if role == Qt.ItemDataRole.DisplayRole or not text else f"<p>{escape(text)}</p>"


class Table(QTableView):
    selected = Signal()
    chosen = Signal(object)  # By Enter, or a double click.

    def __init__(
        self, name: str, columns: Sequence[Column], *, several: bool = False, wrap: bool = False
    ) -> None:
        super().__init__(showGrid=False, wordWrap=wrap)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self._model = _Model(columns)
        self.setModel(self._model)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        modes = QTableView.SelectionMode
        self.setSelectionMode(modes.ExtendedSelection if several else modes.SingleSelection)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setHighlightSections(False)
        for i, (_, width, _) in enumerate(columns):
            if width:
                header.resizeSection(i, width)
            else:
                header.setSectionResizeMode(i, QHeaderView.ResizeMode.Stretch)
        self.verticalScrollBar().valueChanged.connect(self._fit_rows)
        header.sectionResized.connect(self._fit_rows)
        self.selectionModel().selectionChanged.connect(self.selected)
        self.activated.connect(lambda index: self.chosen.emit(self.rows[index.row()]))

    @property
    def rows(self) -> Sequence[Any]:
        return self._model.rows

    @property
    def selection(self) -> list[Any]:
        spans = self.selectionModel().selection()
        return [self.rows[i] for span in spans for i in range(span.top(), span.bottom() + 1)]  # type: ignore[attr-defined]

    def show_rows(self, rows: Sequence[Any]) -> None:
        self._model.beginResetModel()
        self._model.rows = rows
        self._model.endResetModel()
        self._fit_rows()
        self.selected.emit()

    def _fit_rows(self) -> None:
        """Only those in sight, as there may be very many."""
        first = max(self.rowAt(0), 0)
        for row in range(first, min(first + _ROWS_IN_SIGHT, len(self.rows)) * self.wordWrap()):
            self.resizeRowToContents(row)
