import pytest

from benchmarks import random_models
from nlg_trainer.acts.act import parse_act

# A voice that no model would take up by chance.
VOICE = {
    "inform(name=Pip;area=Bow)": "Ahoy! Pip is over in Bow, matey.",
    "inform(name=Pip;price=£9)": "Ahoy! A night at Pip costs £9, matey.",
    "inform(name=Pip;dogs=yes)": "Ahoy! Dogs are welcome at Pip, matey.",
    "inform(name=Pip;showers=yes)": "Ahoy! Pip has showers, matey.",
    "inform(name=Pip;pitches=40)": "Ahoy! Pip has 40 pitches, matey.",
    "inform_count(count=4;area=Bow)": "Ahoy! There are 4 campsites in Bow, matey.",
    "request(nights)": "Ahoy! How many nights are you staying, matey?",
    "reqmore()": "Ahoy! Do you need any more help, matey?",
}
PHRASINGS = [(parse_act(act), text) for act, text in VOICE.items()]


@pytest.fixture(scope="session")
def random_writer(tmp_path_factory):
    return random_models.random_writer(tmp_path_factory.mktemp("llama"))
