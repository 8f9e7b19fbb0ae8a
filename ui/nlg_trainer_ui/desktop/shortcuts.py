"""The one table of commands: their names and keys, for menus, buttons and the shortcut sheet."""

from enum import Enum

from PySide6.QtGui import QKeySequence


class Command(Enum):
    NEW = ("File", "New project…", "Ctrl+N")
    OPEN = ("File", "Open…", "Ctrl+O")
    ADD = ("File", "Add from a file…", "Ctrl+I")
    EXPORT = ("File", "Export…", "Ctrl+Shift+E")
    SAVE_LOG = ("File", "Save the log as CSV…", "Ctrl+Shift+S")
    SETTINGS = ("File", "Settings…", "Ctrl+,")
    CLOSE = ("File", "Close project", "Ctrl+W")
    QUIT = ("File", "Quit", "Ctrl+Q")

    RECORD = ("Teach", "Record, stop or retake", "Ctrl+R")
    PLAY = ("Teach", "Play the take", "Ctrl+L")
    ACCEPT = ("Teach", "Approve the utterance", "Ctrl+Return")
    EDIT = ("Teach", "Edit the utterance", "Ctrl+E")
    OTHERS = ("Teach", "Other wordings…", "Ctrl+D")
    PASS = ("Teach", "Pass", "Ctrl+P")
    VOUCH = ("Teach", "Use the phrasing anyway", "Ctrl+Shift+U")
    REACH = ("Teach", "Keep the phrasing to its values, or use it for any", "Ctrl+G")
    UNDO = ("Teach", "Undo", "Ctrl+Z")
    LEARN = ("Teach", "Learn now", "Ctrl+T")

    SHOW_TEACH = ("View", "Teach", "Ctrl+1")
    SHOW_REVIEW = ("View", "Review", "Ctrl+2")
    SHOW_TRY = ("View", "Try", "Ctrl+3")
    SHOW_PROGRESS = ("View", "Progress", "Ctrl+4")

    SHORTCUTS = ("Help", "Keyboard shortcuts", "F1")

    def __init__(self, menu: str, label: str, keys: str) -> None:
        self.menu, self.label, self.keys = menu, label, keys

    def caption(self, text: str) -> str:
        """For a button that shows its key."""
        return f"{text}   {self.hint}"

    @property
    def hint(self) -> str:
        """The keys as this system writes them."""
        return (
            QKeySequence(self.keys)
            .toString(QKeySequence.SequenceFormat.NativeText)
            .replace("Return", "Enter")
        )


# These work in the answer field, and so are in no menu.
FIELD_KEYS = {
    "Enter": "Send your sentence, or stop recording",
    "Shift+Enter": "Start a new line",
    "Space": "Record, while the field is empty",
    "Tab": "Complete a value of the act",
    "Esc": "Drop the take being recorded",
}
