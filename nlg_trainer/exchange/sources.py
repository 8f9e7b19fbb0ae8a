"""Reads whatever a project can be made from, choosing the reader by the kind of file."""

from collections.abc import Sequence
from pathlib import Path

from nlg_trainer.acts.sentences import Origin
from nlg_trainer.errors import UserError
from nlg_trainer.formats import rnnlg, sheets, tables
from nlg_trainer.formats.source import HeldOut, Row, Source
from nlg_trainer.project.project import Project

SUFFIXES = (*tables.SUFFIXES, ".yml", ".yaml", ".json", ".nlg")


def read_sources(
    paths: Sequence[Path],
    values: Path | None = None,
    references: Path | None = None,
    *,
    templates_only: bool = False,
    known_slots: Sequence[str] = (),
) -> Source:
    """Several sources are pooled. Rows that can't be read stay in, for `preview` to report."""
    source = Source()
    for path in paths:
        source.add(_read(path))
    if values:
        source.entities += sheets.read_values(values, {*known_slots, *_slots(source)})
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


def _read(path: Path) -> Source:
    suffix = path.suffix.lower()
    if path.is_dir():
        return rnnlg.read_corpus(path) if rnnlg.is_corpus(path) else _read_sheets(path)
    if not path.exists():
        raise UserError(f"There is no file or folder {path}. Check the name.")
    if suffix in tables.SUFFIXES:
        return sheets.read_sheet(path)
    if suffix == ".json":
        return rnnlg.read_file(path)
    if suffix == ".nlg":
        return _read_project(path)
    if suffix in (".yml", ".yaml"):
        from nlg_trainer.formats import rasa

        return rasa.read_domain(path)
    raise UserError(f"Can't read {path.name}. Save it as one of: {', '.join(SUFFIXES)}.")


def _read_sheets(folder: Path) -> Source:
    """A folder like the demo's: `templates`, and perhaps `values` and `references`."""
    found = {
        path.stem.lower(): path
        for path in folder.iterdir()
        if path.suffix.lower() in tables.SUFFIXES
    }
    if "templates" not in found:
        raise UserError(
            f"{folder} holds neither train.json nor templates.csv. "
            "Choose a corpus folder or a file."
        )
    return read_sources([found["templates"]], found.get("values"), found.get("references"))


def _references(path: Path) -> list[HeldOut]:
    return [HeldOut("test", str(row.parsed()), row.text) for row in sheets.read_sheet(path).rows]


def _read_project(path: Path) -> Source:
    from nlg_trainer.exchange.responses import documents_with_only

    with Project(path) as project:
        sentences, names = project.sentences(), project.names
        return Source(
            rows=[
                Row(
                    f"{path.name}, sentence {s.id}",
                    s.act,
                    s.text,
                    s.origin,
                    stored=s,
                    name=names.get(s.signature, ""),
                )
                for s in sentences
            ],
            held_out=project.held_out("valid") + project.held_out("test"),
            acts=[
                t
                for t, count in project.query("SELECT text, frequency FROM acts")
                for _ in range(min(count, 1000))
            ],
            entities=[{slot: v} for slot, own in project.values().items() for v in own],
            is_corpus=project.is_corpus,
            keywords=project.keywords,
            spellings=project.spellings,
            documents=documents_with_only(sentences, project),
            rejections=list(project.rejections()),
        )


def _slots(source: Source) -> set[str]:
    slots: set[str] = set()
    for row in source.rows:
        try:
            slots |= {slot.name for slot in row.parsed().slots}
        except UserError:
            continue
    return slots
