import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlg_trainer.acts.act import Act, Slot, parse_act
from nlg_trainer.acts.language import language_of
from nlg_trainer.acts.values import completion, wording_of
from nlg_trainer.acts.wordings import fill, tokens


def resay(sentence, act, other, **options):
    wording, _ = wording_of(sentence, parse_act(act), **options)
    return fill(wording, parse_act(other).values, **options)


@pytest.mark.parametrize(
    ("sentence", "act", "other", "expected"),
    [
        ("Pip is a Thai inn", "i(n=Pip;f=Thai)", "i(n=iPod;f=Indian)", "iPod is an Indian inn"),
        ("It has a 4 gb memory.", "i(m=4 gb)", "i(m=8 gb)", "It has an 8 gb memory."),
        ("Take plan A Gold.", "i(t=Gold)", "i(t=Ivory)", "Take plan A Ivory."),
        (
            "Pip is moderately priced",
            "i(n=pip;p=moderate)",
            "i(n=fig;p=cheap)",
            "Fig is cheaply priced",
        ),
        ("Pip is moderately priced", "i(n=pip;p=moderate)", "i(n=fig;p=pricey)", None),
        (
            "There are 2 inns that have beds.",
            "c(count=2)",
            "c(count=1)",
            "There is 1 inn that has beds.",
        ),
        ("I see 9 hotels.", "c(count=9;t=hotel)", "c(count=1;t=bakery)", "I see 1 bakery."),
        ("I see 9 hotels.", "c(count=9;t=hotel)", "c(count=2;t=bakery)", "I see 2 bakeries."),
        ("You have three nights.", "b(nights=3)", "b(nights=1)", "You have 1 night."),
        ("Gate 4 closes soon.", "b(gate=4)", "b(gate=1)", "Gate 1 closes soon."),
        ("Ring 415-555-0142", "i(p=4155550142)", "i(p=0123)", "Ring 0123"),
        ("A 4-star inn (£20/night)!", "i(s=4;p=£20)", "i(s=8;p=£9)", "An 8-star inn (£9/night)!"),
        ("Thai or Greek?", "s(f=Thai;f=Greek)", "s(f=Lao;f=Irish)", "Lao or Irish?"),
        ("Pip Cafe is in Pip", "i(n=Pip Cafe;a=Pip)", "i(n=X;a=Y)", "X is in Y"),
        ("Al, oh Al!\n- **Always** 🎉", "i(n=Al)", "i(n=Jo)", "Jo, oh Jo!\n- **Always** 🎉"),
        ("7: example.com/a?id=7", "i(n=7)", "i(n=8)", "8: example.com/a?id=7"),
        ("It was $50.", "i(c=$;a=50)", "i(c=£;a=9)", "It was £9."),
        ("Your buysTarget", "i(v=Target)", "i(v=', all')", "Your buys, all"),
        ("Bar has 3.5 bars or 13", "i(n=3;x=ba)", "i(n=4;x=y)", "Bar has 3.5 bars or 13"),
        ("Pip is in Bow.", "i(n=Pip;a=Bow)", "i(n='{a} <b>';a=Bow)", "{a} <b> is in Bow."),
    ],
)
def test_a_sentence_is_said_again_for_other_values(sentence, act, other, expected):
    assert resay(sentence, act, other) == expected


def test_no_english_is_applied_to_another_language():
    said = resay("Léa a Nice comme ville.", "f(v=Nice)", "f(v=Arles)", is_english=False)
    assert said == "Léa a Arles comme ville."


@pytest.mark.parametrize(
    ("sentence", "act", "reach"),
    [
        ("To Bow from Bow.", "m(from=Bow;to=Bow)", {"from": "Bow", "to": "Bow"}),
        ("Just one inn in Bow.", "c(count=1;area=Bow)", {"count": "1"}),
        ("To {to} from {from}.", "m(from=Bow;to=Bow)", {}),
    ],
)
def test_a_wording_that_might_not_carry_over_is_kept_to_its_values(sentence, act, reach):
    assert wording_of(sentence, parse_act(act))[1] == reach


def test_a_begun_value_is_completed():
    assert completion("Try ot", parse_act("i(n=Otter Bend)")) == (2, "Otter Bend")


@pytest.mark.parametrize(
    ("lines", "language"),
    [
        (["Bye."], "en"),
        (["Dal is gluten-free.", "Naan is not gluten-free."], "en"),
        (["Ihre Bestellung {id} ist unterwegs.", "Kann ich sonst noch helfen?"], "de"),
    ],
)
def test_a_project_is_in_english_unless_it_plainly_is_not(lines, language):
    assert language_of(lines) == language


pieces = st.sampled_from(
    ["tea,", "won't", "(now)", "\n- ", "**café**", "50%", "🎉", "x.org/A?b", " "]
)
values = st.from_regex(r"[B-D][a-zé]{2,6}([ '&,-][A-Z0-9][a-z]{1,4})?", fullmatch=True)


@given(values, st.lists(pieces, max_size=5), st.lists(pieces, max_size=5))
def test_finding_and_filling_in_a_value_changes_nothing(value, before, after):
    act = Act("inform", (Slot.of("name", value),))
    sentence = " ".join(["Now", *before, value, *after, "here"])
    wording, _ = wording_of(sentence, act)
    assert "{name}" in wording and fill(wording, act.values) == sentence
    assert "".join(tokens(wording)).strip() == wording
