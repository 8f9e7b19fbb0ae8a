"""Watch a simulated designer run the loop, and compare policies on one chart."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QSpinBox, QWidget

from nlg_trainer.errors import UserError
from nlg_trainer.project.records import Policy, Recipe, Turn
from nlg_trainer.research.simulation import Point, Setup, watched
from nlg_trainer.teaching.background.worker import Priority, Task
from nlg_trainer.writers.writer import Architecture
from nlg_trainer_ui.desktop.dialogs.settings import POLICIES
from nlg_trainer_ui.desktop.session import WindowSession
from nlg_trainer_ui.desktop.widgets.chart import Chart
from nlg_trainer_ui.desktop.widgets.dialog import Dialog
from nlg_trainer_ui.desktop.widgets.notice import Notice
from nlg_trainer_ui.desktop.widgets.parts import (
    STRETCH,
    button,
    card,
    column,
    label,
    lay_out,
    named,
    row,
)
from nlg_trainer_ui.desktop.widgets.table import Table
from nlg_trainer_ui.desktop.worker import polled_worker


class SimulationDialog(Dialog):
    def __init__(self, session: WindowSession, parent: QWidget) -> None:
        super().__init__("A simulated designer", parent, 1040, 600)
        self._path, self._alpha = session.project.path, session.lesson.settings.alpha
        # Its own can be stopped in the middle of a step. Two at once would starve each other.
        self._worker, self._teaching = polled_worker(self), session.scheduler.worker
        self.finished.connect(self._stop)
        self.policies = {policy: QCheckBox(name) for policy, name in POLICIES.items()}
        for policy in (Policy.CONTEXTUAL, Policy.EXP3):
            self.policies[policy].setChecked(True)
        self.turns = named(QSpinBox(minimum=5, maximum=2000, value=50, suffix=" turns"), "Turns")
        self._wer = named(
            QSpinBox(minimum=0, maximum=50, value=5, suffix="% misheard"), "Word error rate"
        )
        self.run_button, self._notice = button("Run", self.run, "primary"), Notice()
        self.chart = Chart(
            "BLEU against cost", "effort so far", "BLEU, of 100", "Choose Run to start."
        )
        self._log = Table(
            "The simulated turns",
            [
                ("Answer", 86, lambda t: t.answer),
                ("Sentence", 0, lambda t: t.draft.text or t.prompt.utterance),
            ],
        )
        note = label(
            "It answers with this project's reference sentences, on a scratch copy "
            "with a quick, simple writer. Your project is not changed.",
            "muted",
        )
        options = row(*self.policies.values(), STRETCH)
        results = row(card(column(self.chart), margin=12), self._log, spacing=10)
        results.setStretch(0, 1)
        results.setStretch(1, 1)
        buttons = row(self.turns, self._wer, STRETCH, button("Close", self.close), self.run_button)
        lay_out(
            self,
            column(note, options, self._notice, results, buttons, grow=results, spacing=10),
            20,
        )

    def run(self) -> None:
        chosen = [policy for policy, box in self.policies.items() if box.isChecked()]
        self._notice.tell("")
        self.chart.show_series({POLICIES[policy]: [] for policy in chosen})
        for policy in chosen:
            recipe, wer = Recipe(Architecture.TALLY_LSTM), self._wer.value() / 100
            setup = Setup(policy, recipe, self._alpha, wer, self.turns.value())
            call, show = partial(watched, path=self._path, setup=setup), partial(self._show, policy)
            self._worker.submit(Task(call, Priority.REST, self._finish, self._finish, show))
        self._show_state()

    def _show(self, policy: Policy, step: Turn | Point) -> None:
        if isinstance(step, Turn):
            self._log.show_rows([step, *self._log.rows[:99]])
        else:
            points = [*self.chart.series[POLICIES[policy]], (step.cost, step.bleu)]
            self.chart.show_series({**self.chart.series, POLICIES[policy]: points})

    def _finish(self, problem: UserError | None) -> None:
        self._notice.tell(str(problem or ""))
        self._show_state()

    def _stop(self) -> None:
        self._worker.close()
        self._show_state()

    def _show_state(self) -> None:
        self._teaching.pause(self._worker.is_busy)
        self.run_button.setEnabled(not self._worker.is_busy)
