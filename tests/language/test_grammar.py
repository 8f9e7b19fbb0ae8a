import pytest

from nlg_trainer import Generator
from nlg_trainer.language.acts import parse_act
from nlg_trainer.language.grammar.automaton import Automaton
from nlg_trainer.language.meaning import pattern_of, read
from nlg_trainer.language.phrasebook import Origin, Phrasebook, Sentence
from nlg_trainer.language.phrases import cut, joined, plain_words
from nlg_trainer.language.surface import realise

SENTENCES = [
    ("inform(name=Pip;area=Soho)", "Pip is a nice hotel in Soho."),
    ("inform(name=Pip;area=Soho)", "Right then, Pip is in Soho."),
    ("inform(name=Pip;phone=5550142)", "The phone number of Pip is 5550142."),
    ("inform(name=Pip;dogs=yes)", "Good news, Pip allows dogs."),
    ("inform(name=Pip;dogs=no)", "Pip does not allow dogs."),
    ("inform(name=Pip;sauna=yes)", "Good news, Pip has a sauna."),
    ("inform(name=Pip;sauna=no)", "You won't find a sauna at Pip."),
    ("count(count=4;area=Soho)", "There are 4 hotels in Soho."),
    ("count(count=4;dogs=yes)", "There are 4 hotels that allow dogs."),
    ("count(count=4;sauna=dontcare)", "There are 4 hotels if you do not care about a sauna."),
]
VALUES = {"name": ["Pip", "Fig"], "area": ["Soho", "Bow"], "phone": ["5550142"], "count": ["4"]}
INFORM, COUNT = "inform(name=Pip;area=Soho;dogs=yes)", "count(count=4;area=Soho;dogs=yes)"


@pytest.fixture(scope="module")
def book():
    sentences = [Sentence(*pair, Origin.TEMPLATE, i) for i, pair in enumerate(SENTENCES, 1)]
    return Phrasebook().updated(sentences, VALUES, {})


def phrases(book, act, text):
    return cut(read(pattern_of(text, act), act.signature, book.lexicon))


def is_accepted(book, act, text):
    act = parse_act(act)
    return book.accepts(phrases(book, act, text), act.signature)


@pytest.mark.parametrize(
    ("act", "plain", "awkward"),
    [
        (INFORM, "Pip is in Soho and allows dogs.", "Pip is in Soho allows dogs."),
        (INFORM, "Pip is in Soho. It allows dogs.", "Pip is in Soho, it allows dogs."),
        (INFORM, "Pip allows dogs and is in Soho.", "Pip allows dogs in Soho."),
        (
            INFORM,
            "Pip is a hotel in Soho that allows dogs.",
            "Pip is a nice in Soho and allows dogs.",
        ),
        (
            INFORM,
            "Right then, Pip in Soho allows dogs.",
            "Right now then, Pip in Soho allows dogs.",
        ),
        (
            COUNT,
            "There are 4 hotels in Soho that allow dogs.",
            "There are 4 hotels in Soho that allows dogs.",
        ),
        (
            COUNT,
            "There are 4 hotels that allow dogs and are in Soho.",
            "There are 4 hotels in Soho. They allow dogs.",
        ),
        (
            "count(count=4;area=Soho;sauna=dontcare)",
            "There are 4 hotels in Soho if you do not care about a sauna.",
            "There are 4 hotels if you do not care about a sauna in Soho.",
        ),
        (
            "inform(name=Pip;phone=5550142;dogs=yes)",
            "The phone number of Pip is 5550142 and it allows dogs.",
            "The phone number of Pip is 5550142 and allows dogs.",
        ),
        (
            COUNT,
            "There are 4 hotels in Soho which allow dogs.",
            "There are 4 hotels in Soho, which allow dogs.",
        ),
        ("inform(name=Pip;sauna=no)", "You won't find a sauna at Pip.", "Pip won't find a sauna."),
        (
            "inform(name=Pip;dogs=no)",
            "Sorry, Pip does not allow dogs.",
            "Good news, Pip does not allow dogs.",
        ),
        (
            "inform(name=Pip;dogs=no)",
            "Pip does not allow dogs.",
            "Yes, Pip does not allow dogs.",
        ),
        ("inform(name=Pip;dogs=yes)", "Good news, Pip allows dogs.", "Sorry, Pip allows dogs."),
    ],
)
def test_true_phrases_must_also_be_well_joined(book, act, plain, awkward):
    assert is_accepted(book, act, plain)
    assert not is_accepted(book, act, awkward)


def test_a_clause_does_not_follow_a_preposition(book):
    act = parse_act("inform(name=Pip;phone=5550142)")
    plain = phrases(book, act, "Pip is a hotel. The phone number is 5550142.")
    assert book.accepts(plain, act.signature)
    assert not book.accepts((plain[0], *plain_words(("for",)), *plain[-3:]), act.signature)


def test_a_badly_joined_sentence_is_arranged_anew(book):
    act = parse_act("count(count=4;area=Soho;dogs=yes;sauna=dontcare)")
    text = "There are 4 hotels that allows dogs if you do not care about a sauna, and in Soho."
    mended = next(book.mended(phrases(book, act, text), act.signature))
    assert (
        realise(joined(mended), act)
        == "There are 4 hotels in Soho that allow dogs if you do not care about a sauna."
    )


@pytest.mark.parametrize(
    ("text", "fits"), [("x", True), ("( ( x ) ) ! !", True), ("( x", False), ("( x ) )", False)]
)
def test_the_automaton_follows_nested_rules(text, fits):
    automaton = Automaton("Text: Item !*\nItem: x | ( Item )")
    state = automaton.expecting("Text")
    for word in text.split():
        state = state and automaton.step(state, frozenset({word}))
    assert bool(state and state.can_end) is fits


IDIOMS = {
    "inform(drug=Zed;price=£4)": "Zed costs £4.",
    "inform(drug=Zed;in_stock=yes)": "Zed is in stock.",
    "inform(drug=Zed;in_stock=no)": "Zed is out of stock.",
    "inform(drug=Zed;avoid=milk)": "Do not take Zed with milk.",
    "inform(branch=Quay;closes=5pm)": "The Quay branch closes at 5pm.",
    "inform(drug=Zed;branch=Quay)": "You can collect Zed at the Quay branch.",
    "count(count=4;day=Monday)": "You're in luck, there are 4 slots on Monday.",
}


@pytest.fixture(scope="module")
def pharmacy():
    sentences = [Sentence(*pair, Origin.TEMPLATE, i) for i, pair in enumerate(IDIOMS.items(), 1)]
    return Generator(Phrasebook().updated(sentences, {"count": ["4"]}, {}))


@pytest.mark.parametrize(
    ("act", "expected"),
    [
        ("inform(drug=Fig;in_stock=no)", "Fig is out of stock."),
        ("inform(drug=Fig;avoid=tea;price=£9)", "Fig costs £9. Do not take it with tea."),
    ],
)
def test_idioms_are_kept_whole_and_it_means_the_subject(pharmacy, act, expected):
    assert pharmacy.generate(act) == [expected]


def test_nothing_is_glad_that_there_are_none(pharmacy):
    assert pharmacy.generate("count(count=2;day=Friday)")[0].startswith("You're in luck")
    assert pharmacy.generate("count(count=0;day=Friday)") == ["There are 0 slots on Friday."]
