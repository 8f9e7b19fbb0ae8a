import difflib

import pytest
from ruamel.yaml import YAML

from nlg_trainer import Generator
from nlg_trainer.acts.act import parse_act
from nlg_trainer.acts.sentences import Status
from nlg_trainer.formats.bots.known import read_bot
from tests.files.conftest import CASES, approve, contents, export, template

RASA = CASES / "rasa"
STYLED = """\
# Ours.
responses:
    utter_ask:   # The first thing.
    -   id: 'one'
        text: 'Which {Size}?'  # Short.
        buttons: &sizes
        - {title: Small, payload: /small}

    utter_list:
        - text: |
            Pick one:
            - tea
          channel: slack
    utter_again: [{text: Once more?, id: two, buttons: *sizes}]
"""


def responses(path):
    return YAML(typ="safe").load(path)["responses"]


@pytest.mark.parametrize("case", sorted(RASA.iterdir()), ids=lambda path: path.name)
def test_with_no_changes_the_export_is_the_input(made, open_session, case):
    session = open_session(made(case))
    assert contents(export(session, f"out{case.suffix}")) == contents(case)
    assert all(s.status is Status.TEMPLATE for s in session.book.sentences.values())


@pytest.mark.parametrize(
    "name",
    [
        *(f"{name}.yml" for name in ("financial", "sara", "sara-faq", "german", "hindi")),
        *("calm", "dialogflow-es", "dialogflow-cx"),
    ],
)
def test_a_public_bot_comes_back_whole_and_an_edit_changes_one_line(
    public_bots, made, open_session, name
):
    bot, session = read_bot(source := public_bots / name), open_session(made(source))
    assert len([n for n in bot.notes if "has no text" not in n]) <= 0.02 * len(bot.texts)
    before = contents(source)
    assert contents(export(session, f"same{source.suffix}")) == before
    old = next(s for s in session.book.sentences.values() if "\n" not in s.text)
    session.editor.save(old.act, f"Psst! {old.text}", old)
    after = contents(export(session, f"edited{source.suffix}"))
    lines = (
        b"".join(side[file] for file in before).decode().splitlines() for side in (before, after)
    )
    gone, new = (line for line in difflib.ndiff(*lines) if line[0] in "+-")
    assert gone[0] == "-" and "Psst! " in new


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_new_variant_is_written_like_the_one_that_it_rewrites(made, write, open_session, newline):
    session = open_session(made(write("d.yml", "\ufeff" + STYLED.replace("\n", newline))))
    approve(session, "Which", "What's your {size}?")
    approve(session, "Pick", "Take your pick:\n- tea")
    approve(session, "Once", "Again, then?")
    expected = STYLED.replace(
        "/small}\n",
        "/small}\n    -   text: 'What''s your {Size}?'  # Short.\n        buttons: \n"
        "        - {title: Small, payload: /small}\n",
    )
    expected = expected.replace(
        "slack\n",
        "slack\n        - text: |\n            Take your pick:\n            - tea\n"
        "          channel: slack\n",
    )
    expected = expected.replace("*sizes}", '*sizes}, {text: "Again, then?", buttons: *sizes}')
    written = export(session, "out.yml").read_bytes().decode()
    assert written == "\ufeff" + expected.replace("\n", newline)


def test_a_replacement_keeps_the_id_and_the_comment(made, write, open_session):
    session = open_session(made(write("d.yml", STYLED)))
    approve(session, "Which", "Your {size}?")
    written = export(session, "out.yml", replace_originals=True).read_text()
    assert written == STYLED.replace("Which {Size}", "Your {Size}")


def test_a_phrasing_gets_the_buttons_of_the_variant_that_it_is_like(offline, cli, made, write):
    project = made(RASA / "wrong-buttons.yml")
    sheet = "response,text\nutter_drink,Fancy a hot drink?\nutter_drink,Tea or a coffee for you?\n"
    cli("teach", project, write("p.csv", sheet))
    cli("export", project, out := project.with_name("out.yml"), "--replace-originals")
    assert [(v["text"], v["buttons"][0]["title"]) for v in responses(out)["utter_drink"]] == [
        ("Tea or a coffee for you?", "Tea"),
        ("Fancy a hot drink?", "Yes"),
    ]


def test_conditions_channels_and_names_that_differ_in_case_are_taught_apart(made, open_session):
    session, before = open_session(made(RASA / "features.yml")), responses(RASA / "features.yml")
    new = {
        ("utter_tier", 0): "Delivery is on us.",
        ("utter_link", 1): "For more, press one.",
        ("utter_ask_firstname", 0): "Whose first name is on the card?",
        ("utter_cheer", 1): "Kitten time!",
        ("utter_secret", 0): "Good to have you back in the club.",
    }
    for (name, i), wording in new.items():
        approve(session, before[name][i]["text"], wording)
        before[name][i]["text"] = wording
    approve(session, "You live in", "Home is {user_city}.")
    before["utter_city"][0]["text"] = "Home is {user.city}."
    assert responses(export(session, "out.yml", replace_originals=True)) == before


def test_the_last_variant_for_a_condition_falls_silent_and_not_through(made, open_session):
    session = open_session(made(RASA / "features.yml"))
    session.editor.delete([template(session, t).id for t in ("free delivery", "Here is a tiger")])
    after = responses(export(session, "out.yml"))
    assert [v["text"] for v in after["utter_tier"]] == ["", "Delivery costs extra."]
    assert [v["text"] for v in after["utter_cheer"]] == ["Here is a kitten."]


def test_rasa_pros_expressions_and_jinja_are_kept(made, open_session):
    session, before = open_session(made(RASA / "pro.yml")), responses(RASA / "pro.yml")
    approve(session, "lounge", "The lounge awaits.")
    approve(session, "get back to", "Back to {context_flow_name}?")
    before["utter_vip"][0]["text"] = "The lounge awaits."
    before["utter_resume"][0]["text"] = "Back to {{context.flow_name}}?"
    assert responses(export(session, "out.yml", replace_originals=True)) == before


def test_an_escaped_emoji_is_read_and_its_file_stays_ascii(made, open_session):
    session = open_session(made(RASA / "escaped-emoji.yml"))
    assert Generator.load(session.project.path).reply("e()") == "Thanks 😀 friend."
    approve(session, "Thanks", "Ta 🎉")
    assert export(session, "out.yml").read_text().endswith('  - text: "Ta \\ud83c\\udf89"\n')


def test_several_files_go_back_to_a_folder_or_into_one(cli, tmp_path):
    sources = [part for path in sorted(RASA.glob("split/*")) for part in ("--from", path)]
    cli("new", project := tmp_path / "p.nlg", *sources)
    assert cli("export", project, tmp_path / "out")[0] == 0
    assert contents(tmp_path / "out") == contents(RASA / "split")
    assert "already exists" in cli("export", project, tmp_path / "out")[2]
    cli("export", project, one := tmp_path / "one.yml")
    assert responses(one) == responses(RASA / "split/a.yml") | responses(RASA / "split/b.yml")


def test_only_a_folders_domain_files_are_taken(made, folder_of, open_session):
    files = {"domain.yml": STYLED, "credentials.yml": "slack: {token: hush}", ".git/d.yml": STYLED}
    session = open_session(made(folder_of("bot", files)))
    assert list(contents(export(session, "out"))) == ["domain.yml"]
    assert b"hush" not in session.project.path.read_bytes()


def test_a_newer_copy_of_a_file_takes_its_place_and_another_file_joins_it(
    offline, cli, made, write, folder_of
):
    project = made(write("domain.yml", STYLED))
    newer = STYLED + "    utter_new: [{text: New.}]\n"
    other = "responses:\n  utter_other:\n  - text: Other.\n"
    cli("add", project, "--from", write("renamed.yml", newer))
    cli("add", project, "--from", folder_of("elsewhere", {"domain.yml": other}))
    cli("export", project, out := project.with_name("out"))
    assert contents(out) == {"domain.yml": newer.encode(), "domain_more.yml": other.encode()}


def test_what_the_file_lacks_is_added_at_its_end_or_beside_its_like(made, write, open_session):
    session = open_session(made(write("d.yml", STYLED + "intents: [hi]\n")))
    session.editor.save("utter_Bye", "Bye, {who}.")
    session.editor.save("utter_ask", "Which {size}, {who}?")
    session.teach([(parse_act("ask(size=A;who=A)"), "A, which A?")])
    after = responses(out := export(session, "out.yml"))
    assert after["utter_Bye"] == [{"text": "Bye, {who}."}] and out.read_text().endswith("[hi]\n")
    first, added, kept = after["utter_ask"]
    assert added == {"text": "Which {Size}, {who}?", "buttons": first["buttons"]}
    assert [condition["name"] for condition in kept["condition"]] == ["Size", "who"]


def test_a_bad_variant_is_listed_and_blocks_nothing(cli, write, tmp_path):
    domain = write(
        "d.yml",
        f"responses:\n  utter_a: oops\n  utter_b:\n  - text: {'x' * 1001}\n  - text: Fine.\n"
        "  utter_c:\n  - text: 'Open {'\n  utter_d: []\n  utter_d: [{text: Twice.}]\n",
    )
    status, _, messages = cli("new", project := tmp_path / "p.nlg", "--from", domain)
    assert status == 0 and messages.count("exported as it is") == 3 and "there twice" in messages
    cli("export", project, tmp_path / "out.yml")
    assert (tmp_path / "out.yml").read_bytes() == domain.read_bytes()


def test_what_a_newer_file_has_changed_does_not_come_back(
    offline, cli, made, folder_of, open_session
):
    old = "responses:\n  utter_fee:\n  - text: It is £5.\n  utter_old:\n  - text: Old.\n"
    source = folder_of("bot", {"flows/pay.yml": old, "intents.yml": "intents: [a]\n"})
    session = open_session(project := made(source))
    approve(session, "£5", "Just £5!")
    session.close()
    new = old.replace("£5", "£9").replace("  utter_old:\n  - text: Old.\n", "")
    expected = contents(folder_of("bot", {"flows/pay.yml": new, "intents.yml": "intents: [b]\n"}))
    assert "Flagged: “Just £5!”" in cli("add", project, "--from", source / "flows/pay.yml")[2]
    cli("add", project, "--from", source)
    cli("export", project, source, "--force")
    assert contents(source) == expected


def test_our_own_export_can_be_added_and_its_wordings_still_taken_back(
    offline, cli, made, write, open_session
):
    session = open_session(project := made(write("d.yml", STYLED)))
    approve(session, "Once", "Again?")
    out = export(session, "d.yml", replace_originals=True)
    session.close()
    assert cli("add", project, "--from", out)[2].startswith("Added 0 sentences. There")
    session = open_session(project)
    session.editor.delete_wording(session.book.sentences[max(session.book.sentences)])
    assert responses(export(session, "out.yml")) == YAML(typ="safe").load(STYLED)["responses"]
