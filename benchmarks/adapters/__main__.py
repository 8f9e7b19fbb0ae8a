import random
import sys
import time
from functools import partial
from pathlib import Path
from typing import Any

import peft
import torch
import torch.nn.functional as F  # noqa: N812
from safetensors.torch import save_file
from torch import nn

from benchmarks.adapters import data
from nlg_trainer import hub
from nlg_trainer.checks.judge import Network
from nlg_trainer.checks.verdicts import CLASSES
from nlg_trainer.devices import choose_device, fastest_type
from nlg_trainer.loading import load_pretrained
from nlg_trainer.writers.pretrained import tuning
from nlg_trainer_assets import ADAPTERS

JUDGE_EPOCHS, JUDGE_BATCH, JUDGE_RATE = 2, 24, 6e-4
WRITER_EPOCHS, WRITER_RATE = {"small": 2, "large": 1}, 1.5e-3


def judge(sgd: Path, corpora: Path, rng: random.Random) -> Any:
    network = Network(hub.JUDGE.download(), None, device := choose_device())
    entailment = network.model.classifier  # Entailed, neutral, contradicted: our classes' start.
    start = [0, 1, 1, 0, 1, 1, 2, 1, 2]
    network.model.classifier = head = nn.Linear(entailment.in_features, len(CLASSES))
    head.load_state_dict({k: 0.3 * w[start].float() for k, w in entailment.state_dict().items()})
    head.to(device, fastest_type(device))
    modules = r".*\.layer\.\d+\..*(query_proj|key_proj|value_proj|dense)"
    config = peft.LoraConfig(
        r=16, lora_alpha=32, target_modules=modules, modules_to_save=["classifier"]
    )
    network.model = peft.get_peft_model(network.model, config)
    services, domains, batches = data.services(sgd), data.domains(corpora), []
    for _ in range(JUDGE_EPOCHS):
        pairs = [pair for lines in data.BOTS.values() for pair in data.bot_pairs(lines, rng)]
        pairs += [pair for turns in services for pair in data.corpus_pairs(turns, 40, rng)]
        pairs += [pair for turns in domains for pair in data.corpus_pairs(turns, 220, rng)]
        pairs.sort(key=lambda pair: len(pair[0]) + len(pair[1]) + 30 * rng.random())
        epoch = [pairs[i : i + JUDGE_BATCH] for i in range(0, len(pairs), JUDGE_BATCH)]
        batches += rng.sample(epoch, len(epoch))

    def loss(batch: list[data.Labelled]) -> torch.Tensor:
        labels = torch.tensor([list(CLASSES).index(pair[2]) for pair in batch], device=device)
        return F.cross_entropy(network([pair[:2] for pair in batch]), labels)

    return trained(network.model, [partial(loss, batch) for batch in batches], JUDGE_RATE)


def writer(size: str, sgd: Path, rng: random.Random) -> Any:
    tokenizer, model = load_pretrained(hub.WRITERS[size].download(), "AutoModelForCausalLM")
    model.to(device := choose_device(), fastest_type(device))
    model = peft.get_peft_model(model, tuning.lora_config(model, 2 / 3, "q|k|v|o|down"))
    services = data.services(sgd)
    documents = [d for _ in range(WRITER_EPOCHS[size]) for d in data.documents(services, rng)]
    losses = [partial(tuning.surprise, model, tokenizer, document) for document in documents]
    return trained(model, losses, WRITER_RATE)


def trained(model: Any, losses: list[Any], rate: float) -> Any:
    seen, started = list[float](), time.monotonic()

    def watched(loss: Any) -> torch.Tensor:
        seen.append(float((value := loss()).detach()))
        if len(seen) % 20 == 0:
            mean, seconds = sum(seen[-20:]) / 20, time.monotonic() - started
            print(f"step {len(seen)} of {len(losses)}: {mean:.3f}, {seconds:.0f} s", flush=True)
        return value

    weights = [w for w in model.parameters() if w.requires_grad]
    list(tuning.fit(weights, [partial(watched, loss) for loss in losses], rate))
    return model


def save(model: Any, folder: Path) -> None:
    """In half precision, and with no path of the machine that made it."""
    model.peft_config["default"].base_model_name_or_path = None
    model.peft_config["default"].save_pretrained(folder)
    weights = peft.get_peft_model_state_dict(model, save_embedding_layers=False)
    save_file({k: w.half().cpu() for k, w in weights.items()}, folder / "adapter_model.safetensors")


if __name__ == "__main__":
    name, sgd, corpora = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
    torch.manual_seed(0)
    rng = random.Random(0)
    save(judge(sgd, corpora, rng) if name == "judge" else writer(name, sgd, rng), ADAPTERS / name)
