"""`make gpu` runs these where there is a GPU. They download nothing."""

import logging

import pytest
import torch

from benchmarks.random_models import random_judge
from nlg_trainer.checks.judge import Judge
from nlg_trainer.devices import CPU
from nlg_trainer.jobs import finish
from nlg_trainer.writers.lstm import search
from nlg_trainer.writers.lstm.model import Model
from nlg_trainer.writers.lstm.vocabulary import TEMPLATE_VOICE
from nlg_trainer.writers.lstm.writer import LstmWriter
from nlg_trainer.writers.pretrained.writer import PretrainedWriter
from nlg_trainer.writers.writer import Architecture, TrainingRequest
from tests.writers.conftest import PHRASINGS

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")
CUDA, ACT = torch.device("cuda"), PHRASINGS[0][0]


@pytest.fixture(autouse=True)
def no_fallback_to_the_cpu(caplog):
    yield
    assert not [r for r in caplog.get_records("call") if r.levelno >= logging.WARNING]


def test_an_adapter_trained_on_cuda_is_used_on_either_device(session, random_writer):
    session.teach(PHRASINGS)
    weights = finish(
        PretrainedWriter(random_writer, None, CUDA).learn(TrainingRequest(session.book))
    )
    for device in (CPU, CUDA):
        writer = PretrainedWriter(random_writer, None, device)
        assert weights and len(finish(writer.propose([ACT], session.book, weights, 0))) == 1


def test_the_judge_has_the_same_opinions_on_either_device(tmp_path):
    pairs = [("Ann owes Ben £5.", "Ben owes Ann £5."), ("Yes. " * 60, "No.")]
    folder = random_judge(tmp_path)
    ours, theirs = (finish(Judge(folder, None, device).read(pairs)) for device in (CUDA, CPU))
    for one, other in zip(ours, theirs, strict=True):
        assert one.chances == pytest.approx(other.chances, abs=0.005)


@pytest.mark.parametrize("architecture", Architecture)
def test_an_lstm_trained_on_cuda_is_used_on_the_cpu(session, architecture):
    weights = finish(LstmWriter(architecture, CUDA).learn(TrainingRequest(session.book)))
    ((best, *_),) = finish(LstmWriter(architecture, CPU).propose([ACT], session.book, weights, 0))
    assert best.wording == "{name} is located in {area}."


def test_an_lstm_does_not_wait_for_the_gpu_at_each_word(session, monkeypatch):
    weights = finish(LstmWriter(Architecture.TALLY_LSTM, CUDA).learn(TrainingRequest(session.book)))
    model, steps = Model.load(weights, Architecture.TALLY_LSTM, False).cuda(), []
    step = model.network.step

    def strict_step(*arguments):
        is_checked_next = len(steps) % search.GPU_CHECK_EVERY == search.GPU_CHECK_EVERY - 1
        torch.cuda.set_sync_debug_mode("default" if is_checked_next else "error")
        steps.append(1)
        return step(*arguments)

    monkeypatch.setattr(model.network, "step", strict_step)
    try:
        (found,) = search.likeliest(model, [ACT], TEMPLATE_VOICE, beams=8)
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert found and len(steps) >= search.GPU_CHECK_EVERY
