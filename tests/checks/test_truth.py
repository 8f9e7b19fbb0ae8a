"""The cases on which release 0.1.0 said false things, with the real judge and writer."""

import json
from pathlib import Path

import pytest
import torch

from benchmarks.random_models import random_judge
from nlg_trainer import Generator
from nlg_trainer.checkpoint import Checkpoint
from nlg_trainer.checks import judge
from nlg_trainer.checks.verdicts import CLASSES
from nlg_trainer.devices import CPU

CASES = Path(__file__).parents[1] / "cases" / "truth"


@pytest.fixture
def case(models, cli, tmp_path, monkeypatch):
    """Runs a case; returns what `teach` said, and a way to hear an act's best three."""
    monkeypatch.setattr("nlg_trainer.teaching.background.models.Models", lambda _: models)
    project = tmp_path / "p.nlg"

    def say(act):
        return json.loads(cli("generate", project, act, "--top", 3, "--json")[1])["utterances"]

    def run(name):
        assert (
            cli("new", project, "--from", CASES / f"{name}.csv")[0] == cli("train", project)[0] == 0
        )
        taught = CASES / f"{name}-taught.csv"
        return cli("teach", project, taught)[2] if taught.exists() else "", say

    return run


@pytest.mark.parametrize(
    ("name", "act", "said"),
    [
        ("conditions", "fee(date=Friday)", "There is no fee if you pay by Friday."),
        ("conditions", "room(name=Oak;pets=yes)", "Oak allows pets if they are small."),
        (
            "nouns",
            "status(order=Z9;carrier=UPS;eta=Friday)",
            "Order Z9 is with UPS. Order Z9 arrives on Friday.",
        ),
        ("nouns", "status(order=Z9;carrier='NO')", "Order Z9 is with NO."),
        ("links", "video(name=Al)", "Hi Al, watch https://youtube.com/watch?v=abc123 now."),
        (
            "languages",
            "de(name=Adler;hunde=yes;ort=Köln)",
            "Adler liegt in Köln. Im Adler sind Hunde erlaubt.",
        ),
        ("languages", "fr(nom=Léa;ville=Arles)", "Léa a Arles comme ville."),
        ("japanese", "ja(name=もみじ;area=奈良)", "もみじは奈良にあります。"),
    ],
)
def test_templates_are_said_whole(case, tmp_path, name, act, said):
    case(name)
    assert Generator.load(tmp_path / "p.nlg").reply(act) == said


def test_an_act_with_nothing_to_say_is_refused_in_one_line(case, cli, tmp_path):
    case("nouns")
    status, _, messages = cli("generate", tmp_path / "p.nlg", "status()")
    assert status == 1 and messages.count("\n") == 1


@pytest.mark.parametrize(
    ("name", "flagged", "act", "said"),
    [
        ("gluten", 2, "dish(name=Bread;gluten_free=no)", "Bread is not gluten-free."),
        ("gluten", 2, "dish(name=Bread;gluten_free=yes)", "Bread is gluten-free."),
        ("roles", 3, "inform(flight=X1;from=Lima;to=Tokyo)", "X1 goes from Lima to Tokyo."),
    ],
)
def test_false_phrasings_are_flagged_and_the_templates_stand(case, name, flagged, act, said):
    messages, say = case(name)
    assert messages.count(": Flagged.") == flagged and say(act)[0] == said


def test_a_claim_stays_with_its_own_act_and_values(case, tmp_path):
    _, say = case("dishes")
    for act in ("dish(name=Steak;nuts=yes)", "dish(name=Steak;nuts=no)", "dish(name=Pie;price=£3)"):
        assert not any(word in text for text in say(act) for word in ("safe", "vegetarian"))
    assert "safe" in Generator.load(tmp_path / "p.nlg").reply("dish(name=Laksa;nuts=no)")


@pytest.mark.parametrize(
    ("name", "act", "claim", "own_act"),
    [
        (
            "status",
            "status(order=Z9;status=cancelled)",
            "Great",
            "status(order=A1;status=delivered)",
        ),
        ("status", "status(order=Z9;status=lost)", "its way", "status(order=B2;status=delayed)"),
        ("amounts", "dose(drug=Yox;amount=1;hours=24)", "four", "dose(drug=Zed;amount=2;hours=6)"),
        ("amounts", "price(item=Oil;old=£20;new=£5)", "went up", "price(item=Gas;old=£10;new=£12)"),
    ],
)
def test_a_sentence_that_suits_only_some_values_is_kept_to_them(case, name, act, claim, own_act):
    messages, say = case(name)
    assert messages.count("Kept to its own values") == 2
    assert not any(claim in text for text in say(act)) and claim in say(own_act)[0]


def test_check_gives_each_rows_verdict_and_stores_nothing(models, cli, made, write):
    project = made(CASES / "dishes.csv")
    rows = (
        "Watch out, there are nuts in Pie.",
        "Pie contains nuts, and it is our best-selling dessert.",
        "Pie is free of nuts.",
        "It has nuts.",
    )
    sheet = write("s.csv", "act,text\n" + "".join(f'dish(name=Pie;nuts=yes),"{r}"\n' for r in rows))
    before, (status, output, _) = project.read_bytes(), cli("check", project, sheet, "--json")
    found = [json.loads(line) for line in output.splitlines()]
    assert [(row["row"], row["verdict"]) for row in found] == [
        (2, "same"),
        (3, "adds"),
        (4, "differs"),
        (5, "differs"),
    ]
    assert (
        "opposite of “Pie contains nuts.”" in found[2]["reason"] and "`name`" in found[3]["reason"]
    )
    assert status == 0 and project.read_bytes() == before


def test_another_language_has_the_literal_checks_and_no_suggestions(offline, cli, made, write):
    project = made(CASES / "languages.csv")
    rows = "de(name=Adler;ort=Ulm),Das Adler ist in Ulm.\nde(name=Adler;ort=Ulm),Es ist in Ulm.\n"
    status, _, messages = cli("teach", project, sheet := write("s.csv", f"act,text\n{rows}"))
    assert status == 0 and "Suggestions are off" in messages and "row 3: Flagged" in messages
    assert Generator.load(project).reply("de(name=Bär;ort=Köln)") == "Das Bär ist in Köln."
    assert "row 2: same" in cli("check", project, sheet)[1]


def test_leaving_out_far_positions_does_not_change_the_judges_output(tmp_path, monkeypatch):
    pairs = [("Ann owes Ben £5.", "Ben owes Ann £5."), ("Yes. " * 100, "No.")]
    checkpoint = Checkpoint(random_judge(tmp_path), classes=len(CLASSES))
    monkeypatch.setattr(
        Checkpoint, "load", lambda self, _, load=Checkpoint.load: (load(self, CPU)[0], self.exact())
    )
    quick, stock = (judge.Network(checkpoint, CPU) for _ in range(2))
    ours = [quick([pair]) for pair in pairs]
    monkeypatch.setattr(judge, "_trim_relative_positions", lambda *_: None)
    torch.testing.assert_close(ours, [stock([pair]) for pair in pairs], atol=1e-7, rtol=0)
