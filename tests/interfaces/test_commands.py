import json
import subprocess
import sys

from nlg_trainer import Generator


def test_help_imports_neither_torch_nor_qt():
    program = "import sys, nlg_trainer_ui.cli; print(*{'torch', 'PySide6'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "\n"


def test_from_the_starter_sheet_to_a_taught_generator(cli, write, tmp_path):
    project = tmp_path / "p.nlg"
    cli("starter", tmp_path / "s.xlsx")
    assert cli("new", project, "--from", tmp_path / "s.xlsx")[0] == 0
    phrasings = write(
        "p.csv",
        "act,text\ninform(name=Pip;dogs=yes),Pets are welcome at Pip.\n"
        "inform(name=Pip;dogs=no),Pip allows dogs.\n",
    )
    status, _, messages = cli("teach", project, phrasings)
    assert status == 0 and "p.csv, row 3: The sentence reads as dogs=yes" in messages
    assert cli("generate", project, "inform(name=Fig;dogs=yes)")[1] == "Pets are welcome at Fig.\n"
    assert "There already: 2" in cli("teach", project, phrasings)[2]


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


def test_a_model_adapts_to_slots_and_words_that_it_never_had(cli, demo, write, tmp_path):
    project = tmp_path / "p.nlg"
    cli(
        "new",
        project,
        "--from",
        write("t.csv", "act,text\nquote(model=Zed;watts=40),The Zed draws 40 watts.\n"),
    )
    assert cli("train", project, "--start-from", demo)[0] == 0
    adapted = Generator.load(project)
    assert adapted.generate("quote(model=Ace;watts=9)") == ["The Ace draws 9 watts."]
    assert {"slot:dogs", "slot:watts"} <= set(adapted.model.vocabulary.symbols)


def test_doctor_says_how_to_mend_missing_weights(cli):
    from nlg_trainer.preferences import Preferences

    Preferences(whisper="/no/such/folder").save()
    status, output, _ = cli("doctor")
    assert status == 1 and "MEND Whisper" in output and "Settings" in output and "GPU" in output
