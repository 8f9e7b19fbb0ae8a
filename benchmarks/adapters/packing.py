"""Packs several answers to several questions into one sequence, as a tree."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor

from nlg_trainer.writers.pretrained import prompts
from nlg_trainer.writers.pretrained.prompts import Example


class Scored(NamedTuple):
    log_probabilities: Tensor  # Of an answer's tokens.
    places: Tensor  # In the sequence, of the tokens that each of those follows.


def scored(
    model: Any, tokenizer: Any, shown: Sequence[Example], answers: Iterable[Example]
) -> list[Scored]:
    """A token is known by all the tokens up to it, and sees only those."""
    encode = partial(tokenizer.encode, add_special_tokens=False)
    prompt = tuple(encode(prompts.prompt(shown)))
    places = {prompt[: i + 1]: i for i in range(len(prompt))}
    parents, targets, lengths = list(range(-1, len(prompt) - 1)), [], []
    for plain, wording in answers:
        question = (*prompt, *encode(prompts.question(plain)))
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
    return list(
        map(Scored, logits.log_softmax(-1)[rows, tokens].split(lengths), where.split(lengths))
    )
