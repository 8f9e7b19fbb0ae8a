"""Beam search and sampling, for any network and many acts at once.

No step reads a value back from the device, except for one check every few phrases.
"""

from collections.abc import Sequence
from functools import cached_property

import torch
from torch import Tensor

from nlg_trainer.generator.constraints import Constraints, Rules
from nlg_trainer.generator.model import FORBIDDEN, Model
from nlg_trainer.language.acts import Signature
from nlg_trainer.language.phrases import Phrases

KEPT = 2  # Sentences for each beam. They are weighed against the beams every so many steps.
GPU_CHECK_EVERY = 8  # Steps between asking whether all is over, which makes a GPU wait.
MAX_STEPS = 120
HOPELESS = 15.0  # In nats: a sentence this much less likely than the best is of no interest.


class Search:
    def __init__(self, model: Model) -> None:
        self.model = model

    @torch.inference_mode()
    def likeliest(
        self, signatures: Sequence[Signature], voice: str, beams: int
    ) -> list[dict[Phrases, float]]:
        """For each signature, up to `KEPT` × `beams` sentences, with their scores in nats."""
        rows = _Rows(self, signatures, voice, beams)
        acts, shortlist = rows.columns.shape
        scores = torch.full((acts, beams), FORBIDDEN, device=self.model.device)
        scores[:, 0] = 0
        endings, histories = [], []
        for t in range(rows.steps):
            # Any beam may end here; those that go on compete among themselves.
            totals = rows.next_scores(t).add_(scores.unsqueeze(-1))
            endings.append(totals[:, :, 0].clone())
            histories.append(rows.history.view(acts, beams, -1))
            totals[:, :, 0] = FORBIDDEN
            scores, best = totals.flatten(1).topk(beams, sorted=False)
            rows.extend(t, best % shortlist, parents=best // shortlist)
            if t % KEPT == KEPT - 1:
                is_over = scores.amax(1, keepdim=True) < _floor(torch.cat(endings, 1), KEPT * beams)
                scores.masked_fill_(is_over, FORBIDDEN)  # So an act does not depend on its batch.
                if rows.may_check(t) and is_over.all():
                    break
        top, which = torch.cat(endings, 1).topk(KEPT * beams)
        ended = torch.cat(histories, 1).gather(1, which.unsqueeze(-1).expand(-1, -1, t + 2))
        is_kept = top >= _floor(top, KEPT * beams)
        return [
            {phrases: score for phrases, score in zip(own, best, strict=True) if phrases}
            for own, best in zip(
                self._sentences(ended * is_kept[..., None]), top.tolist(), strict=True
            )
        ]

    @torch.inference_mode()
    def sampled(
        self, signatures: Sequence[Signature], voice: str, count: int, seed: int = 0
    ) -> list[list[Phrases]]:
        """For each signature, up to `count` random sentences: Riou et al. 2017, eq. 2."""
        rows = _Rows(self, signatures, voice, count)
        # The same noise for every act, so that an act's result does not depend on its batch.
        noise = torch.rand(MAX_STEPS, 1, count, 1, generator=torch.Generator().manual_seed(seed))
        noise = noise.to(self.model.device)
        has_ended = torch.zeros(len(signatures), count, dtype=torch.bool, device=noise.device)
        for t in range(rows.steps):
            cumulative = rows.next_scores(t).exp().cumsum(-1)
            drawn = torch.searchsorted(cumulative, noise[t] * cumulative[..., -1:]).squeeze(-1)
            has_ended |= drawn == 0
            rows.extend(t, drawn.masked_fill(has_ended, 0))
            if rows.may_check(t) and has_ended.all():
                break
        ended = rows.history.view(*has_ended.shape, -1)[..., : t + 2] * has_ended.unsqueeze(-1)
        return [list(filter(None, own)) for own in self._sentences(ended)]

    def _sentences(self, tokens: Tensor) -> list[list[Phrases]]:
        phrases = self.model.vocabulary.phrases
        return [[tuple([phrases[i] for i in row if i]) for row in act] for act in tokens.tolist()]

    @cached_property
    def embeddings(self) -> list[Tensor]:
        return self.model.embed(torch.arange(len(self.model.tables.says), device=self.model.device))

    @cached_property
    def rules(self) -> Rules:
        return Rules(self.model)


class _Rows:
    """Unfinished sentences: so many for each act."""

    def __init__(
        self, search: Search, signatures: Sequence[Signature], voice: str, width: int
    ) -> None:
        model, acts = search.model, len(signatures)
        self._network, self._tables, device = model.network, model.tables, model.device
        goals = model.tables.goals(signatures, [voice] * acts).to(device)
        self._inputs, outputs, bias = search.embeddings
        self._constraints = Constraints(search.rules, goals) if model.recipe.truthful else None
        everything = torch.arange(len(bias), device=device).expand(acts, -1)
        self.columns = self._constraints.columns if self._constraints else everything
        self._outputs, self._bias = outputs[self.columns].mT, bias[self.columns].unsqueeze(1)
        self.steps = min(model.vocabulary.order.longest + 4 * goals.facts.shape[1], MAX_STEPS)
        self._first_row = torch.arange(acts, device=device).unsqueeze(1) * width
        act = torch.arange(acts, device=device).repeat_interleave(width)
        self._state = tuple(t[act] for t in model.network.start(model.tables.acts(goals)))
        self._owed = model.tables.tally(goals.facts)[act]
        self.history = torch.zeros(acts * width, self.steps + 1, dtype=torch.long, device=device)

    def may_check(self, t: int) -> bool:
        return self.history.is_cpu or t % GPU_CHECK_EVERY == GPU_CHECK_EVERY - 1

    def next_scores(self, t: int) -> Tensor:
        """(acts, width, columns), in nats."""
        hidden, self._state = self._network.step(
            self._inputs.index_select(0, self.history[:, t]),
            self._tables.owed_symbols(self._owed),
            self._state,
        )
        hidden = hidden.view(len(self.columns), -1, hidden.shape[-1])
        logits = torch.baddbmm(self._bias, hidden, self._outputs)
        if self._constraints:
            return self._constraints.scores(logits, self._owed, self.history[:, : t + 1])
        return logits.log_softmax(-1)

    def extend(self, t: int, chosen: Tensor, parents: Tensor | None = None) -> None:
        """`chosen` holds a column for each row, and `parents` the row that it goes on from."""
        if parents is not None:
            rows, old = (self._first_row + parents).flatten(), (self._owed, self.history)
            self._state = tuple(tensor.index_select(0, rows) for tensor in self._state)
            self._owed, self.history = (tensor.index_select(0, rows) for tensor in old)
        self.history[:, t + 1] = tokens = self.columns.gather(1, chosen).flatten()
        self._owed = self._owed - self._tables.says.index_select(0, tokens)


def _floor(endings: Tensor, kept: int) -> Tensor:
    """The score that a sentence needs, to be among each act's best."""
    best = endings.topk(kept).values
    return torch.maximum(best[:, -1:], best[:, :1] - HOPELESS).clamp(min=FORBIDDEN / 2)
