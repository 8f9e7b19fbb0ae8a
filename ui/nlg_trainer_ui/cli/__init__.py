"""The `nlg-trainer` command. Each command imports what it needs, so that `--help` is instant."""

import io
import logging
import sys
from pathlib import Path

import typer

from nlg_trainer.errors import UserError
from nlg_trainer_ui.cli import experiments, generating, outputs, projects, system

app = typer.Typer(
    help=(
        "Teach your bot to speak in your voice. "
        "With no command, or just a PROJECT, opens the window."
    ),
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for commands in (projects, outputs, generating, experiments, system):
    app.add_typer(commands.app)


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or arguments[0].lower().endswith(".nlg") or Path(arguments[0]).is_file():
        arguments = ["open", *arguments]
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")
    logging.basicConfig(format="%(message)s")
    try:
        app(arguments, prog_name="nlg-trainer")
    except UserError as error:
        print(" ".join(str(error).split()), file=sys.stderr)
        sys.exit(1)
