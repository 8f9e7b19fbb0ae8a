"""From a stiff bot to an approved one, with no window and with suggestions that are given."""

import pytest

from nlg_trainer import Generator, UserError
from nlg_trainer.acts.act import parse_act
from nlg_trainer.acts.sentences import Status
from nlg_trainer.exchange.sources import read_sources
from nlg_trainer.project.records import Answer, Request, Settings, Style
from nlg_trainer.teaching.curves import Curves
from nlg_trainer.teaching.lesson import NothingToReviewError
from nlg_trainer.teaching.listing import View, listed, matching
from nlg_trainer.writers.pretrained.examples import examples_in
from nlg_trainer_assets import DEMO
from tests.bots import BOT, suggest


@pytest.fixture
def bot(open_session, made, write):
    session = open_session(made(write("domain.yml", BOT)))
    session.teach([(parse_act("bye()"), "Cheerio, pal!")])
    return session


@pytest.fixture
def reviewing(bot):
    suggest(bot, "late(order={order})", ["Oops, {order} is late.", "{order} is behind, pal."], 0.8)
    suggest(bot, "ask_name()", ["Who are you, pal?"], 0.4)
    bot.set_reviewing(True)
    return bot


def test_the_review_starts_with_the_doubtful_and_ends_with_what_has_no_suggestion(reviewing):
    shown = []
    for _ in range(3):
        shown.append(reviewing.lesson.ask())
        if not shown[-1].wording:
            reviewing.show_next_wording()  # The original, to be kept.
        reviewing.accept()
    assert [p.wording for p in shown] == ["Who are you, pal?", "Oops, {order} is late.", ""]
    assert len(reviewing.lesson.responses.done()) == len(reviewing.lesson.responses.acts) == 4
    with pytest.raises(NothingToReviewError):
        reviewing.lesson.ask()
    curves = Curves(reviewing.lesson, [])
    assert [n for _, n in curves.responses_done()["in your voice"]] == [0, 1, 2, 3, 4, 4]


def test_a_rejection_brings_the_next_candidate_and_can_be_undone(reviewing):
    lesson = reviewing.lesson
    reviewing.accept()
    reviewing.reject()
    assert lesson.ask().wording == "{order} is behind, pal."
    assert lesson.progress.steps[-1].approved == 50
    reviewing.undo()
    assert lesson.ask().wording == "Oops, {order} is late." and not reviewing.book.rejections


def test_the_candidates_go_round_with_the_original_last(reviewing):
    reviewing.pass_over()
    seen = []
    for _ in range(4):
        seen.append(reviewing.lesson.ask().wording[:6])
        reviewing.show_next_wording()
    assert seen == ["Oops, ", "{order", "Order ", "Oops, "]


def test_a_further_variant_differs_in_more_than_a_word(bot):
    bot.change_settings(Settings(variants=2))
    suggest(bot, "bye()", ["Cheerio, friend!", "See you around, pal!"])
    assert bot.lesson.responses.suggested("bye()") == ["See you around, pal!"]
    assert parse_act("bye()") in bot.lesson.to_review()
    bot.change_settings(Settings())
    assert parse_act("bye()") not in bot.lesson.to_review()


def test_a_draft_keeps_its_act_from_teaching_to_the_review_and_after_reopening(
    reviewing, open_session
):
    reviewing.set_reviewing(False)
    reviewing.pick_up("help()")
    reviewing.write("Half a")
    reviewing.set_reviewing(True)
    reviewing.project.close()
    lesson = open_session(reviewing.project.path).lesson
    assert (lesson.is_reviewing, lesson.prompt.act, lesson.draft.text) == (True, "help()", "Half a")


def test_only_what_has_a_suggestion_is_skipped_and_no_link_is_dictated(reviewing):
    reviewing.set_reviewing(False)
    offered = {
        a.type: reviewing.lesson.draw(a).probabilities for a in reviewing.lesson.responses.acts
    }
    assert list(offered["help"]) == [Request.TYPE] and list(offered["late"]) == list(Request)


def test_skips_go_to_the_log_without_waiting_and_then_it_is_time_to_review(reviewing):
    reviewing.set_reviewing(False)
    lesson = reviewing.lesson
    assert not lesson.is_time_to_review
    reviewing.change_settings(Settings(alpha=0.0))
    lesson.progress.verdicts.extend([True] * 20)
    lesson.ask()
    skipped = [turn for turn in lesson.turns if turn.answer is Answer.SKIPPED]
    assert len(skipped) >= 2 and not any(turn.cost for turn in skipped) and lesson.is_time_to_review


def test_the_first_acts_are_of_different_kinds(made, open_session):
    lesson = open_session(made(DEMO)).lesson
    first = [lesson.accept().prompt.template for _ in range(8)]
    for mark in ("?", "Please", " no"):
        assert any(mark in original for original in first)
    assert len(lesson.responses.acts) == len(read_sources([DEMO]).rows) == 44


def test_an_impossible_act_and_its_like_are_not_asked_again(made, open_session):
    session = open_session(
        made(
            "".join(
                f"{kind}(id;refused=yes),Refund {{id}} is refused.\n"
                f"{kind}(id;paid),Refund {{id}} is paid on {{paid}}.\n"
                f"{kind}(id;amount),Refund {{id}} is for {{amount}}.\n"
                for kind in ("inform", "confirm")
            )
        )
    )
    before = set(session.lesson.agenda.signatures)
    session.pick_up("inform(id=A;refused=yes;paid=Monday)")
    session.rule_out()
    assert before - set(session.lesson.agenda.signatures) == {
        f"{kind}(id=…;paid=…;refused=yes)" for kind in ("inform", "confirm")
    }
    session.undo()
    assert set(session.lesson.agenda.signatures) == before
    session.pick_up("inform(id=A;refused=yes)")
    with pytest.raises(UserError, match="own responses"):
        session.rule_out()


def test_sample_values_are_shown_everywhere_and_are_not_taken_for_real_ones(bot):
    bot.pick_up("late(order=A123)")
    bot.set_samples({"order": ["ZX-9", "ZX-10"]})
    assert bot.lesson.prompt.utterance == "Order ZX-9 is delayed."
    assert {*bot.project.acts_with("late(order=…)")} == {
        "late(order='ZX-9')",
        "late(order='ZX-10')",
    }
    assert bot.book.real_values(parse_act("late(order=ZX-9)")) == {} and not bot.book.values


def test_the_writer_makes_up_values_that_look_real(models, made, open_session):
    session = open_session(made("say(breed;weight),Your {breed} weighs {weight} kg.\n"), models)
    session.start()
    session.finish()
    values = session.lesson.agenda.examples[0].values
    assert "Sample" not in values["breed"] and float(values["weight"]) > 0


def test_responses_are_listed_under_their_own_names_with_every_wording(reviewing):
    reviewing.reject()
    responses = listed(reviewing.lesson)
    assert {r.name: [one.status for one in r.wordings] for r in responses} == {
        "utter_late": [Status.TEMPLATE, Status.SUGGESTED, Status.SUGGESTED],
        "utter_ask_name": [Status.TEMPLATE, Status.REJECTED],
        "utter_help": [Status.TEMPLATE],
        "utter_bye": [Status.TEMPLATE, Status.TAUGHT],
    }
    assert [r.name for r in matching(responses, "PAL", View.WAITING)] == [
        "utter_late",
        "utter_ask_name",
    ]
    reviewing.editor.approve(responses[1].wordings[1].sentence)
    assert Generator.load(reviewing.project.path).reply("ask_name()") == "Who are you, pal?"


def test_an_approval_that_is_undone_is_suggested_again_and_no_other_undo_restores_it(reviewing):
    sentence = reviewing.book.sentences[reviewing.accept().sentence]
    reviewing.editor.delete_wording(sentence)
    reviewing.undo()
    reviewing.editor.undo()
    assert reviewing.book.suggested("ask_name()") == ["Who are you, pal?"]
    assert Generator.load(reviewing.project.path).reply("ask_name()") == "What is your name?"


def test_undo_does_not_bring_back_a_suggestion_that_breaks_a_new_rule(reviewing):
    reviewing.pass_over()
    reviewing.change_settings(Settings(style=Style(banned=("pal",))))
    reviewing.undo()
    assert (reviewing.lesson.prompt.act, reviewing.lesson.prompt.wording) == ("ask_name()", "")


def test_an_original_that_lacks_its_value_cannot_be_approved(bot):
    bot.editor.save("visit(name=Al)", "Try this place.")
    with pytest.raises(UserError, match="never says"):
        bot.editor.approve(bot.book.sentences[max(bot.book.sentences)])


def test_undo_takes_back_a_turn_or_a_change_whichever_came_last(session):
    session.editor.delete([1])
    session.lesson.ask()
    session.write("Some words.")
    session.send()
    session.undo_latest()
    assert session.lesson.answers == 0 and 1 not in session.book.sentences
    session.undo_latest()
    assert 1 in session.book.sentences


def test_approvals_do_not_feed_one_habit_back_to_the_writer(session):
    first, *others = session.lesson.responses.acts[:4]
    session.teach([(first, f"Well, {session.book.meaning(first)}")])
    for act, habit in zip(others, ("Duly", "Duly", "Right"), strict=True):
        session.editor.approve(
            session.lesson.approved(act, f"{habit}: {session.book.meaning(act)}")
        )
    assert [said.split()[0] for _, said in examples_in(session.book)] == [
        "Well,",
        "Duly:",
        "Right:",
    ]
