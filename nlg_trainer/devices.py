"""Chooses where a model runs, and moves it to the CPU if the GPU fails."""

import logging
from collections.abc import Callable
from typing import Generic, TypeVar

import psutil
import torch

from nlg_trainer import quantising
from nlg_trainer.errors import UserError
from nlg_trainer.jobs import Job
from nlg_trainer.preferences import Device

log = logging.getLogger(__name__)
M = TypeVar("M")
T = TypeVar("T")
CPU = torch.device("cpu")
LARGE_NEEDS_BYTES = 11.5e9  # A machine of 12 GB reports a little less.


def choose_device(wanted: Device = Device.AUTO) -> torch.device:
    available = {
        Device.CUDA: torch.cuda.is_available(),
        Device.MPS: torch.backends.mps.is_available(),
        Device.CPU: True,
    }
    if wanted is Device.AUTO:
        return torch.device(next(device for device, is_there in available.items() if is_there))
    if not available[wanted]:
        raise UserError(f"PyTorch finds no {wanted.upper()} device here. Use --device auto.")
    return torch.device(wanted)


def fastest_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware has it. Emulated, it is slower than float32."""
    if device.type == "cuda":
        has_it = torch.cuda.is_bf16_supported(including_emulation=False)
    elif device.type == "mps":
        has_it = torch.backends.mps.is_macos_or_newer(14, 0)
    else:  # Older releases of torch can't tell.
        capabilities: dict[str, bool] = getattr(torch.cpu, "get_capabilities", dict)()
        has_it = capabilities.get("avx512_bf16", False)
        has_it = has_it and torch.ops.mkldnn._is_mkldnn_bf16_supported()  # It can be turned off.
    return torch.bfloat16 if has_it else torch.float32


def suits_large_writer(device: torch.device) -> bool:
    """Whether it would keep up with a designer. This goes by the hardware, so it never wavers."""
    if device.type == "cuda":
        return True
    if psutil.virtual_memory().total < LARGE_NEEDS_BYTES:  # Apple's GPU shares that memory.
        return False
    if not quantising.is_available(device):
        return device.type == "mps"
    return (psutil.cpu_count(logical=False) or 1) >= (2 if quantising.has_vnni() else 6)


def with_cpu_fallback(job: Callable[[torch.device], Job[T]], device: torch.device) -> Job[T]:
    """Run a job on a device.

    If that runs out of memory or its driver fails, start over on the CPU.
    """
    if device != CPU:
        try:
            return (yield from job(device))
        except RuntimeError as error:  # All of torch's device errors are.
            reason = str(error).partition("\n")[0]
            log.warning(
                "The %s device failed (%s). Carrying on with the CPU.", device.type.upper(), reason
            )
    return (yield from job(CPU))


class LazyModel(Generic[M]):
    """A model that is loaded when it is first used, and again on the CPU if its GPU fails."""

    def __init__(self, load: Callable[[torch.device], M], device: torch.device) -> None:
        self._load, self._device = load, device
        self._model: M | None = None

    def run(self, work: Callable[[M], Job[T]]) -> Job[T]:
        def on(device: torch.device) -> Job[T]:
            if self._model is None or device != self._device:
                self._model, self._device = None, device
                self._model = self._load(device)
            return (yield from work(self._model))

        return with_cpu_fallback(on, self._device)
