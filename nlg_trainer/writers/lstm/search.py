"""Beam search and sampling, for any network and many acts at once.

No step reads a value back from the device, except for one check every few words.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

from nlg_trainer.acts.act import Act
from nlg_trainer.writers.lstm.model import Model
from nlg_trainer.writers.lstm.vocabulary import Words

FORBIDDEN = -1e4  # A logit that no probability survives.
KEPT = 2  # Sentences for each beam. They are weighed against the beams every so many steps.
GPU_CHECK_EVERY = 8  # Steps between asking whether all is over, which makes a GPU wait.
MAX_STEPS = 160
HOPELESS = 15.0  # In nats: a sentence this much less likely than the best is of no interest.


@torch.inference_mode()
def likeliest(
    model: Model, acts: Sequence[Act], voice: str, beams: int
) -> list[dict[Words, float]]:
    """For each act, up to `KEPT` × `beams` sentences that say each value once, scored in nats."""
    rows = _Rows(model, acts, voice, beams)
    scores = torch.full((len(acts), beams), FORBIDDEN, device=model.device)
    scores[:, 0] = 0
    endings, histories = [], []
    for t in range(rows.steps):
        # Any beam may end here; those that go on compete among themselves.
        totals = rows.next_scores(t, constrained=True).add_(scores.unsqueeze(-1))
        endings.append(totals[:, :, 0].clone())
        histories.append(rows.history.view(len(acts), beams, -1))
        totals[:, :, 0] = FORBIDDEN
        scores, best = totals.flatten(1).topk(beams, sorted=False)
        rows.extend(t, best % totals.shape[-1], parents=best // totals.shape[-1])
        if t % KEPT == KEPT - 1:
            is_over = scores.amax(1, keepdim=True) < _floor(torch.cat(endings, 1), KEPT * beams)
            scores.masked_fill_(is_over, FORBIDDEN)  # So an act does not depend on its batch.
            if rows.may_check(t) and is_over.all():
                break
    top, which = torch.cat(endings, 1).topk(KEPT * beams)
    ended = torch.cat(histories, 1).gather(1, which.unsqueeze(-1).expand(-1, -1, t + 2))
    is_kept = top >= _floor(top, KEPT * beams)
    return [
        {words: score for words, score in zip(own, best, strict=True) if words}
        for own, best in zip(
            _sentences(model, ended * is_kept[..., None]), top.tolist(), strict=True
        )
    ]


@torch.inference_mode()
def sampled(model: Model, acts: Sequence[Act], count: int, seed: int) -> list[list[Words]]:
    """For each act, up to `count` random sentences: Riou et al. 2017, eq. 2."""
    rows = _Rows(model, acts, "", count)
    # The same noise for every act, so that an act's result does not depend on its batch.
    noise = torch.rand(MAX_STEPS, 1, count, 1, generator=torch.Generator().manual_seed(seed))
    noise = noise.to(model.device)
    has_ended = torch.zeros(len(acts), count, dtype=torch.bool, device=model.device)
    for t in range(rows.steps):
        cumulative = rows.next_scores(t, constrained=False).exp().cumsum(-1)
        drawn = torch.searchsorted(cumulative, noise[t] * cumulative[..., -1:]).squeeze(-1)
        has_ended |= drawn == 0
        rows.extend(t, drawn.masked_fill(has_ended, 0))
        if rows.may_check(t) and has_ended.all():
            break
    ended = rows.history.view(*has_ended.shape, -1)[..., : t + 2] * has_ended.unsqueeze(-1)
    return [list(filter(None, own)) for own in _sentences(model, ended)]


class _Rows:
    """Unfinished sentences: so many for each act."""

    def __init__(self, model: Model, acts: Sequence[Act], voice: str, width: int) -> None:
        self._network, self._tables, device = model.network, model.tables, model.device
        goals = model.tables.goals(acts, [voice] * len(acts)).to(device)
        self._inputs, self._outputs, self._bias = model.embed()
        self.steps = min(model.vocabulary.longest + 4 * goals.facts.shape[1] + 1, MAX_STEPS)
        self._first_row = torch.arange(len(acts), device=device).unsqueeze(1) * width
        act = torch.arange(len(acts), device=device).repeat_interleave(width)
        self._state = tuple(t[act] for t in model.network.start(model.tables.acts(goals)))
        self._owed = model.tables.tally(goals.facts)[act]
        self.history = torch.zeros(len(act), self.steps + 1, dtype=torch.long, device=device)

    def may_check(self, t: int) -> bool:
        return self.history.is_cpu or t % GPU_CHECK_EVERY == GPU_CHECK_EVERY - 1

    def next_scores(self, t: int, *, constrained: bool) -> Tensor:
        """(acts, width, words), in nats."""
        hidden, self._state = self._network.step(
            self._inputs.index_select(0, self.history[:, t]),
            self._tables.owed_symbols(self._owed),
            self._state,
        )
        scores = torch.addmm(self._bias, hidden, self._outputs.T).log_softmax(-1)
        if constrained:
            scores.masked_fill_(self._tables.forbidden(self._owed), FORBIDDEN)
        return scores.view(len(self._first_row), -1, scores.shape[-1])

    def extend(self, t: int, chosen: Tensor, parents: Tensor | None = None) -> None:
        """`chosen` holds a word for each row, and `parents` the row that it goes on from."""
        if parents is not None:
            rows, old = (self._first_row + parents).flatten(), (self._owed, self.history)
            self._state = tuple(tensor.index_select(0, rows) for tensor in self._state)
            self._owed, self.history = (tensor.index_select(0, rows) for tensor in old)
        self.history[:, t + 1] = tokens = chosen.flatten()
        self._owed = self._owed - self._tables.says.index_select(0, tokens)


def _sentences(model: Model, tokens: Tensor) -> list[list[Words]]:
    words = model.vocabulary.words
    return [[tuple([words[i] for i in row if i]) for row in act] for act in tokens.tolist()]


def _floor(endings: Tensor, kept: int) -> Tensor:
    """The score that a sentence needs, to be among each act's best."""
    best = endings.topk(kept).values
    return torch.maximum(best[:, -1:], best[:, :1] - HOPELESS).clamp(min=FORBIDDEN / 2)
