"""Estimates from a writer's own hidden states whether the designer would approve its candidate.

It is a linear probe on one layer, so it costs nothing. Unlike the judge, it sees the voice.
"""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import safetensors.torch
import torch
from torch import Tensor

FILE = "critic.safetensors"
UNTRAINED = (1.0, 0.4, 0.9)  # For a writer that has none: the weights of fluency and voice; a bias.

Reading = tuple[float, float]  # Of one token's state: as the answer's last, and as any of them.


def probed_layer(model: Any) -> Any:
    """Just below those that a project's adapter changes."""
    return model.get_decoder().layers[2 * model.config.num_hidden_layers // 3]


class Critic:
    def __init__(self, model: Any, adapter: Path | None) -> None:
        stored = safetensors.torch.load_file(adapter / FILE) if adapter else {}
        self._probe = stored.get("states", torch.zeros(model.config.hidden_size, 2))
        self._weights = stored["others"].tolist() if stored else UNTRAINED
        self._states = torch.zeros(0)
        probed_layer(model).register_forward_hook(self._keep)

    def readings(self, rows: list[int]) -> list[Reading]:
        """Of some tokens of the model's last pass."""
        return list(map(tuple, (self._states[0, rows].float().cpu() @ self._probe).tolist()))

    def chance(self, readings: Sequence[Reading], fluency: float, voice: float) -> float:
        """Roughly from 0 to 1. `fluency` is the mean log probability of a token."""
        of_fluency, of_voice, bias = self._weights
        states = readings[-1][0] + fmean(reading[1] for reading in readings)
        return float(states + of_fluency * fluency + of_voice * voice + bias)

    def _keep(self, layer: object, inputs: object, states: Tensor) -> None:
        self._states = states.detach()
