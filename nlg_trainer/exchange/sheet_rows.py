"""The sheet that a project exports: one row a wording, for a colleague to edit and mark."""

from collections.abc import Callable, Mapping, Sequence

from nlg_trainer.acts.act import act_type, parse_act
from nlg_trainer.acts.sentences import Origin, Sentence, Status
from nlg_trainer.formats.sheets import GENERATED, OUR_COLUMNS, exported_as
from nlg_trainer.formats.spellings import key_of, spelt
from nlg_trainer.project.project import Project

_ACT_FIRST = ("act", "text", "origin", "status", "reach", "response", "original")
_NAME_FIRST = ("response", "original", "text", "status")


def sheet_of(project: Project, lines: Sequence[Sentence]) -> tuple[list[str], list[list[str]]]:
    """Its header and its rows. Where responses have names and no acts, the acts come last."""
    names, spellings, cells = project.names, project.placeholders, their_cells(project)

    def shown(sentence: Sentence) -> str:
        own = spellings.get(sentence.signature)
        return spelt(sentence.wording, own) if own else sentence.text

    rows, originals = [], {s.signature: s for s in reversed(lines) if s.origin is Origin.TEMPLATE}
    for line in lines:
        original = line if line.origin is Origin.TEMPLATE else originals.get(line.signature)
        ours = {
            "response": names.get(line.signature, ""),
            "original": shown(original) if original else "",
            "text": shown(line),
            "status": line.status,
            "act": line.act,
            "origin": GENERATED if line.status is Status.SUGGESTED else line.origin,
            "reach": "; ".join(f"{key}={value}" for key, value in line.reach.items()),
            "exported_as": exported_as(line, shown(line)),
        }
        theirs = cells(line).items()
        rows.append(ours | {f"Your {h}" if key_of(h) in OUR_COLUMNS else h: c for h, c in theirs})
    is_named = all(act_type(row["response"]) == parse_act(row["act"]).type for row in rows)
    others = (title for row in rows for title in row if title not in OUR_COLUMNS)
    header = [*dict.fromkeys([*(_NAME_FIRST if is_named else _ACT_FIRST), *others, *OUR_COLUMNS])]
    return header, [[row.get(title, "") for title in header] for row in rows]


def their_cells(project: Project) -> Callable[[Sentence], Mapping[str, str]]:
    """The other columns of a wording's own row, or else of its response's first."""
    cells, first = project.cells, dict[str, Mapping[str, str]]()
    for sentence in project.sentences() + project.sentences(deleted=True) if cells else ():
        if own := cells.get(sentence.fingerprint):
            first.setdefault(sentence.signature, own)
    return lambda sentence: cells.get(sentence.fingerprint) or first.get(sentence.signature, {})
