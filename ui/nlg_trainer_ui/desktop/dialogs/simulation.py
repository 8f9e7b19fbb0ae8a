"""Watch a simulated designer run the loop, and compare policies on one chart."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QSpinBox, QWidget

from nlg_trainer.project.project import Project
from nlg_trainer.project.records import Policy, Turn
from nlg_trainer_ui.desktop.dialogs.settings import POLICIES
from nlg_trainer_ui.desktop.session import Session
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
from nlg_trainer_ui.desktop.worker import Worker


class SimulationDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__("A simulated designer", parent, 1040, 600)
        self._path, self._alpha = session.project.path, session.lesson.settings.alpha
        self._worker = Worker("simulation", self)
        self.finished.connect(lambda: self._worker.stop(0))
        self.policies = {policy: QCheckBox(name) for policy, name in POLICIES.items()}
        for policy in (Policy.CONTEXTUAL, Policy.EXP3):
            self.policies[policy].setChecked(True)
        self.turns = named(QSpinBox(minimum=5, maximum=2000, value=50, suffix=" turns"), "Turns")
        self._wer = named(
            QSpinBox(minimum=0, maximum=50, value=5, suffix="% misheard"), "Word error rate"
        )
        self.run_button, self._notice = button("Run", self.run, "primary"), Notice()
        self.chart = Chart("BLEU against cost", "cost so far", "BLEU")
        self._log = Table(
            "The simulated turns",
            [
                ("Answer", 86, lambda t: t.answer),
                ("Sentence", 0, lambda t: t.draft.text or t.prompt.utterance),
            ],
        )
        note = label(
            "It answers with this project's reference sentences, on a scratch copy. "
            "Your project is not changed.",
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
        worker, path, options = (
            self._worker,
            self._path,
            (self._alpha, self._wer.value() / 100, self.turns.value()),
        )

        def simulate_all() -> None:
            from nlg_trainer.experiments.corpus import Corpus
            from nlg_trainer.experiments.simulation import Setup, simulate

            with Project(path) as project:
                corpus = Corpus.of(project)
            for policy in chosen:
                setup = Setup(policy, alpha=options[0], wer=options[1], turns=options[2])
                for point in simulate(
                    corpus,
                    setup,
                    report=worker.check,
                    watch=lambda turn: worker.post(partial(self._add_turn, turn)),
                ):
                    worker.post(
                        partial(self._add_point, POLICIES[policy], (point.cost, point.bleu))
                    )

        self.run_button.setEnabled(False)
        self.chart.show_series({POLICIES[policy]: [] for policy in chosen})
        worker.submit(simulate_all, lambda _: self._finish(""), self._finish)

    def _add_turn(self, turn: Turn) -> None:
        self._log.show_rows([turn, *self._log.rows[:99]])

    def _add_point(self, name: str, point: tuple[float, float]) -> None:
        self.chart.show_series({**self.chart.series, name: [*self.chart.series[name], point]})

    def _finish(self, problem: str) -> None:
        self._notice.tell(problem)
        self.run_button.setEnabled(True)
