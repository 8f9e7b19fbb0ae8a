"""Whether a taught phrasing comes back, and stays; and learning from a real designer's start.

python -m benchmarks.memory CORPORA
"""

import random
import sys
import tempfile
from pathlib import Path

from benchmarks.corpora import command, drawn, taught
from nlg_trainer import Generator
from nlg_trainer.formats.sheets import read_sheet
from nlg_trainer.formats.tables import write_table
from nlg_trainer.language.acts import parse_act
from nlg_trainer.language.meaning import pattern_of
from nlg_trainer.language.phrasebook import Sentence
from nlg_trainer.language.surface import realise
from nlg_trainer_assets import DEMO

ROUNDS, EACH = 16, 3  # As the window does: a fine-tune after every three phrasings.


def comes_back(corpus: Path, folder: Path) -> None:
    def is_said(act: str, text: str, top: int) -> bool:
        return realise(pattern_of(text, parse_act(act)), parse_act(act)) in generator.generate(
            act, top
        )

    project, phrasings, learned, at_once = (
        taught(corpus, [], folder),
        drawn(corpus, ROUNDS * EACH, 0),
        [],
        0,
    )
    for start in range(0, len(phrasings), EACH):
        write_table(folder / "more.csv", ("act", "text"), new := phrasings[start : start + EACH])
        command("teach", project, folder / "more.csv")
        generator = Generator.load(project)
        learned += (fine := [pair for pair in new if not generator.book.flag(Sentence(*pair))])
        at_once += sum(is_said(*pair, 3) for pair in fine)
    kept = [sum(is_said(*pair, top) for pair in learned) for top in (3, 100)]
    print(
        f"{len(learned)} not flagged: {at_once} in the top 3 at once; "
        f"at the end, {kept[0]} in the top 3 and {kept[1]} still said"
    )


def from_the_demo(folder: Path) -> None:
    rows = [(row.act, row.text) for row in read_sheet(DEMO / "references.csv").rows]
    write_table(folder / "references.csv", ("act", "text"), rows[1::2])
    sources = ("--from", DEMO / "templates.csv", "--values", DEMO / "values.csv")
    command(
        "new", project := folder / "demo.nlg", *sources, "--references", folder / "references.csv"
    )
    command("train", project)
    for count in (25, 100):
        write_table(
            folder / "more.csv", ("act", "text"), random.Random(0).sample(rows[::2], 100)[:count]
        )
        command("teach", project, folder / "more.csv")
        print(
            f"The demo after {count} phrasings, top 1:\n{command('evaluate', project, '--top', 1)}"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        comes_back(Path(sys.argv[1]) / "restaurant", Path(name))
        from_the_demo(Path(name))
