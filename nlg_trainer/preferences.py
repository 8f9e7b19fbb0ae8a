"""The settings that belong to a person and their machine, rather than to a project."""

import os
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

import msgspec
import platformdirs

from nlg_trainer.files import replacing


class TalkMode(StrEnum):
    TOGGLE = "toggle"
    HOLD = "hold"
    HANDS_FREE = "hands-free"


class Device(StrEnum):
    AUTO = "auto"
    CPU = "cpu"
    CUDA = "cuda"
    MPS = "mps"


class Theme(StrEnum):
    SYSTEM = "system"
    LIGHT = "light"
    DARK = "dark"


def home() -> Path:
    """Holds the preferences, the log file, the demo project and downloaded corpora."""
    folder = Path(
        os.environ.get("NLG_TRAINER_HOME") or platformdirs.user_data_dir("nlg-trainer", False)
    )
    folder.mkdir(parents=True, exist_ok=True)
    return folder


class Preferences(msgspec.Struct, frozen=True):
    writer: str = "auto"  # What a project's `auto` means here: also `small`, `large` or a folder.
    may_download: bool | None = None  # None until the window has asked.
    whisper: str = "small"  # A size, a name on the Hugging Face hub, or a local file or folder.
    language: str = "en"
    microphone: str = ""  # By name, since indices change; empty for the system's default.
    talk_mode: TalkMode = TalkMode.TOGGLE
    keep_recordings: bool = False
    theme: Theme = Theme.SYSTEM
    recent: tuple[str, ...] = ()

    @classmethod
    def load(cls) -> "Preferences":
        with suppress(OSError, msgspec.MsgspecError):
            return msgspec.json.decode((home() / "preferences.json").read_bytes(), type=cls)
        return cls()

    def save(self) -> None:
        with replacing(home() / "preferences.json") as scratch:
            scratch.write_bytes(msgspec.json.format(msgspec.json.encode(self)))
