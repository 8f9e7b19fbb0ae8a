"""Stock English, for when a project's own sentences run out. None of it belongs to a domain."""

import re
from collections.abc import Iterator, Mapping, Sequence

from nlg_trainer.language import english
from nlg_trainer.language.acts import Fact, Kind
from nlg_trainer.language.lexicon import Lexicon
from nlg_trainer.language.patterns import Pattern, Placeholder
from nlg_trainer.language.phrases import Phrase, Phrases, joined, plain_words

_ABOUT_A_SLOT = {
    Kind.NONE: "i have no information about {}",
    Kind.DONTCARE: "you do not care about {}",
    Kind.ASKED: "which {} would you like",
}
# A sentence that is just the first of a row means the same as any of the rest.
_COURTESIES = (
    ("goodbye", "bye", "thank you , goodbye", "goodbye for now", "bye for now"),
    ("hello", "hi", "hello there", "hi there"),
)
_QUESTION_FORMS = (
    (r"\bwould you like\b", "would you prefer"),
    (r"\bwould you like\b", "do you want"),
    (r"^can i\b", "may i"),
)


def about(fact: Fact, lexicon: Lexicon) -> Phrases | None:
    """What can be said of any slot that the project knows."""
    if fact.kind not in _ABOUT_A_SLOT or fact.slot not in lexicon.names:
        return None
    name = lexicon.names[fact.slot]
    if fact.kind is not Kind.ASKED and fact.slot not in lexicon.polar:
        name = f"what it is {name}" if name in english.PREPOSITIONS else f"the {name}"
    return (Phrase(tuple(_ABOUT_A_SLOT[fact.kind].format(name).split()), (fact,)),)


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


def paraphrases(pattern: Pattern) -> Iterator[Pattern]:
    """Other ways to put a question, a greeting or a farewell."""
    for first, *others in _COURTESIES:
        if pattern[:-1] == (first,):
            yield from ((*other.split(), pattern[-1]) for other in others)
    for form, other in _QUESTION_FORMS:
        text, changes = re.subn(form, other, " ".join(pattern), count=1)
        yield from [tuple(text.split())] * changes
