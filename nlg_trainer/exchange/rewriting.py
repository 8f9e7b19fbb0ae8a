"""Works out what has to change in a bot's own files, for them to hold a project's wordings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from nlg_trainer.acts import english
from nlg_trainer.acts.act import Act, Kind, parse_act
from nlg_trainer.acts.sentences import Origin, Sentence
from nlg_trainer.acts.wordings import PLACEHOLDER, parse_placeholder
from nlg_trainer.formats.bots.bot import (
    TAKEN_BACK,
    VARIANT_PREFIX,
    Addition,
    Bot,
    Rewrite,
    Text,
    Variant,
)
from nlg_trainer.formats.bots.known import format_named
from nlg_trainer.formats.bundles import Bundle
from nlg_trainer.formats.spellings import Spellings
from nlg_trainer.project.project import Project
from nlg_trainer.wording.phrasebook import Phrasebook


class Change(NamedTuple):
    """For the designer to look over."""

    response: str
    before: str  # Empty for a new variant.
    after: str  # Empty for one that goes.
    line: Sentence | None  # What `after` is.


class Plan(NamedTuple):
    rewrites: list[Rewrite]
    additions: list[Addition]
    changes: list[Change]
    left_out: list[Sentence]  # The format can't hold them.


class TextIndex:
    """Which of a bot's texts go with which of a project's acts."""

    def __init__(self, bot: Bot, book: Phrasebook) -> None:
        self.known = {(s.signature, s.wording) for s in book.sentences.values()} | book.deleted
        self.signatures = {text.place: self._signature(text) for text in bot.texts}
        self._texts = defaultdict[object, list[Text]](list)
        for text in bot.texts:
            self._texts[self.signatures[text.place]].append(text)
            self._texts[_circumstances(text.act)].append(text)

    def of(self, act: Act) -> list[Text]:
        """Its own texts; or, as after an edit that added a slot, those for its circumstances."""
        return self._texts.get(act.signature) or self._texts.get(_circumstances(act), [])

    def is_left_out(self, text: Text, kept: set[tuple[str, str]]) -> bool:
        """A text that the project never took in is not the project's to remove."""
        key = self.signatures[text.place], text.wording
        return text.wording.startswith(TAKEN_BACK) or (key in self.known and key not in kept)

    def _signature(self, text: Text) -> str:
        """A project of an earlier format has one for texts that are now told apart."""
        act = text.act
        merged = Act(act.type, tuple(s for s in act.slots if not s.name.startswith(VARIANT_PREFIX)))
        known = (one for one in (act, merged) if (one.signature, text.wording) in self.known)
        return next(known, act).signature


def stored_bot(project: Project, name: str) -> Bot:
    """With no files, if the project has none of that format."""
    return format_named(name)(project.bundle(name))


def plan(bot: Bot, project: Project, lines: Sequence[Sentence]) -> Plan:
    """A new wording goes after the texts that it rewrites, or in the place of one that goes."""
    book, found, spellings = Phrasebook.of(project), Plan([], [], [], []), project.placeholders
    index, new = TextIndex(bot, book), {}
    there = {(index.signatures[text.place], text.wording) for text in bot.texts}
    for line in {s.identity: s for s in lines if (s.signature, s.wording) not in there}.values():
        act, variant = parse_act(line.act), _variant(line, book)
        texts = index.of(act)
        if variant and (bot.can_hold(variant, texts[0]) if texts else bot.HAS_CONDITIONS):
            new[line.signature, line.wording, *line.reach.values()] = line, variant, texts
        else:
            found.left_out.append(line)
    # An original stays if what should replace it can't be written.
    unwritten = {line.signature for line in found.left_out} - {key[0] for key in new}
    originals = (s for key in unwritten for s in book.shipping(key, Origin.TEMPLATE))
    kept = {(s.signature, s.wording) for s in (*lines, *originals)}
    gone = {text.place for text in bot.texts if index.is_left_out(text, kept)}
    added = defaultdict[object, list[tuple[Sentence, Variant]]](list)
    for line, variant, texts in sorted(new.values(), key=lambda one: bool(one[1].reach)):
        if not texts:
            name, theirs = book.names.get(line.signature, ""), spellings.get(line.signature, {})
            found.additions.append(Addition(name, act := parse_act(line.act), variant, theirs))
            found.changes.append(Change(book.name(act), "", line.wording, line))
            continue
        free = [text for text in texts if text.place in gone and text.place not in added]
        home = max(free, key=lambda t: fuzz.ratio(t.wording, line.wording), default=texts[-1])
        added[home.place].append((line, variant))
    for text in (text for text in bot.texts if text.place in gone or text.place in added):
        own = added.get(text.place, [])
        found.rewrites.append(Rewrite(text, text.place not in gone, [v for _, v in own]))
        found.changes.extend(_changes(bot, found.rewrites[-1], [line for line, _ in own]))
    return found


def with_only(sentences: Iterable[Sentence], bot: Bot, book: Phrasebook) -> Bundle:
    """For a copy of a project. Each text that is left out keeps its place, for its heirs."""
    index, kept = TextIndex(bot, book), {(s.signature, s.wording) for s in sentences}
    return bot.rewritten(
        [
            Rewrite(
                text, False, [Variant(" ".join([TAKEN_BACK, *_placeholders_for(text.spellings)]))]
            )
            for text in bot.texts
            if index.is_left_out(text, kept)
        ]
    )


def _changes(bot: Bot, rewrite: Rewrite, lines: Sequence[Sentence]) -> Iterator[Change]:
    text, before = rewrite.text, "" if rewrite.stays else rewrite.text.written.strip()
    for line, variant in zip(lines, rewrite.added, strict=True):
        yield Change(text.response, before, bot.written(variant.wording, text), line)
        before = ""
    if before:
        yield Change(text.response, before, "", None)


def _variant(line: Sentence, book: Phrasebook) -> Variant | None:
    """A bot only pastes values in, so a wording can inflect one only if it never varies."""
    wording = line.wording
    for found in PLACEHOLDER.finditer(line.wording):
        if (placeholder := parse_placeholder(found[0])) and placeholder.form:
            known = book.values.get(placeholder.slot, ())
            known = [line.reach[placeholder.key]] if placeholder.key in line.reach else known
            if len(known) != 1 or not (value := english.inflected(known[0], placeholder.form)):
                return None
            wording = wording.replace(found[0], value)
    return Variant(wording, line.reach)


def _placeholders_for(spellings: Spellings) -> list[str]:
    return [f"{{{key}}}" for key in spellings]


def _circumstances(act: Act) -> tuple[object, ...]:
    return act.type, *(fact for fact in act.facts if fact.kind is not Kind.TEXT)
