"""Finds an act's values in a sentence, which makes a wording of it."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from nlg_trainer.acts import english
from nlg_trainer.acts.act import Act, clean
from nlg_trainer.acts.wordings import LINK, PLACEHOLDER, Placeholder, fold, parse_placeholder

Reach = dict[str, str]  # The values that a wording is kept to, by key. Empty if it suits any.

_UNSPACED_SCRIPTS = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\ud7af]")


class Span(NamedTuple):
    start: int
    end: int
    placeholder: Placeholder


def wording_of(text: str, act: Act, *, is_english: bool = True) -> tuple[str, Reach]:
    """The sentence with placeholders for its values, and those values that it has to keep."""
    text, wording, position = clean(text), "", 0
    spans = find_values(text, act, is_english=is_english)
    for start, end, placeholder in spans:
        wording, position = wording + text[position:start] + str(placeholder), end
    found = {
        placeholder.key: act.values[placeholder.key]
        for start, _, placeholder in spans
        if text[start] != "{"
    }
    uses = Counter(map(fold, found.values()))
    # Of two equal values there is no telling which is which. A count of 1 has its own grammar.
    numbers = doubled_numbers(text, spans)
    reach = {
        key: value
        for key, value in found.items()
        if uses[fold(value)] > 1
        or key in numbers
        or (value == "1" and is_english and english.counts(key))
    }
    return wording + text[position:], reach


def find_values(text: str, act: Act, *, is_english: bool = True) -> list[Span]:
    """Each place where the text has a placeholder or says a value, in order."""
    spans = [
        Span(*m.span(), placeholder)
        for m in PLACEHOLDER.finditer(text)
        if (placeholder := parse_placeholder(m[0]))
    ]
    written = {span.placeholder.key for span in spans}
    folded, links = fold(text), [link.span() for link in LINK.finditer(text)]
    keys: dict[str, list[str]] = {}
    for key, value in act.values.items():
        if key not in written and not parse_placeholder(value):
            keys.setdefault(fold(value), []).append(key)
    for value in sorted(keys, key=len, reverse=True):  # Longer values claim their places first.
        own = keys[value]
        for places, form in _mentions(text, folded, value, is_english):
            free = [p for p in places if not _overlaps(p, [span[:2] for span in spans])]
            chosen = [p for p in free if not _overlaps(p, links) or p in links] or free
            exact = [p for p in chosen if text[p[0] : p[1]] == act.values[own[0]]]
            chosen = exact if len(exact) >= len(own) else chosen
            spans += [
                Span(*place, Placeholder(own[min(i, len(own) - 1)], form))
                for i, place in enumerate(chosen)
            ]
            if chosen and not (own := own[len(chosen) :]):
                break
    return sorted(spans)


def doubled_numbers(text: str, spans: list[Span]) -> list[str]:
    """The keys of small numbers that are said twice, of which one may be a coincidence."""
    keys = Counter(
        placeholder.key for a, b, placeholder in spans if b - a <= 2 and text[a:b].isdecimal()
    )
    return [key for key, count in keys.items() if count > 1]


def unsaid(text: str, act: Act, *, is_english: bool = True) -> list[str]:
    """The keys of the values that the text lacks."""
    said = {span.placeholder.key for span in find_values(text, act, is_english=is_english)}
    return [key for key in act.values if key not in said]


def completion(text: str, act: Act) -> tuple[int, str] | None:
    """The unsaid value that the text has begun, and how many of its characters are there."""
    typed = fold(text)
    matches = [
        (size, value)
        for value in map(act.values.__getitem__, unsaid(text, act))
        for size in range(1, len(value))
        if typed.endswith(fold(value[:size])) and not typed[-size - 1 : -size].isalnum()
    ]
    return max(matches, key=lambda match: match[0], default=None)


def _mentions(
    text: str, folded: str, value: str, is_english: bool
) -> Iterator[tuple[list[tuple[int, int]], str]]:
    """The places of each way to write a value, the plainest way first, and its inflection."""

    def whole(pattern: str) -> list[tuple[int, int]]:
        places = (found.span() for found in re.finditer(pattern, folded))
        return [place for place in places if all(_is_edge(text, i) for i in place)]

    def anywhere(spelling: str) -> Iterator[tuple[int, int]]:
        start = folded.find(spelling)
        while start >= 0:
            yield start, start + len(spelling)
            start = folded.find(spelling, start + len(spelling))

    def literal(spelling: str) -> list[tuple[int, int]]:
        return [place for place in anywhere(spelling) if all(_is_edge(text, i) for i in place)]

    yield literal(value), ""
    digits = re.sub(r"[-+ ().]", "", value)
    if digits.isdecimal() and len(digits) >= 7:  # A phone number, grouped another way.
        yield whole(r"[+(]?" + r"[- ().]{0,2}".join(digits)), ""
    if is_english and value in english.NUMBER_WORDS:
        yield literal(english.NUMBER_WORDS[value])[:1], ""
    for form in ("plural", "adverb") if is_english and value[-1].isalpha() else ():
        if value[:-1] in folded and (spelling := english.inflected(value, form)):
            yield literal(spelling), form
    # A template may run a value into the word before it: `transactions{vendor}`.
    yield [p for p in anywhere(value) if all(_is_edge(text, i, at_capital=True) for i in p)], ""


def _is_edge(text: str, i: int, *, at_capital: bool = False) -> bool:
    """Whether a value can start or end here: not inside a word, nor inside `3.5`."""
    if i in (0, len(text)) or _UNSPACED_SCRIPTS.search(text, i - 1, i + 1):
        return True
    if re.search(r"\d[.,:]\d", text[max(i - 2, 0) : i + 2]):
        return False
    is_new_word = at_capital and text[i].isupper() and not text[i - 1].isupper()
    return is_new_word or not (text[i - 1].isalnum() and text[i].isalnum())


def _overlaps(place: tuple[int, int], others: list[tuple[int, int]]) -> bool:
    return any(place[0] < end and start < place[1] for start, end in others)
