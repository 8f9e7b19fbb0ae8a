"""Samples many answers to many questions that follow one prompt.

All of them are packed into a single sequence, whose attention mask lets each token see only the
prompt, its own question and its own answer. So the prompt is read and stored once, answers share
their tokens until they part, and one that has ended costs nothing.
"""

from collections import Counter
from collections.abc import Sequence
from os.path import commonprefix
from typing import Any, NamedTuple

import torch
from torch import Tensor
from transformers import DynamicCache

from nlg_trainer.jobs import Job

TOP_K = 12


class Answer(NamedTuple):
    tokens: tuple[int, ...]
    log_probability: float  # With that of its end.


class _Branch(NamedTuple):
    question: int
    tokens: tuple[int, ...]
    log_probability: float
    samples: int  # That have taken this way so far.
    is_greedy: bool


class _Cache(DynamicCache):
    """Keys and values with room to spare, which saves copying them all at each step."""

    def __init__(self) -> None:
        super().__init__()
        self.length = 0
        self._stored: dict[int, Tensor] = {}  # By layer: (2, 1, heads, room, size)

    def update(
        self, key_states: Tensor, value_states: Tensor, layer_idx: int, *_: Any, **__: Any
    ) -> tuple[Tensor, Tensor]:
        keys, values = key_states, value_states
        end, stored = self.length + keys.shape[2], self._stored.get(layer_idx)
        if stored is None or stored.shape[3] < end:
            larger = keys.new_empty(2, 1, keys.shape[1], end + 512, keys.shape[3])
            if stored is not None:
                larger[:, :, :, : self.length] = stored[:, :, :, : self.length]
            stored = self._stored[layer_idx] = larger
        stored[0, :, :, self.length : end], stored[1, :, :, self.length : end] = keys, values
        return stored[0, :, :, :end], stored[1, :, :, :end]


class Decoder:
    """It keeps what it has read of the last prompt, so it serves one set of weights."""

    def __init__(self, model: Any, stops: frozenset[int]) -> None:
        self._model, self._stops = model, stops
        self._cache, self._prompt = _Cache(), list[int]()

    def answers(
        self,
        prompt: list[int],
        questions: Sequence[list[int]],
        *,
        samples: int,
        temperature: float,
        random: torch.Generator,
    ) -> Job[list[list[Answer]]]:
        """For each question, the greedy answer and the different ones among so many samples."""
        self._read(prompt)
        yield 0.0
        owners = torch.tensor([i for i, question in enumerate(questions) for _ in question])
        sees = torch.ones(len(owners), len(prompt) + len(owners), dtype=torch.bool)
        sees[:, len(prompt) :] = (owners[:, None] == owners).tril()
        lasts = torch.tensor([len(question) for question in questions]).cumsum(0) - 1
        logits, sees = self._run([t for q in questions for t in q], sees, lasts), sees[lasts]
        branches = [_Branch(i, (), 0.0, samples, True) for i in range(len(questions))]
        ended: list[list[Answer]] = [[] for _ in questions]
        while branches:
            yield 1 - len({branch.question for branch in branches}) / len(questions)
            best = logits.float().log_softmax(-1).topk(TOP_K)
            scores, tokens = best.values.cpu(), best.indices.tolist()
            drawn = (scores / temperature).softmax(-1).multinomial(samples, True, generator=random)
            parents, grown = [], []
            for row, (branch, draws) in enumerate(zip(branches, drawn.tolist(), strict=True)):
                counts = Counter({0: 0} if branch.is_greedy else {})
                counts.update(draws[: branch.samples])
                for rank, count in counts.items():
                    token = tokens[row][rank]
                    total = branch.log_probability + float(scores[row, rank])
                    if token in self._stops:
                        ended[branch.question].append(Answer(branch.tokens, total))
                    elif len(branch.tokens) < 12 + 1.4 * len(questions[branch.question]):
                        is_greedy, said = branch.is_greedy and not rank, (*branch.tokens, token)
                        grown.append(_Branch(branch.question, said, total, count, is_greedy))
                        parents.append(row)
            if branches := grown:
                sees = torch.cat([sees[parents], torch.eye(len(branches), dtype=torch.bool)], 1)
                logits = self._run([branch.tokens[-1] for branch in branches], sees, 0)
        return ended

    def _read(self, prompt: list[int]) -> None:
        known = self._cache.length = len(commonprefix([self._prompt, prompt]))  # noqa: RUF071
        self._prompt = prompt[:known]
        if new := prompt[known:]:
            self._run(new, torch.ones(len(new), len(prompt), dtype=torch.bool).tril(known), 1)
        self._prompt = prompt

    @torch.inference_mode()
    def _run(self, tokens: list[int], sees: Tensor, wanted: Tensor | int) -> Tensor:
        """`sees` is (tokens, all so far). The logits are of the `wanted` tokens; 0 means all."""
        device, dtype = self._model.device, self._model.dtype
        mask = torch.zeros(sees.shape, dtype=dtype).masked_fill_(~sees, -torch.inf)[None, None]
        inputs = (torch.tensor([tokens]), mask, sees.sum(1)[None] - 1)
        logits: Tensor = self._model(  # By position, since the cache's keyword is being renamed.
            *(tensor.to(device) for tensor in inputs), self._cache, logits_to_keep=wanted
        ).logits[0]
        self._cache.length += len(tokens)
        return logits
