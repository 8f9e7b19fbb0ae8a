"""What a truthful model may say next, as tensors for a search."""

import torch
from torch import Tensor

from nlg_trainer.generator.model import FORBIDDEN, Model
from nlg_trainer.generator.tables import Goals

NEW_TRIPLE = -1.0  # The cost, in nats, of three shapes that were never seen in a row.
NEW_NEIGHBOUR = -1.5  # The cost, in nats, of two words that were never seen side by side.


class Rules:
    """A model's word order. Made once, and narrowed for each batch of acts by `Constraints`."""

    def __init__(self, model: Model) -> None:
        order, device = model.vocabulary.order, model.device
        self.tables = model.tables
        self.shapes, self.firsts, self.lasts = (
            torch.tensor(ids, device=device) for ids in (order.shapes, order.firsts, order.lasts)
        )
        meeting = torch.full((max(order.lasts) + 1, max(order.firsts) + 1), FORBIDDEN)
        meeting[torch.tensor(order.closing, dtype=torch.long).unsqueeze(1), order.continuing] = (
            NEW_NEIGHBOUR
        )
        meeting[tuple(torch.tensor(order.met).T)] = 0
        opening = torch.full((len(order.openers), meeting.shape[1]), FORBIDDEN)
        for kind, firsts in order.openers.items():
            opening[self.tables.types[kind], firsts] = 0
        # Each pair of shapes that has been seen gets a row of what may follow; row 0 allows
        # nothing.
        size, (a, b, c) = max(order.shapes) + 1, torch.tensor(order.triples).T
        seen, rows = (a * size + b).unique(return_inverse=True)
        pairs = torch.zeros(size * size, dtype=torch.int32)
        pairs[seen] = torch.arange(1, len(seen) + 1, dtype=torch.int32)
        unseen = torch.ones(len(seen) + 1, size, dtype=torch.bool)
        unseen[rows + 1, c] = False
        self.meeting, self.opening, self.pairs, self.unseen = (
            t.to(device) for t in (meeting, opening, pairs.view(size, size), unseen)
        )


class Constraints:
    """`columns` are the phrases that some act of a batch could use; the end token comes first."""

    def __init__(self, rules: Rules, goals: Goals) -> None:
        self._rules, tables = rules, rules.tables
        usable = (
            tables.licensed[goals.types]
            & ~tables.forbidden(tables.tally(goals.facts), tables.needs)
        ).any(0)
        usable[0] = True
        self.columns = columns = usable.nonzero()[:, 0]
        self._needs, self._shapes, self._lasts = (
            tables.needs[:, columns],
            rules.shapes[columns],
            rules.lasts[columns],
        )
        self._unlicensed = ~tables.licensed[goals.types][:, columns].unsqueeze(1)
        self._meeting = rules.meeting.index_select(1, rules.firsts[columns])
        self._opening = rules.opening[goals.types][:, rules.firsts[columns]].unsqueeze(1)

    def log_probabilities(self, logits: Tensor, owed: Tensor, history: Tensor) -> Tensor:
        """`logits` is (acts, rows, columns), and `history` (acts × rows, 1 + phrases so far)."""
        rules = self._rules
        untrue = rules.tables.forbidden(owed, self._needs).view_as(logits) | self._unlicensed
        scores = logits.masked_fill_(untrue, FORBIDDEN).log_softmax(-1)  # As in training.
        if history.shape[1] == 1:
            return scores + self._opening
        pair = rules.pairs[self._shapes[history[:, -2]], self._shapes[history[:, -1]]]
        awkward = rules.unseen[pair].index_select(1, self._shapes).view_as(logits)
        scores += self._meeting[self._lasts[history[:, -1]]].view_as(logits)
        return scores.add_(awkward, alpha=NEW_TRIPLE)
