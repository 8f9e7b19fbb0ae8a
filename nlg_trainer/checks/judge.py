"""The judge: a model that says whether a sentence means the same as a plain wording.

It is an entailment model with our adapter, whose classes are the ways in which a rewrite slips.
"""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from nlg_trainer.checkpoint import Checkpoint
from nlg_trainer.checks.verdicts import CLASSES, Opinion
from nlg_trainer.devices import LazyModel
from nlg_trainer.jobs import Job

MAX_TOKENS = 640  # Two sentences at their limit.
_TOKENS_AT_ONCE = 500
_REMEMBERED = 50_000
_IDENTICAL = Opinion(dict.fromkeys(CLASSES, 0.0) | {"same": 1.0})

Pair = tuple[str, str]  # The plain wording and the sentence, both with the same values.


class Network(nn.Module):
    def __init__(self, checkpoint: Checkpoint, device: torch.device) -> None:
        super().__init__()
        self.tokenizer, self.model = checkpoint.load(device)
        self._encoder = (self.model.deberta.encoder,)  # In a tuple, or it would be a submodule.

    def forward(self, pairs: Sequence[Pair]) -> Tensor:
        """Logits: (pairs, classes)."""
        plains, sentences = map(list, zip(*pairs, strict=True))
        options = {"padding": True, "truncation": True, "max_length": MAX_TOKENS}
        batch = self.tokenizer(plains, sentences, return_tensors="pt", **options)
        _trim_relative_positions(*self._encoder, batch.input_ids.shape[1])
        logits: Tensor = self.model(**batch.to(self.model.device)).logits
        return logits.float()


def _trim_relative_positions(encoder: Any, length: int) -> None:
    """DeBERTa scores each token against 512 relative positions. Leave out those out of reach.

    The result is the same, in half the time.
    """
    table = type(encoder).get_rel_embedding(encoder)
    middle = len(table) // 2
    span = min(length, middle)
    encoder.get_rel_embedding = lambda: table[middle - span : middle + span]
    for layer in encoder.layer:
        layer.attention.self.pos_ebd_size = span


class Judge:
    def __init__(self, folder: Path, adapter: Path | None, device: torch.device) -> None:
        self._network = LazyModel(
            partial(Network, Checkpoint(folder, adapter, len(CLASSES))), device
        )
        self._opinions: dict[Pair, Opinion] = {}

    def read(self, pairs: Sequence[Pair]) -> Job[list[Opinion]]:
        if len(self._opinions) > _REMEMBERED:
            self._opinions = {}
        known = self._opinions
        known |= {pair: _IDENTICAL for pair in pairs if pair[0] == pair[1]}
        if new := sorted(set(pairs) - known.keys(), key=lambda p: (len(p[0]) + len(p[1]), p)):
            known |= yield from self._network.run(partial(_read, new))
        return [known[pair] for pair in pairs]


def _read(pairs: Sequence[Pair], network: Network) -> Job[dict[Pair, Opinion]]:
    """`pairs` go from short to long."""
    opinions: dict[Pair, Opinion] = {}
    while (done := len(opinions)) < len(pairs):
        tokens = 8 + sum(map(len, pairs[min(done + 12, len(pairs) - 1)])) // 4
        batch = pairs[done : done + max(_TOKENS_AT_ONCE // tokens, 1)]
        with torch.inference_mode():
            chances = network(batch).softmax(-1).tolist()
        for pair, own in zip(batch, chances, strict=True):
            opinions[pair] = Opinion(dict(zip(CLASSES, own, strict=True)))
        yield len(opinions) / len(pairs)
    return opinions
