"""What a truthful model may say next, as tensors for a search."""

import torch
from torch import Tensor

from nlg_trainer.generator.model import FORBIDDEN, Model
from nlg_trainer.generator.tables import Goals

NEW_NEIGHBOUR = -1.5  # The cost, in nats, of two words that were never seen side by side.
SHORTLIST = 128  # Phrases that an act is searched over. Rarer ones seldom win, and all cost time.


class Rules:
    """A model's word order. Made once, and narrowed for each batch of acts by `Constraints`."""

    def __init__(self, model: Model) -> None:
        vocabulary, order, device = model.vocabulary, model.vocabulary.order, model.device
        self.tables = model.tables
        self.firsts = torch.tensor(order.firsts, device=device)
        self.lasts = torch.tensor(order.lasts, device=device)
        meeting = torch.full((max(order.lasts) + 1, max(order.firsts) + 1), FORBIDDEN)
        meeting[torch.tensor(order.closing, dtype=torch.long).unsqueeze(1), order.continuing] = (
            NEW_NEIGHBOUR
        )
        meeting[tuple(torch.tensor(order.met).T)] = 0
        opening = torch.full((len(order.openers), meeting.shape[1]), FORBIDDEN)
        standing = torch.zeros(self.tables.licensed.shape)
        for kind, row in self.tables.types.items():
            opening[row, order.openers[kind]] = 0
            standing[row, vocabulary.licensed[kind]] = torch.arange(
                len(vocabulary.licensed[kind]), 0.0, -1
            )
        self.meeting, self.opening, self.standing = (
            table.to(device) for table in (meeting, opening, standing)
        )


class Constraints:
    """`columns` is (acts, shortlist): the phrases that each act may use, the end token first."""

    def __init__(self, rules: Rules, goals: Goals) -> None:
        self._rules, tables = rules, rules.tables
        untrue = tables.forbidden(tables.tally(goals.facts), tables.needs)
        standing = rules.standing[goals.types].masked_fill_(untrue, 0)
        standing[:, 0] = torch.inf
        standing, self.columns = standing.topk(min(SHORTLIST, standing.shape[1]))
        self._needs = tables.needs.T[self.columns].mT  # (acts, levels × facts, shortlist)
        self._is_padding = (standing == 0).unsqueeze(1)
        self._firsts = rules.firsts[self.columns].unsqueeze(1)
        self._opening = rules.opening[goals.types].unsqueeze(1).gather(2, self._firsts)

    def scores(self, logits: Tensor, owed: Tensor, history: Tensor) -> Tensor:
        """`logits` is (acts, rows, shortlist), and `history` (acts × rows, 1 + phrases so far)."""
        rules, (acts, rows, _) = self._rules, logits.shape
        untrue = rules.tables.forbidden(owed.view(acts, rows, -1), self._needs) | self._is_padding
        scores = logits.masked_fill_(untrue, FORBIDDEN).log_softmax(-1)
        if history.shape[1] == 1:
            return scores.add_(self._opening)
        lasts = rules.lasts[history[:, -1]].view(acts, rows, 1)
        return scores.add_(rules.meeting.take(lasts * rules.meeting.shape[1] + self._firsts))
