import functools
import hashlib
import http.server
import subprocess
import sys
import threading

import openpyxl
import pytest
from ruamel.yaml import YAML

from nlg_trainer import Generator, UserError
from nlg_trainer.exchange import downloading
from nlg_trainer.formats.rnnlg import read_rows
from nlg_trainer.formats.sheets import read_sheet
from nlg_trainer.jobs import finish
from nlg_trainer.language.acts import parse_act
from nlg_trainer.project.project import Project
from nlg_trainer.teaching.review import Review

DOMAIN = """\
version: "3.1"
intents: [greet]  # Kept as it is.
responses:
  utter_Offer:
    - text: "{placeName} allows dogs."
      id: first
      condition: [{type: slot, name: dogsOk, value: true}]
      buttons: [{title: "Book {placeName}", payload: /book}]
    - text: "Have a look at {placeName}."
  utter_photo:
    - custom: {photo: a.png}
"""


def test_no_cell_becomes_a_formula(cli, write, tmp_path):
    project = tmp_path / "p.nlg"
    cli("new", project, "--from", write("t.csv", "act,text\nsum(),=SUM(A:A) is it.\n"))
    for name in ("out.csv", "out.xlsx"):
        assert cli("export", project, tmp_path / name)[0] == 0
        assert read_sheet(tmp_path / name).rows[0].text == "=SUM(A:A) is it."
    assert ",'=SUM" in (tmp_path / "out.csv").read_text()
    assert openpyxl.load_workbook(tmp_path / "out.xlsx").active["B2"].data_type == "s"


def test_rnnlg_json_reads_back(cli, demo, tmp_path):
    cli("export", demo, tmp_path / "out.json")
    assert any(
        parse_act(act).type == "compare" and "£" in text
        for _, act, text, _ in read_rows(tmp_path / "out.json")
    )


def test_rasa_responses_have_conditions_and_a_default(cli, demo, tmp_path):
    cli("export", demo, tmp_path / "out.yml")
    variants = YAML(typ="safe").load(tmp_path / "out.yml")["responses"]["utter_inform_dogs_name"]
    no = [{"type": "slot", "name": "dogs", "value": False}]
    assert {"text": "{name} does not allow dogs.", "condition": no} in variants
    assert [v["text"] for v in variants if "condition" not in v] == [
        "Sorry, I don't have that information."
    ]


def test_an_imported_rasa_file_keeps_its_keys_and_gains_variants(cli, write, tmp_path):
    project = tmp_path / "p.nlg"
    assert (
        "utter_photo, variant 1: The variant has no text"
        in cli("new", project, "--from", write("domain.yml", DOMAIN))[2]
    )
    cli(
        "teach",
        project,
        write("p.csv", "act,text\noffer(placename=Pip;dogsok=yes),Dogs are welcome at Pip.\n"),
    )
    cli("export", project, tmp_path / "out.yml", "--variants", 0)
    before, after = YAML(typ="safe").load(DOMAIN), YAML(typ="safe").load(tmp_path / "out.yml")
    first = before["responses"]["utter_Offer"][0]
    added = {
        "text": "Dogs are welcome at {placeName}.",
        "condition": first["condition"],
        "buttons": first["buttons"],
    }
    before["responses"]["utter_Offer"].append(added)
    assert after == before and "# Kept as it is." in (tmp_path / "out.yml").read_text()


def test_a_deleted_phrasing_is_in_no_later_export(cli, demo, write, tmp_path):
    cli("teach", demo, write("p.csv", "act,text\ngoodbye(),Toodle pip!\n"))
    with Project.for_changes(demo) as project:
        Review(project).delete([project.sentences()[-1].id])
    for name in ("out.csv", "out.yml", "out.json", "out.nlgmodel"):
        cli("export", demo, tmp_path / name)
        assert b"oodle" not in (tmp_path / name).read_bytes()
    assert "oodle" not in repr(vars(Generator.load(tmp_path / "out.nlgmodel").book))


def test_a_model_speaks_without_qt_or_whisper(cli, demo, tmp_path):
    cli("export", demo, tmp_path / "m", "--format", "model")
    demo.unlink()
    program = f"""
import sys
from nlg_trainer import Generator
print(*Generator.load({str(tmp_path / "m")!r}).generate("inform(name=Fig;dogs=no)"))
print(*{{"PySide6", "whisper", "sounddevice"}} & set(sys.modules))"""
    assert (
        subprocess.check_output([sys.executable, "-c", program], text=True)
        == "Fig does not allow dogs.\n\n"
    )


def test_nothing_is_overwritten_unasked(cli, demo, write):
    precious = write("out.csv", "mine")
    assert cli("export", demo, precious)[0] == cli("new", precious, "--from", "demo")[0] == 1
    assert cli("export", demo, demo, "--format", "csv", "--force")[0] == 1
    assert precious.read_text() == "mine" and Generator.load(demo)


def test_a_download_is_checked_against_its_checksums(tmp_path, monkeypatch):
    files = {"data/original/hotel/train.json": b"[]", "resource/detect.pair": b"{}"}
    for name, content in files.items():
        (tmp_path / "site" / name).parent.mkdir(parents=True)
        (tmp_path / "site" / name).write_bytes(content)
    monkeypatch.setattr(
        downloading, "CHECKSUMS", {name: hashlib.sha256(c).hexdigest() for name, c in files.items()}
    )
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        assert (
            finish(downloading.download("hotel", tmp_path / "a", address)) / "train.json"
        ).read_bytes() == b"[]"
        assert (tmp_path / "a" / "detect.pair").exists()
        (tmp_path / "site/resource/detect.pair").write_bytes(b"changed")
        with pytest.raises(UserError, match="wrong checksum"):
            finish(downloading.download("hotel", tmp_path / "b", address))
        server.shutdown()
    assert not (tmp_path / "b" / "detect.pair").exists()


def test_the_pinned_checksums_are_those_of_the_corpora(corpora, tmp_path):
    for path, checksum in downloading.CHECKSUMS.items():
        name = (
            path.removeprefix("data/original/")
            if path.startswith("data")
            else path.rpartition("/")[2]
        )
        assert hashlib.sha256((corpora / name).read_bytes()).hexdigest() == checksum
