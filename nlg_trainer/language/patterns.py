"""Patterns: sentences as tokens, with placeholders where an act's values stood."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

from nlg_trainer.language import english
from nlg_trainer.language.acts import Act, Kind, identifier, tidy

Pattern = tuple[str, ...]

MAX_SENTENCE_CHARACTERS = 1000
JOIN = "⁀"  # Stands between two tokens that are written with no space: `{stars}⁀-⁀star`.
CLOSERS = frozenset(", . ? ! ; : ) % 's".split())  # These never have a space before them.

_TOKEN = re.compile(r"'s\b|\w+(?:(?:[-'./@&]|(?<=\d)[:,](?=\d))\w+)*|\S")
_PLACEHOLDER = re.compile(r"\{\s*(\w[\w -]*?)(?:#(\d{1,2}))?(?::(plural|adverb))?\s*\}")
_STRAIGHT = str.maketrans("‘’“”İ", "''\"\"i")


class Placeholder(NamedTuple):
    slot: str
    number: int = 1  # Which of a repeated slot's values.
    form: str = ""  # "plural", "adverb", or the value as it is.

    def __str__(self) -> str:
        number = f"#{self.number}" if self.number > 1 else ""
        return f"{{{self.slot}{number}{':' if self.form else ''}{self.form}}}"


@lru_cache(maxsize=1 << 16)
def placeholder(token: str) -> Placeholder | None:
    found = _PLACEHOLDER.fullmatch(token)
    return found and Placeholder(identifier(found[1]), int(found[2] or 1), found[3] or "")


def placeholders_in(text: str) -> list[Placeholder]:
    return [held for found in _PLACEHOLDER.finditer(text) if (held := placeholder(found[0]))]


def unnumbered(pattern: Pattern) -> Pattern:
    return tuple(str(p._replace(number=1)) if (p := placeholder(t)) else t for t in pattern)


def numbered(pattern: Pattern) -> Pattern:
    """Give the mentions of a repeated slot its values in order."""
    seen: Counter[str] = Counter()
    tokens = []
    for token in pattern:
        if held := placeholder(token):
            seen[held.slot] += 1
            token = str(held._replace(number=seen[held.slot]))
        tokens.append(token)
    return tuple(tokens)


def fold(text: str) -> str:
    """Text as it is compared: lower case with straight quotes, and of the same length."""
    return text.translate(_STRAIGHT).lower()


def ordinary(text: str) -> str:
    """Undo the RNNLG corpora's spelling (`child -s , moderate -ly`); other text is unchanged."""
    text = tidy(text)
    text = re.sub(r"([^\W\d_]+) -s\b", lambda found: english.plural(found[1]), text)
    return re.sub(r" -(?=(?:ly|er|s)\b)| (?='s\b|[,.?!;:](?:\s|$))", "", text)


def tokenise(text: str) -> Pattern:
    return _tokens(text, [])


def delexicalise(text: str, act: Act) -> Pattern:
    """Put placeholders where the text says the act's values, or has placeholders already."""
    text = ordinary(text)
    spans = [(m.start(), m.end(), str(placeholder(m[0]))) for m in _PLACEHOLDER.finditer(text)]
    written = {(held.slot, held.number) for held in placeholders_in(text)}
    spans += [
        (start, end, str(held))
        for start, end, held in find_values(text, act, taken=[span[:2] for span in spans])
        if (held.slot, held.number) not in written
    ]
    return _as_sentence(_tokens(text, sorted(spans)))


def find_values(
    text: str, act: Act, taken: list[tuple[int, int]] | None = None, *, inflected: bool = True
) -> list[tuple[int, int, Placeholder]]:
    """Where the text says each of the act's values. Longer values claim their place first."""
    folded, taken, found = fold(text), list(taken or ()), []
    wanted = [
        (value, Placeholder(name, number))
        for name in dict.fromkeys(slot.name for slot in act.slots if slot.kind is Kind.TEXT)
        for number, value in enumerate(act.values(name), 1)
    ]
    for value, held in sorted(wanted, key=lambda pair: -len(pair[0])):
        for start, end, form in _occurrences(folded, _folded_value(value), inflected):
            if all(end <= left or right <= start for left, right in taken):
                taken.append((start, end))
                found.append((start, end, held._replace(form=form)))
                break
    return found


@lru_cache(maxsize=1 << 14)
def _folded_value(value: str) -> str:
    return fold(ordinary(value))


def _occurrences(text: str, value: str, inflected: bool) -> Iterator[tuple[int, int, str]]:
    for spelling, form in _spellings(value, text) if inflected else [(value, "")]:
        start = text.find(spelling)
        while start >= 0:
            if _is_edge(text, start) and _is_edge(text, start + len(spelling)):
                yield start, start + len(spelling), form
            start = text.find(spelling, start + 1)


def _is_edge(text: str, i: int) -> bool:
    """Whether a value can start or end here: not inside a word, nor inside `3.5`."""
    if i in (0, len(text)):
        return True
    in_number = re.search(r"\d[.,:]\d", text[max(i - 2, 0) : i + 2])
    return not (text[i - 1].isalnum() and text[i].isalnum()) and not in_number


def _spellings(value: str, text: str) -> Iterator[tuple[str, str]]:
    """The ways to write a value, the plainest first, each with its inflection."""
    yield value, ""
    yield from ((form, "plural") for form in (f"{value}s", f"{value}es", f"{value[:-1]}ies"))
    yield english.ADVERBS.get(value, f"{value}ly"), "adverb"
    yield " ".join(english.ABBREVIATIONS.get(word, word) for word in value.split(" ")), ""
    parts = re.split(" (?:and|or|&) ", value)
    if 1 < len(parts) <= 3:
        for joint in (" and ", " or ", " & "):
            yield from ((joint.join(order), "") for order in permutations(parts))
    digits = re.sub(r"[-+ ().]", "", value)
    if digits.isdecimal() and len(digits) >= 7:  # A phone number, grouped another way.
        yield from ((m[0], "") for m in re.finditer(r"[+(]?" + r"[- ().]{0,2}".join(digits), text))
    elif value.isdecimal() and len(value) <= 2:
        yield str(english.inflector().number_to_words(value)), ""


def _tokens(text: str, spans: list[tuple[int, int, str]]) -> Pattern:
    pieces, position = [], 0
    plain = text.replace("’", "'")
    for start, end, token in [*spans, (len(text), len(text), "")]:
        pieces += [(m.start(), m.end(), m[0]) for m in _TOKEN.finditer(plain, position, start)]
        pieces += [(start, end, token)] if token else []
        position = end
    tokens: list[str] = []
    for i, (start, _, token) in enumerate(pieces):
        if i and pieces[i - 1][1] == start and token not in CLOSERS:
            tokens.append(JOIN)
        tokens.append(token)
    return tuple(tokens)


def _as_sentence(tokens: Pattern) -> Pattern:
    """Drop the capitals that only mark a sentence's start, and see that it has an end."""
    words = [
        token.lower() if token[1:] == token[1:].lower() and _is_initial(tokens, i) else token
        for i, token in enumerate(tokens)
    ]
    if words and (words[-1][-1].isalnum() or placeholder(words[-1])):
        words.append(".")
    return tuple(words)


def _is_initial(tokens: Pattern, i: int) -> bool:
    return i == 0 or tokens[i - 1] in english.FULL_STOPS or tokens[i].split("'")[0] == "I"
