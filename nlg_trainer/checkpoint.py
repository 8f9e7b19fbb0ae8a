"""Loads a transformers model from a folder. Nothing is fetched, and none of its code is run."""

import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import peft
import safetensors.torch
import torch
import transformers
from huggingface_hub import cached_assets_path
from safetensors import SafetensorError
from torch import Tensor, nn

from nlg_trainer import quantising
from nlg_trainer.devices import CPU, fastest_dtype
from nlg_trainer.errors import UserError
from nlg_trainer.files import replacing
from nlg_trainer.hub import WEIGHTS

transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]

_SAFELY: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}


class _MmapEmbedding(nn.Module):
    """An embedding that stays mapped from its file, so that only the rows in use take memory."""

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        self._table, self._type = table, fastest_dtype(CPU)

    def forward(self, tokens: Tensor) -> Tensor:
        return self._table[tokens].to(self._type)


class Checkpoint(NamedTuple):
    folder: Path
    adapter: Path | None = None  # One of those that ship. It is folded into the weights.
    classes: int = 0  # Of a classifier. With none, it is a language model.

    @property
    def digest(self) -> str:
        files = [
            *self.folder.glob("config.json"),
            *(self.adapter.glob("adapter*.safetensors") if self.adapter else ()),
        ]
        return f"{zlib.crc32(b''.join(path.read_bytes() for path in files)):08x}"

    def load(self, device: torch.device) -> tuple[Any, Any]:
        """The tokenizer, and the model in the arithmetic that is fastest on a device."""
        try:
            tokenizer = transformers.AutoTokenizer.from_pretrained(self.folder, **_SAFELY)
            if quantising.is_available(device):
                weights = self._quantised()
                quantising.install(weights, model := self._load_base("mmap"))
                if self.classes:  # A language model's embedding is its head too.
                    model.set_input_embeddings(
                        _MmapEmbedding(model.get_input_embeddings().weight.data)
                    )
            else:
                model = self.exact()
        except (OSError, ValueError, KeyError, SafetensorError) as error:
            raise UserError(
                f"{self.folder} does not hold a model that loads ({str(error).splitlines()[0]}). "
                "Choose another, or delete it so that it is downloaded again."
            ) from error
        return tokenizer, model.to(device, fastest_dtype(device))

    def exact(self) -> Any:
        model = self._load_base("pread")  # Not mapped, so that a weight's memory can be given back.
        if self.adapter:
            model = peft.PeftModel.from_pretrained(model, self.adapter).merge_and_unload()
            vars(model).pop("peft_config", None)  # Or peft takes the next adapter for a second.
        return model.eval().requires_grad_(False)

    def _load_base(self, backend: Any) -> Any:
        config = transformers.AutoConfig.from_pretrained(self.folder, **_SAFELY)
        weights: dict[str, Tensor] = {}
        for path in [*self.folder.glob("model*.safetensors")] or [self.folder / WEIGHTS]:
            weights |= safetensors.torch.load_file(path, backend=backend)
        kinds: Any = transformers.MODEL_FOR_CAUSAL_LM_MAPPING
        options = {"config": config, "state_dict": weights, "use_kernels": False}
        if self.classes:
            kinds = transformers.MODEL_FOR_SEQUENCE_CLASSIFICATION_MAPPING
            config.num_labels = self.classes
            options["ignore_mismatched_sizes"] = bool(self.adapter)  # It brings its own head.
        model = kinds[type(config)].from_pretrained(None, **options)
        model.name_or_path = str(self.folder)  # Or peft may ask the hub for a model called "None".
        return model.eval().requires_grad_(False)

    def _quantised(self) -> dict[str, Tensor]:
        """Rounding takes longer than all the rest, so for our models its result is stored."""
        if not self.adapter:
            return quantising.quantised(self.exact())
        name = f"{self.folder.name}-{self.digest}-{quantising.FORMAT}.safetensors"
        with suppress(OSError, SafetensorError):
            return safetensors.torch.load_file(self._cache() / name)
        weights = quantising.quantised(self.exact())
        with suppress(OSError, SafetensorError, UserError):  # It only saves time.
            for stale in self._cache().glob("*.safetensors"):
                stale.unlink()
            with replacing(self._cache() / name) as scratch:
                safetensors.torch.save_file(weights, scratch)
        return weights

    def _cache(self) -> Path:
        return cached_assets_path("nlg-trainer", "int8", (self.adapter or self.folder).name)
