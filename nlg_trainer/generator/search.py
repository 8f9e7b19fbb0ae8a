"""Beam search and sampling, for any network and many acts at once.

No step reads a value back from the device, except for one check every few phrases.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import torch
from torch import Tensor

from nlg_trainer.generator.constraints import Constraints, Rules
from nlg_trainer.generator.model import FORBIDDEN, Model
from nlg_trainer.language.acts import Signature
from nlg_trainer.language.phrases import Phrases

CHECK_EVERY = 4
MAX_STEPS = 120
HOPELESS = 15.0  # In nats: a sentence this much less likely than the best is of no interest.


class Found(NamedTuple):
    likeliest: dict[Phrases, float]  # With their log probabilities.
    samples: list[Phrases]


class Search:
    def __init__(self, model: Model) -> None:
        self.model = model

    @torch.inference_mode()
    def run(
        self,
        signatures: Sequence[Signature],
        voice: str,
        *,
        beams: int,
        samples: int,
        seed: int = 0,
    ) -> list[Found]:
        """For each signature, up to twice `beams` of the likeliest sentences, and random ones."""
        model, acts, width = self.model, len(signatures), beams + samples
        tables, device = model.tables, model.device
        goals = tables.goals(signatures, [voice] * acts).to(device)
        constraints = Constraints(self._rules, goals) if model.recipe.truthful else None
        columns = (
            constraints.columns if constraints else torch.arange(len(tables.says), device=device)
        )
        inputs, outputs, bias, says = (t[columns] for t in (*self._embeddings, tables.says))
        steps = min(model.vocabulary.order.longest + 4 * goals.facts.shape[1], MAX_STEPS)
        # The same noise for every act, so that an act's result does not depend on its batch.
        noise = torch.rand(
            MAX_STEPS, 1, samples, 1, generator=torch.Generator().manual_seed(seed)
        ).to(device)

        rows = torch.arange(acts, device=device).repeat_interleave(width)
        state = tuple(tensor[rows] for tensor in model.network.start(tables.acts(goals)))
        owed = tables.tally(goals.facts)[rows]
        first_row = torch.arange(acts, device=device).unsqueeze(1) * width
        own_row = torch.arange(beams, width, device=device).expand(acts, -1)
        history = torch.zeros(acts * width, steps + 1, dtype=torch.long, device=device)
        scores = torch.full((acts, beams), FORBIDDEN, device=device)
        scores[:, :1] = 0
        has_ended = torch.zeros(acts, samples, dtype=torch.bool, device=device)
        is_stuck = has_ended.clone()
        endings, histories = [], []
        for t in range(steps):
            hidden, state = model.network.step(
                inputs[history[:, t]], tables.owed_symbols(owed), state
            )
            logits = torch.addmm(bias, hidden, outputs.T).view(acts, width, -1)
            if constraints:
                logits = constraints.log_probabilities(logits, owed, history[:, : t + 1])
            else:
                logits = logits.log_softmax(-1)

            # Any beam may end here; those that go on compete among themselves.
            totals = scores.unsqueeze(-1) + logits[:, :beams]
            endings.append(totals[:, :, 0].clone())
            histories.append(history.view(acts, width, -1)[:, :beams])
            totals[:, :, 0] = FORBIDDEN
            scores, best = totals.flatten(1).topk(beams, sorted=False)

            cumulative = logits[:, beams:].clamp(min=-60).exp().cumsum(-1)
            drawn = torch.searchsorted(cumulative, noise[t] * cumulative[..., -1:]).squeeze(-1)
            is_stuck |= ~has_ended & ~(cumulative[..., -1] > 1e-15)
            drawn = drawn.masked_fill(has_ended | is_stuck, 0)
            has_ended = drawn == 0

            parents = (first_row + torch.cat([best // len(columns), own_row], 1)).flatten()
            tokens = torch.cat([best % len(columns), drawn], 1).flatten()
            state = tuple(tensor.index_select(0, parents) for tensor in state)
            owed, history = owed[parents] - says[tokens], history[parents]
            history[:, t + 1] = tokens
            if t % CHECK_EVERY == CHECK_EVERY - 1 and _is_finished(endings, scores, has_ended):
                break

        top, which = torch.cat(endings, 1).topk(2 * beams)
        ended = torch.cat(histories, 1).gather(1, which.unsqueeze(-1).expand(-1, -1, steps + 1))
        sampled = history.view(acts, width, -1)[:, beams:] * (has_ended & ~is_stuck).unsqueeze(-1)
        sentences = self._sentences(columns[torch.cat([ended, sampled], 1)[:, :, 1 : t + 2]])
        return [_found(own, best) for own, best in zip(sentences, top.tolist(), strict=True)]

    def _sentences(self, tokens: Tensor) -> list[list[Phrases]]:
        phrases = self.model.vocabulary.phrases
        return [[tuple([phrases[i] for i in row if i]) for row in act] for act in tokens.tolist()]

    @cached_property
    def _embeddings(self) -> list[Tensor]:
        return self.model.embed(torch.arange(len(self.model.tables.says), device=self.model.device))

    @cached_property
    def _rules(self) -> Rules:
        return Rules(self.model)


def _found(sentences: list[Phrases], scores: list[float]) -> Found:
    floor = max([FORBIDDEN / 2, *(score - HOPELESS for score in scores[:1])])
    likeliest = {
        phrases: score for phrases, score in zip(sentences, scores, strict=False) if score > floor
    }
    return Found(likeliest, [phrases for phrases in sentences[len(scores) :] if phrases])


def _is_finished(endings: list[Tensor], scores: Tensor, has_ended: Tensor) -> bool:
    """Whether all samples have ended, and no beam can still get among the best."""
    if not (beams := scores.shape[1]):
        return bool(has_ended.all())
    kept = torch.cat(endings, 1).topk(2 * beams).values
    floor = torch.maximum(kept[:, -1], kept[:, 0] - HOPELESS).clamp(min=FORBIDDEN / 2)
    return bool((scores.amax(1) < floor).all() & has_ended.all())
