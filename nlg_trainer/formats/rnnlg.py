"""RNNLG and FewShotWOZ corpora: JSON lists of `[act, human sentence, template sentence]`."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

import msgspec

from nlg_trainer.errors import UserError
from nlg_trainer.formats.source import HeldOut, Row, Source, read_text
from nlg_trainer.language.phrasebook import Origin

T = TypeVar("T")

_BANNER = "#####\n" * 2 + "# Exported by NLG Trainer\n" + "#####\n" * 2  # RNNLG skips five lines.


# The corpora's templates were joined by a script, and a generator would learn its slips.
_SLIPS = {
    r"\b(a nice place) (it|their|i) ": r"\1 , \2 ",
    r"^(i am sorry but there is no .*) (?:,|and) where ": r"\1 where ",
    r"(?<!nice place) (,|and) where ": r" \1 ",
    r"\bno place , ": "no place ",
    r"(nice laptop \..*)(,|and|\.) which is ": r"\1\2 it is ",
    r"nice laptop \. which is ": "nice laptop . it is ",
    r"^(there are .*?)(?: ,| and)? which is ": r"\1 which are ",
    r"(which|,|and|\d) are (?=[\d.]+ inch)": r"\1 measures ",
    r"(?: ,| and) if you ": " if you ",
    r"^(there are .*\bthat (?:accept|allow))s ": r"\1 ",
    r"\b(uses) (?!an? )(.{3,24}? processor)\b": r"\1 a \2",
    r"\bin all product family\b": "in any product family",
    r"\bis in the (\w+ battery rating)": r"has a \1",
    r"\bin the (\w+ (?:battery rating|drive size))": r"with a \1",
    r"\bin any battery\b": "with any battery",
    r"\b(in the (?:heavy|light weight|mid weight)) range\b": r"\1 weight range",
    r"\bor you do not care\b": "or do you not care",
    r"\bwhere ((?:would you like it to be|it is) near) to\b": r"what \1",
    r"^sorry (would )": r"sorry , \1",
    r"\bsearving\b": "serving",
    r"\binterent\b": "internet",
    r"\bif has\b": "if it has",
    r"\bdont\b": "do not",
}


class _Keywords(msgspec.Struct):
    binary: dict[str, list[str]] = {}


def is_corpus(folder: Path) -> bool:
    return (folder / "train.json").is_file()


def read_corpus(folder: Path) -> Source:
    source = read_file(folder / "train.json")
    for split in ("valid", "test"):
        if (path := folder / f"{split}.json").is_file():
            for where, act, text, template in read_rows(path):
                Row(where, act, text).parsed()
                source.held_out.append(HeldOut(split, act, text, template))
    return source


def read_file(path: Path) -> Source:
    source = Source()
    for where, act, text, template in read_rows(path):
        source.rows += [Row(where, act, mended(template))] if template else []
        source.rows.append(Row(where, act, text, Origin.CORPUS))
        source.acts.append(act)
    source.keywords, source.spellings = read_resources(path.parent)
    return source


def mended(template: str) -> str:
    for slip, correction in _SLIPS.items():
        template = re.sub(slip, correction, template)
    return template


def read_resources(folder: Path) -> tuple[dict[str, list[str]], dict[str, str]]:
    """The yes/no keywords and the spelling table, from a corpus's folder or the one above."""
    keywords: dict[str, list[str]] = {}
    spellings: dict[str, str] = {}
    for place in (folder.resolve().parent, folder):
        if (path := place / "detect.pair").is_file():
            keywords = _decoded(path, _Keywords).binary
        if (path := place / "mapping.pair").is_file():
            pairs = (line.partition("\t") for line in read_text(path).splitlines())
            spellings = {written: spelt for written, _, spelt in pairs if spelt}
    return keywords, spellings


def read_rows(path: Path) -> list[tuple[str, str, str, str]]:
    """Where each row is, its act, its human sentence and its template (empty if it has none)."""
    raw = _decoded(path, list[list[str]])
    rows = []
    for number, row in enumerate(raw, 1):
        where = f"{path.name}, row {number}"
        if len(row) not in (2, 3):
            raise UserError(f"{where}: Expected [act, sentence, template]. Mend the row.")
        rows.append((where, row[0], row[1], row[-1]))
    # FewShotWOZ has no templates, and repeats the sentence in their place.
    has_templates = any(text != template for _, _, text, template in rows)
    return rows if has_templates else [(*row[:3], "") for row in rows]


def write_rows(path: Path, rows: Iterable[tuple[str, str, str]]) -> None:
    path.write_text(
        _BANNER + json.dumps(list(rows), indent=1, ensure_ascii=False), encoding="utf-8"
    )


def _decoded(path: Path, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(re.sub(r"(?m)^\s*#.*$", "", read_text(path)), type=shape)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise UserError(f"{path.name} is not in RNNLG's JSON format: {error}.") from error
