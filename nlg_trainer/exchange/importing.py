"""Checks a source, and makes a project of it or merges it into one."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from nlg_trainer.errors import UserError
from nlg_trainer.exchange.pool import made_up_acts
from nlg_trainer.files import replacing
from nlg_trainer.formats.sheets import read_sheet
from nlg_trainer.formats.source import Row, Source
from nlg_trainer.generator.generator import Generator
from nlg_trainer.language.acts import Act, Kind, Slot, parse_act
from nlg_trainer.language.clauses import MeaningError
from nlg_trainer.language.meaning import check_placeholders, pattern_of
from nlg_trainer.language.patterns import ordinary, placeholder
from nlg_trainer.language.phrasebook import Origin, Phrasebook, Sentence
from nlg_trainer.project.project import Project
from nlg_trainer.teaching.lesson import Lesson
from nlg_trainer.teaching.publishing import publish


class Problem(NamedTuple):
    message: str  # Names the row.
    blocks: bool  # Whether the row has to be mended first. Otherwise it is kept, but flagged.


@dataclass(frozen=True)
class Preview:
    """What was understood of a source, before anything is made of it."""

    source: Source
    rows: list[Row]  # Those that can be stored. Row n is sentence n + 1 of `book`.
    book: Phrasebook
    acts: list[Act]
    problems: list[Problem]

    @property
    def types(self) -> Counter[str]:
        return Counter(parse_act(row.act).type for row in self.rows)

    @property
    def slots(self) -> dict[str, set[Kind]]:
        kinds = defaultdict(set)
        for signature in {parse_act(row.act).signature for row in self.rows}:
            for fact in signature.facts:
                kinds[fact.slot].add(fact.kind)
        return dict(sorted(kinds.items()))

    def examples(self, count: int) -> list[tuple[Act, str]]:
        generator = Generator(self.book)
        acts = list({act.signature: act for act in self.acts}.values())
        said = ((act, generator.template(act)) for act in acts[:: max(1, len(acts) // count)])
        return [(act, text) for act, text in said if text][:count]

    def require_sound(self) -> None:
        blocking = [problem.message for problem in self.problems if problem.blocks]
        if blocking:
            more = f" ({len(blocking) - 1} more rows have problems.)" if len(blocking) > 1 else ""
            raise UserError(blocking[0] + more)


def preview(source: Source, into: Project | None = None) -> Preview:
    """With `into`, only the rows that are new to that project, read beside its own."""
    rows, problems, is_corpus = [], [], bool(source.acts)
    for row in source.rows:
        try:
            act = row.parsed()
            if row.origin is Origin.TEMPLATE and not is_corpus:
                check_placeholders(pattern_of(row.text, act), act.signature)
            rows.append(row)
        except UserError as error:
            problems.append(Problem(str(error), blocks=True))
        except MeaningError as error:
            advice = "Mend the sentence or the act, so that the two have the same slots."
            problems.append(Problem(f"{row.where}: The sentence {error}. {advice}", blocks=True))
    rows = rows if is_corpus else list(_without_repeated_templates(rows))
    existing = into.sentences() if into else []
    if into:
        rows = new_rows(rows, into.query("SELECT act, text FROM sentences"))
    sentences = [_sentence(row, number) for number, row in enumerate(rows, 1)]
    acts = [parse_act(act) for act in source.acts] if not any(p.blocks for p in problems) else []
    values = _values([*acts, *(parse_act(row.act) for row in rows)], source.entities, into)
    known = [sentence._replace(id=-sentence.id) for sentence in existing]
    book = Phrasebook().updated(
        known + sentences, values, (into.keywords if into else {}) | source.keywords
    )
    problems += [
        Problem(f"{rows[i - 1].where}: {flag}", False) for i, flag in book.flags.items() if i > 0
    ]
    problems += [Problem(note, False) for note in source.notes]
    is_wanted = not is_corpus and (rows or source.entities)
    acts += (
        made_up_acts([parse_act(s.act) for s in known + sentences], source.entities, values, book)
        if is_wanted
        else []
    )
    return Preview(source, rows, book, acts, problems)


def create(path: Path, found: Preview, *, overwrite: bool = False) -> None:
    """The project appears whole or not at all."""
    found.require_sound()
    if overwrite and path.exists():
        require_closed(path)
    with (
        replacing(path, overwrite=overwrite) as scratch,
        Project(scratch, create=True) as project,
        project.transaction(),
    ):
        merge(project, found)
        publish(project, Generator(found.book))


def merge(project: Project, found: Preview) -> None:
    """The generator learns of the new rows at its next update."""
    found.require_sound()
    source = found.source
    with project.transaction():
        project.add_sentences(map(_sentence, found.rows))
        project.add_acts(found.acts)
        project.add_values(
            Act("", tuple(Slot.of(*p) for p in entity.items())) for entity in source.entities
        )
        held = Counter(project.held_out("valid") + project.held_out("test"))
        project.add_held_out(row for row in source.held_out if not held[row])
        project.set("keywords", project.keywords | source.keywords)
        project.set("spellings", project.spellings | source.spellings)
        project.set("documents", project.documents | source.documents)
        for key in source.rejections:
            project.set_rejected(key, True)


def add_acts_for(project: Project, sentence: Sentence) -> None:
    """See that the loop has acts to ask about for a sentence that was added by hand."""
    act = parse_act(sentence.act)
    if not project.acts_with(str(act.signature), limit=1):
        book = Phrasebook().updated([sentence], {}, {})
        project.add_acts(made_up_acts([act], [], project.values(), book))


def teach_sheet(project: Project, path: Path) -> tuple[dict[int, str], int]:
    """Log a sheet's rows as typed phrasings.

    Returns each new sentence's row, and how many were repeats.
    """
    rows = read_sheet(path, Origin.TAUGHT).rows
    for row in rows:
        row.parsed()
    fresh = new_rows(
        rows, ((s.act, s.text) for s in project.sentences() if s.origin is Origin.TAUGHT)
    )
    lesson = Lesson(project, Generator.of(project, with_model=False), project.versions.current().id)
    turns = lesson.teach([Sentence(row.act, row.text) for row in fresh])
    places = {turn.sentence or 0: row.where for turn, row in zip(turns, fresh, strict=True)}
    return places, len(rows) - len(fresh)


def require_closed(path: Path) -> None:
    """Refuse to replace a project that is being worked on."""
    try:
        Project(path).close()
    except UserError:
        return  # Not a project, or a damaged one: replacing it is what was asked for.
    Project.for_changes(path).close()


def new_rows(rows: Sequence[Row], existing: Iterable[tuple[str, str]]) -> list[Row]:
    """Those beyond what is there. Repeats count: they tell how often a thing is said."""
    spare, fresh = Counter(_key(act, text) for act, text in existing), []
    for row in rows:
        key = _key(row.act, row.text)
        spare[key] -= 1
        fresh += [row] if spare[key] < 0 else []
    return fresh


def _key(act: str, text: str) -> tuple[object, ...]:
    parsed = parse_act(act)
    return parsed.type, *sorted(parsed.slots), ordinary(text)


def _without_repeated_templates(rows: Iterable[Row]) -> Iterator[Row]:
    seen = set()
    for row in rows:
        if row.origin is not Origin.TEMPLATE or (row.act, row.text) not in seen:
            yield row
        if row.origin is Origin.TEMPLATE:
            seen.add((row.act, row.text))


def _sentence(row: Row, number: int = 0) -> Sentence:
    return Sentence(row.act, row.text, row.origin, number, row.vouched)


def _values(
    acts: Iterable[Act], entities: list[dict[str, str]], project: Project | None
) -> dict[str, list[str]]:
    slots = [slot for act in acts for slot in act.slots]
    slots += [Slot.of(*pair) for entity in entities for pair in entity.items()]
    values = defaultdict(list, project.values() if project else {})
    for slot in dict.fromkeys(slots):
        if slot.value and not placeholder(slot.value):
            values[slot.name].append(slot.value)
    return dict(values)
