"""Commands that use a project without changing it."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nlg_trainer.errors import UserError
from nlg_trainer.preferences import Device
from nlg_trainer_ui.cli.terminal import (
    AsJson,
    OnDevice,
    ProjectPath,
    Suggestions,
    Variety,
    follow,
    note,
    run,
    worker_on,
)

if TYPE_CHECKING:
    from nlg_trainer.acts.act import Act
    from nlg_trainer.project.project import Project
    from nlg_trainer.teaching.background.scheduler import Scheduler
    from nlg_trainer.wording.generator import Generator

app = typer.Typer()


@app.command()
def generate(
    project: ProjectPath,
    act: Annotated[
        str | None, typer.Argument(help="Such as \"inform(name='Blue Door';dogs=no)\".")
    ] = None,
    acts: Annotated[
        Path | None, typer.Option(help="A file with one act a line; - for standard input.")
    ] = None,
    top: Annotated[int, typer.Option(min=1, max=100, help="Utterances for each act, at most.")] = 1,
    variety: Variety = 0.0,
    device: OnDevice = Device.AUTO,
    as_json: AsJson = False,
) -> None:
    """Say an act, or a file of them, with suggestions among the utterances."""
    from nlg_trainer.acts.act import parse_act
    from nlg_trainer.formats.act_lists import read_acts
    from nlg_trainer.project.project import Project

    if (act is None) == (acts is None):
        raise UserError("Give either an act or --acts FILE.")
    lines = read_acts(acts) if acts else [("", act or "", parse_act(act or ""))]
    with Project(project) as opened:
        generator = _suggesting(opened, [line[2] for line in lines], top, variety, device)
    failures = unapproved = 0
    is_marked = sys.stdout.isatty() and not as_json  # A program that reads it gets the bare text.
    for where, given, parsed in lines:
        result: dict[str, object] = {}
        try:
            utterances = generator.shown(generator.book.read(parsed), top, variety)
        except UserError as error:
            if not acts:
                raise
            note(f"{where}: {error}")
            utterances, failures, result = [], failures + 1, {"error": str(error)}
        unapproved += sum(not utterance.status.ships for utterance in utterances)
        texts = [u.text + "  (suggested)" * (is_marked and not u.status.ships) for u in utterances]
        if as_json:
            said = {"act": given, "utterances": texts, "statuses": [u.status for u in utterances]}
            print(json.dumps(said | result, ensure_ascii=False))
        elif acts and top > 1:
            print(given, *texts, sep="\n    ")
        else:
            print("\n".join(texts))
    if unapproved and not (as_json or is_marked):
        note(f"Suggested, and not yet approved: {unapproved:,} of these. --json says which.")
    if failures:
        sys.exit(1)


@app.command()
def check(
    project: ProjectPath,
    file: Annotated[Path, typer.Argument(help="A sheet of act,text or response,text rows.")],
    device: OnDevice = Device.AUTO,
    as_json: AsJson = False,
) -> None:
    """Say whether each row means the same as its act's plain wording. Nothing is stored."""
    from nlg_trainer import hub
    from nlg_trainer.acts.sentences import Sentence
    from nlg_trainer.exchange.phrasings import read_phrasings
    from nlg_trainer.project.project import Project
    from nlg_trainer.teaching.background.models import Models
    from nlg_trainer.wording.phrasebook import Phrasebook

    with Project(project) as opened:
        rows = read_phrasings(file, opened, book := Phrasebook.of(opened))
    for row, act in rows:
        try:
            book.require_known(act)
        except UserError as error:
            raise UserError(f"{row.where}: {error}") from error
    if not book.is_english:
        note("The project is not in English, so only the literal checks are made.")
    elif not hub.JUDGE.find():
        run(f"Downloading the judge ({hub.JUDGE.megabytes} MB)", hub.JUDGE.downloading())
    sentences = [Sentence.of(act, row.text, is_english=book.is_english) for row, act in rows]
    rulings = run("Checking", Models(device).judge(project, sentences))
    for (row, _), (verdict, reason, *_) in zip(rows, rulings, strict=True):
        found = {"row": row.number, "verdict": verdict, "reason": reason}
        plain = f"{row.where}: {verdict}. {' '.join(reason.split())}".strip()
        print(json.dumps(found, ensure_ascii=False) if as_json else plain)


@app.command()
def evaluate(
    project: ProjectPath,
    top: Annotated[int, typer.Option(min=1, max=100)] = 5,
    variety: Variety = 0.0,
    as_json: AsJson = False,
) -> None:
    """Score the generator, with its suggestions, and the templates on the held-out references."""
    from nlg_trainer.project.project import Project
    from nlg_trainer.teaching.evaluation import Evaluator

    with Project(project) as opened:
        if not (evaluator := Evaluator.of(opened)):
            raise UserError(
                f"{project} has no held-out references. Give some with `new --references`."
            )
        generator = _suggesting(opened, evaluator.acts, top, variety, Device.AUTO)
    result = evaluator.evaluate(generator, top, variety)
    if as_json:
        unseen = result.unseen and result.unseen._asdict()
        print(
            json.dumps(
                result.generator._asdict()
                | {"templates": result.templates._asdict(), "unseen": unseen}
            )
        )
        return
    print(
        f"{'':20}{'BLEU':>7}{'slot errors %':>15}{'per act':>9}"
        f"{'patterns':>10}{'distinct n-grams %':>20}"
    )
    for name, s in zip(("generator", "templates", "unseen signatures"), result, strict=True):
        if s:
            print(
                f"{name:20}{s.bleu:7.2f}{s.err:15.2f}{s.per_act:9.2f}{s.patterns:10}{s.distinct_ngrams:20.1f}"
            )


@app.command()
def transcribe(
    audio: Annotated[Path, typer.Argument(help="A WAV, FLAC, OGG or MP3 file.")],
    act: Annotated[str | None, typer.Option(help="The act that the recording phrases.")] = None,
    project: Annotated[
        Path | None,
        typer.Option(help="A project, for its own words, and its slots' other values."),
    ] = None,
    whisper: Annotated[
        str | None, typer.Option(help="A size (tiny, base, small), a hub name, a file or a folder.")
    ] = None,
    language: str | None = None,
    device: OnDevice = Device.AUTO,
    as_json: AsJson = False,
) -> None:
    """Show what dictation makes of a recording."""
    from nlg_trainer.acts.act import Act, parse_act
    from nlg_trainer.preferences import Preferences
    from nlg_trainer.project.project import Project
    from nlg_trainer.speech.audio import read_audio
    from nlg_trainer.speech.transcript import Mark
    from nlg_trainer.teaching.expecting import expected
    from nlg_trainer.wording.phrasebook import Phrasebook

    parsed, samples, book = parse_act(act) if act else Act("say"), read_audio(audio), Phrasebook()
    if project:
        with Project(project) as opened:
            book = Phrasebook.of(opened)

    from nlg_trainer.speech.transcriber import Transcriber
    from nlg_trainer.speech.weights import locate

    preferences = Preferences.load()
    weights = locate(whisper or preferences.whisper)
    transcript = Transcriber(weights, language or preferences.language, device).transcribe(
        samples, expected(parsed, book)
    )
    if as_json:
        repairs = (marked for marked in transcript.marks if marked.mark is Mark.REPAIRED)
        found = {
            "text": transcript.text,
            "missing": transcript.missing,
            "respelt": [
                {"heard": r.heard, "as": transcript.text[r.start : r.end]} for r in repairs
            ],
            "unheard": [[round(s, 1) for s in stretch] for stretch in transcript.unheard],
        }
        print(json.dumps(found, ensure_ascii=False))
        return
    print(transcript.text)
    if transcript.warning:
        note(transcript.warning)
    if transcript.missing:
        note(f"Not heard: {', '.join(transcript.missing)}")


@app.command()
def serve(
    project: ProjectPath,
    host: Annotated[
        str, typer.Option(help="Anything but the default lets other machines in.")
    ] = "127.0.0.1",
    port: int = 5056,
    variety: Variety = 0.0,
    suggestions: Suggestions = False,
) -> None:
    """Answer a bot over HTTP: plain JSON at /generate, and Rasa's protocol at /nlg."""
    try:
        from nlg_trainer_ui.server import serve
    except ModuleNotFoundError as error:
        raise UserError(
            f"`serve` needs {error.name}. Install NLG Trainer with its [serve] extra."
        ) from error
    serve(project, host, port, variety, suggestions=suggestions)


def _suggesting(
    project: "Project", acts: "Sequence[Act]", top: int, variety: float, device: Device
) -> "Generator":
    from nlg_trainer.teaching.background.on_demand import suggest
    from nlg_trainer.wording.generator import Generator
    from nlg_trainer.wording.phrasebook import Phrasebook

    def wait(scheduler: "Scheduler") -> None:
        follow(scheduler)
        if scheduler.why_no_suggestions:
            note(scheduler.why_no_suggestions)

    generator = Generator(book := Phrasebook.of(project), suggestions=True)
    suggest(project, generator, map(book.read, acts), top, variety, worker_on(device), wait)
    return generator
