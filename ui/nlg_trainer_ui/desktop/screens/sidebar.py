"""Beside the teaching screen: two live charts, and the history of turns."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from nlg_trainer.project.records import Answer, Turn
from nlg_trainer.teaching.curves import Curves
from nlg_trainer_ui.desktop.session import WindowSession
from nlg_trainer_ui.desktop.widgets import charts
from nlg_trainer_ui.desktop.widgets.parts import card, column, lay_out
from nlg_trainer_ui.desktop.widgets.table import Table

_HISTORY = 200
_OUTCOMES = {Answer.ACCEPTED: "approved", Answer.IMPOSSIBLE: "no sense"}
_REDRAW_MS = 120  # After the next act is on screen.


def _outcome(turn: Turn) -> str:
    return "⚠ flagged" if turn.flag else _OUTCOMES.get(turn.answer, turn.answer)


class Sidebar(QWidget):
    def __init__(self, session: WindowSession, pick_up: Callable[[str], object]) -> None:
        super().__init__()
        self.setFixedWidth(370)
        self._session, self._versions = session, session.project.versions.all()
        self.bleu, self.approvals, self.done = (
            charts.likeness(),
            charts.approvals(),
            charts.responses_done(),
        )
        self.history = Table(
            "History. Press Enter on a turn to teach its act.",
            [
                ("History", 86, _outcome),
                (
                    "Double-click to teach it",
                    0,
                    lambda turn: turn.draft.text or turn.prompt.utterance,
                ),
            ],
        )
        self.history.setFixedHeight(130)
        self.history.chosen.connect(lambda turn: pick_up(turn.prompt.act))
        stacked = column()
        for chart in (self.bleu, self.approvals, self.done):
            stacked.addWidget(chart, 1)
        shown = card(stacked, margin=12)
        lay_out(self, column(shown, self.history, grow=shown, spacing=10), 0)
        self._timer = QTimer(self, interval=_REDRAW_MS, singleShot=True)
        self._timer.timeout.connect(self._redraw)
        session.changed.log.connect(self._timer.start)
        session.changed.prompt.connect(self._timer.start)
        session.changed.versions.connect(self._on_scores)
        self._redraw()

    def _on_scores(self) -> None:
        self._versions = self._session.project.versions.all()
        self._timer.start()

    def _redraw(self) -> None:
        lesson = self._session.lesson
        curves = Curves(lesson, self._versions)
        self.bleu.show_series(curves.running_bleu())
        self.approvals.setVisible(lesson.is_reviewing)
        self.done.setVisible(not lesson.is_reviewing)
        if lesson.is_reviewing:
            self.approvals.show_series(curves.approvals())
        else:
            self.done.show_series(curves.responses_done())
        self.history.show_rows(lesson.turns[: -_HISTORY - 1 : -1])
