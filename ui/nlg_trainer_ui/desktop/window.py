"""The main window: its menus, and opening and closing projects."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QDialog, QMainWindow, QStackedWidget, QWidget

from nlg_trainer.acts import english
from nlg_trainer.errors import UserError
from nlg_trainer.exchange import importing
from nlg_trainer.exchange.logs import write_log
from nlg_trainer.exchange.sources import SUFFIXES, read_sources
from nlg_trainer.preferences import Preferences, home
from nlg_trainer.project.backups import back_up
from nlg_trainer.project.project import Project
from nlg_trainer_assets import DEMO
from nlg_trainer_ui.desktop import theme
from nlg_trainer_ui.desktop.dialogs.export import ExportDialog
from nlg_trainer_ui.desktop.dialogs.preview import PreviewDialog
from nlg_trainer_ui.desktop.dialogs.settings import SettingsDialog
from nlg_trainer_ui.desktop.dialogs.shortcut_sheet import ShortcutSheet
from nlg_trainer_ui.desktop.dictation import WindowDictation
from nlg_trainer_ui.desktop.errands import Errands
from nlg_trainer_ui.desktop.screens.start import StartScreen
from nlg_trainer_ui.desktop.session import WindowSession
from nlg_trainer_ui.desktop.shortcuts import Command
from nlg_trainer_ui.desktop.widgets.notice import Notice
from nlg_trainer_ui.desktop.widgets.parts import ask_to_open, ask_to_save, column, lay_out
from nlg_trainer_ui.desktop.worker import polled_worker

if TYPE_CHECKING:
    from nlg_trainer_ui.desktop.workspace import Workspace

_RECENT = 8
_SOURCES = f"Sheets, bots and corpora ({' '.join(f'*{suffix}' for suffix in SUFFIXES)})"


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.setWindowTitle("NLG Trainer")
        self.resize(1240, 680)
        self.preferences = Preferences.load()
        theme.apply(self.preferences.theme)
        self.workspace: Workspace | None = None
        self.worker, self._errands = polled_worker(self), Errands("opening", self)
        self.dictation, self.question = (
            WindowDictation(self.preferences, self.worker, self),
            Notice(),
        )
        self.start, self.notice, self._stack = StartScreen(), Notice(), QStackedWidget()
        self._stack.addWidget(self.start)
        self.setCentralWidget(page := QWidget())
        lay_out(
            page, column(self.notice, self.question, self._stack, grow=self._stack, spacing=0), 0
        )
        self._build_menus()
        self.start.demo_chosen.connect(self.open_demo)
        self.start.new_chosen.connect(lambda: self.run(Command.NEW))
        self.start.folder_chosen.connect(lambda: self.run(Command.NEW_FROM_FOLDER))
        self.start.open_chosen.connect(lambda: self.run(Command.OPEN))
        self.start.recent_chosen.connect(self.open_project)
        self.start.show_recent(self.preferences.recent)
        self.start.demo.setFocus()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)

    def warn(self, message: str) -> None:
        self.start.busy.setText("")
        self.notice.tell(message, {"Dismiss": lambda: self.notice.tell("")})

    def run(self, command: Command) -> None:
        if action := self._commands().get(command):
            action()

    def open_demo(self) -> None:
        path = home() / "Campsite demo.nlg"
        self.open_project(
            path, None if path.exists() else lambda: importing.preview(read_sources([DEMO]))
        )

    def open_project(
        self, path: Path, source: Callable[[], importing.Preview] | None = None
    ) -> None:
        """Open a project, having made it from a source if one is given."""

        def prepare() -> None:
            if source:
                importing.create(path, source(), overwrite=True)
            english.inflector()
            with Project.for_changes(path) as project:  # Migrates it, if need be.
                back_up(project.path)

        self.close_project()
        self.start.busy.setText(f"Opening {path.stem}…")
        self._errands.submit(prepare, lambda _: self._enter(path), self.warn)

    def close_project(self, *, saving: bool = True) -> None:
        if workspace := self.workspace:
            if saving:
                workspace.teach.save_draft()
            self._close_dialogs()
            self.dictation.cancel()
            self.dictation.arm(False)
            self.workspace = None
            self._stack.setCurrentWidget(self.start)
            workspace.session.close()
            self.question.tell("")
            workspace.deleteLater()
        self.setWindowTitle("NLG Trainer")
        self.start.show_recent(self.preferences.recent)

    def preview(self, source: Path) -> PreviewDialog:
        """With a project open, the source is added to it; otherwise it starts one."""
        into = self.workspace.session.project.path if self.workspace else None
        dialog = PreviewDialog(
            source, into, self._merge if into else partial(self._create, source), self
        )
        dialog.open()
        return dialog

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        path = Path(event.mimeData().urls()[0].toLocalFile())
        if path.suffix == ".nlg" and not self.workspace:
            self.open_project(path)
        else:
            self.preview(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        try:
            self.close_project()
        except UserError as error:
            if not self.notice.message.text().startswith("Your draft"):
                self.warn(
                    f"Your draft could not be saved. {error} Close again to leave without it."
                )
                event.ignore()
                return
            self.close_project(saving=False)
        self._close_dialogs()
        self.dictation.close()
        self._errands.stop()
        self.worker.close()

    def _close_dialogs(self) -> None:
        for dialog in self.findChildren(QDialog):
            dialog.reject()

    def _build_menus(self) -> None:
        self._actions = {
            command: QAction(command.label, self, autoRepeat=False) for command in Command
        }
        menus = {
            name: self.menuBar().addMenu(f"&{name}")
            for name in dict.fromkeys(c.menu for c in Command)
        }
        for command, action in self._actions.items():
            action.setShortcut(command.keys)
            action.triggered.connect(lambda _=False, command=command: self.run(command))
            menus[command.menu].addAction(action)
        for menu in menus.values():
            menu.aboutToShow.connect(lambda: self._enable(self._commands()))
            menu.aboutToHide.connect(lambda: self._enable(Command))

    def _enable(self, commands: Iterable[Command]) -> None:
        enabled = set(commands)
        for command, action in self._actions.items():
            action.setEnabled(command in enabled)

    def _commands(self) -> dict[Command, Callable[[], object]]:
        commands: dict[Command, Callable[[], object]] = {
            Command.NEW: lambda: self._choose_source(new=True),
            Command.NEW_FROM_FOLDER: lambda: self._choose_source(new=True, is_folder=True),
            Command.OPEN: self._choose_project,
            Command.SETTINGS: self._show_settings,
            Command.QUIT: self.close,
            Command.SHORTCUTS: lambda: ShortcutSheet(self).open(),
        }
        if not (workspace := self.workspace):
            return commands
        return (
            commands
            | workspace.commands
            | {
                Command.ADD: lambda: self._choose_source(new=False),
                Command.EXPORT: lambda: ExportDialog(workspace.session, self._inform, self).open(),
                Command.SAVE_LOG: lambda: self._save_log(workspace.session),
                Command.CLOSE: self.close_project,
            }
        )

    def _enter(self, path: Path) -> None:
        from nlg_trainer_ui.desktop.workspace import Workspace  # Its charts are slow to import.

        self.close_project()
        self.start.busy.setText("")
        self.notice.tell("")
        with ExitStack() as opened:
            session = WindowSession(
                opened.enter_context(Project.for_changes(path)), self.worker, self
            )
            opened.pop_all()
        session.changed.models.connect(self._on_models)
        self.dictation.configure(self.preferences)
        self.workspace = Workspace(session, self.dictation, self.run)
        self._stack.addWidget(self.workspace)
        self._stack.setCurrentWidget(self.workspace)
        self.setWindowTitle(f"{path.stem} – NLG Trainer")
        QTimer.singleShot(0, self.workspace, self._start_models)
        recent = dict.fromkeys([str(path.resolve()), *self.preferences.recent])
        self.preferences = replace(self.preferences, recent=tuple(recent)[:_RECENT])
        with suppress(UserError):  # The list of recent projects is not worth a warning.
            self.preferences.save()

    def _start_models(self) -> None:
        if self.workspace:
            session, preferences = self.workspace.session, self.preferences
            session.find_missing(preferences.whisper, download=bool(preferences.may_download))
            session.start()

    def _on_models(self) -> None:
        """The first time that a download is needed, ask."""
        self.dictation.try_whisper_again()
        missing = self.workspace.session.missing if self.workspace else []
        if missing and self.preferences.may_download is None:
            size = sum(model.megabytes for model in missing) / 1000
            self.question.tell(
                f"Suggestions and dictation need a download of {size:.1f} GB from huggingface.co. "
                "Nothing that you say leaves this machine. You can teach meanwhile.",
                {
                    "Download": partial(self.allow_downloads, True),
                    "Not now": partial(self.allow_downloads, False),
                },
            )

    def allow_downloads(self, allowed: bool) -> None:
        self.question.tell("")
        self.preferences = replace(self.preferences, may_download=allowed)
        self._start_models()
        self.preferences.save()

    def _choose_project(self) -> None:
        if path := ask_to_open(self, "Open a project", "Projects (*.nlg)"):
            self.open_project(path)

    def _choose_source(self, *, new: bool, is_folder: bool = False) -> None:
        if path := ask_to_open(
            self, "Choose your bot's responses", None if is_folder else _SOURCES
        ):
            if new:
                self.close_project()
            self.preview(path.parent if path.name == "train.json" else path)

    def _create(self, source: Path, found: importing.Preview) -> bool:
        if path := ask_to_save(self, "Save the project", source.with_suffix(".nlg")):
            importing.require_other(path, [source])
            self.open_project(path, lambda: found)
        return path is not None

    def _merge(self, found: importing.Preview) -> bool:
        if workspace := self.workspace:
            session = workspace.session
            session.in_background(
                lambda project: importing.merge(project, found),
                lambda _: session.reload(),
            )
        return True

    def _save_log(self, session: WindowSession) -> None:
        if path := ask_to_save(
            self,
            "Save the log",
            session.project.path.with_name(f"{session.project.path.stem} log.csv"),
        ):
            write_log(session.project, path)

    def _inform(self, message: str) -> None:
        self.statusBar().showMessage(message, 8000)

    def _show_settings(self) -> None:
        self.dictation.cancel()
        self.dictation.arm(False)
        session = self.workspace.session if self.workspace else None
        SettingsDialog(self.preferences, session, self._save_preferences, self).open()

    def _save_preferences(self, preferences: Preferences) -> None:
        old, self.preferences = self.preferences, preferences
        self._apply_theme()
        preferences.save()  # The worker reads the choice of writer from there.
        if workspace := self.workspace:
            self.dictation.configure(preferences)
            if preferences.writer != old.writer:
                workspace.session.change_writer()
            if preferences.may_download:
                self.question.tell("")
            self._start_models()

    def _apply_theme(self) -> None:
        theme.apply(self.preferences.theme)
