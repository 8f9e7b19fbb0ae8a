"""Short ways to make the plain widgets and layouts that every screen needs."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFileDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

W = TypeVar("W", bound=QWidget)
STRETCH = None
Item = QWidget | QLayout | None


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Its text is never read as markup, whoever wrote it."""
    made = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setText(text)
    made.setProperty("role", role)
    return made


def button(text: str, clicked: Callable[[], object], role: str = "", tip: str = "") -> QPushButton:
    made = QPushButton(text, autoDefault=False)
    made.setToolTip(tip)
    made.setProperty("role", role)
    made.clicked.connect(lambda: clicked())
    return made


def field(name: str, placeholder: str = "") -> QLineEdit:
    return named(QLineEdit(placeholderText=placeholder or name), name)


def lines(name: str, entries: Iterable[str], placeholder: str = "") -> QPlainTextEdit:
    """A short list to be edited, with an entry on each line."""
    made = QPlainTextEdit("\n".join(entries), placeholderText=placeholder, tabChangesFocus=True)
    made.setFixedHeight(84)
    return named(made, name)


def named(widget: W, name: str) -> W:
    """Give a control the name that a screen reader says."""
    widget.setAccessibleName(name)
    return widget


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def row(*items: Item, grow: Item = None, spacing: int = 8) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, grow, spacing)


def column(*items: Item, grow: Item = None, spacing: int = 8) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, grow, spacing)


def card(layout: QLayout, role: str = "card", margin: int = 16) -> QFrame:
    frame = QFrame()
    frame.setProperty("role", role)
    lay_out(frame, layout, margin)
    return frame


def scrolling(layout: QLayout) -> QScrollArea:
    """It scrolls only when its content is too tall."""
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(card(layout, "", 0))
    return area


def lay_out(widget: QWidget, layout: QLayout, margin: int = 16) -> None:
    layout.setContentsMargins(margin, margin, margin, margin)
    widget.setLayout(layout)


def ask_to_open(parent: QWidget, title: str, filters: str | None) -> Path | None:
    """With no filters, a folder."""
    if filters:
        name = QFileDialog.getOpenFileName(parent, title, "", filters)[0]
    else:
        name = QFileDialog.getExistingDirectory(parent, title)
    return Path(name) if name else None


def ask_to_save(parent: QWidget, title: str, suggestion: Path) -> Path | None:
    """The dialog asks before it lets a file be replaced."""
    dialog = QFileDialog(parent, title, str(suggestion), f"*{suggestion.suffix}")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suggestion.suffix)
    return Path(dialog.selectedFiles()[0]) if dialog.exec() else None


def _filled(layout: QBoxLayout, items: tuple[Item, ...], grow: Item, spacing: int) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(0, 0, 0, 0)
    for item in items:
        if item is STRETCH:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, int(item is grow))
        else:
            layout.addWidget(item, int(item is grow))
    return layout
