"""Sentences as batches of tensors."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

from nlg_trainer.writers.lstm.model import Batch, Model
from nlg_trainer.writers.lstm.tables import padded
from nlg_trainer.writers.lstm.vocabulary import Sample


class Dataset:
    """Samples encoded once. Those with a word or fact that the model lacks are left out."""

    def __init__(self, samples: Sequence[Sample], model: Model) -> None:
        tables, self._device = model.tables, model.device
        known = [s for s in samples if tables.knows(s.act) and tables.words.keys() >= {*s.words}]
        rows = [[tables.words[word] for word in sample.words] for sample in known]
        self._tokens = padded(rows, extra=1)
        self._lengths = torch.tensor([len(row) + 1 for row in rows])
        self._weights = torch.tensor([sample.weight for sample in known])
        self._goals = tables.goals([s.act for s in known], [s.voice for s in known])

    def __len__(self) -> int:
        return len(self._lengths)

    def in_order(self, size: int) -> Iterator[Batch]:
        return map(self._batch, torch.split(torch.arange(len(self)), size))

    def epoch(self, size: int, random: torch.Generator) -> Iterator[Batch]:
        """Every sample once."""
        return self._batches(torch.arange(len(self)), size, random)

    def draws(self, size: int, steps: int, random: torch.Generator) -> Iterator[Batch]:
        """Each sample comes up as often as its weight says, give or take one."""
        marks = (torch.arange(size * steps) + torch.rand(1, generator=random)) / (size * steps)
        drawn = torch.searchsorted((self._weights / self._weights.sum()).cumsum(0), marks)
        shuffled = drawn.clamp(max=len(self) - 1)[torch.randperm(len(drawn), generator=random)]
        for rows in torch.split(shuffled, size * max(len(self) // (8 * size), 1)):
            yield from self._batches(rows, size, random)

    def _batches(self, rows: Tensor, size: int, random: torch.Generator) -> Iterator[Batch]:
        """Each of sentences of about one length, in a random order."""
        order = (self._lengths[rows] + 10 * torch.rand(len(rows), generator=random)).argsort()
        batches = torch.split(rows[order], size)
        return (self._batch(batches[i]) for i in torch.randperm(len(batches), generator=random))

    def _batch(self, rows: Tensor) -> Batch:
        lengths = self._lengths[rows]
        targets = self._tokens[rows, : int(lengths.max())]
        is_token = torch.arange(targets.shape[1]) < lengths.unsqueeze(1)
        positions = is_token.flatten().nonzero()[:, 0]
        return Batch(self._goals.select(rows), targets, lengths, positions).to(self._device)
