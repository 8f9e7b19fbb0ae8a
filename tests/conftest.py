import os
import shutil
import tempfile
import threading
from pathlib import Path

import pytest
from hypothesis import settings

from nlg_trainer import Generator
from nlg_trainer.exchange import importing
from nlg_trainer.exchange.sources import read_sources
from nlg_trainer.generator.recipes import Recipe
from nlg_trainer.jobs import finish
from nlg_trainer.project.project import Project
from nlg_trainer.teaching import updates
from nlg_trainer.teaching.lesson import Lesson
from nlg_trainer_assets import DEMO
from nlg_trainer_ui.cli import main
from tests import virtual_microphone

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.register_profile("fuzz", deadline=None, database=None, max_examples=20_000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("NLG_TRAINER_HOME", str(tmp_path / "home"))


@pytest.fixture(autouse=True)
def no_leaked_threads():
    yield
    ours = ("trainer", "tasks", "whisper", "opening", "preview", "simulation")
    for thread in threading.enumerate():
        if thread.name in ours:
            thread.join(60)
            assert not thread.is_alive(), f"the {thread.name} thread was left running"


@pytest.fixture(scope="session")
def corpora():
    folder = os.environ.get("NLG_TRAINER_CORPORA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("set NLG_TRAINER_CORPORA to the folder that holds the RNNLG corpora")
    return Path(folder)


@pytest.fixture(scope="session")
def demos(tmp_path_factory):
    """The demo project, as made and once trained. Tests take copies."""
    folder = tmp_path_factory.mktemp("demos")
    importing.create(folder / "new.nlg", importing.preview(read_sources([DEMO])))
    shutil.copy(folder / "new.nlg", folder / "trained.nlg")
    with Project.for_changes(folder / "trained.nlg") as project:
        finish(updates.train(project, Recipe()))
    return folder


@pytest.fixture
def new_demo(demos, tmp_path):
    return Path(shutil.copy(demos / "new.nlg", tmp_path / "new.nlg"))


@pytest.fixture
def demo(demos, tmp_path):
    return Path(shutil.copy(demos / "trained.nlg", tmp_path / "demo.nlg"))


@pytest.fixture
def lesson(demo):
    with Project.for_changes(demo) as project:
        yield Lesson(project, Generator.of(project), project.versions.current().id)


@pytest.fixture
def cli(capsys):
    """Runs a command; returns its exit status, its output and its messages."""

    def run(*arguments):
        with pytest.raises(SystemExit) as end:
            main([str(argument) for argument in arguments])
        return end.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def write(tmp_path):
    def write(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


@pytest.fixture
def microphone(monkeypatch):
    if not virtual_microphone.is_installed():
        pytest.skip("the virtual microphone needs PulseAudio, which `make test` installs")
    from nlg_trainer.speech.microphone import microphones

    with (
        tempfile.TemporaryDirectory() as folder,
        virtual_microphone.plugged_in(Path(folder)) as device,
    ):
        for name, value in device.environment.items():
            monkeypatch.setenv(name, value)
        assert microphones(rescan=True)
        yield device
