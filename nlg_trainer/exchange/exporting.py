"""Hands a project's sentences, or its model, to a bot."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from nlg_trainer.errors import UserError
from nlg_trainer.files import replacing
from nlg_trainer.formats import rnnlg
from nlg_trainer.formats.tables import write_table
from nlg_trainer.generator.generator import Generator, rejection
from nlg_trainer.language.acts import Act, parse_act
from nlg_trainer.language.phrasebook import Origin, Phrasebook
from nlg_trainer.project.project import Project
from nlg_trainer.teaching.evaluation import said
from nlg_trainer.teaching.publishing import publish

GENERATED = "generated"


class Format(StrEnum):
    CSV = "csv"
    XLSX = "xlsx"
    RASA = "rasa"
    RNNLG = "rnnlg"
    MODEL = "model"

    @classmethod
    def of(cls, path: Path) -> "Format":
        for kind, suffixes in SUFFIXES.items():
            if path.suffix.lower() in suffixes:
                return kind
        raise UserError(f"Can't tell the format from the name {path.name}. Give it with --format.")


SUFFIXES = {
    Format.CSV: (".csv", ".tsv"),
    Format.XLSX: (".xlsx",),
    Format.RASA: (".yml", ".yaml"),
    Format.RNNLG: (".json",),
    Format.MODEL: (".nlgmodel",),
}


class Line(NamedTuple):
    """A sentence to export."""

    act: str
    text: str
    origin: str


def lines(project: Project, generator: Generator, variants: int = 3) -> list[Line]:
    """The templates and phrasings in use, and some utterances for an act of each signature.

    The generator must be up to date with the project, or it could echo a deleted phrasing.
    """
    patterns = {entry.id: entry.pattern for entry in generator.book.entries}
    found = [
        Line(s.act, s.text, s.origin)
        for s in project.sentences()
        if s.id in patterns
        and rejection(parse_act(s.act), patterns[s.id]) not in generator.rejected
    ]
    acts = [act for act, _ in project.signatures()] if variants else []
    known = {(str(parse_act(line.act)), line.text) for line in found}
    for act, texts in said(generator, acts, max(variants, 1), variety=0.3):
        found += [
            Line(str(act), text, GENERATED) for text in texts if (str(act), text) not in known
        ]
    return sorted(found, key=lambda line: parse_act(line.act).signature)


def export(
    project: Project,
    generator: Generator,
    path: Path,
    kind: Format,
    chosen: Sequence[Line],
    *,
    overwrite: bool = False,
) -> None:
    if path.exists() and path.samefile(project.path):
        raise UserError(f"{path} is the project itself. Choose another name.")
    with replacing(path, overwrite=overwrite) as scratch:
        match kind:
            case Format.CSV | Format.XLSX:
                write_table(scratch, Line._fields, chosen, workbook=kind is Format.XLSX)
            case Format.RNNLG:
                rnnlg.write_rows(scratch, (_rnnlg_row(line, generator) for line in chosen))
            case Format.RASA:
                from nlg_trainer.exchange.responses import Responses

                text = Responses(project.documents, generator).with_variants(
                    chosen, project.values()
                )
                scratch.write_text(text, encoding="utf-8")
            case Format.MODEL:
                _write_model(scratch, project, generator)


def _rnnlg_row(line: Line, generator: Generator) -> tuple[str, str, str]:
    act: Act = parse_act(line.act)
    template = line.text if line.origin == Origin.TEMPLATE else generator.template(act)
    return line.act, line.text, template or line.text


def _write_model(path: Path, project: Project, generator: Generator) -> None:
    """A model file is a project file with one version, and none of the log."""
    book = generator.book
    unflagged = Phrasebook(book.lexicon, book.entries, {}, book.keywords)
    with Project(path, create=True) as target, target.transaction():
        target.set("is_model", True)
        target.set("documents", project.documents)
        target.add_acts(act for act, _ in project.signatures())
        for key in generator.rejected:
            target.set_rejected(key, True)
        publish(target, Generator(unflagged, generator.model))
