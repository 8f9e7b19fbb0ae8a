"""The log of turns, as a sheet."""

from pathlib import Path

from nlg_trainer.acts.act import parse_act
from nlg_trainer.acts.wordings import words
from nlg_trainer.files import replacing
from nlg_trainer.formats.tables import write_table
from nlg_trainer.project.project import Project
from nlg_trainer.teaching.progress import Progress, Step
from nlg_trainer.wording.phrasebook import Phrasebook


def write_log(project: Project, path: Path, *, overwrite: bool = True) -> None:
    """A turn keeps its figures, but not the words that were taken back since."""
    with project.snapshot():
        book, turns = Phrasebook.of(project), project.turns()
    alive = {(s.signature, s.wording) for s in book.sentences.values()} - book.rejections
    gone: dict[str, list[str]] = {}
    for signature, wording in (book.deleted | book.rejections) - alive:
        for part in parse_act(signature).parts:
            gone.setdefault(part.type, []).append(wording)
    rows = []
    for turn, step in zip(turns, Progress(turns).steps, strict=True):
        act, sentence = parse_act(step.act), book.sentences.get(turn.sentence or 0)
        # An utterance may be several templates, and a draft that was passed may repeat one.
        own = (book.fill(w, act.values) or w for part in act.parts for w in gone.get(part.type, ()))
        unwanted = list(map(_spaced, own))
        is_kept = sentence and (sentence.signature, sentence.wording) in alive
        utterance, phrasing = (
            "" if any(one in _spaced(text) for one in unwanted) else text
            for text in (step.utterance, step.phrasing)
        )
        phrasing = (step.phrasing if is_kept else "") if turn.sentence else phrasing
        step = step._replace(utterance=utterance, phrasing=phrasing)
        rows.append([round(cell, 4) if isinstance(cell, float) else cell for cell in step])
    with replacing(path, overwrite=overwrite) as scratch:
        write_table(scratch, Step._fields, rows)


def _spaced(text: str) -> str:
    return f" {' '.join(words(text))} "
