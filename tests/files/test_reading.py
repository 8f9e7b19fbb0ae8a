import contextlib
import json
import zipfile

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from nlg_trainer import Generator, UserError
from nlg_trainer.acts.act import parse_act
from nlg_trainer.exchange import importing
from nlg_trainer.exchange.sources import read_sources
from nlg_trainer.formats.sheets import read_sheet
from nlg_trainer.formats.values import read_values
from nlg_trainer.project.project import Project

ACT, TEXT = "inform(name='Café Ü';phone=0123)", "Ring Café Ü, today, on 0123."


@pytest.mark.parametrize(
    "sheet",
    [
        f'act,text\n{ACT},"{TEXT}"\n',
        f'\ufeffact;text\r\n"{ACT}";{TEXT}\r\n',
        f"act;text\n{ACT};{TEXT}\n",
        f'act,text,\n{ACT},"{TEXT}",a note in a column with no name\n',
        f"act,text\n{ACT},{TEXT}\n",
        f"My templates\n\n Text \tnotes\tACT\n\t\t\n{TEXT}\tx\t{ACT}\n\n",
        f'Act,Sentence,,\ninform(name=‘Café Ü’;phone=0123), "{TEXT}",,\n',
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(write, sheet):
    (row,) = read_sheet(write("t.csv", sheet)).rows
    assert (row.parsed(), row.text) == (parse_act(ACT), TEXT)


def test_a_workbook_gives_its_cells_as_they_are_shown(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in (
        ["Our places"],
        [],
        ["Name", "Phone", "Price", "Dogs"],
        ["Pip", 1632960114, 18.5, True],
    ):
        sheet.append(row)
    sheet["B4"].number_format, sheet["C4"].number_format = "00000\\ 000000", '"£"#,##0.00'
    book.save(tmp_path / "v.xlsx")
    assert read_values(tmp_path / "v.xlsx", {"name", "phone", "price", "dogs"}).entities == [
        {"name": "Pip", "phone": "01632 960114", "price": "£18.50", "dogs": "TRUE"}
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "t.csv",
            "act,text\nbye(),Bye.\ninform(a=1,No.\n",
            "t.csv, row 3: “inform(a=1” is not an act",
        ),
        (
            "t.csv",
            "act,text\ninform(phone=555),Call us.\n",
            "t.csv, row 2: The sentence never says the value of `phone` (555)",
        ),
        ("t.csv", "act,text\nleft(n=3),3 left of 3.\n", "no telling which is `n`"),
        ("t.csv", "act,text\nbye(),\n", "row 2: The act has no sentence"),
        ("t.csv", 'act,text\nbye(),"Bye\nhi(),Hello\n', "row 2: A quote is left open"),
        ("t.csv", "a,b\n1,2\n", "no header row"),
        ("t.csv", b"act,text\nbye(),\x81\x98\n", "Save it again as UTF-8"),
        ("t.csv", "name,Old copy,New copy\na,B.,C.\n", "could be in “Old copy” or “New copy”"),
        ("t.zip", "not a zip", "not a readable .zip"),
        ("t.yml", "[" * 5000, "not valid YAML"),
        ("t.csv", f"act,text\nbye(),{'x' * 2000}\n", "over 1,000 characters"),
        ("t.xlsx", "not a workbook", "not a readable .xlsx"),
        ("t.json", '{"a": 1}', "not in RNNLG's JSON format"),
        ("t.yml", "responses: [\n", "not valid YAML"),
        (
            "t.yml",
            "a: &a [1,1,1,1,1,1,1,1,1]\n"
            + "".join(
                f"{chr(98 + i)}: &{chr(98 + i)} [{', '.join(['*' + chr(97 + i)] * 9)}]\n"
                for i in range(9)
            ),
            "expands to over",
        ),
        ("t.pdf", "", "Save it as one of"),
    ],
)
def test_bad_input_gets_one_line_and_makes_nothing(cli, tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    status, _, messages = cli("new", tmp_path / "p.nlg", "--from", tmp_path / name)
    assert status == 1 and message in messages and messages.count("\n") == 1
    assert not (tmp_path / "p.nlg").exists()


def test_a_zip_bomb_is_refused_unopened(tmp_path):
    with (
        zipfile.ZipFile(tmp_path / "t.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/a.xml", "w") as member,
    ):
        for _ in range(210):
            member.write(bytes(10**6))
    with pytest.raises(UserError, match="unpacks to over"):
        read_sheet(tmp_path / "t.xlsx")


def test_placeholders_take_their_values_from_the_table(write):
    templates = write(
        "t.csv",
        "act,text\ninform(name;food),{name} serves {food} food.\n"
        "inform(name;dogs=no),{Name} bans dogs.\n",
    )
    values = write("v.csv", "name,food,dogs\nPip,Thai,yes\nFig,Lao,no\n")
    acts = {str(act) for act in importing.preview(read_sources([templates], values)).acts}
    assert acts == {
        "inform(name='Pip';food='Thai')",
        "inform(name='Fig';food='Lao')",
        "inform(name='Fig';dogs=no)",
        "inform(name='Fig';food='Lao';dogs=no)",
    }


def test_e2e_and_fewshotwoz_are_read(write):
    e2e = write("e.csv", 'mr,ref\n"name[Pip], familyFriendly[no]",Pip is not family-friendly.\n')
    woz = write(
        "w.json",
        json.dumps(
            [
                [
                    "request ( area = ? ) @ inform ( choice = 79 )",
                    *["i have 79 . what area do you want ?"] * 2,
                ]
            ]
        ),
    )
    generator = Generator(importing.preview(read_sources([e2e, woz])).book)
    assert generator.generate("inform(name=Fig;family_friendly=no)") == [
        "Fig is not family-friendly."
    ]
    assert generator.generate("request ( area = ? ) @ inform ( choice = 3 )") == [
        "I have 3. What area do you want?"
    ]


def test_merging_adds_what_is_new_once(offline, cli, write, tmp_path):
    ours, theirs = tmp_path / "ours.nlg", tmp_path / "theirs.nlg"
    cli("new", ours, "--from", write("a.csv", "act,text\nbye(),Bye.\n"))
    cli("new", theirs, "--from", write("b.csv", "act,text\nbye( ),Bye.\nhi(),Hello.\n"))
    for _ in range(2):
        assert cli("add", ours, "--from", theirs)[0] == 0
    with Project(ours) as project:
        assert [sentence.text for sentence in project.sentences()] == ["Bye.", "Hello."]
    assert Generator.load(ours).generate("hi()") == ["Hello."]


PIECES = [
    "act,text\n",
    "responses:\n",
    "  utter_a:\n",
    "  - text: ",
    "    condition: ",
    "inform(a=b)",
    "x(a;a=yes)",
    "{a}",
    "{a#2}",
    "b",
    " no ",
    ",",
    ";",
    '"',
    "\n",
    "[",
    "]",
    "[[",
    "]]",
    "\0",
    ": ",
    "1",
    "⁀",
    "'s",
    ".",
]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from([".csv", ".yml", ".json"]), st.lists(st.sampled_from(PIECES), max_size=14))
def test_any_file_is_read_or_clearly_refused(write, suffix, pieces):
    start = {".csv": "act,text\n", ".yml": "responses:\n  utter_a:\n  - text: ", ".json": '[["'}[
        suffix
    ]
    with contextlib.suppress(UserError):
        found = importing.preview(read_sources([write(f"f{suffix}", start + "".join(pieces))]))
        assert len(found.examples(3)) <= 3
        assert found.sentences or found.problems


def test_a_sheet_may_name_its_responses_in_place_of_acts(offline, cli, write, made):
    project = made(write("t.csv", "response,text\nutter_Late,{Order-ID} is late.\nbye,Bye.\n"))
    assert cli("teach", project, write("p.csv", "Response,Text\nlate,Uh-oh: {order_id}!\n"))[0] == 0
    assert Generator.load(project).generate("late(order_id=A1)", 2) == ["Uh-oh: A1!", "A1 is late."]
    status, _, messages = cli("teach", project, write("q.csv", "response,text\nearly,Hm.\n"))
    assert status == 1 and "q.csv, row 2: The project has no response “early”" in messages


def test_add_applies_a_sheets_statuses(offline, cli, write, made):
    project = made("bye(),Bye.\nbye(),Farewell.\n")
    rows = "bye(),Farewell.,Rejected\nbye(),Ta-ra!,approved\nbye(),So long.,suggested\n"
    assert cli("add", project, "--from", write("s.csv", f"act,text,status\n{rows}"))[0] == 0
    assert Generator.load(project).generate("bye()", 9) == ["Ta-ra!", "Bye."]
    cli("add", project, "--from", write("t.csv", "act,text,status\nbye(),Farewell.,approved\n"))
    assert "Farewell." in Generator.load(project).generate("bye()", 9)


def test_a_designers_own_statuses_leave_their_templates_templates(made, write):
    rows = "i(a;b),{a} has {b}.,Approved\ni(a;c),{a} is in {c}.,Draft\n"
    project = made(write("t.csv", f"act,text,status\n{rows}"))
    assert Generator.load(project).reply("i(a=Al;b=tea;c=Bow)") == "Al has tea. Al is in Bow."


def test_a_row_rejects_its_wording_whatever_article_its_value_took(offline, cli, session, write):
    act = parse_act("inform(name=Fig;setting=orchard)")
    session.editor.approve(session.lesson.approved(act, "{name} is a {setting} spot."))
    session.close()
    rows = f"act,text,status\n{act},Fig is an orchard spot.,rejected\n"
    cli("add", session.project.path, "--from", write("s.csv", rows))
    assert Generator.load(session.project.path).generate(act, 9) == ["Fig is an orchard campsite."]


def test_a_template_may_have_text_that_spells_an_answer(made):
    project = made("status(carrier=DHL),It is with DHL.\nlate(carrier='NO'),NO is late.\n")
    assert Generator.load(project).generate("late(carrier=UPS)") == ["UPS is late."]
