import json
import os
import subprocess
import sys

import pytest
import sacrebleu

from nlg_trainer.acts.act import parse_act
from nlg_trainer.formats.rnnlg import read_rows
from nlg_trainer.metrics.bleu import Counts, References
from nlg_trainer.metrics.scoring import slot_errors


def test_bleu_agrees_with_sacrebleu():
    hypotheses = ["the cat sat on the mat", "a dog ran far away"]
    references = [
        ["the cat sat on a mat today", "the dog ran far away from here"],
        ["a cat sat on the the mat", "a dog ran off and away fast"],
    ]
    ours = Counts.sum(
        References(own).count(h)
        for h, own in zip(hypotheses, zip(*references, strict=True), strict=True)
    )
    assert ours.bleu() == pytest.approx(
        sacrebleu.corpus_bleu(hypotheses, references, tokenize="none").score
    )


def test_slot_errors_count_missing_and_redundant_slots():
    act = parse_act("inform(name=a;area=b;kids=no)")
    assert slot_errors("{name} {name} likes kids {food}".split(), act, {"kids": ["kids"]}) == (3, 3)


@pytest.mark.parametrize(
    ("domain", "bleu"), [("restaurant", 42.60), ("hotel", 54.06), ("laptop", 37.61)]
)
def test_the_templates_score_as_published(cli, corpora, tmp_path, domain, bleu):
    assert cli("new", tmp_path / "p.nlg", "--from", corpora / domain, "--templates-only")[0] == 0
    assert json.loads(cli("evaluate", tmp_path / "p.nlg", "--json")[1])["templates"]["bleu"] == bleu


def test_a_trained_generator_beats_the_published_sc_lstm_and_the_scorers_agree(
    models, cli, corpora, write, tmp_path
):
    judge, corpus, project = (
        os.environ.get("NLG_TRAINER_JUDGE"),
        corpora / "restaurant",
        tmp_path / "p.nlg",
    )
    if not judge:
        pytest.skip("set NLG_TRAINER_JUDGE to an independent scorer")
    cli("new", project, "--from", corpus)
    cli("train", project)
    acts = write("acts.txt", "\n".join(row[1] for row in read_rows(corpus / "test.json")))
    status, output, _ = cli("generate", project, "--acts", acts, "--top", 5, "--json")
    judged = json.loads(
        subprocess.check_output([sys.executable, "-B", judge, corpus, write("out.jsonl", output)])
    )
    assert status == 0 and judged["bleu"] >= 75.25 and judged["err"] <= 0.38
    assert json.loads(cli("evaluate", project, "--json")[1])["bleu"] == pytest.approx(
        judged["bleu"], abs=0.1
    )
