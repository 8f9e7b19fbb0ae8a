"""The generator: true utterances for an act, from a model if there is one and templates if not."""

import math
import random
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from nlg_trainer.errors import UserError
from nlg_trainer.generator import storage
from nlg_trainer.generator.ranking import Ranked
from nlg_trainer.generator.recipes import Device
from nlg_trainer.generator.wordings import Choice, Wordings, words_of
from nlg_trainer.language.acts import Act, Signature, parse_act
from nlg_trainer.language.patterns import Pattern
from nlg_trainer.language.phrasebook import Origin, Phrasebook
from nlg_trainer.language.phrases import joined
from nlg_trainer.language.surface import realise
from nlg_trainer.language.universals import in_the_acts_order
from nlg_trainer.project.project import Project

if TYPE_CHECKING:
    from nlg_trainer.generator.model import Model

FRESH_PHRASINGS = 10  # The designer expects to hear the latest so many again at once.
MAX_TOP = 100
_CACHED_SIGNATURES = 5000

Rejection = tuple[str, str]


class Utterance(NamedTuple):
    text: str
    pattern: Pattern
    confidence: float
    is_fallback: bool  # Whether it is a template, given for want of a true candidate.


class Generator:
    """Says dialog acts. Safe to share between threads.

    >>> Generator.load("campsites.nlg").generate("inform(name='Otter Bend';dogs=no)")
    ["Otter Bend doesn't take dogs, I'm afraid."]
    """

    def __init__(
        self,
        book: Phrasebook,
        model: "Model | None" = None,
        rejected: frozenset[Rejection] = frozenset(),
    ) -> None:
        self.book, self.model, self.rejected = book, model, rejected
        self._ranked: dict[Signature, list[Ranked]] = {}
        self._wordings: dict[Signature, Wordings] = {}
        self._templates: dict[Signature, list[Pattern]] = {}
        self._last: dict[Signature, Pattern] = {}
        taught = [entry.id for entry in book.entries if entry.origin is Origin.TAUGHT]
        self._fresh = set(taught[-FRESH_PHRASINGS:])
        if model:
            from nlg_trainer.generator.proposing import Proposer  # Templates alone need no torch.

            self._proposer = Proposer(model, book)

    @classmethod
    def load(cls, path: str | PathLike[str], device: str = "auto") -> "Generator":
        """Load a project, or a model written by `export --format model`."""
        with Project(Path(path)) as project:
            generator = cls.of(project)
        if generator.model:
            generator._proposer.device = Device(device)
        return generator

    @classmethod
    def of(
        cls, project: Project, version: int | None = None, *, with_model: bool = True
    ) -> "Generator":
        language, weights = project.versions.read(version or project.versions.current().id)
        return cls(*storage.unpack(language, weights if with_model else None), project.rejections())

    def generate(self, act: str | Act, top: int = 1, variety: float = 0.0) -> list[str]:
        """Up to `top` different true utterances, best first.

        With `variety` above 0 (up to 1), those after the first differ more from each other.
        Raises UserError if the act can't be read, or the project has no way to say it.
        """
        act = parse_act(act) if isinstance(act, str) else act
        return [utterance.text for utterance in self.utterances(act, top, variety)]

    def reply(self, act: str | Act, variety: float = 0.0) -> str:
        """One utterance. With `variety`, one of the best few, and not the last one given."""
        act = parse_act(act) if isinstance(act, str) else act
        choices = self.utterances(
            act, 1 + math.ceil(4 * variety) if 0 <= variety <= 1 else 1, variety
        )
        chosen = random.choice(
            [c for c in choices if c.pattern != self._last.get(act.signature)] or choices
        )
        self._last[act.signature] = chosen.pattern
        return chosen.text

    def generate_many(
        self, acts: Iterable[str | Act], top: int = 1, variety: float = 0.0
    ) -> list[list[str]]:
        """As `generate` for each act, but faster."""
        parsed = [parse_act(act) if isinstance(act, str) else act for act in acts]
        return [self.generate(act, top, variety) for act in self.prepared(parsed)]

    def utterances(self, act: Act, top: int = 1, variety: float = 0.0) -> list[Utterance]:
        if not (1 <= top <= MAX_TOP and 0 <= variety <= 1):
            raise UserError(f"`top` goes from 1 to {MAX_TOP}, and `variety` from 0 to 1.")
        self.book.require_known(act)
        choices = self._choices(act.signature, variety)
        found = list(islice(self._said(act, choices, self.rejected), top))
        if not found and any(signature == str(act.signature) for signature, _ in self.rejected):
            raise UserError(
                f"Every wording for {act.signature} has been rejected. Teach a new one."
            )
        if not found:
            raise self.book.cannot_say(act)
        return found

    def template(self, act: Act) -> str:
        """What the project would have said before any teaching; empty if it could not."""
        choices = ((pattern, None) for pattern in self._templates_for(act.signature))
        return next((said.text for said in self._said(act, choices, rejected=frozenset())), "")

    def warm_up(self, signatures: Sequence[Signature]) -> None:
        """Do now all that the first utterance and the template of such acts will need."""
        self.prepare(signatures)
        for signature in signatures:
            next(self._choices(signature, 0), None)
            self._templates_for(signature)

    def _templates_for(self, signature: Signature) -> list[Pattern]:
        if signature not in (templates := self._templates):
            templates[signature] = list(self.book.templates_for(signature))
        return templates[signature]

    def prepared(self, acts: Sequence[Act]) -> Iterator[Act]:
        """Yields the acts, having run the model for each stretch of them at once."""
        for start in range(0, len(acts), _CACHED_SIGNATURES):
            stretch = acts[start : start + _CACHED_SIGNATURES]
            self.prepare(act.signature for act in stretch)
            yield from stretch

    def prepare(self, signatures: Iterable[Signature]) -> dict[Signature, list[Ranked]]:
        """Run the model now, so that acts with these signatures take no time later."""
        cache, wanted = self._ranked, set(signatures)
        if len(cache) + sum(s not in cache for s in wanted) > _CACHED_SIGNATURES:
            cache = self._ranked = {}
            self._wordings, self._templates, self._last = {}, {}, {}
        missing = [signature for signature in wanted if signature not in cache]
        proposed = self._proposer.propose(missing) if self.model and missing else {}
        cache |= {signature: proposed.get(signature, []) for signature in missing}
        return cache

    def _choices(self, signature: Signature, variety: float) -> Iterator[Choice]:
        ranked, cache = self.prepare([signature])[signature], self._wordings
        if self.model and not self.model.recipe.truthful:
            yield from ((joined(candidate.phrases), candidate) for candidate in ranked)
            return
        if signature not in cache:
            cache[signature] = Wordings(signature, ranked, self.book, self._fresh)
        if self.model:
            yield from cache[signature].proposed(variety)
        elif all(e.origin is Origin.TEMPLATE for e in self.book.sentences_for(signature)):
            yield from ((pattern, None) for pattern in self._templates_for(signature))
        yield from ((pattern, None) for pattern in cache[signature].spare())

    def _said(
        self, act: Act, choices: Iterable[Choice], rejected: frozenset[Rejection]
    ) -> Iterator[Utterance]:
        seen = set()
        is_truthful = not self.model or self.model.recipe.truthful
        for chosen, candidate in choices:
            pattern = in_the_acts_order(chosen, act, self.book.lexicon) if is_truthful else chosen
            if not pattern or (rejected and rejection(act, pattern) in rejected):
                continue
            if (said := realise(pattern, act)) and (wording := _wording(said)) not in seen:
                seen.add(wording)
                confidence = candidate.confidence if candidate else 0.0
                yield Utterance(said, pattern, confidence, candidate is None)


def _wording(text: str) -> tuple[str, ...]:
    """Utterances that differ only in punctuation are one."""
    return tuple(re.findall(r"\w+", text.lower()))


def rejection(act: Act, pattern: Pattern) -> Rejection:
    """A rejected sentence stays rejected with other values, or other punctuation."""
    return str(act.signature), words_of(pattern)
