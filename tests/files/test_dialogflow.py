import json
import shutil
import zipfile

import pytest

from nlg_trainer import Generator
from nlg_trainer.exchange import exporting
from tests.files.conftest import approve, contents, export, template

ORDER = {
    "name": "order.pizza",
    "responses": [
        {
            "parameters": [
                {
                    "name": "size",
                    "dataType": "@size",
                    "prompts": [
                        {"lang": "fr", "value": "Taille ?"},
                        {"lang": "en", "value": "Size?"},
                    ],
                }
            ],
            "messages": [
                {"type": 0, "lang": "en", "speech": "A $size for ${$price}, at #cart.time."},
                {"type": "0", "lang": "en", "speech": ["Delivery is ${5}.", "We charge ${5}."]},
                {"type": 0, "lang": "en", "platform": "slack", "speech": ["On it."]},
                {"type": 0, "lang": "fr", "speech": "Voilà."},
                {"type": 2, "lang": "en", "title": "More?", "replies": ["Yes"]},
            ],
        }
    ],
}
ES = {
    "agent.json": {"language": "en"},
    "intents/order.pizza.json": ORDER,
    "intents/order.pizza_usersays_en.json": [{"data": [{"text": "a pizza"}]}],
    "entities/size_entries_en.json": [{"value": "small"}, {"value": "large"}],
}


def saying(*texts, **more):
    return {"messages": [{"text": {"text": list(texts)}, "languageCode": "en", **more}]}


PAGE = {
    "displayName": "Book",
    "entryFulfillment": saying(
        'Hi $session.params.Name, it is $sys.func.FORMAT_DATE($sys.func.NOW(), "H)").'
    ),
    "form": {
        "parameters": [
            {"displayName": "day", "fillBehavior": {"initialPromptFulfillment": saying("Day?")}}
        ]
    },
    "eventHandlers": [
        {"event": "sys.no-match-1", "triggerFulfillment": saying("Pardon?", "Say again?")},
        {"event": "sys.no-input-1", "triggerFulfillment": saying("Hallo?", languageCode="de")},
    ],
}
CX = {
    "agent.json": {"defaultLanguageCode": "en"},
    "flows/Main/pages/Book.json": PAGE,
    "testCases/one.json": {"virtualAgentOutput": saying("Expected.")},
}


def test_an_es_agents_messages_and_prompts_are_taught_in_its_own_spelling(
    made, folder_of, open_session
):
    session = open_session(made(folder_of("es", ES)))
    assert list(session.book.names.values()) == [
        "order.pizza/slack",
        "order.pizza/2",
        "order.pizza",
        "order.pizza/ask size",
    ]
    assert session.book.values["size"] == ["large", "small"]
    said = Generator.load(session.project.path).reply("order.pizza(size=big;price=9;cart_time=6)")
    assert said == "A big for $9, at 6."
    approve(session, "for $", "At {cart_time}: your {size}, ${price}!")
    approve(session, "Size?", "How big?")
    approve(session, "Delivery", "It's $5 to deliver.")
    session.editor.delete([template(session, text).id for text in ("We charge", "On it")])
    after = contents(export(session, "out"))
    response = json.loads(after.pop("intents/order.pizza.json"))["responses"][0]
    assert [message.get("speech") for message in response["messages"]] == [
        ["A $size for ${$price}, at #cart.time.", "At #cart.time: your $size, ${$price}!"],
        ["Delivery is ${5}.", "It's ${5} to deliver."],
        [],
        "Voilà.",
        None,
    ]
    assert response["parameters"][0]["prompts"][2:] == [{"lang": "en", "value": "How big?"}]
    assert {name: json.loads(content) for name, content in after.items()}.items() <= {
        name: content for name, content in ES.items() if name in after
    }.items()


def test_a_cx_agents_fulfillments_are_taught_wherever_they_are(made, folder_of, open_session):
    session = open_session(made(folder_of("cx", CX)))
    assert {*session.book.names.values()} == {"Main/Book", "Main/Book/day", "Main/Book/no-match-1"}
    approve(session, "Hi", template(session, "Hi").wording.replace("Hi", "Hey"))
    approve(session, "Pardon", "Eh?")
    written = contents(export(session, "out", replace_originals=True))["flows/Main/pages/Book.json"]
    page = json.loads(
        json.dumps(PAGE).replace("Hi $", "Hey $").replace('"Pardon?", "Say again?"', '"Eh?"')
    )
    assert written.decode() == json.dumps(page, indent=2)


def test_a_wording_that_dialogflow_would_misread_leaves_its_original_in(
    made, folder_of, open_session
):
    session = open_session(made(source := folder_of("es", ES)))
    approve(session, "for $", "A {size}-ish one for ${price}, at {cart_time}.")
    lines = exporting.lines(session.project, replace_originals=True)
    out = source.with_name("out")
    (left_out,) = exporting.export(session.project, out, exporting.Format.DIALOGFLOW, lines)
    assert "-ish" in left_out.text and contents(out) == contents(source)


@pytest.mark.parametrize("agent", [ES, CX], ids=["es", "cx"])
def test_a_zip_comes_back_as_it_was_and_keeps_its_other_members(
    made, folder_of, open_session, agent
):
    source = folder_of("packed/My agent", agent)
    (source.parent / "notes.txt").write_text("Mine.")
    archive = source.with_name("agent.zip").parent.with_suffix(".zip")
    shutil.make_archive(archive.with_suffix(""), "zip", source.parent)
    session = open_session(made(archive))
    assert export(session, "same.zip").read_bytes() == archive.read_bytes()
    approve(session, "?", "Well?")
    with zipfile.ZipFile(archive) as old, zipfile.ZipFile(export(session, "new.zip")) as new:
        assert old.namelist() == new.namelist()
        (changed,) = (name for name in old.namelist() if old.read(name) != new.read(name))
        assert b"Well?" in new.read(changed)


@pytest.mark.parametrize("name", ["../intents/a.json", "/intents/a.json", "C:\\intents\\a.json"])
def test_a_zip_that_reaches_outside_its_folder_is_refused(cli, tmp_path, name):
    with zipfile.ZipFile(tmp_path / "agent.zip", "w") as archive:
        archive.writestr("agent.json", "{}")
        archive.writestr(name, json.dumps(ORDER))
    status, _, messages = cli("new", tmp_path / "p.nlg", "--from", tmp_path / "agent.zip")
    assert status == 1 and "outside the bot's folder" in messages


def test_a_strangers_project_cannot_write_outside_the_folder(cli, made, folder_of, open_session):
    session = open_session(made(folder_of("es", ES)))
    session.project.query("UPDATE bot_files SET name = '../escaped' WHERE name LIKE 'entities%'")
    status, _, messages = cli("export", session.project.path, session.project.path.with_name("out"))
    assert status == 1 and "outside" in messages
    assert not session.project.path.with_name("escaped").exists()


def test_a_damaged_file_is_listed_and_comes_back(cli, folder_of, tmp_path):
    source = folder_of("es", ES | {"intents/broken.json": '{"name": '})
    assert "broken.json" in cli("new", tmp_path / "p.nlg", "--from", source)[2]
    cli("export", tmp_path / "p.nlg", tmp_path / "out")
    assert contents(tmp_path / "out") == contents(source)
