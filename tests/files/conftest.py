import json
from pathlib import Path

import pytest

from nlg_trainer.acts.act import parse_act
from nlg_trainer.acts.sentences import Origin
from nlg_trainer.exchange import exporting

CASES = Path(__file__).parent.parent / "cases"


def contents(path):
    """Of a file, or of each file in a folder."""
    files = [path] if path.is_file() else [p for p in path.rglob("*") if p.is_file()]
    return {file.relative_to(path).as_posix(): file.read_bytes() for file in files}


def template(session, text):
    own = session.book.sentences.values()
    return next(s for s in own if s.origin is Origin.TEMPLATE and text in s.text)


def approve(session, original, wording):
    act = parse_act(template(session, original).act)
    session.editor.approve(session.lesson.approved(act, wording))


def export(session, name, **options):
    project = session.project
    path, lines = project.path.with_name(name), exporting.lines(project, **options)
    exporting.export(project, path, exporting.Format.of(path, project), lines, overwrite=True)
    return path


@pytest.fixture
def folder_of(tmp_path):
    def folder_of(name, files):
        for file, content in files.items():
            (path := tmp_path / name / file).parent.mkdir(parents=True, exist_ok=True)
            text = content if isinstance(content, str) else json.dumps(content, indent=2)
            path.write_bytes(text.encode())
        return tmp_path / name

    return folder_of
