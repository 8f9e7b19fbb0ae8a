"""The fixtures were saved by release 0.1.0, and are never made again."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from nlg_trainer import Generator
from nlg_trainer.acts.sentences import Origin
from nlg_trainer.project import format_1
from nlg_trainer.project.project import Project
from nlg_trainer.project.records import Answer, Draft

FIXTURES = Path(__file__).parents[1] / "fixtures"
SAID = {
    "inform(name=Oak;dogs=no)": ["No dogs at Oak, I'm afraid!", "Oak does not allow dogs."],
    "inform(name=Oak;dogs=yes)": ["Oak won't say no to a hound.", "Oak allows dogs."],
    "inform(name=Oak;food=Irish)": ["Oak is an Irish kitchen.", "Oak serves Irish food."],
    "goodbye()": ["Goodbye."],  # One phrasing was deleted, and one rejected.
}


@pytest.fixture
def copy(tmp_path):
    return lambda name: Path(shutil.copy(FIXTURES / name, tmp_path))


def rows(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(sql).fetchall()


def test_a_project_keeps_its_turns_settings_draft_and_references(copy):
    with Project.for_changes(copy("format-1.nlg")) as project:
        taught = [s.text for s in project.sentences() if s.origin is Origin.TAUGHT]
        assert taught == ["No dogs at Pip, sorry.", "Cheerio!"]
        answers = [turn.answer for turn in project.turns()]
        assert answers == [Answer.DICTATED, Answer.TYPED, Answer.PASSED]
        assert (project.settings.alpha, project.get("draft", Draft, None).text) == (0.4, "Half a")
        assert len(project.rejections()) == len(project.held_out("test")) == 1
    assert (
        Generator.load(project.path).reply("inform(name=Fig;dogs=no)") == "No dogs at Fig, sorry."
    )


def test_every_sentence_keeps_its_text_and_its_standing(copy, open_session):
    sql = "SELECT id, text, origin, vouched, deleted FROM sentences"
    session = open_session(path := copy("format-1-rasa.nlg"))
    assert rows(path, sql) == rows(path.with_name(f"{path.name}.backups") / "format 1.nlg", sql)
    assert (rows(path, "PRAGMA user_version"), len(session.lesson.turns)) == ([(3,)], 8)
    statuses = {s.text: session.book.status(s) for s in session.book.sentences.values()}
    assert statuses["Fig allows dogs."] == "flagged"
    assert statuses["Fig allows dogs and serves Indian food."] == "approved"
    assert statuses["Cheerio, then!"] == statuses["Good day to you, {username}."] == "rejected"
    rejected = "{name} is a {food} kitchen, and doesn't allow dogs!"
    assert not session.book.is_new("inform(dogs=no;food=…;name=…)", rejected)
    assert "request(area) & found(count=…)" in session.lesson.agenda.signatures


@pytest.mark.parametrize("name", ["format-1-rasa.nlg", "format-1.nlgmodel"])
def test_a_reader_gets_the_wordings_and_leaves_the_file_alone(copy, cli, name):
    generator = Generator.load(path := copy(name))
    assert {act: generator.generate(act, 9) for act in SAID} == SAID
    assert cli("export", path, path.with_name("out.yml"))[0] == 0
    responses = YAML(typ="safe").load(path.with_name("out.yml"))["responses"]
    assert [variant["text"] for variant in responses["utter_greet"]] == [
        "Hello, {userName}. See https://example.com/help?id=7"
    ]
    assert responses["utter_greet"][0]["buttons"] and "- book" in responses["utter_menu"][0]["text"]
    assert path.read_bytes() == (FIXTURES / name).read_bytes()


def test_a_model_cannot_be_taught(copy, cli):
    assert "exported model" in cli("train", path := copy("format-1.nlgmodel"))[2]
    assert rows(path, "PRAGMA user_version") == [(1,)]


def test_a_migration_that_breaks_off_changes_nothing(copy, monkeypatch):
    monkeypatch.setattr(format_1, "_recipe", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        Project.for_changes(path := copy("format-1-rasa.nlg"))
    assert path.read_bytes() == (FIXTURES / path.name).read_bytes()


def test_the_writer_is_rebuilt_from_the_sentences(models, copy, cli):
    path = copy("format-1.nlg")
    assert cli("generate", path, "inform(name=Fig;dogs=no)", "--top", 3)[0] == 0
    with Project(path) as project:
        assert project.versions.current().made_by and project.suggestions()
