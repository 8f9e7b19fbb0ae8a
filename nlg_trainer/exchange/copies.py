"""What may leave a project, as a model file or as another project: nothing that was taken back."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from nlg_trainer.acts.act import parse_act
from nlg_trainer.acts.pool import values_in
from nlg_trainer.acts.sentences import Origin, Sentence, Status
from nlg_trainer.acts.wordings import placeholders
from nlg_trainer.exchange import rewriting
from nlg_trainer.exchange.sheet_rows import their_cells
from nlg_trainer.formats.bots.rasa import Rasa
from nlg_trainer.formats.bundles import Bundle
from nlg_trainer.formats.source import Row, Source
from nlg_trainer.project.project import Project, Rejection
from nlg_trainer.project.records import Suggestions
from nlg_trainer.wording.phrasebook import Phrasebook

_MOST_REPEATS = 1000  # Of an act.


def can_replace(sentence: Sentence) -> bool:
    """Whether a sentence is the designer's, and any bot can say it with any values."""
    inflects = any(placeholder.form for placeholder in placeholders(sentence.wording))
    is_own = sentence.origin is Origin.TAUGHT and sentence.status.ships
    return is_own and not (sentence.reach or inflects)


def source_of(project: Project, into: Project | None) -> Source:
    """For `new --from` and `add`. A rejection goes only to a project that has its wording."""
    book, spellings, cells = Phrasebook.of(project), project.placeholders, their_cells(project)
    sentences = [s for s in book.sentences.values() if book.status(s) is not Status.REJECTED]
    bots = (rewriting.stored_bot(project, name) for name in project.bot_formats)
    acts = project.act_frequencies().items()
    return Source(
        rows=[
            Row(
                f"{project.path.name}, sentence {s.id}",
                s.act,
                s.text,
                s.origin,
                stored=s,
                name=book.names.get(s.signature, ""),
                spellings=spellings.get(s.signature, {}),
                cells=cells(s),
            )
            for s in (sentences if into else _with_promoted(sentences, project))
        ],
        held_out=project.held_out("valid") + project.held_out("test"),
        acts=[text for text, count in acts for _ in range(min(count, _MOST_REPEATS))],
        entities=[{slot: value} for slot, own in book.values.items() for value in own],
        is_corpus=project.is_corpus,
        keywords=project.keywords,
        spellings=project.spellings,
        bots={bot.NAME: type(bot)(rewriting.with_only(sentences, bot, book)) for bot in bots},
        rejections=[*_rejected_joins(book), *(book.rejections & _wordings(into))],
    )


def write_model(path: Path, project: Project, chosen: Sequence[Sentence]) -> None:
    """A model file is a project file with only these sentences: no log, and no weights."""
    book, acts = Phrasebook.of(project), [act for act, _ in project.signatures()]
    sentences = sorted((s for s in chosen if s.status.ships), key=lambda sentence: sentence.id)
    domain = rewriting.with_only(sentences, rewriting.stored_bot(project, Rasa.NAME), book)
    suggested: dict[str, Suggestions] = {}
    for line in (line for line in chosen if not line.status.ships):
        stored = suggested.get(line.signature) or Suggestions([], 0.0, 0, 0, 0, 0)
        suggested[line.signature] = replace(stored, wordings=[*stored.wordings, line.wording])
    with Project(path, create=True) as target, target.transaction():
        target.set("is_model", True)
        target.set("language", book.language)
        target.set("names", book.names)
        target.set("placeholders", project.placeholders)
        if domain.files:  # For `serve`.
            target.set_bundle(Rasa.NAME, Bundle(domain.files))
        target.add_sentences(_with_promoted(sentences, project))
        target.add_acts(acts)
        target.add_values(values_in(acts))
        target.set_suggestions(suggested)
        for rejection in _rejected_joins(book):
            target.set_rejected(rejection, True)


def _with_promoted(sentences: Sequence[Sentence], project: Project) -> list[Sentence]:
    """Where a template is left out, what replaces it defines the act in its place."""
    had = {s.signature for s in project.sentences() if s.origin is Origin.TEMPLATE}
    lost = had - {s.signature for s in sentences if s.origin is Origin.TEMPLATE}
    heirs = {s.signature: s for s in sentences if s.signature in lost and can_replace(s)}.values()
    return [
        *sentences,
        *(replace(s, origin=Origin.TEMPLATE, status=Status.TEMPLATE) for s in heirs),
    ]


def _rejected_joins(book: Phrasebook) -> list[Rejection]:
    """Without these, the copy would join the same templates again."""
    plains = ((key, book.plain(parse_act(key))) for key in {key for key, _ in book.rejections})
    return [
        (key, plain.wording)
        for key, plain in plains
        if plain and plain.templates[1:] and book.is_rejected(key, plain.wording)
        if all(book.status(template).ships for template in plain.templates)
    ]


def _wordings(project: Project | None) -> set[Rejection]:
    if not project:
        return set()
    suggested = {(key, w) for key, own in project.suggestions().items() for w in own.wordings}
    return suggested | {(s.signature, s.wording) for s in project.sentences()}
