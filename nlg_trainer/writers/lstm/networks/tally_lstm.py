"""Our own network: an LSTM that is told which values are still owed.

The papers' networks learn a gate to track that. But the placeholders so far give it exactly, and
before the recurrence runs, so training is one fused LSTM call.
"""

import torch
from torch import Tensor, nn

from nlg_trainer.writers.lstm.networks.network import Acts, Network, State


class TallyLSTM(Network):
    def __init__(self, symbols: int, hidden: int) -> None:
        super().__init__()
        self.outputs = hidden
        self.act = nn.Linear(symbols, hidden, bias=False)
        self.owed = nn.Linear(symbols, hidden, bias=False)
        self.lstm = nn.LSTM(hidden, hidden, batch_first=True)
        self.mix = nn.Linear(3 * hidden, hidden)

    def start(self, acts: Acts) -> State:
        act = self.act(acts.type + 0.5 * acts.pairs)
        return torch.zeros_like(act), torch.zeros_like(act), act

    def step(self, word: Tensor, owed: Tensor, state: State) -> tuple[Tensor, State]:
        h, c, act = state
        context = act + self.owed(owed)
        # A sequence of one, as that is fused: on a CPU, three times as fast as `lstm_cell`.
        _, (h, c) = self.lstm((word + context).unsqueeze(1), (h.unsqueeze(0), c.unsqueeze(0)))
        return self._output(h[0], word, context), (h[0], c[0], act)

    def unroll(self, words: Tensor, owed: Tensor, acts: Acts) -> tuple[Tensor, None]:
        context = self.start(acts)[2].unsqueeze(1) + self.owed(owed)  # (batch, time, hidden)
        return self._output(self.lstm(words + context)[0], words, context), None

    def _output(self, h: Tensor, word: Tensor, context: Tensor) -> Tensor:
        return h + torch.tanh(self.mix(torch.cat([h, word, context], -1)))
