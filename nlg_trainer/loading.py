"""Loads a transformers model from a folder. Nothing is fetched, and none of its code is run."""

from pathlib import Path
from typing import Any

import peft
import transformers
from safetensors import SafetensorError

from nlg_trainer.errors import UserError

transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]


def load_pretrained(folder: Path, kind: str) -> tuple[Any, Any]:
    """The tokenizer, and the model as the `transformers` class of that name builds it."""
    safely: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **safely)
        model = getattr(transformers, kind).from_pretrained(
            folder, use_safetensors=True, use_kernels=False, **safely
        )
    except (OSError, ValueError, SafetensorError) as error:
        raise UserError(
            f"{folder} does not hold a model that loads ({str(error).splitlines()[0]}). "
            "Choose another, or delete it so that it is downloaded again."
        ) from error
    return tokenizer, model.eval().requires_grad_(False)


def with_adapter(model: Any, adapter: Path) -> Any:
    """Fold one of the shipped adapters into a model's weights."""
    merged = peft.PeftModel.from_pretrained(model, adapter).merge_and_unload()
    vars(merged).pop("peft_config", None)  # Or peft would take the next adapter for a second one.
    return merged.eval().requires_grad_(False)
