import csv
import zipfile

import openpyxl
import pytest

from nlg_trainer import Generator
from nlg_trainer.acts.act import parse_act
from nlg_trainer.exchange.sources import read_sources
from nlg_trainer.formats.sheets import read_sheet
from nlg_trainer.formats.values import read_values
from tests.files.conftest import CASES, approve, export, template

SHEETS = CASES / "sheets"
KEPT = """\
Ticket,Message ID,Bot says,Status
T-1,Late order,"{{ firstName }}, $order is late. It costs $5.",Draft
T-2,bye,Goodbye.,Final
"""


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def test_a_designers_workbook_imports_as_it_is(made, open_session):
    source = read_sources([SHEETS / "natural.xlsx"])
    assert (len(source.rows), len(source.entities), source.notes) == (30, 3, [])
    session = open_session(made(SHEETS / "natural.xlsx"))
    assert session.book.values["card"] == ["0932", "2280", "4417"]
    assert Generator(session.book).reply("help()").startswith("I can help you:\n- track")


def test_cells_are_read_as_they_are_shown():
    source = read_sources([SHEETS / "cells-templates.csv"], SHEETS / "cells.xlsx")
    assert " | ".join(source.entities[0].values()) == (
        "Ivy | 4 March 2024 | 04/03/2024 | Monday | 3:30 PM | 26:05 | £1,234.50 | £19 | 1,234.50 € "
        "| CHF 20.00 | ₹ 500 | $20.00 | R$ 20.00 | -£5.00 | 33% | 5 km | 3 | (202) 555-0143 | TRUE "
        "| 99.00 kr"
    )


def test_faulty_cells_are_named_and_units_and_totals_are_no_values(tmp_path):
    book = openpyxl.Workbook()
    for row in (["name", "far"], [None, "km"], ["Pip", 5], ["Fig", "#DIV/0!"], ["Oak", "=B3*2"]):
        book.active.append(row)
    book.active.append(["Total", 15])
    book.save(tmp_path / "v.xlsx")
    source = read_values(tmp_path / "v.xlsx", {"name", "far"})
    assert source.entities == [{"name": "Pip", "far": "5"}, {"name": "Fig"}, {"name": "Oak"}]
    assert "row 4, column far: The cell shows the error #DIV/0!" in source.notes[0]
    assert "row 5, column far: The cell's formula has no saved value" in source.notes[1]


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        (
            "multi.xlsx",
            ["Hello.", "{name} is in {area}.", "{name} costs {price} – that’s it, café."],
        ),
        ("hidden.xlsx", ["Hello."]),
        ("merged.xlsx", ["Hello.", "Hi there.", "Welcome.", "Bye."]),
        ("lines.xlsx", ["Hi {name}, choose:\n- Book\n- Cancel", "{name}\n{street}"]),
        ("cp1252.csv", ["{name} is in {area}.", "{name} costs {price} – that’s it, café."]),
        ("utf16.txt", ["{name} is in {area}.", "{name} costs {price} – that’s it, café."]),
    ],
)
def test_every_visible_row_is_read(name, texts):
    assert [row.text for row in read_sheet(SHEETS / name).rows if row.parsed()] == texts


@pytest.mark.parametrize(
    "header",
    [
        "Response name,Copy,Notes",
        "Intent,Response,User says",
        "Intent,Response,Utterance",
        "Step,Text,Speaker name",
        "key,English,Character count",
        "messageId,messageText,Owner",
        "Step,What the bot says,Button text",
        "Response,Final copy,Copy type",
    ],
)
def test_the_columns_are_found_under_any_usual_header(write, header):
    (row,) = read_sheet(write("t.csv", f"Our bot\n{header}\nHi there!,Hi $who.,x\n")).rows
    assert (row.name, row.parsed().signature, row.text) == (
        "Hi there!",
        "hi_there_(who=…)",
        "Hi {who}.",
    )


def test_numbered_columns_are_variants(write):
    rows = read_sheet(write("t.csv", "Name,Variant 1,Variant 2\nhi,Hi.,Hello.\nbye,Bye.,\n")).rows
    assert [(row.name, row.text) for row in rows] == [
        ("hi", "Hi."),
        ("hi", "Hello."),
        ("bye", "Bye."),
    ]


def test_the_columns_can_be_named(cli, write, tmp_path):
    sheet, project = write("t.csv", "Wann,Was\nhi,Hello.\n"), tmp_path / "p.nlg"
    assert "It seems to have: Wann, Was." in cli("new", project, "--from", sheet)[2]
    cli("new", project, "--from", sheet, "--name-column", "wann", "--text-column", "Was")
    assert Generator.load(project).reply("hi()") == "Hello."


def test_a_bad_row_is_listed_and_blocks_nothing(cli, write, tmp_path):
    sheet = write("t.csv", "Name,Copy\nGREETINGS,\nhi,Hello.\n,Hi.\nbye,#REF!\nकि,One.\nकी,Two.\n")
    status, _, messages = cli("new", tmp_path / "p.nlg", "--from", sheet)
    assert status == 0 and messages.count("The row is left out.") == 3
    assert "3 act types and 3 sentences" in messages


def test_a_sheet_goes_out_in_its_designers_terms(made, write, open_session):
    session = open_session(made(write("t.csv", KEPT)))
    session.teach([(parse_act("late_order(firstname=Al;order=B7)"), "Al, B7 is slow. That's $5.")])
    first, taught, _ = rows_of(export(session, "out.csv"))
    assert list(taught.items())[:6] == [
        ("response", "Late order"),
        ("original", first["text"]),
        ("text", "{{ firstName }}, $order is slow. That's $5."),
        ("status", "taught"),
        ("Ticket", "T-1"),
        ("Your Status", "Draft"),
    ]
    assert first["text"] == "{{ firstName }}, $order is late. It costs $5."
    domain = export(session, "out.yml").read_text()
    assert 'utter_Late_order:\n  - text: "{firstName}, {order} is late. It costs $5."' in domain


def test_a_colleagues_edits_and_marks_come_back(offline, cli, made, write, open_session):
    session = open_session(project := made(write("t.csv", KEPT)))
    for wording in ("Bye now.", "Cheerio.", "So long.", "Ta-ra."):
        approve(session, "Goodbye", wording)
    rows = rows_of(export(session, "out.csv"))
    session.editor.reject([("bye()", "Ta-ra.")])  # After the sheet went out.
    session.close()
    rows[0]["text"] = "$order is late, {{ firstName }}. It costs $5."
    rows[2]["text"], rows[3]["status"] = "Bye for now.", "Rejected"
    rows.append({"response": "bye", "text": "Toodle-oo.", "status": "approved"})
    for _ in range(2):
        assert cli("add", project, "--from", save(project.with_name("back.csv"), rows))[0] == 0
        said = Generator.load(project).generate_many(
            ["bye()", "late_order(firstname=A;order=B)"], 9
        )
        assert {*said[0]} == {"Goodbye.", "Bye for now.", "So long.", "Toodle-oo."}
        assert said[1] == ["B is late, A. It costs $5."]


@pytest.mark.parametrize("case", ["features.yml", "pro.yml", "serving.yml"])
@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_an_untouched_sheet_of_a_bot_changes_nothing(offline, cli, made, case, suffix):
    project = made(CASES / "rasa" / case)
    cli("export", project, sheet := project.with_suffix(suffix))
    assert cli("add", project, "--from", sheet)[2].startswith("Added 0 sentences. There already")


def test_an_edit_that_fails_a_check_leaves_the_old_wording(offline, cli, made, write, open_session):
    session = open_session(project := made(write("t.csv", KEPT)))
    late = template(session, "late")
    rows = rows_of(export(session, "out.csv"))
    session.close()
    rows[0]["text"] = "It is late."
    assert "left out" in cli("add", project, "--from", save(project.with_name("back.csv"), rows))[2]
    assert late in Generator.load(project).book.sentences.values()


def test_a_merged_range_of_any_size_is_read_at_once(tmp_path):
    with (
        zipfile.ZipFile(SHEETS / "merged.xlsx") as old,
        zipfile.ZipFile(tmp_path / "t.xlsx", "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"A2:A4", b"A2:A1048576"))
    assert {row.act for row in read_sheet(tmp_path / "t.xlsx").rows} == {"greet()"}


def test_a_row_can_be_edited_again_and_back(offline, cli, made, write):
    project = made(write("t.csv", KEPT))
    for texts in (["See you.", "See you soon."], ["Goodbye."]):
        cli("export", project, out := project.with_name("out.csv"), "--force")
        rows = rows_of(out)
        for rows[1]["text"] in texts:
            cli("add", project, "--from", save(out, rows))
            assert Generator.load(project).generate("bye()", 9) == [rows[1]["text"]]


def test_copied_added_and_rejected_rows_mean_what_they_show(
    offline, cli, made, write, open_session
):
    session = open_session(project := made(write("t.csv", f"{KEPT}T-3,thanks,Thanks.,\n")))
    approve(session, "Thanks", "Ta.")
    rows = rows_of(export(session, "out.csv"))
    session.editor.undo()
    session.close()
    rows += [
        rows[1] | {"response": "thanks", "text": "Thank you."},
        {"response": "bye", "text": "Bye!"},
    ]
    rows[1] |= {"text": "Goodbye. (too cold)", "status": "rejected"}
    cli("add", project, "--from", save(project.with_name("back.csv"), rows))
    said = Generator.load(project).generate_many(["bye()", "thanks()"], 9)
    assert said == [["Bye!"], ["Thank you.", "Thanks."]]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_a_tiny_file_keeps_its_signs(write, encoding):
    sheet = write("t.csv", "Name,Copy\r\nfee,It costs €5 for ½.", encoding)
    assert read_sheet(sheet).rows[0].text == "It costs €5 for ½."
