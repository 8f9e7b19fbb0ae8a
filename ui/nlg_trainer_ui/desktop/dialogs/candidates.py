"""The generator's other wordings for the act on screen."""

from collections.abc import Callable
from contextlib import suppress

from PySide6.QtWidgets import QWidget

from nlg_trainer.errors import UserError
from nlg_trainer.generator.generator import Utterance, rejection
from nlg_trainer.language.acts import parse_act
from nlg_trainer_ui.desktop.session import Session
from nlg_trainer_ui.desktop.widgets.dialog import Dialog
from nlg_trainer_ui.desktop.widgets.parts import STRETCH, button, column, label, lay_out, row
from nlg_trainer_ui.desktop.widgets.table import Table

_SHOWN, _VARIETY = 8, 0.3


class CandidatesDialog(Dialog):
    def __init__(
        self,
        session: Session,
        approve: Callable[[str], object],
        edit: Callable[[str], object],
        parent: QWidget,
    ) -> None:
        super().__init__("Other wordings", parent, 760, 400)
        self._session, self._act = session, parse_act(session.lesson.ask().act)
        self.table = Table("Other wordings", [("Wording", 0, lambda utterance: utterance.text)])
        self.table.horizontalHeader().hide()
        self.table.chosen.connect(lambda _: self._leave_with(approve))
        self._undo = button("&Undo", self._undo_rejection)
        self._rejections = 0
        buttons = row(
            button("&Never say this", self.reject_selected),
            self._undo,
            STRETCH,
            button("Close", self.close),
            button("&Edit", lambda: self._leave_with(edit)),
            button("&Approve", lambda: self._leave_with(approve), "primary"),
        )
        note = label(
            "An approved wording counts as your own. A rejected one is never said again.", "muted"
        )
        lay_out(self, column(note, self.table, buttons, spacing=12))
        self._refresh()

    def reject_selected(self) -> None:
        for utterance in self.table.selection:
            self._session.review.reject(rejection(self._act, utterance.pattern))
            self._after_rejection(1)

    def _undo_rejection(self) -> None:
        self._session.review.undo()
        self._after_rejection(-1)

    def _after_rejection(self, change: int) -> None:
        self._rejections += change
        self._session.lesson.say_again()
        self._session.prompt_changed.emit()
        self._refresh()

    def _refresh(self) -> None:
        utterances: list[Utterance] = []
        with suppress(UserError):  # All are rejected.
            utterances = self._session.lesson.generator.utterances(self._act, _SHOWN, _VARIETY)
        self.table.show_rows(utterances)
        self.table.selectRow(0)
        self.table.setFocus()
        self._undo.setEnabled(self._rejections > 0)

    def _leave_with(self, use: Callable[[str], object]) -> None:
        for utterance in self.table.selection:
            self.accept()
            use(utterance.text)
