"""What the trainer and the decoder need of a network.

Acts are vectors over *symbols*: act types, slots, kinds of value, and slot-value pairs. As types
and slots are different symbols, the papers' concatenation `act ⊕ z` is a sum here. New symbols
are only ever appended, and each weight has them on an axis of their own, so a network can grow.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

State = tuple[Tensor, ...]  # Each has the batch first, so that a beam search can reorder it.


class Acts(NamedTuple):
    type: Tensor  # (batch, symbols)
    slots: Tensor  # (batch, slots, symbols): z = s + v, for slot and value apart
    pairs: Tensor  # (batch, symbols): one symbol for each slot-value pair
    present: Tensor  # (batch, slots): False for padding


class Network(nn.Module):
    outputs: int  # The size of the vector that `step` returns.

    def start(self, acts: Acts) -> State:
        raise NotImplementedError

    def step(self, word: Tensor, owed: Tensor, state: State) -> tuple[Tensor, State]:
        """`word` is (batch, hidden); `owed`, the facts not yet said, is (batch, symbols)."""
        raise NotImplementedError

    def remaining(self, state: State) -> Tensor | None:
        """The act vector d that a reading gate has left, in a network that has one."""
        return None

    def unroll(self, words: Tensor, owed: Tensor, acts: Acts) -> tuple[Tensor, Tensor | None]:
        """The outputs (batch, time, outputs), and each d (batch, time + 1, symbols)."""
        state = self.start(acts)
        outputs, remaining = [], [self.remaining(state)]
        for word, owed_now in zip(words.unbind(1), owed.unbind(1), strict=True):
            output, state = self.step(word, owed_now, state)
            outputs.append(output)
            remaining.append(self.remaining(state))
        gated = [d for d in remaining if d is not None]
        return torch.stack(outputs, 1), torch.stack(gated, 1) if gated else None


def reading_gate(hidden: int, symbols: int) -> nn.Linear:
    """The word's part of a reading gate, with a bias that starts it nearly open.

    Half shut, it would drop most of the act at the first word, and ξ^‖Δd‖ would drown the loss.
    """
    layer = nn.Linear(hidden, symbols)
    nn.init.constant_(layer.bias, 2.0)
    return layer


def lstm_update(gates: Tensor, cell: Tensor, extra: Tensor | None = None) -> tuple[Tensor, Tensor]:
    """The new (h, c) from the four gates before their activation; `extra` is added to c."""
    size = cell.shape[-1]
    i, f, o = gates[:, : 3 * size].sigmoid().chunk(3, -1)
    cell = f * cell + i * gates[:, 3 * size :].tanh()
    cell = cell if extra is None else cell + extra
    return o * cell.tanh(), cell


def attend(scores: Tensor, slots: Tensor, present: Tensor) -> Tensor:
    """Σ ω·z, where ω is the softmax of the scores. An act with no slots gives zero."""
    weights = scores.masked_fill(~present, -1e4).softmax(-1)  # (batch, slots)
    return (weights.unsqueeze(-1) * slots).sum(1)
