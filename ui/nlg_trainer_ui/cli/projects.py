"""Commands that make or change a project."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nlg_trainer.errors import UserError
from nlg_trainer.generator.recipes import Architecture, Device, Recipe, RecipeName
from nlg_trainer_assets import DEMO
from nlg_trainer_ui.cli.terminal import Force, OnDevice, ProjectPath, counted, note, note_some, run

if TYPE_CHECKING:
    from nlg_trainer.exchange.importing import Preview

app = typer.Typer()

Sources = Annotated[
    list[Path],
    typer.Option("--from", help="A sheet, Rasa file, corpus, project, or `demo`. May be repeated."),
]
Values = Annotated[Path | None, typer.Option(help="A table with a column for each slot.")]
References = Annotated[
    Path | None, typer.Option(help="A sheet of sentences to score on, never trained on.")
]


@app.command()
def new(
    project: ProjectPath,
    sources: Sources,
    values: Values = None,
    references: References = None,
    templates_only: Annotated[
        bool, typer.Option("--templates-only", help="Drop a corpus's human sentences.")
    ] = False,
    preview: Annotated[
        bool, typer.Option("--preview", help="Show what was understood; make nothing.")
    ] = False,
    force: Force = False,
) -> None:
    """Make a project from templates or a corpus."""
    from nlg_trainer.exchange import importing
    from nlg_trainer.exchange.sources import read_sources
    from nlg_trainer.files import require_free

    if not (preview or force):
        require_free(project)
    found = importing.preview(
        read_sources(_paths(sources), values, references, templates_only=templates_only)
    )
    if preview:
        _describe(found)
        return
    importing.create(project, found, overwrite=force)
    note_some([problem.message for problem in found.problems], 5 if found.source.acts else 50)
    made = f"{counted(len(found.types), 'act type')} and {counted(len(found.rows), 'sentence')}"
    flagged = f" Flagged, and not learned from: {len(found.book.flags):,}." * bool(found.book.flags)
    note(f"Made {project}: {made}.{flagged}")


@app.command()
def add(
    project: ProjectPath, sources: Sources, values: Values = None, references: References = None
) -> None:
    """Merge more templates, or a colleague's project, into a project."""
    from nlg_trainer.exchange import importing
    from nlg_trainer.exchange.sources import read_sources
    from nlg_trainer.project.project import Project
    from nlg_trainer.teaching.publishing import up_to_date

    with Project.for_changes(project) as opened:
        source = read_sources(
            _paths(sources), values, references, known_slots=list(opened.values())
        )
        found = importing.preview(source, opened)
        importing.merge(opened, found)
        note_some([problem.message for problem in found.problems], 50)
        repeats = len(source.rows) - len(found.rows)
        note(f"Added {counted(len(found.rows), 'sentence')}. There already: {repeats:,}.")
        run("Learning", up_to_date(opened))


@app.command()
def train(
    project: ProjectPath,
    model: Annotated[
        Architecture | None, typer.Option(help="tally-lstm, or cc-lstm with the paper's recipe.")
    ] = None,
    recipe: RecipeName = RecipeName.DEFAULT,
    start_from: Annotated[Path | None, typer.Option(help="Adapt another project's model.")] = None,
    seed: int = 0,
    device: OnDevice = Device.AUTO,
) -> None:
    """Train on all that the project holds."""
    from nlg_trainer.project.project import Project

    with Project.for_changes(project) as opened:
        from nlg_trainer.teaching import updates

        parent = updates.model_of(start_from) if start_from else None
        chosen = Recipe.named(
            recipe, model or (parent.recipe.architecture if parent else None), seed
        )
        published = run("Training", updates.train(opened, chosen, device, parent))
        note(
            f"Trained {chosen.architecture} on {len(published.generator.book.entries):,} sentences."
        )


@app.command()
def teach(
    project: ProjectPath,
    file: Annotated[Path, typer.Argument(help="A sheet of act,text rows.")],
    device: OnDevice = Device.AUTO,
) -> None:
    """Add a sheet of phrasings, then fine-tune."""
    from nlg_trainer.exchange.importing import teach_sheet
    from nlg_trainer.project.project import Project
    from nlg_trainer.teaching.publishing import up_to_date

    with Project.for_changes(project) as opened:
        places, repeats = teach_sheet(opened, file)
        flags = run("Fine-tuning", up_to_date(opened, device, train=True)).book.flags
        flagged = [f"{where}: {flags[i]}" for i, where in places.items() if i in flags]
        for line in flagged:
            note(line)
        summary = f"Stored {counted(len(places), 'phrasing')}."
        if flagged:
            summary += f" Flagged, and not learned from until mended in Review: {len(flagged):,}."
        note(summary + f" There already: {repeats:,}." * bool(repeats))


@app.command()
def export(
    project: ProjectPath,
    file: Path,
    kind: Annotated[
        str | None,
        typer.Option(
            "--format", metavar="csv|xlsx|rasa|rnnlg|model", help="By default, from FILE's ending."
        ),
    ] = None,
    variants: Annotated[
        int, typer.Option(min=0, max=20, help="Generated sentences for each signature.")
    ] = 3,
    force: Force = False,
) -> None:
    """Write the sentences, or the model, for a bot to use."""
    from nlg_trainer.exchange import exporting
    from nlg_trainer.files import require_free
    from nlg_trainer.project.project import Project
    from nlg_trainer.teaching.publishing import up_to_date

    if kind is not None and kind not in list(exporting.Format):
        raise UserError(
            f"There is no format “{kind}”. Choose one of: {', '.join(exporting.Format)}."
        )
    chosen = exporting.Format(kind) if kind else exporting.Format.of(file)
    if not force:
        require_free(file)
    with Project(project) as opened:
        is_stale = opened.versions.current().revision != opened.revision
    with Project.for_changes(project) if is_stale else Project(project) as opened:
        generator = run("Preparing", up_to_date(opened))
        lines = (
            [] if chosen is exporting.Format.MODEL else exporting.lines(opened, generator, variants)
        )
        exporting.export(opened, generator, file, chosen, lines, overwrite=force)
    note(f"Wrote {file}.")


@app.command()
def log(project: ProjectPath, file: Path, force: Force = False) -> None:
    """Write the log of turns as CSV."""
    from nlg_trainer.project.project import Project
    from nlg_trainer.teaching.progress import Progress

    with Project(project) as opened:
        Progress(opened.turns()).save(file, overwrite=force)


@app.command()
def starter(file: Path, force: Force = False) -> None:
    """Write a sheet of example templates (.csv or .xlsx) to fill in."""
    from nlg_trainer.formats.sheets import write_starter

    write_starter(file, overwrite=force)


def _paths(sources: list[Path]) -> list[Path]:
    return [DEMO if str(path) == "demo" and not path.exists() else path for path in sources]


def _describe(found: "Preview") -> None:
    print("Act types:", ", ".join(f"{kind} ({count})" for kind, count in found.types.items()))
    print(
        "Slots:",
        ", ".join(f"{slot} ({'/'.join(sorted(kinds))})" for slot, kinds in found.slots.items()),
    )
    for act, text in found.examples(8):
        print(f"  {act}\n    {text}")
    for problem in found.problems:
        print(problem.message)
    if any(problem.blocks for problem in found.problems):
        raise typer.Exit(1)
