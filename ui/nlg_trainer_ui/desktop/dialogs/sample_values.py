"""The values that an act is shown with."""

from PySide6.QtWidgets import QFormLayout, QPlainTextEdit, QWidget

from nlg_trainer.acts.act import Act, tidy
from nlg_trainer_ui.desktop.session import WindowSession
from nlg_trainer_ui.desktop.widgets.acts import readable
from nlg_trainer_ui.desktop.widgets.dialog import Dialog
from nlg_trainer_ui.desktop.widgets.parts import (
    STRETCH,
    button,
    column,
    label,
    lay_out,
    lines,
    row,
    scrolling,
)


class SampleValuesDialog(Dialog):
    def __init__(self, session: WindowSession, act: Act, parent: QWidget) -> None:
        super().__init__("Sample values", parent, 520, 400)
        self._session, self._before, form = session, dict[str, str](), QFormLayout()
        self.fields: dict[str, QPlainTextEdit] = {}
        for slot in dict.fromkeys(slot.name for slot in act.slots if slot.value):
            shown = (one.value for one in act.slots if one.name == slot and one.value)
            own = dict.fromkeys([*shown, *session.book.samples.get(slot, ())])
            self.fields[slot] = lines(readable(slot), own)
            self._before[slot] = self.fields[slot].toPlainText()
            form.addRow(label(readable(slot)), self.fields[slot])
        note = label(
            "One value a line. Responses are shown with them, in place of the real ones.",
            "muted",
            wrap=True,
        )
        buttons = row(STRETCH, button("Cancel", self.close), button("Save", self.save, "primary"))
        fields = scrolling(form)
        lay_out(self, column(note, fields, buttons, grow=fields, spacing=12), 20)

    def save(self) -> None:
        texts = {slot: field.toPlainText() for slot, field in self.fields.items()}
        changed = {slot: text for slot, text in texts.items() if text != self._before[slot]}
        self.accept()
        self._session.set_samples(
            {slot: [*filter(None, map(tidy, text.splitlines()))] for slot, text in changed.items()}
        )
