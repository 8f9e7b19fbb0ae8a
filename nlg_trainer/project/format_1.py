"""The migration from format 1, which release 0.1.0 wrote for projects and for exported models.

Its weights are dropped: they were for phrases, which no writer has now. A model's sentences, and
every sentence's flag, are only in the MessagePack that was stored beside them.
"""

import re
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from nlg_trainer.acts.act import Act, Kind, Slot, parse_act
from nlg_trainer.acts.language import ENGLISH, language_of
from nlg_trainer.acts.sentences import Origin, Sentence, Status
from nlg_trainer.acts.wordings import placeholders, words
from nlg_trainer.errors import UserError
from nlg_trainer.formats.rnnlg import detokenised
from nlg_trainer.project import schema
from nlg_trainer.project.records import Answer, Recipe, RecipeName, Turn, as_json, as_row

_TABLES = "settings acts slot_values held_out sentences rejections turns versions".split()
_MAX_UNPACKED_BYTES = 500_000_000
_JOIN = "⁀"  # Stood between two tokens that are written with no space.
_CLOSERS = frozenset(", . ? ! ; : ) % 's".split())


class _Recipe(msgspec.Struct):
    architecture: str
    truthful: bool
    seed: int


class _Language(msgspec.Struct):
    signatures: list[tuple[str, list[list[tuple[str, Kind]]], str]] = []  # Type, entities, head.
    entries: list[tuple[int, Origin, int, list[str], list[int]]] = []  # With signature and tokens.
    flags: dict[int, str] = {}
    recipe: _Recipe | None = None


def migrate(connection: sqlite3.Connection) -> None:
    """All or nothing."""
    run = connection.execute
    with connection:
        run("BEGIN IMMEDIATE")
        for table in _TABLES:
            run(f"ALTER TABLE {table} RENAME TO old_{table}")
        for statement in schema.TABLES:
            run(statement)
        run("INSERT INTO settings SELECT key, CAST(value AS TEXT) FROM old_settings")
        run("INSERT INTO turns SELECT id, CAST(turn AS TEXT) FROM old_turns")
        run("""INSERT INTO slot_values SELECT * FROM old_slot_values
               WHERE lower(value) NOT IN ('sample ' || replace(slot, '_', ' '),
                                          'example ' || replace(slot, '_', ' '))""")  # Stand-ins.
        run("INSERT INTO held_out SELECT * FROM old_held_out")
        # Their scores stay for the charts. No revision is -1, so the latest counts as stale.
        run("""INSERT INTO versions SELECT id, json_set(CAST(summary AS TEXT), '$.revision', -1,
               '$.base', NULL), NULL FROM old_versions""")
        _copy_sentences_and_acts(connection)
        for table in _TABLES:
            run(f"DROP TABLE old_{table}")
        run("PRAGMA user_version = 2")
    run("VACUUM")


def _copy_sentences_and_acts(connection: sqlite3.Connection) -> None:
    run, stored = connection.execute, _stored_language(connection)
    settings = dict(run("SELECT * FROM settings"))
    rows = run("SELECT id, act, text, origin, vouched, deleted FROM old_sentences").fetchall()
    if "is_model" in settings:
        if not stored.entries:
            raise UserError("The model file is damaged. Export it again from its project.")
        rows = list(_model_rows(stored))
    is_corpus = settings.get("spellings", "{}") != "{}" or any(r[3] == Origin.CORPUS for r in rows)
    language = language_of(row[2] for row in rows)
    turns = [msgspec.json.decode(turn, type=Turn) for (turn,) in run("SELECT turn FROM turns")]
    accepted = {turn.sentence for turn in turns if turn.answer is Answer.ACCEPTED}
    read = {entry[0] for entry in stored.entries}
    flags = {t.sentence: t.flag for t in turns if t.flag and t.sentence not in read} | stored.flags
    # Several acts in a turn were stored as one, of the type `a+b`.
    several = {_old_signature(act): act for row in rows if (act := parse_act(row[1])).several}
    signatures, wordings = {}, dict[tuple[str, tuple[str, ...]], set[str]]()
    for number, written, text, origin, vouched, deleted in rows:
        act = _split(parse_act(written), several)
        said = detokenised(text, act) if is_corpus else text
        sentence = Sentence.of(act, said, Origin(origin), is_english=language == ENGLISH)
        sentence = replace(sentence, text=text, id=number, vouched=bool(vouched))
        if {placeholder.key for placeholder in placeholders(sentence.wording)} != act.values.keys():
            reason = flags.get(number, "The sentence does not have the slots of its act.")
            sentence = replace(sentence, status=Status.FLAGGED, reason=reason)
        elif vouched:
            sentence = replace(sentence, is_settled=True)
        elif number in accepted:
            sentence = replace(sentence, status=Status.APPROVED, is_settled=True)
        elif number in flags and origin != Origin.TEMPLATE:
            sentence = replace(sentence, status=Status.FLAGGED, reason=flags[number])
        run(schema.INSERT_SENTENCE, (*as_row(sentence), deleted))
        signatures[_old_signature(act)] = act.signature
        wordings.setdefault((act.signature, _gist(sentence.wording)), set()).add(sentence.wording)
    for number, text, old, frequency in run("SELECT * FROM old_acts").fetchall():
        act = _split(parse_act(text), several)
        signatures[old] = act.signature
        run("INSERT INTO acts VALUES (?, ?, ?, ?)", (number, str(act), act.signature, frequency))
    for old, tokens in run("SELECT * FROM old_rejections").fetchall():
        signature = signatures.get(old, old)
        for wording in wordings.get((signature, _gist(tokens))) or [_sentence(tokens.split())]:
            run("INSERT OR IGNORE INTO rejections VALUES (?, ?)", (signature, wording))
    added = {"language": language, "is_corpus": is_corpus, "recipe": _recipe(stored.recipe)}
    connection.executemany(
        "INSERT INTO settings VALUES (?, ?)", [(key, as_json(v)) for key, v in added.items()]
    )


def _stored_language(connection: sqlite3.Connection) -> _Language:
    sql = "SELECT language FROM old_versions WHERE length(language) ORDER BY id DESC"
    for (packed,) in connection.execute(sql).fetchall():
        with suppress(zlib.error, msgspec.MsgspecError):
            unpacked = zlib.decompressobj().decompress(packed, _MAX_UNPACKED_BYTES)
            return msgspec.msgpack.decode(unpacked, type=_Language)
    return _Language()


def _model_rows(stored: _Language) -> Iterator[tuple[int, str, str, str, bool, bool]]:
    """They count as vouched for: a model file has no designer to overrule the judge."""
    for number, origin, signature, tokens, _ in stored.entries:
        kind, entities, head = stored.signatures[signature]
        facts = (fact for own in entities for fact in sorted(own, key=lambda f: f[0] != head))
        act = Act(kind, tuple(Slot(*fact) for fact in facts)).blank()
        yield number, str(act), _sentence(tokens), origin, True, False


def _sentence(tokens: list[str]) -> str:
    """Tokens had lost the capitals that start sentences."""
    text = ""
    for previous, token in zip([".", *tokens], tokens, strict=False):
        is_start = previous in ".?!" and not re.search(r"\w\.\w\.$", text)  # Not after "e.g."
        if (is_start or token.split("'")[0] == "i") and re.fullmatch(r"[\w']+", token):
            token = token[0].upper() + token[1:]
        is_joined = not text or _JOIN in (previous, token) or token in _CLOSERS
        text += ("" if is_joined else " ") + token.replace(_JOIN, "")
    return text


def _gist(wording: str) -> tuple[str, ...]:
    """A rejection was of a wording's words, and with its nouns and verbs in the plural."""
    number = {"is", "are", "s"}
    return tuple(word.removesuffix("s") for word in words(wording) if word not in number)


def _old_signature(act: Act) -> str:
    return Act("+".join(dict.fromkeys(part.type for part in act.parts)), act.slots).signature


def _split(act: Act, several: dict[str, Act]) -> Act:
    like = several.get(act.signature)
    if not like or "+" not in act.type or len(like.slots) != len(act.slots):
        return act
    return like.with_values(act.values)


def _recipe(old: _Recipe | None) -> Recipe:
    if old is None or (old.truthful and old.architecture == "tally-lstm"):  # It was the default.
        return Recipe()
    return Recipe(
        old.architecture, RecipeName.DEFAULT if old.truthful else RecipeName.PAPER, old.seed
    )
