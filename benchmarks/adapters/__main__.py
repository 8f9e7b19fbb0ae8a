"""Rebuilds an adapter that ships: `python -m benchmarks.adapters judge|small|large SGD RNNLG`.

Each is trained in two stages, and the first is kept under results/adapters: a second run resumes
from it, and `sampling` can draw from it the candidates that the second stage needs labelled.
"""

import random
import sys
from pathlib import Path

import torch

from benchmarks.adapters import judge, writer
from benchmarks.adapters.fitting import save
from benchmarks.commands import RESULTS
from nlg_trainer_assets import ADAPTERS


def rebuild(name: str, sgd: Path, corpora: Path) -> None:
    torch.manual_seed(0)
    first = RESULTS / "adapters" / name
    start = first if first.exists() else None
    if name == "judge":
        model = (network := judge.load(start)).model
        stages, inputs = (judge.learn_made_slips, judge.learn_own_slips), (network, sgd, corpora)
    else:
        tokenizer, model = writer.load(name, start)
        stages, inputs = (writer.imitate, writer.prefer), (name, tokenizer, model, sgd)
    for seed, (stage, folder) in enumerate(zip(stages, (first, ADAPTERS / name), strict=True)):
        if folder != start:
            stage(*inputs, random.Random(seed))
            save(model, folder)


if __name__ == "__main__":
    rebuild(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
