import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlg_trainer.language.acts import Act, Slot, parse_act
from nlg_trainer.language.meaning import pattern_of
from nlg_trainer.language.patterns import delexicalise
from nlg_trainer.language.surface import realise


def resay(sentence, act, other):
    return realise(pattern_of(sentence, parse_act(act)), parse_act(other))


@pytest.mark.parametrize(
    ("sentence", "act", "other", "expected"),
    [
        (
            "Pip is a Thai place",
            "i(n=Pip;f=Thai)",
            "i(n=iPod;f=Indian)",
            "iPod is an Indian place.",
        ),
        ("It has a 4 gb memory.", "i(m=4 gb)", "i(m=8 gb)", "It has an 8 gb memory."),
        (
            "pip is moderate -ly priced , for child -s",
            "i(n=pip;p=moderate)",
            "i(n=fig;p=cheap)",
            "Fig is cheaply priced, for children.",
        ),
        ("pip is moderate -ly priced", "i(n=pip;p=moderate)", "i(n=fig;p=pricey)", None),
        (
            "There are 2 restaurants that allow kids.",
            "c(n=2)",
            "c(n=1)",
            "There is 1 restaurant that allows kids.",
        ),
        ("There is 1 pub that serves tea.", "c(n=1)", "c(n=3)", "There are 3 pubs that serve tea."),
        (
            "there are 9 hotel -s in Soho",
            "c(n=9;t=hotel;a=Soho)",
            "c(n=1;t=hotel;a=Bow)",
            "There is 1 hotel in Bow.",
        ),
        ("You have 3 nights at Pip.", "b(n=3;s=Pip)", "b(n=1;s=Fig)", "You have 1 night at Fig."),
        ("A table for 4 people is booked.", "b(n=4)", "b(n=1)", "A table for 1 person is booked."),
        ("There's just one train.", "c(n=1)", "c(n=1)", "There is just 1 train."),
        ("I've got three sites.", "c(n=3)", "c(n=1)", "I've got 1 site."),
        (
            "Pip's number is 415-555-0142",
            "i(n=Pip;p=4155550142)",
            "i(n=Fig;p=0123)",
            "Fig's number is 0123.",
        ),
        (
            "It's a 4-star hotel (£20/night)!",
            "i(s=4;p=£20)",
            "i(s=5;p=£9)",
            "It's a 5-star hotel (£9/night)!",
        ),
        (
            "would you like Thai or Greek",
            "s(f=Thai;f=Greek)",
            "s(f=Lao;f=Irish)",
            "Would you like Lao or Irish?",
        ),
        ("Try the Opal", "r(n=Opal)", "r(n=The Wharf)", "Try The Wharf."),
        ("Pip Cafe is in Pip", "i(n=Pip Cafe;a=Pip)", "i(n=A;a=B)", "A is in B."),
        (
            "It opens at 9 a.m. and has Pip.",
            "i(n=Pip)",
            "i(n=Fig)",
            "It opens at 9 a.m. and has Fig.",
        ),
    ],
)
def test_a_sentence_is_said_again_for_other_values(sentence, act, other, expected):
    assert resay(sentence, act, other) == expected


def test_a_value_is_not_found_inside_another_word_or_number():
    assert delexicalise("Bar has 3.5 bars or 13", parse_act("i(n=3;x=ba)")) == (
        "bar",
        "has",
        "3.5",
        "bars",
        "or",
        "13",
        ".",
    )


def test_a_value_that_looks_like_a_placeholder_is_said_as_it_is():
    assert resay("Pip is in Bow.", "i(n=Pip;a=Bow)", "i(n='{a} <b>';a=Bow)") == "{a} <b> is in Bow."


words = st.lists(
    st.sampled_from(
        ["serves", "good", "tea,", "won't", "(today)", "e-mail", "café", "50%", "“yum”", "and"]
    ),
    min_size=1,
    max_size=4,
)
values = st.from_regex(r"[A-Z][a-zé]{2,6}([ '&,-]{1,2}[A-Z0-9][a-z]{1,4})?", fullmatch=True).filter(
    lambda v: Slot.of("n", v).value == v and " ," not in v and " -" not in v
)


@given(values, words, words)
def test_delexicalising_then_realising_is_the_identity(value, before, after):
    act = Act("inform", (Slot.of("name", value),))
    sentence = " ".join(["Now", *before, value, *after, "here."])
    assert realise(delexicalise(sentence, act), act).lower() == sentence.lower()
