"""Projects of any size, made from the demo's sentences with invented names."""

import random
from pathlib import Path

from nlg_trainer.acts.act import Act, parse_act
from nlg_trainer.exchange import importing
from nlg_trainer.exchange.sources import read_sources
from nlg_trainer.project.project import Project
from nlg_trainer.teaching.lesson import Lesson
from nlg_trainer.wording.phrasebook import Phrasebook
from nlg_trainer_assets import DEMO

_SYLLABLES = "ba ce di fo gu ha ki lo mu ne po ra si tu ve wy".split()


def invented(count: int, seed: int) -> list[tuple[str, str]]:
    """Acts with their sentences."""
    rng, references, rows = random.Random(seed), read_sources([DEMO]).held_out, []
    for _, written, text, _ in rng.choices(references, k=count):
        act, slots = parse_act(written), []
        for slot in act.slots:
            name = (
                "".join(rng.choices(_SYLLABLES, k=4)).title()
                if slot.name in ("name", "area")
                else ""
            )
            text = text.replace(slot.value, name) if slot.value and name else text
            slots.append(slot._replace(value=name) if slot.value and name else slot)
        rows.append((str(Act(act.type, tuple(slots))), text))
    return rows


def make_project(folder: Path, *, acts: int, phrasings: int) -> Path:
    """Each phrasing has its turn in the log. All count as judged, and no writer is trained yet."""
    path = folder / "project.nlg"
    importing.create(path, importing.preview(read_sources([DEMO])))
    with Project.for_changes(path) as project:
        project.add_acts(parse_act(act) for act, _ in invented(acts, 2))
        lesson = Lesson(project, Phrasebook.of(project))
        lesson.teach([(parse_act(act), text) for act, text in invented(phrasings, 1)])
        project.query("UPDATE sentences SET is_settled = 1")
    return path
