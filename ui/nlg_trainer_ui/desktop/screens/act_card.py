"""While teaching: what the bot has to say, and how it would say it now."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QPushButton

from nlg_trainer.acts.act import parse_act
from nlg_trainer.acts.sentences import Status
from nlg_trainer.project.records import Prompt
from nlg_trainer.wording.phrasebook import Phrasebook
from nlg_trainer_ui.desktop.shortcuts import Command
from nlg_trainer_ui.desktop.widgets.acts import Chips, SentenceLabel
from nlg_trainer_ui.desktop.widgets.parts import STRETCH, column, label, lay_out, row

_CAPTIONS = {
    Status.TEMPLATE: "It says now",
    Status.PLAIN: "It says now",
    Status.TAUGHT: "It says, in your words",
    Status.APPROVED: "It says, as you approved",
    Status.SUGGESTED: "A suggestion, not yet approved",
}


class ActCard(QFrame):
    def __init__(self, book: Phrasebook, command: Callable[[str, Command], QPushButton]) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._book, self._caption, self.chips = book, label(role="muted"), Chips()
        self.original = SentenceLabel("The original", "quote")
        self.utterance = SentenceLabel("The generator's utterance")
        self._choices = [
            command("Approve", Command.ACCEPT),
            command("Edit", Command.EDIT),
            command("Others", Command.OTHERS),
        ]
        self._values = command("Values", Command.VALUES)
        self._impossible = command("Makes no sense", Command.IMPOSSIBLE)
        buttons = row(*self._choices, STRETCH, self._values, self._impossible)
        lay_out(self, column(self.chips, self.original, self._caption, self.utterance, buttons))

    def show_prompt(self, prompt: Prompt) -> None:
        act = parse_act(prompt.act)
        caption = _CAPTIONS[prompt.status] if prompt.utterance else "It has no way to say this yet"
        self._caption.setText(caption)
        self.chips.show_act(act, self._book.names.get(act.signature, ""))
        self.original.show_sentence(prompt.template, act)
        self.original.setVisible(prompt.template not in ("", prompt.utterance))
        self.utterance.show_sentence(prompt.utterance, act)
        for choice in self._choices:
            choice.setEnabled(bool(prompt.wording))
        self._values.setVisible(bool(act.values))
        self._impossible.setVisible(not self._book.has_template(act.signature))
