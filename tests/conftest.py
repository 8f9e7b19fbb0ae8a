import multiprocessing
import os
import shutil
import tempfile
import threading
from contextlib import ExitStack
from pathlib import Path

import huggingface_hub.constants
import pytest
from hypothesis import settings

from nlg_trainer import hub
from nlg_trainer.exchange import importing
from nlg_trainer.exchange.sources import read_sources
from nlg_trainer.preferences import Preferences
from nlg_trainer.project.project import Project
from nlg_trainer.teaching.background.models import Models
from nlg_trainer.teaching.background.worker import InlineWorker
from nlg_trainer.teaching.session import Session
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
    Preferences(writer="small", whisper="base").save()


@pytest.fixture(autouse=True)
def nothing_left_running():
    yield
    for thread in threading.enumerate():
        if thread.name in ("errands", "opening", "preview", "sender"):
            thread.join(60)
            assert not thread.is_alive(), f"the {thread.name} thread was left running"
    assert not multiprocessing.active_children()


@pytest.fixture
def offline(tmp_path, monkeypatch):
    """No model is on the machine, and none can be fetched: here, or in a worker process."""
    for name, value in {"HF_HUB_CACHE": str(tmp_path / "no models"), "HF_HUB_OFFLINE": "1"}.items():
        monkeypatch.setenv(name, value)
        monkeypatch.setattr(huggingface_hub.constants, name, value)


@pytest.fixture(scope="session")
def models():
    """The real judge and the small writer, each loaded once."""
    for model in (hub.JUDGE, hub.WRITERS["small"]):
        model.download()
    return Models()


@pytest.fixture(scope="session")
def corpora():
    folder = os.environ.get("NLG_TRAINER_CORPORA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("set NLG_TRAINER_CORPORA to the folder that holds the RNNLG corpora")
    return Path(folder)


@pytest.fixture(scope="session")
def public_bots():
    folder = os.environ.get("NLG_TRAINER_BOTS")
    if not folder or not Path(folder).is_dir():
        pytest.skip("set NLG_TRAINER_BOTS to the folder of public bots: see docs/contributing.md")
    return Path(folder)


@pytest.fixture(scope="session")
def made_demo(tmp_path_factory):
    path = tmp_path_factory.mktemp("demo") / "demo.nlg"
    source = read_sources([DEMO])
    source.rows = [row._replace(name="") for row in source.rows]  # So that acts are put together.
    importing.create(path, importing.preview(source))
    return path


@pytest.fixture
def demo(made_demo, tmp_path):
    return Path(shutil.copy(made_demo, tmp_path))


@pytest.fixture
def open_session():
    with ExitStack() as opened:

        def open_session(path, models=None):
            project = opened.enter_context(Project.for_changes(path))
            return Session(project, InlineWorker(models or Models()))

        yield open_session


@pytest.fixture
def session(open_session, demo):
    return open_session(demo)


@pytest.fixture
def lesson(session):
    return session.lesson


@pytest.fixture
def made(tmp_path):
    """Makes a project of a file, or of the rows of a sheet."""

    def made(source, name="p.nlg"):
        if isinstance(source, str):
            (tmp_path / "made.csv").write_text(f"act,text\n{source}", encoding="utf-8")
            source = tmp_path / "made.csv"
        importing.create(tmp_path / name, importing.preview(read_sources([source])))
        return tmp_path / name

    return made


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
