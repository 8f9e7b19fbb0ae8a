"""A network together with its vocabulary: the probability of a sentence, given an act."""

from typing import NamedTuple

import torch
import torch.nn.functional as F  # noqa: N812
from torch import Tensor, nn

from nlg_trainer.generator.networks import build_network
from nlg_trainer.generator.recipes import Recipe
from nlg_trainer.generator.tables import Goals, Tables
from nlg_trainer.generator.vocabulary import Vocabulary
from nlg_trainer.language.lexicon import Lexicon

ETA, XI = 1e-4, 100.0  # Riou et al. 2017, eq. 11.
PAPER_SCALE = 0.3
FORBIDDEN = -1e4  # A logit that no probability survives.


class Batch(NamedTuple):
    goals: Goals
    phrases: Tensor  # (columns,): the part of the vocabulary that the softmax runs over
    offsets: Tensor  # (columns,): added to the logits, to make up for the part left out
    targets: Tensor  # (batch, time): indices into `phrases`, padded with the end token
    lengths: Tensor  # (batch,): with the end token
    positions: Tensor  # (tokens,): the flat indices of `targets` that are not padding

    def to(self, device: torch.device) -> "Batch":
        return Batch(self.goals.to(device), *(tensor.to(device) for tensor in self[1:]))


class Model(nn.Module):
    def __init__(self, vocabulary: Vocabulary, lexicon: Lexicon, recipe: Recipe) -> None:
        super().__init__()
        self.vocabulary, self.recipe = vocabulary, recipe
        self.tables = Tables(vocabulary, lexicon)
        self.network = build_network(recipe.architecture, len(vocabulary.symbols), recipe.hidden)
        # For each feature: its part of a phrase as input, as output, and of the output bias.
        self._sizes = [recipe.hidden, self.network.outputs, 1]
        for weights in () if recipe.truthful else self.network.parameters():
            if weights.dim() > 1:  # Under plain SGD, attention is slow to start from less.
                nn.init.uniform_(weights, -PAPER_SCALE, PAPER_SCALE)
        scale = 0.03 if recipe.truthful else PAPER_SCALE / 3**0.5
        self.features = nn.Parameter(
            scale * torch.randn(len(vocabulary.features) + 1, sum(self._sizes))
        )
        self.dropout = nn.Dropout(recipe.dropout)

    @property
    def device(self) -> torch.device:
        return self.features.device

    def embed(self, phrases: Tensor) -> list[Tensor]:
        """Input vectors, output vectors and biases."""
        bags = F.embedding_bag(self.tables.bags[phrases], self.features, mode="sum", padding_idx=0)
        inputs, outputs, bias = bags.split(self._sizes, -1)  # type: ignore[no-untyped-call]
        return [inputs, outputs, bias.squeeze(-1)]

    def costs(self, batch: Batch) -> Tensor:
        """Riou et al. 2017, eq. 11, for each sentence: cross-entropy and the gate's terms."""
        tables, (size, time) = self.tables, batch.targets.shape
        inputs, outputs, bias = self.embed(batch.phrases)
        previous = F.pad(batch.targets[:, :-1], (1, 0))
        said = tables.says[batch.phrases][previous].cumsum(1)  # (batch, time, facts)
        owed = tables.tally(batch.goals.facts).unsqueeze(1) - said
        words = self.dropout(F.embedding(previous, inputs))
        hidden, remaining = self.network.unroll(
            words, tables.owed_symbols(owed), tables.acts(batch.goals)
        )
        hidden = self.dropout(hidden.flatten(0, 1).index_select(0, batch.positions))
        logits = torch.addmm(bias + batch.offsets, hidden, outputs.T)  # (tokens, columns)
        rows = batch.positions // time
        if self.recipe.truthful:
            owed = owed.flatten(0, 1)[batch.positions]
            unlicensed = ~tables.licensed[:, batch.phrases][batch.goals.types[rows]]
            forbidden = tables.forbidden(owed, tables.needs[:, batch.phrases]) | unlicensed
            logits = logits + FORBIDDEN * forbidden
        surprise = F.cross_entropy(
            logits, batch.targets.flatten()[batch.positions], reduction="none"
        )
        costs = surprise.new_zeros(size).index_add(0, rows, surprise)
        return costs if remaining is None else costs + gate_penalty(remaining, batch.lengths)

    @torch.no_grad()
    def inherit(self, parent: "Model") -> None:
        """Take over what another model knows of the features and symbols that both have."""
        for own, old in zip(self.network.parameters(), parent.network.parameters(), strict=True):
            own[tuple(slice(size) for size in old.shape)] = old
        theirs = parent.vocabulary.features
        shared = [
            (i + 1, theirs[key] + 1) for key, i in self.vocabulary.features.items() if key in theirs
        ]
        own_rows, old_rows = map(list, zip(*shared, strict=True))
        self.features[own_rows] = parent.features[old_rows].to(self.device)


def gate_penalty(remaining: Tensor, lengths: Tensor) -> Tensor:
    """‖d_T‖ + Σ η·ξ^‖Δd‖: say everything, one thing at a time. d is (batch, time + 1, symbols)."""
    left = remaining[torch.arange(len(lengths), device=lengths.device), lengths].norm(dim=-1)
    changes = remaining.diff(dim=1).norm(dim=-1)  # (batch, time)
    is_token = torch.arange(changes.shape[1], device=lengths.device) < lengths.unsqueeze(1)
    penalty: Tensor = left + (ETA * XI**changes * is_token).sum(1)
    return penalty
