"""Each operation of each model has a kernel for CUDA and for Apple's MPS, by torch's own table."""

from importlib.resources import files

import pytest
import torch
import yaml
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from benchmarks.random_models import random_judge
from nlg_trainer import quantising
from nlg_trainer.checks.judge import Judge
from nlg_trainer.devices import CPU
from nlg_trainer.jobs import finish
from nlg_trainer.writers.lstm import training
from nlg_trainer.writers.lstm import writer as lstm
from nlg_trainer.writers.pretrained import writer as pretrained
from nlg_trainer.writers.writer import Architecture, TrainingRequest
from tests.writers.conftest import PHRASINGS

# torch chooses these by the device, and has others for each GPU.
CHOSEN_FOR_THE_CPU = ("mkldnn_", "_scaled_dot_product_flash_attention_for_cpu")


@pytest.fixture(scope="module")
def lacking():
    """The GPUs that an operation can't run on."""
    table = files("torchgen").joinpath("packaged/ATen/native/native_functions.yaml").read_text()
    entries = {
        entry["func"].partition("(")[0]: entry for entry in yaml.load(table, yaml.CSafeLoader)
    }

    def lacking(name):
        entry = entries.get(name, {})
        own = (entry, entries.get(entry.get("structured_delegate"), {}))
        keys = {
            key for one in own for listed in one.get("dispatch", ()) for key in listed.split(", ")
        }
        keys |= {"CUDA" for one in own if "ufunc_inner_loop" in one}
        is_generic = not keys or any(key.startswith("Composite") for key in keys)
        return set() if is_generic else {"CUDA", "MPS"} - keys

    return lacking


class Trace(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.names, self.types = set(), set()

    def __torch_dispatch__(self, operation, _, arguments=(), options=None):
        result = operation(*arguments, **(options or {}))
        self.names.add(operation.name().removeprefix("aten::"))
        self.types |= {leaf.dtype for leaf in tree_leaves(result) if torch.is_tensor(leaf)}
        return result


@pytest.fixture
def trace(lacking, monkeypatch):
    monkeypatch.setattr(quantising, "is_available", lambda device: False)  # That is for CPUs only.
    yield (traced := Trace())
    names = (name for name in traced.names if not name.startswith(CHOSEN_FOR_THE_CPU))
    assert {name: lacking(name) for name in names if lacking(name)} == {}
    assert len(traced.names) > 20 and torch.float64 not in traced.types  # MPS has none.


def test_an_operation_with_no_kernel_would_be_found(lacking):
    assert lacking("mkldnn_rnn_layer") == {"CUDA", "MPS"} and not lacking("add.Tensor")


@pytest.mark.parametrize("architecture", Architecture)
@pytest.mark.parametrize("keywords", [None, {}], ids=["default", "paper"])
def test_an_lstm(trace, session, monkeypatch, architecture, keywords):
    monkeypatch.setattr(lstm, "MIN_STEPS", 3)
    monkeypatch.setattr(training, "MAX_EPOCHS", 1)
    writer = lstm.LstmWriter(architecture, CPU, keywords)
    with trace:
        weights = finish(writer.learn(TrainingRequest(session.book)))
        finish(writer.propose([PHRASINGS[0][0]], session.book, weights, 0))


def test_the_pretrained_writer(trace, session, random_writer, monkeypatch):
    monkeypatch.setattr(pretrained, "MAX_STEPS", 1)
    session.teach(PHRASINGS)
    writer = pretrained.PretrainedWriter(random_writer, None, CPU)
    with trace:
        weights = finish(writer.learn(TrainingRequest(session.book)))
        finish(writer.propose([PHRASINGS[0][0]], session.book, weights, 1))


def test_the_judge(trace, tmp_path):
    judge = Judge(random_judge(tmp_path), None, CPU)
    with trace:
        finish(judge.read([("Ann owes Ben £5.", "Ben owes Ann £5.")]))
