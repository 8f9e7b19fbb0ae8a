"""An open project's screens, with how far along the bot is, and what the models are doing."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QButtonGroup, QProgressBar, QStackedWidget, QWidget

from nlg_trainer_ui.desktop.dictation import WindowDictation
from nlg_trainer_ui.desktop.screens.progress import ProgressScreen
from nlg_trainer_ui.desktop.screens.responses import ResponsesScreen
from nlg_trainer_ui.desktop.screens.teach import TeachScreen
from nlg_trainer_ui.desktop.screens.try_out import TryScreen
from nlg_trainer_ui.desktop.session import WindowSession
from nlg_trainer_ui.desktop.shortcuts import Command
from nlg_trainer_ui.desktop.widgets.parts import STRETCH, button, column, label, lay_out, named, row


class Workspace(QWidget):
    def __init__(
        self, session: WindowSession, dictation: WindowDictation, run: Callable[[Command], object]
    ) -> None:
        super().__init__()
        self.session, self.teach = session, TeachScreen(session, dictation, run)
        # The other screens are built when first shown, so that teaching can start sooner.
        self._makers: dict[Command, Callable[[], QWidget]] = {
            Command.SHOW_TEACH: lambda: self.teach,
            Command.SHOW_REVIEW: lambda: self.teach,
            Command.SHOW_RESPONSES: lambda: ResponsesScreen(session, self.teach.pick_up),
            Command.SHOW_TRY: lambda: TryScreen(session, self.teach.pick_up),
            Command.SHOW_PROGRESS: lambda: ProgressScreen(session),
        }
        self._screens: dict[Command, QWidget] = {}
        self._stack, group = QStackedWidget(), QButtonGroup(self)
        self._tabs = {
            c: button(c.label, partial(self.show_screen, c), "page", c.hint) for c in self._makers
        }
        for tab in self._tabs.values():
            tab.setCheckable(True)
            tab.setMinimumWidth(96)
            group.addButton(tab)
        self.status, self._bar = (
            label(role="muted"),
            named(QProgressBar(textVisible=False), "The models' progress"),
        )
        self.status.setAccessibleName("What the models are doing")
        self._bar.setFixedWidth(90)
        actions = (
            button(c.label, partial(run, c), tip=c.hint) for c in (Command.SETTINGS, Command.EXPORT)
        )
        self.tally = named(label(role="heading"), "How far along the bot is")
        top = row(*self._tabs.values(), STRETCH, self.tally, STRETCH, *actions)
        bottom = row(self.status, self._bar, STRETCH)
        lay_out(self, column(top, self._stack, bottom, grow=self._stack), 10)
        session.changed.activity.connect(self._show_status)
        session.changed.wordings.connect(self._show_tally)
        session.changed.log.connect(self._show_tally)
        self._show_tally()
        self.show_screen(self._loop)

    @property
    def current(self) -> QWidget | None:
        return self._stack.currentWidget()

    @property
    def commands(self) -> dict[Command, Callable[[], object]]:
        """What can be done now."""
        own = {command: partial(self.show_screen, command) for command in self._makers}
        return {
            Command.LEARN: self.session.learn_now,
            **own,
            **getattr(self.current, "commands", {}),
        }

    def show_screen(self, command: Command) -> None:
        if command in (Command.SHOW_TEACH, Command.SHOW_REVIEW):
            self.teach.set_reviewing(command is Command.SHOW_REVIEW)
            command = self._loop
        if command not in self._screens:
            self._screens[command] = self._makers[command]()
        if self._stack.indexOf(self._screens[command]) < 0:
            self._stack.addWidget(self._screens[command])
        self._stack.setCurrentWidget(self._screens[command])
        self._tabs[command].setChecked(True)

    @property
    def _loop(self) -> Command:
        return Command.SHOW_REVIEW if self.session.lesson.is_reviewing else Command.SHOW_TEACH

    def _show_tally(self) -> None:
        responses = self.session.lesson.responses
        done, total = len(responses.done()), len(responses.acts)
        noun, verb = "response" + "s" * (total != 1), "is" if done == 1 else "are"
        self.tally.setText(f"{done:,} of {total:,} {noun} {verb} in your voice")

    def _show_status(self) -> None:
        session, scheduler = self.session, self.session.scheduler
        self._bar.setVisible(scheduler.activity is not None)
        if activity := scheduler.activity:
            self._bar.setValue(round(100 * scheduler.progress[activity]))
            self.status.setText(f"{activity}…")
        elif scheduler.why_no_suggestions:
            self.status.setText("No suggestions")
        else:
            learned = scheduler.version.phrasings
            known = f"Learned from {learned:,} phrasing{'s' * (learned != 1)}"
            known = known if learned else "Speaks from its templates"
            self.status.setText(f"{known} · learns again after {session.until_update} more")
