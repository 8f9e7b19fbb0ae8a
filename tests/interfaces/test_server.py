import time

import pytest
from fastapi.testclient import TestClient

from nlg_trainer.project.records import Suggestions
from nlg_trainer_ui.server import MAX_BODY_BYTES, make_app
from tests.files.conftest import CASES
from tests.files.test_exporting import DOMAIN


def connect(path, **options):
    return TestClient(make_app(path, **options), base_url="http://localhost")


@pytest.fixture
def client(demo):
    with connect(demo) as client:
        yield client


def ask_as_rasa(client, response, **slots):
    return client.post(
        "/nlg",
        json={
            "response": response,
            "arguments": {},
            "tracker": {"slots": slots},
            "channel": {"name": "rest"},
        },
    ).json()


def test_the_plain_endpoint_answers_or_explains(client):
    act = "inform(name=Fig;dogs=no)"
    assert client.post("/generate", json={"act": act}).json() == {
        "act": act,
        "utterances": ["Fig does not allow dogs."],
    }
    refusal = client.post("/generate", json={"act": "inform(name=Fig;pool=yes)"})
    assert refusal.status_code == 422 and "`pool`" in refusal.json()["detail"]


def test_a_variety_that_is_no_number_is_explained(client):
    headers = {"content-type": "application/json"}
    refusal = client.post(
        "/generate", content='{"act": "goodbye()", "variety": NaN}', headers=headers
    )
    assert refusal.status_code == 422 and refusal.json()["detail"].startswith("variety: ")


def test_large_bodies_and_foreign_host_names_are_refused(client):
    assert client.post("/generate", json={"act": "x" * MAX_BODY_BYTES}).status_code == 413
    assert client.post("/generate", content=iter([b" " * MAX_BODY_BYTES, b"{}"])).status_code == 413
    assert client.get("/health", headers={"host": "elsewhere.invalid"}).status_code == 400


def test_rasas_slots_choose_the_polarity(client):
    assert ask_as_rasa(client, "utter_inform_dogs_name", name="Fig", dogs=False) == {
        "text": "Fig does not allow dogs."
    }
    assert ask_as_rasa(client, "utter_inform_dogs_name", name="Fig", dogs=True) == {
        "text": "Fig allows dogs."
    }
    assert (
        "dogs" not in ask_as_rasa(client, "utter_inform_dogs_name", name="Fig", dogs=None)["text"]
    )
    assert ask_as_rasa(client, "utter_unheard_of") == {"text": ""}


def test_an_imported_response_keeps_its_name_and_buttons(cli, write, tmp_path):
    cli("new", tmp_path / "p.nlg", "--from", write("domain.yml", DOMAIN))
    client = connect(tmp_path / "p.nlg")
    buttons = [{"title": "Book Fig", "payload": "/book"}]
    assert ask_as_rasa(client, "utter_Offer", placeName="Fig", dogsOk=True) == {
        "text": "Fig allows dogs.",
        "buttons": buttons,
    }
    assert ask_as_rasa(client, "utter_Offer", placeName="Fig", dogsOk=False) == {
        "text": "Have a look at Fig."
    }
    assert ask_as_rasa(client, "utter_photo") == {"text": "", "custom": {"photo": "a.png"}}


def test_a_new_phrasing_is_served_without_a_restart(offline, client, cli, demo, write):
    cli("teach", demo, write("p.csv", "act,text\ngoodbye(),Cheerio!\n"))
    for _ in range(600):
        if ask_as_rasa(client, "utter_goodbye") == {"text": "Cheerio!"}:
            break
        time.sleep(0.1)
    assert client.post("/generate", json={"act": "goodbye()"}).json()["utterances"] == ["Cheerio!"]


def test_suggestions_are_served_only_if_asked_for(session):
    session.project.set_suggestions({"goodbye()": Suggestions(["So long!"], 1.0, 1, 1, 0, 0)})
    for asked in (False, True):
        client = connect(session.project.path, suggestions=asked)
        said = client.post("/generate", json={"act": "goodbye()", "top": 9}).json()["utterances"]
        assert ("So long!" in said) == asked


def test_a_rejected_original_is_not_served(write, made, open_session):
    session = open_session(made(write("domain.yml", DOMAIN)))
    session.editor.reject([("offer(placename=…)", "Have a look at {placename}.")])
    assert ask_as_rasa(connect(session.project.path), "utter_Offer", placeName="Fig") == {
        "text": ""
    }


@pytest.mark.parametrize(
    ("case", "response", "channel", "slots", "text"),
    [
        ("features", "utter_greet", "slack", {"firstName": "Al"}, "Hey <@slack> friend!"),
        ("features", "utter_greet", "rest", {"firstName": "Al"}, "Hello Al!"),
        ("features", "utter_greet", "rest", {"firstName": None}, "Hello there!"),
        ("features", "utter_only_channel", "rest", {}, ""),
        ("features", "utter_secret", "rest", {"logged_in": False}, ""),
        ("features", "utter_count", "rest", {"count": 1.0}, "You have one message."),
        ("features", "utter_count", "rest", {"count": 3.0}, "You have 3 messages."),
        ("features", "utter_tier", "rest", {"tier": "GOLD"}, "You get free delivery."),
        ("features", "utter_city", "rest", {"user.city": "Bow"}, "You live in Bow."),
        ("features", "utter_answer", "rest", {"answer": "no"}, "Your answer was no."),
        ("features", "utter_ask_firstName", "rest", {}, "What is your first name?"),
        ("features", "utter_ask_firstname", "rest", {}, "What is the first name on the card?"),
        ("serving", "utter_greet", "rest", {"name": None}, "Hello, welcome back."),
        ("serving", "utter_json", "rest", {"ticket": "T1"}, '{"ticket":"T1"}'),
        ("serving", "utter_lang", "rest", {"language": None}, "I only speak English."),
        (
            "serving",
            "utter_basket",
            "rest",
            {"items": ["tea", "milk"]},
            "You have tea and milk in your basket.",
        ),
    ],
)
def test_a_variant_is_chosen_as_rasa_chooses(made, case, response, channel, slots, text):
    question = {"response": response, "tracker": {"slots": slots}, "channel": {"name": channel}}
    answer = connect(made(CASES / f"rasa/{case}.yml")).post("/nlg", json=question)
    assert answer.json()["text"] == text


def test_buttons_are_filled_as_rasa_fills_them(made):
    buttons = ask_as_rasa(connect(made(CASES / "rasa/serving.yml")), "utter_pick", name="Al")[
        "buttons"
    ]
    assert [(button["title"], button["payload"]) for button in buttons] == [
        ("Large for Al", '/inform{"size":"large"}'),
        ("Small", '/inform{"size":"small"}'),
        ("Nested", '/inform{"order":{"size":"tiny"}}'),
    ]


def test_a_domain_that_needs_rasa_pro_is_refused_by_name(cli, made):
    status, _, messages = cli("serve", made(CASES / "rasa/pro.yml"))
    assert status == 1 and "utter_greet has a condition written as an expression" in messages
