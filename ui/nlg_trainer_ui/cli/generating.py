"""Commands that use a project without changing it."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from nlg_trainer.errors import UserError
from nlg_trainer.generator.recipes import Device
from nlg_trainer_ui.cli.terminal import AsJson, OnDevice, ProjectPath, Variety, note, run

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
    """Say an act, or a file of them."""
    from nlg_trainer import Generator
    from nlg_trainer.formats.act_lists import read_acts
    from nlg_trainer.language.acts import parse_act

    if (act is None) == (acts is None):
        raise UserError("Give either an act or --acts FILE.")
    lines = read_acts(acts) if acts else [("", act or "", parse_act(act or ""))]
    generator, failures = Generator.load(project, device), 0
    for (where, given, _), parsed in zip(
        lines, generator.prepared([line[2] for line in lines]), strict=True
    ):
        result: dict[str, object] = {"act": given}
        try:
            result["utterances"] = utterances = generator.generate(parsed, top, variety)
        except UserError as error:
            if not acts:
                raise
            note(f"{where}: {error}")
            utterances, failures = [], failures + 1
            result |= {"utterances": [], "error": str(error)}
        if as_json:
            print(json.dumps(result, ensure_ascii=False))
        elif acts and top > 1:
            print(given, *utterances, sep="\n    ")
        else:
            print("\n".join(utterances))
    if failures:
        sys.exit(1)


@app.command()
def evaluate(
    project: ProjectPath,
    top: Annotated[int, typer.Option(min=1, max=100)] = 5,
    variety: Variety = 0.0,
    as_json: AsJson = False,
) -> None:
    """Score the generator and the templates on the held-out references."""
    from nlg_trainer import Generator
    from nlg_trainer.project.project import Project
    from nlg_trainer.teaching.evaluation import Evaluator

    with Project(project) as opened:
        if not (evaluator := Evaluator.of(opened)):
            raise UserError(
                f"{project} has no held-out references. Give some with `new --references`."
            )
        result = run("Scoring", evaluator.evaluate(Generator.of(opened), top, variety))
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
        typer.Option(help="A project whose other values must not be mistaken for the act's."),
    ] = None,
    whisper: Annotated[
        str | None, typer.Option(help="A size (tiny, base, small), a hub name, a file or a folder.")
    ] = None,
    language: str | None = None,
    device: OnDevice = Device.AUTO,
    as_json: AsJson = False,
) -> None:
    """Show what dictation makes of a recording."""
    from nlg_trainer.language.acts import Act, parse_act
    from nlg_trainer.preferences import Preferences
    from nlg_trainer.project.project import Project
    from nlg_trainer.speech.audio import read_audio

    parsed, samples, values = parse_act(act) if act else Act("say"), read_audio(audio), {}
    if project:
        with Project(project) as opened:
            values = opened.values()

    from nlg_trainer.speech.transcriber import Transcriber
    from nlg_trainer.speech.weights import locate

    preferences = Preferences.load()
    weights = locate(whisper or preferences.whisper)
    transcript = Transcriber(weights, language or preferences.language, device).transcribe(
        samples, parsed, values
    )
    if as_json:
        print(
            json.dumps({"text": transcript.text, "missing": transcript.missing}, ensure_ascii=False)
        )
        return
    print(transcript.text)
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
) -> None:
    """Answer a bot over HTTP: plain JSON at /generate, and Rasa's protocol at /nlg."""
    try:
        from nlg_trainer_ui.server import serve
    except ModuleNotFoundError as error:
        raise UserError(
            f"`serve` needs {error.name}. Install NLG Trainer with its [serve] extra."
        ) from error
    serve(project, host, port, variety)
