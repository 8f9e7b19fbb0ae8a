"""A writer's adapter: it imitates good rewrites, and then learns from the labels on its own."""

import random
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import peft
import torch
import torch.nn.functional as F  # noqa: N812
from rapidfuzz import fuzz
from torch import Tensor

from benchmarks.adapters import data, packing
from benchmarks.adapters.fitting import fit
from benchmarks.bots import PHRASINGS, Line
from benchmarks.labelling import MENDED
from nlg_trainer import hub
from nlg_trainer.checkpoint import Checkpoint
from nlg_trainer.devices import choose_device
from nlg_trainer.writers.pretrained import attention, tuning
from nlg_trainer.writers.pretrained.prompts import Example

IMITATION_RATE, PREFERENCE_RATES = 1e-3, {"small": 7e-4, "large": 4e-4}
CORPUS_DOCUMENTS = 24
SHARPNESS, RIVALRY = 3.0, 0.7


def load(size: str, start: Path | None) -> tuple[Any, Any]:
    tokenizer, model = Checkpoint(hub.WRITERS[size].download()).load(choose_device())
    attention.speed_up(model)
    if start:
        return tokenizer, peft.PeftModel.from_pretrained(model, start, is_trainable=True)
    return tokenizer, peft.get_peft_model(model, tuning.lora_config(model, 2 / 3, "q|k|v|o|down"))


def imitate(size: str, tokenizer: Any, model: Any, sgd: Path, rng: random.Random) -> None:
    """The small writer needs more to go on, so it reads the daring bots first."""
    services, sets = data.services(sgd), [data.DARING] * (size == "small") + [data.FAITHFUL]
    documents = [one for bots in sets for one in data.documents(bots.values(), services, rng)]
    losses = [partial(tuning.cross_entropy, model, tokenizer, *document) for document in documents]
    fit(model, losses, IMITATION_RATE)


def prefer(size: str, tokenizer: Any, model: Any, sgd: Path, rng: random.Random) -> None:
    choices = {
        bot: [_choice(line, labels, rng) for line, labels in lines.items()]
        for bot, lines in data.labelled("unseen").items()
    }
    _learn_choices(tokenizer, model, choices, sgd, PREFERENCE_RATES[size], rng)


def mend(size: str, tokenizer: Any, model: Any, sgd: Path, rng: random.Random) -> None:
    """From its own faulty candidates, each beside a correction that differs in a few words."""
    choices = {
        bot: [
            _correction(line, labels, [line.said] * (size == "small"), rng)
            for line, labels in lines.items()
            if MENDED in labels.values() and set(labels.values()) - {"ok", MENDED}
        ]
        for bot, lines in data.labelled(f"later-{size}").items()
    }
    _learn_choices(tokenizer, model, choices, sgd, PREFERENCE_RATES[size], rng)


def _learn_choices(
    tokenizer: Any,
    model: Any,
    choices: dict[str, list["Choice"]],
    sgd: Path,
    rate: float,
    rng: random.Random,
) -> None:
    """The corpus is mixed in again, or joining would be forgotten."""
    losses = []
    for bot, own in choices.items():
        taught = (data.UNSEEN | data.LATER)[bot][:PHRASINGS]
        examples = [Example(line.plain, line.said) for line in taught]
        rng.shuffle(own)
        for part in (own[i::3] for i in range(3)):
            shown = rng.sample(examples, rng.choice([4, 6, 8, 10]))
            losses.append(partial(_regret, model, tokenizer, shown, part))
    documents = data.documents((), data.services(sgd), rng)[:CORPUS_DOCUMENTS]
    losses += [partial(tuning.cross_entropy, model, tokenizer, *one) for one in documents]
    fit(model, rng.sample(losses, len(losses)), rate)


class Choice(NamedTuple):
    plain: str
    good: list[str]
    bad: list[str]


def _choice(line: Line, labels: dict[str, str], rng: random.Random) -> Choice:
    good = [wording for wording, label in labels.items() if label == "ok"]
    bad = [wording for wording, label in labels.items() if label != "ok"]
    good, bad = (rng.sample(own, len(own)) for own in (good, bad))
    return Choice(line.plain, list(dict.fromkeys([line.said, *good[:1]])), bad[:2])


def _correction(line: Line, labels: dict[str, str], more: list[str], rng: random.Random) -> Choice:
    mended = next(wording for wording, label in labels.items() if label == MENDED)
    good = [wording for wording, label in labels.items() if label == "ok"]
    bad = [wording for wording, label in labels.items() if label not in ("ok", MENDED)]
    nearest, *others = sorted(bad, key=lambda wording: -fuzz.ratio(wording, mended))
    good, others = (rng.sample(own, min(len(own), 1)) for own in (good, others))
    return Choice(line.plain, [*more, *good, mended], [nearest, *others])


def _regret(model: Any, tokenizer: Any, examples: list[Example], choices: list[Choice]) -> Tensor:
    """Cross-entropy of the good answers, and a logistic loss for each bad one that rivals one.

    Answers are compared by their mean log probability, as in SimPO (Meng et al. 2024).
    """
    answers = [Example(plain, wording) for plain, good, bad in choices for wording in good + bad]
    means = (own.mean() for own, _ in packing.scored(model, tokenizer, examples, answers))
    liked, rivalry = [], [torch.zeros((), device=model.device)]
    for _, good, bad in choices:
        liked += (goods := list(islice(means, len(good))))
        rivalry += [F.softplus(SHARPNESS * (b - goods[-1]) + 1) for b in islice(means, len(bad))]
    return torch.stack(rivalry).sum() / len(liked) * RIVALRY - torch.stack(liked).mean()
