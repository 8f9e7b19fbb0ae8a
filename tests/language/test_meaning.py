import pytest

from nlg_trainer import Generator, UserError
from nlg_trainer.language.acts import parse_act
from nlg_trainer.language.phrasebook import Origin, Phrasebook, Sentence
from nlg_trainer.language.ticks import completion, ticks

TEMPLATES = {
    "inform(name=Pip;area=Soho)": "Pip is in Soho.",
    "inform(name=Pip;phone=5550142)": "The phone number of Pip is 5550142.",
    "inform(name=Pip;address='9 Elm Street')": "The address of Pip is 9 Elm Street.",
    "inform(name=Pip;price=£20)": "Pip costs £20.",
    "inform(name=Pip;dogs=yes)": "Pip allows dogs.",
    "inform(name=Pip;dogs=no)": "Pip does not allow dogs.",
    "inform(name=Pip;internet=yes)": "Pip has internet.",
    "inform(name=Pip;internet=no)": "Pip has no internet.",
    "count(count=4;area=Soho)": "There are 4 hotels in Soho.",
    "count(count=4;dogs=dontcare)": "There are 4 hotels if you do not care about dogs.",
    "no_match(area=Soho)": "There are no hotels in Soho.",
    "no_match(dogs=yes)": "There are no hotels that allow dogs.",
    "only(name=Pip;area=Soho)": "Pip is the only hotel in Soho.",
    "trip(origin=York;goal=Bath)": "It runs from York to Bath.",
    "trip(leave=09:00)": "It departs at 09:00.",
    "trip(arrive=10:00)": "It arrives at 10:00.",
    "every(area=Soho;dogs=no)": "All hotels in Soho are not open to dogs.",
    "request(area)": "What area would you like?",
    "request(price)": "What price would you like?",
    "compare(name=Pip;price=£20;name=Fig;price=£30)": "Pip costs £20, while Fig costs £30.",
}
VALUES = {
    "origin": ["York", "Bath"],
    "goal": ["York", "Bath"],
    "leave": ["09:00"],
    "arrive": ["10:00"],
    "name": ["Pip", "Fig"],
    "area": ["Soho", "Bow"],
    "phone": ["5550142"],
    "price": ["£20", "£30"],
    "count": ["4"],
    "address": ["9 Elm Street"],
}


def phrasebook(*phrasings):
    sentences = [Sentence(*pair, Origin.TEMPLATE) for pair in TEMPLATES.items()] + [
        Sentence(*pair) for pair in phrasings
    ]
    return Phrasebook().updated([s._replace(id=i) for i, s in enumerate(sentences, 1)], VALUES, {})


@pytest.fixture(scope="module")
def book():
    return phrasebook()


@pytest.mark.parametrize(
    ("act", "text"),
    [
        ("inform(name=Pip;dogs=yes)", "Pets are welcome at Pip."),
        ("inform(name=Pip;dogs=yes)", "Dogs are no problem at Pip!"),
        ("inform(name=Pip;dogs=no)", "Pip is dog-free."),
        ("inform(name=Pip;dogs=no)", "Pip won't take any dogs."),
        ("inform(name=Pip;dogs=no)", "Sorry, leave the dog at home if you stay at Pip."),
        ("inform(name=Pip;dogs=no)", "Dogs are banned from Pip."),
        ("inform(name=Pip;internet=yes)", "Pip offers free wifi."),
        ("inform(name=Pip;dogs=no;internet=no)", "Pip doesn't have internet or allow dogs."),
        ("inform(name=Pip;dogs=no;internet=no)", "Dogs and internet are not available at Pip."),
        ("inform(name=Pip;dogs=no;internet=yes)", "Pip doesn't allow dogs but has internet."),
        ("inform(name=Pip;dogs=none)", "I don't know whether Pip takes dogs."),
        ("inform(name=Pip;area=Soho)", "Pip is not far from Soho."),
        ("inform(name=Pip;phone=5550142)", "Ring Pip on 555-0142."),
        ("count(count=4;dogs=dontcare)", "With or without dogs, it doesn't matter: I have four."),
        ("no_match(dogs=no)", "I can't find a hotel that doesn't allow dogs."),
        ("no_match(area=Soho)", "Sorry, I came up empty in Soho."),
        ("only(name=Pip;area=Soho)", "There is nothing in Soho except Pip."),
        ("request(area)", "Whereabouts shall I look?"),
        ("request(area)", "Would you prefer Soho or Bow?"),
        ("compare(name=Pip;price=£20;name=Fig;price=£30)", "Fig is £30 and Pip is £20."),
        ("compare(name=Pip;price=£20;name=Fig;price=£30)", "It's £20 at Pip and £30 at Fig."),
    ],
)
def test_true_sentences_pass(book, act, text):
    assert book.flag(Sentence(act, text)) is None


@pytest.mark.parametrize(
    ("act", "text", "reason"),
    [
        ("inform(name=Pip;area=Soho)", "Pip is lovely.", "never says the value of `area` (Soho)"),
        ("inform(name=Pip;area=Soho)", "Pip is in Soho, next to Fig.", "a value of `name`"),
        (
            "inform(name=Pip;area=Soho)",
            "Pip is at 12 High Street in Soho.",
            "a number that the act lacks",
        ),
        ("inform(name=Pip;area=Soho)", "Pip is not in Soho.", "denies"),
        ("inform(name=Pip;area=Soho)", "Pip is in Soho and allows dogs.", "speaks of dogs"),
        ("inform(name=Pip;area=Soho)", "Pip is the only hotel in Soho.", "only match"),
        ("inform(name=Pip;area=Soho)", "Pip is in Soho, and Pip is good.", "twice"),
        ("inform(name=Pip;area=Soho)", "Pip is in Soho on {street}.", "which the act lacks"),
        ("inform(name=Pip;dogs=no)", "Pip allows dogs.", "reads as dogs=yes"),
        ("inform(name=Pip;dogs=no)", "Pets are welcome at Pip.", "reads as dogs=yes"),
        ("inform(name=Pip;dogs=yes)", "Pip is dog-free.", "reads as dogs=no"),
        ("inform(name=Pip;dogs=yes)", "No pets at Pip.", "reads as dogs=no"),
        ("inform(name=Pip;dogs=yes)", "I don't know if Pip allows dogs.", "reads as dogs=none"),
        ("inform(name=Pip;dogs=no)", "Pip is a lovely hotel.", "never says that dogs=no"),
        (
            "inform(name=Pip;dogs=no;internet=yes)",
            "Pip has no dogs or internet.",
            "reads as internet=no",
        ),
        ("inform(name=Pip;phone=5550142)", "Pip is 5550142.", "never says what the value"),
        ("inform(name=Pip;phone=5550142)", "The address of Pip is 5550142.", "as the address"),
        ("count(count=4;dogs=dontcare)", "There are 4 hotels that allow dogs.", "does not matter"),
        ("no_match(area=Soho)", "Sorry, there are hotels in Soho.", "no match"),
        ("no_match(dogs=yes)", "There are hotels that do not allow dogs.", "no match"),
        ("request(area)", "What price do you want?", "asks for price"),
        ("trip(origin=York;goal=Bath)", "It goes from Bath to York.", "goes with"),
        (
            "trip(leave=09:00;arrive=10:00)",
            "It departs at 10:00 and arrives at 09:00.",
            "goes with",
        ),
        ("request(origin)", "Where are you travelling to?", "goes with `goal`"),
        ("request(area)", "That is a nice area.", "does not ask"),
        (
            "compare(name=Pip;price=£20;name=Fig;price=£30)",
            "Pip is £30 and Fig is £20.",
            "wrong `name`",
        ),
    ],
)
def test_false_sentences_are_flagged_with_their_reason(book, act, text, reason):
    assert reason in book.flag(Sentence(act, text))


def test_a_template_that_holds_some_entitys_address_is_flagged(book):
    text = "Pip is in Soho, and its address is 9 Oak Lane."
    assert "number" in book.flag(Sentence("inform(name=Pip;area=Soho)", text, Origin.TEMPLATE))


def test_a_taught_word_becomes_a_keyword():
    stray = Sentence("inform(name=Fig;area=Bow)", "Fig is in Bow and loves pets.")
    assert phrasebook().flag(stray) is None
    assert "speaks of dogs" in phrasebook(
        ("inform(name=Pip;dogs=yes)", "Pets are welcome at Pip.")
    ).flag(stray)


def test_a_vouched_sentence_is_kept_whole_but_must_hold_its_values(book):
    odd = Sentence("inform(name=Pip;dogs=no)", "Pip is for humans.", vouched=True)
    assert book.flag(odd._replace(vouched=False)) and not book.flag(odd)
    assert book.flag(odd._replace(text="It is for humans."))


def test_a_fact_is_cut_out_with_its_polarity_and_role():
    entry = phrasebook(
        (
            "inform(name=Pip;dogs=no;phone=5550142)",
            "Pip won't take dogs, and the phone number is 5550142.",
        )
    ).entries[-1]
    assert [" ".join(p.words) for p in entry.phrases if p.facts] == [
        "{name}",
        "won't take dogs",
        "phone number is {phone}",
    ]


def test_a_value_that_a_rival_slot_could_take_keeps_the_words_that_tell_them_apart():
    entry = phrasebook(
        ("trip(origin=York;leave=09:00)", "It pulls out from York at 09:00.")
    ).entries[-1]
    (phrase,) = [p for p in entry.phrases if "{leave}" in p.words]
    assert "pulls" in phrase.words


@pytest.mark.parametrize(
    ("act", "expected"),
    [
        ("inform(name=Fig;area=Bow;dogs=no)", "Fig is in Bow and does not allow dogs."),
        (
            "inform(name=Fig;phone=123456;internet=yes)",
            "Fig has internet and its phone number is 123456.",
        ),
        ("count(count=1;area=Bow;dogs=yes)", "There is 1 hotel in Bow that allows dogs."),
        ("no_match(internet=no)", "There are no hotels that have no internet."),
        ("every(area=Bow;dogs=no)", "All hotels in Bow are not open to dogs."),
        ("every(dogs=no;area=Bow)", "All hotels that are not open to dogs are in Bow."),
        ("no_match(area=Bow;dogs=yes)", "There are no hotels in Bow that allow dogs."),
        ("compare(name=A;dogs=no;name=B;dogs=yes)", "A does not allow dogs. B allows dogs."),
        (
            "inform(name=Fig;area=Bow;price=none)",
            "Fig is in Bow. I have no information about the price.",
        ),
    ],
)
def test_a_template_is_composed_for_an_act_that_has_none(book, act, expected):
    assert Generator(book).generate(act) == [expected]


@pytest.mark.parametrize(
    ("act", "named"),
    [
        ("apologise()", "apologise"),
        ("inform(name=A;pool=yes)", "pool"),
        ("inform(name=A;area=yes)", "area"),
    ],
)
def test_an_act_that_cannot_be_said_is_an_error_that_names_the_cause(book, act, named):
    with pytest.raises(UserError, match=named):
        Generator(book).generate(act)


def test_slots_are_ticked_as_they_are_said(book):
    act = parse_act("inform(name=Pip;area=Soho;dogs=no)")
    assert ticks("Pip allows dogs", act, book.lexicon) == [True, False, False]
    assert ticks("No dogs at Pip in soho", act, book.lexicon) == [True, True, True]
    assert completion("Pip is in so", act) == (2, "Soho")
    assert completion("Pip is also", act) is None
