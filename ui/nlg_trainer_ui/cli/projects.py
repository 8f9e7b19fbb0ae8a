"""Commands that make or change a project."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nlg_trainer.errors import UserError
from nlg_trainer.preferences import Device
from nlg_trainer.project.records import AUTO, Recipe, RecipeName
from nlg_trainer_assets import DEMO
from nlg_trainer_ui.cli.terminal import (
    Force,
    OnDevice,
    ProjectPath,
    counted,
    follow,
    note,
    note_some,
    worker_on,
)

if TYPE_CHECKING:
    from nlg_trainer.exchange.importing import Preview
    from nlg_trainer.teaching.session import Session

app = typer.Typer()

Sources = Annotated[
    list[Path],
    typer.Option(
        "--from",
        help="A sheet, Rasa domain, Dialogflow agent, corpus, project, or `demo`. May be repeated.",
    ),
]
Values = Annotated[Path | None, typer.Option(help="A table with a column for each slot.")]
NameColumn = Annotated[str, typer.Option(help="The header of a sheet's column of names.")]
TextColumn = Annotated[str, typer.Option(help="The header of a sheet's column of copy.")]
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
    language: Annotated[
        str, typer.Option(help="A code such as en or de. By default it is told from the text.")
    ] = "",
    name_column: NameColumn = "",
    text_column: TextColumn = "",
    force: Force = False,
) -> None:
    """Make a project from a bot's responses, or a corpus."""
    from nlg_trainer.exchange import importing
    from nlg_trainer.exchange.sources import read_sources
    from nlg_trainer.files import require_free
    from nlg_trainer.formats.columns import Choice

    if not (preview or force):
        require_free(project)
    if not preview:
        importing.require_other(project, sources)
    source = read_sources(
        _paths(sources),
        values,
        references,
        templates_only=templates_only,
        columns=Choice(name_column, text_column),
    )
    source.language = language.strip().lower()[:2]
    found = importing.preview(source)
    if preview:
        _describe(found)
        return
    importing.create(project, found, overwrite=force)
    note_some([problem.message for problem in found.problems], 5 if found.source.acts else 50)
    made = (
        f"{counted(len(found.types), 'act type')} and {counted(len(found.sentences), 'sentence')}"
    )
    flagged = f" Flagged, and not learned from: {found.flagged:,}." * bool(found.flagged)
    note(f"Made {project}: {made}.{flagged}")
    if not found.book.is_english:
        note("Suggestions are off, because it is not in English. If it is, pass --language en.")
    elif waiting := sum(not sentence.is_settled for sentence in found.sentences):
        _judge_new(project, waiting)


def _judge_new(project: Path, waiting: int) -> None:
    """Until it is judged, a phrasing is used for any values."""
    from nlg_trainer.project.project import Project
    from nlg_trainer.teaching.background.scheduler import JUDGED_AT_ONCE
    from nlg_trainer.teaching.session import Session

    if waiting <= JUDGED_AT_ONCE:
        with Project.for_changes(project) as opened:
            follow(scheduler := Session(opened, worker_on(Device.AUTO)).scheduler)
        if not scheduler.problems:
            return
    note(f"Run `train` before you export, to check {counted(waiting, 'phrasing')}.")


@app.command()
def add(
    project: ProjectPath,
    sources: Sources,
    values: Values = None,
    references: References = None,
    name_column: NameColumn = "",
    text_column: TextColumn = "",
) -> None:
    """Merge in more responses, or a colleague's edited sheet or project."""
    from nlg_trainer.exchange import importing
    from nlg_trainer.exchange.sources import read_sources
    from nlg_trainer.formats.columns import Choice
    from nlg_trainer.project.project import Project
    from nlg_trainer.teaching.session import Session

    with Project.for_changes(project) as opened:
        columns = Choice(name_column, text_column)
        source = read_sources(_paths(sources), values, references, columns=columns, into=opened)
        found = importing.preview(source, opened)
        importing.merge(opened, found)
        note_some([problem.message for problem in found.problems], 50)
        counts = {
            "Replaced or removed": len(found.edited),
            "Rejected": len(found.rejections),
            "There already, or passed over": len(source.rows) - len(found.sentences),
        }
        more = "".join(f" {what}: {count:,}." for what, count in counts.items() if count)
        note(f"Added {counted(len(found.sentences), 'sentence')}.{more}")
        session = Session(opened, worker_on(Device.AUTO))
        if session.scheduler.version.trained:
            session.learn_now()
            _learn(session)
        follow(session.scheduler)  # The new phrasings are judged in any case.


@app.command()
def train(
    project: ProjectPath,
    model: Annotated[
        str,
        typer.Option(
            help="auto, small, large, a model's folder, or an LSTM: "
            "tally-lstm, cc-lstm, sc-lstm, deep-sc-lstm or enc-dec."
        ),
    ] = AUTO,
    recipe: RecipeName = RecipeName.DEFAULT,
    start_from: Annotated[Path | None, typer.Option(help="Adapt another project's model.")] = None,
    seed: int = 0,
    device: OnDevice = Device.AUTO,
) -> None:
    """Choose a project's writer, download it if need be, and train it on all the sentences."""
    from nlg_trainer.project.project import Project
    from nlg_trainer.teaching.session import Session
    from nlg_trainer.writers.writer import architecture, checked

    if start_from and model == AUTO:
        with Project(start_from) as parent:
            model = architecture(parent) or parent.recipe.writer
    chosen = checked(Recipe(model, recipe, seed))
    with Project.for_changes(project) as opened:
        session, earlier = Session(opened, worker_on(device)), opened.recipe
        session.set_recipe(chosen)
        try:
            _download(session)
            session.scheduler.train(afresh=True, parent=start_from)
            _learn(session)
        except UserError:
            session.set_recipe(earlier)
            raise
        if not session.scheduler.why_no_suggestions:
            writer = architecture(opened) or "the writer"
            examples = sum(map(session.book.is_example, session.book.sentences.values()))
            note(f"Trained {writer} on the templates and {counted(examples, 'other sentence')}.")


@app.command()
def teach(
    project: ProjectPath,
    file: Annotated[Path, typer.Argument(help="A sheet of act,text or response,text rows.")],
    name_column: NameColumn = "",
    text_column: TextColumn = "",
    device: OnDevice = Device.AUTO,
) -> None:
    """Add a sheet of phrasings, check them, fine-tune, and write suggestions."""
    from nlg_trainer.exchange.phrasings import read_phrasings, untaught
    from nlg_trainer.formats.columns import Choice
    from nlg_trainer.project.project import Project
    from nlg_trainer.teaching.session import Session

    with Project.for_changes(project) as opened:
        session = Session(opened, worker_on(device))
        rows = read_phrasings(file, opened, session.book, Choice(name_column, text_column))
        fresh = untaught(rows, opened)
        turns = session.teach([(act, row.text) for row, act in fresh])
        repeats = len(rows) - len(fresh)
        note(
            f"Stored {counted(len(fresh), 'phrasing')}."
            + f" There already: {repeats:,}." * bool(repeats)
        )
        _download(session)
        session.learn_now()
        _learn(session)
        stored = [session.book.sentences[turn.sentence or 0] for turn in turns]
        for (row, _), sentence in zip(fresh, stored, strict=True):
            if not sentence.status.ships:
                note(f"{row.where}: Flagged. {sentence.reason}")
            elif sentence.reason:
                fate = "Kept to its own values" if sentence.reach else "Used as it is"
                note(f"{row.where}: {fate}. {sentence.reason}")
        if flagged := sum(not sentence.status.ships for sentence in stored):
            note(f"Flagged, and not used until mended or overruled in Responses: {flagged:,}.")


def _download(session: "Session") -> None:
    session.find_missing()
    session.scheduler.worker.poll()
    for model in session.missing:
        note(f"{model.repository} is needed: {model.megabytes:,} MB.")
    session.scheduler.download(session.missing)
    follow(session.scheduler)


def _learn(session: "Session") -> None:
    follow(session.scheduler)
    session.want_responses()
    follow(session.scheduler)
    if why := session.scheduler.why_no_suggestions:
        note(why)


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
