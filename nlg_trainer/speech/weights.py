"""Finds Whisper's weights, downloading them once, and loads them into the openai-whisper model."""

import pickle
import re
from pathlib import Path
from typing import TYPE_CHECKING

from nlg_trainer import hub
from nlg_trainer.errors import UserError

if TYPE_CHECKING:
    from whisper.model import Whisper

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


def pretrained(name: str) -> hub.Pretrained | None:
    """None if the name is that of a file or a folder."""
    if name in hub.WHISPERS:
        return hub.WHISPERS[name]
    if Path(name).expanduser().exists() or not re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)?", name):
        return None
    repository = name if "/" in name else f"openai/whisper-{name}"
    return hub.Pretrained(repository, "main", 0, (hub.WEIGHTS,))


def locate(name: str, *, download: bool = True) -> Path:
    """The weights of a size, a name on the Hugging Face hub, a file or a folder."""
    if model := pretrained(name):
        return (model.download() if download else model.folder()) / hub.WEIGHTS
    local = Path(name).expanduser()
    for path in [*local.glob("*.safetensors"), *local.glob("*.pt"), local]:
        if path.is_file():
            return path
    raise UserError(f"There are no Whisper weights at {name}. Choose a .safetensors or .pt file.")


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


def _renamed(key: str) -> str:
    for old, new in _RENAMES.items():
        key = re.sub(old, new, key)
    return key
