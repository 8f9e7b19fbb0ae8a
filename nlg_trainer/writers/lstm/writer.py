"""An LSTM as a writer, by our recipe or the papers'."""

from collections.abc import Mapping, Sequence
from functools import partial

import torch

from nlg_trainer.acts.act import Act
from nlg_trainer.devices import CPU, with_cpu_fallback
from nlg_trainer.errors import UserError
from nlg_trainer.jobs import Job, at_once
from nlg_trainer.metrics.scoring import slot_errors
from nlg_trainer.wording.phrasebook import Phrasebook
from nlg_trainer.writers.lstm import mixture, search, training
from nlg_trainer.writers.lstm.batches import Dataset
from nlg_trainer.writers.lstm.model import Model
from nlg_trainer.writers.lstm.ranking import Consensus, paper_score
from nlg_trainer.writers.lstm.vocabulary import (
    DESIGNER_VOICE,
    TEMPLATE_VOICE,
    Sample,
    Vocabulary,
    Words,
)
from nlg_trainer.writers.writer import Architecture, Candidate, TrainingRequest, WorseModelError

FORMAT = 1  # Goes up when a network changes, which makes its weights stale.
EPOCHS = 12
MIN_STEPS, MAX_STEPS, FINE_TUNE_STEPS = 400, 3000, 150
FINE_TUNE_RATE = 0.5  # Of the usual learning rate.
BEAMS, TEMPLATE_BEAMS, PAPER_SAMPLES = 32, 8, 20
TEMPLATE_HANDICAP = 3.0  # In nats: of a candidate in the templates' voice.
FEW = 1000  # Phrasings. With more, the templates' voice has nothing to add.
ACTS_AT_ONCE_ON_CPU, ACTS_AT_ONCE_ON_GPU = 8, 256
WORTH_A_GPU = 256  # Acts. For fewer, launching kernels is the whole cost.
_PROBE_BATCHES = 4


class LstmWriter:
    has_own_words = False

    def __init__(
        self,
        architecture: Architecture,
        device: torch.device,
        paper_keywords: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        """With the words by which the papers count slot errors, it follows their recipe."""
        self._architecture, self._device, self._keywords = architecture, device, paper_keywords
        self._is_paper = paper_keywords is not None
        self.made_by = f"{architecture}, {'paper' if self._is_paper else 'default'} {FORMAT}"

    def learn(self, request: TrainingRequest) -> Job[bytes]:
        samples = (mixture.paper_samples if self._is_paper else mixture.mixed_samples)(request.book)
        if not samples:
            raise UserError("There is nothing to train on: every sentence is flagged. Mend some.")
        return (yield from with_cpu_fallback(partial(self._learn, request, samples), self._device))

    def propose(
        self, acts: Sequence[Act], book: Phrasebook, weights: bytes, attempt: int, wanted: int = 1
    ) -> Job[list[list[Candidate]]]:
        """None for an act with a type or fact that the network was never taught."""
        if attempt or not weights:
            return [[] for _ in acts]
        device = self._device if len(acts) >= WORTH_A_GPU else CPU
        found = yield from with_cpu_fallback(partial(self._propose, acts, book, weights), device)
        return [found.get(act, []) for act in acts]

    def make_up_values(self, wordings: Mapping[str, str]) -> Job[dict[str, list[str]]]:
        """It knows no words but the project's."""
        return at_once(lambda: {slot: [] for slot in wordings})

    def _load(self, weights: bytes) -> Model:
        return Model.load(weights, self._architecture, self._is_paper)

    def _learn(
        self, request: TrainingRequest, samples: list[Sample], device: torch.device
    ) -> Job[bytes]:
        parent = self._load(request.start) if request.start else None
        random = torch.manual_seed(request.book.recipe.seed).clone_state()
        vocabulary = Vocabulary.of(samples, parent.vocabulary.symbols if parent else ())
        model = Model(vocabulary, self._architecture, self._is_paper)
        if parent:
            model.inherit(parent)
        data, batch = Dataset(samples, model.to(device)), model.settings.batch
        probe = list(data.draws(batch, _PROBE_BATCHES, random))
        before = training.mean_cost(model, probe)
        if self._is_paper:
            validation = Dataset(mixture.samples_of(request.validation), model)
            yield from training.fit_with_early_stopping(model, data, validation, random)
        else:
            phrasings = sum(sample.voice == DESIGNER_VOICE for sample in samples)
            steps = min(max(EPOCHS * phrasings // batch, MIN_STEPS), MAX_STEPS)
            steps = FINE_TUNE_STEPS if request.is_fine_tune and parent else steps
            rate = model.settings.learning_rate * (FINE_TUNE_RATE if parent else 1)
            yield from training.fit_for(steps, model, data, rate, random)
        is_finite = all(bool(weights.isfinite().all()) for weights in model.parameters())
        if not (is_finite and training.mean_cost(model, probe) <= max(1.1 * before, before + 0.5)):
            raise WorseModelError("Training made the model worse, so the previous one stays.")
        return model.save()

    def _propose(
        self, acts: Sequence[Act], book: Phrasebook, weights: bytes, device: torch.device
    ) -> Job[dict[Act, list[Candidate]]]:
        model, proposed = self._load(weights).to(device), dict[Act, list[Candidate]]()
        # A batch takes as long as its longest act.
        known = sorted(filter(model.tables.knows, acts), key=lambda a: (len(a.facts), a.signature))
        size = ACTS_AT_ONCE_ON_CPU if device == CPU else ACTS_AT_ONCE_ON_GPU
        consensus = None if self._is_paper else Consensus(book)
        phrasings = sum(map(book.is_example, book.sentences.values()))
        for start in range(0, len(known), size):
            batch = known[start : start + size]
            if consensus:
                ranked = map(consensus.ranked, batch, _searched(model, batch, phrasings))
            else:
                drawn = search.sampled(model, batch, PAPER_SAMPLES, book.recipe.seed)
                ranked = map(partial(self._reranked, model), batch, drawn)
            proposed.update(zip(batch, ranked, strict=True))
            yield len(proposed) / len(known)
        return proposed

    @torch.inference_mode()
    def _reranked(self, model: Model, act: Act, drawn: list[Words]) -> list[Candidate]:
        """The papers' reranking, with the cost per token so as not to favour silence."""
        scores, distinct = {}, list(dict.fromkeys(drawn))
        data = Dataset([Sample(act, words) for words in distinct], model)
        for batch in data.in_order(PAPER_SAMPLES) if distinct else ():
            costs = (model.costs(batch) / batch.lengths).tolist()
            for words, cost in zip(distinct, costs, strict=True):
                errors, slots = slot_errors([w.strip() for w in words], act, self._keywords or {})
                scores["".join(words).strip()] = paper_score(cost, errors / max(slots, 1))
        return [Candidate(w, 0.0) for w in sorted(scores, key=scores.__getitem__, reverse=True)]


def _searched(model: Model, acts: Sequence[Act], phrasings: int) -> list[dict[Words, float]]:
    """Few phrasings leave many acts unheard of, and the templates' voice is surer of those."""
    found = search.likeliest(model, acts, DESIGNER_VOICE if phrasings else TEMPLATE_VOICE, BEAMS)
    if not 0 < phrasings <= FEW:
        return found
    stiff = search.likeliest(model, acts, TEMPLATE_VOICE, TEMPLATE_BEAMS)
    return [
        {words: score - TEMPLATE_HANDICAP for words, score in spare.items()} | own
        for own, spare in zip(found, stiff, strict=True)
    ]
