"""The field where a phrasing is typed, or its transcript corrected."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from nlg_trainer.acts.act import Act
from nlg_trainer.acts.values import completion
from nlg_trainer.speech.transcript import Mark, Marked
from nlg_trainer_ui.desktop import theme

_WINDOW_KEYS = (Qt.Key.Key_D, Qt.Key.Key_E, Qt.Key.Key_K, Qt.Key.Key_Return)  # With Ctrl.


class AnswerField(QPlainTextEdit):
    entered = Signal()
    escaped = Signal()
    talk_pressed = Signal()
    talk_released = Signal()

    def __init__(self, *, can_dictate: bool = True) -> None:
        super().__init__(tabChangesFocus=True)
        self.setAccessibleName("Your sentence")
        self.setProperty("role", "answer")
        self.setFixedHeight(92)
        self.act = Act("")
        self._can_dictate, self._is_talking = can_dictate, False

    @property
    def text(self) -> str:
        return self.toPlainText()

    @property
    def completion(self) -> tuple[int, str] | None:
        """How many characters the value would replace, and the value."""
        return completion(self.text, self.act) if self.textCursor().atEnd() else None

    def fill(self, text: str, marks: Sequence[Marked] = (), *, undoable: bool = False) -> None:
        if undoable:
            self.selectAll()
            self.insertPlainText(text)
        else:
            self.setPlainText(text)
        self.moveCursor(QTextCursor.MoveOperation.End)
        self.setExtraSelections([self._selection(text, mark) for mark in marks])

    def press_talk(self) -> None:
        """Space has gone down, here or in the quick review. It will come up here."""
        self._is_talking = True
        self.talk_pressed.emit()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent):
            if event.type() is QEvent.Type.ShortcutOverride and self._is_for_the_window(event):
                event.ignore()
                return True
            is_tab = event.type() is QEvent.Type.KeyPress and event.key() == Qt.Key.Key_Tab
            if is_tab and (found := self.completion):
                for _ in range(found[0]):
                    self.textCursor().deletePreviousChar()
                self.insertPlainText(found[1])
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key == Qt.Key.Key_Space and self._can_dictate and (self._is_talking or not self.text):
            if not event.isAutoRepeat():
                self.press_talk()
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                self.insertPlainText("\n")
            elif not event.isAutoRepeat():
                self.entered.emit()
        elif key == Qt.Key.Key_Escape:
            self.escaped.emit()
        else:
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self._is_talking and not event.isAutoRepeat():
            self._is_talking = False
            self.talk_released.emit()

    def _is_for_the_window(self, event: QKeyEvent) -> bool:
        """Undo takes back typing while there is some, and then the last turn."""
        if event.matches(QKeySequence.StandardKey.Undo):
            return not self.document().isUndoAvailable()
        is_control = event.modifiers() == Qt.KeyboardModifier.ControlModifier
        return is_control and event.key() in _WINDOW_KEYS

    def _selection(self, text: str, marked: Marked) -> QTextEdit.ExtraSelection:
        cursor, style, colours = self.textCursor(), QTextCharFormat(), theme.colours()
        start, end = (len(text[:i].encode("utf-16-le")) // 2 for i in marked[:2])  # As Qt counts.
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        is_repair, lines = marked.mark is Mark.REPAIRED, QTextCharFormat.UnderlineStyle
        style.setUnderlineStyle(lines.SingleUnderline if is_repair else lines.WaveUnderline)
        style.setBackground(QColor(colours.tint if is_repair else colours.warning_tint))
        selection = QTextEdit.ExtraSelection()
        selection.cursor, selection.format = cursor, style
        return selection
