import json
import subprocess
import sys

from nlg_trainer import Generator


def test_help_imports_neither_torch_nor_qt():
    program = "import sys, nlg_trainer_ui.cli; print(*{'torch', 'PySide6'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "\n"


def test_offline_teaching_works_on_plain_wording(offline, cli, write, tmp_path):
    project = tmp_path / "p.nlg"
    cli("starter", tmp_path / "s.xlsx")
    assert cli("new", project, "--from", tmp_path / "s.xlsx")[0] == 0
    phrasings = write(
        "p.csv",
        "act,text\ninform(name=Pip;dogs=yes),Pets are welcome at Pip.\n"
        "inform(name=Pip;dogs=no),No dogs at Pip after 9.\n",
    )
    status, _, messages = cli("teach", project, phrasings)
    assert status == 0 and "p.csv, row 3: Flagged. The sentence has the number “9”" in messages
    assert "no suggestions for now. Can't download" in messages
    assert cli("generate", project, "inform(name=Fig;dogs=yes)")[1] == "Pets are welcome at Fig.\n"
    assert json.loads(
        cli("generate", project, "inform(name=Fig;food=Lao;dogs=no)", "--json")[1]
    ) == {
        "act": "inform(name=Fig;food=Lao;dogs=no)",
        "utterances": ["Fig serves Lao food. Fig does not allow dogs."],
        "statuses": ["plain"],
    }
    assert "There already: 2" in cli("teach", project, phrasings)[2]


def test_generate_refuses_only_an_unknown_type_or_slot(offline, cli, demo):
    for act, named in (
        ("sing()", "`sing`"),
        ("goodbye() & sing()", "`sing`"),
        ("greet(x=1)", "`x`"),
    ):
        status, _, messages = cli("generate", demo, act)
        assert status == 1 and named in messages and messages.count("\n") == 1
    said = json.loads(cli("generate", demo, "book(name=Fig)", "--json")[1])
    assert (said["utterances"], said["statuses"]) == (["Book (name: Fig)"], ["suggested"])


def test_an_unknown_model_is_refused_and_changes_nothing(cli, demo):
    before = demo.read_bytes()
    assert "There is no model “huge”" in cli("train", demo, "--model", "huge")[2]
    assert "for an LSTM" in cli("train", demo, "--model", "small", "--recipe", "paper")[2]
    assert demo.read_bytes() == before


def test_a_sheet_with_an_unreadable_row_teaches_nothing(cli, demo, write):
    status, _, messages = cli(
        "teach", demo, write("p.csv", "act,text\ngoodbye(),Cheerio!\noops(,Hm.\n")
    )
    assert (
        status == 1
        and "row 3" in messages
        and "Cheerio!" not in Generator.load(demo).generate("goodbye()", 9)
    )


def test_generate_answers_every_line_even_if_one_cannot_be_said(cli, demo, write):
    acts = write("acts.txt", "inform(name=Fig;pool=yes)\n\ninform(name=Fig;dogs=no)\n")
    status, output, messages = cli("generate", demo, "--acts", acts, "--json")
    assert status == 1 and "acts.txt, line 1" in messages and "`pool`" in messages
    assert [json.loads(line)["utterances"] for line in output.splitlines()] == [
        [],
        ["Fig does not allow dogs."],
    ]


def test_doctor_says_how_to_mend_missing_weights(offline, cli):
    from nlg_trainer.preferences import Preferences

    Preferences(whisper="/no/such/folder").save()
    status, output, _ = cli("doctor")
    assert status == 1 and "MEND Whisper" in output and "Settings" in output and "GPU" in output


def test_doctor_runs_the_writer_the_judge_and_a_step_of_training(models, cli):
    output = cli("doctor")[1]
    assert all(f"ok   {subject}: " in output for subject in ("Writer", "Judge", "GPU")), output


def test_teaching_a_sheet_again_does_not_bring_back_what_was_deleted(
    offline, cli, demo, write, open_session
):
    cli("teach", demo, sheet := write("p.csv", "act,text\ngoodbye(),Cheerio!\n"))
    session = open_session(demo)
    session.editor.delete([max(session.book.sentences)])
    session.close()
    assert cli("teach", demo, sheet)[0] == 0
    assert "Cheerio!" not in Generator.load(demo).generate("goodbye()", 9)
