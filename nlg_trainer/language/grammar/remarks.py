"""Remarks that state nothing, such as “Right then,”. They need not fit the rules of grammar."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from nlg_trainer.language import english
from nlg_trainer.language.acts import Kind, Signature
from nlg_trainer.language.phrases import Phrase, Phrases, facts_in

_PAUSES = english.FULL_STOPS | {",", ":"}


class Remarks:
    """A remark is known in the act types that have it, and “Good news” never goes with a no."""

    def __init__(self, sentences: Iterable[tuple[Signature, Phrases]]) -> None:
        self._known: defaultdict[tuple[str, bool], set[Phrases]] = defaultdict(set)
        for signature, phrases in sentences:
            self._known[_occasion(signature)].update(s for s in _runs(phrases) if not facts_in(s))

    def opened(self, phrases: Phrases, signature: Signature) -> Phrases:
        """The phrases from after their opening remarks."""
        known = self._known.get(_occasion(signature), set())
        for run in _runs(phrases):
            if run not in known:
                break
            phrases = phrases[len(run) + 1 :]
        return phrases

    def trimmed(self, phrases: Phrases, signature: Signature) -> Phrases:
        """What is left without the remarks at either end, and without the last stop."""
        known, phrases = (
            self._known.get(_occasion(signature), set()),
            self.opened(phrases, signature),
        )
        end = len(phrases) - (bool(phrases) and _is_pause(phrases[-1]))
        for run in reversed(list(_runs(phrases))):
            if run not in known:
                break
            end -= len(run) + 1
        return phrases[:end]


def _occasion(signature: Signature) -> tuple[str, bool]:
    return signature.type, any(fact.kind is Kind.NO for fact in signature.facts)


def _is_pause(phrase: Phrase) -> bool:
    return phrase.words[0] in _PAUSES and not phrase.facts


def _runs(phrases: Phrases) -> Iterator[Phrases]:
    """The phrases between pauses."""
    start = 0
    for i, phrase in enumerate(phrases):
        if _is_pause(phrase):
            yield phrases[start:i]
            start = i + 1
    yield from [phrases[start:]] if phrases[start:] else []
