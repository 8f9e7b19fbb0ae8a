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
from nlg_trainer.acts.act import parse_act
from nlg_trainer.formats.rnnlg import read_rows
from nlg_trainer.formats.sheets import read_sheet
from nlg_trainer.jobs import finish
from nlg_trainer.project.records import Suggestions
from nlg_trainer.research import downloading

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
        parse_act(act).type == "compare" and "{price#2}" in text
        for _, act, text, _ in read_rows(tmp_path / "out.json")
    )


def test_rasa_responses_have_conditions_and_a_silent_default(cli, demo, tmp_path):
    cli("export", demo, tmp_path / "out.yml")
    variants = YAML(typ="safe").load(tmp_path / "out.yml")["responses"]["utter_inform_dogs_name"]
    no = [{"type": "slot", "name": "dogs", "value": False}]
    assert {"text": "{name} does not allow dogs.", "condition": no} in variants
    assert [v["text"] for v in variants if "condition" not in v] == [""]


def test_an_imported_rasa_file_keeps_its_keys_and_gains_variants(offline, cli, write, tmp_path):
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
    cli("export", project, tmp_path / "out.yml")
    before, after = YAML(typ="safe").load(DOMAIN), YAML(typ="safe").load(tmp_path / "out.yml")
    first = before["responses"]["utter_Offer"][0]
    added = {
        "text": "Dogs are welcome at {placeName}.",
        "condition": first["condition"],
        "buttons": first["buttons"],
    }
    before["responses"]["utter_Offer"].insert(1, added)
    assert after == before and "# Kept as it is." in (tmp_path / "out.yml").read_text()


EXPORTS = ("out.csv", "out.yml", "out.json", "out.nlgmodel")


def exported(cli, project, *options):
    for name in EXPORTS:
        assert cli("export", project, project.with_name(name), "--force", *options)[0] == 0
    return [project.with_name(name).read_bytes() for name in EXPORTS]


def test_only_what_was_written_or_approved_is_exported(cli, session):
    path, act = session.project.path, parse_act("goodbye()")
    session.teach([(act, "Toodle-oo!"), (act, "Cheerio!"), (act, "Call 999."), (act, "Ta-ra!")])
    session.editor.delete([session.lesson.turns[0].sentence])
    session.editor.reject([(act.signature, "Cheerio!")])
    session.project.set_suggestions({"goodbye()": Suggestions(["So long!"], 1.0, 1, 1, 0, 0)})
    for content in exported(cli, path):
        assert b"Ta-ra" in content
        assert not any(word in content for word in (b"Toodle", b"Cheerio", b"999.", b"So long"))
    assert all(b"So long" in content for content in exported(cli, path, "--suggestions"))
    for source in (path, path.with_name("out.nlgmodel")):
        assert "So long!" not in Generator.load(source).generate(act, 9)
        assert "So long!" in Generator.load(source, suggestions=True).generate(act, 9)
    cli("new", path.with_name("again.nlg"), "--from", path.with_name("out.csv"))
    assert "So long!" not in Generator.load(path.with_name("again.nlg")).generate(act, 9)


def test_originals_can_be_replaced_and_a_rejected_one_leaves_the_file(
    cli, write, made, open_session
):
    session = open_session(made(write("domain.yml", DOMAIN)))
    session.teach([(parse_act("offer(placename=Pip)"), "Do try Pip!")])
    path = session.project.path
    assert all(b"Have a look" in content for content in exported(cli, path))
    for content in exported(cli, path, "--replace-originals"):
        assert b"Have a look" not in content and b"allows dogs" in content
    session.editor.reject([("offer(dogsok=yes;placename=…)", "{placename} allows dogs.")])
    assert not any(b"allows dogs" in content for content in exported(cli, path))


def test_a_wording_that_is_kept_to_its_values_stays_so_in_each_export(cli, made, open_session):
    session = open_session(made("move(from=A;to=B),From A to B.\n"))
    session.teach([(parse_act("move(from=Bow;to=Bow)"), "To Bow from Bow!")])
    folder = session.project.path.parent
    exported(cli, session.project.path)
    cli("new", folder / "again.nlg", "--from", folder / "out.csv")
    for name in ("out.nlgmodel", "again.nlg"):
        assert Generator.load(folder / name).generate("move(from=X;to=Y)", 9) == ["From X to Y."]
    (_, kept) = YAML(typ="safe").load(folder / "out.yml")["responses"]["utter_move_from_to"]
    assert [(c["name"], c["value"]) for c in kept["condition"]] == [("from", "Bow"), ("to", "Bow")]


def test_exporting_and_speaking_import_no_model_library(demo, tmp_path):
    program = f"""
import contextlib, sys
from nlg_trainer import Generator
from nlg_trainer_ui import cli, server
for name in {EXPORTS}:
    with contextlib.suppress(SystemExit):
        cli.main(["export", sys.argv[1], name, "--suggestions"])
server.make_app(__import__("pathlib").Path("out.nlgmodel"), suggestions=True)
print(*Generator.load("out.nlgmodel").generate("inform(name=Fig;dogs=no)"))
print(*{{"torch", "transformers", "PySide6", "whisper", "sounddevice"}} & set(sys.modules))"""
    said = subprocess.check_output([sys.executable, "-c", program, demo], cwd=tmp_path, text=True)
    assert said == "Fig does not allow dogs.\n\n"


def test_nothing_is_overwritten_unasked(cli, demo, write):
    precious = write("out.csv", "mine")
    assert cli("export", demo, precious)[0] == cli("new", precious, "--from", "demo")[0] == 1
    assert cli("export", demo, demo, "--format", "csv", "--force")[0] == 1
    assert cli("log", demo, demo, "--force")[0] == cli("starter", demo, "--force")[0] == 1
    assert cli("new", demo, "--from", demo, "--force")[0] == 1
    cli("new", other := demo.with_name("other.nlg"), "--from", demo)
    assert cli("export", other, demo, "--format", "model", "--force")[0] == 1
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


def test_a_copy_of_a_project_lacks_its_deleted_variants(cli, made, write, open_session):
    session = open_session(made(write("domain.yml", DOMAIN)))
    session.editor.delete([2])
    cli("new", copy := session.project.path.with_name("copy.nlg"), "--from", session.project.path)
    assert b"Have a look" not in copy.read_bytes() and b"allows dogs" in copy.read_bytes()


def test_an_edited_variant_keeps_its_image_and_an_alias_is_left_alone(
    cli, made, write, open_session
):
    domain = """responses:
  utter_a: &both
  - {text: First one., image: 1.png}
  - {text: The second., image: 2.png}
  utter_b: *both
"""
    session = open_session(made(write("domain.yml", domain)))
    session.editor.save((old := session.book.sentences[2]).act, "The second!", old)
    cli("export", session.project.path, out := session.project.path.with_name("out.yml"))
    responses = YAML(typ="safe").load(out)["responses"]
    assert responses["utter_a"][1:] == [{"text": "The second!", "image": "2.png"}]
    assert responses["utter_b"] == YAML(typ="safe").load(domain)["responses"]["utter_b"]


def test_a_model_joins_the_replacements_and_remembers_a_rejected_join(cli, session):
    session.teach([(parse_act("inform(name=Pip;dogs=no)"), "No dogs at Pip.")])
    twice = parse_act("goodbye() & reqmore()")
    session.editor.reject([(twice.signature, session.book.meaning(twice))])
    cli(
        "export",
        session.project.path,
        out := session.project.path.with_name("m.nlgmodel"),
        "--replace-originals",
    )
    said = Generator.load(out).generate("inform(name=Fig;area=Bow;dogs=no)")
    assert said == ["Fig is located in Bow. No dogs at Fig."]
    with pytest.raises(UserError, match="rejected"):
        Generator.load(out).generate(twice)


@pytest.mark.parametrize("name", [*EXPORTS, "out.xlsx", "out.zip"])
def test_an_export_that_the_disk_has_no_room_for_is_explained(demo, tmp_path, name):
    (out := tmp_path / name).write_text("mine")
    program = """
import resource, signal, sys
from nlg_trainer_ui.cli import main
sys.dont_write_bytecode = True
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))
main(sys.argv[1:])"""
    options = ["--force", *["--format", "rasa"] * (name == "out.zip")]
    command = [sys.executable, "-c", program, "export", demo, out, *options]
    ended = subprocess.run(command, capture_output=True, text=True)
    assert ended.returncode == 1 and ended.stderr.count("\n") == 1 and "Can't" in ended.stderr
    assert out.read_text() == "mine"
