import os
import signal
import subprocess
import sys
from contextlib import closing

import psutil
import pytest

from nlg_trainer import Generator
from nlg_trainer.acts.act import parse_act
from nlg_trainer.acts.sentences import Status
from nlg_trainer.project.project import Project
from nlg_trainer.project.records import Answer, Recipe, Settings, Suggestions
from nlg_trainer.teaching.background.process import ProcessWorker
from nlg_trainer.teaching.background.scheduler import Activity
from nlg_trainer.teaching.session import Session

DOGS = "inform(name='Otter Bend';dogs=yes)"
SHEET = "inform(name;dogs=yes),{name} allows dogs.\nbye(),Goodbye.\n"


def answer(session, act, text):
    session.pick_up(act)
    session.write(text)
    return session.send()


@pytest.fixture
def lstm_session(offline, made, open_session):
    """At the window, with a writer that trains in a second and no judge."""
    session = open_session(made(SHEET))
    session.set_recipe(Recipe("tally-lstm"))
    session.start()
    session.scheduler.wait()
    return session


def test_the_verdict_comes_after_the_next_act_and_can_be_overruled(models, made, open_session):
    session = open_session(made(SHEET), models)
    turn = answer(session, DOGS, "Otter Bend turns dogs away.")
    assert turn.gain > 0 and session.objection is None and session.lesson.ask()
    session.finish()
    assert "opposite" in session.objection.reason
    assert [(t.gain, t.flag) for t in session.project.turns()[:1]] == [
        (0, session.objection.reason)
    ]
    assert Generator.load(session.project.path).generate(DOGS, 9) == ["Otter Bend allows dogs."]
    session.vouch()
    session.finish()
    assert Generator.load(session.project.path).reply(DOGS) == "Otter Bend turns dogs away."
    session.editor.undo()
    assert Generator.load(session.project.path).reply(DOGS) == "Otter Bend allows dogs."


def test_an_earlier_phrasing_can_be_mended_once_its_verdict_comes(models, made, open_session):
    session = open_session(made(SHEET), models)
    answer(session, DOGS, "Otter Bend turns dogs away.")
    answer(session, "bye()", "Bye for now!")
    session.finish()
    session.mend()
    assert (session.lesson.prompt.act, session.lesson.draft.text) == (
        DOGS,
        "Otter Bend turns dogs away.",
    )
    assert (
        session.objection is None
        and Generator.load(session.project.path).reply("bye()") == "Bye for now!"
    )


def test_accepting_a_suggestion_approves_it_and_teaches_the_writer(session):
    answer(session, "goodbye()", "Cheerio!")
    suggestions = {parse_act(DOGS).signature: Suggestions(["Dogs love {name}!"], 0.5, 1, 1, 0, 0)}
    session.project.set_suggestions(suggestions)
    session.reload()
    assert session.lesson.pick_up(DOGS).status is Status.SUGGESTED
    assert Generator.load(session.project.path).reply(DOGS) == "Otter Bend allows dogs."
    sentence = session.book.sentences[session.accept().sentence]
    assert sentence.status is Status.APPROVED and session.book.is_example(sentence)
    assert (
        Generator.load(session.project.path).reply("inform(name=Fig;dogs=yes)") == "Dogs love Fig!"
    )


def test_each_take_is_counted_and_saved(session):
    session.pick_up("goodbye()")
    for heard in ("Cheer Leo.", "Cheerio!"):
        session.hear(heard)
    assert session.project.query("SELECT value FROM settings WHERE key = 'draft'") == [
        ('{"text":"Cheerio!","transcript":"Cheerio!","takes":2}',)
    ]
    turn = session.send()
    assert (turn.answer, turn.cost) == (Answer.DICTATED, 2)


def test_it_fine_tunes_after_so_many_phrasings(lstm_session):
    session, counts = lstm_session, []
    session.lesson.change_settings(Settings(update_every=2))
    for text in ("Bye!", "Ta-ra!", "See you!"):
        answer(session, "bye()", text)
        session.scheduler.wait()
        counts.append(session.scheduler.version.phrasings)
    assert counts == [0, 2, 2]


def test_restoring_a_version_during_a_fine_tune_sticks(lstm_session):
    session, first = lstm_session, lstm_session.scheduler.version
    answer(session, "bye()", "Ta-ra!")
    session.learn_now()
    while not session.scheduler.progress[Activity.TRAINING]:
        session.scheduler.worker.poll()
    session.restore(first)
    session.scheduler.wait()
    versions = session.project.versions
    assert versions.stored(versions.current().id) == versions.stored(first.id)


def test_no_weights_or_suggestions_outlive_a_phrasing_that_was_taken_back(lstm_session):
    session = lstm_session
    turn = answer(session, "bye()", "Toodle-oo!")
    session.learn_now()
    session.scheduler.wait()
    echo = Suggestions(["Toodle-oo, {name}!"], 1.0, 1, 1, 0, latest=turn.sentence)
    session.project.set_suggestions({parse_act(DOGS).signature: echo})
    session.undo()
    session.scheduler.wait()
    weights = [
        row[0]
        for row in session.project.query("SELECT weights FROM versions WHERE weights NOT NULL")
    ]
    assert weights and not any(b"Toodle" in own for own in weights)
    assert session.project.suggestions() == {}


def test_a_worker_that_dies_is_started_again_and_teaching_goes_on(offline, made):
    project = Project.for_changes(made(SHEET))
    with closing(ProcessWorker()) as worker, closing(Session(project, worker)) as session:
        session.set_recipe(Recipe("tally-lstm"))
        session.start()
        os.kill(first := worker.process.pid, signal.SIGTERM)
        answer(session, "bye()", "Ta-ra!")
        session.scheduler.wait()
        assert worker.process.pid != first and session.scheduler.version.trained


def test_the_worker_ends_with_the_window_which_never_imported_torch(offline, made):
    program = """
import sys, time
from pathlib import Path
from nlg_trainer_ui.desktop import app
from nlg_trainer.project.project import Project
from nlg_trainer.project.records import Recipe
with Project.for_changes(path := Path(sys.argv[1])) as project:
    project.set("recipe", Recipe("tally-lstm"))
(window := app.make_window()).open_project(path)
while not (window.workspace and window.workspace.session.scheduler.version.scores):
    app.QApplication.processEvents()
    time.sleep(0.01)  # Spinning would starve the worker.
for command in list(window.workspace.commands)[1:6]:
    window.run(command)
print(window.worker.process.pid, "torch" in sys.modules, flush=True)
sys.stdin.read()"""
    command = [sys.executable, "-c", program, made(SHEET)]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as window:
        pid, has_torch = window.stdout.readline().split()
        worker = psutil.Process(int(pid))
        window.kill()
        assert window.stdout.read() == ""  # It ends only when every process that holds it has.
    assert has_torch == "False"
    assert not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE
