"""Joins a head and parts into plain English, by searching for an order and links that fit."""

import heapq
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import count

from nlg_trainer.language import english
from nlg_trainer.language.acts import Kind, Signature
from nlg_trainer.language.editing import starts_with_verb
from nlg_trainer.language.grammar.checker import Grammar
from nlg_trainer.language.parts import Layout
from nlg_trainer.language.phrases import Phrase, Phrases, facts_in, plain_words
from nlg_trainer.language.surface import verb_for_one, verb_for_plural

_MAX_STEPS = 80  # So that a sentence which can't be arranged is given up quickly.
_EXPECTED = 1.1  # The cost of a link, on the high side so that the search goes deep first.
_REWORDING, _REORDERING, _LONG_SENTENCE = 0.3, 0.05, 1.5
_PARTS_IN_A_SENTENCE = 4

# What may go before each kind of part, and at what cost.
_BEFORE_A_VERB = {"": 0, "that": 0.4, ", which": 0.5, ",": 0.7, "and": 0.8, ". it": 1.4}
_BEFORE_A_CLAUSE = {"": 0.3, "where": 0.5, ",": 0.9, "and": 0.8, ".": 1.2}
_BEFORE_INDIFFERENCE = {"if": 0.5, "and": 0.9, ", and": 1.1, ".": 1.2, "and if": 1.5}
_NO_CONCERN = re.compile(r"you (?:do not|don't) (?:care|mind) (?:about |for |(?=if |wh))")

_Way = tuple[float, Phrases]


def arranged(
    layout: Layout, signature: Signature, grammar: Grammar, *, idioms: bool = False
) -> Iterator[Phrases]:
    """Sentences that the grammar accepts, about the best first. Their meaning is not checked.

    With `idioms`, the head is taken on trust.
    """
    head, parts, tail = layout
    if not (start := (grammar.after_idiom if idioms else grammar.after_head)(head, signature)):
        return
    ties, seen = count(), set()
    queue = [(0.0, next(ties), start, head, parts, 0)]
    for _ in range(_MAX_STEPS):
        if not queue:
            return
        cost, _, place, said, left, run = heapq.heappop(queue)
        if not left and place.state.can_end:
            yield said + tail
        has_verb = _ends_in_a_predicate(said[len(head) :])
        for i, part in enumerate(left):
            rest = left[:i] + left[i + 1 :]
            for price, phrases in _ways(part, has_verb, place.reach.is_hedged, place.state.can_end):
                after = grammar.read(place, phrases)
                if after and (after, rest, phrases) not in seen:
                    seen.add((after, rest, phrases))
                    length = 1 if phrases[0].words == (".",) else run + 1
                    price += _REORDERING * i + _LONG_SENTENCE * (length > _PARTS_IN_A_SENTENCE)
                    item = (
                        cost + price - _EXPECTED,
                        next(ties),
                        after,
                        said + phrases,
                        rest,
                        length,
                    )
                    heapq.heappush(queue, item)


def strung_together(layout: Layout, *, is_plural: bool) -> Phrases:
    """The last resort: each part behind its usual link, unchecked."""
    by_link: dict[str, list[Phrases]] = {"": [], "that": [], "where": [], "if": []}
    for part in layout.parts:
        if _is_adjunct(part[0].words[0]):
            by_link[""].append(part)
        elif _is_verb(part):
            by_link["that"].append(_in_the_plural(part) if is_plural else _in_the_singular(part))
        else:
            by_link["if" if facts_in(part)[0].kind is Kind.DONTCARE else "where"].append(part)
    text = layout.head
    for link, parts in by_link.items():
        for i, part in enumerate(parts):
            text += plain_words(("and", link)[not i :] if link else ()) + part
    return text + layout.tail


def _ends_in_a_predicate(added: Phrases) -> bool:
    """A bare “in Soho” after “allows dogs” would be read as saying where the dogs are."""
    return any(_is_verb((p,)) or not english.AUXILIARIES.isdisjoint(p.words) for p in added)


@lru_cache(maxsize=1 << 12)
def _ways(part: Phrases, has_verb: bool, is_hedged: bool, is_whole: bool) -> list[_Way]:
    """The part in each form, behind each link that could suit it."""
    first, ways = part[0].words[0], list[_Way]()

    def add(form: Phrases, links: dict[str, float], extra: float = 0) -> None:
        ways.extend((c + extra, plain_words(tuple(k.split())) + form) for k, c in links.items())

    def add_predicate(form: Phrases, extra: float) -> None:
        links = {link: cost for link, cost in _BEFORE_A_VERB.items() if link or not is_whole}
        for number in dict.fromkeys([form, _in_the_plural(form), _in_the_singular(form)]):
            add(number, links, extra + _REWORDING * (number != form))

    if facts_in(part)[0].kind is Kind.DONTCARE and not _is_adjunct(first) and not _is_verb(part):
        for form in dict.fromkeys([part, _in_the_plural(part)]):
            add(form, _BEFORE_INDIFFERENCE, _REWORDING * (form != part))
            text = " ".join(form[0].words)
            if is_hedged and (found := _NO_CONCERN.match(text)):
                topic = re.sub("^if ", "whether ", text[found.end() :]).split()
                add(_with_words(form, tuple(topic)), {"or": 0.3, ",": 0.4})
    elif _is_verb(part):
        add_predicate(part, 0)
        rest = _with_words(part, part[0].words[1:])
        if first in ("is", "are") and rest and _is_adjunct(rest[0].words[0]) and not has_verb:
            add(rest, {"": 0.3, ",": 0.7, "and": 0.8}, _REWORDING / 3)
    elif _is_adjunct(first):
        add(part, {"": 3 if has_verb else 0.3, ",": 0.7 + has_verb, "and": 0.8})
        if first not in ("with", "to", "till", "until") and not first.endswith("ing"):
            add_predicate((Phrase(("is",)), *part), _REWORDING)
        elif first == "with":
            add_predicate(_with_words(part, ("has", *part[0].words[1:])), _REWORDING)
    else:
        add(part, {".": 1} if first == "i" else _BEFORE_A_CLAUSE)
    return ways


def _is_adjunct(word: str) -> bool:
    return word in english.PREPOSITIONS | {"without", "not"} or word.endswith(("ing", "ed"))


def _is_verb(part: Phrases) -> bool:
    is_plural = part[0].words[0] in {"are", "have", "do", "don't", "aren't", "allow", "accept"}
    return is_plural or starts_with_verb(part)


def _in_the_plural(part: Phrases) -> Phrases:
    """“Allow dogs”, or “whether they allow dogs”."""
    words = list(part[0].words)
    if starts_with_verb(part):
        words[0] = verb_for_plural(words[0])
    for i in range(1, len(words) - 1):
        if words[i] == "it" and starts_with_verb(plain_words(tuple(words[i + 1 :]))):
            words[i : i + 2] = "they", verb_for_plural(words[i + 1])
    return _with_words(part, tuple(words))


def _in_the_singular(part: Phrases) -> Phrases:
    first, *rest = part[0].words
    return _with_words(part, (verb_for_one(first), *rest))


def _with_words(part: Phrases, words: tuple[str, ...]) -> Phrases:
    """The part, with other words in its first phrase."""
    return (part[0]._replace(words=words), *part[1:]) if words else part[1:]
