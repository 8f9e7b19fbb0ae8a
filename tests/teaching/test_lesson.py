import csv
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlg_trainer import Generator, UserError
from nlg_trainer.generator.generator import rejection
from nlg_trainer.jobs import finish
from nlg_trainer.language.acts import parse_act
from nlg_trainer.language.phrasebook import Origin
from nlg_trainer.project.project import Project
from nlg_trainer.project.records import Answer, Draft, Policy, Request, Settings
from nlg_trainer.teaching import updates
from nlg_trainer.teaching.lesson import Lesson
from nlg_trainer.teaching.review import Review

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


def test_a_false_phrasing_is_stored_flagged_and_gains_nothing(lesson):
    lesson.pick_up(ACT)
    turn = lesson.answer(Draft("No dogs at Otter Bend."))
    assert "reads as dogs=no" in turn.flag and turn.gain == 0
    assert phrasings(lesson.project) == ["No dogs at Otter Bend."]


def test_undo_removes_the_phrasing_from_the_next_fine_tune(lesson):
    lesson.pick_up(ACT)
    lesson.answer(Draft(SAID))
    tuned = finish(updates.update(lesson.project, lesson.generator)).generator
    assert SAID in tuned.generate(ACT)
    lesson.ask()
    lesson.undo()
    assert (lesson.prompt.act, lesson.draft.text, lesson.turns) == (ACT, SAID, [])
    assert SAID not in finish(updates.update(lesson.project, tuned)).generator.generate(ACT, 20)


def test_nothing_replaces_a_sentence_that_is_being_written(lesson):
    lesson.accept()
    lesson.ask()
    lesson.save_draft(Draft("Half a thou"))
    for move in (lesson.undo, lambda: lesson.pick_up(ACT)):
        with pytest.raises(UserError, match="Send or clear"):
            move()
    assert lesson.pass_over().draft.text == "Half a thou"


def test_skipped_acts_go_to_the_log_without_waiting(lesson):
    lesson.change_settings(Settings(alpha=0.0))
    lesson.can_dictate = False
    for _ in range(3):
        lesson.pass_over()
    skipped = [turn for turn in lesson.turns if turn.answer is Answer.SKIPPED]
    assert len(skipped) > 3 and all(
        turn.cost == 0 and turn.prompt.request is Request.SKIP for turn in skipped
    )


def test_no_act_comes_up_twice_while_others_wait(lesson):
    lesson.change_settings(Settings(Policy.TYPE))
    lesson.generator = Generator(lesson.generator.book)
    acts = [lesson.accept().prompt.act for _ in range(90)]
    assert len(set(acts)) == 90
    assert len({parse_act(act).signature for act in acts[:20]}) == 20
    assert lesson.progress.has_levelled_off


def test_a_rejected_sentence_is_never_generated_again(lesson):
    act = parse_act(lesson.pick_up("inform(name='Otter Bend';dogs=no;price=£9)").act)
    Review(lesson.project).reject(rejection(act, lesson.generator.utterances(act)[0].pattern))
    rejected = lesson.prompt.utterance
    lesson.say_again()
    assert lesson.prompt.utterance != rejected
    later = Generator.load(lesson.project.path).generate("inform(name=Fig;dogs=no;price=£9)", 20)
    assert rejected.replace("Otter Bend", "Fig") not in later


def test_the_log_is_saved_as_csv(lesson, tmp_path):
    lesson.pick_up("goodbye()")
    lesson.answer(Draft("=bye now"), 2.0)
    lesson.progress.save(tmp_path / "log.csv")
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
def test_any_order_of_turn_undo_and_reopen_leaves_a_consistent_log(demos, tmp_path_factory, moves):
    path = shutil.copy(demos / "new.nlg", tmp_path_factory.mktemp("moves") / "p.nlg")

    def reopened():
        project = Project.for_changes(path)
        return Lesson(project, Generator.of(project), 1)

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
