"""A writer's critic: a ridge regression from its states to the labels on its candidates.

The states are those of the second stage, which drew these candidates and had not yet learned from
them. Each bot's are saved under results/states.
"""

from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from benchmarks.adapters import data, packing, writer
from benchmarks.bots import PHRASINGS, Line
from benchmarks.commands import RESULTS
from benchmarks.labelling import MENDED
from nlg_trainer.writers.pretrained import critic
from nlg_trainer.writers.pretrained.prompts import Example
from nlg_trainer.writers.pretrained.ranking import Voice

RIDGE = 1.5
BETWEEN_LINES = 0.5  # Ranking needs only the differences within a line; the rest counts for less.
MORE_VOICE = 0.25  # Added to its weight: the validation bots have stronger voices than these.
_LINES_AT_ONCE = 8


def rebuild(size: str, second_stage: Path, folder: Path) -> None:
    (cache := RESULTS / "states" / size).mkdir(parents=True, exist_ok=True)
    bots, network = data.labelled(f"later-{size}"), None
    for bot, lines in bots.items():
        if not (cache / bot).exists():
            network = network or writer.load(size, second_stage)
            save_file(described(*network, data.LATER[bot], lines), cache / bot)
    saved = [load_file(cache / bot) for bot in bots]
    lines = [one["line"] + 1000 * number for number, one in enumerate(saved)]
    columns = (torch.cat([one[key] for one in saved]).float() for key in ("features", "is_ok"))
    weights, bias = fitted(*columns, torch.cat(lines))
    states, others = weights[:-2].view(2, -1).T.contiguous(), torch.cat([weights[-2:], bias[None]])
    save_file({"states": states, "others": others}, folder / critic.FILE)


@torch.no_grad()
def described(
    tokenizer: Any, model: Any, bot: list[Line], lines: dict[Line, dict[str, str]]
) -> dict[str, Tensor]:
    """Each candidate's features: its last state, its mean state, its fluency and its voice."""
    shown, states, features = [Example(line.plain, line.said) for line in bot[:PHRASINGS]], [], []
    cases = [
        (number, Example(line.plain, wording), label == "ok")
        for number, (line, labels) in enumerate(lines.items())
        for wording, label in labels.items()
        if label != MENDED
    ]
    layer, voice = critic.probed_layer(model), Voice(shown)
    with layer.register_forward_hook(lambda _, __, output: states.append(output[0].float().cpu())):
        for start in range(0, len(lines), _LINES_AT_ONCE):
            answers = [one for number, one, _ in cases if 0 <= number - start < _LINES_AT_ONCE]
            for answer, one in zip(
                answers, packing.scored(model, tokenizer, shown, answers), strict=True
            ):
                own = states[-1][one.places.cpu()]
                others = [
                    float(one.log_probabilities.mean()),
                    voice.share(answer.said, answer.plain),
                ]
                features.append(torch.cat([own[-1], own.mean(0), torch.tensor(others)]))
    numbers, _, is_ok = zip(*cases, strict=True)
    return {
        "features": torch.stack(features),
        "is_ok": torch.tensor(is_ok),
        "line": torch.tensor(numbers),
    }


def fitted(features: Tensor, is_ok: Tensor, lines: Tensor) -> tuple[Tensor, Tensor]:
    """Weights and a bias. The last two features are hardly held back."""
    scales = 1 / (features.std(0) * features.shape[1] ** 0.5)
    scales[-2:] = 3 / features[:, -2:].std(0)
    both = torch.cat([features * scales, is_ok[:, None]], 1).double()
    both -= both.mean(0)
    _, groups, sizes = lines.unique(return_inverse=True, return_counts=True)
    means = both.new_zeros(len(sizes), both.shape[1]).index_add_(0, groups, both) / sizes[:, None]
    both -= (1 - BETWEEN_LINES) * means[groups]
    x, y = both[:, :-1], both[:, -1]
    weights = torch.linalg.solve(x.T @ x + RIDGE * torch.eye(x.shape[1]), x.T @ y).float() * scales
    weights[-1] += MORE_VOICE
    return weights, is_ok.mean() - features.mean(0) @ weights
