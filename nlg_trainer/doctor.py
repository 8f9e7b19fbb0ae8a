"""Checks what the app needs of its machine, and says how to mend what is missing."""

import ctypes
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from nlg_trainer import hub
from nlg_trainer.errors import UserError
from nlg_trainer.preferences import Preferences

# What Qt needs on Linux, and the Debian package that has it. Qt itself blames the first for any.
QT_LIBRARIES = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libfontconfig.so.1": "libfontconfig1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libglib-2.0.so.0": "libglib2.0-0",
}


class Finding(NamedTuple):
    subject: str
    is_fine: bool
    message: str


def examine() -> Iterator[Finding]:
    for subject, check in (
        ("Window", check_display),
        ("Microphone", _microphone),
        ("Whisper", _whisper),
        ("Writer and judge", _language_models),
        ("GPU", _gpu),
    ):
        try:
            yield Finding(subject, True, check())
        except UserError as error:
            yield Finding(subject, False, str(error))


def check_display() -> str:
    """Qt aborts the process when it can't start, so this has to be known before."""
    if sys.platform != "linux":
        return "Qt needs no other libraries on this system."
    platform = os.environ.get("QT_QPA_PLATFORM") or (
        "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    )
    needed = {
        name: package
        for name, package in QT_LIBRARIES.items()
        if platform == "xcb" or "xcb" not in name
    }
    if missing := [package for name, package in needed.items() if not _loads(name)]:
        raise UserError(
            f"Qt lacks some libraries. On Debian or Ubuntu: sudo apt install {' '.join(missing)}"
        )
    if platform == "xcb" and not os.environ.get("DISPLAY"):
        raise UserError(
            "There is no display for the window. "
            "Run this on a desktop, or see --help for the commands."
        )
    return "Qt's libraries and a display are there."


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _microphone() -> str:
    from nlg_trainer.speech.microphone import microphones, require_microphone

    require_microphone()
    return f"Found: {', '.join(microphones())}."


def _whisper() -> str:
    from nlg_trainer.speech import weights

    name = Preferences.load().whisper
    try:
        path = weights.locate(name, download=False)
    except UserError as error:
        raise UserError(
            f"The model “{name}” is not on this machine. "
            "Open the window once while online, or choose a local file in Settings."
        ) from error
    weights.load(path)
    return f"The model “{name}” is on this machine, and loads."


def _language_models() -> str:
    writers = [name for name, model in hub.WRITERS.items() if model.find()]
    writers += [name for name in [Preferences.load().writer] if Path(name, "config.json").is_file()]
    if not (writers and hub.JUDGE.find()):
        raise UserError(
            "They are not on this machine. Run `train` on a project while online, "
            "or let the window download them."
        )
    return f"The judge is on this machine, and these writers: {', '.join(writers)}."


def _gpu() -> str:
    import torch

    from nlg_trainer.devices import CPU, choose_device

    device = choose_device()
    if device == CPU:
        advice = (
            "" if torch.version.cuda else " For an NVIDIA card, install a CUDA build of PyTorch."
        )
        return f"None found, so the CPU is used, which is enough.{advice}"
    try:
        torch.ones(1, device=device).item()
    except RuntimeError as error:
        raise UserError(
            f"{device.type.upper()} fails ({error}). Update its driver; until then the CPU is used."
        ) from error
    return f"{torch.cuda.get_device_name() if device.type == 'cuda' else 'Apple MPS'} works."
