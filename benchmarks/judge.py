"""How often the judge passes true rewrites, and slips, of bots that it was not trained on.

    python -m benchmarks.judge valid|test [SHEET]

SHEET has more pairs, in the columns `plain`, `rewrite` and `same_meaning` (yes or no).
"""

import csv
import sys
from collections import defaultdict
from pathlib import Path

from benchmarks.bots import read_bots
from nlg_trainer import hub
from nlg_trainer.checks.judge import SAME_ENOUGH, Judge
from nlg_trainer.devices import choose_device
from nlg_trainer.jobs import finish
from nlg_trainer.writers.suggesting import SURE_ENOUGH
from nlg_trainer_assets import ADAPTERS


def main(split: str, *sheets: str) -> None:
    groups = defaultdict(list)
    for lines in read_bots(Path(__file__).with_name("voices") / split).values():
        for line in lines:
            plain, said, slip = map(line.filled, line[1:4])
            groups["true"].append((plain, said))
            for group in ("slips", f"slips: {line.kind}"):
                groups[group].append((plain, slip))
    for sheet in map(Path, sheets):
        for row in csv.DictReader(sheet.read_text("utf-8").splitlines()):
            groups[f"{sheet.stem}: {row['same_meaning']}"].append((row["plain"], row["rewrite"]))
    judge = Judge(hub.JUDGE.download(), ADAPTERS / "judge", choose_device())
    print("pairs | number | passed as a phrasing | passed as a suggestion")
    for group, pairs in sorted(groups.items()):
        chances = [ruling.sameness for ruling in finish(judge.rule(pairs))]
        passed = (
            sum(chance >= least for chance in chances) for least in (SAME_ENOUGH, SURE_ENOUGH)
        )
        print(group, len(pairs), *(f"{n} ({n / len(pairs):.0%})" for n in passed), sep=" | ")


if __name__ == "__main__":
    main(*sys.argv[1:])
