"""Seeded properties of bots' files, and of what was taken back."""

import io
import json
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path
from string import ascii_lowercase

from hypothesis import HealthCheck, assume, given, reject, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML, YAMLError, scalarstring

from nlg_trainer import Generator, UserError
from nlg_trainer.acts.act import parse_act
from nlg_trainer.exchange import importing
from nlg_trainer.exchange.logs import write_log
from nlg_trainer.exchange.sources import read_sources
from nlg_trainer.formats.bots.bot import Rewrite, Variant
from nlg_trainer.formats.bots.dialogflow import DialogflowCX
from nlg_trainer.formats.bots.rasa import Rasa
from nlg_trainer.formats.bundles import Bundle
from nlg_trainer.project.project import Project
from nlg_trainer.project.records import Draft, Version
from nlg_trainer.serving.live import LiveProject
from nlg_trainer.teaching.background.models import Models
from nlg_trainer.teaching.background.worker import InlineWorker
from nlg_trainer.teaching.session import Session
from tests.files.conftest import export

AWKWARD = [*"'\"#:,[]-|>&*!%@`\\é😀\n ", ": ", " #", "no", "1", "null", "{a}", "Hi", "- ", "---"]
texts = st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=6).map("".join)
texts = texts.map(str.strip).filter(bool)
STYLES = [
    str,
    scalarstring.SingleQuotedScalarString,
    scalarstring.DoubleQuotedScalarString,
    scalarstring.LiteralScalarString,
    scalarstring.FoldedScalarString,
]
BUTTONS = [{"title": "Yes", "payload": "/yes"}]  # Used twice, it gets an anchor.
variants = st.fixed_dictionaries(
    {"text": st.builds(lambda text, style: style(text), texts, st.sampled_from(STYLES))},
    optional={"id": st.just("x"), "buttons": st.just(BUTTONS), "channel": st.just("slack")},
).flatmap(lambda variant: st.permutations(list(variant.items())).map(dict))
fates = st.tuples(st.booleans(), st.lists(texts, max_size=2))  # Whether it stays; what is added.


def rewritten(bot, data):
    drawn = [data.draw(st.none() | fates) for _ in bot.texts]
    pairs = [(text, fate) for text, fate in zip(bot.texts, drawn, strict=True) if fate]
    rewrites = [Rewrite(text, stays, list(map(Variant, new))) for text, (stays, new) in pairs]
    return bot.rewritten(rewrites).files, {text.place.path: fate for text, fate in pairs}


@settings(max_examples=max(settings().max_examples, 300))
@given(
    st.lists(st.lists(variants, min_size=1, max_size=3), min_size=1, max_size=3),
    st.sampled_from([(2, 2, 0), (2, 4, 2), (4, 6, 2)]),
    st.sampled_from([False, None, True]),
    st.sampled_from(["\n", "\r\n"]),
    st.booleans(),
    st.data(),
)
def test_any_domain_changes_as_asked_and_no_more(lists, indents, flow, newline, shares, data):
    yaml, written = YAML(), io.StringIO()
    yaml.indent(*indents)
    yaml.default_flow_style, yaml.width = flow, 20
    lists += [lists[0], lists[0][:1]] * shares
    yaml.dump(
        {"responses": {f"utter_{i}": own for i, own in enumerate(lists)}, "z": BUTTONS}, written
    )
    source = f"# Top.\n{written.getvalue()}# End.".replace("\n", newline).encode()
    try:  # ruamel.yaml does not read back all that it writes.
        before = YAML(typ="safe").load(source)
        assume(list(before["responses"].values()) == lists)
    except YAMLError:
        reject()
    bot = Rasa(Bundle({"d.yml": source}))
    assert bot.rewritten([]).files == {"d.yml": source}
    files, asked = rewritten(bot, data)
    after = YAML(typ="safe").load(files["d.yml"])
    assert after["z"] == BUTTONS and files["d.yml"].startswith(b"# Top.")
    assert files["d.yml"].endswith(b"# End.")
    for name, old in before["responses"].items():
        expected = []
        for i, variant in enumerate(old):
            stays, added = asked.get(("responses", name, i), (True, []))
            own = [variant] * stays + [variant | {"text": text} for text in added]
            expected += own[:1] + [{k: v for k, v in one.items() if k != "id"} for one in own[1:]]
        assert after["responses"][name]
        assert [v for v in after["responses"][name] if v["text"]] == expected


@given(
    st.lists(st.lists(texts, min_size=1, max_size=3), min_size=1, max_size=3),
    st.sampled_from([None, 2, "\t"]),
    st.booleans(),
    st.data(),
)
def test_any_agent_changes_as_asked_and_no_more(lists, indent, is_escaped, data):
    def page(lists):
        return {"entryFulfillment": {"messages": [{"text": {"text": own}} for own in lists]}}

    source = json.dumps(page(lists), indent=indent, ensure_ascii=is_escaped).encode()
    bot = DialogflowCX(Bundle({"agent.json": b"{}", "flows/F/F.json": source}))
    files, asked = rewritten(bot, data)
    for (*_, i, _, _, j), (stays, added) in reversed(asked.items()):
        lists[i][j : j + 1] = lists[i][j : j + 1] * stays + [
            text.replace("{a}", "$session.params.a") for text in added
        ]
    assert json.loads(files["flows/F/F.json"]) == page(filter(None, lists))


DOMAIN = """\
responses:
  utter_hi:
  - text: Hello qqqPx, {name}.
    buttons: [{title: Go, payload: /go}]
  - text: Greetings qqqQx, {name}.
    buttons: [{title: Go, payload: /go}]
  utter_bye:
  - text: Goodbye qqqRx.
  - text: Bye qqqSx.
    channel: slack
"""
MOVES = "teach approve edit delete reject undo undo_turn train restore".split()


def play(session, move, choice, mark):
    book, editor = session.book, session.editor
    if not (own := list(book.sentences.values())):
        return
    old = own[choice % len(own)]
    act, text = parse_act(old.act), f"Well {mark}" + " {name}" * ("{name}" in old.wording)
    if move == "teach":
        session.lesson.save_draft(Draft())
        session.pick_up(old.act)
        session.write(text)
        session.send()
    elif move == "approve":
        editor.approve(session.lesson.approved(act, text))
    elif move == "edit":
        editor.save(old.act, text, old, vouched=True)
    elif move == "delete":
        editor.delete_wording(old)
    elif move == "reject":
        editor.reject([(old.signature, old.wording)])
    elif move == "train":  # Weights that have learned every wording by heart.
        examples = " ".join(s.wording for s in own if book.is_example(s))
        session.project.versions.add(Version(latest=own[-1].id), f"weights {examples}".encode())
    elif move == "restore" and (kept := session.project.versions.kept()):
        session.restore(kept[choice % len(kept)])
    elif move != "restore":
        (editor.undo if move == "undo" else session.undo)()


def all_that_leaves(session):
    project = session.project
    names = ("o.csv", "o.xlsx", "o.yml", "o.json", "o.nlgmodel")
    files = [export(session, name, suggestions=3) for name in names]
    write_log(project, log := project.path.with_name("log.csv"))
    with suppress(UserError):  # Nothing is left to copy.
        found = importing.preview(read_sources([project.path]))
        importing.create(copy := project.path.with_name("copy.nlg"), found, overwrite=True)
        files.append(copy)
    with zipfile.ZipFile(files.pop(1)) as workbook:
        sheet = b"".join(map(workbook.read, workbook.namelist()))
    said = [
        LiveProject(path).rasa.answer(name, {"name": "Al"}, channel, 0)
        for path in (project.path, *files[3:])
        for name, channel in (("utter_hi", ""), ("utter_bye", ""), ("utter_bye", "slack"))
    ]
    assert said == said[:3] * len(said[::3])  # A model and a copy answer as their project does.
    weights = [project.versions.stored(version.id) for version in project.versions.kept()]
    return [*(f.read_bytes() for f in files), sheet], [
        log.read_bytes(),
        *weights,
        str(said).encode(),
    ]


@settings(
    max_examples=max(settings().max_examples // 20, 30), suppress_health_check=list(HealthCheck)
)
@given(
    st.lists(
        st.tuples(st.sampled_from([*MOVES, "export"]), st.integers(0, 9)), min_size=4, max_size=12
    )
)
def test_what_was_taken_back_is_gone_from_all_that_leaves(moves):
    with tempfile.TemporaryDirectory() as folder:
        (source := Path(folder, "d.yml")).write_text(DOMAIN)
        importing.create(path := Path(folder, "p.nlg"), importing.preview(read_sources([source])))
        with Project.for_changes(path) as project:
            session = Session(project, InlineWorker(Models()))
            for number, (move, choice) in enumerate([*moves, ("export", 0)]):
                if move != "export":
                    with suppress(UserError):
                        play(session, move, choice, f"qqq{ascii_lowercase[number]}x")
                    continue
                book = Generator.load(path).book
                alive = [s for s in book.sentences.values() if book.status(s).ships]
                exports, others = all_that_leaves(session)
                for mark in (f"qqq{n}x" for n in (*ascii_lowercase[:number], *"PQRS")):
                    is_alive = any(mark in sentence.wording for sentence in alive)
                    assert {mark.encode() in content for content in exports} == {is_alive}
                    assert is_alive or not any(mark.encode() in content for content in others)
