"""The quick review: one suggestion beside its original, and a key for each verdict."""

import time
from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame

from nlg_trainer.acts.act import parse_act
from nlg_trainer.acts.sentences import Status
from nlg_trainer.project.records import Prompt
from nlg_trainer_ui.desktop.session import WindowSession
from nlg_trainer_ui.desktop.shortcuts import ReviewKey
from nlg_trainer_ui.desktop.widgets.acts import SentenceLabel
from nlg_trainer_ui.desktop.widgets.parts import STRETCH, button, column, label, lay_out, row

GLANCE_S = 0.3  # A verdict that comes sooner was meant for the sentence before.


class VerdictCard(QFrame):
    def __init__(
        self, session: WindowSession, moves: Mapping[ReviewKey, Callable[[], object]]
    ) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setAccessibleName("Quick review")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._session, self._moves, self._shown_at = session, moves, 0.0
        self.name, self.caption = label(role="heading", wrap=True), label(role="muted")
        self.original = SentenceLabel("The original", "compared")
        self.suggestion = SentenceLabel("The suggestion", "compared")
        self._why_none = label(role="muted", wrap=True)
        self._buttons = {
            verdict: button(verdict.caption, partial(self.give, verdict)) for verdict in ReviewKey
        }
        self._buttons[ReviewKey.APPROVE].setProperty("role", "primary")
        for verdict, own in self._buttons.items():
            own.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # It would take Space and Enter for itself.
            key = QShortcut(self)
            key.setAutoRepeat(False)
            key.setContext(Qt.ShortcutContext.WidgetShortcut)
            key.setKeys([QKeySequence(keys) for keys in verdict.keys])
            key.activated.connect(partial(self.give, verdict))
        sides = row(
            column(label("The original", "muted"), self.original, STRETCH),
            column(self.caption, self.suggestion, self._why_none, STRETCH),
            spacing=28,
        )
        sides.setStretch(0, 1)
        sides.setStretch(1, 1)
        keys = row(*self._buttons.values(), STRETCH)
        lay_out(self, column(self.name, keys, sides, spacing=16))  # The keys never move.

    def show_prompt(self, prompt: Prompt) -> None:
        act, session = parse_act(prompt.act), self._session
        is_suggestion = bool(prompt.wording) and prompt.status is Status.SUGGESTED
        if prompt.utterance != self.suggestion.sentence:
            self._shown_at = time.monotonic()
        has, wanted = (
            len(session.lesson.responses.voiced(act.signature)),
            session.lesson.settings.variants,
        )
        self.name.setText(
            session.book.name(act) + f" · wording {has + 1} of {wanted}" * (wanted > 1)
        )
        self.caption.setText(
            "Keep the original?" if prompt.wording and not is_suggestion else "In your voice"
        )
        self.original.show_sentence(prompt.template, act, prompt.utterance or prompt.template)
        self.suggestion.show_sentence(prompt.utterance, act, prompt.template)
        self.suggestion.setVisible(bool(prompt.wording))
        self._why_none.setVisible(not prompt.wording)
        advice = "Press Space to say it, or E to type it." + " → shows the original." * (not has)
        self._why_none.setText(f"{session.why_no_suggestion(act)} {advice}")
        self._buttons[ReviewKey.APPROVE].setEnabled(bool(prompt.wording))
        self._buttons[ReviewKey.REJECT].setEnabled(is_suggestion)

    def give(self, verdict: ReviewKey) -> None:
        is_final = verdict in (ReviewKey.APPROVE, ReviewKey.REJECT)
        is_hasty = is_final and time.monotonic() - self._shown_at < GLANCE_S
        if self._buttons[verdict].isEnabled() and not is_hasty:
            self._moves[verdict]()
