"""“All A are B” is not “all B are A”, so there the order of an act's slots matters."""

from itertools import dropwhile

from nlg_trainer.language import english
from nlg_trainer.language.acts import Act, Kind
from nlg_trainer.language.clauses import Clauses
from nlg_trainer.language.lexicon import Lexicon
from nlg_trainer.language.patterns import Pattern

_LEAD_IN = english.RELATIVES | {"is", "are"}


def in_the_acts_order(pattern: Pattern, act: Act, lexicon: Lexicon) -> Pattern | None:
    """The pattern, turned round if need be; None if it can't be."""
    if "all" not in pattern[:4] or act.type in lexicon.subjects:
        return pattern
    slots = [slot for slot in act.slots if slot.name not in lexicon.generic]
    if len(slots) != 2 or any(slot.kind is Kind.DONTCARE for slot in slots):
        return pattern
    text = Clauses(pattern, act.signature, lexicon)
    first, second = (
        min(
            [i for i, held in enumerate(text.held) if held and held.slot == slot.name]
            or text.keywords(slot.name)
            or [0]
        )
        for slot in slots
    )
    if pattern[2] in ("are", "have") and min(first, second) > 2:
        return None  # In “all pubs are cheap and in Bow”, the condition has become a claim.
    if first <= second:
        return pattern
    verbs = text.find(frozenset({"are"}), range(second, first))
    if pattern[0] != "all" or second < 2 or not verbs or text.sentence(0).stop < len(pattern) - 1:
        return None
    condition = tuple(dropwhile(_LEAD_IN.__contains__, pattern[2 : verbs[-1]]))
    return (*pattern[:2], "that", *pattern[verbs[-1] : -1], "are", *condition, ".")
