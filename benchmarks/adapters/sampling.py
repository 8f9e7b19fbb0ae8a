"""A writer's unchecked candidates for a folder of bots, to be labelled and learned from.

    python -m benchmarks.adapters.sampling small|large BOTS [ADAPTER]

They are saved under results/candidates, for `benchmarks.labelling`.
"""

import sys
from functools import partial
from pathlib import Path

from benchmarks.bots import PHRASINGS, Line, phrasebook, read_bots, record_of
from benchmarks.commands import RESULTS
from nlg_trainer import hub
from nlg_trainer.checks.literal import LiteralChecks
from nlg_trainer.devices import choose_device
from nlg_trainer.jobs import finish
from nlg_trainer.research.results import Record, Run, collect
from nlg_trainer.writers.pretrained.writer import PretrainedWriter
from nlg_trainer_assets import ADAPTERS


def sampled(bot: str, lines: list[Line], writer: PretrainedWriter) -> list[Record]:
    book, untaught = phrasebook(lines, PHRASINGS), lines[PHRASINGS:]
    checks = LiteralChecks(book)
    proposed = finish(writer.propose([line.act for line in untaught], book, b"", 0, wanted=2))
    sound = {
        line: [wording for wording, _ in own if not checks.problem(wording, line.act)]
        for line, own in zip(untaught, proposed, strict=True)
    }
    return [record_of(bot, lines, sound)]


if __name__ == "__main__":
    size, bots = sys.argv[1], Path(sys.argv[2])
    adapter = Path(sys.argv[3]) if sys.argv[3:] else ADAPTERS / size
    writer = PretrainedWriter(hub.WRITERS[size].download(), adapter, choose_device())
    runs = [Run(bot, partial(sampled, bot, own, writer)) for bot, own in read_bots(bots).items()]
    collect(runs, RESULTS / "candidates" / f"{bots.name}-{size}", print)
