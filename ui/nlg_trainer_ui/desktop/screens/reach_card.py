"""The latest phrasing with contrasting values, and the key that widens or narrows it."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from nlg_trainer.acts.act import parse_act
from nlg_trainer_ui.desktop.session import WindowSession
from nlg_trainer_ui.desktop.shortcuts import Command
from nlg_trainer_ui.desktop.widgets.acts import SentenceLabel
from nlg_trainer_ui.desktop.widgets.parts import button, card, column, label, lay_out, row


class ReachCard(QWidget):
    def __init__(self, session: WindowSession, turn: Callable[[], object]) -> None:
        super().__init__()
        self._session, self.caption = session, label(role="muted", wrap=True)
        self.contrast = SentenceLabel("Your phrasing with other values", "quote")
        self._turn = button("", turn, tip=Command.REACH.label)
        texts = column(self.caption, self.contrast, spacing=2)
        lay_out(self, column(card(row(texts, self._turn, grow=texts), "", 4)), 0)
        session.changed.wordings.connect(self._refresh)
        session.changed.log.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        sentence = self._session.latest
        self.setVisible(sentence is not None)
        if not sentence:
            return
        kept = ", ".join(f"“{value}”" for value in sentence.reach.values())
        self.caption.setText(
            f"Your last phrasing is only for {kept}, so the bot will not say:"
            if kept
            else "With other values, your last phrasing says:"
        )
        self.contrast.show_sentence(*self._session.with_other_values(sentence))
        self._turn.setText(Command.REACH.caption("Use it for any" if kept else "Only for mine"))
        self._turn.setVisible(bool(kept or self._session.book.real_values(parse_act(sentence.act))))
