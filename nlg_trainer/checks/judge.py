"""The judge: a model that says whether a sentence means the same as a plain wording.

It is an entailment model with our adapter, whose classes are the ways in which a rewrite slips.
"""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from nlg_trainer.checks.verdicts import CLASSES, Ruling, Verdict
from nlg_trainer.devices import Placed, fastest_type
from nlg_trainer.jobs import Job
from nlg_trainer.loading import load_pretrained, with_adapter

SAME_ENOUGH = 0.5  # To take the designer's word for it. Suggestions are held to more.
MAX_TOKENS = 640  # Two sentences at their limit.
_TOKENS_AT_ONCE = 1500
_REMEMBERED = 50_000

Pair = tuple[str, str]  # The plain wording and the sentence, both with their values.


class Network(nn.Module):
    def __init__(self, folder: Path, adapter: Path | None, device: torch.device) -> None:
        super().__init__()
        self.tokenizer, model = load_pretrained(folder, "AutoModelForSequenceClassification")
        if adapter:
            model.classifier = nn.Linear(model.classifier.in_features, len(CLASSES))
            model = with_adapter(model, adapter)
        self.model: Any = model.to(device, fastest_type(device))
        self._encoder = (model.deberta.encoder,)  # In a tuple, so as not to be a second submodule.

    def forward(self, pairs: Sequence[Pair]) -> Tensor:
        """Logits: (pairs, classes)."""
        plains, sentences = map(list, zip(*pairs, strict=True))
        options = {"padding": True, "truncation": True, "max_length": MAX_TOKENS}
        batch = self.tokenizer(plains, sentences, return_tensors="pt", **options)
        _reach_only(*self._encoder, batch.input_ids.shape[1])
        logits: Tensor = self.model(**batch.to(self.model.device)).logits
        return logits.float()


def _reach_only(encoder: Any, length: int) -> None:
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
    def __init__(self, folder: Path, adapter: Path, device: torch.device) -> None:
        self._network = Placed(partial(Network, folder, adapter), device)
        self._rulings: dict[Pair, Ruling] = {}

    def rule(self, pairs: Sequence[Pair]) -> Job[list[Ruling]]:
        if len(self._rulings) > _REMEMBERED:
            self._rulings = {}
        known = self._rulings
        known |= {pair: Ruling(Verdict.SAME, "", 1.0) for pair in pairs if pair[0] == pair[1]}
        if new := sorted(set(pairs) - known.keys(), key=lambda p: (len(p[0]) + len(p[1]), p)):
            known |= yield from self._network.run(partial(_rule, new))
        return [known[pair] for pair in pairs]


def _rule(pairs: Sequence[Pair], network: Network) -> Job[dict[Pair, Ruling]]:
    """`pairs` go from short to long."""
    rulings: dict[Pair, Ruling] = {}
    while (done := len(rulings)) < len(pairs):
        tokens = 8 + sum(map(len, pairs[min(done + 32, len(pairs) - 1)])) // 4
        batch = pairs[done : done + max(_TOKENS_AT_ONCE // tokens, 1)]
        with torch.inference_mode():
            chances = network(batch).softmax(-1).tolist()
        rulings |= {pair: _ruling(pair[0], own) for pair, own in zip(batch, chances, strict=True)}
        yield len(rulings) / len(pairs)
    return rulings


def _ruling(plain: str, chances: list[float]) -> Ruling:
    if chances[0] >= SAME_ENOUGH:
        return Ruling(Verdict.SAME, "", chances[0])
    verdict, fault = list(CLASSES.values())[chances.index(max(chances[1:]), 1)]
    return Ruling(verdict, f"The sentence {fault} “{plain}”", chances[0])
