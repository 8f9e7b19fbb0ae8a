"""Chooses among a project's stored wordings, and fills in the values. It needs no model."""

import math
import random
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice, pairwise
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from nlg_trainer.acts.act import Act
from nlg_trainer.acts.sentences import Origin, Sentence, Status
from nlg_trainer.acts.wordings import fold, readout, words
from nlg_trainer.errors import UserError
from nlg_trainer.project.project import Project
from nlg_trainer.wording.phrasebook import Phrasebook

MAX_TOP = 100
_VARIED_AMONG = 24
_COMPARED = 40  # The latest of a response's wordings, of which the most typical is said first.
_REMEMBERED_REPLIES = 10_000

Choice = tuple[str, Status]


class Utterance(NamedTuple):
    text: str
    wording: str
    status: Status


class Generator:
    """Says dialog acts. Safe to share between threads.

    >>> Generator.load("campsites.nlg").generate("inform(name='Otter Bend';dogs=no)")
    ["Otter Bend doesn't take dogs, I'm afraid."]
    """

    def __init__(self, book: Phrasebook, *, suggestions: bool = False) -> None:
        self.book, self._suggestions = book, suggestions
        self._last: dict[str, str] = {}

    @classmethod
    def load(
        cls, path: str | PathLike[str], device: str = "auto", *, suggestions: bool = False
    ) -> "Generator":
        """Load a project, or a model written by `export --format model`.

        It says only what the designer wrote or approved, unless `suggestions` is set. `device`
        makes no difference, as no network is run.
        """
        with Project(Path(path)) as project:
            return cls(Phrasebook.of(project), suggestions=suggestions)

    def generate(self, act: str | Act, top: int = 1, variety: float = 0.0) -> list[str]:
        """Up to `top` different utterances, best first.

        With `variety` above 0 (up to 1), those after the first differ more from each other.
        Raises UserError if the act can't be read, or the project has no way to say it.
        """
        return [utterance.text for utterance in self.utterances(self.book.read(act), top, variety)]

    def generate_many(
        self, acts: Iterable[str | Act], top: int = 1, variety: float = 0.0
    ) -> list[list[str]]:
        return [self.generate(act, top, variety) for act in acts]

    def reply(self, act: str | Act, variety: float = 0.0) -> str:
        """One utterance. With `variety`, one of the best few, and not the last one given."""
        return self.choose(self.book.read(act), variety).text

    def choose(self, act: Act, variety: float) -> Utterance:
        choices = self.utterances(
            act, 1 + math.ceil(4 * variety) if 0 < variety <= 1 else 1, variety
        )
        last = self._last.get(act.signature)
        chosen = random.choice([c for c in choices if c.wording != last] or choices)
        if len(self._last) > _REMEMBERED_REPLIES:
            self._last = {}
        self._last[act.signature] = chosen.wording
        return chosen

    def utterances(self, act: Act, top: int = 1, variety: float = 0.0) -> list[Utterance]:
        if not (1 <= top <= MAX_TOP and 0 <= variety <= 1):
            raise UserError(f"`top` goes from 1 to {MAX_TOP}, and `variety` from 0 to 1.")
        self.book.require_known(act)
        count = max(top, _VARIED_AMONG) if variety and top > 1 else top
        if found := list(islice(self._filled(act, self._choices(act)), count)):
            return _mmr_reranked(found, variety, top) if variety else found
        if any(signature == act.signature for signature, _ in self.book.rejections):
            raise UserError(f"Every wording for {act.signature} is rejected. Teach a new one.")
        raise UserError(
            f"No template or approved wording says {act.signature}. Add one, or teach it."
        )

    def shown(self, act: Act, top: int = 1, variety: float = 0.0) -> list[Utterance]:
        """For the designer, who gets the act itself where the project has no wording for it."""
        self.book.require_known(act)
        if act.slots and not any(self._filled(act, self._choices(act))):
            return list(self._filled(act, [(readout(act), Status.SUGGESTED)]))
        return self.utterances(act, top, variety)

    def plain(self, act: Act) -> str:
        """What the project would have said before any teaching; empty if it could not."""
        plain = self.book.plain(act)
        return (plain and self.book.fill(plain.wording, act.values)) or ""

    def original(self, act: Act) -> Utterance | None:
        """Its first template that may still be said."""
        return next(self._filled(act, self._originals(act)), None)

    def suggestions_needed(self, acts: Iterable[Act], top: int) -> dict[Act, int]:
        """How many suggestions would be among the first `top` utterances, for each signature."""
        found: dict[str, tuple[Act, int]] = {}
        for act in dict.fromkeys(acts):
            ahead = self._filled(act, self._ahead_of_suggestions(act))
            room = top - len(list(islice(ahead, top))) if act.slots or self._has_any(act) else 0
            if room > found.get(act.signature, (act, 0))[1]:
                found[act.signature] = act, room
        return dict(found.values())

    def _has_any(self, act: Act) -> bool:
        return any(self.book.shipping(act.signature, origin) for origin in Origin) or bool(
            self.book.plain(act)
        )

    def _choices(self, act: Act) -> Iterator[Choice]:
        yield from self._ahead_of_suggestions(act)
        if self._suggestions:
            yield from ((w, Status.SUGGESTED) for w in self.book.suggested(act.signature))
        yield from self._originals(act)
        yield from _in_reach(self.book.shipping(act.signature, Origin.CORPUS), act)

    def _ahead_of_suggestions(self, act: Act) -> Iterator[Choice]:
        if self._suggestions and self.book.recipe.is_paper:
            return  # The papers' generator is its network alone.
        own = tuple(_in_reach(reversed(self.book.shipping(act.signature, Origin.TAUGHT)), act))
        yield from _medoid(own[:_COMPARED])
        yield from own
        if self._suggestions and not self.book.has_voice:  # A writer can only fuse joined ones.
            yield from _in_reach(self.book.shipping(act.signature, Origin.TEMPLATE), act)

    def _originals(self, act: Act) -> Iterator[Choice]:
        book = self.book
        yield from _in_reach(book.shipping(act.signature, Origin.TEMPLATE), act)
        plain = book.plain(act)
        if (
            plain
            and not book.is_rejected(act.signature, plain.wording)
            and all(book.status(template).ships for template in plain.templates)
        ):
            yield plain.wording, Status.PLAIN

    def _filled(self, act: Act, choices: Iterable[Choice]) -> Iterator[Utterance]:
        seen = set()
        for wording, status in choices:
            if (text := self.book.fill(wording, act.values)) and words(text) not in seen:
                seen.add(words(text))
                yield Utterance(text, wording, status)


def _in_reach(sentences: Iterable[Sentence], act: Act) -> Iterator[Choice]:
    for sentence in sentences:
        if all(fold(act.values[key]) == fold(value) for key, value in sentence.reach.items()):
            yield sentence.wording, sentence.status


@lru_cache(maxsize=_REMEMBERED_REPLIES)
def _medoid(choices: tuple[Choice, ...]) -> tuple[Choice, ...]:
    """The one with the most n-grams in common with the others (by Dice); of equals, the first."""
    said = [("", *words(wording), "") for wording, _ in choices]
    grams = [{own[i : i + n] for n in (1, 2, 3) for i in range(len(own) - n + 1)} for own in said]
    shared = [math.fsum(len(a & b) / (len(a) + len(b)) for b in grams) for a in grams]
    return (choices[shared.index(max(shared))],) if choices else ()


def _mmr_reranked(ranked: Sequence[Utterance], variety: float, top: int) -> list[Utterance]:
    """Maximal marginal relevance: move down the utterances that repeat earlier ones."""
    rest = {i: set(pairwise(("", *words(u.wording)))) for i, u in enumerate(ranked)}
    chosen, used = list[Utterance](), set[tuple[str, str]]()

    def cost(i: int) -> float:
        return (1 - variety) * i / len(ranked) + variety * len(rest[i] & used) / len(rest[i])

    while rest and len(chosen) < top:
        chosen.append(ranked[best := min(rest, key=cost)])
        used |= rest.pop(best)
    return chosen
