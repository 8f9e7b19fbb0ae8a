"""Two training loops: AdamW for so many steps, and the papers' SGD with early stopping."""

import copy
import math
from collections.abc import Iterable

import torch
from torch import Tensor
from torch.optim.adamw import adamw

from nlg_trainer.jobs import Job
from nlg_trainer.writers.lstm.batches import Dataset
from nlg_trainer.writers.lstm.model import Batch, Model

MAX_EPOCHS = 30
UNCHECKED_EPOCHS, MIN_STEPS = 2, 200  # With no validation set to stop on.
HALVINGS = 4  # Early stopping: after so many epochs that did not improve on the validation set.
STEPS_PER_EPOCH = 200
MAX_GRADIENT = 5.0


def fit_for(
    steps: int, model: Model, data: Dataset, rate: float, random: torch.Generator
) -> Job[None]:
    """AdamW over one cycle of the learning rate."""
    settings, weights = model.settings, list[Tensor](model.parameters())
    # The functional form, as the class takes a second and 100 MB to import a compiler.
    means, squares = ([torch.zeros_like(tensor) for tensor in weights] for _ in range(2))
    counts = [torch.zeros((), device=model.device) for _ in weights]
    for step, batch in enumerate(data.draws(settings.batch, steps, random)):
        gradients = _gradients(model, batch)
        with torch.no_grad():
            adamw(
                weights, gradients, means, squares, [], counts,
                lr=rate * min((step + 1) / (0.05 * steps), 1 - step / steps),
                beta1=0.9, beta2=0.98, eps=1e-8, weight_decay=settings.weight_decay,
                fused=True, amsgrad=False, maximize=False,
            )  # fmt: skip
        yield (step + 1) / steps
    model.zero_grad()
    model.eval()


def fit_with_early_stopping(
    model: Model, training: Dataset, held_out: Dataset, random: torch.Generator
) -> Job[None]:
    """The papers' way: SGD with l2, stopped early, keeping the best epoch."""
    settings = model.settings
    # The papers take one sentence a step. Batches save time, but an epoch still needs many steps.
    size = min(max(len(training) // STEPS_PER_EPOCH, 4), settings.batch)
    rate = settings.learning_rate * math.sqrt(size)
    optimiser = torch.optim.SGD(model.parameters(), rate, weight_decay=settings.weight_decay)
    best, best_weights, halvings = math.inf, model.state_dict(), 0
    epochs = MAX_EPOCHS if held_out else UNCHECKED_EPOCHS + MIN_STEPS * size // len(training)
    for epoch in range(min(epochs, MAX_EPOCHS)):
        for batch in training.epoch(size, random):
            _gradients(model, batch)
            optimiser.step()
            yield max(epoch / epochs, halvings / (HALVINGS + 1))
        cost = mean_cost(model, (held_out or training).in_order(128))
        if cost > 0.997 * best or math.isnan(cost):
            halvings += 1
            optimiser.param_groups[0]["lr"] /= 2
        if cost < best:
            best, best_weights = cost, copy.deepcopy(model.state_dict())
        if halvings > HALVINGS:
            break
    model.load_state_dict(best_weights)


@torch.no_grad()
def mean_cost(model: Model, batches: Iterable[Batch]) -> float:
    model.eval()
    return float(torch.cat([model.costs(batch) for batch in batches]).mean())


def _gradients(model: Model, batch: Batch) -> list[Tensor]:
    model.train()
    model.zero_grad()
    model.costs(batch).mean().backward()  # type: ignore[no-untyped-call]
    torch.nn.utils.clip_grad_norm_(model.parameters(), MAX_GRADIENT)
    return [torch.zeros_like(w) if w.grad is None else w.grad for w in model.parameters()]
