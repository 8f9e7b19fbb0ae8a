import os
import sqlite3
from contextlib import closing

import pytest

from benchmarks import kills
from nlg_trainer import Generator, UserError
from nlg_trainer.project import backups
from nlg_trainer.project.records import Draft, Version


def run_sql(path, sql):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(sql)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (
            lambda path: path.write_bytes(b"Just some text, long enough to be looked at." * 9),
            "not an NLG Trainer project",
        ),
        (lambda path: path.write_bytes(b""), "not an NLG Trainer project"),
        (lambda path: os.truncate(path, 30_000), "damaged or cut short"),
        (lambda path: run_sql(path, "PRAGMA user_version = 99"), "newer release"),
    ],
)
def test_a_file_that_cannot_be_opened_is_explained_and_left_alone(cli, demo, write, spoil, message):
    spoil(demo)
    before = demo.read_bytes()
    for command in (
        ("generate", demo, "goodbye()"),
        ("teach", demo, write("p.csv", "act,text\ngoodbye(),Bye.\n")),
    ):
        status, _, messages = cli(*command)
        assert status == 1 and message in messages
    assert demo.read_bytes() == before


def test_a_second_writer_is_refused_but_a_reader_is_not(cli, lesson):
    path = lesson.project.path
    assert "open in another window" in cli("train", path)[2]
    assert "open in another window" in cli("new", path, "--from", "demo", "--force")[2]
    assert cli("generate", path, "goodbye()")[0] == 0


def test_a_full_disk_loses_nothing_and_the_turn_can_be_sent_again(lesson):
    lesson.accept()
    lesson.pick_up("goodbye()")
    lesson.project.query("VACUUM")
    lesson.project.query("PRAGMA max_page_count = 1")
    with pytest.raises(UserError, match=r"disk .* is full"):
        for _ in range(50):
            lesson.pick_up("goodbye()")
            lesson.answer(Draft("Goodbye " * 100))
    assert lesson.project.turns() == lesson.turns
    lesson.project.query("PRAGMA max_page_count = 1000000")
    assert lesson.answer(Draft("Goodbye.")) == lesson.project.turns()[-1]


def test_backups_roll(demo, monkeypatch):
    monkeypatch.setattr(backups, "BACKUP_EVERY_S", -1)
    names = iter(range(9))
    monkeypatch.setattr(backups.time, "strftime", lambda _: f"{next(names)}.nlg")
    for _ in range(7):
        backups.back_up(demo)
    copies = sorted(demo.with_name("demo.nlg.backups").iterdir())
    assert [copy.stem for copy in copies] == list("23456") and Generator.load(copies[0]).reply(
        "goodbye()"
    )


def test_old_versions_are_thinned_but_the_first_can_be_restored(session):
    versions = session.project.versions
    first = versions.add(Version(trained=True, base=0, made_by="a test"), b"first")
    for _ in range(60):
        versions.add(Version(trained=True, base=first.id), b"later")
    kept = [version.id for version in versions.kept()]
    assert len(versions.all()) == 62 and len(kept) <= 7 and any(15 < i < 45 for i in kept)
    session.restore(first)
    assert versions.weights(versions.current().id, "a test") == b"first"
    assert versions.weights(versions.current().id, "another model") is None


@pytest.mark.skipif(not hasattr(os, "fork"), reason="the victims are forked")
def test_killing_the_process_loses_nothing():
    report = kills.in_a_fresh_process(12)
    assert report["kills"] == 12 and report["phrasings confirmed"] > 0 and report["faults"] == []
