"""The ways to say one signature, best first: the model's, then the project's own."""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from nlg_trainer.generator.ranking import Ranked, diversified
from nlg_trainer.language.acts import Signature
from nlg_trainer.language.patterns import Pattern
from nlg_trainer.language.phrasebook import Entry, Origin, Phrasebook
from nlg_trainer.language.phrases import Phrases, joined
from nlg_trainer.language.stock import paraphrases

_MENDED = 4  # Candidates that are joined anew, where too few are plain as they stand.
_VARIED_AMONG = 24

Choice = tuple[Pattern, Ranked | None]  # With no candidate, it is a sentence of the project.


class Wordings:
    """Candidates are checked only as they are needed, and once."""

    def __init__(
        self, signature: Signature, ranked: list[Ranked], book: Phrasebook, fresh: Collection[int]
    ) -> None:
        """`fresh` holds the ids of the phrasings that the designer expects to hear again now."""
        self._signature, self._book = signature, book
        self._entries = book.sentences_for(signature)
        self._ranked = _with_taught_wording(ranked, self._entries, fresh)
        self._checked: dict[Phrases, Pattern | None] = {}

    def proposed(self, variety: float) -> Iterator[Choice]:
        """The model's candidates that are true and plain, and then others with mended joins."""
        passed: Iterable[Ranked] = filter(self._pattern, self._ranked)
        if variety:
            passed = diversified(list(islice(passed, _VARIED_AMONG)), variety)
        yield from ((pattern, c) for c in passed if (pattern := self._pattern(c)))
        true = (c for c in self._ranked if self._book.is_true(c.phrases, self._signature))
        for candidate in islice(true, _MENDED):
            for phrases in self._book.mended(candidate.phrases, self._signature):
                yield joined(phrases), candidate

    def spare(self) -> Iterator[Pattern]:
        """For when the model's run out."""
        entries, book = list({e.pattern: e for e in self._entries}.values()), self._book
        templates = [entry for entry in entries if entry.origin is Origin.TEMPLATE]
        yield from (e.pattern for e in reversed(entries) if e.origin is Origin.TAUGHT)
        yield from filter(None, map(self._as_said, templates))
        composed = book.composed_from(tuple(Origin), self._signature)
        yield from (joined(p) for p in composed if book.grammar.accepts(p, self._signature))
        yield from () if templates else book.templates_for(self._signature)
        yield from (like for entry in entries for like in paraphrases(entry.pattern))
        yield from (e.pattern for e in reversed(entries) if e.origin is Origin.CORPUS)

    def _pattern(self, candidate: Ranked) -> Pattern | None:
        if (phrases := candidate.phrases) not in self._checked:
            if entry := next((e for e in self._entries if e.phrases == phrases), None):
                self._checked[phrases] = self._as_said(entry)
            else:
                is_fit = self._book.accepts(phrases, self._signature)
                self._checked[phrases] = joined(phrases) if is_fit else None
        return self._checked[phrases]

    def _as_said(self, entry: Entry) -> Pattern | None:
        """A phrasing is said as it is. So is a template, unless only its joins are amiss."""
        book, phrases = self._book, entry.phrases
        if entry.origin is Origin.TAUGHT or book.grammar.accepts(phrases, self._signature):
            return entry.pattern
        if entry.origin is Origin.CORPUS:
            return None
        return next(map(joined, book.mended(phrases, self._signature)), entry.pattern)


def words_of(pattern: Pattern) -> str:
    """What patterns share that differ only in punctuation."""
    words = (token.lower() for token in pattern if token[0].isalnum() or token[0] == "{")
    return " ".join("a" if word == "an" else word for word in words)


def _with_taught_wording(
    ranked: list[Ranked], entries: list[Entry], fresh: Collection[int]
) -> list[Ranked]:
    """Keep the designer's latest phrasings, and their best one, in the top three."""
    if not (taught := [entry for entry in entries if entry.origin is Origin.TAUGHT]):
        return ranked
    own = {entry.phrases for entry in taught}
    latest = [entry.phrases for entry in reversed(taught) if entry.id in fresh]
    best = [candidate.phrases for candidate in ranked if candidate.phrases in own][:1]
    pinned = list(dict.fromkeys([*latest[:3], *best]))[:3]
    by_phrases = {candidate.phrases: candidate for candidate in ranked}
    front = [by_phrases[phrases] for phrases in pinned if phrases in by_phrases]
    alike = {words_of(joined(phrases)) for phrases in pinned}
    others = [c for c in ranked if words_of(joined(c.phrases)) not in alike]
    if latest:
        return front + others
    return sorted(front + others[:2], key=lambda candidate: -candidate.score) + others[2:]
