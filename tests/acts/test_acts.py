import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlg_trainer import UserError
from nlg_trainer.acts.act import Act, Kind, Slot, parse_act

names = st.from_regex(r"[a-z][a-z0-9_]{0,8}", fullmatch=True)
values = st.text("ab1 é;,='\"’\\()@&?", min_size=1, max_size=14).filter(str.strip)
acts = st.builds(
    Act,
    names,
    st.lists(
        st.builds(Slot.of, names, values | st.sampled_from(["yes", "no", "none", "dontcare"])),
        max_size=5,
    ).map(tuple),
)


@pytest.mark.parametrize(
    "text",
    [
        "inform(name='Blue Door';dogs=no)",
        "inform(name=Blue Door;dogs=false)",
        ' Inform ( Name = "Blue  Door" ; DOGS = No ; ) ',
        "?inform(name=‘Blue Door’, dogs='no')",
    ],
)
def test_an_act_reads_the_same_however_it_is_typed(text):
    assert parse_act(text) == Act(
        "inform", (Slot("name", Kind.TEXT, "Blue Door"), Slot("dogs", Kind.NO))
    )


@pytest.mark.parametrize(
    "value", ["Joe's", "a; b (c), d", "black , silver", "Café Ü", "01632 960114"]
)
def test_quoted_values_keep_their_punctuation(value):
    assert parse_act(f"inform(name='{value}';area=x)").values["name"] == value


def test_special_values_and_requests():
    act = parse_act("x(a=dont_care;b=none;c;d=?;e=true)")
    assert [slot.kind for slot in act.slots] == ["dontcare", "none", "asked", "asked", "yes"]


def test_a_turn_may_have_several_acts():
    turn = parse_act("request ( area = ? ) @ inform ( choice = 79 )")
    assert turn == parse_act("request(area)&inform(choice=79)")
    assert str(turn) == "request(area) & inform(choice='79')"
    assert parse_act("bye ( = ? )") == Act("bye")
    assert parse_act("a(x=1) & b(y=2)").signature != parse_act("a(y=2) & b(x=1)").signature


def test_a_quoted_value_may_look_like_two_acts():
    assert parse_act("a(x='f(1) & g(2)') & b()").values == {"x": "f(1) & g(2)"}


def test_text_that_spells_an_answer_survives_being_written_down():
    act = Act("status", (Slot("carrier", Kind.TEXT, "NO"),))
    assert parse_act(str(act)) == act


def test_a_signature_ignores_values_and_order_but_not_polarity():
    signature = parse_act("inform(name=A;dogs=no)").signature
    assert parse_act("inform(dogs=no;name=B)").signature == signature
    assert parse_act("inform(name=A;dogs=yes)").signature != signature


def test_a_comparison_keeps_each_fact_with_its_entity():
    first = parse_act("compare(name=A;dogs=yes;name=B;dogs=no)").signature
    assert parse_act("compare(name=A;name=B;dogs=yes;dogs=no)").signature == first
    assert parse_act("compare(name=A;dogs=no;name=B;dogs=yes)").signature != first


@pytest.mark.parametrize(
    "text",
    [
        "",
        "just some words",
        "inform(name=x",
        "inform(name=)",
        "inform(=x)",
        f"x({'a=1;' * 30})",
        "x" * 5000,
    ],
)
def test_what_is_not_an_act_is_refused(text):
    with pytest.raises(UserError):
        parse_act(text)


@given(acts)
def test_act_text_round_trips(act):
    assert parse_act(str(act)) == act


@given(st.text("ab ;=()'\"\\,?@&\n", max_size=30))
def test_any_text_is_an_act_or_a_clear_error(text):
    with contextlib.suppress(UserError):
        act = parse_act(f"x({text})")
        assert parse_act(str(act)) == act
