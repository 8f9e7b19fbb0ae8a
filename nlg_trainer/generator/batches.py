"""Sentences as batches of tensors."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

from nlg_trainer.generator.model import Batch, Model
from nlg_trainer.generator.tables import padded
from nlg_trainer.generator.vocabulary import Sample

ALWAYS_SCORED = 256  # The commonest phrases, which every step's softmax includes.


class Dataset:
    """Samples encoded once. Those with a phrase or fact that the model lacks are left out."""

    def __init__(self, samples: Sequence[Sample], model: Model) -> None:
        index = model.vocabulary.index
        self.samples = [
            s
            for s in samples
            if model.tables.knows(s.signature) and all(p in index for p in s.phrases)
        ]
        rows = [[index[phrase] for phrase in sample.phrases] for sample in self.samples]
        self._size = len(index)
        self._device = model.device
        self.tokens = padded(rows, extra=1)
        self.lengths = torch.tensor([len(row) + 1 for row in rows])
        self.weights = torch.tensor([sample.weight for sample in self.samples])
        self.goals = model.tables.goals(
            [s.signature for s in self.samples], [s.voice for s in self.samples]
        )

    def __len__(self) -> int:
        return len(self.samples)

    def by_length(self, size: int) -> Iterator[Batch]:
        return (self._batch(rows) for rows in torch.split(self.lengths.argsort(stable=True), size))

    def epoch(self, size: int, random: torch.Generator) -> Iterator[Batch]:
        """Every sample once, beside others of about its length."""
        order = (self.lengths + 10 * torch.rand(len(self), generator=random)).argsort()
        batches = torch.split(order, size)
        return (self._batch(batches[i]) for i in torch.randperm(len(batches), generator=random))

    def draws(self, size: int, steps: int, random: torch.Generator) -> Iterator[Batch]:
        """Samples drawn by weight, each batch with a sampled softmax (Jean et al. 2015)."""
        chances = self.weights / self.weights.sum()
        expected = torch.zeros(self._size).index_add(
            0, self.tokens.flatten(), chances.repeat_interleave(self.tokens.shape[1])
        )
        included = -torch.expm1(-size * expected)  # The chance that a batch holds each phrase.
        common = expected.topk(min(ALWAYS_SCORED, self._size)).indices
        included[common] = 1
        # Systematic sampling: each sample comes up as often as its weight says, give or take one.
        marks = (torch.arange(size * steps) + torch.rand(1, generator=random)) / (size * steps)
        drawn = torch.searchsorted(chances.cumsum(0), marks).clamp(max=len(self) - 1)
        for rows in drawn[torch.randperm(len(drawn), generator=random)].view(steps, size):
            phrases = torch.unique(torch.cat([common, self.tokens[rows].flatten()]))
            yield self._batch(rows, phrases, -included[phrases].log())

    def _batch(
        self, rows: Tensor, phrases: Tensor | None = None, offsets: Tensor | None = None
    ) -> Batch:
        phrases = torch.arange(self._size) if phrases is None else phrases
        lengths = self.lengths[rows]
        targets = torch.searchsorted(phrases, self.tokens[rows, : int(lengths.max())].contiguous())
        positions = (
            (torch.arange(targets.shape[1]) < lengths.unsqueeze(1)).flatten().nonzero()[:, 0]
        )
        offsets = torch.zeros(len(phrases)) if offsets is None else offsets
        return Batch(self.goals.select(rows), phrases, offsets, targets, lengths, positions).to(
            self._device
        )
