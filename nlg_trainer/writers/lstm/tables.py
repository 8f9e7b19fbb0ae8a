"""A vocabulary as tensors."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from nlg_trainer.acts.act import Act, Kind
from nlg_trainer.writers.lstm import vocabulary as naming
from nlg_trainer.writers.lstm.networks.network import Acts
from nlg_trainer.writers.lstm.vocabulary import Vocabulary


class Goals(NamedTuple):
    """What each sentence of a batch has to say. 0 is padding, and n is item n - 1."""

    symbols: Tensor  # (batch, any): of the act's types, and of the voice
    facts: Tensor  # (batch, slots)

    def select(self, rows: Tensor) -> "Goals":
        return Goals(*(tensor[rows] for tensor in self))

    def to(self, device: torch.device) -> "Goals":
        return Goals(*(tensor.to(device) for tensor in self))


def padded(rows: Sequence[Sequence[int]], extra: int = 0) -> Tensor:
    width = max(1, max(map(len, rows), default=0) + extra)
    table = np.zeros((len(rows), width), dtype=np.int64)
    for i, row in enumerate(rows):
        table[i, : len(row)] = row
    return torch.from_numpy(table)


class Tables(nn.Module):
    """Buffers that follow a model from device to device, and are rebuilt rather than saved."""

    bags: Tensor  # (words, 2): the features of each word, which are itself and its stem
    says: Tensor  # (words, facts + 1): the value that each placeholder says
    is_text: Tensor  # (facts + 1,)
    slot_symbols: Tensor  # (facts + 1, symbols)
    pair_symbols: Tensor  # (facts + 1, symbols)

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.words = {word: i for i, word in enumerate(vocabulary.words)}
        keys = dict.fromkeys([*self.words, *map(naming.stem, self.words)])
        self.features = {key: i for i, key in enumerate(keys)}
        self._facts = {fact: i for i, fact in enumerate(vocabulary.facts, 1)}
        self._symbols = {symbol: i for i, symbol in enumerate(vocabulary.symbols, 1)}
        symbols = torch.zeros(len(self._facts) + 1, 3, len(self._symbols))
        for fact, i in self._facts.items():
            symbols[i, [0, 1, 2], [self._symbols[s] - 1 for s in naming.fact_symbols(fact)]] = 1
        said = [[self._facts[own]] if (own := naming.says(word)) else [] for word in self.words]
        buffers = {
            "bags": padded([[i, self.features[naming.stem(w)]] for w, i in self.words.items()]),
            "says": self.tally(padded(said)),
            "is_text": torch.tensor([0.0, *(fact.kind is Kind.TEXT for fact in self._facts)]),
            "slot_symbols": symbols[:, 0] + symbols[:, 1],
            "pair_symbols": symbols[:, 2].clone(),
        }
        for name, tensor in buffers.items():
            self.register_buffer(name, tensor, persistent=False)

    def knows(self, act: Act) -> bool:
        has_types = all(symbol in self._symbols for symbol in naming.type_symbols(act))
        return has_types and all(fact in self._facts for fact in naming.facts_of(act))

    def goals(self, acts: Sequence[Act], voices: Sequence[str]) -> Goals:
        symbols = [
            [self._symbols[symbol] for symbol in (*naming.type_symbols(act), voice) if symbol]
            for act, voice in zip(acts, voices, strict=True)
        ]
        facts = [[self._facts[fact] for fact in naming.facts_of(act)] for act in acts]
        return Goals(padded(symbols), padded(facts))

    def acts(self, goals: Goals) -> Acts:
        kind = self.says.new_zeros(len(goals.facts), len(self._symbols) + 1)
        kind = kind.scatter_(1, goals.symbols, 1)[:, 1:]
        pairs = self.pair_symbols[goals.facts].sum(1)
        return Acts(kind, self.slot_symbols[goals.facts], pairs, goals.facts > 0)

    def tally(self, facts: Tensor) -> Tensor:
        """Count fact ids: (rows, any) to (rows, facts + 1), with nothing for the padding."""
        counts = torch.zeros(len(facts), len(self._facts) + 1, device=facts.device)
        return counts.scatter_add_(1, facts, (facts > 0).float())

    def owed_symbols(self, owed: Tensor) -> Tensor:
        return owed.clamp(min=0) @ (self.pair_symbols + 0.5 * self.slot_symbols)

    def forbidden(self, owed: Tensor) -> Tensor:
        """(rows, words): a placeholder that is not owed, and the end while one is."""
        clashes = (owed <= 0).float() @ self.says.T
        clashes[:, 0] = owed.clamp(min=0) @ self.is_text
        return clashes > 0
