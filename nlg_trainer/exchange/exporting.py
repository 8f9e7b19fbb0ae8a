"""Hands a project's wordings to a bot: those that ship, unless suggestions are asked for."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from nlg_trainer.acts.act import parse_act
from nlg_trainer.acts.sentences import Origin, Sentence, Status
from nlg_trainer.acts.wordings import placeholders
from nlg_trainer.errors import UserError
from nlg_trainer.files import replacing
from nlg_trainer.formats import rnnlg
from nlg_trainer.formats.sheets import GENERATED
from nlg_trainer.formats.tables import write_table
from nlg_trainer.project.project import Project
from nlg_trainer.project.records import Suggestions
from nlg_trainer.teaching.pool import values_in
from nlg_trainer.wording.generator import Generator
from nlg_trainer.wording.phrasebook import Phrasebook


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


class SheetRow(NamedTuple):
    act: str
    text: str
    origin: str
    status: str
    reach: str


def lines(
    project: Project, suggestions: int = 0, *, replace_originals: bool = False
) -> list[Sentence]:
    """The wordings that ship, and up to so many stored suggestions for each signature."""
    book = Phrasebook.of(project)
    found = [sentence for sentence in book.sentences.values() if book.status(sentence).ships]
    if replace_originals:
        voiced = {sentence.signature for sentence in found if _can_replace(sentence)}
        found = [s for s in found if s.origin is not Origin.TEMPLATE or s.signature not in voiced]
    for act, _ in project.signatures() if suggestions else ():
        found += [
            Sentence(str(act), text, Origin.TAUGHT, act.signature, wording, Status.SUGGESTED)
            for wording in book.suggested(act.signature)[:suggestions]
            if (text := book.fill(wording, act.values))
        ]
    return sorted(found, key=lambda sentence: sentence.signature)


def export(
    project: Project,
    path: Path,
    kind: Format,
    chosen: Sequence[Sentence],
    *,
    overwrite: bool = False,
) -> None:
    if path.exists() and path.samefile(project.path):
        raise UserError(f"{path} is the project itself. Choose another name.")
    with replacing(path, overwrite=overwrite) as scratch:
        match kind:
            case Format.CSV | Format.XLSX:
                rows = map(_sheet_row, chosen)
                write_table(scratch, SheetRow._fields, rows, workbook=kind is Format.XLSX)
            case Format.RNNLG:
                generator = Generator(Phrasebook(chosen, language=project.language))
                rnnlg.write_rows(scratch, (_rnnlg_row(line, generator) for line in chosen))
            case Format.RASA:
                from nlg_trainer.exchange.responses import Responses

                responses = Responses(project.documents, Generator(Phrasebook.of(project)))
                scratch.write_text(responses.with_variants(chosen), encoding="utf-8")
            case Format.MODEL:
                _write_model(scratch, project, chosen)


def _can_replace(sentence: Sentence) -> bool:
    """Whether a sentence is the designer's, and any bot can say it with any values."""
    inflects = any(held.form for held in placeholders(sentence.wording))
    return sentence.origin is Origin.TAUGHT and not (sentence.reach or inflects)


def _sheet_row(line: Sentence) -> SheetRow:
    origin = GENERATED if line.status is Status.SUGGESTED else line.origin
    reach = "; ".join(f"{key}={value}" for key, value in line.reach.items())
    return SheetRow(line.act, line.text, origin, line.status, reach)


def _rnnlg_row(line: Sentence, generator: Generator) -> tuple[str, str, str]:
    is_template = line.origin is Origin.TEMPLATE
    template = line.text if is_template else generator.plain(parse_act(line.act))
    return line.act, line.text, template or line.text


def _write_model(path: Path, project: Project, chosen: Sequence[Sentence]) -> None:
    """A model file is a project file with only these sentences: no log, and no weights."""
    from nlg_trainer.exchange.responses import documents_with_only

    book = Phrasebook.of(project)
    sentences = sorted((s for s in chosen if s.status.ships), key=lambda sentence: sentence.id)
    documents = documents_with_only(sentences, project)
    # Where a template is left out, what replaces it is joined to others in its place.
    kept = {sentence.signature for sentence in sentences if sentence.origin is Origin.TEMPLATE}
    heirs = {s.signature: s for s in sentences if _can_replace(s) and s.signature not in kept}
    sentences += [
        replace(heir, origin=Origin.TEMPLATE, status=Status.TEMPLATE)
        for signature, heir in heirs.items()
        if book.shipping(signature, Origin.TEMPLATE)
    ]
    suggested: dict[str, Suggestions] = {}
    for line in (line for line in chosen if not line.status.ships):
        stored = suggested.get(line.signature) or Suggestions([], 0.0, 0, 0, 0, 0)
        suggested[line.signature] = replace(stored, wordings=[*stored.wordings, line.wording])
    acts = [act for act, _ in project.signatures()]
    # A rejected wording is not in the file, but one made of joined templates could come back.
    rejected = [*acts, *(parse_act(signature) for signature, _ in book.rejections)]
    plains = ((act.signature, book.plain(act)) for act in rejected)
    joined = {(key, plain.wording) for key, plain in plains if plain and plain.templates[1:]}
    with Project(path, create=True) as target, target.transaction():
        for key, value in {
            "is_model": True,
            "documents": documents,
            "language": book.language,
        }.items():
            target.set(key, value)
        target.add_sentences(sentences)
        target.add_acts(acts)
        target.add_values(values_in(acts))
        target.set_suggestions(suggested)
        for rejection in joined:
            if book.is_rejected(*rejection):
                target.set_rejected(rejection, True)
