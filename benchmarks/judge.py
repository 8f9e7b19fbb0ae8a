"""How often the judge passes true rewrites, and slips, of bots that it was not trained on.

    python -m benchmarks.judge valid|test [SHEET]

A pair is read as the product reads it: with placeholders, and with values. SHEET has more pairs,
in the columns `plain`, `rewrite` and `same_meaning` (yes or no).
"""

import csv
import sys
from collections import defaultdict
from pathlib import Path

from benchmarks.bots import read_bots
from benchmarks.labelling import CHANGES, read_labels
from benchmarks.voice import VOICES
from nlg_trainer import hub
from nlg_trainer.checks.judge import Judge
from nlg_trainer.checks.verdicts import Verdict
from nlg_trainer.devices import choose_device
from nlg_trainer.jobs import finish
from nlg_trainer_assets import ADAPTERS


def main(split: str, sheet: str = "") -> None:
    groups, bots = defaultdict(list), read_bots(VOICES / split)
    lines = {(bot, line.act.type): line for bot, own in bots.items() for line in own}
    cases = [("true", line, line.said) for line in lines.values()]
    cases += [("slips", line, line.slip) for line in lines.values()]
    labels = read_labels(VOICES / "labels" / f"{split}-unchecked.tsv")
    for (bot, response, wording), label in labels.items():
        if label == "ok" or label in CHANGES:
            kind = "true" if label == "ok" else "slips"
            cases.append((f"the writers' own: {kind}", lines[bot, response], wording))
    for group, line, wording in cases:
        groups[group].append(
            [(line.plain, wording), (line.filled(line.plain), line.filled(wording))]
        )
    for row in csv.DictReader(Path(sheet).read_text("utf-8").splitlines()) if sheet else ():
        groups[f"sheet: {row['same_meaning']}"].append([(row["plain"], row["rewrite"])] * 2)
    judge = Judge(hub.JUDGE.download(), ADAPTERS / "judge", choose_device())
    print("group | pairs | passed as a phrasing | as a suggestion")
    for group, own in sorted(groups.items()):
        bare, filled = (finish(judge.read(pairs)) for pairs in zip(*own, strict=True))
        both = list(zip(bare, filled, strict=True))
        passed = (
            sum(all(one.verdict is Verdict.SAME for one in opinions) for opinions in both),
            sum(all(one.is_sure for one in opinions) for opinions in both),
        )
        print(group, len(own), *(f"{n} ({n / len(own):.1%})" for n in passed), sep=" | ")


if __name__ == "__main__":
    main(*sys.argv[1:])
