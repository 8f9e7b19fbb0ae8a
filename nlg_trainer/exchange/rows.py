"""A source's rows as sentences of a project, and what their marks and edits do to it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from nlg_trainer.acts.act import Act, Kind, parse_act
from nlg_trainer.acts.language import ENGLISH
from nlg_trainer.acts.samples import real_values
from nlg_trainer.acts.sentences import Origin, Sentence, Status
from nlg_trainer.acts.values import doubled_numbers, find_values
from nlg_trainer.acts.wordings import words
from nlg_trainer.checks.literal import slot_problem
from nlg_trainer.checks.phrasings import narrowed
from nlg_trainer.errors import UserError
from nlg_trainer.exchange.phrasings import act_for
from nlg_trainer.formats.source import Row, Source
from nlg_trainer.project.project import Rejection
from nlg_trainer.wording.phrasebook import Phrasebook


class Problem(NamedTuple):
    message: str  # Names the row.
    blocks: bool  # Whether the row has to be mended first. Otherwise it is flagged, or left out.


class Read(NamedTuple):
    row: Row
    act: Act
    sentence: Sentence


def read_rows(
    rows: Iterable[Row], source: Source, own: Phrasebook, language: str, problems: list[Problem]
) -> Iterator[Read]:
    """A fault in the notation of acts stops an import. A row without that is just left out."""

    def refuse(row: Row, message: str) -> None:
        is_optional = row.is_by_name or bool(row.exported_as)
        problems.append(Problem(message + " The row is left out." * is_optional, not is_optional))

    parsed = []
    for row in rows:
        try:
            is_answer = row.is_by_name and row.origin is not Origin.TEMPLATE
            parsed.append(
                (row, act_for(row, own) if is_answer and own.named(row.name) else row.parsed())
            )
        except UserError as error:
            refuse(row, str(error))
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
        sentence = _sentence(row, act, language)
        is_strict = row.origin is Origin.TEMPLATE and not (source.is_corpus or row.stored)
        if is_strict and (problem := _template_problem(sentence, act)):
            refuse(row, f"{row.where}: {problem}")
        else:
            yield Read(row, act, row.stored or sentence)


def marked(read: Sequence[Read], own: Phrasebook, status: Status) -> set[Rejection]:
    """The rows' wordings, and the project's that they stand for: a row may have “an” for “a”."""
    sentences = [sentence for row, _, sentence in read if row.status is status]
    keys = {(s.signature, s.wording) for s in sentences}
    said = {(signature, words(wording)) for signature, wording in keys}
    texts = {(s.signature, s.text) for s in sentences}
    stored = {
        (s.signature, s.wording) for s in own.sentences.values() if (s.signature, s.text) in texts
    }
    return keys | stored | {key for key in own.rejections if (key[0], words(key[1])) in said}


def new_ones(
    read: Sequence[Read], existing: Iterable[Sentence], *, repeats_count: bool
) -> list[Read]:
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


def _sentence(row: Row, act: Act, language: str) -> Sentence:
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
    return sentence


def _template_problem(template: Sentence, act: Act) -> str:
    if problem := slot_problem(template.wording, act):
        return f"{problem} Mend the sentence or the act, so that the two have the same slots."
    for key in doubled_numbers(template.text, find_values(template.text, act)):
        return (
            f"The sentence has {act.values[key]} twice, so there is no telling which is `{key}`. "
            f"Write {{{key}}} where it is."
        )
    return ""
