"""Build any act, and hear the template, the first model and today's model say it."""

from collections import Counter, defaultdict
from collections.abc import Callable

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QFormLayout, QScrollArea, QWidget

from nlg_trainer.errors import UserError
from nlg_trainer.generator.generator import Generator
from nlg_trainer.language.acts import Act, Kind, Slot, parse_act
from nlg_trainer.project.project import Project
from nlg_trainer_ui.desktop.session import Session
from nlg_trainer_ui.desktop.widgets.acts import SentenceLabel, readable
from nlg_trainer_ui.desktop.widgets.notice import Notice
from nlg_trainer_ui.desktop.widgets.parts import (
    STRETCH,
    button,
    card,
    column,
    field,
    label,
    lay_out,
    named,
    row,
)

_TOP, _VARIETY, _VALUES_LISTED = 3, 0.3, 50
_SPEAKERS = ("The template", "The first model", "Today's model")


class TryScreen(QWidget):
    def __init__(self, session: Session, teach: Callable[[str], object]) -> None:
        super().__init__()
        self._session = session
        self._first: Generator | None = None
        self._examples: dict[str, Act] = {}
        self.slots: dict[str, QComboBox] = {}
        self.kind, self._form, self.act, self.notice = (
            named(QComboBox(), "Act type"),
            QFormLayout(),
            field("Act"),
            Notice(),
        )
        scroller = QScrollArea(widgetResizable=True)
        scroller.setWidget(
            card(
                column(label("Build an act", "heading"), self.kind, self._form, STRETCH, spacing=10)
            )
        )
        scroller.setFixedWidth(330)
        self.said = [
            [SentenceLabel(f"{name}, wording {n + 1}", "quote") for n in range(_TOP)]
            for name in _SPEAKERS
        ]
        cards = row(
            *(
                card(column(label(name, "heading"), *own, STRETCH, spacing=16))
                for name, own in zip(_SPEAKERS, self.said, strict=True)
            ),
            spacing=10,
        )
        for i in range(len(_SPEAKERS)):
            cards.setStretch(i, 1)
        top = row(self.act, button("Teach this act", lambda: teach(self.act.text())))
        lay_out(
            self,
            row(scroller, column(top, self.notice, cards, grow=cards, spacing=10), spacing=14),
            0,
        )
        self.kind.activated.connect(lambda: self._show_type(self.kind.currentData()))
        self.act.textChanged.connect(self._say)
        session.model_changed.connect(lambda: self._say() if self.isVisible() else None)

    def showEvent(self, event: QShowEvent) -> None:
        project, options = self._session.project, defaultdict[str, dict[str, None]](dict)
        values = project.values()
        acts = [act for act, _ in project.signatures()]
        uses = Counter(act.type for act in acts)
        for act in sorted(
            acts, key=lambda act: (-uses[act.type], not all(s.value for s in act.slots))
        ):
            self._examples.setdefault(act.type, act)
            for slot in act.slots:
                options[slot.name] |= dict.fromkeys(
                    values.get(slot.name, ())[:_VALUES_LISTED] if slot.value else [_written(slot)]
                )
        if options.keys() != self.slots.keys() or self.kind.count() != len(self._examples):
            self._build_form(options)
        self._say()

    def _build_form(self, options: dict[str, dict[str, None]]) -> None:
        while self._form.rowCount():
            self._form.removeRow(0)
        self.slots = {name: named(QComboBox(editable=True), readable(name)) for name in options}
        for name, box in self.slots.items():
            box.addItems(["", *options[name]])
            box.setSizeAdjustPolicy(
                QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
            )
            box.currentTextChanged.connect(self._on_form)
            self._form.addRow(label(readable(name)), box)
        self.kind.clear()
        for kind in self._examples:
            self.kind.addItem(readable(kind), kind)
        if self._examples:
            self._show_type(next(iter(self._examples)))

    def _show_type(self, kind: str) -> None:
        self.kind.setCurrentIndex(self.kind.findData(kind))
        given = {slot.name: _written(slot) for slot in reversed(self._examples[kind].slots)}
        for name, box in self.slots.items():
            box.blockSignals(True)
            box.setCurrentText(given.get(name, ""))
            box.blockSignals(False)
        self.act.setText(str(self._examples[kind]))

    def _on_form(self) -> None:
        slots = tuple(
            Slot.of(name, box.currentText())
            for name, box in self.slots.items()
            if box.currentText().strip()
        )
        self.act.setText(str(Act(self.kind.currentData(), slots)))

    def _say(self) -> None:
        text, today = self.act.text(), self._session.lesson.generator

        def say(project: Project) -> tuple[Act, list[list[str]]]:
            act = parse_act(text)
            now = today.generate(act, _TOP, _VARIETY)
            first = next((version for version in project.versions.kept() if version.trained), None)
            if first and not self._first:
                self._first = Generator.of(project, first.id)
            try:
                then = (
                    self._first.generate(act, _TOP, _VARIETY)
                    if self._first
                    else ["Still training…"]
                )
            except UserError:
                then = ["It could not say this."]
            return act, [[today.template(act) or "There is none."], then, now]

        self._session.in_background(say, lambda said: self._show(*said), self._fail)

    def _show(self, act: Act, sentences: list[list[str]]) -> None:
        self.notice.tell("")
        for labels, texts in zip(self.said, sentences, strict=True):
            for one, text in zip(labels, [*texts, *[""] * _TOP], strict=False):
                one.show_sentence(text, act)

    def _fail(self, message: str) -> None:
        self._show(Act(""), [[], [], []])
        self.notice.tell(message)


def _written(slot: Slot) -> str:
    return slot.value or ("?" if slot.kind is Kind.ASKED else slot.kind)
