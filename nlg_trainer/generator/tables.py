"""A vocabulary as tensors."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from nlg_trainer.generator.networks.network import Acts
from nlg_trainer.generator.vocabulary import Vocabulary, fact_symbols
from nlg_trainer.language.acts import Fact, Signature
from nlg_trainer.language.lexicon import Lexicon
from nlg_trainer.language.meaning import owed_facts


class Goals(NamedTuple):
    """What each sentence of a batch has to say."""

    types: Tensor  # (batch,): rows of `Tables.licensed`
    symbols: Tensor  # (batch, 2): the symbols of the act type and of the voice
    facts: Tensor  # (batch, slots): 0 is padding, and n is `Vocabulary.facts[n - 1]`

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

    bags: Tensor  # (phrases, features of the longest): 0 is padding, and n is feature n - 1
    says: Tensor  # (phrases, facts + 1): how often a phrase says each fact
    needs: Tensor  # (levels × (facts + 1), phrases): whether it says a fact more than `level` times
    slot_symbols: Tensor  # (facts + 1, symbols)
    pair_symbols: Tensor  # (facts + 1, symbols)
    licensed: Tensor  # (act types, phrases)

    def __init__(self, vocabulary: Vocabulary, lexicon: Lexicon) -> None:
        super().__init__()
        self._lexicon = lexicon
        self.types = {kind: i for i, kind in enumerate(vocabulary.licensed)}
        self._facts = {fact: i for i, fact in enumerate(vocabulary.facts, 1)}
        self._symbols = {symbol: i for i, symbol in enumerate(vocabulary.symbols)}
        said = padded([[self._facts[f] for f in phrase.facts] for phrase in vocabulary.phrases])
        says = self.tally(said)
        self._levels = max(1, int(says.max()))
        symbols = torch.zeros(len(self._facts) + 1, 3, len(self._symbols))
        for fact, i in self._facts.items():
            symbols[i, [0, 1, 2], [self._symbols[symbol] for symbol in fact_symbols(fact)]] = 1
        licensed = torch.zeros(len(self.types), len(vocabulary.phrases), dtype=torch.bool)
        for kind, ids in vocabulary.licensed.items():
            licensed[self.types[kind], ids] = True
        buffers = {
            "bags": padded(
                [[vocabulary.features[key] + 1 for key in bag] for bag in vocabulary.bags]
            ),
            "says": says,
            "needs": torch.cat([says > level for level in range(self._levels)], -1).T.float(),
            "slot_symbols": symbols[:, 0] + symbols[:, 1],
            "pair_symbols": symbols[:, 2].clone(),
            "licensed": licensed,
        }
        for name, tensor in buffers.items():
            self.register_buffer(name, tensor, persistent=False)

    def knows(self, signature: Signature) -> bool:
        return signature.type in self.types and all(f in self._facts for f in signature.facts)

    def goals(self, signatures: Sequence[Signature], voices: Sequence[str]) -> Goals:
        types = [self._symbols[f"type:{signature.type}"] for signature in signatures]
        return Goals(
            torch.tensor([self.types[signature.type] for signature in signatures]),
            torch.tensor(
                [(t, self._symbols.get(v, t)) for t, v in zip(types, voices, strict=True)]
            ),
            padded([self._fact_ids(owed_facts(s, self._lexicon)) for s in signatures]),
        )

    def acts(self, goals: Goals) -> Acts:
        kind = self.says.new_zeros(len(goals.types), len(self._symbols)).scatter_(
            1, goals.symbols, 1
        )
        pairs = self.pair_symbols[goals.facts].sum(1)
        return Acts(kind, self.slot_symbols[goals.facts], pairs, goals.facts > 0)

    def tally(self, facts: Tensor) -> Tensor:
        """Count fact ids: (rows, any) to (rows, facts + 1), with nothing for the padding."""
        counts = torch.zeros(len(facts), len(self._facts) + 1, device=facts.device)
        return counts.scatter_add_(1, facts, (facts > 0).float())

    def owed_symbols(self, owed: Tensor) -> Tensor:
        return owed.clamp(min=0) @ (self.pair_symbols + 0.5 * self.slot_symbols)

    def forbidden(self, owed: Tensor, needs: Tensor) -> Tensor:
        """Which phrases say a fact that is not owed, and whether it is too soon to end.

        `needs` is the columns of `self.needs` for some phrases, of which the first is the end.
        """
        spent = torch.cat([owed <= level for level in range(self._levels)], -1).float()
        clashes = spent @ needs
        clashes[..., 0] = owed.sum(-1)
        return clashes > 0

    def _fact_ids(self, facts: Sequence[Fact]) -> list[int]:
        return [self._facts[fact] for fact in facts if fact in self._facts]
