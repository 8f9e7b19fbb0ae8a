"""Finds Whisper's weights, downloading them once, and loads them into the openai-whisper model."""

import pickle
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nlg_trainer.errors import UserError

if TYPE_CHECKING:
    from whisper.model import Whisper

SIZES = ("tiny", "base", "small", "medium", "large-v3-turbo")
_FILE = "model.safetensors"
_HEAD_SIZE = 64
# From the names that the hub's files use to openai-whisper's.
_RENAMES = {
    r"^model\.": "",
    r"\.layers\.": ".blocks.",
    r"self_attn_layer_norm": "attn_ln",
    r"encoder_attn_layer_norm": "cross_attn_ln",
    r"final_layer_norm": "mlp_ln",
    r"self_attn": "attn",
    r"encoder_attn": "cross_attn",
    r"q_proj": "query",
    r"k_proj": "key",
    r"v_proj": "value",
    r"out_proj": "out",
    r"fc1": "mlp.0",
    r"fc2": "mlp.2",
    r"embed_tokens": "token_embedding",
    r"embed_positions\.weight": "positional_embedding",
    r"^encoder\.layer_norm": "encoder.ln_post",
    r"^decoder\.layer_norm": "decoder.ln",
}


def find(name: str) -> Path | None:
    """The weights, if they are on this machine. Makes no network request."""
    from huggingface_hub import try_to_load_from_cache

    local = Path(name).expanduser()
    if name not in SIZES and local.exists():
        files = [*local.glob("*.safetensors"), *local.glob("*.pt")] if local.is_dir() else [local]
        return files[0] if files else None
    with suppress(ValueError):
        cached = try_to_load_from_cache(_repository(name), _FILE)
        return Path(cached) if isinstance(cached, str) else None
    return None


def locate(name: str, report: Callable[[float], object] | None = None) -> Path:
    """The weights, from the Hugging Face hub if need be.

    A broken-off download leaves no half file.
    """
    if path := find(name):
        return path
    if Path(name).expanduser().exists() or not re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)?", name):
        raise UserError(
            f"There are no Whisper weights at {name}. Choose a .safetensors or .pt file."
        )
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    class Reporter(tqdm):  # type: ignore[type-arg]
        def __init__(self, *args: Any, total: int = 0, initial: int = 0, **_: Any) -> None:
            super().__init__(disable=True)
            self.size, self.done = total, initial

        def update(self, n: float = 1) -> None:
            self.done += int(n)
            if report and self.size:
                report(self.done / self.size)

    try:
        return Path(
            hf_hub_download(_repository(name), _FILE, tqdm_class=Reporter if report else None)
        )
    except Exception as error:  # The hub's client raises its own errors, and its HTTP library's.
        raise UserError(
            f"Can't download the Whisper model {_repository(name)} ({type(error).__name__}). "
            f"Check your connection, or fetch its {_FILE} elsewhere and choose that file."
        ) from error


def load(path: Path) -> "Whisper":
    import torch
    from safetensors import SafetensorError
    from safetensors.torch import load_file
    from whisper.model import AudioEncoder, ModelDimensions, TextDecoder, Whisper

    try:
        if path.suffix == ".pt":  # OpenAI's own files. `weights_only` runs none of a file's code.
            weights = torch.load(path, "cpu", weights_only=True)["model_state_dict"]
        else:
            weights = {
                _renamed(key): w for key, w in load_file(path).items() if key != "proj_out.weight"
            }
        (frames, width), vocabulary = (
            weights["encoder.positional_embedding"].shape,
            weights["decoder.token_embedding.weight"],
        )
        layers = [
            sum(k.startswith(part) and k.endswith("mlp_ln.bias") for k in weights)
            for part in ("encoder", "decoder")
        ]
        audio = (
            weights["encoder.conv1.weight"].shape[1],
            frames,
            width,
            width // _HEAD_SIZE,
            layers[0],
        )
        text = (
            len(vocabulary),
            len(weights["decoder.positional_embedding"]),
            width,
            width // _HEAD_SIZE,
            layers[1],
        )
        # Random initial weights would take longer than loading does, so the real layers get none.
        model = Whisper(ModelDimensions(audio[0], 1, 4, 1, 0, 1, 1, 4, 1, 0))
        with torch.device("meta"):
            model.encoder, model.decoder = AudioEncoder(*audio), TextDecoder(*text)
        model.dims, model.decoder.mask = (
            ModelDimensions(*audio, *text),
            torch.full((text[1], text[1]), -torch.inf).triu(1),
        )
        model.load_state_dict({key: w.float() for key, w in weights.items()}, assign=True)
    except (
        SafetensorError,
        pickle.UnpicklingError,
        OSError,
        RuntimeError,
        LookupError,
        EOFError,
    ) as error:
        raise UserError(
            f"{path} does not hold a Whisper model. Delete it, or choose another file."
        ) from error
    return model.eval().requires_grad_(False)


def _repository(name: str) -> str:
    return name if "/" in name else f"openai/whisper-{name}"


def _renamed(key: str) -> str:
    for old, new in _RENAMES.items():
        key = re.sub(old, new, key)
    return key
