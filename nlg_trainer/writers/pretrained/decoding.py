"""Samples many answers to many questions that follow one prompt.

All of them are packed into a single sequence, whose attention mask lets each token see only the
prompt, its own question and its own answer. So the prompt is read and stored once, and answers
share their tokens until they part. As they end, the next questions take their places.
"""

from collections import Counter, deque
from collections.abc import Sequence
from itertools import count, islice, pairwise
from os.path import commonprefix
from typing import Any, NamedTuple

import torch
from torch import Tensor
from transformers import DynamicCache

from nlg_trainer.jobs import Job

TOP_K = 12
LEAST_SHARE = 0.04  # Of the likeliest token's probability: rarer ones are not drawn.
SAMPLES_AT_ONCE = 64  # More would be slower, since each attends over the places of all.
_ROOM = 128  # The cache grows and shrinks by so many places.
_READ_AT_ONCE = 256  # Tokens of a prompt. Dictation may have to wait for one such step.

Path = tuple[int, ...]  # The places in the cache of a token's forerunners, and then its own.


class Answer(NamedTuple):
    tokens: tuple[int, ...]
    log_probability: float  # With that of its end.


class _Branch(NamedTuple):
    question: int
    path: Path
    answer: Answer
    samples: int  # That have taken this way so far.
    is_greedy: bool


class _Cache(DynamicCache):
    """Keys and values, each written to a place of the caller's choice."""

    def __init__(self) -> None:
        super().__init__()
        self.places, self.width = torch.zeros(0), 0  # For the next update.
        self._stored: dict[int, Tensor] = {}  # By layer: (2, 1, heads, width, size)

    def update(
        self, key_states: Tensor, value_states: Tensor, layer_idx: int, *_: Any, **__: Any
    ) -> tuple[Tensor, Tensor]:
        new = torch.stack([key_states, value_states])
        stored = self._stored.get(layer_idx, new[:, :, :, :0])
        if stored.shape[3] != self.width:
            stored = torch.nn.functional.pad(stored, (0, 0, 0, self.width - stored.shape[3]))
        self._stored[layer_idx] = stored.index_copy_(3, self.places, new)
        return stored[0], stored[1]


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
        loyalty: float = 0.0,
    ) -> Job[list[list[Answer]]]:
        """For each question, the greedy answer and the different ones among so many samples.

        `loyalty` is added to the logit of a token that goes on as the question does.
        """
        yield from self._read(prompt)
        waiting = deque(sorted(range(len(questions)), key=lambda i: -len(questions[i])))
        branches, ended = list[_Branch](), [list[Answer]() for _ in questions]
        while branches or waiting:
            yield 1 - (len(waiting) + len({b.question for b in branches})) / len(questions)
            taken = {place for branch in branches for place in branch.path}
            free = (place for place in count(len(prompt)) if place not in taken)
            branches = [branch._replace(path=(*branch.path, next(free))) for branch in branches]
            fed = [(branch.answer.tokens[-1], branch.path) for branch in branches]
            lasts = list(range(len(fed)))
            while waiting and sum(b.samples + b.is_greedy for b in branches) < SAMPLES_AT_ONCE:
                question = questions[number := waiting.popleft()]
                path = tuple(islice(free, len(question)))
                fed += [(token, path[: i + 1]) for i, token in enumerate(question)]
                branches.append(_Branch(number, path, Answer((), 0.0), samples, True))
                lasts.append(len(fed) - 1)
            logits = self._run(fed, lasts).float().cpu()
            if loyalty:
                logits = logits + loyalty * _sequels(branches, questions, logits.shape[1])
            grown = _grown(branches, logits, temperature, random)
            branches = []
            for branch in grown:
                *said, last = branch.answer.tokens
                if last in self._stops:
                    ended[branch.question].append(branch.answer._replace(tokens=tuple(said)))
                elif len(said) < 12 + 1.4 * len(questions[branch.question]):
                    branches.append(branch)
        return ended

    def _read(self, prompt: list[int]) -> Job[None]:
        self._prompt = list(commonprefix([self._prompt, prompt]))  # noqa: RUF071
        while new := prompt[(known := len(self._prompt)) : known + _READ_AT_ONCE]:
            path = tuple(range(known, known + len(new)))
            self._run([(token, path[: i + 1]) for i, token in enumerate(new)], [0])
            self._prompt += new
            yield 0.0

    @torch.inference_mode()
    def _run(self, fed: Sequence[tuple[int, Path]], wanted: list[int]) -> Tensor:
        """The logits after the `wanted` ones of some tokens."""
        device, known = self._model.device, len(self._prompt)
        tokens, paths = zip(*fed, strict=True)
        self._cache.places = torch.tensor([path[-1] for path in paths], device=device)
        self._cache.width = (max(map(max, paths)) // _ROOM + 1) * _ROOM
        mask = torch.full((len(fed), self._cache.width), -torch.inf, dtype=self._model.dtype)
        mask[:, :known] = 0
        rows, places = torch.tensor([(i, p) for i, path in enumerate(paths) for p in path]).T
        mask[rows, places] = 0
        positions = torch.tensor([[known + len(path) - 1 for path in paths]])
        inputs = (torch.tensor([tokens]), mask[None, None], positions)
        logits: Tensor = self._model(  # By position, since the cache's keyword is being renamed.
            *(tensor.to(device) for tensor in inputs),
            self._cache,
            logits_to_keep=torch.tensor(wanted, device=device),
        ).logits[0]
        return logits


def _sequels(branches: Sequence[_Branch], questions: Sequence[list[int]], size: int) -> Tensor:
    """(branches, vocabulary): whether a token follows the branch's last one in its question."""
    found = torch.zeros(len(branches), size, dtype=torch.bool)
    for row, branch in zip(found, branches, strict=True):
        last = branch.answer.tokens[-1:]
        row[[b for a, b in pairwise(questions[branch.question]) if (a,) == last]] = True
    return found


def _grown(
    branches: Sequence[_Branch], logits: Tensor, temperature: float, random: torch.Generator
) -> list[_Branch]:
    """Each branch one token on. It forks where its samples draw different tokens."""
    best = logits.log_softmax(-1).topk(TOP_K)
    scores, tokens = best.values, best.indices.tolist()
    is_rare = (scores - scores[:, :1]).exp() < LEAST_SHARE
    chances = (scores / temperature).masked_fill(is_rare, -torch.inf).softmax(-1)
    most = max(branch.samples for branch in branches) or 1
    drawn, grown = chances.multinomial(most, True, generator=random).tolist(), []
    for branch, draws, own, steps in zip(branches, drawn, tokens, scores.tolist(), strict=True):
        counts, (said, total) = Counter({0: 0} if branch.is_greedy else {}), branch.answer
        counts.update(draws[: branch.samples])
        for rank, samples in counts.items():
            answer = Answer((*said, own[rank]), total + steps[rank])
            is_greedy = branch.is_greedy and not rank
            grown.append(branch._replace(answer=answer, samples=samples, is_greedy=is_greedy))
    return grown
