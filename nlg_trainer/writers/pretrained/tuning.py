"""LoRA training on documents of examples, so that the model learns to use its prompt as well."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import peft
import torch
import torch.nn.functional as F  # noqa: N812
from torch import Tensor

from nlg_trainer.errors import UserError
from nlg_trainer.jobs import Job
from nlg_trainer.writers.pretrained import prompts
from nlg_trainer.writers.pretrained.prompts import Example

RANK = 8
MAX_GRADIENT = 1.0


def lora_config(model: Any, share: float, modules: str) -> peft.LoraConfig:
    """For the top `share` of the layers: no gradient has to flow below them."""
    layers = model.config.num_hidden_layers
    top = "|".join(map(str, range(int(layers * (1 - share)), layers)))
    pattern = rf".*\.layers\.({top})\..*\.({modules})_proj"
    if not any(re.fullmatch(pattern, name) for name, _ in model.named_modules()):
        raise UserError("The writer is not a model of the Llama family. Choose another.")
    return peft.LoraConfig(r=RANK, lora_alpha=2 * RANK, target_modules=pattern)


def cross_entropy(
    model: Any, tokenizer: Any, document: Sequence[Example], first: int = 0
) -> Tensor:
    """Mean cross-entropy of what was said, from example `first` on; each sees those before it."""

    def encoded(text: str) -> list[int]:
        return list(tokenizer.encode(text, add_special_tokens=False))

    tokens, scored = encoded(prompts.HEADER), list[int]()
    for number, (plain, said) in enumerate(document):
        tokens += encoded(prompts.question(plain))
        answer = encoded(prompts.answer(said))
        scored += range(len(tokens), len(tokens) + len(answer)) if number >= first else ()
        tokens += answer + encoded("\n")
    ids, places = (torch.tensor(row, device=model.device) for row in (tokens, scored))
    logits = model(ids[None], use_cache=False, logits_to_keep=places - 1).logits[0]
    return F.cross_entropy(logits.float(), ids[places])


def fit(
    weights: Sequence[Tensor], losses: Sequence[Callable[[], Tensor]], rate: float
) -> Job[None]:
    """A step of AdamW for each loss. The rate warms up, and then falls to nothing."""
    optimiser = torch.optim.AdamW(weights, rate, betas=(0.9, 0.98), weight_decay=0.01)
    for step, loss in enumerate(losses):
        share = min((step + 1) / (0.05 * len(losses)), 1 - step / len(losses))
        optimiser.param_groups[0]["lr"] = rate * share
        loss().backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(weights, MAX_GRADIENT)
        optimiser.step()
        optimiser.zero_grad()
        yield (step + 1) / len(losses)
