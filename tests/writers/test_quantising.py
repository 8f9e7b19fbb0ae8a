import os
import subprocess
import sys
from functools import partial

import peft
import psutil
import pytest
import torch
from huggingface_hub import cached_assets_path

from nlg_trainer import checkpoint, devices, quantising
from nlg_trainer.checkpoint import Checkpoint

pytestmark = pytest.mark.skipif(not quantising.is_available(devices.CPU), reason="it is for x86")


def error(ours, theirs):
    return float((ours - theirs).detach().norm() / theirs.detach().norm())


def test_outputs_and_gradients_stay_close_although_one_feature_is_huge(random_writer):
    checkpoint = Checkpoint(random_writer)
    models = checkpoint.load(devices.CPU)[1].float(), checkpoint.exact()
    rounded, exact = (model.model.layers[0].mlp.down_proj for model in models)
    torch.manual_seed(0)
    rows, gradient = torch.randn(2, 5, 256), torch.randn(2, 5, 64)
    rows[..., 3] = 100
    outputs = [layer(rows.requires_grad_()) for layer in (rounded, exact)]
    assert not rounded.weight.numel() and 0 < error(*outputs) < 0.02
    assert error(*(torch.autograd.grad(output, rows, gradient)[0] for output in outputs)) < 0.03


def test_products_do_not_overflow_on_a_processor_with_only_avx2(random_writer):
    program = """
import pathlib, sys, torch
from nlg_trainer import checkpoint
from nlg_trainer import devices, quantising
checkpoint, ids = checkpoint.Checkpoint(pathlib.Path(sys.argv[1])), torch.arange(40)[None]
ours, exact = (m(ids).logits for m in (checkpoint.load(devices.CPU)[1], checkpoint.exact()))
print(quantising.has_vnni(), ours.dtype, bool((ours - exact).norm() < 0.03 * exact.norm()))"""
    limited = os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2"}
    said = subprocess.check_output([sys.executable, "-c", program, random_writer], env=limited)
    assert said.split() == [b"False", b"torch.float32", b"True"]


def test_rounded_weights_are_stored_and_made_again_if_damaged(random_writer, tmp_path, monkeypatch):
    monkeypatch.setattr(
        checkpoint, "cached_assets_path", partial(cached_assets_path, assets_dir=tmp_path / "cache")
    )
    config = peft.LoraConfig(target_modules=["v_proj"], init_lora_weights=False)
    peft.get_peft_model(Checkpoint(random_writer).exact(), config).save_pretrained(tmp_path / "a")

    def logits(adapter):
        return Checkpoint(random_writer, adapter).load(devices.CPU)[1](torch.arange(9)[None]).logits

    first = logits(tmp_path / "a")
    (stored,) = (tmp_path / "cache").rglob("*.safetensors")
    stored.write_bytes(stored.read_bytes()[:-9])
    assert torch.equal(logits(tmp_path / "a"), first) and not torch.equal(logits(None), first)
    monkeypatch.delattr(quantising, "quantised")
    assert torch.equal(logits(tmp_path / "a"), first)


@pytest.mark.parametrize(
    ("gigabytes", "cores", "vnni", "suits"),
    [(16, 2, True, True), (16, 4, False, False), (16, 8, False, True), (8, 8, True, False)],
)
def test_the_large_writer_is_for_machines_that_keep_up(monkeypatch, gigabytes, cores, vnni, suits):
    memory = psutil.virtual_memory()._replace(total=gigabytes * 1e9)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: memory)
    monkeypatch.setattr(psutil, "cpu_count", lambda logical: cores)
    monkeypatch.setattr(quantising, "has_vnni", lambda: vnni)
    assert devices.suits_large_writer(devices.CPU) is suits
