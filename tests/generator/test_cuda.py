"""`make gpu` runs these where there is a GPU."""

import logging

import pytest
import torch

from nlg_trainer import Generator
from nlg_trainer.generator.recipes import Architecture, Device, Recipe
from nlg_trainer.generator.search import GPU_CHECK_EVERY, Search
from nlg_trainer.generator.vocabulary import TEMPLATE_VOICE
from nlg_trainer.jobs import finish
from nlg_trainer.language.acts import parse_act
from nlg_trainer.language.phrasebook import Sentence
from nlg_trainer.teaching import updates

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")
ACT = "inform(name=Fig;area=Bow;dogs=no)"


@pytest.fixture(autouse=True)
def no_fallback_to_the_cpu(caplog):
    yield
    assert not [r for r in caplog.get_records("call") if r.levelno >= logging.WARNING]


@pytest.mark.parametrize("architecture", Architecture)
def test_a_model_trained_on_cuda_is_tuned_and_used_on_either_device(lesson, architecture):
    project = lesson.project
    trained = finish(updates.train(project, Recipe(architecture), Device.CUDA)).generator
    project.add_sentences([Sentence("goodbye()", "Cheerio!")])
    finish(updates.update(project, trained, Device.CUDA))
    for device in ("cpu", "cuda"):
        assert Generator.load(project.path, device).generate("goodbye()") == ["Cheerio!"]


def test_decoding_does_not_wait_for_the_gpu_at_each_token(lesson, monkeypatch):
    model, steps = lesson.generator.model.cuda(), []
    step = model.network.step

    def strict_step(*arguments):
        is_checked_next = len(steps) % GPU_CHECK_EVERY == GPU_CHECK_EVERY - 1
        torch.cuda.set_sync_debug_mode("default" if is_checked_next else "error")
        steps.append(1)
        return step(*arguments)

    monkeypatch.setattr(model.network, "step", strict_step)
    try:
        (found,) = Search(model).likeliest([parse_act(ACT).signature], TEMPLATE_VOICE, beams=8)
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert found and len(steps) >= GPU_CHECK_EVERY
