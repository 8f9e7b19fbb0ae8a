import json
import math
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
import safetensors.torch
import torch

from benchmarks.adapters.critic import described
from benchmarks.bots import PHRASINGS as PROMPTED
from benchmarks.bots import read_bot
from benchmarks.labelling import read_labels
from benchmarks.voice import VOICES
from nlg_trainer import Generator, hub
from nlg_trainer.acts.act import parse_act
from nlg_trainer.checkpoint import Checkpoint
from nlg_trainer.devices import CPU, LazyModel
from nlg_trainer.jobs import at_once, finish
from nlg_trainer.writers.pretrained import critic, prompts, tuning, writer
from nlg_trainer.writers.pretrained.critic import Critic
from nlg_trainer.writers.pretrained.decoding import Decoder
from nlg_trainer.writers.writer import TrainingRequest
from nlg_trainer_assets import ADAPTERS
from tests.writers.conftest import PHRASINGS, VOICE

UNTAUGHT = [
    parse_act(act)
    for act in (
        "inform(name=Fig;campfires=yes)",
        "inform(name=Fig;phone=555-0142)",
        "inform_count(count=3;showers=yes)",
        "inform(name=Fig;area=Ash;dogs=yes)",
    )
]


@pytest.fixture(scope="module")
def small(models):
    return writer.PretrainedWriter(hub.WRITERS["small"].folder(), ADAPTERS / "small", CPU)


def in_voice(small, book):
    proposed = finish(small.propose(UNTAUGHT, book, b"", 0))
    return sum(own[0].wording.startswith("Ahoy!") for own in proposed if own)


def test_phrasings_in_the_prompt_carry_the_voice(small, session):
    assert in_voice(small, session.book) == 0
    session.teach(PHRASINGS)
    assert in_voice(small, session.book) >= 3


def test_a_fine_tune_makes_the_voice_likelier_with_no_phrasing_in_the_prompt(small, session):
    session.teach(PHRASINGS)
    untaught = [
        prompts.Example("{name} allows campfires.", "Ahoy! {name} allows campfires, matey.")
    ]

    def cross_entropy(network, weights):
        network.decoder(weights)
        with torch.no_grad():
            return float(tuning.cross_entropy(network.model, network.tokenizer, untaught))

    before, after = (
        finish(
            small._network.run(lambda n, w=w: n.using(writer.LIVE, at_once(cross_entropy, n, w)))
        )
        for w in (b"", finish(small.learn(TrainingRequest(session.book))))
    )
    assert after < 0.9 * before


@pytest.mark.parametrize("factor", [-1.0, math.inf])
def test_a_worse_or_non_finite_adapter_is_not_used(random_writer, session, monkeypatch, factor):
    def astray(weights, losses, rate, fit=tuning.fit):
        return fit(weights, [lambda loss=loss: factor * loss() for loss in losses], rate)

    session.teach(PHRASINGS)
    tiny = writer.PretrainedWriter(random_writer, None, CPU)
    assert finish(tiny.learn(TrainingRequest(session.book)))
    monkeypatch.setattr(tuning, "fit", astray)
    assert finish(tiny.learn(TrainingRequest(session.book))) == b""


def test_writing_between_the_steps_of_a_fine_tune_disturbs_neither(random_writer, session):
    session.teach(PHRASINGS)
    tiny, request = writer.PretrainedWriter(random_writer, None, CPU), TrainingRequest(session.book)

    def write(_=None):
        return finish(tiny.propose(UNTAUGHT[:1], session.book, b"", 1))

    weights, written, between = finish(tiny.learn(request)), write(), []
    assert finish(tiny.learn(request), lambda _: between.append(write())) == weights
    assert between[1] == written


def test_packed_decoding_scores_as_the_model_does_one_answer_at_a_time(random_writer):
    model = Checkpoint(random_writer).exact()
    stops, questions = (
        frozenset(range(0, 256, 7)),
        [[5, 6, 8], [9], [t for t in range(90) if t % 7]],
    )
    decoder, random = Decoder(model, stops, Critic(model, None)), torch.Generator().manual_seed(0)
    for prompt in (
        [1, 2, 3, 4],
        [1, 2, 30, 31, 32],
    ):  # The second has the first's start in its cache.
        found = finish(decoder.answers(prompt, questions, samples=4, temperature=1, random=random))
        assert all(len(answers) > 1 for answers in found)
        for question, answers in zip(questions, found, strict=True):
            for tokens, total, _ in answers:
                scores = (
                    model(torch.tensor([[*prompt, *question, *tokens]])).logits[0].log_softmax(-1)
                )
                said = scores[-len(tokens) - 1 :]
                end = total - sum(float(said[i, token]) for i, token in enumerate(tokens))
                assert (said[-1, sorted(stops)] - end).abs().min() < 1e-4


def test_a_prompt_has_the_nearest_phrasings_and_keeps_line_breaks():
    examples = [prompts.Example(f"Line number {i}.", "x") for i in range(40)]
    examples.insert(7, near := prompts.Example("Your parcel is late.", "a\\n\n- b"))
    chosen = prompts.nearest(["The parcel will be late."], examples)
    assert near in chosen and len(chosen) == prompts.MAX_EXAMPLES
    assert prompts.wording(prompts.answer(near.said)) == near.said


def test_a_taught_voice_reaches_new_combinations_and_is_stored(models, cli, demo, write):
    rows = "".join(f'{act},"{text}"\n' for act, text in VOICE.items())
    with closing(sqlite3.connect(demo)) as connection, connection:  # To be quick.
        connection.execute("DELETE FROM acts WHERE id > 6")
    assert cli("teach", demo, write("p.csv", f"act,text\n{rows}"))[0] == 0
    act = "inform(name=Fig;area=Ash;showers=yes)"
    said = json.loads(cli("generate", demo, act, "--json")[1])
    (text,) = said["utterances"]
    assert said["statuses"] == ["suggested"] and all(w in text for w in ("Ahoy", "Ash", "shower"))
    assert Generator.load(demo).generate(act, 9) == ["Fig is located in Ash. Fig provides showers."]
    program = """
import atexit, sys
from nlg_trainer_ui.cli import main
atexit.register(lambda: print("torch" in sys.modules))
main()"""
    again = [sys.executable, "-c", program, "generate", demo, act.replace("Fig", "Oak")]
    assert subprocess.check_output(again, text=True) == f"{text.replace('Fig', 'Oak')}\nFalse\n"


def test_a_folder_can_be_the_writer_and_one_that_is_no_model_is_explained(
    models, cli, demo, random_writer, tmp_path
):
    assert cli("train", demo, "--model", random_writer)[0] == 0
    assert (
        cli("generate", demo, "goodbye()", "--top", 3)[1].count("\n") == 1
    )  # Its noise is refused.
    (tmp_path / "config.json").write_text("{}")
    cli("train", demo, "--model", tmp_path)
    assert "does not hold a model" in cli("generate", demo, "greet()", "--top", 3)[2]


def test_a_model_whose_gpu_fails_is_loaded_again_on_the_cpu(caplog):
    def work(device):
        if device.type == "cuda":
            raise torch.OutOfMemoryError("CUDA out of memory")
        return device.type

    placed = LazyModel(lambda device: device, torch.device("cuda"))
    assert [finish(placed.run(lambda d: at_once(work, d))) for _ in range(2)] == ["cpu", "cpu"]
    assert caplog.text.count("CUDA out of memory") == 1


def test_the_critic_prefers_what_a_labeller_approved(models):
    """On a validation bot's labelled candidates, which it was not fitted to."""
    lines = read_bot(VOICES / "valid" / "support-chatty.tsv")
    labels, by_line = read_labels(VOICES / "labels" / "valid-unchecked.tsv"), {}
    for line in lines[PROMPTED:]:
        own = {
            w: mark
            for (bot, name, w), mark in labels.items()
            if (bot, name) == ("support-chatty", line.act.type)
        }
        by_line |= {line: own} if own else {}
    tokenizer, model = Checkpoint(hub.WRITERS["small"].folder(), ADAPTERS / "small").load(CPU)
    found = described(tokenizer, model, lines, dict(list(by_line.items())[:16]))
    stored = safetensors.torch.load_file(ADAPTERS / "small" / critic.FILE)
    scores = found["features"][:, :-2] @ stored["states"].T.flatten()
    good, bad = scores[found["is_ok"]], scores[~found["is_ok"]]
    assert (good[:, None] > bad).float().mean() > 0.6
