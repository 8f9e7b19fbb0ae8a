"""Runs and times the product's commands."""

import contextlib
import io
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from nlg_trainer_ui.cli import main

T = TypeVar("T")
RESULTS = Path("results")


def command(*arguments: object) -> str:
    """Run `nlg-trainer …` in this process, and return what it prints."""
    output = io.StringIO()
    with (
        contextlib.redirect_stdout(output),
        contextlib.redirect_stderr(io.StringIO()),
        contextlib.suppress(SystemExit),
    ):
        main([str(argument) for argument in arguments])
    return output.getvalue()


def timed(call: Callable[[], T]) -> tuple[T, float]:
    start = time.perf_counter()
    return call(), time.perf_counter() - start
