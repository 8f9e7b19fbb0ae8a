"""Stock English, for when a project's own sentences run out. None of it belongs to a domain."""

from collections.abc import Iterator, Mapping, Sequence

from nlg_trainer.language.acts import Fact, Kind
from nlg_trainer.language.lexicon import Lexicon
from nlg_trainer.language.patterns import Pattern, Placeholder
from nlg_trainer.language.phrases import Phrase, Phrases, joined, plain_words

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


def choice(
    facts: Sequence[Fact], predicates: Mapping[Fact, Phrases], lexicon: Lexicon
) -> Phrases | None:
    """An offer of several values of one slot. `predicates` say its yes and no: “allows dogs”."""
    slot, options = facts[0].slot, []
    for fact in sorted(facts, key=lambda fact: fact.kind is Kind.DONTCARE):
        if fact.kind is Kind.TEXT:
            options.append(str(Placeholder(slot)))
        elif fact.kind is Kind.DONTCARE:
            options.append("does it not matter")
        elif fact in predicates:
            options.append(" ".join(("one that", *joined(predicates[fact]))))
        else:
            return None
    lead = (
        "would you like"
        if slot in lexicon.polar
        else f"which {lexicon.names.get(slot, slot)} would you like :"
    )
    return plain_words(tuple(f"{lead} {' or '.join(options)} ?".split()))


def courtesies_like(pattern: Pattern) -> Iterator[Pattern]:
    for first, *others in _COURTESIES:
        if pattern[:-1] == (first,):
            yield from ((*other.split(), pattern[-1]) for other in others)
