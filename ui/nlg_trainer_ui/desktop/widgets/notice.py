"""A message that stays in view until it is dealt with."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QFrame, QPushButton

from nlg_trainer_ui.desktop.widgets.parts import button, label, lay_out, row


class Notice(QFrame):
    def __init__(self, *, is_warning: bool = True) -> None:
        super().__init__()
        self.setProperty("role", "notice" if is_warning else "advice")
        role, sign = ("warning", "⚠") if is_warning else ("", "✓")
        self.message = label(role=role, wrap=True)
        self.message.setAccessibleName("Notice")
        self._buttons: list[QPushButton] = []
        self._row = row(label(sign, role), self.message, grow=self.message)
        lay_out(self, self._row, 9)
        self.hide()

    def tell(self, message: str, choices: Mapping[str, Callable[[], object]] | None = None) -> None:
        """An empty message hides the notice."""
        for old in self._buttons:
            old.hide()
            old.deleteLater()
        self._buttons = [button(text, clicked) for text, clicked in (choices or {}).items()]
        for new in self._buttons:
            self._row.addWidget(new)
        self.message.setText(message)
        self.setVisible(bool(message))
