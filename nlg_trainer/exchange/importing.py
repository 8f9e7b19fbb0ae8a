"""Checks a source, and makes a project of it or merges it into one."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from nlg_trainer.acts.act import Act, Kind, parse_act
from nlg_trainer.acts.language import ENGLISH, language_of
from nlg_trainer.acts.samples import real_values
from nlg_trainer.acts.sentences import Origin, Sentence, Status
from nlg_trainer.acts.values import doubled_numbers, find_values
from nlg_trainer.acts.wordings import words
from nlg_trainer.checks.literal import LiteralChecks, slot_problem
from nlg_trainer.checks.phrasings import literally_checked, narrowed, vouched_for
from nlg_trainer.errors import UserError
from nlg_trainer.exchange.phrasings import act_for
from nlg_trainer.files import replacing
from nlg_trainer.formats.source import Row, Source
from nlg_trainer.project.lock import sole_writer
from nlg_trainer.project.project import Project, Rejection
from nlg_trainer.project.records import Version
from nlg_trainer.teaching.pool import made_up_acts, values_in
from nlg_trainer.wording.generator import Generator
from nlg_trainer.wording.phrasebook import Phrasebook


class Problem(NamedTuple):
    message: str  # Names the row.
    blocks: bool  # Whether the row has to be mended first. Otherwise it is kept, but flagged.


@dataclass(frozen=True)
class Preview:
    """What was understood of a source, before anything is made of it."""

    source: Source
    sentences: list[Sentence]  # The new ones that can be stored.
    overruled: list[Sentence]  # The project's flagged ones that the source marks as approved.
    rejections: list[Rejection]
    lifted: list[Rejection]  # Rejected in the project, and marked as approved in the source.
    book: Phrasebook  # With the project's own sentences too.
    acts: list[Act]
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


class _Read(NamedTuple):
    row: Row
    act: Act
    sentence: Sentence


def preview(source: Source, into: Project | None = None) -> Preview:
    """With `into`, only the rows that are new to that project, read beside its own."""
    own = Phrasebook.of(into) if into else Phrasebook()
    language = source.language or (
        own.language if into else language_of(r.text for r in source.rows)
    )
    problems = list[Problem]()
    read = list(_read_rows(source, own, language, problems))
    rejections, approved = (_marked(read, own, s) for s in (Status.REJECTED, Status.APPROVED))
    unapproved = (Status.SUGGESTED, Status.PLAIN, Status.REJECTED)
    notes = [*source.notes, *_passed_over(read)]
    read = [one for one in read if one.row.status not in unapproved]
    existing = [*own.sentences.values(), *(into.sentences(deleted=True) if into else ())]
    read = _new_ones(read, existing, repeats_count=bool(source.acts))

    values = {slot: list(known) for slot, known in own.values.items()}
    for slot, new in values_in((act for _, act, _ in read), source.entities).items():
        values[slot] = list(dict.fromkeys([*values.get(slot, ()), *new]))
    first = 1 + max((sentence.id for sentence in existing), default=0)
    book = Phrasebook(own.sentences.values(), values, language)
    names = {act.signature: row.name or row.response for row, act, _ in reversed(read)}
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
    flagged = (s for s in own.sentences.values() if s.status is Status.FLAGGED)
    return Preview(
        source,
        [sentences[i] for i in sorted(sentences)],
        [s for s in flagged if (s.signature, s.wording) in approved],
        [*source.rejections, *rejections],
        list(own.rejections & approved),
        book,
        [] if any(p.blocks for p in problems) else _acts_to_ask(source, read, book, into),
        problems,
    )


def _marked(read: Sequence[_Read], own: Phrasebook, status: Status) -> set[Rejection]:
    """The rows' wordings, and the project's that they stand for: a row may have “an” for “a”."""
    marked = {(s.signature, s.wording) for row, _, s in read if row.status is status}
    said = {(signature, words(wording)) for signature, wording in marked}
    texts = {(s.signature, s.text) for row, _, s in read if row.status is status}
    stored = {
        (s.signature, s.wording) for s in own.sentences.values() if (s.signature, s.text) in texts
    }
    return marked | stored | {key for key in own.rejections if (key[0], words(key[1])) in said}


def _read_rows(
    source: Source, own: Phrasebook, language: str, problems: list[Problem]
) -> Iterator[_Read]:
    parsed = []
    for row in source.rows:
        try:
            is_answer = row.response and row.origin is not Origin.TEMPLATE
            parsed.append(
                (
                    row,
                    act_for(row, own)
                    if is_answer and own.acts_of_type(row.parsed().type)
                    else row.parsed(),
                )
            )
        except UserError as error:
            problems.append(Problem(str(error), blocks=True))
    # A slot that has text in other rows takes `carrier='NO'` as text, if the sentence says “NO”.
    acts = [*(act for _, act in parsed), *(parse_act(s.act) for s in own.sentences.values())]
    texts = {fact for act in acts for fact in act.facts if fact.kind is Kind.TEXT}
    defined = {act.signature for row, act in parsed if row.origin is Origin.TEMPLATE}
    for row, given in parsed:
        if row.is_copy and given.signature not in defined and not own.plain(given):
            row = row._replace(origin=Origin.TEMPLATE)  # Approved copy is all that defines its act.
            defined.add(given.signature)
        act = given if source.is_corpus else given.read_as_text(texts)
        if act is not given and not all(
            v in row.text for v in {*act.values.values()} - {*given.values.values()}
        ):
            act = given
        sentence = Sentence.of(act, row.text, row.origin, is_english=language == ENGLISH)
        if row.status is Status.APPROVED and row.origin is not Origin.TEMPLATE:
            sentence = replace(sentence, status=Status.APPROVED, is_settled=not real_values(act))
        elif row.status is Status.FLAGGED:
            reason = "The sheet marks the sentence as flagged."
            sentence = replace(sentence, status=Status.FLAGGED, reason=reason, is_settled=True)
        if row.reach and (values := real_values(act)):
            named = {key: v for key, v in values.items() if f"; {key}=" in f"; {row.reach}"}
            if (reach := named or values) != sentence.reach:
                sentence = narrowed(sentence, reach)
        is_strict = row.origin is Origin.TEMPLATE and not (source.is_corpus or row.stored)
        if is_strict and (problem := _template_problem(sentence, act)):
            problems.append(Problem(f"{row.where}: {problem}", blocks=True))
        else:
            yield _Read(row, act, row.stored or sentence)


def _template_problem(template: Sentence, act: Act) -> str:
    if problem := slot_problem(template.wording, act):
        return f"{problem} Mend the sentence or the act, so that the two have the same slots."
    for key in doubled_numbers(template.text, find_values(template.text, act)):
        return (
            f"The sentence has {act.values[key]} twice, so there is no telling which is `{key}`. "
            f"Write {{{key}}} where it is."
        )
    return ""


def _passed_over(read: Sequence[_Read]) -> list[str]:
    rows = [row for row, _, _ in read if row.status is Status.SUGGESTED]
    advice = "Rows marked as suggested were passed over. Mark one as approved to use it."
    return (
        [f"{rows[0].where}{f' and {len(rows) - 1:,} more' * (len(rows) > 1)}: {advice}"]
        if rows
        else []
    )


def _new_ones(
    read: Sequence[_Read], existing: Iterable[Sentence], *, repeats_count: bool
) -> list[_Read]:
    """Those beyond what is there. In a corpus, repeats tell how often a thing is said."""
    spare, seen, fresh = Counter(_key(sentence) for sentence in existing), set(), []
    for one in read:
        key = _key(one.sentence)
        if repeats_count or key not in seen:
            spare[key] -= 1
            fresh += [one] if spare[key] < 0 else []
        seen.add(key)
    return fresh


def _key(sentence: Sentence) -> tuple[object, ...]:
    return sentence.signature, sentence.wording, *sorted(parse_act(sentence.act).values.items())


def _acts_to_ask(
    source: Source, read: Sequence[_Read], book: Phrasebook, into: Project | None
) -> list[Act]:
    if source.acts:
        return [parse_act(act) for act in source.acts]
    if not (read or source.entities):
        return []
    # A named response is said as a whole, so its variants are not put together.
    combinable = [act for row, act, _ in read if row.origin is Origin.TEMPLATE]
    earlier = [act for act, _ in into.signatures()] if into and not into.documents else []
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
        for old in found.overruled:
            if not slot_problem(old.wording, parse_act(old.act)):
                project.set_standing(old, replace(vouched_for(old), status=Status.APPROVED))
        project.add_acts(found.acts)
        project.add_values(found.book.values)
        held = Counter(project.held_out("valid") + project.held_out("test"))
        project.add_held_out(row for row in source.held_out if not held[row])
        project.set("names", found.book.names)
        project.set("language", found.book.language)
        project.set("is_corpus", project.is_corpus or source.is_corpus)
        project.set("keywords", project.keywords | source.keywords)
        project.set("spellings", project.spellings | source.spellings)
        project.set("documents", project.documents | source.documents)
        for rejection in found.rejections:
            project.set_rejected(rejection, True)
        for rejection in found.lifted:
            project.set_rejected(rejection, False)


def require_closed(path: Path) -> None:
    """Refuse to replace a project that is being worked on."""
    try:
        Project(path).close()
    except UserError:
        return  # Not a project, or a damaged one: replacing it is what was asked for.
    with sole_writer(path):
        pass
