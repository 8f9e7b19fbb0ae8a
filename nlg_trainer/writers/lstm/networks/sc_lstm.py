"""The Semantically Conditioned LSTM of Wen et al., EMNLP 2015, with one layer or two."""

import torch
from torch import Tensor, nn

from nlg_trainer.writers.lstm.networks.network import (
    Acts,
    Network,
    State,
    lstm_update,
    reading_gate,
)

ALPHA = 0.5  # The weight of the hidden layers in the reading gate.
DEEP_DROPOUT = 0.5


class SemanticallyConditionedLSTM(Network):
    """The word and d enter every layer; one gate reads all layers, and all feed the output."""

    def __init__(self, symbols: int, hidden: int, layers: int) -> None:
        super().__init__()
        self.outputs = layers * hidden
        self.w_wr = reading_gate(hidden, symbols)
        self.w_hr = nn.Linear(layers * hidden, symbols, bias=False)
        self.w_gates = nn.ModuleList(
            nn.Linear((2 + min(k, 1)) * hidden, 4 * hidden) for k in range(layers)
        )
        self.w_dc = nn.ModuleList(nn.Linear(symbols, hidden, bias=False) for _ in range(layers))
        self.dropout = nn.Dropout(DEEP_DROPOUT if layers > 1 else 0.0)

    def start(self, acts: Acts) -> State:
        h = acts.type.new_zeros(len(acts.type), self.outputs)  # All layers, side by side.
        return h, h, acts.type + acts.pairs

    def step(self, word: Tensor, owed: Tensor, state: State) -> tuple[Tensor, State]:
        h, c, d = state
        d = d * torch.sigmoid(self.w_wr(word) + ALPHA * self.w_hr(h))
        size = word.shape[-1]
        hs: list[Tensor] = []
        cs: list[Tensor] = []
        for w_gates, w_dc, h_k, c_k in zip(
            self.w_gates, self.w_dc, torch.split(h, size, -1), torch.split(c, size, -1), strict=True
        ):
            below = [self.dropout(hs[-1])] if hs else []
            h_k, c_k = lstm_update(w_gates(torch.cat([word, h_k, *below], -1)), c_k, w_dc(d).tanh())
            hs.append(h_k)
            cs.append(c_k)
        h = torch.cat(hs, -1)
        return self.dropout(h), (h, torch.cat(cs, -1), d)

    def remaining(self, state: State) -> Tensor:
        return state[2]
