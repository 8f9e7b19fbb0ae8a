"""An act as chips, and a sentence with the act's values picked out."""

from collections.abc import Collection
from html import escape
from itertools import pairwise

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from nlg_trainer.acts.act import Act, Kind, Slot
from nlg_trainer.acts.sentences import Status
from nlg_trainer.acts.values import find_values
from nlg_trainer.acts.wordings import changed_spans
from nlg_trainer_ui.desktop import theme
from nlg_trainer_ui.desktop.widgets.parts import label, set_role

_GAP = 6
STATUSES = {
    Status.TEMPLATE: "original",
    Status.PLAIN: "originals, joined",
    Status.TAUGHT: "yours",
    Status.APPROVED: "approved",
    Status.SUGGESTED: "suggested",
    Status.FLAGGED: "⚠ flagged",
    Status.REJECTED: "rejected",
}
_KINDS = {Kind.DONTCARE: "doesn't matter", Kind.NONE: "unknown", Kind.ASKED: "ask for it"}


def readable(name: str) -> str:
    return name.replace("_", " ")


def describe(slot: Slot) -> str:
    return f"{readable(slot.name)}: {slot.value or _KINDS.get(slot.kind, slot.kind)}"


class Chips(QWidget):
    """They wrap like words. A value's chip gets a tick once the sentence says it."""

    def __init__(self) -> None:
        super().__init__(accessibleName="The act")
        self._chips: list[QLabel] = []
        self._act = Act("")

    def show_act(self, act: Act, name: str = "") -> None:
        self._act = act
        while len(self._chips) <= len(act.slots):
            self._chips.append(label(role="chip" if self._chips else "kind"))
            self._chips[-1].setParent(self)
        for i, chip in enumerate(self._chips):
            chip.setVisible(i <= len(act.slots))
        self._chips[0].setText(name or readable(act.type))
        self.setAccessibleDescription(", ".join([readable(act.type), *map(describe, act.slots)]))
        self.tick(act.values)

    def tick(self, unsaid: Collection[str]) -> None:
        for chip, slot, key in zip(self._chips[1:], self._act.slots, self._act.keys, strict=False):
            mark = "" if not key else "○ " if key in unsaid else "✓ "
            chip.setText(mark + describe(slot))
            set_role(chip, "said" if key and key not in unsaid else "chip")
        self._flow()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._flow()

    def _flow(self) -> None:
        x = y = height = 0
        for chip in self._chips[: len(self._act.slots) + 1]:
            width, height = min(chip.sizeHint().width(), self.width()), chip.sizeHint().height()
            x, y = (0, y + height + _GAP) if x and x + width > self.width() else (x, y)
            chip.setGeometry(x, y, width, height)
            x += width + _GAP
        self.setFixedHeight(y + height)


class SentenceLabel(QLabel):
    def __init__(self, name: str, role: str = "sentence") -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.setAccessibleName(name)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.sentence, self._act, self._other = "", Act(""), ""

    def show_sentence(self, sentence: str, act: Act, other: str = "") -> None:
        """Its values are marked; or, beside another sentence, the words that differ."""
        self.sentence, self._act, self._other = sentence, act, other
        values = [span[:2] for span in find_values(sentence, act)]
        styles = {
            "font-weight:600": values,
            f"background-color:{theme.colours().tint}": changed_spans(sentence, other)
            if other
            else values,
        }
        edges = {
            0,
            len(sentence),
            *(i for spans in styles.values() for span in spans for i in span),
        }
        html = ""
        for start, end in pairwise(sorted(edges)):
            own = (
                style for style, spans in styles.items() if any(a <= start < b for a, b in spans)
            )
            html += f'<span style="{"; ".join(own)}">{escape(sentence[start:end])}</span>'
        self.setText(f'<span style="white-space:pre-wrap">{html}</span>')
        self.setAccessibleDescription(sentence)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() is QEvent.Type.PaletteChange and hasattr(self, "sentence"):
            self.show_sentence(self.sentence, self._act, self._other)
        super().changeEvent(event)
