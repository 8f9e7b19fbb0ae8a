"""Commands for research: corpora, the simulated designer and the papers' figures."""

import json
from pathlib import Path
from typing import Annotated

import typer

from nlg_trainer.errors import UserError
from nlg_trainer.project.records import AUTO, Policy, Recipe, RecipeName, Settings
from nlg_trainer_ui.cli.terminal import AsJson, note, progress, run

app = typer.Typer()
corpus_app = typer.Typer(help="Public corpora.", rich_markup_mode=None)
app.add_typer(corpus_app, name="corpus")

Corpora = Annotated[
    Path | None,
    typer.Option(envvar="NLG_TRAINER_CORPORA", help="The folder that holds the corpora."),
]
_DEFAULTS = Settings()


@corpus_app.command()
def download(
    name: Annotated[str, typer.Argument(help="restaurant, hotel or laptop")],
    corpora: Corpora = None,
    mirror: Annotated[
        str | None, typer.Option(help="Another address for the RNNLG repository's files.")
    ] = None,
) -> None:
    """Fetch an RNNLG corpus, and print its folder."""
    from nlg_trainer.research import downloading

    print(
        run(
            "Downloading",
            downloading.download(name, _folder(corpora), mirror or downloading.REPOSITORY),
        )
    )
    note(downloading.CREDIT)


@app.command()
def simulate(
    corpus: Annotated[
        Path, typer.Argument(help="A corpus folder, or the name of a downloaded corpus.")
    ],
    policy: Policy = _DEFAULTS.policy,
    recipe: RecipeName = RecipeName.DEFAULT,
    model: Annotated[str, typer.Option(help="As for `train`.")] = AUTO,
    alpha: Annotated[
        float, typer.Option(min=0, max=1, help="0 minds only effort; 1, only learning.")
    ] = _DEFAULTS.alpha,
    wer: Annotated[
        float, typer.Option(min=0, max=100, help="Dictation's word error rate: 0.05, or 5 for 5%.")
    ] = 0.05,
    turns: Annotated[int, typer.Option(min=1, max=100_000)] = 100,
    seed: int = 0,
    split_211: Annotated[
        bool, typer.Option("--paper-split", help="Split the corpus 2:1:1, as Riou et al. do.")
    ] = False,
    corpora: Corpora = None,
    as_json: AsJson = False,
) -> None:
    """Run the teaching loop with a simulated designer."""
    from nlg_trainer.research import simulation
    from nlg_trainer.research.corpus import Corpus
    from nlg_trainer.writers.writer import checked

    data = Corpus.read(corpus if corpus.exists() else _folder(corpora) / corpus)
    chosen = checked(Recipe(model, recipe, seed))
    setup = simulation.Setup(policy, chosen, alpha, wer / 100 if wer >= 1 else wer, turns)
    with progress("Simulating") as report:
        points = list(simulation.points(data.resplit() if split_211 else data, setup, report))
    if as_json:
        print(json.dumps(points[-1]._asdict() | {"curve": [point._asdict() for point in points]}))
        return
    for row in (simulation.Point._fields, *points):
        print("".join(f"{cell:>10}" for cell in row))


@app.command()
def reproduce(
    experiment: Annotated[
        str,
        typer.Argument(
            help="riou-table-1, riou-figure-2, wen-figure-3, -4 or -5, policies, or adaptation"
        ),
    ],
    corpora: Corpora = None,
    out: Annotated[
        Path, typer.Option(help="Where runs, the CSV and the picture are saved.")
    ] = Path("results"),
    seeds: Annotated[int | None, typer.Option(min=1)] = None,
) -> None:
    """Redraw one of the papers' tables or figures. Resumes where it was stopped."""
    from nlg_trainer.research import results
    from nlg_trainer.research.catalogue import EXPERIMENTS

    if experiment not in EXPERIMENTS:
        raise UserError(
            f"There is no experiment “{experiment}”. Choose one of: {', '.join(EXPERIMENTS)}."
        )
    figure, make_runs, usual_seeds = EXPERIMENTS[experiment]
    runs = [
        one._replace(name=f"{one.name}-seed-{seed}")
        for seed in range(seeds or usual_seeds)
        for one in make_runs(_folder(corpora), seed)
    ]
    records = results.collect(runs, out / experiment, lambda name: note(f"Running {name}…"))
    results.write(results.averaged(records, figure.keys), figure, out / experiment)
    print((out / f"{experiment}.csv").read_text(encoding="utf-8-sig"), end="")


def _folder(corpora: Path | None) -> Path:
    from nlg_trainer.preferences import home

    return corpora or home() / "corpora"
