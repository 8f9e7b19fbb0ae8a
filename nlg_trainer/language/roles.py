"""Each value stays in its role: a phone number is no address, and an origin no destination."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from itertools import combinations

from nlg_trainer.language import english
from nlg_trainer.language.acts import Kind
from nlg_trainer.language.clauses import Clauses, MeaningError
from nlg_trainer.language.lexicon import Lexicon

DIRECTIONS = frozenset("from to into toward near in until till after before via".split())
_VALUES_COMPARED = 300


def find_rivals(values: Mapping[str, Collection[str]]) -> dict[str, set[str]]:
    """Slots that share a good part of their values, counting all times, say, as one."""
    shapes = {
        slot: {re.sub(r"\d+", "0", value.lower()) for value in list(own)[:_VALUES_COMPARED]}
        for slot, own in values.items()
    }
    rivals = defaultdict(set)
    for a, b in combinations(shapes, 2):
        shared = shapes[a] & shapes[b] - {"0"}  # A bare number is told by the noun that it counts.
        if shared and 4 * len(shared) >= min(len(shapes[a]), len(shapes[b])):
            rivals[a].add(b)
            rivals[b].add(a)
    return dict(rivals)


def role_words(text: Clauses) -> list[tuple[str, dict[str, int]]]:
    """For each mention of a slot that has rivals: the stems that could give its role, and where."""
    rivals, found = text.lexicon.rivals, []
    for i, held in enumerate(text.held):
        if held and held.slot in rivals and text.values[i]:
            before = [k for k in text.stretch(i) if k < i and not text.held[k]]
            content = [k for k in before if english.is_content(text.words[k])][-2:]
            found.append((held.slot, _stems(text, content + _direction(text, before))))
    for slot, kind in text.signature.facts:
        if kind is Kind.ASKED and slot in rivals:  # "Where are you travelling to?"
            found.append((slot, _stems(text, text.find(DIRECTIONS, [len(text.words) - 2]))))
    return found


def own_role_words(text: Clauses, slot: str) -> set[str]:
    roles = text.lexicon.roles
    return roles.get(slot, set()).difference(*(roles.get(r, ()) for r in text.lexicon.rivals[slot]))


def check_rival_roles(text: Clauses) -> None:
    """Refuse a value that has a rival's preposition, or only a rival's verb, and not its own."""
    lexicon = text.lexicon
    for slot, stems in role_words(text):
        own, directions = own_role_words(text, slot), stems.keys() & DIRECTIONS
        last = max(stems.values(), default=0)
        is_alone = lexicon.rivals[slot].isdisjoint(text.signature.slots)
        nearby = (
            range(len(text.words))
            if is_alone
            else [i for i in text.clause(last) if abs(i - last) < 4]
        )
        if directions & own or text.keywords(slot, nearby):
            continue
        for rival in sorted(lexicon.rivals[slot]):
            theirs, content = own_role_words(text, rival), stems.keys() - directions
            if taken := directions & theirs or (content <= theirs and content):
                word = text.quote([stems[min(taken)]])
                raise MeaningError(f"uses {word} for `{slot}`, but that goes with `{rival}`")


def check_number_roles(text: Clauses) -> None:
    """Refuse “X is 4154402828” and “the address is 4154402828”."""
    lexicon = text.lexicon
    for i, held in enumerate(text.held):
        if not held or held.slot not in lexicon.numeric or not text.values[i]:
            continue
        around = [text.words[k] for k in text.stretch(i) if not text.held[k]]
        if text.word(i - 1) not in ("is", "'s", "it's") or _is_named(around, held.slot, lexicon):
            continue
        for slot in lexicon.numeric - {held.slot, text.subject}:
            titles = [k for k in text.keywords(slot, text.stretch(i)) if k < i]
            is_first = not any(text.values[k] for k in text.clause(i) if k < i)
            if titles and is_first and (i - 2 in titles or {slot, held.slot} & lexicon.codes):
                raise MeaningError(f"gives the value of `{held.slot}` as the {slot}")
        is_explained = any(map(english.is_content, around)) or _is_named(
            text.words, held.slot, lexicon
        )
        if held.slot in lexicon.codes and not is_explained:
            raise MeaningError(f"never says what the value of `{held.slot}` is")


def _is_named(words: list[str], slot: str, lexicon: Lexicon) -> bool:
    return any(lexicon.is_strong_cue(word, slot) for word in words)


def _direction(text: Clauses, before: list[int]) -> list[int]:
    """The preposition that governs the value, if it tells a direction."""
    return text.find(DIRECTIONS, text.find(english.PREPOSITIONS - {"of"}, before[-4:])[-1:])


def _stems(text: Clauses, positions: list[int]) -> dict[str, int]:
    return {english.stems(text.words[i])[0]: i for i in positions}
