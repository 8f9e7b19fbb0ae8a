"""A network together with its vocabulary: the probability of a sentence, given an act."""

from typing import NamedTuple

import msgspec
import safetensors.torch
import torch
import torch.nn.functional as F  # noqa: N812
from torch import Tensor, nn

from nlg_trainer.writers.lstm import settings
from nlg_trainer.writers.lstm.networks import build_network
from nlg_trainer.writers.lstm.tables import Goals, Tables
from nlg_trainer.writers.lstm.vocabulary import Vocabulary
from nlg_trainer.writers.writer import Architecture

ETA, XI = 1e-4, 100.0  # Riou et al. 2017, eq. 11.
PAPER_SCALE = 0.3
_VOCABULARY = "vocabulary"  # Stored among the weights, as the bytes of its JSON.


class Batch(NamedTuple):
    goals: Goals
    targets: Tensor  # (batch, time): padded with the end token
    lengths: Tensor  # (batch,): with the end token
    positions: Tensor  # (tokens,): the flat indices of `targets` that are not padding

    def to(self, device: torch.device) -> "Batch":
        return Batch(self.goals.to(device), *(tensor.to(device) for tensor in self[1:]))


class Model(nn.Module):
    def __init__(self, vocabulary: Vocabulary, architecture: Architecture, is_paper: bool) -> None:
        super().__init__()
        self.vocabulary, self.tables = vocabulary, Tables(vocabulary)
        self.settings = settings.PAPER if is_paper else settings.DEFAULT
        self.network = build_network(architecture, len(vocabulary.symbols), self.settings.hidden)
        # For each feature: its part of a word as input, as output, and of the output bias.
        self._sizes = [self.settings.hidden, self.network.outputs, 1]
        for weights in self.network.parameters() if is_paper else ():
            if weights.dim() > 1:  # Under plain SGD, attention is slow to start from less.
                nn.init.uniform_(weights, -PAPER_SCALE, PAPER_SCALE)
        scale = PAPER_SCALE / 6**0.5 if is_paper else 0.05
        self.features = nn.Parameter(
            scale * torch.randn(len(self.tables.features), sum(self._sizes))
        )
        self.dropout = nn.Dropout(self.settings.dropout)

    @classmethod
    def load(cls, saved: bytes, architecture: Architecture, is_paper: bool) -> "Model":
        weights = safetensors.torch.load(saved)
        vocabulary = msgspec.json.decode(
            weights.pop(_VOCABULARY).numpy().tobytes(), type=Vocabulary
        )
        model = cls(vocabulary, architecture, is_paper)
        model.load_state_dict(weights)
        return model.eval()

    def save(self) -> bytes:
        spelt = torch.frombuffer(bytearray(msgspec.json.encode(self.vocabulary)), dtype=torch.uint8)
        weights = {name: w.detach().cpu().clone() for name, w in self.state_dict().items()}
        return safetensors.torch.save(weights | {_VOCABULARY: spelt})

    @property
    def device(self) -> torch.device:
        return self.features.device

    def embed(self) -> tuple[Tensor, Tensor, Tensor]:
        """Each word's input vector, output vector and bias."""
        summed = F.embedding(self.tables.bags, self.features).sum(1)
        inputs, outputs, bias = torch.split(summed, self._sizes, -1)
        return inputs, outputs, bias.squeeze(-1)

    def costs(self, batch: Batch) -> Tensor:
        """Riou et al. 2017, eq. 11, for each sentence: cross-entropy and the gate's terms."""
        tables, (size, time) = self.tables, batch.targets.shape
        inputs, outputs, bias = self.embed()
        previous = F.pad(batch.targets[:, :-1], (1, 0))
        said = tables.says[previous].cumsum(1)  # (batch, time, facts)
        owed = tables.tally(batch.goals.facts).unsqueeze(1) - said
        words = self.dropout(F.embedding(previous, inputs))
        hidden, remaining = self.network.unroll(
            words, tables.owed_symbols(owed), tables.acts(batch.goals)
        )
        hidden = self.dropout(hidden.flatten(0, 1).index_select(0, batch.positions))
        logits = torch.addmm(bias, hidden, outputs.T)  # (tokens, words)
        cross_entropy = F.cross_entropy(
            logits, batch.targets.flatten()[batch.positions], reduction="none"
        )
        costs = cross_entropy.new_zeros(size).index_add(0, batch.positions // time, cross_entropy)
        return costs if remaining is None else costs + gate_penalty(remaining, batch.lengths)

    @torch.no_grad()
    def inherit(self, parent: "Model") -> None:
        """Take over what another model knows of the words and symbols that both have."""
        for own, old in zip(self.network.parameters(), parent.network.parameters(), strict=True):
            own[tuple(slice(size) for size in old.shape)] = old
        theirs = parent.tables.features
        shared = [(i, theirs[key]) for key, i in self.tables.features.items() if key in theirs]
        own_rows, old_rows = map(list, zip(*shared, strict=True))
        self.features[own_rows] = parent.features[old_rows]


def gate_penalty(remaining: Tensor, lengths: Tensor) -> Tensor:
    """‖d_T‖ + Σ η·ξ^‖Δd‖: say everything, one thing at a time. d is (batch, time + 1, symbols)."""
    left = remaining[torch.arange(len(lengths), device=lengths.device), lengths].norm(dim=-1)
    changes = remaining.diff(dim=1).norm(dim=-1)  # (batch, time)
    is_token = torch.arange(changes.shape[1], device=lengths.device) < lengths.unsqueeze(1)
    penalty: Tensor = left + (ETA * XI**changes * is_token).sum(1)
    return penalty
