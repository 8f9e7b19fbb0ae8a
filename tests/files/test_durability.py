"""No committed answer is lost, whatever else touches the file."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest

from nlg_trainer import UserError
from nlg_trainer.project import database
from nlg_trainer.project.project import Project

READER = """
import sys
from pathlib import Path
from nlg_trainer.project.project import Project
print("starting", flush=True)
with Project(Path(sys.argv[1])) as project:
    print(project.get("answer", str, "")[:6])
"""
CRASHING_WINDOW = f"""
import os, subprocess, sys
from pathlib import Path
from nlg_trainer.project.project import Project
project = Project.for_changes(path := Path(sys.argv[1]))
project.set("answer", "first")
path.read_bytes()  # As a file chooser does. POSIX drops SQLite's locks.
subprocess.run([sys.executable, "-c", {READER!r}, path], check=True)
project.set("answer", "second")
os._exit(0)
"""


@pytest.fixture
def path(tmp_path):
    with Project(tmp_path / "p.nlg", create=True) as project:
        project.set("answer", "before")
    return tmp_path / "p.nlg"


def answer_in(path):
    with Project(path) as project:
        return project.get("answer", str, "")


def start_a_long_commit(project):
    project.query("PRAGMA cache_size = 1")
    project.query("PRAGMA cache_spill = ON")  # So that half of the change is in the file.
    project.query("BEGIN IMMEDIATE")
    project.set("answer", "after " * 100_000)


def test_an_answer_survives_a_file_chooser_a_reader_and_a_crash(path):
    subprocess.run([sys.executable, "-c", CRASHING_WINDOW, path], check=True)
    assert answer_in(path) == "second"


def test_a_reader_waits_for_a_commit_whose_locks_were_dropped(path):
    with Project.for_changes(path) as project:
        start_a_long_commit(project)
        path.read_bytes()
        command = [sys.executable, "-c", READER, path]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as reader:
            reader.stdout.readline()
            with pytest.raises(subprocess.TimeoutExpired):
                reader.wait(1)
            project.query("COMMIT")
            assert reader.stdout.read() == "after \n"
    assert answer_in(path) == "after " * 100_000


def test_a_reader_opens_a_project_whose_writer_died_in_mid_commit(path):
    left = path.with_name("left.nlg")
    with Project.for_changes(path) as project:
        start_a_long_commit(project)
        for suffix in ("", "-journal"):
            shutil.copy(f"{path}{suffix}", f"{left}{suffix}")
    assert answer_in(left) == "before"


def test_a_copy_of_an_open_project_is_whole(path, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    with Project.for_changes(path) as project:
        project.set("answer", "kept")
        with project.transaction():
            project.set("answer", "unfinished " * 1_000_000)
            copy = Path(shutil.copy(path, tmp_path / "elsewhere"))
        assert not list(tmp_path.glob("p.nlg-*"))  # Nothing that a sync could leave behind.
    assert answer_in(copy) == "kept"
    assert list(copy.parent.iterdir()) == [copy]


def test_answers_in_a_log_that_release_0_1_0_left_are_taken_in(path):
    left = path.with_name("left.nlg")
    with closing(sqlite3.connect(path, isolation_level=None)) as old:
        old.execute("PRAGMA journal_mode = WAL")
        old.execute("UPDATE settings SET value = ? WHERE key = 'answer'", ('"logged"',))
        for suffix in ("", "-wal"):
            shutil.copy(f"{path}{suffix}", f"{left}{suffix}")
    assert answer_in(left) == "logged"
    Project.for_changes(left).close()
    assert answer_in(Path(shutil.copy(left, path))) == "logged"


def test_a_file_that_a_sync_replaced_takes_no_answer_in_silence(path):
    with Project.for_changes(path) as project:
        Path(shutil.copy(path, path.with_name("synced"))).replace(path)
        with pytest.raises(UserError, match="moved or replaced"):
            project.set("answer", "into the void")


@pytest.mark.parametrize(
    ("place", "address"),
    [
        (PureWindowsPath(r"\\server\share\a b.nlg"), "file:////server/share/a%20b.nlg"),
        (PureWindowsPath(r"C:\bots\a#1.nlg"), "file:///C:/bots/a%231.nlg"),
        (PurePosixPath("/bots/50%?.nlg"), "file:///bots/50%25%3F.nlg"),
    ],
)
def test_sqlite_is_given_no_host_name(place, address):
    assert database.uri(place, "ro") == f"{address}?mode=ro"


@pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX's reading of //")
def test_sqlite_opens_a_path_in_the_unc_form(path):
    address = database.uri(PureWindowsPath(f"/{path}"), "ro")
    with closing(sqlite3.connect(address, uri=True)) as connection:
        assert address.startswith("file:////")
        assert connection.execute("SELECT count(*) FROM settings").fetchone() == (1,)
