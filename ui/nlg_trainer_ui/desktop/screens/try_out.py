"""Build any act, and see its original, what the bot would say, and the suggestions."""

from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QFormLayout, QScrollArea, QWidget

from nlg_trainer.acts.act import Act, Kind, Slot
from nlg_trainer.errors import UserError
from nlg_trainer.wording.generator import Generator
from nlg_trainer_ui.desktop.session import WindowSession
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

_TOP, _VALUES_LISTED, _PAUSE_MS = 3, 50, 500
_NARROW = QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
_SPEAKERS = ("The original", "The bot says", "Suggestions")


class TryScreen(QWidget):
    def __init__(self, session: WindowSession, teach: Callable[[str], object]) -> None:
        super().__init__()
        self._session = session
        self._asker = QTimer(self, interval=_PAUSE_MS, singleShot=True)
        self._asker.timeout.connect(self._ask_for_suggestions)
        self._examples: dict[str, Act] = {}
        self.slots: dict[str, QComboBox] = {}
        self.kind, self._form, self.act, self.notice = (
            named(QComboBox(), "Act type"),
            QFormLayout(),
            field("Act"),
            Notice(),
        )
        self.kind.setSizeAdjustPolicy(_NARROW)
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
        self.act.textChanged.connect(lambda: self._asker.start())
        session.changed.wordings.connect(lambda: self._say() if self.isVisible() else None)

    def showEvent(self, event: QShowEvent) -> None:
        project, options = self._session.project, defaultdict[str, dict[str, None]](dict)
        values = project.values()
        acts = [act for act, _ in project.signatures() if not act.several]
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
            box.setSizeAdjustPolicy(_NARROW)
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
        book, generator = self._session.book, self._session.lesson.generator
        try:
            book.require_known(act := book.read(self.act.text()))
        except UserError as error:
            self._fail(str(error))
            return
        try:
            shipping = Generator(book).generate(act, _TOP)
        except UserError as error:
            shipping = [str(error)]
        suggested = [
            book.fill(wording, act.values) or "" for wording in book.suggested(act.signature)
        ]
        self._show(
            act, [[generator.plain(act) or "There is none."], shipping, suggested or ["None yet."]]
        )

    def _ask_for_suggestions(self) -> None:
        with suppress(UserError):  # It is on screen already.
            self._session.book.require_known(act := self._session.book.read(self.act.text()))
            self._session.want([act], _TOP)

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
