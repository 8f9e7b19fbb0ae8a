"""Reads whatever a project can be made from, choosing the reader by the kind of file."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from nlg_trainer.acts.sentences import Origin
from nlg_trainer.errors import UserError
from nlg_trainer.exchange import copies, rewriting
from nlg_trainer.formats import rnnlg, sheets, tables
from nlg_trainer.formats.bots.bot import TAKEN_BACK, Bot
from nlg_trainer.formats.bots.known import read_bot
from nlg_trainer.formats.columns import Choice
from nlg_trainer.formats.source import HeldOut, Row, Source, slots_of
from nlg_trainer.formats.values import read_values
from nlg_trainer.project.project import Project

SUFFIXES = (*tables.SUFFIXES, ".yml", ".yaml", ".zip", ".json", ".nlg")


def read_sources(
    paths: Sequence[Path],
    values: Path | None = None,
    references: Path | None = None,
    *,
    templates_only: bool = False,
    columns: Choice = Choice(),  # noqa: B008
    into: Project | None = None,
) -> Source:
    """Several sources are pooled. Rows that can't be read stay in, for `preview` to report."""
    found = [_read(path, columns, into) for path in paths]
    source = _of_bots([one for one in found if isinstance(one, Bot)], into)
    for one in (one for one in found if isinstance(one, Source)):
        stored = into.bot_formats if into else []  # Another project's copy may lack texts.
        one.bots = {name: bot for name, bot in one.bots.items() if name not in stored}
        source.add(one)
    if not source.rows:
        advice = f"{paths[0].name} has no responses with text. Choose the file that holds them."
        raise UserError(next(iter(source.notes), advice))
    if values:
        source.add(read_values(values, {*(into.values() if into else ()), *slots_of(source.rows)}))
    if references:
        source.held_out += _references(references)
    if templates_only:
        source.rows = [row for row in source.rows if row.origin is not Origin.CORPUS]
        source.held_out = [
            r._replace(text="") if r.split == "valid" else r for r in source.held_out
        ]
        if not source.rows:
            raise UserError(
                "The source has human sentences but no templates. Leave out --templates-only."
            )
    return source


def _read(path: Path, columns: Choice, into: Project | None) -> Source | Bot:
    suffix = path.suffix.lower()
    if not path.exists():
        raise UserError(f"There is no file or folder {path}. Check the name.")
    if path.is_dir():
        return _read_folder(path, columns)
    if suffix in tables.SUFFIXES:
        return sheets.read_sheet(path, choice=columns)
    if path.name == "agent.json":
        return _read_folder(path.parent, columns)
    if suffix == ".json":
        return rnnlg.read_file(path)
    if suffix == ".nlg":
        with Project(path) as project:
            return copies.source_of(project, into)
    if suffix not in SUFFIXES:
        raise UserError(f"Can't read {path.name}. Save it as one of: {', '.join(SUFFIXES)}.")
    if bot := read_bot(path):
        return bot
    raise UserError(
        f"{path.name} holds no Dialogflow agent or Rasa domain. "
        "From Dialogflow CX, export a JSON package."
    )


def _read_folder(folder: Path, columns: Choice) -> Source | Bot:
    """A corpus, a bot, or like the demo: `templates`, and perhaps `values` and `references`."""
    if rnnlg.is_corpus(folder):
        return rnnlg.read_corpus(folder)
    own = {p.stem.lower(): p for p in folder.iterdir() if p.suffix.lower() in tables.SUFFIXES}
    if "templates" in own:
        others = own.get("values"), own.get("references")
        return read_sources([own["templates"]], *others, columns=columns)
    if bot := read_bot(folder):
        return bot
    raise UserError(
        f"{folder} holds no Rasa domain, agent.json, train.json or templates.csv. "
        "Choose a bot's or a corpus's folder, or a file."
    )


def _of_bots(bots: Iterable[Bot], into: Project | None) -> Source:
    """Files are joined to the project's before they are read, as they will be for an export."""
    source = Source()
    for bot in bots:
        stored = into and bot.NAME in into.bot_formats and rewriting.stored_bot(into, bot.NAME)
        earlier = source.bots.get(bot.NAME) or stored
        source.bots[bot.NAME] = earlier.joined(bot) if earlier else bot
    for bot in source.bots.values():
        source.notes += bot.notes
        source.entities += [{slot: value} for slot, own in bot.values.items() for value in own]
        source.rows += [
            Row(
                f"{text.place.file}, {text.response}",
                str(text.act),
                text.wording,
                name=text.response,
                is_by_name=True,
                spellings=text.spellings,
            )
            for text in bot.texts
            if not text.wording.startswith(TAKEN_BACK)
        ]
    return source


def _references(path: Path) -> list[HeldOut]:
    return [HeldOut("test", str(row.parsed()), row.text) for row in sheets.read_sheet(path).rows]
