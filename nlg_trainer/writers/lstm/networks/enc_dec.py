"""The attention encoder-decoder of Wen et al. 2015, equations 1 to 4."""

import torch
from torch import Tensor, nn

from nlg_trainer.writers.lstm.networks.network import Acts, Network, State, attend, lstm_update


class EncoderDecoder(Network):
    def __init__(self, symbols: int, hidden: int) -> None:
        super().__init__()
        self.outputs = hidden
        self.embed = nn.Linear(symbols, hidden, bias=False)
        self.w_hm = nn.Linear(hidden, hidden, bias=False)
        self.w_mm = nn.Linear(hidden, hidden, bias=False)
        self.q = nn.Linear(hidden, 1, bias=False)
        self.w_gates = nn.Linear(4 * hidden, 4 * hidden)

    def start(self, acts: Acts) -> State:
        a, z = self.embed(acts.type), self.embed(acts.slots)  # eq. 1
        return torch.zeros_like(a), torch.zeros_like(a), a, z, self.w_mm(z), acts.present

    def step(self, word: Tensor, owed: Tensor, state: State) -> tuple[Tensor, State]:
        h, c, a, z, keys, present = state
        beta = self.q(torch.tanh(self.w_hm(h).unsqueeze(1) + keys)).squeeze(-1)  # eq. 3
        d = torch.cat([a, attend(beta, z, present)], -1)  # eqs. 2, 4
        h, c = lstm_update(self.w_gates(torch.cat([word, h, d], -1)), c)
        return h, (h, c, a, z, keys, present)
