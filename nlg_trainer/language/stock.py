"""Stock English, for when a project's own sentences run out. None of it belongs to a domain."""

from collections.abc import Iterator

from nlg_trainer.language.acts import Fact, Kind
from nlg_trainer.language.lexicon import Lexicon
from nlg_trainer.language.patterns import Pattern
from nlg_trainer.language.phrases import Phrase, Phrases

_ABOUT_A_SLOT = {
    Kind.NONE: "i have no information about the {} .",
    Kind.DONTCARE: "you do not mind about the {} .",
    Kind.ASKED: "which {} would you like ?",
}
# A sentence that is just the first of a row means the same as any of the rest.
_COURTESIES = (
    ("goodbye", "bye", "thank you , goodbye", "goodbye for now", "bye for now"),
    ("hello", "hi", "hello there", "hi there"),
)


def about(fact: Fact, lexicon: Lexicon) -> Phrases | None:
    """What can be said of any slot that the project knows."""
    if fact.kind not in _ABOUT_A_SLOT or fact.slot not in lexicon.names:
        return None
    *words, stop = _ABOUT_A_SLOT[fact.kind].format(lexicon.names[fact.slot]).split()
    return Phrase(tuple(words), (fact,)), Phrase((stop,))


def courtesies_like(pattern: Pattern) -> Iterator[Pattern]:
    for first, *others in _COURTESIES:
        if pattern[:-1] == (first,):
            yield from ((*other.split(), pattern[-1]) for other in others)
