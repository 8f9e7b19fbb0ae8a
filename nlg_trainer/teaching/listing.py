"""Every response with all its wordings, to be searched and filtered."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import NamedTuple

from nlg_trainer.acts.act import Act, parse_act
from nlg_trainer.acts.sentences import Origin, Sentence, Status
from nlg_trainer.acts.wordings import fold
from nlg_trainer.teaching.lesson import Lesson


class Listed(NamedTuple):
    sentence: Sentence  # A suggestion has no id.
    status: Status

    @property
    def text(self) -> str:
        """With placeholders, unless the sentence is only for its own values."""
        sentence = self.sentence
        return (
            sentence.text if sentence.reach or self.status is Status.FLAGGED else sentence.wording
        )


class Response(NamedTuple):
    name: str
    act: Act  # With sample values.
    wordings: list[Listed]  # The originals, the designer's own, the suggested, the rejected.
    is_done: bool
    searchable: str


class View(StrEnum):
    ALL = "All responses"
    WAITING = "Not yet in your voice"
    DONE = "In your voice"
    SUGGESTED = "With suggestions"
    DOUBTED = "Flagged or doubted"
    REJECTED = "With rejected wordings"


_SHOWS: dict[View, Callable[[Response], bool]] = {
    View.ALL: lambda _: True,
    View.WAITING: lambda response: not response.is_done,
    View.DONE: lambda response: response.is_done,
    View.SUGGESTED: lambda r: any(one.status is Status.SUGGESTED for one in r.wordings),
    View.DOUBTED: lambda r: any(one.sentence.reason for one in r.wordings),
    View.REJECTED: lambda r: any(one.status is Status.REJECTED for one in r.wordings),
}


def listed(lesson: Lesson) -> list[Response]:
    """In the file's order. An act that was put together needs a wording to be there."""
    book, stored = lesson.book, defaultdict[str, dict[object, Listed]](dict)
    for sentence in book.sentences.values():
        stored[sentence.signature][sentence.identity] = Listed(sentence, book.status(sentence))
    rejected = defaultdict(list)
    for signature, wording in sorted(book.rejections):
        rejected[signature].append(wording)
    examples = {act.signature: act for act in lesson.agenda.examples}
    found = []
    for signature, own in stored.items():
        wordings = sorted(own.values(), key=lambda one: one.sentence.origin is not Origin.TEMPLATE)
        act = examples.get(signature) or parse_act(wordings[0].sentence.act)
        known = {one.sentence.wording for one in wordings}
        for status, more in (
            (Status.SUGGESTED, lesson.responses.suggested(signature)),
            (Status.REJECTED, rejected[signature]),
        ):
            wordings += [Listed(lesson.approved(act, w), status) for w in more if w not in known]
        name, is_done = book.name(act), bool(lesson.responses.voiced(signature))
        searchable = fold(" ".join([name, signature, *(one.text for one in wordings)]))
        found.append(Response(name, act, wordings, is_done, searchable))
    return found


def matching(responses: Iterable[Response], search: str, view: View = View.ALL) -> list[Response]:
    """Those of a view that hold every word of a search."""
    found = list(filter(_SHOWS[view], responses))
    for word in fold(search).split():
        found = [response for response in found if word in response.searchable]
    return found
