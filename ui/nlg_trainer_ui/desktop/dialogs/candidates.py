"""The other wordings for the act on screen."""

from collections.abc import Callable
from contextlib import suppress

from PySide6.QtWidgets import QWidget

from nlg_trainer.acts.act import parse_act
from nlg_trainer.errors import UserError
from nlg_trainer.teaching.background.scheduler import Activity
from nlg_trainer.wording.generator import Utterance
from nlg_trainer_ui.desktop.session import WindowSession
from nlg_trainer_ui.desktop.widgets.acts import STATUSES
from nlg_trainer_ui.desktop.widgets.dialog import Dialog
from nlg_trainer_ui.desktop.widgets.parts import STRETCH, button, column, label, lay_out, row
from nlg_trainer_ui.desktop.widgets.table import Table

_SHOWN, _WANTED = 12, 4


class CandidatesDialog(Dialog):
    def __init__(
        self,
        session: WindowSession,
        approve: Callable[[Utterance], object],
        edit: Callable[[str], object],
        parent: QWidget,
    ) -> None:
        super().__init__("Other wordings", parent, 820, 400)
        self._session, self._act = session, parse_act(session.lesson.ask().act)
        columns = [("Wording", 0, lambda u: u.text), ("Status", 110, lambda u: STATUSES[u.status])]
        self.table, self._busy = Table("Other wordings", columns), label(role="muted")
        self.table.horizontalHeader().hide()
        self.table.chosen.connect(lambda _: self._leave_with(approve))
        self._undo = button("&Undo", self._undo_rejection)
        self._rejections = 0
        buttons = row(
            button("&Never say this", self.reject_selected),
            self._undo,
            self._busy,
            STRETCH,
            button("Close", self.close),
            button("&Edit", lambda: self._leave_with(lambda utterance: edit(utterance.text))),
            button("&Approve", lambda: self._leave_with(approve), "primary"),
        )
        note = label(
            "An approved wording counts as your own. A rejected one is never said again.", "muted"
        )
        lay_out(self, column(note, self.table, buttons, spacing=12))
        session.changed.wordings.connect(self._refresh)
        session.changed.activity.connect(self._show_activity)
        session.want([self._act], _WANTED)
        self._refresh()
        self.table.setFocus()

    def reject_selected(self) -> None:
        if selection := self.table.selection:
            self._rejections += 1
            self._session.editor.reject((self._act.signature, u.wording) for u in selection)
            self._session.want([self._act], _WANTED)

    def _undo_rejection(self) -> None:
        self._rejections -= 1
        self._session.editor.undo()

    def _refresh(self) -> None:
        """A selected wording never changes under the designer's hand."""
        chosen, utterances = self.table.selection, list[Utterance]()
        with suppress(UserError):  # All are rejected.
            utterances = self._session.lesson.generator.utterances(self._act, _SHOWN)
        self.table.show_rows(utterances)
        if not chosen or chosen[0] in utterances:
            self.table.selectRow(utterances.index(chosen[0]) if chosen else 0)
        self._undo.setEnabled(self._rejections > 0)

    def _show_activity(self) -> None:
        scheduler = self._session.scheduler
        is_writing = scheduler.is_running(Activity.WRITING) and any(scheduler.due(scheduler.soon))
        self._busy.setText("Writing more…" * is_writing)

    def _leave_with(self, use: Callable[[Utterance], object]) -> None:
        for utterance in self.table.selection:
            self.accept()
            use(utterance)
