"""Rebuilds an adapter that ships: `python -m benchmarks.adapters judge|small|large SGD RNNLG`.

Each is trained in three stages, which are kept under results/adapters: a second run resumes from
the last, and `sampling` can draw from one the candidates that the next needs labelled.
"""

import random
import shutil
import sys
from pathlib import Path

import torch

from benchmarks.adapters import critic, judge, writer
from benchmarks.adapters.fitting import save
from benchmarks.commands import RESULTS
from nlg_trainer_assets import ADAPTERS


def rebuild(name: str, sgd: Path, corpora: Path) -> None:
    torch.manual_seed(0)
    folders = [RESULTS / "adapters" / f"{name}-{stage}" for stage in (1, 2, 3)]
    done = [folder for folder in folders if folder.exists()]
    if name == "judge":
        model = (network := judge.load(max(done, default=None))).model
        stages = judge.learn_made_slips, judge.learn_own_slips, judge.learn_later_slips
        inputs = network, sgd, corpora
    else:
        tokenizer, model = writer.load(name, max(done, default=None))
        stages, inputs = (writer.imitate, writer.prefer, writer.mend), (name, tokenizer, model, sgd)
    for seed in range(len(done), len(stages)):
        stages[seed](*inputs, random.Random(seed))
        save(model, folders[seed])
    shutil.copytree(folders[-1], ADAPTERS / name, dirs_exist_ok=True)
    if name != "judge":
        critic.rebuild(name, folders[1], ADAPTERS / name)


if __name__ == "__main__":
    rebuild(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
