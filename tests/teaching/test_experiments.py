import json

import pytest

from nlg_trainer.acts.act import parse_act
from nlg_trainer.formats.rnnlg import write_rows
from nlg_trainer.project.project import Project
from nlg_trainer.project.records import Request
from nlg_trainer.research import results
from nlg_trainer.research.corpus import Corpus, Item
from nlg_trainer.research.designer import Designer, Mishearing


@pytest.mark.parametrize("wer", [0.05, 0.2])
def test_jiwer_confirms_the_simulated_error_rate(wer):
    text = "the quick brown fox jumps over a lazy dog near some old river bank"
    designer = Designer([Item("a()", text, "")], Mishearing(wer, [text], 0), 0)
    for _ in range(1500):
        designer.answer(parse_act("a()"), Request.DICTATE)
    assert designer.errors.errors / designer.errors.words == pytest.approx(wer, rel=0.1)


def test_simulate_runs_the_loop_and_bleu_rises(models, cli, lesson, tmp_path):
    with Project(lesson.project.path) as project:
        corpus = Corpus.of(project)
    for split, items in (
        ("train", corpus.train),
        ("valid", corpus.test[:5]),
        ("test", corpus.test[::4]),
    ):
        rows = [(i.act, i.text, lesson.generator.plain(parse_act(i.act))) for i in items if i.text]
        write_rows(tmp_path / f"{split}.json", rows)
    report = json.loads(
        cli(
            "simulate",
            tmp_path,
            "--turns",
            19,
            "--policy",
            "type",
            "--model",
            "tally-lstm",
            "--json",
        )[1]
    )
    assert (report["turn"], report["typed"]) == (19, 19) and report["cost"] > 19 * 5
    assert report["bleu"] > report["curve"][0]["bleu"]


def test_an_experiment_resumes_and_is_drawn(tmp_path):
    computed = []

    def run(seed):
        return results.Run(
            f"s{seed}", lambda: computed.append(seed) or [{"model": "m", "bleu": 10.0 + seed}]
        )

    results.collect([run(0)], tmp_path / "runs", print)
    rows = results.averaged(results.collect([run(0), run(1)], tmp_path / "runs", print), ["model"])
    results.write(rows, results.Figure("T", ("model",), "model", ("bleu",)), tmp_path / "figure")
    assert computed == [0, 1] and rows == [{"model": "m", "bleu": 10.5, "seeds": 2}]
    assert (tmp_path / "figure.png").read_bytes().startswith(b"\x89PNG")


def test_the_papers_recipe_runs_with_no_model_to_download(offline, cli, lesson, tmp_path):
    corpus = Corpus.of(lesson.project)
    rows = [
        (i.act, i.text, lesson.generator.plain(parse_act(i.act))) for i in corpus.train if i.text
    ]
    for split in ("train", "valid", "test"):
        write_rows(tmp_path / f"{split}.json", rows)
    arguments = ("--turns", 30, "--policy", "exp3", "--recipe", "paper", "--json")
    report = json.loads(cli("simulate", tmp_path, *arguments)[1])
    assert report["turn"] == 30 and report["flagged"] == 0 and report["err"] > 0
