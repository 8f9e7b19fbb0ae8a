"""Trains an adapter, and saves it."""

import time
from functools import partial
from pathlib import Path
from typing import Any

import peft
import torch
from safetensors.torch import save_file

from nlg_trainer.writers.pretrained import tuning


def fit(model: Any, losses: list[Any], rate: float) -> None:
    seen, started = list[float](), time.monotonic()

    def watched(loss: Any) -> torch.Tensor:
        seen.append(float((value := loss()).detach()))
        if len(seen) % 20 == 0:
            mean, seconds = sum(seen[-20:]) / 20, time.monotonic() - started
            print(f"step {len(seen)} of {len(losses)}: {mean:.3f}, {seconds:.0f} s", flush=True)
        return value

    weights = [w for w in model.parameters() if w.requires_grad]
    list(tuning.fit(weights, [partial(watched, loss) for loss in losses], rate))


def save(model: Any, folder: Path) -> None:
    """In half precision, and with no path of the machine that made it."""
    model.peft_config["default"].base_model_name_or_path = None
    model.peft_config["default"].save_pretrained(folder)
    weights = peft.get_peft_model_state_dict(model, save_embedding_layers=False)
    save_file({k: w.half().cpu() for k, w in weights.items()}, folder / "adapter_model.safetensors")
