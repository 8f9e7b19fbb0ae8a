"""SmolLM2, or another model of its family, as a writer."""

import math
import random
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

import peft
import safetensors.torch
import torch
from torch import Tensor

from nlg_trainer.acts.act import Act, parse_act
from nlg_trainer.acts.wordings import readout
from nlg_trainer.checkpoint import Checkpoint
from nlg_trainer.devices import LazyModel
from nlg_trainer.jobs import Job
from nlg_trainer.wording.phrasebook import Phrasebook
from nlg_trainer.writers.pretrained import attention, prompts, tuning, values
from nlg_trainer.writers.pretrained.critic import Critic
from nlg_trainer.writers.pretrained.decoding import Decoder
from nlg_trainer.writers.pretrained.examples import EXAMPLES_READ, examples_in
from nlg_trainer.writers.pretrained.prompts import Example
from nlg_trainer.writers.pretrained.ranking import Voice
from nlg_trainer.writers.writer import Candidate, TrainingRequest

T = TypeVar("T")

ACTS_TO_A_PROMPT = 16  # Where the examples are too many for one.
# Samples beyond two for each wanted suggestion; their temperature; copy_bias to the plain wording.
ATTEMPTS = ((0, 0.8, 0.0), (2, 1.0, 3.0))
MAX_SAMPLES = 16
SAMPLE_VALUES = 3  # For a slot.

MIN_EXAMPLES = 4  # With fewer, none can be spared to test an adapter on.
DOCUMENT, EPOCHS, MAX_STEPS, RATE = 5, 3, 20, 1e-3
TUNED_SHARE = 0.29  # Of the layers: those above the critic's.
LIVE, TRAINING = "default", "next"  # Two adapters, so that it can write between steps.


class _Network:
    def __init__(self, checkpoint: Checkpoint, device: torch.device) -> None:
        self.tokenizer, model = checkpoint.load(device)
        attention.speed_up(model)
        config = tuning.lora_config(model, TUNED_SHARE, "q|v|o|down")
        self.critic = Critic(model, checkpoint.adapter)
        torch.manual_seed(0)
        self._adapted = peft.get_peft_model(model, config)
        self._adapted.add_adapter(TRAINING, config)
        self.model = model.eval()
        self.untrained = self.saved(LIVE)
        texts = self.tokenizer.batch_decode([[i] for i in range(len(self.tokenizer))])
        ends = (i for i, text in enumerate(texts) if "\n" in text)
        self._stops = frozenset((*ends, *self.tokenizer.all_special_ids))
        self._weights, self._decoder = b"", Decoder(model, self._stops, self.critic)

    def encode(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False))

    def decoder(self, weights: bytes) -> Decoder:
        if weights != self._weights:
            self.load(LIVE, weights or self.untrained)
            self._weights, self._decoder = weights, Decoder(self.model, self._stops, self.critic)
        return self._decoder

    def using(self, adapter: str, job: Job[T]) -> Job[T]:
        """Another job may run between two steps of this one, with the other adapter."""
        try:
            while True:
                if self._adapted.active_adapter != adapter:
                    self._adapted.set_adapter(adapter)
                yield next(job)
        except StopIteration as end:
            result: T = end.value
            return result

    def weights(self, adapter: str) -> list[Tensor]:
        return [w for name, w in self.model.named_parameters() if f".{adapter}." in name]

    def load(self, adapter: str, weights: bytes) -> None:
        peft.set_peft_model_state_dict(self._adapted, safetensors.torch.load(weights), adapter)

    def saved(self, adapter: str) -> bytes:
        weights = peft.get_peft_model_state_dict(
            self._adapted, adapter_name=adapter, save_embedding_layers=False
        )
        return safetensors.torch.save({name: w.half().cpu() for name, w in weights.items()})


class PretrainedWriter:
    has_own_words = True

    def __init__(self, folder: Path, adapter: Path | None, device: torch.device) -> None:
        """`adapter` is the shipped one, which teaches the task. A project's goes on top of it."""
        self._network = LazyModel(
            partial(_Network, checkpoint := Checkpoint(folder, adapter)), device
        )
        self.made_by = f"{folder.name}, base {checkpoint.digest}, prompt {prompts.FORMAT}"

    def learn(self, request: TrainingRequest) -> Job[bytes]:
        examples = examples_in(request.book)
        if len(examples) < MIN_EXAMPLES:
            return request.start or b""
        rng = random.Random(request.book.recipe.seed)
        return (
            yield from self._network.run(
                lambda network: network.using(
                    TRAINING, _learn(network, examples, request.start, rng)
                )
            )
        )

    def propose(
        self, acts: Sequence[Act], book: Phrasebook, weights: bytes, attempt: int, wanted: int = 1
    ) -> Job[list[list[Candidate]]]:
        job = partial(
            _propose, acts=acts, book=book, weights=weights, attempt=attempt, wanted=wanted
        )
        return (yield from self._network.run(lambda network: network.using(LIVE, job(network))))

    def make_up_values(self, wordings: Mapping[str, str]) -> Job[dict[str, list[str]]]:
        job = partial(_made_up, wordings=wordings)
        return (yield from self._network.run(lambda network: network.using(LIVE, job(network))))


def _made_up(network: _Network, wordings: Mapping[str, str]) -> Job[dict[str, list[str]]]:
    answered = yield from network.decoder(b"").answers(
        network.encode(values.prompt()),
        [network.encode(values.question(wording, slot)) for slot, wording in wordings.items()],
        samples=4,
        temperature=0.8,
        random=torch.Generator().manual_seed(0),
    )
    found = {}
    for slot, answers in zip(wordings, answered, strict=True):
        likeliest = sorted(answers, key=lambda answer: -answer.log_probability)
        texts = (network.tokenizer.decode(answer.tokens) for answer in likeliest)
        own = (values.trimmed(text, slot, wordings[slot]) for text in texts)
        found[slot] = list(dict.fromkeys(filter(values.is_usable, own)))[:SAMPLE_VALUES]
    return found


def _learn(
    network: _Network, examples: list[Example], start: bytes | None, rng: random.Random
) -> Job[bytes]:
    """Train on all but a few examples. If that helps with those few, learn them too."""
    shuffled = rng.sample(examples, len(examples))
    count = min(max(len(examples) // 6, 1), 6)
    held_out, rest = shuffled[:count], shuffled[count:]
    cross_entropy = partial(tuning.cross_entropy, network.model, network.tokenizer)

    def test() -> float:
        with torch.no_grad():
            return float(cross_entropy([*rest[:DOCUMENT], *held_out], len(rest[:DOCUMENT])))

    network.load(TRAINING, start or network.untrained)
    before, weights = test(), network.weights(TRAINING)
    documents = list(_documents(rest, rng))[:MAX_STEPS]
    yield from tuning.fit(
        weights, [partial(cross_entropy, document) for document in documents], RATE
    )
    if not test() < before:  # Nor is it if it is not a number.
        return start or b""
    for _ in tuning.fit(weights, [partial(cross_entropy, held_out)] * 2, RATE / 3):
        yield 1.0
    is_finite = all(bool(w.half().isfinite().all()) for w in weights)
    return network.saved(TRAINING) if is_finite else start or b""


def _documents(examples: list[Example], rng: random.Random) -> Iterator[list[Example]]:
    for _ in range(EPOCHS):
        order, count = rng.sample(examples, len(examples)), math.ceil(len(examples) / DOCUMENT)
        yield from (order[i::count] for i in range(count))


def _propose(
    network: _Network,
    acts: Sequence[Act],
    book: Phrasebook,
    weights: bytes,
    attempt: int,
    wanted: int,
) -> Job[list[list[Candidate]]]:
    examples, (spare, temperature, copy_bias) = examples_in(book), ATTEMPTS[attempt]
    samples = min(2 * wanted + spare, MAX_SAMPLES)
    rejected = ((book.meaning(parse_act(key)), wording) for key, wording in book.rejections)
    voice, decoder = Voice(examples, list(rejected)), network.decoder(weights)
    # A rejection, or asking for more, must not bring the same samples again.
    turn = attempt + len(book.rejections) + 2 * wanted + spare - samples
    random = torch.Generator().manual_seed(book.recipe.seed + turn)
    proposed: dict[str, list[Candidate]] = {}
    for batch, pool in _batches(acts, book, examples):
        plains = [book.meaning(act) for act in batch]
        prompt = network.encode(prompts.prompt(prompts.nearest(plains, pool)))
        opening = network.encode(prompts.OPENING)  # Of every question, so it is read only once.
        answered = yield from decoder.answers(
            prompt + opening,
            [network.encode(prompts.question(plain))[len(opening) :] for plain in plains],
            samples=samples,
            temperature=temperature,
            random=random,
            copy_bias=copy_bias,
        )
        for act, plain, answers in zip(batch, plains, answered, strict=True):
            chances = {}
            for tokens, total, readings in answers:
                wording = prompts.wording(network.tokenizer.decode(tokens))
                if wording and _bare(wording) != _bare(plain):
                    fluency, share = total / (len(tokens) + 1), voice.share(wording, plain)
                    chances[wording] = network.critic.chance(readings, fluency, share)
            best = sorted(chances, key=chances.__getitem__, reverse=True)
            proposed[act.signature] = [Candidate(w, min(max(chances[w], 0), 1)) for w in best]
    return [proposed[act.signature] for act in acts]


def _bare(wording: str) -> str:
    """An emoji or a lower-case letter can be a voice. Other punctuation is not worth a review."""
    return re.sub(r"[\s.,;:!?'’-]", "", wording)


def _batches(
    acts: Sequence[Act], book: Phrasebook, examples: list[Example]
) -> Iterator[tuple[list[Act], list[Example]]]:
    """Acts that are alike, with the examples that their prompt is chosen from.

    An act that no templates cover is given as it is, after sentences that are given so too.
    """
    bare = [act for act in acts if not book.plain(act)]
    groups = [([act for act in acts if book.plain(act)], examples)]
    if bare:
        usable = [s for s in book.sentences.values() if book.status(s).ships and not s.reason]
        pool = (Example(readout(parse_act(s.act)), s.wording) for s in usable[-EXAMPLES_READ:])
        groups.append((bare, list(dict.fromkeys(pool))))
    for group, own in groups:
        group.sort(key=lambda act: act.signature)
        size = ACTS_TO_A_PROMPT if len(own) > prompts.MAX_EXAMPLES else max(len(group), 1)
        for start in range(0, len(group), size):
            yield group[start : start + size], own
