"""A model's candidates for many signatures at once, best first."""

import copy
from collections.abc import Sequence
from functools import cached_property, partial

import torch

from nlg_trainer.generator.batches import Dataset
from nlg_trainer.generator.devices import CPU, choose_device, falling_back
from nlg_trainer.generator.model import Model
from nlg_trainer.generator.ranking import Ranked, by_consensus, paper_score
from nlg_trainer.generator.recipes import Device
from nlg_trainer.generator.search import Search
from nlg_trainer.generator.vocabulary import DESIGNER_VOICE, TEMPLATE_VOICE, Sample
from nlg_trainer.generator.witnesses import Witnesses
from nlg_trainer.jobs import Job, finish
from nlg_trainer.language.acts import Signature
from nlg_trainer.language.phrasebook import Origin, Phrasebook
from nlg_trainer.language.phrases import Phrases, joined
from nlg_trainer.language.usage import Usage
from nlg_trainer.metrics.scoring import slot_errors

BEAMS = 48
UNLIKELY = 12.0  # In nats: the handicap of a phrasing that the search did not find.
PAPER_SAMPLES = 20
ACTS_AT_ONCE_ON_CPU, ACTS_AT_ONCE_ON_GPU = 16, 256
WORTH_A_GPU = (
    256  # Signatures. For fewer, starting the GPU and launching kernels is the whole cost.
)


class Proposer:
    def __init__(self, model: Model, book: Phrasebook) -> None:
        self.model, self._book = model, book
        self.device = Device.AUTO
        self._search = Search(model.eval())
        has_phrasings = any(entry.origin is not Origin.TEMPLATE for entry in book.entries)
        self._voice = DESIGNER_VOICE if has_phrasings else TEMPLATE_VOICE

    def propose(self, signatures: Sequence[Signature]) -> dict[Signature, list[Ranked]]:
        """Leaves out the signatures with a type or fact that the model was never taught."""
        known = [signature for signature in signatures if self.model.tables.knows(signature)]
        known.sort(key=lambda s: (len(s.facts), s))  # A batch takes as long as its longest.
        is_small = self.device is Device.AUTO and len(known) < WORTH_A_GPU
        return finish(
            falling_back(
                partial(self._propose, known), CPU if is_small else choose_device(self.device)
            )
        )

    def _propose(
        self, signatures: list[Signature], device: torch.device
    ) -> Job[dict[Signature, list[Ranked]]]:
        search = self._search if device == CPU else Search(copy.deepcopy(self.model).to(device))
        size = ACTS_AT_ONCE_ON_CPU if device == CPU else ACTS_AT_ONCE_ON_GPU
        ranked: dict[Signature, list[Ranked]] = {}
        for start in range(0, len(signatures), size):
            batch = signatures[start : start + size]
            if self.model.recipe.truthful:
                found = search.likeliest(batch, self._voice, BEAMS)
                ranked.update(zip(batch, map(self._by_consensus, batch, found), strict=True))
            else:
                drawn = search.sampled(batch, "", PAPER_SAMPLES)
                ranked.update(zip(batch, map(self.rerank, batch, drawn), strict=True))
            yield len(ranked) / len(signatures)
        return ranked

    @torch.inference_mode()
    def rerank(self, signature: Signature, drawn: list[Phrases]) -> list[Ranked]:
        """The papers' reranking, with the cost per token so as not to favour silence."""
        samples = [Sample(signature, phrases) for phrases in dict.fromkeys(drawn)]
        samples.sort(key=lambda sample: len(sample.phrases))
        ranked = []
        for batch in Dataset(samples, self.model).by_length(len(samples)) if samples else ():
            for sample, cost in zip(
                samples, (self.model.costs(batch) / batch.lengths).tolist(), strict=True
            ):
                errors, slots = slot_errors(joined(sample.phrases), signature, self._book.keywords)
                ranked.append(
                    Ranked(sample.phrases, paper_score(cost, errors / max(slots, 1)), 0.0)
                )
        return sorted(ranked, key=lambda candidate: -candidate.score)

    def _by_consensus(self, signature: Signature, found: dict[Phrases, float]) -> list[Ranked]:
        testimony = self._witnesses.of(signature)
        candidates = (
            dict.fromkeys(testimony.own, min(found.values(), default=0.0) - UNLIKELY) | found
        )
        ranked = by_consensus(candidates, testimony, self._usage) if candidates else []
        return sorted(ranked, key=lambda candidate: -candidate.score)

    @cached_property
    def _witnesses(self) -> Witnesses:
        return Witnesses(self._book)

    @cached_property
    def _usage(self) -> Usage:
        return Usage(self._book)
