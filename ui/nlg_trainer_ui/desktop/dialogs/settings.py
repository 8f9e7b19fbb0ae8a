"""Settings, in a designer's words."""

from collections.abc import Callable, Mapping
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFileDialog,
    QFormLayout,
    QLayout,
    QProgressBar,
    QSlider,
    QSpinBox,
    QTabWidget,
    QWidget,
)

from nlg_trainer import hub
from nlg_trainer.errors import UserError
from nlg_trainer.preferences import Preferences, TalkMode, Theme
from nlg_trainer.project.records import AUTO, Policy, Settings
from nlg_trainer.speech.microphone import Microphone, microphones
from nlg_trainer_ui.desktop.dialogs.style_rules import StyleRules
from nlg_trainer_ui.desktop.session import WindowSession
from nlg_trainer_ui.desktop.widgets.dialog import Dialog
from nlg_trainer_ui.desktop.widgets.notice import Notice
from nlg_trainer_ui.desktop.widgets.parts import (
    STRETCH,
    ask_to_open,
    button,
    card,
    column,
    field,
    label,
    lay_out,
    named,
    row,
)

POLICIES = {
    Policy.CONTEXTUAL: "Whatever suits each act",
    Policy.EXP3: "Whatever has paid so far (Exp3)",
    Policy.DICTATE: "Always by speaking",
    Policy.TYPE: "Always by typing",
}
_TALK_MODES = {
    TalkMode.TOGGLE: "Press to start, press to stop",
    TalkMode.HOLD: "Hold the key while speaking",
    TalkMode.HANDS_FREE: "Press to start; stops by itself",
}


class SettingsDialog(Dialog):
    """Some belong to the open project, if there is one; `preferences` belong to this machine."""

    def __init__(
        self,
        preferences: Preferences,
        session: WindowSession | None,
        save: Callable[[Preferences], object],
        parent: QWidget,
    ) -> None:
        super().__init__("Settings", parent, 620, 300)
        self._preferences, self._session, self._save = preferences, session, save
        self._settings = session.lesson.settings if session else Settings()
        self._pages, self._notice = named(QTabWidget(), "Pages"), Notice()
        self._add_teaching()
        self.style_rules = StyleRules(self._settings.style)
        self._pages.addTab(self.style_rules, "Style rules")
        self._add_dictation()
        self._add_models()
        self.theme = _choice(
            {t: t.capitalize() for t in Theme} | {Theme.SYSTEM: "Follow the system"},
            preferences.theme,
        )
        self._add("Theme", self.theme)
        for page in range(2):  # They are a project's.
            self._pages.setTabVisible(page, session is not None)
        buttons = row(STRETCH, button("Cancel", self.close), button("Save", self.save, "primary"))
        lay_out(self, column(self._pages, self._notice, buttons, spacing=12), 20)
        self._testing: Microphone | None = None
        self._ticker = QTimer(self, interval=40)
        self._ticker.timeout.connect(self._show_level)
        self.finished.connect(self._stop_test)

    def save(self) -> None:
        settings = replace(
            self._settings,
            policy=Policy(self.policy.currentData()),
            alpha=self.alpha.value() / 100,
            update_every=self.update_every.value(),
            normalised_cost=self.normalised.isChecked(),
            variants=self.variants.value(),
            style=self.style_rules.rules,
        )
        is_allowed, was_asked = (
            self.downloads.isChecked(),
            self._preferences.may_download is not None,
        )
        preferences = replace(
            self._preferences,
            writer=self.writer.currentData(),
            may_download=is_allowed if is_allowed or was_asked else None,
            whisper=self.whisper.currentText().strip() or Preferences().whisper,
            language=self.language.text().strip().lower() or Preferences().language,
            microphone=self.microphone.currentData(),
            talk_mode=TalkMode(self.talk_mode.currentData()),
            keep_recordings=self.keep.isChecked(),
            theme=Theme(self.theme.currentData()),
        )
        self.accept()
        if self._session:
            self._session.change_settings(settings)
            self._session.set_english(self.english.isChecked())
        self._save(preferences)

    def _add_page(self, title: str) -> None:
        self._form = QFormLayout()
        self._pages.addTab(card(self._form, ""), title)

    def _add(self, name: str, control: QWidget, line: QLayout | None = None) -> None:
        control.setAccessibleName(name)
        self._form.addRow(name, line) if line else self._form.addRow(name, control)

    def _add_teaching(self) -> None:
        self._add_page("Teaching")
        self.variants = QSpinBox(minimum=1, maximum=10, value=self._settings.variants)
        self._add("Wordings for each response", self.variants)
        self.alpha = QSlider(Qt.Orientation.Horizontal)
        self.alpha.setRange(0, 100)
        self.alpha.setValue(round(100 * self._settings.alpha))
        self._add(
            "Pace",
            self.alpha,
            row(label("ask me less", "muted"), self.alpha, label("learn faster", "muted")),
        )
        self.policy = _choice(POLICIES, self._settings.policy)
        self._add("Ask me", self.policy)
        self.update_every = QSpinBox(minimum=1, maximum=1000, suffix=" phrasings")
        self.update_every.setValue(self._settings.update_every)
        self._add("Learn after every", self.update_every)
        self.normalised = QCheckBox("Typing is little more trouble to me than speaking")
        self.normalised.setChecked(self._settings.normalised_cost)
        self._form.addRow("", self.normalised)
        self.english = QCheckBox("This project is in English, and can have suggestions")
        self.english.setChecked(bool(self._session and self._session.book.is_english))
        self._form.addRow("", self.english)

    def _add_models(self) -> None:
        self._add_page("This machine")
        chosen = self._preferences.writer
        sizes = {
            n: f"{n.capitalize()} ({m.megabytes / 1000:.1f} GB)" for n, m in hub.WRITERS.items()
        }
        names = {AUTO: "Whichever suits this machine"} | sizes
        self.writer = _choice(names | {chosen: names.get(chosen, chosen)}, chosen)
        from_folder = button("From a folder…", self._choose_writer)
        self._add("Writer", self.writer, row(self.writer, from_folder, grow=self.writer))
        self.downloads = QCheckBox("Download models from huggingface.co when they are needed")
        self.downloads.setChecked(bool(self._preferences.may_download))
        self._form.addRow("", self.downloads)

    def _choose_writer(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "A folder with a language model"):
            self.writer.addItem(folder, folder)
            self.writer.setCurrentText(folder)

    def _add_dictation(self) -> None:
        preferences, names = self._preferences, []
        try:
            names = microphones(rescan=True)
        except UserError as error:
            self._notice.tell(str(error))
        self._add_page("Dictation")
        self.microphone = _choice(
            {"": "The system's default"} | {name: name for name in names}, preferences.microphone
        )
        self.microphone.currentIndexChanged.connect(self._stop_test)
        self.meter = named(QProgressBar(textVisible=False), "Microphone level")
        self._add(
            "Microphone",
            self.microphone,
            row(
                self.microphone,
                button("Test", self.test_microphone),
                self.meter,
                grow=self.microphone,
            ),
        )
        self.talk_mode = _choice(_TALK_MODES, preferences.talk_mode)
        self._add("Recording", self.talk_mode)
        self.whisper = QComboBox(editable=True)
        self.whisper.setToolTip("Larger models hear better, and take longer.")
        self.whisper.addItems(list(hub.WHISPERS))
        self.whisper.setCurrentText(preferences.whisper)
        self._add(
            "Whisper model",
            self.whisper,
            row(self.whisper, button("From a file…", self._choose_weights), grow=self.whisper),
        )
        self.language = field("Language", "en")
        self.language.setText(preferences.language)
        self._add("Language", self.language)
        self.keep = QCheckBox("Keep my recordings, in a folder beside the project")
        self.keep.setChecked(preferences.keep_recordings)
        self._form.addRow("", self.keep)

    def test_microphone(self) -> None:
        self._stop_test()
        try:
            self._testing = Microphone(self.microphone.currentData())
            self._ticker.start()
        except UserError as error:
            self._notice.tell(str(error))

    def _show_level(self) -> None:
        self.meter.setValue(round(100 * self._testing.level) if self._testing else 0)

    def _stop_test(self) -> None:
        self._ticker.stop()
        if self._testing:
            self._testing.close()
        self._testing = None
        self._show_level()

    def _choose_weights(self) -> None:
        if path := ask_to_open(self, "Whisper model", "Whisper weights (*.safetensors *.pt)"):
            self.whisper.setCurrentText(str(path))


def _choice(options: Mapping[Any, str], current: str) -> QComboBox:
    box = QComboBox()
    for value, text in options.items():
        box.addItem(text, str(value))
    box.setCurrentIndex(max(0, box.findData(str(current))))
    return box
