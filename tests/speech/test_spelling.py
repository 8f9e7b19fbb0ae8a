import pytest

from nlg_trainer.speech.matching import Wanted, alike_sounding, repaired, same_sounding
from nlg_trainer.speech.spoken import spoken_marks


class Suggestible:
    """An ear that hears whatever it is prompted with, and finds it so many nats less likely."""

    def __init__(self, prompted, doubt):
        self.prompted, self.doubt = prompted, doubt

    def hear(self, prompt):
        return self.prompted

    def score(self, prompt, texts):
        return [-self.doubt] + [0.0] * (len(texts) - 1)


def mend(heard, value, doubt=0.0, others=()):
    text, ear = f"It is {heard} today.", Suggestible(f"It is {value} today.", doubt)
    found = same_sounding(text, [value]) or alike_sounding(text, {value: Wanted(others)}, [], ear)
    return repaired(text, found).removeprefix("It is ").removesuffix(" today.")


@pytest.mark.parametrize(
    ("heard", "value"),
    [
        ("eighteen pounds", "£18"),
        ("19 pounds 50", "£19.50"),
        ("two dollars and five cents", "$2.05"),
        ("$329", "329 dollars"),
        ("minus five", "-5"),
        ("half past seven", "7:30"),
        ("quarter to one", "12:45"),
        ("12th of March", "12 March"),
        ("March 3rd, 1928", "March 3, 1928"),
        ("four one five, double five five, oh one four two", "4155550142"),
        ("01632-960-114", "01632 960114"),
        ("SW 1 A 1 AA", "SW1A 1AA"),
        ("7.30 p.m", "7:30 pm"),
        ("500 gigabytes", "500 gb"),
        ("1.2 kilograms", "1.20 kg"),
        ("425 North Point St", "425 n point street"),
        ("belle rosee", "Belle Rosée"),
    ],
)
def test_what_sounds_the_same_is_spelt_as_the_act_has_it(heard, value):
    assert mend(heard, value, doubt=99) == value


@pytest.mark.parametrize(
    ("heard", "value"),
    [
        ("4155550143", "4155550142"),
        ("twenty two pounds", "£2"),
        ("19 pounds 50", "£19"),
        ("35 hours", "3.5 hour"),
        ("minus 5", "5"),
        ("-5", "5"),
        ("9 to 5", "4:51"),
    ],
)
def test_other_digits_need_the_audio_on_their_side(heard, value):
    assert mend(heard, value, doubt=3) == heard


def test_a_sign_is_never_put_in():
    assert mend("five", "-5") == "five"


def test_a_similar_name_goes_in_unless_the_audio_or_the_project_is_against_it():
    heard, value = "Inner Parkside", "Outer Parkside"
    assert mend(heard, value, doubt=3) == value
    assert mend(heard, value, others=[heard]) == mend(heard, value, doubt=12) == heard


@pytest.mark.parametrize(
    ("heard", "written"),
    [
        ("It is in Bow comma shall I book it question mark", "It is in Bow, shall I book it?"),
        ("Done. Full stop. anything else? Question mark.", "Done. Anything else?"),
        ("Hello new line how are you", "Hello\nHow are you"),
        ("Want a taxi question mark", "Want a taxi?"),
        ("Done. Full stop. New line. Next one.", "Done.\nNext one."),
        ("Sorry, period dramas are off. Good news, new line rentals are free.", None),
        ("Your trial period ends. Use a comma, or the new line.", None),
    ],
)
def test_spoken_punctuation_is_written_as_marks(heard, written):
    assert repaired(heard, list(spoken_marks(heard, ""))) == (written or heard)


@pytest.mark.parametrize(
    ("value", "heard", "written"),
    [
        ("south", "It's in the centre.", None),
        ("+44 20 7946", "Ring +44 20 7946.", None),
        ("C++", "Learn C++ now.", None),
        ("May", "You may come in May.", None),
        ("12", "Rooms 1, 2 and 3 are 1/2 price.", None),
        ("5", "It is two point five.", None),
        ("Island", "It is. Land there.", None),
        ("केला", "किला", None),
        ("1", "One moment, I have one table.", "One moment, I have 1 table."),
        ("2", "Just a second, table for two.", "Just a second, table for 2."),
        ("9am", "At 9 a.m. tomorrow.", "At 9am tomorrow."),
    ],
)
def test_only_the_value_itself_is_respelt(value, heard, written):
    assert repaired(heard, same_sounding(heard, [value])) == (written or heard)
