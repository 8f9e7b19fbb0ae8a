"""The Combined-Context LSTM of Riou et al. 2017, equations 3 to 10."""

import torch
from torch import Tensor, nn

from nlg_trainer.writers.lstm.networks.network import (
    Acts,
    Network,
    State,
    attend,
    lstm_update,
    reading_gate,
)


class CombinedContextLSTM(Network):
    """A reading gate keeps what is still to be said; attention picks what to say now."""

    def __init__(self, symbols: int, hidden: int) -> None:
        super().__init__()
        self.outputs = hidden
        self.w_wr = reading_gate(hidden, symbols)
        self.w_hr = nn.Linear(hidden, symbols, bias=False)
        self.w_ar = nn.Linear(symbols, symbols, bias=False)
        self.w_hm = nn.Linear(hidden, hidden, bias=False)
        self.w_mm = nn.Linear(symbols, hidden, bias=False)
        self.w_am = nn.Linear(symbols, hidden, bias=False)
        self.q = nn.Linear(hidden, 1, bias=False)
        self.w_gates = nn.Linear(2 * hidden, 4 * hidden)
        self.a_gates = nn.Linear(symbols, 4 * hidden, bias=False)

    def start(self, acts: Acts) -> State:
        h = acts.type.new_zeros(len(acts.type), self.outputs)
        d0 = acts.type + acts.slots.sum(1)  # eq. 4
        kept = torch.ones_like(d0)  # The product of the reading gates so far: d = kept ⊙ d0.
        return h, h, d0, kept, d0, acts.type, acts.slots, self.w_mm(acts.slots), acts.present

    def step(self, word: Tensor, owed: Tensor, state: State) -> tuple[Tensor, State]:
        h, c, a, kept, d0, act, z0, keys, present = state
        kept = kept * torch.sigmoid(self.w_wr(word) + self.w_hr(h) + self.w_ar(a))  # eqs. 6, 7
        beta = self.q(torch.tanh((self.w_hm(h) + self.w_am(a)).unsqueeze(1) + keys))  # eq. 10
        a = kept * (act + attend(beta.squeeze(-1), z0, present))  # eqs. 8, 9
        h, c = lstm_update(self.w_gates(torch.cat([word, h], -1)) + self.a_gates(a), c)
        return h, (h, c, a, kept, d0, act, z0, keys, present)

    def remaining(self, state: State) -> Tensor:
        return state[3] * state[4]  # eq. 5
