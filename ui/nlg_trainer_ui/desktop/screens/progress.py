"""How the teaching is going, and the model versions that can be brought back."""

from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QGridLayout, QWidget

from nlg_trainer.errors import UserError
from nlg_trainer.exchange.logs import write_log
from nlg_trainer.files import replacing
from nlg_trainer.project.records import Answer
from nlg_trainer.teaching.curves import Curves
from nlg_trainer_ui.desktop.dialogs.simulation import SimulationDialog
from nlg_trainer_ui.desktop.session import WindowSession
from nlg_trainer_ui.desktop.widgets import charts
from nlg_trainer_ui.desktop.widgets.chart import Chart
from nlg_trainer_ui.desktop.widgets.parts import (
    STRETCH,
    ask_to_save,
    button,
    card,
    column,
    label,
    lay_out,
    named,
    row,
)
from nlg_trainer_ui.desktop.widgets.table import Table


class ProgressScreen(QWidget):
    def __init__(self, session: WindowSession) -> None:
        super().__init__()
        self._session, self._summary = session, label(role="muted")
        self.unit = named(QComboBox(), "Unit of cost")
        self.unit.addItems(["cost in effort", "cost in minutes"])
        self.unit.setToolTip(
            "Effort is 1 for a dictation, and 1 plus the number of words for typing."
        )
        self.running, self.approvals, self.done = (
            charts.likeness(),
            charts.approvals(),
            charts.responses_done(),
        )
        self.bandit = Chart(
            "What it tends to ask", "turn", "chance, %", "It has not asked anything yet.", 100
        )
        self.wer = Chart("Words misheard", "turn", "%", "You have not dictated anything yet.")
        unscored = "This needs reference sentences in the project, and a first fine-tune."
        self.held_out = Chart("How close it is to the references", "", "BLEU, of 100", unscored)
        self.quality = Chart("Variety, and values missed", "", "%", "This comes after a fine-tune.")
        self.versions = Table(
            "Model versions",
            [
                (
                    "Version",
                    0,
                    lambda v: f"{v.id}{' (in use)' * (v.id == session.scheduler.version.id)}",
                ),
                ("Phrasings", 80, lambda v: v.phrasings),
                ("BLEU", 50, lambda v: f"{v.scores['bleu']:.1f}" if "bleu" in v.scores else ""),
            ],
        )
        self._restore = button(
            "Restore", self.restore, tip="Use this version until the next fine-tune."
        )
        versions = column(
            row(label("Model versions", "heading"), STRETCH, self._restore), self.versions
        )
        self._grid, grid = QWidget(), QGridLayout()
        first = map(column, (self.running, self.approvals, self.done))
        second = map(column, (self.bandit, self.wer, self.held_out, self.quality))
        for line, parts in enumerate(([*first, versions], second)):
            grid.setRowStretch(line, 1)
            for place, part in enumerate(parts):
                grid.addWidget(card(part, margin=12), line, place)
                grid.setColumnStretch(place, 1)
        lay_out(self._grid, grid, 0)
        top = row(
            self._summary,
            STRETCH,
            self.unit,
            button("Watch a simulated designer…", lambda: SimulationDialog(session, self).open()),
            button("Save as PNG…", lambda: self._save(".png")),
            button("Save as CSV…", lambda: self._save(".csv")),
        )
        lay_out(self, column(top, self._grid, grow=self._grid, spacing=10), 0)
        self.versions.selected.connect(
            lambda: self._restore.setEnabled(bool(self.versions.selection))
        )
        for signal in (
            self.unit.currentIndexChanged,
            session.changed.log,
            session.changed.versions,
        ):
            signal.connect(self._redraw)

    def showEvent(self, event: QShowEvent) -> None:
        self._redraw()

    def restore(self) -> None:
        for version in self.versions.selection:
            self._session.restore(version)

    def save_to(self, path: Path) -> None:
        if path.suffix.lower() != ".png":
            write_log(self._session.project, path)
            return
        with replacing(path) as scratch:
            if not self._grid.grab().save(str(scratch)):
                raise UserError(f"Can't write {path}. Choose another place.")

    def _save(self, suffix: str) -> None:
        project = self._session.project.path
        if path := ask_to_save(
            self, "Save the progress", project.with_name(f"{project.stem} progress{suffix}")
        ):
            self.save_to(path)

    def _redraw(self) -> None:
        if not self.isVisible():
            return
        steps, versions, unit = (
            self._session.lesson.progress.steps,
            self._session.project.versions,
            self.unit.currentText(),
        )
        curves = Curves(
            self._session.lesson, versions.all(), in_minutes=self.unit.currentIndex() == 1
        )
        self.running.show_series(curves.running_bleu(), unit)
        self.held_out.show_series(
            curves.held_out(the_app="bleu", the_originals="template_bleu"), unit
        )
        self.quality.show_series(
            curves.held_out(distinct_wording="variety", values_missed="err"), unit
        )
        self.approvals.show_series(curves.approvals())
        self.done.show_series(curves.responses_done())
        self.wer.show_series(curves.wer())
        self.bandit.show_series(curves.probabilities())
        self.versions.show_rows(
            [version for version in reversed(versions.kept()) if version.trained]
        )
        given = [turn.answer for turn in self._session.lesson.turns if turn.sentence]
        approved, minutes = (
            given.count(Answer.ACCEPTED),
            steps[-1].total_seconds / 60 if steps else 0,
        )
        self._summary.setText(
            f"{len(given) - approved:,} phrasings · {approved:,} approved · {minutes:.0f} min"
        )
