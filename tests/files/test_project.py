import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from benchmarks import kills
from nlg_trainer import Generator, UserError
from nlg_trainer.language.phrasebook import Origin
from nlg_trainer.project import backups
from nlg_trainer.project.project import Project
from nlg_trainer.project.records import Answer, Draft, Version
from nlg_trainer.teaching.publishing import restore

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1.nlg"


def run_sql(path, sql):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(sql)


def test_a_project_of_format_1_opens_whole(tmp_path):
    with Project.for_changes(Path(shutil.copy(FORMAT_1, tmp_path))) as project:
        assert [s.text for s in project.sentences() if s.origin is Origin.TAUGHT] == [
            "No dogs at Pip, sorry.",
            "Cheerio!",
        ]
        assert [turn.answer for turn in project.turns()] == [
            Answer.DICTATED,
            Answer.TYPED,
            Answer.PASSED,
        ]
        assert (project.settings.alpha, project.get("draft", Draft, None).text) == (0.4, "Half a")
        assert len(project.rejections()) == len(project.held_out("test")) == 1
        generator = Generator.of(project)
    assert generator.model and generator.generate("inform(name=Fig;dogs=no)") == [
        "No dogs at Fig, sorry."
    ]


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


def test_damaged_weights_are_rebuilt_from_the_phrasings(cli, demo, write):
    cli("teach", demo, write("p.csv", "act,text\ngoodbye(),Cheerio!\n"))
    run_sql(demo, "UPDATE versions SET weights = zeroblob(100) WHERE weights IS NOT NULL")
    assert "Run `train`" in cli("generate", demo, "goodbye()")[2]
    cli("train", demo)
    assert cli("generate", demo, "goodbye()")[1] == "Cheerio!\n"


def test_backups_roll(demo, monkeypatch):
    monkeypatch.setattr(backups, "BACKUP_EVERY_S", -1)
    names = iter(range(9))
    monkeypatch.setattr(backups.time, "strftime", lambda _: f"{next(names)}.nlg")
    for _ in range(7):
        backups.back_up(demo)
    copies = sorted(demo.with_name("demo.nlg.backups").iterdir())
    assert [copy.stem for copy in copies] == list("23456") and Generator.load(copies[0]).model


def test_old_versions_are_thinned_but_the_first_model_can_be_restored(lesson):
    versions, first = lesson.project.versions, lesson.project.versions.current()
    for _ in range(60):
        versions.add(Version(trained=True, base=first.id), b"language", b"weights")
    kept = [version.id for version in versions.kept()]
    assert len(versions.all()) == 62 and len(kept) <= 9 and any(15 < i < 45 for i in kept)
    restore(lesson.project, first)
    assert Generator.of(lesson.project).model


@pytest.mark.skipif(not hasattr(os, "fork"), reason="the victims are forked")
def test_killing_the_process_loses_nothing():
    report = kills.in_a_fresh_process(12)
    assert report["kills"] == 12 and report["phrasings confirmed"] > 0 and report["faults"] == []
