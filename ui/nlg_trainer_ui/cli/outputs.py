"""Commands that write a file for use elsewhere."""

from pathlib import Path
from typing import Annotated

import typer

from nlg_trainer.errors import UserError
from nlg_trainer_ui.cli.terminal import Force, ProjectPath, Suggestions, note, note_some

app = typer.Typer()


@app.command()
def export(
    project: ProjectPath,
    file: Annotated[Path, typer.Argument(help="A file; or, for a bot, a folder or a zip.")],
    kind: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="csv|xlsx|rasa|dialogflow|rnnlg|model",
            help="By default, from FILE's ending.",
        ),
    ] = None,
    variants: Annotated[
        int, typer.Option(min=0, max=20, help="With --suggestions: how many for each response.")
    ] = 3,
    suggestions: Suggestions = False,
    replace_originals: Annotated[
        bool,
        typer.Option(
            "--replace-originals", help="Leave out the templates of what is in your voice."
        ),
    ] = False,
    force: Force = False,
) -> None:
    """Write the templates, and what the designer wrote or approved, for a bot to use."""
    from nlg_trainer.exchange import exporting
    from nlg_trainer.project.project import Project

    if kind is not None and kind not in list(exporting.Format):
        raise UserError(
            f"There is no format “{kind}”. Choose one of: {', '.join(exporting.Format)}."
        )
    with Project(project) as opened:
        chosen = exporting.Format(kind) if kind else exporting.Format.of(file, opened)
        lines = exporting.lines(opened, variants * suggestions, replace_originals=replace_originals)
        left_out = exporting.export(opened, file, chosen, lines, overwrite=force)
    note_some([f"Left out, as the format can't hold it: {line.text}" for line in left_out], 20)
    note(f"Wrote {file}.")


@app.command()
def log(project: ProjectPath, file: Path, force: Force = False) -> None:
    """Write the log of turns as CSV."""
    from nlg_trainer.exchange.logs import write_log
    from nlg_trainer.project.project import Project

    with Project(project) as opened:
        write_log(opened, file, overwrite=force)


@app.command()
def starter(file: Path, force: Force = False) -> None:
    """Write a sheet of example templates (.csv or .xlsx) to fill in."""
    from nlg_trainer.formats.sheets import write_starter

    write_starter(file, overwrite=force)
