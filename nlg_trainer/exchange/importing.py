"""Checks a source, and makes a project of it or merges it into one."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from nlg_trainer.acts.act import Act, Kind, parse_act
from nlg_trainer.acts.language import language_of
from nlg_trainer.acts.pool import made_up_acts, values_in
from nlg_trainer.acts.sentences import Origin, Sentence, Status
from nlg_trainer.checks.literal import LiteralChecks, slot_problem
from nlg_trainer.checks.phrasings import literally_checked, vouched_for
from nlg_trainer.errors import UserError
from nlg_trainer.exchange import reimporting, rows
from nlg_trainer.exchange.rows import Problem, Read
from nlg_trainer.files import replacing
from nlg_trainer.formats.source import Source
from nlg_trainer.project.lock import sole_writer
from nlg_trainer.project.project import Project, Rejection
from nlg_trainer.project.records import Version
from nlg_trainer.wording.generator import Generator
from nlg_trainer.wording.phrasebook import Phrasebook


@dataclass(frozen=True)
class Preview:
    """What was understood of a source, before anything is made of it."""

    source: Source
    sentences: list[Sentence]  # The new ones that can be stored.
    changed: list[Sentence]  # The project's own, with another standing.
    edited: list[int]  # The ids of the project's that the source has replaced or removed.
    edits: dict[str, str]  # As `Project.edits`.
    rejections: list[Rejection]
    lifted: list[Rejection]  # Rejected in the project, and marked as approved in the source.
    book: Phrasebook  # With the project's own sentences too.
    acts: list[Act]
    read: list[Read]  # Every row that could be.
    problems: list[Problem]

    @property
    def types(self) -> Counter[str]:
        return Counter(parse_act(sentence.act).type for sentence in self.sentences)

    @property
    def slots(self) -> dict[str, set[Kind]]:
        kinds = defaultdict(set)
        for act in {sentence.signature: sentence.act for sentence in self.sentences}.values():
            for fact in parse_act(act).facts:
                kinds[fact.slot].add(fact.kind)
        return dict(sorted(kinds.items()))

    @property
    def flagged(self) -> int:
        return sum(sentence.status is Status.FLAGGED for sentence in self.sentences)

    def examples(self, count: int) -> list[tuple[Act, str]]:
        generator = Generator(self.book)
        acts = list({act.signature: act for act in self.acts}.values())
        said = ((act, generator.plain(act)) for act in acts[:: max(1, len(acts) // count)])
        return [(act, text) for act, text in said if text][:count]

    def require_sound(self) -> None:
        blocking = [problem.message for problem in self.problems if problem.blocks]
        if blocking:
            more = f" ({len(blocking) - 1} more rows have problems.)" if len(blocking) > 1 else ""
            raise UserError(blocking[0] + more)


def preview(source: Source, into: Project | None = None) -> Preview:
    """With `into`, only the rows that are new to that project, read beside its own."""
    own = Phrasebook.of(into) if into else Phrasebook()
    language = source.language or (
        own.language if into else language_of(r.text for r in source.rows)
    )
    problems = list[Problem]()
    returned = reimporting.ReturnedSheet(into, own)
    every = list(rows.read_rows(returned.to_read(source.rows), source, own, language, problems))
    problems = (
        problems if every or into else [problem._replace(blocks=True) for problem in problems]
    )
    rejected, approved = (rows.marked(every, own, s) for s in (Status.REJECTED, Status.APPROVED))
    unapproved = (Status.SUGGESTED, Status.PLAIN, Status.REJECTED)
    notes = [*source.notes, *_passed_over(every)]
    read = [one for one in every if one.row.status not in unapproved]
    existing = [*own.sentences.values(), *(into.sentences(deleted=True) if into else ())]
    wanted = {s.fingerprint for row, _, s in read if returned.is_new_edit(row, s)}
    there = [s for s in existing if not (wanted and s.fingerprint in wanted)]
    read = rows.new_ones(read, there, repeats_count=bool(source.acts))
    if source.bots:  # Our own export has the designer's wordings as originals.
        voiced = {(s.signature, s.wording) for s in existing if s.origin is Origin.TAUGHT}
        read = [r for r in read if (r.sentence.signature, r.sentence.wording) not in voiced]
    retired, orphans = reimporting.outdated(source, into, own) if into else ([], [])

    values = {slot: list(known) for slot, known in own.values.items()}
    for slot, new in values_in((act for _, act, _ in read), source.entities).items():
        values[slot] = list(dict.fromkeys([*values.get(slot, ()), *new]))
    first = 1 + max((sentence.id for sentence in existing), default=0)
    book = Phrasebook(own.sentences.values(), values, language)
    names = {act.signature: row.name for row, act, _ in reversed(read)}
    book.names = {key: name for key, name in names.items() if name} | dict(own.names)
    book.samples = own.samples
    checks, sentences = LiteralChecks(book), dict[int, Sentence]()
    # Templates first, as the other sentences are checked against them.
    for i in sorted(range(len(read)), key=lambda i: read[i].row.origin is not Origin.TEMPLATE):
        row, _, sentence = read[i]
        sentence = row.stored or literally_checked(sentence, checks)
        book.put(sentences.setdefault(i, replace(sentence, id=first + i)))
    problems += [
        Problem(f"{read[i].row.where}: {sentences[i].reason}", False)
        for i in sorted(sentences)
        if sentences[i].status is Status.FLAGGED
    ]
    problems += [Problem(note, False) for note in notes]
    problems += [Problem(f"Flagged: “{s.text}” {s.reason}", False) for s in orphans]
    flagged = (s for s in own.sentences.values() if s.status is Status.FLAGGED)
    return Preview(
        source,
        [sentences[i] for i in sorted(sentences)],
        [*orphans, *(_overruled(s) for s in flagged if (s.signature, s.wording) in approved)],
        [*retired, *returned.replaced((read[i].row, new) for i, new in sentences.items())],
        returned.edits,
        [*source.rejections, *returned.rejections, *rejected],
        list(own.rejections & approved),
        book,
        [] if any(p.blocks for p in problems) else _acts_to_ask(source, read, book, into),
        every,
        problems,
    )


def _overruled(flagged: Sentence) -> Sentence:
    if slot_problem(flagged.wording, parse_act(flagged.act)):
        return flagged
    return replace(vouched_for(flagged), status=Status.APPROVED)


def _passed_over(read: Sequence[Read]) -> list[str]:
    places = [row.where for row, _, _ in read if row.status is Status.SUGGESTED]
    advice = "Rows marked as suggested were passed over. Mark one as approved to use it."
    more = f" and {len(places) - 1:,} more" * (len(places) > 1)
    return [f"{where}{more}: {advice}" for where in places[:1]]


def _acts_to_ask(
    source: Source, read: Sequence[Read], book: Phrasebook, into: Project | None
) -> list[Act]:
    if source.acts:
        return [parse_act(act) for act in source.acts]
    if not (read or source.entities):
        return []
    # A named response is said as a whole, so its variants are not put together.
    combinable = [act for row, act, _ in read if row.origin is Origin.TEMPLATE]
    earlier = [act for act, _ in into.signatures()] if into and not into.bot_formats else []
    combinable += [act for act in earlier if book.shipping(act.signature, Origin.TEMPLATE)]
    given = [parse_act(sentence.act) for sentence in book.sentences.values()]
    unnamed = [act for act in combinable if act.signature not in book.names]
    return made_up_acts(given, source.entities, {**book.samples, **book.values}, unnamed)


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
        project.versions.add(Version(revision=project.revision))


def merge(project: Project, found: Preview) -> None:
    """The writer learns of the new rows at its next fine-tune."""
    found.require_sound()
    source = found.source
    with project.transaction():
        project.add_sentences(found.sentences)
        project.set_deleted(found.edited, True)
        project.set("edits", found.edits)
        for new in found.changed:
            project.set_standing(found.book.sentences[new.id], new)
        project.add_acts(found.acts)
        project.add_values(found.book.values)
        stored = {*project.held_out("valid"), *project.held_out("test")}
        project.add_held_out(row for row in source.held_out if row not in stored)
        project.set("names", found.book.names)
        project.set("language", found.book.language)
        project.set("is_corpus", project.is_corpus or source.is_corpus)
        project.set("keywords", project.keywords | source.keywords)
        project.set("spellings", project.spellings | source.spellings)
        _keep_as_written(project, found.read)
        for name, bot in source.bots.items():
            project.set_bundle(name, bot.bundle)
        for rejection in found.rejections:
            project.set_rejected(rejection, True)
        for rejection in found.lifted:
            project.set_rejected(rejection, False)


def _keep_as_written(project: Project, read: Sequence[Read]) -> None:
    """For exports: how placeholders were spelt, and the rows' other columns."""
    spellings, cells = project.placeholders, project.cells
    for row, _, sentence in read:
        if row.spellings:
            spellings[sentence.signature] = {
                **row.spellings,
                **spellings.get(sentence.signature, {}),
            }
        if row.cells:
            cells[sentence.fingerprint] = dict(row.cells)
    project.set("placeholders", spellings)
    project.set("cells", cells)


def require_other(path: Path, sources: Sequence[Path]) -> None:
    if any(path.exists() and source.exists() and path.samefile(source) for source in sources):
        raise UserError(f"{path} is what the project would be made from. Choose another name.")


def require_closed(path: Path) -> None:
    """Refuse to replace a project that is being worked on."""
    try:
        Project(path).close()
    except UserError:
        return  # Not a project, or a damaged one: replacing it is what was asked for.
    with sole_writer(path):
        pass
