"""The one table of commands: their names and keys, for menus, buttons and the shortcut sheet."""

from enum import Enum

from PySide6.QtGui import QKeySequence


class Command(Enum):
    NEW = ("File", "New project…", "Ctrl+N")
    NEW_FROM_FOLDER = ("File", "New project from a folder…", "Ctrl+Shift+N")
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
    VALUES = ("Teach", "Edit the sample values…", "Ctrl+J")
    IMPOSSIBLE = ("Teach", "This act makes no sense", "Ctrl+K")
    VOUCH = ("Teach", "Use the phrasing anyway", "Ctrl+Shift+G")
    REACH = ("Teach", "Keep the phrasing to its values, or use it for any", "Ctrl+G")
    UNDO = ("Teach", "Undo", "Ctrl+Z")
    LEARN = ("Teach", "Learn now", "Ctrl+T")

    SHOW_TEACH = ("View", "Teach", "Ctrl+1")
    SHOW_REVIEW = ("View", "Quick review", "Ctrl+2")
    SHOW_RESPONSES = ("View", "Responses", "Ctrl+3")
    SHOW_TRY = ("View", "Try", "Ctrl+4")
    SHOW_PROGRESS = ("View", "Progress", "Ctrl+5")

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


class ReviewKey(Enum):
    """The quick review's keys: a label, the key as it is shown, and as Qt knows it."""

    APPROVE = ("Approve", "Enter", "Return", "Enter", "A")
    NEXT = ("Another", "→", "Right", "N")
    EDIT = ("Edit", "E", "E")
    DICTATE = ("Say it", "Space", "Space")
    REJECT = ("Reject", "R", "R", "Del")

    def __init__(self, label: str, hint: str, *keys: str) -> None:
        self.label, self.hint, self.keys = label, hint, keys
        self.caption = f"{label}   {hint}"


# These work in the answer field, and so are in no menu.
FIELD_KEYS = {
    "Enter": "Send your sentence, or stop recording",
    "Shift+Enter": "Start a new line",
    "Space": "Record, while the field is empty",
    "Tab": "Complete a value of the act",
    "Esc": "Drop the take being recorded",
}
