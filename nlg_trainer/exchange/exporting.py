"""Hands a project's wordings to a bot: those that ship, unless suggestions are asked for."""

from collections.abc import Container, Sequence
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from nlg_trainer.acts.act import parse_act
from nlg_trainer.acts.sentences import Origin, Sentence, Status
from nlg_trainer.errors import UserError
from nlg_trainer.exchange import copies, rewriting
from nlg_trainer.exchange.sheet_rows import sheet_of
from nlg_trainer.files import replacing
from nlg_trainer.formats import rnnlg
from nlg_trainer.formats.bots import rasa
from nlg_trainer.formats.bots.bot import Bot
from nlg_trainer.formats.tables import write_table
from nlg_trainer.project.project import Project
from nlg_trainer.wording.generator import Generator
from nlg_trainer.wording.phrasebook import Phrasebook


class Format(StrEnum):
    CSV = "csv"
    XLSX = "xlsx"
    RASA = "rasa"
    DIALOGFLOW = "dialogflow"
    RNNLG = "rnnlg"
    MODEL = "model"

    @classmethod
    def of(cls, path: Path, project: Project) -> "Format":
        """A folder or a zip is for the bot that was imported."""
        for kind, suffixes in _SUFFIXES.items():
            if path.suffix.lower() in suffixes:
                return kind
        if (path.suffix.lower() in ("", ".zip") or path.is_dir()) and (
            own := cls.imported(project)
        ):
            return own
        raise UserError(f"Can't tell the format from the name {path.name}. Give it with --format.")

    @classmethod
    def imported(cls, project: Project) -> "Format | None":
        return next((cls(name.partition("-")[0]) for name in project.bot_formats), None)

    @property
    def is_bot(self) -> bool:
        return self in (Format.RASA, Format.DIALOGFLOW)

    def suffix(self, project: Project) -> str:
        """The usual one: for a bot, that of what was imported. A folder has none."""
        if not self.is_bot:
            return _SUFFIXES[self][0]
        bundle = project.bundle(_bot_format(project, self))
        return ".zip" if bundle.archive else "" if len(bundle.files) > 1 else rasa.SUFFIXES[0]


_SUFFIXES = {
    Format.CSV: (".csv", ".tsv"),
    Format.XLSX: (".xlsx",),
    Format.RASA: rasa.SUFFIXES,
    Format.RNNLG: (".json",),
    Format.MODEL: (".nlgmodel",),
}


class ExportPreview(NamedTuple):
    lines: list[Sentence]
    changes: list[rewriting.Change]  # To a bot's files. Any other export is all new.
    left_out: list[Sentence]  # The format can't hold them.
    mixed_responses: int  # Responses that have an original beside the designer's own wording.


def lines(
    project: Project,
    suggestions: int = 0,
    *,
    replace_originals: bool = False,
    without: Container[object] = (),
) -> list[Sentence]:
    """The wordings that ship, and up to so many stored suggestions for each signature.

    Responses are in the order that they came in. `without` has sentences' identities.
    """
    book = Phrasebook.of(project)
    found = [sentence for sentence in book.sentences.values() if book.status(sentence).ships]
    found = [sentence for sentence in found if sentence.identity not in without]
    order = {signature: i for i, signature in enumerate(dict.fromkeys(s.signature for s in found))}
    if replace_originals:
        voiced = _in_own_voice(found)
        found = [s for s in found if s.origin is not Origin.TEMPLATE or s.signature not in voiced]
    for act, _ in project.signatures() if suggestions else ():
        found += [
            Sentence(str(act), text, Origin.TAUGHT, act.signature, wording, Status.SUGGESTED)
            for wording in book.suggested(act.signature)[:suggestions]
            if (text := book.fill(wording, act.values))
        ]
    found = [sentence for sentence in found if sentence.identity not in without]
    return sorted(found, key=lambda sentence: order.get(sentence.signature, len(order)))


def outlook(project: Project, kind: Format, chosen: list[Sentence]) -> ExportPreview:
    """What `export` would do."""
    originals = {sentence.signature for sentence in chosen if sentence.origin is Origin.TEMPLATE}
    mixed_responses, names = len(originals & _in_own_voice(chosen)), project.names
    if kind.is_bot:
        planned = rewriting.plan(_bot(project, kind), project, chosen)
        return ExportPreview(chosen, planned.changes, planned.left_out, mixed_responses)
    changes = [rewriting.Change(names.get(s.signature, s.act), "", s.text, s) for s in chosen]
    return ExportPreview(chosen, changes, [], mixed_responses)


def export(
    project: Project,
    path: Path,
    kind: Format,
    chosen: Sequence[Sentence],
    *,
    overwrite: bool = False,
) -> list[Sentence]:
    """Returns the wordings that the format can't hold."""
    if path.exists() and path.samefile(project.path):
        raise UserError(f"{path} is the project itself. Choose another name.")
    if kind is Format.MODEL and _is_project(path):
        raise UserError(f"{path} is a project. Choose another name.")
    if kind.is_bot:
        return _write_bot(project, path, _bot(project, kind), chosen, overwrite=overwrite)
    with replacing(path, overwrite=overwrite) as scratch:
        if kind is Format.MODEL:
            copies.write_model(scratch, project, chosen)
        elif kind is Format.RNNLG:
            generator = Generator(Phrasebook(chosen, language=project.language))
            rnnlg.write_rows(scratch, (_rnnlg_row(line, generator) for line in chosen))
        else:
            write_table(scratch, *sheet_of(project, chosen), workbook=kind is Format.XLSX)
    return []


def _in_own_voice(chosen: Sequence[Sentence]) -> set[str]:
    """The signatures whose originals could be replaced."""
    return {sentence.signature for sentence in chosen if copies.can_replace(sentence)}


def _is_project(path: Path) -> bool:
    with suppress(UserError), Project(path) as other:
        return not other.get("is_model", bool, False)
    return False


def _bot_format(project: Project, kind: Format) -> str:
    """A Rasa domain can be made from nothing."""
    own = [name for name in project.bot_formats if name.startswith(kind)]
    if not own and kind is not Format.RASA:
        raise UserError(
            f"The project was not made from a {kind.title()} agent, so there is none to write back."
        )
    return own[0] if own else rasa.Rasa.NAME


def _bot(project: Project, kind: Format) -> Bot:
    return rewriting.stored_bot(project, _bot_format(project, kind))


def _write_bot(
    project: Project, path: Path, bot: Bot, chosen: Sequence[Sentence], *, overwrite: bool
) -> list[Sentence]:
    planned = rewriting.plan(bot, project, chosen)
    bundle, suffix = bot.rewritten(planned.rewrites, planned.additions), path.suffix.lower()
    is_folder = path.is_dir() or len(bundle.files) > 1 or (bot.bundle.files and not suffix)
    if suffix == ".zip":
        bundle.write_zip(path, overwrite=overwrite)
    elif isinstance(bot, rasa.Rasa) and (suffix in rasa.SUFFIXES or not is_folder):
        with replacing(path, overwrite=overwrite) as scratch:
            scratch.write_bytes(rasa.as_one_file(bundle))
    else:
        bundle.write_folder(path, overwrite=overwrite)
    return planned.left_out


def _rnnlg_row(line: Sentence, generator: Generator) -> tuple[str, str, str]:
    is_template = line.origin is Origin.TEMPLATE
    template = line.text if is_template else generator.plain(parse_act(line.act))
    return line.act, line.text, template or line.text
