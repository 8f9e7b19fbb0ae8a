"""Edits a wording in its row. What is typed is kept in the project until it is saved."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFrame

from nlg_trainer.teaching.editing import Edit, Editor
from nlg_trainer_ui.desktop.widgets.answer_field import AnswerField
from nlg_trainer_ui.desktop.widgets.parts import button, column, field, label, lay_out, row

_KEEP_MS = 400


class WordingEditor(QFrame):
    closed = Signal()

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._edits, self._start = editor, Edit()
        self._keeper = QTimer(self, interval=_KEEP_MS, singleShot=True)
        self.name = field("Name or act", "A name such as order_late, or an act: inform(dogs=no)")
        self.text, self.problem = AnswerField(can_dictate=False), label(role="warning", wrap=True)
        self.text.setProperty("role", "")
        self.text.setPlaceholderText("Sorry, order {order_id} is running late.")
        self._vouch = button("It is right", lambda: self.save(vouched=True))
        buttons = (
            self._vouch,
            button("Cancel   Esc", self.discard),
            button("Save   Enter", self.save, "primary"),
        )
        lay_out(
            self, column(self.name, self.text, row(self.problem, *buttons, grow=self.problem)), 8
        )
        self._keeper.timeout.connect(self._keep)
        self.name.textEdited.connect(self._check)
        self.name.returnPressed.connect(self.text.setFocus)
        self.text.textChanged.connect(self._check)
        self.text.entered.connect(self.save)
        self.text.escaped.connect(self.discard)

    @property
    def is_changed(self) -> bool:
        return self._edit != self._start

    def start(self, edit: Edit, before: str) -> None:
        """`before` is the text that the row had."""
        self._start = edit._replace(text=before)
        self.name.setVisible(edit.old is None)
        self.name.setText(edit.act)
        self.text.fill(edit.text)
        self._check()

    def save(self, *, vouched: bool = False) -> None:
        if self.is_changed or vouched:
            self._edits.save(*self._edit, vouched=vouched)
        self.discard()

    def discard(self) -> None:
        self._start = self._edit
        self._keep()
        self.closed.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._keeper.isActive():
            self._keep()

    @property
    def _edit(self) -> Edit:
        return Edit(self.name.text(), self.text.text, self._start.old)

    def _keep(self) -> None:
        self._keeper.stop()
        self._edits.keep_edit(self._edit if self.is_changed else None)

    def _check(self) -> None:
        problem, can_vouch = self._edits.problem(*self._edit)
        self.problem.setText(problem)
        self._vouch.setVisible(can_vouch)
        self._keeper.start()
