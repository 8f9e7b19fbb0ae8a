"""Batched sampling, with a shared prefix cache, tree attention and prompt-lookup speculation.

Many answers to many questions are packed into a single sequence, in which each token sees only
the prompt, its own question and its own answer. So the prompt is read and stored once, and answers
share their tokens until they part. As they end, the next questions take their places.

A pass has a high fixed cost, and a rewrite copies much of its question. So a pass with room to
spare also reads the tokens that would follow if the copying went on. A branch that then draws them
advances by several tokens at once, with the same probabilities.
"""

from collections import Counter, deque
from collections.abc import Sequence
from itertools import count, pairwise, takewhile
from os.path import commonprefix
from typing import Any, NamedTuple, TypeVar

import torch
from torch import Tensor
from transformers import DynamicCache

from nlg_trainer.jobs import Job
from nlg_trainer.writers.pretrained.critic import Critic, Reading

T = TypeVar("T")

TOP_K = 12
MIN_P = 0.04  # Of the likeliest token's probability: rarer ones are not drawn.
SAMPLES_AT_ONCE = 64  # More would be slower, since each attends over the places of all.
TOKENS_TO_A_PASS = 40  # Drafts fill a pass up to so many.
LONGEST_MATCH = 3  # A draft is twice as long as the stretch that it goes on from.
_ROOM = 128  # The cache grows and shrinks by so many places.
_READ_AT_ONCE = 256  # Tokens of a prompt. Dictation may have to wait for one such step.

CachePositions = tuple[
    int, ...
]  # The places in the cache of a token's forerunners, and then its own.


class Answer(NamedTuple):
    tokens: tuple[int, ...]
    log_probability: float  # With that of its end.
    readings: tuple[Reading, ...] = ()  # The critic's, before each token and before the end.


class _Read(NamedTuple):
    """What a pass gave for one token."""

    path: CachePositions
    logits: Tensor
    reading: Reading


class _Branch(NamedTuple):
    question: int
    path: CachePositions
    answer: Answer
    samples: int  # That have taken this way so far.
    is_greedy: bool

    @property
    def key(self) -> tuple[int, tuple[int, ...]]:
        return self.question, self.answer.tokens

    def after(self, read: _Read) -> "_Branch":
        answer = self.answer._replace(readings=(*self.answer.readings, read.reading))
        return self._replace(path=read.path, answer=answer)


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

    def __init__(self, model: Any, stops: frozenset[int], critic: Critic) -> None:
        self._model, self._stops, self._critic = model, stops, critic
        self._cache, self._prompt = _Cache(), list[int]()

    def answers(
        self,
        prompt: list[int],
        questions: Sequence[list[int]],
        *,
        samples: int,
        temperature: float,
        random: torch.Generator,
        copy_bias: float = 0.0,
    ) -> Job[list[list[Answer]]]:
        """For each question, the greedy answer and the different ones among so many samples.

        `loyalty` is added to the logit of a token that goes on as the question does.
        """
        yield from self._read(prompt)
        waiting = deque(sorted(range(len(questions)), key=lambda i: -len(questions[i])))
        branches, ended = list[_Branch](), [list[Answer]() for _ in questions]
        while branches or waiting:
            yield 1 - (len(waiting) + len({b.question for b in branches})) / len(questions)
            while waiting and sum(b.samples + b.is_greedy for b in branches) < SAMPLES_AT_ONCE:
                branches.append(_Branch(waiting.popleft(), (), Answer((), 0.0), samples, True))
            read = self._pass(branches, questions)
            ready, branches = branches, []
            while ready:
                logits = torch.stack([read[branch.key].logits for branch in ready]).float()
                if copy_bias:
                    logits += copy_bias * _copy_mask(ready, questions, logits.shape[1])
                advanced, ready = [branch.after(read[branch.key]) for branch in ready], []
                for branch in _sample_next(advanced, logits, temperature, random):
                    *said, last = branch.answer.tokens
                    if last in self._stops:
                        ended[branch.question].append(branch.answer._replace(tokens=tuple(said)))
                    elif len(said) < 12 + 1.4 * len(questions[branch.question]):
                        (ready if branch.key in read else branches).append(branch)
        return ended

    def _pass(
        self, branches: Sequence[_Branch], questions: Sequence[list[int]]
    ) -> dict[tuple[int, tuple[int, ...]], _Read]:
        """By key: for each branch, and for each step of its draft."""
        taken = {place for branch in branches for place in branch.path}
        free = (place for place in count(len(self._prompt)) if place not in taken)
        unread = [branch.answer.tokens[-1:] or questions[branch.question] for branch in branches]
        spare = TOKENS_TO_A_PASS - sum(map(len, unread))
        fed, rows = list[tuple[int, CachePositions]](), {}
        for branch, tokens in zip(branches, unread, strict=True):  # Long questions are first.
            guessed = _draft(questions[branch.question], branch.answer.tokens)
            draft = tuple(takewhile(lambda token: token not in self._stops, guessed))
            draft, path = draft[: max(spare, 0)], branch.path
            spare -= len(draft)
            for i, token in enumerate((*tokens, *draft), 1 - len(tokens)):
                fed.append((token, path := (*path, next(free))))
                if i >= 0:
                    rows[branch.question, branch.answer.tokens + draft[:i]] = len(fed) - 1
        logits = self._run(fed, wanted := list(rows.values())).cpu()
        read = map(_Read, (fed[row][1] for row in wanted), logits, self._critic.readings(wanted))
        return dict(zip(rows, read, strict=True))

    def _read(self, prompt: list[int]) -> Job[None]:
        self._prompt = list(commonprefix([self._prompt, prompt]))  # noqa: RUF071
        while new := prompt[(known := len(self._prompt)) : known + _READ_AT_ONCE]:
            path = tuple(range(known, known + len(new)))
            self._run([(token, path[: i + 1]) for i, token in enumerate(new)], [0])
            self._prompt += new
            yield 0.0

    @torch.inference_mode()
    def _run(self, fed: Sequence[tuple[int, CachePositions]], wanted: list[int]) -> Tensor:
        """The logits after the `wanted` ones of some tokens."""
        device, known = self._model.device, len(self._prompt)
        tokens, paths = zip(*_padded(fed), strict=True)
        self._cache.places = torch.tensor([path[-1] for path in paths], device=device)
        self._cache.width = (max(map(max, paths)) // _ROOM + 1) * _ROOM
        mask = torch.full((len(paths), self._cache.width), -torch.inf, dtype=self._model.dtype)
        mask[:, :known] = 0
        rows, places = torch.tensor([(i, p) for i, path in enumerate(paths) for p in path]).T
        mask[rows, places] = 0
        positions = torch.tensor([[known + len(path) - 1 for path in paths]])
        inputs = (torch.tensor([tokens]), mask[None, None], positions)
        logits: Tensor = self._model(  # By position, since the cache's keyword is being renamed.
            *(tensor.to(device) for tensor in inputs),
            self._cache,
            logits_to_keep=torch.tensor(_padded(wanted), device=device),
        ).logits[0]
        return logits[: len(wanted)]


def _padded(rows: Sequence[T]) -> list[T]:
    """oneDNN compiles, and keeps, a kernel for each shape. With few shapes that takes little."""
    return [*rows, *[rows[-1]] * (-len(rows) % (4 if len(rows) < 32 else 8))]


def _draft(question: list[int], said: tuple[int, ...]) -> list[int]:
    """What follows the longest stretch of a question that an answer ends in."""

    for length in range(min(len(said), LONGEST_MATCH), 0, -1):
        for end in range(length, len(question)):
            if tuple(question[end - length : end]) == said[-length:]:
                return question[end : end + 2 * length]
    return []


def _copy_mask(branches: Sequence[_Branch], questions: Sequence[list[int]], size: int) -> Tensor:
    """(branches, vocabulary): whether a token follows the branch's last one in its question."""
    found = torch.zeros(len(branches), size, dtype=torch.bool)
    for row, branch in zip(found, branches, strict=True):
        last = branch.answer.tokens[-1:]
        row[[b for a, b in pairwise(questions[branch.question]) if (a,) == last]] = True
    return found


def _sample_next(
    branches: Sequence[_Branch], logits: Tensor, temperature: float, random: torch.Generator
) -> list[_Branch]:
    """Each branch one token on. It forks where its samples draw different tokens."""
    best = logits.log_softmax(-1).topk(TOP_K)
    scores, tokens = best.values, best.indices.tolist()
    is_rare = (scores - scores[:, :1]).exp() < MIN_P
    chances = (scores / temperature).masked_fill(is_rare, -torch.inf).softmax(-1)
    most = max(branch.samples for branch in branches) or 1
    drawn, grown = chances.multinomial(most, True, generator=random).tolist(), []
    for branch, draws, own, steps in zip(branches, drawn, tokens, scores.tolist(), strict=True):
        counts, (said, total, readings) = Counter({0: 0} if branch.is_greedy else {}), branch.answer
        counts.update(draws[: branch.samples])
        for rank, samples in counts.items():
            answer = Answer((*said, own[rank]), total + steps[rank], readings)
            is_greedy = branch.is_greedy and not rank
            grown.append(branch._replace(answer=answer, samples=samples, is_greedy=is_greedy))
    return grown
