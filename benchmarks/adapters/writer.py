"""A writer's adapter: it imitates good rewrites, and then learns from the labels on its own."""

import random
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import peft
import torch
import torch.nn.functional as F  # noqa: N812
from torch import Tensor

from benchmarks.adapters import data
from benchmarks.adapters.fitting import fit
from benchmarks.bots import PHRASINGS, Line
from nlg_trainer import hub
from nlg_trainer.devices import choose_device
from nlg_trainer.loading import Checkpoint
from nlg_trainer.writers.pretrained import attention, prompts, tuning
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
    losses = [partial(tuning.surprise, model, tokenizer, *document) for document in documents]
    fit(model, losses, IMITATION_RATE)


def prefer(size: str, tokenizer: Any, model: Any, sgd: Path, rng: random.Random) -> None:
    """The corpus is mixed in again, or joining would be forgotten."""
    services, labelled, losses = data.services(sgd), data.labelled(), []
    for bot, lines in labelled.items():
        examples = [Example(line.plain, line.said) for line in data.UNSEEN[bot][:PHRASINGS]]
        choices = [_choice(line, labels, rng) for line, labels in lines.items()]
        rng.shuffle(choices)
        for part in (choices[i::3] for i in range(3)):
            shown = rng.sample(examples, rng.choice([4, 6, 8, 10]))
            losses.append(partial(_regret, model, tokenizer, shown, part))
    documents = data.documents((), services, rng)[:CORPUS_DOCUMENTS]
    losses += [partial(tuning.surprise, model, tokenizer, *one) for one in documents]
    fit(model, rng.sample(losses, len(losses)), PREFERENCE_RATES[size])


class Choice(NamedTuple):
    plain: str
    good: list[str]
    bad: list[str]


def _choice(line: Line, labels: dict[str, str], rng: random.Random) -> Choice:
    good = [wording for wording, label in labels.items() if label == "ok"]
    bad = [wording for wording, label in labels.items() if label != "ok"]
    good, bad = (rng.sample(own, len(own)) for own in (good, bad))
    return Choice(line.plain, list(dict.fromkeys([line.said, *good[:1]])), bad[:2])


def _regret(model: Any, tokenizer: Any, examples: list[Example], choices: list[Choice]) -> Tensor:
    """Cross-entropy of the good answers, and a logistic loss for each bad one that rivals one.

    Answers are compared by their mean log probability, as in SimPO (Meng et al. 2024). All are
    packed into one sequence, as a tree: each token is given by all the tokens up to it.
    """
    encode = partial(tokenizer.encode, add_special_tokens=False)
    prompt = tuple(encode(prompts.prompt(examples)))
    places = {prompt[: i + 1]: i for i in range(len(prompt))}
    parents, targets, lengths = list(range(-1, len(prompt) - 1)), [], []
    for plain, good, bad in choices:
        question = (*prompt, *encode(prompts.question(plain)))
        for wording in good + bad:
            whole = (*question, *encode(prompts.answer(wording)))
            for end in range(len(prompt) + 1, len(whole)):
                if places.setdefault(whole[:end], len(places)) == len(parents):
                    parents.append(places[whole[: end - 1]])
            targets += [(places[whole[:i]], whole[i]) for i in range(len(question), len(whole))]
            lengths.append(len(whole) - len(question))
    mask = torch.full((len(places), len(places)), -torch.inf, dtype=model.dtype).fill_diagonal_(0)
    for place, parent in enumerate(parents[1:], 1):
        mask[place] = mask[place].maximum(mask[parent])
    ids, positions = torch.tensor([(path[-1], len(path) - 1) for path in places]).to(model.device).T
    where, tokens = torch.tensor(targets).to(model.device).T
    kept, rows = where.unique(return_inverse=True)
    inputs = {"attention_mask": mask[None, None].to(model.device), "position_ids": positions[None]}
    logits = model(ids[None], **inputs, use_cache=False, logits_to_keep=kept).logits[0].float()
    means = iter([own.mean() for own in logits.log_softmax(-1)[rows, tokens].split(lengths)])
    liked, rivalry = [], [logits.new_zeros(())]
    for _, good, bad in choices:
        liked += (goods := list(islice(means, len(good))))
        rivalry += [F.softplus(SHARPNESS * (b - goods[-1]) + 1) for b in islice(means, len(bad))]
    return torch.stack(rivalry).sum() / len(liked) * RIVALRY - torch.stack(liked).mean()
