"""Chooses where a job runs, and moves it to the CPU if the GPU fails."""

import logging
from collections.abc import Callable
from typing import TypeVar

import torch

from nlg_trainer.errors import UserError
from nlg_trainer.generator.recipes import Device
from nlg_trainer.jobs import Job

log = logging.getLogger(__name__)
T = TypeVar("T")
CPU = torch.device("cpu")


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


def falling_back(job: Callable[[torch.device], Job[T]], device: torch.device) -> Job[T]:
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


def use_threads(count: int) -> None:
    """Set how many cores torch uses for the calling thread's work."""
    torch.get_num_threads()  # A thread's first call resets its count, so that has to come first.
    torch.set_num_threads(count)
