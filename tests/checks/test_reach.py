"""A true sentence must not become false for other values."""

import pytest

from nlg_trainer import Generator, UserError
from nlg_trainer.acts.act import parse_act
from nlg_trainer.acts.samples import contrasting_values
from nlg_trainer.acts.sentences import Status
from nlg_trainer.checks import claims
from nlg_trainer.checks.ablations import ablations
from nlg_trainer.jobs import finish
from tests.teaching.test_session import answer

SHEET = """act,text
status(id=A1;status=delivered),Order A1 is delivered.
status(id=B2;status=cancelled),Order B2 is cancelled.
price(course=Pottery;price=£40),Pottery costs £40.
refund(id=A1),The refund for order A1 may take up to 5 days.
"""
GOOD_NEWS = "status(id=A1;status=delivered)", "Great news, order A1 is delivered!"
CLAY = "price(course=Pottery;price=£40)", "Pottery costs £40, friend, and the clay is included."


@pytest.fixture
def taught(models, made, open_session):
    session = open_session(made(SHEET), models)

    def taught(act, text):
        turn = answer(session, act, text)
        session.finish()
        return session, session.book.sentences[turn.sentence]

    return taught


def reply(session, act):
    return Generator.load(session.project.path).reply(act)


def test_a_wording_is_kept_to_the_values_that_it_rests_on(taught):
    session, sentence = taught(*GOOD_NEWS)
    assert sentence.reach == {"status": "delivered"} and "“Great news”" in sentence.reason
    assert reply(session, "status(id=Z9;status=delivered)") == "Great news, order Z9 is delivered!"
    assert reply(session, "status(id=A1;status=cancelled)") == "Order A1 is cancelled."


def test_a_verdict_takes_a_false_utterance_off_the_screen(models, made, open_session):
    session = open_session(made(SHEET), models)
    answer(session, *GOOD_NEWS)
    session.pick_up("status(id=B2;status=cancelled)")
    session.write("Sorry, or")
    assert session.lesson.prompt.utterance == "Great news, order B2 is cancelled!"
    session.finish()
    assert session.lesson.prompt.utterance == "Order B2 is cancelled."
    assert session.lesson.draft.text == "Sorry, or"


def test_a_claim_is_kept_to_all_its_values_and_named(taught):
    session, sentence = taught(*CLAY)
    assert "It adds “and the clay is included”." in sentence.reason
    assert reply(session, CLAY[0]) == CLAY[1]
    assert reply(session, "price(course=Yoga;price=£40)") == "Yoga costs £40."


def test_with_no_real_values_to_keep_to_a_narrow_wording_waits_for_the_designer(taught):
    session, sentence = taught(
        "status(id={id};status={status})", "Great news, order {id} is {status}!"
    )
    assert sentence.status is Status.FLAGGED
    assert reply(session, "status(id=Z9;status=cancelled)") == "Order Z9 is cancelled."


def test_a_mood_that_the_fixed_words_justify_suits_any_values(taught):
    _, sentence = taught("refund(id=A1)", "Heads up: order A1's refund might take up to 5 days!")
    assert sentence.status is Status.TAUGHT and not (sentence.reach or sentence.reason)


def test_the_reason_names_the_words_that_differ(taught):
    _, sentence = taught("refund(id=A1)", "Okay, the refund for order A1 may take up to 5 weeks.")
    assert sentence.status is Status.FLAGGED and "It says “weeks” for “days”." in sentence.reason


def test_the_writer_gets_the_voice_without_the_claim(taught, models):
    taught(*GOOD_NEWS)
    book = taught(*CLAY)[0].book
    assert list(
        finish(claims.claimless(claims.with_claims(book), book, models._judge)).values()
    ) == [
        ("Order {id} is delivered.", "Great news, order {id} is delivered!"),
        ("{course} costs {price}.", "{course} costs {price}, friend."),
    ]


def test_the_designer_can_widen_narrow_and_undo(taught):
    session, other = taught(*GOOD_NEWS)[0], "status(id=Z9;status=cancelled)"
    assert session.with_other_values(session.latest)[0] == "Great news, order B2 is cancelled!"
    session.toggle_reach()
    assert reply(session, other) == "Great news, order Z9 is cancelled!"
    session.toggle_reach()
    assert reply(session, other) == "Order Z9 is cancelled."
    assert reply(session, GOOD_NEWS[0]) == GOOD_NEWS[1]
    session.editor.undo()
    assert reply(session, other) == "Great news, order Z9 is cancelled!"


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.nlgmodel"])
def test_reach_survives_an_export_and_an_import(taught, cli, tmp_path, name):
    session, _ = taught(*GOOD_NEWS)
    assert cli("export", session.project.path, tmp_path / name)[0] == 0
    if (path := tmp_path / name).suffix != ".nlgmodel":
        path = tmp_path / "copy.nlg"
        assert cli("new", path, "--from", tmp_path / name)[0] == 0
    copy = Generator.load(path)
    assert copy.reply("status(id=Z9;status=delivered)") == "Great news, order Z9 is delivered!"
    assert copy.reply("status(id=A1;status=cancelled)") == "Order A1 is cancelled."


def test_narrowing_holds_for_approved_copies_and_survives_an_edit(offline, made, open_session):
    session, other = open_session(made(SHEET)), "price(course=Yoga;price=£90)"
    answer(session, CLAY[0], "Pottery is a steal at £40.")
    session.editor.approve(session.lesson.approved(parse_act(other), session.latest.wording))
    session.toggle_reach()
    assert reply(session, other) == "Yoga costs £90."
    session.editor.save(CLAY[0], "Pottery is a real steal at £40.", session.latest)
    assert reply(session, other) == "Yoga costs £90." and "real steal" in reply(session, CLAY[0])
    answer(session, "refund(id={id})", "Up to 5 days for {id}'s refund.")
    with pytest.raises(UserError, match="no real values"):
        session.toggle_reach()


def test_a_row_approved_in_a_sheet_is_approved_for_its_own_values(models, cli, made, write):
    rows = f'act,text,status\n{GOOD_NEWS[0]},"{GOOD_NEWS[1]}",approved\n'
    assert cli("add", project := made(SHEET), "--from", write("a.csv", rows))[0] == 0
    assert Generator.load(project).reply(GOOD_NEWS[0]) == GOOD_NEWS[1]
    assert "Great" not in Generator.load(project).reply("status(id=A1;status=cancelled)")


def test_two_numbers_with_no_other_known_values_are_contrasted_by_swapping():
    act = parse_act("price(item=Gas;old=£10;new=£12)")
    found = contrasting_values(act, {"item": ["Gas", "Gaz", "Oil"], "old": ["£10"]})
    assert found == {"item": "Oil", "old": "£12", "new": "£10"}


def test_a_mending_keeps_every_placeholder():
    found = ablations("{a} costs {b}.", "Well, {a} is lovely, and costs {b} today.")
    assert "Well, {a} is lovely, and costs {b}." in [one.wording for one in found]
    assert all("{a}" in one.wording and "{b}" in one.wording for one in found)
