"""RNNLG and FewShotWOZ corpora: JSON lists of `[act, human sentence, template sentence]`."""

import json
import re
from collections.abc import Iterable
from itertools import permutations
from pathlib import Path
from typing import TypeVar

import msgspec

from nlg_trainer.acts import english
from nlg_trainer.acts.act import Act
from nlg_trainer.acts.sentences import Origin
from nlg_trainer.acts.values import find_values
from nlg_trainer.errors import UserError
from nlg_trainer.files import read_text
from nlg_trainer.formats.source import HeldOut, Row, Source

T = TypeVar("T")

_BANNER = "#####\n" * 2 + "# Exported by NLG Trainer\n" + "#####\n" * 2  # RNNLG skips five lines.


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
    source = Source(is_corpus=True)
    for where, written, text, template in read_rows(path):
        act = Row(where, written, text).parsed()
        source.rows += [Row(where, written, detokenised(template, act))] if template else []
        source.rows.append(Row(where, written, detokenised(text, act), Origin.CORPUS))
        source.acts.append(written)
    source.keywords, source.spellings = read_resources(path.parent)
    return source


def detokenised(text: str, act: Act) -> str:
    """Undo the corpora's spelling: `child -s , moderate -ly`, and “b and a” for `'a or b'`."""
    text = re.sub(r"([^\W\d_]+) -s\b", lambda found: english.plural(found[1]), text)
    text = re.sub(r" -(?=(?:ly|er|s)\b)", "", text)
    for value in act.values.values():
        parts = re.split(" (?:and|or) ", value)
        for order in permutations(parts) if 1 < len(parts) <= 3 and value not in text else ():
            for joint in (" and ", " or "):
                text = text.replace(joint.join(order), value)
    gaps = re.finditer(r" (?='s\b|[,.?!;:](?:\s|$))", text)
    kept = [span[:2] for span in find_values(text, act)] if " '" in text or " ," in text else []
    for gap in reversed(list(gaps)):
        if not any(start <= gap.start() < end for start, end in kept):  # Values stay as they are.
            text = text[: gap.start()] + text[gap.end() :]
    return re.sub(r"(?:^|(?<=[.?!] ))[a-z]|\bi(?= |')", lambda found: found[0].upper(), text)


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
