"""Checks what the app needs of its machine, and says how to mend what is missing."""

import ctypes
import os
import sys
from collections.abc import Iterator
from typing import NamedTuple

from nlg_trainer import hub
from nlg_trainer.checks.verdicts import Verdict
from nlg_trainer.errors import UserError
from nlg_trainer.jobs import finish
from nlg_trainer.preferences import Preferences
from nlg_trainer_assets import ADAPTERS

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
_PLAIN = "The opening time is nine."


class Finding(NamedTuple):
    subject: str
    is_fine: bool
    message: str


def examine() -> Iterator[Finding]:
    for subject, check in (
        ("Window", check_display),
        ("Microphone", _microphone),
        ("Whisper", _whisper),
        ("Writer", _writer),
        ("Judge", _judge),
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


def _judge() -> str:
    from nlg_trainer.checks.judge import Judge
    from nlg_trainer.devices import choose_device

    judge = Judge(hub.JUDGE.folder(), ADAPTERS / "judge", choose_device())
    same, opposite = finish(
        judge.read([(_PLAIN, "It opens at nine."), (_PLAIN, "It never opens.")])
    )
    if same.verdict is not Verdict.SAME or opposite.verdict is Verdict.SAME:
        raise UserError(
            f"It gives wrong answers. Delete {hub.JUDGE.folder()}, and download it again."
        )
    return "It loads, and tells a true sentence from a false one."


def _writer() -> str:
    from nlg_trainer.devices import choose_device
    from nlg_trainer.teaching.background.models import preferred_writer, pretrained_writer

    name, device = preferred_writer(), choose_device()
    if not finish(pretrained_writer(name, device).make_up_values({"city": "It is in {city}."}))[
        "city"
    ]:
        raise UserError(f"The writer “{name}” writes nothing. Choose another in Settings.")
    return f"The writer “{name}” loads, and writes."


def _gpu() -> str:
    import torch

    from nlg_trainer.devices import CPU, choose_device, fastest_dtype
    from nlg_trainer.writers.pretrained.tuning import fit

    device, kind = choose_device(), choose_device().type.upper()
    try:
        layer = torch.nn.Linear(64, 64).to(device, fastest_dtype(device))
        given = torch.ones(8, 64).to(layer.weight)
        before = layer(given).square().mean().item()
        finish(fit([*layer.parameters()], [lambda: layer(given).square().mean()] * 4, 0.01))
        if not layer(given).square().mean().item() < before:
            raise RuntimeError("training does not lower the loss")
    except RuntimeError as error:
        raise UserError(
            f"{kind} fails ({error}). Update its driver; until then the CPU is used."
        ) from error
    if device == CPU:
        advice = " For an NVIDIA card, install a CUDA build of PyTorch." * (not torch.version.cuda)
        return f"None found, so the CPU is used, which is enough.{advice}"
    return f"A step of training works on {kind}."
