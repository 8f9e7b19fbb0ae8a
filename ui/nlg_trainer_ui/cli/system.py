"""Commands that open the window, and check the machine."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command("open")
def open_window(
    project: Annotated[Path | None, typer.Argument(help="A .nlg file.")] = None,
) -> None:
    """Open the window. This is what happens with no command."""
    from nlg_trainer.doctor import check_display

    check_display()
    from nlg_trainer_ui.desktop.app import run

    raise typer.Exit(run(project))


@app.command()
def doctor() -> None:
    """Check Qt, the microphone, the models and the GPU."""
    from nlg_trainer.doctor import examine

    is_well = True
    for subject, is_fine, message in examine():
        print(f"{'ok' if is_fine else 'MEND':5}{subject}: {message}", flush=True)
        is_well &= is_fine
    raise typer.Exit(0 if is_well else 1)
