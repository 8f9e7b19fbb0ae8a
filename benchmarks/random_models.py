"""A writer and a judge with random weights and a token for each byte, which need no download."""

from pathlib import Path

import tokenizers
import transformers

from nlg_trainer.checks.verdicts import CLASSES


def random_writer(folder: Path, width: int = 64, layers: int = 3) -> Path:
    config = transformers.LlamaConfig(**_sizes(width, layers))
    return _saved(transformers.LlamaForCausalLM, config, folder)


def random_judge(folder: Path, width: int = 64, layers: int = 2) -> Path:
    config = transformers.DebertaV2Config(
        **_sizes(width, layers),
        num_labels=len(CLASSES),
        relative_attention=True,
        position_biased_input=False,
        position_buckets=256,
        pos_att_type=["p2c", "c2p"],
        share_att_key=True,
    )
    return _saved(transformers.DebertaV2ForSequenceClassification, config, folder)


def _sizes(width: int, layers: int) -> dict[str, int]:
    return {
        "vocab_size": 256,
        "hidden_size": width,
        "intermediate_size": 4 * width,
        "num_hidden_layers": layers,
        "num_attention_heads": max(width // 64, 2),
    }


def _saved(kind: type, config: transformers.PreTrainedConfig, folder: Path) -> Path:
    alphabet = sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet())
    core = tokenizers.Tokenizer(tokenizers.models.BPE({c: i for i, c in enumerate(alphabet)}, []))
    core.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    core.decoder = tokenizers.decoders.ByteLevel()
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=core, pad_token=alphabet[-1])
    tokenizer.save_pretrained(folder)
    transformers.set_seed(0)
    kind(config).save_pretrained(folder)
    return folder
