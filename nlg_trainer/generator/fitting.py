"""From a phrasebook to a model: training from nothing, and fine-tuning."""

from collections.abc import Sequence

import torch

from nlg_trainer.errors import UserError
from nlg_trainer.generator.batches import Dataset
from nlg_trainer.generator.devices import CPU, falling_back
from nlg_trainer.generator.mixture import mixed_samples, plain_samples
from nlg_trainer.generator.model import Model
from nlg_trainer.generator.recipes import Recipe
from nlg_trainer.generator.training import fit_for, fit_until_stale, mean_cost
from nlg_trainer.generator.vocabulary import Sample, Vocabulary
from nlg_trainer.jobs import Job
from nlg_trainer.language.acts import Signature
from nlg_trainer.language.phrasebook import Origin, Phrasebook

EPOCHS = 7  # Over the phrasings.
MIN_STEPS, MAX_STEPS = 200, 3000
FINE_TUNE_STEPS = 150
FINE_TUNE_RATE = 0.4  # Of the recipe's learning rate.
_PROBE_BATCHES = 4


class WorseModelError(UserError):
    def __init__(self) -> None:
        super().__init__("Training made the model worse, so the previous one stays in use.")


def fit(
    book: Phrasebook,
    recipe: Recipe,
    *,
    parent: Model | None = None,
    briefly: bool = False,
    wanted: Sequence[Signature] = (),
    validation: Sequence[Sample] = (),
    device: torch.device = CPU,
) -> Job[Model]:
    """Train a new model, which starts from what `parent` knows, and return it on the CPU."""
    samples = (
        mixed_samples(book, wanted, recipe.seed, briefly=briefly)
        if recipe.truthful
        else plain_samples(book)
    )
    if not samples:
        raise UserError("There is nothing to train on: every sentence is flagged. Mend some first.")
    yield 0.0
    symbols = parent.vocabulary.symbols if parent else []
    vocabulary = Vocabulary.of(samples, book.lexicon, symbols, truthful=recipe.truthful)
    phrasings = sum(entry.origin is not Origin.TEMPLATE for entry in book.entries)
    steps = min(max(EPOCHS * phrasings // recipe.batch, MIN_STEPS), MAX_STEPS)
    rate = recipe.learning_rate * (FINE_TUNE_RATE if parent else 1)

    def run(device: torch.device) -> Job[Model]:
        torch.manual_seed(recipe.seed)
        model = Model(vocabulary, book.lexicon, recipe)
        if parent:
            model.inherit(parent)
        data = Dataset(samples, model.to(device))
        probe = list(data.draws(recipe.batch, _PROBE_BATCHES, torch.Generator().manual_seed(0)))
        before = mean_cost(model, probe)
        if recipe.truthful:
            yield from fit_for(FINE_TUNE_STEPS if briefly else steps, model, data, rate)
        else:
            yield from fit_until_stale(model, data, Dataset(validation, model))
        is_finite = all(bool(weights.isfinite().all()) for weights in model.parameters())
        if not is_finite or not mean_cost(model, probe) <= max(1.1 * before, before + 0.5):
            raise WorseModelError
        return model.cpu().eval()

    return (yield from falling_back(run, device))
