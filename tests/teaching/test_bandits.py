import random

import pytest
from msgspec.structs import replace

from nlg_trainer.project.records import (
    Answer,
    Context,
    Draft,
    Policy,
    Prompt,
    Request,
    Settings,
    Turn,
)
from nlg_trainer.teaching.bandit import loss
from nlg_trainer.teaching.bandit.policies import make_bandit

CONTEXT = Context(confidence=0.5, words=10, value_words=3, wer=0.05)


def play(policy, outcome, rounds=600, contexts=(CONTEXT,)):
    bandit, rng = make_bandit(Settings(policy, alpha=0.5)), random.Random(0)
    for _ in range(rounds):
        context = rng.choice(contexts)
        chances = bandit.probabilities(context, list(Request))
        assert sum(chances.values()) == pytest.approx(1)
        (arm,) = rng.choices(list(chances), list(chances.values()))
        gain, cost = outcome(arm, context)
        bandit.learn(
            Turn(
                Prompt("a()", "", "", arm, chances, context, 0),
                Answer.DICTATED if arm is Request.DICTATE else Answer.TYPED,
                Draft(),
                cost,
                0,
                gain,
                0,
            ),
            arm,
        )
    return bandit


def test_effort_gain_and_loss_are_those_of_section_4_1():
    assert [loss.effort(arm, 10, normalised=False) for arm in Request] == [0, 1, 11]
    assert loss.effort(Request.TYPE, 10, normalised=True) == 1.25
    assert (loss.max_effort(normalised=False), loss.max_effort(normalised=True)) == (41, 2)
    assert loss.gain(0.25, wer=0.2, err=0.5) == pytest.approx(0.3)
    assert loss.loss(0.3, 11, alpha=0.7, max_effort=41) == pytest.approx(0.49 + 3.3 / 41)
    assert loss.loss(0.0, 500, alpha=0.5, max_effort=41) == 1


@pytest.mark.parametrize("policy", [Policy.EXP3, Policy.CONTEXTUAL])
@pytest.mark.parametrize("best", [Request.DICTATE, Request.TYPE])
def test_a_bandit_finds_the_arm_that_pays(policy, best):
    bandit = play(
        policy, lambda arm, _: (0.9 * (arm is best), loss.effort(arm, 5, normalised=False))
    )
    assert bandit.probabilities(CONTEXT, list(Request))[best] > 0.8


def test_the_contextual_bandit_skips_only_what_is_covered():
    covered = Context(confidence=0.9, coverage=9, words=10)

    def outcome(arm, context):
        asked = arm is not Request.SKIP
        return 0.8 * (asked and not context.coverage), 8.0 * asked

    bandit = play(Policy.CONTEXTUAL, outcome, contexts=(CONTEXT, covered))
    assert bandit.probabilities(covered, list(Request))[Request.SKIP] > 0.8
    assert bandit.probabilities(CONTEXT, list(Request))[Request.SKIP] < 0.1


@pytest.mark.parametrize(
    ("answer", "seconds", "wanted"),
    [
        (Answer.TYPED, 20, Request.TYPE),  # Asked to speak, they type.
        (Answer.CORRECTED, 45, Request.TYPE),  # Each transcript takes long to mend.
        (Answer.DICTATED, 9, Request.DICTATE),
    ],
)
def test_three_answers_show_what_dictation_really_costs(answer, seconds, wanted):
    bandit, arms = make_bandit(Settings()), [Request.DICTATE, Request.TYPE]
    prompt = Prompt("a()", "", "", Request.DICTATE, {}, CONTEXT, 0)
    for _ in range(3):
        bandit.learn(Turn(prompt, answer, Draft(), 1, seconds, 0.7, 0), Request.DICTATE)
    assert bandit.probabilities(CONTEXT, arms)[wanted] > 0.85


@pytest.mark.parametrize(
    ("voice", "rework", "skips"), [(2, 0.7, False), (14, 0.75, False), (14, 0.25, True)]
)
def test_it_asks_while_suggestions_are_poor_and_skips_once_they_are_good(voice, rework, skips):
    context = replace(CONTEXT, voice=voice, rework=rework)
    chances = make_bandit(Settings()).probabilities(context, list(Request))
    assert (max(chances, key=chances.get) is Request.SKIP) == skips


@pytest.mark.parametrize("policy", Policy)
def test_no_policy_asks_for_dictation_without_a_microphone(policy):
    assert Request.DICTATE not in make_bandit(Settings(policy)).probabilities(
        CONTEXT, [Request.SKIP, Request.TYPE]
    )
