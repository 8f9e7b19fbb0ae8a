"""Beside the teaching screen: two live charts, and the history of turns."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from nlg_trainer.teaching.curves import Curves
from nlg_trainer_ui.desktop.session import WindowSession
from nlg_trainer_ui.desktop.widgets.chart import Chart
from nlg_trainer_ui.desktop.widgets.parts import card, column, lay_out
from nlg_trainer_ui.desktop.widgets.table import Table

_HISTORY = 200
_REDRAW_MS = 120  # After the next act is on screen.


class Sidebar(QWidget):
    def __init__(self, session: WindowSession, pick_up: Callable[[str], object]) -> None:
        super().__init__()
        self.setFixedWidth(390)
        self._session, self._versions = session, session.project.versions.all()
        self.bleu = Chart("How close it is to your wording", "cost so far", "BLEU")
        self.bandit = Chart("What it tends to ask", "turn", "chance %", y_max=100)
        self.history = Table(
            "History. Press Enter on a turn to teach its act.",
            [
                ("History", 86, lambda turn: "⚠ flagged" if turn.flag else turn.answer),
                (
                    "Double-click to teach it",
                    0,
                    lambda turn: turn.draft.text or turn.prompt.utterance,
                ),
            ],
        )
        self.history.setFixedHeight(156)
        self.history.chosen.connect(lambda turn: pick_up(turn.prompt.act))
        charts = card(column(self.bleu, self.bandit), margin=12)
        lay_out(self, column(charts, self.history, grow=charts, spacing=10), 0)
        self._timer = QTimer(self, interval=_REDRAW_MS, singleShot=True)
        self._timer.timeout.connect(self._redraw)
        session.changed.log.connect(self._timer.start)
        session.changed.versions.connect(self._on_scores)
        self._redraw()

    def _on_scores(self) -> None:
        self._versions = self._session.project.versions.all()
        self._timer.start()

    def _redraw(self) -> None:
        lesson = self._session.lesson
        curves = Curves(lesson.progress.steps, self._versions)
        self.bleu.show_series(curves.bleu())
        self.bandit.show_series(curves.probabilities())
        self.history.show_rows(lesson.turns[: -_HISTORY - 1 : -1])
