import sqlite3
from contextlib import closing

import pytest

from nlg_trainer.acts.act import parse_act
from nlg_trainer.devices import CPU
from nlg_trainer.jobs import finish
from nlg_trainer.project.project import Project
from nlg_trainer.writers.lstm import settings, writer
from nlg_trainer.writers.lstm.model import Model
from nlg_trainer.writers.writer import Architecture, TrainingRequest, WorseModelError

SHEET = """\
inform(name;area),{name} is in {area}.
inform(name;dogs=yes),{name} allows dogs.
inform(name;dogs=no),{name} bans dogs.
"""
ACTS = [parse_act(f"inform(name=Fig;{slot})") for slot in ("area=Bow", "dogs=yes", "dogs=no")]


def first(lstm, book, weights, acts=ACTS):
    return [own[0].wording for own in finish(lstm.propose(acts, book, weights, 0))]


@pytest.mark.parametrize("architecture", Architecture)
def test_each_network_learns_and_grows_to_take_in_new_words(made, open_session, architecture):
    session, lstm = open_session(made(SHEET)), writer.LstmWriter(architecture, CPU)
    weights = finish(lstm.learn(TrainingRequest(session.book)))
    assert first(lstm, session.book, weights) == [line.split(",")[1] for line in SHEET.splitlines()]
    session.teach([(shop := parse_act("inform(name=Pip;shop=yes)"), "Pip boasts a shop!")])
    weights = finish(lstm.learn(TrainingRequest(session.book, weights, is_fine_tune=True)))
    assert first(lstm, session.book, weights, [shop]) == ["{name} boasts a shop!"]


def test_an_act_gets_the_same_alone_as_in_a_batch(session):
    lstm, acts = (
        writer.LstmWriter(Architecture.TALLY_LSTM, CPU),
        session.lesson.agenda.examples[::9],
    )
    weights = finish(lstm.learn(TrainingRequest(session.book)))
    together = first(lstm, session.book, weights, acts)
    assert together == [first(lstm, session.book, weights, [act])[0] for act in acts]


def test_a_fine_tune_that_blows_up_is_refused(session, monkeypatch):
    monkeypatch.setattr(settings, "DEFAULT", settings.DEFAULT._replace(learning_rate=1e9))
    with pytest.raises(WorseModelError):
        finish(writer.LstmWriter(Architecture.TALLY_LSTM, CPU).learn(TrainingRequest(session.book)))


def test_a_model_adapts_to_slots_that_it_never_had(offline, cli, made):
    parent, child = made(SHEET), made("quote(model;watts),{model} draws {watts} watts.\n", "c.nlg")
    assert (
        "no trained model" in cli("train", child, "--start-from", parent, "--model", "sc-lstm")[2]
    )
    cli("train", parent, "--model", "sc-lstm")
    assert cli("train", child, "--start-from", parent)[0] == 0
    with Project(child) as project:
        weights = project.versions.stored(project.versions.current().id)
    symbols = Model.load(weights, Architecture.SC_LSTM, False).vocabulary.symbols
    assert {"slot:dogs", "slot:watts"} <= set(symbols)


def test_damaged_weights_are_rebuilt_from_the_sentences(offline, cli, made):
    cli("train", project := made(SHEET), "--recipe", "paper")
    with closing(sqlite3.connect(project)) as connection, connection:
        connection.execute("UPDATE versions SET weights = zeroblob(100) WHERE weights NOT NULL")
        connection.execute("DELETE FROM suggestions")
    assert '"statuses": ["suggested"]' in cli("generate", project, ACTS[0], "--json")[1]
    with Project(project) as opened:
        current = opened.versions.current()
        assert opened.versions.weights(current.id, current.made_by)
