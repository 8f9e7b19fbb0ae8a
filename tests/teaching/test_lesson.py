import csv
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from nlg_trainer import Generator, UserError
from nlg_trainer.acts.act import parse_act
from nlg_trainer.acts.sentences import Origin, Status
from nlg_trainer.exchange.logs import write_log
from nlg_trainer.project.project import Project
from nlg_trainer.project.records import Answer, Draft, Policy, Request, Settings
from nlg_trainer.teaching.lesson import Lesson
from nlg_trainer.wording.phrasebook import Phrasebook

ACT = "inform(name='Otter Bend';dogs=yes)"
SAID = "Bring the dog to Otter Bend."


def phrasings(project):
    return [s.text for s in project.sentences() if s.origin is Origin.TAUGHT]


@pytest.mark.parametrize(
    ("draft", "answer", "cost", "errors"),
    [
        (Draft(SAID), Answer.TYPED, 7, (0, 0)),
        (Draft(SAID, SAID, takes=2), Answer.DICTATED, 2, (0, 6)),
        (Draft(SAID, "Ring the dog to Otter Bend", takes=1), Answer.CORRECTED, 7, (1, 6)),
    ],
)
def test_the_cost_logged_is_the_one_paid(lesson, draft, answer, cost, errors):
    lesson.pick_up(ACT)
    turn = lesson.answer(draft, seconds=4.0)
    assert (turn.answer, turn.cost, turn.word_errors, turn.seconds) == (answer, cost, errors, 4.0)
    assert 0.5 < turn.gain <= 1 and lesson.project.turns() == [turn]


def test_corrections_raise_the_wer_estimate_and_confirmations_lower_it(lesson):
    estimates = [lesson.progress.wer]
    for heard in (SAID, "Ring a frog to Water Bend"):
        lesson.pick_up(ACT)
        lesson.answer(Draft(SAID, heard, takes=1))
        estimates.append(lesson.progress.wer)
    assert estimates[1] < estimates[0] < estimates[2]


def test_a_phrasing_that_lacks_a_value_is_stored_flagged_and_gains_nothing(lesson):
    lesson.pick_up(ACT)
    turn = lesson.answer(Draft("Dogs are welcome."))
    assert "never says the value of `name`" in turn.flag and turn.gain == 0
    assert phrasings(lesson.project) == ["Dogs are welcome."]
    assert Generator.load(lesson.project.path).generate(ACT, 9) == ["Otter Bend allows dogs."]


def test_undo_takes_the_phrasing_back_and_returns_it_as_a_draft(lesson):
    lesson.pick_up(ACT)
    lesson.answer(Draft(SAID))
    assert Generator.load(lesson.project.path).generate(ACT) == [SAID]
    lesson.ask()
    lesson.undo()
    assert (lesson.prompt.act, lesson.draft.text, lesson.turns) == (ACT, SAID, [])
    assert SAID not in Generator.load(lesson.project.path).generate(ACT, 20)


def test_nothing_replaces_a_sentence_that_is_being_written(lesson):
    lesson.accept()
    lesson.ask()
    lesson.save_draft(Draft("Half a thou"))
    for move in (lesson.undo, lambda: lesson.pick_up(ACT)):
        with pytest.raises(UserError, match="Send or clear"):
            move()
    assert lesson.pass_over().draft.text == "Half a thou"


def test_no_act_comes_up_twice_while_others_wait(lesson):
    lesson.change_settings(Settings(Policy.TYPE))
    acts = [lesson.accept().prompt.act for _ in range(90)]
    assert len(set(acts)) == 90
    assert len({parse_act(act).signature for act in acts[:20]}) == 20
    assert lesson.progress.has_levelled_off


def test_a_rejected_wording_leaves_the_screen_until_it_is_taught_again(session):
    for _ in range(2):
        session.pick_up(ACT)
        session.write(SAID)
        session.send()
        assert session.lesson.pick_up(ACT).status is Status.TAUGHT
        session.editor.reject([(parse_act(ACT).signature, session.lesson.prompt.wording)])
        assert session.lesson.prompt.utterance == "Otter Bend allows dogs."
        assert SAID not in Generator.load(session.project.path).generate(ACT, 20)


def test_the_log_is_saved_as_csv(lesson, tmp_path):
    lesson.pick_up("goodbye()")
    lesson.answer(Draft("=bye now"), 2.0)
    write_log(lesson.project, tmp_path / "log.csv")
    (row,) = csv.DictReader((tmp_path / "log.csv").open(encoding="utf-8-sig"))
    assert {
        "turn",
        "request",
        "cost",
        "seconds",
        "gain",
        "loss",
        "wer_estimate",
        "bleu",
        "model_version",
    } <= set(row)
    assert (row["cost"], row["phrasing"]) == ("3.0", "'=bye now")


@settings(max_examples=25)
@given(moves=st.lists(st.sampled_from(["answer", "accept", "pass", "undo", "reopen"]), max_size=14))
def test_any_order_of_turn_undo_and_reopen_leaves_a_consistent_log(
    made_demo, tmp_path_factory, moves
):
    path = shutil.copy(made_demo, tmp_path_factory.mktemp("moves") / "p.nlg")

    def reopened():
        project = Project.for_changes(path)
        return Lesson(project, Phrasebook.of(project))

    lesson, expected = reopened(), []
    for number, move in enumerate(moves):
        prompt = lesson.ask()
        if move == "reopen":
            steps = lesson.progress.steps
            lesson.project.close()
            lesson = reopened()
            assert (lesson.prompt, lesson.progress.steps) == (prompt, steps)
        elif move == "undo":
            expected = expected[:-1] if lesson.undo() else expected
        elif move == "pass":
            expected += [None] * (lesson.pass_over(draft=Draft()).answer is Answer.PASSED)
        else:
            expected.append(
                (
                    lesson.accept()
                    if move == "accept"
                    else lesson.answer(Draft(f"Answer {number}"))
                ).draft.text
            )
        assert phrasings(lesson.project) == [text for text in expected if text]
        assert lesson.project.turns() == lesson.turns
    lesson.project.close()


def test_what_was_typed_before_a_pass_comes_back_with_undo(lesson):
    lesson.show(replace(lesson.pick_up(ACT), request=Request.SKIP), Draft("Half a"))
    lesson.pass_over()
    assert lesson.undo().draft.text == lesson.draft.text == "Half a"
