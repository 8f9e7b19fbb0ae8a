"""Beam search and sampling, for any network and many acts at once.

No step reads a value back from the device, except for one check every few tokens.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import torch
from torch import Tensor

from nlg_trainer.generator.model import FORBIDDEN, Model
from nlg_trainer.generator.tables import Goals
from nlg_trainer.generator.vocabulary import first_edge
from nlg_trainer.language import english
from nlg_trainer.language.acts import Signature
from nlg_trainer.language.phrases import Phrases

MAX_PHRASES = 80
CHECK_EVERY = 4
NEW_NEIGHBOUR = -1.5  # The cost, in nats, of two phrases that were never seen side by side.


class Hypothesis(NamedTuple):
    phrases: Phrases
    log_probability: float


class Found(NamedTuple):
    likeliest: list[Hypothesis]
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
        columns = self._usable(goals)
        inputs, outputs, bias = (tensor[columns] for tensor in self._embeddings)
        needs, says = tables.needs[:, columns], tables.says[columns]
        unlicensed = ~tables.licensed[goals.types][:, columns].unsqueeze(1)  # (acts, 1, columns)
        following, opening = self._neighbour_costs(goals, columns)
        # The same noise for every act, so that an act's result does not depend on its batch.
        noise = torch.rand(
            MAX_PHRASES, 1, samples, 1, generator=torch.Generator().manual_seed(seed)
        ).to(device)

        rows = torch.arange(acts, device=device).repeat_interleave(width)
        state = tuple(tensor[rows] for tensor in model.network.start(tables.acts(goals)))
        owed = tables.tally(goals.facts)[rows]
        first_row = torch.arange(acts, device=device).unsqueeze(1) * width
        own_row = torch.arange(beams, width, device=device).expand(acts, -1)
        history = torch.zeros(acts * width, MAX_PHRASES + 1, dtype=torch.long, device=device)
        scores = torch.full((acts, beams), FORBIDDEN, device=device)
        scores[:, :1] = 0
        has_ended = torch.zeros(acts, samples, dtype=torch.bool, device=device)
        endings, histories = [], []
        for t in range(MAX_PHRASES):
            last = history[:, t]
            hidden, state = model.network.step(inputs[last], tables.owed_symbols(owed), state)
            logits = torch.addmm(bias, hidden, outputs.T).view(acts, width, -1)
            if model.recipe.truthful:
                forbidden = tables.forbidden(owed, needs).view_as(logits) | unlicensed
                logits = logits.masked_fill_(forbidden, FORBIDDEN).log_softmax(-1)
                logits += following[last].view_as(logits) if t else opening
            else:
                logits = logits.log_softmax(-1)

            totals = scores.unsqueeze(-1) + logits[:, :beams]
            endings.append(totals[:, :, 0].clone())
            histories.append(history.view(acts, width, -1)[:, :beams])
            totals[:, :, 0] = FORBIDDEN
            scores, best = totals.flatten(1).topk(beams, sorted=False)

            cumulative = logits[:, beams:].clamp(min=-60).exp().cumsum(-1)
            drawn = torch.searchsorted(cumulative, noise[t] * cumulative[..., -1:]).squeeze(-1)
            drawn = drawn.masked_fill(has_ended, 0)
            has_ended = drawn == 0

            parents = (first_row + torch.cat([best // len(columns), own_row], 1)).flatten()
            tokens = torch.cat([best % len(columns), drawn], 1).flatten()
            state = tuple(tensor[parents] for tensor in state)
            owed, history = owed[parents] - says[tokens], history[parents]
            history[:, t + 1] = tokens
            if t % CHECK_EVERY == CHECK_EVERY - 1 and _is_finished(endings, scores, has_ended):
                break

        top, which = torch.cat(endings, 1).topk(2 * beams)
        ended = torch.cat(histories, 1).gather(
            1, which.unsqueeze(-1).expand(-1, -1, MAX_PHRASES + 1)
        )
        sampled = history.view(acts, width, -1)[:, beams:]
        sentences = self._sentences(columns[torch.cat([ended, sampled], 1)[:, :, 1 : t + 2]])
        return [
            Found(
                [
                    Hypothesis(*pair)
                    for pair in zip(own, best, strict=False)
                    if pair[1] > FORBIDDEN / 2
                ],
                own[2 * beams :],
            )
            for own, best in zip(sentences, top.tolist(), strict=True)
        ]

    def _sentences(self, tokens: Tensor) -> list[list[Phrases]]:
        phrases = self.model.vocabulary.phrases
        return [[tuple(phrases[i] for i in row if i) for row in act] for act in tokens.tolist()]

    def _usable(self, goals: Goals) -> Tensor:
        """The phrases that some act of the batch could use; the end token comes first."""
        tables = self.model.tables
        usable = torch.ones(len(tables.says), dtype=torch.bool, device=self.model.device)
        if self.model.recipe.truthful:
            forbidden = tables.forbidden(tables.tally(goals.facts), tables.needs)
            usable[1:] = (tables.licensed[goals.types] & ~forbidden).any(0)[1:]
        return usable.nonzero()[:, 0]

    def _neighbour_costs(self, goals: Goals, columns: Tensor) -> tuple[Tensor, Tensor]:
        """The cost of each phrase after each other, and at the start of each act's sentence."""
        costs, lasts, firsts, openers = self._neighbours
        opening = openers[goals.types][:, columns].unsqueeze(1)
        return costs[:, firsts[columns]][lasts[columns]], opening

    @cached_property
    def _embeddings(self) -> list[Tensor]:
        return self.model.embed(torch.arange(len(self.model.tables.says), device=self.model.device))

    @cached_property
    def _neighbours(self) -> list[Tensor]:
        """Two words may meet only where they have met before, or at the end of a clause."""
        vocabulary = self.model.vocabulary
        edges = [first_edge(phrase) for phrase in vocabulary.phrases]
        tails = [phrase.words[-1].lower() for phrase in vocabulary.phrases]
        firsts = {edge: i for i, edge in enumerate(dict.fromkeys(edges))}
        lasts = {word: i for i, word in enumerate(dict.fromkeys(tails))}
        seen = vocabulary.neighbours
        factual = {
            tail for tail, phrase in zip(tails, vocabulary.phrases, strict=True) if phrase.facts
        }
        closing = {w for w in factual if not seen.get(w, set()).isdisjoint((".", "?", "and"))}
        continuing = {
            e for w in closing for e in seen[w] if e in english.LINKS | english.PREPOSITIONS
        }
        costs = torch.full((len(lasts), len(firsts)), FORBIDDEN)
        rows = torch.tensor([lasts[word] for word in closing], dtype=torch.long)
        costs[rows.unsqueeze(1), [firsts[edge] for edge in continuing]] = NEW_NEIGHBOUR
        met = [
            (lasts[word], firsts[edge]) for word, following in seen.items() for edge in following
        ]
        costs[tuple(torch.tensor(met).T)] = 0
        first_ids = torch.tensor([firsts[edge] for edge in edges])
        openers = torch.full((len(vocabulary.openers), len(firsts)), FORBIDDEN)
        for kind, ids in vocabulary.openers.items():
            openers[self.model.tables.types[kind], first_ids[ids]] = 0
        tensors = (
            costs,
            torch.tensor([lasts[word] for word in tails]),
            first_ids,
            openers[:, first_ids],
        )
        return [tensor.to(self.model.device) for tensor in tensors]


def _is_finished(endings: list[Tensor], scores: Tensor, has_ended: Tensor) -> bool:
    """Whether no beam can still get among the best, and nearly all samples have ended."""
    beams = scores.shape[1]
    if beams:
        worst_kept = torch.cat(endings, 1).topk(2 * beams).values[:, -1].clamp(min=-60)
        return bool(
            (scores.amax(1) < worst_kept).all()
            & ((~has_ended).float().sum() <= 0.02 * has_ended.numel())
        )
    return bool(has_ended.all())
