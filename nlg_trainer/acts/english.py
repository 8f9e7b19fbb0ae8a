"""All the English that the code knows: making the words beside a value agree with it."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import inflect

NUMBER_WORDS = dict(
    zip(
        map(str, range(13)),
        "zero one two three four five six seven eight nine ten eleven twelve".split(),
        strict=True,
    )
)
_ADVERBS = frozenset(("cheap", "moderate", "expensive"))  # "Priceyly" is not a word.
_FOR_ONE = {"are": "is", "were": "was", "have": "has", "do": "does", "don't": "doesn't"}
_ARTICLE = re.compile(r"(?<![\w/.-])(an?|An?) $")
_THERE_ARE = re.compile(r"(?i)(?<=here )(are|were)(?=(?: \w+)? $)")
_COUNTED = re.compile(r"( [a-z]+)?? (people|children|[a-z]{2,}[^\Wsui]s)\b")
_VERB = re.compile(rf"^((?: that| which)? )({'|'.join(_FOR_ONE)})(?= )")
_COUNTING_SLOT = re.compile(r"(?:^|_)(?:count|quantity|amount)(?:_|$)|^num(?!ber$)")


def inflected(value: str, form: str) -> str | None:
    """A value as `{slot:plural}` or `{slot:adverb}` says it; None if it has no such form."""
    if form == "adverb":
        return f"{value}ly" if value.lower() in _ADVERBS else None
    rest, space, noun = value.rpartition(" ")
    if rest == "1" or noun.endswith("s") or len(noun) < 3 or not noun.isalpha():
        return value
    return rest + space + plural(noun)


def agree(before: str, slot: str, value: str, after: str) -> tuple[str, str, str]:
    """Mend “a” or “an”, a sentence's capital, and the plural after a count of 1."""
    if value[:1].isalnum() and (found := _ARTICLE.search(before)):
        starts = _starts_sentence(before[: found.start()])
        if found[1].islower() or starts:  # Not "Plan A {size}".
            before = f"{before[: found.start()]}{found[1][0]}{_article(value.split()[0])[1:]} "
    if _starts_sentence(before) and re.match(r"[a-z]+(?: |$)", value):  # Not iPod, nor an address.
        value = value[0].upper() + value[1:]
    if value == "1" and (noun := counted_noun(slot, after)):
        before = _THERE_ARE.sub(lambda verb: _FOR_ONE[verb[0].lower()], before)
        rest = _VERB.sub(lambda verb: f"{verb[1]}{_FOR_ONE[verb[2]]}", after[noun.end() :])
        after = f"{noun[1] or ''} {inflector().singular_noun(noun[2]) or noun[2]}{rest}"
    return before, value, after


def listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def counts(slot: str) -> bool:
    return bool(_COUNTING_SLOT.search(slot))


def counted_noun(slot: str, after: str) -> re.Match[str] | None:
    """The slot's name has to say that it counts, or “Gate 1 closes” would lose its s."""
    noun = _COUNTED.match(after)
    return noun if noun and (counts(slot) or noun[2] in slot) else None


@cache
def inflector() -> "inflect.engine":
    import inflect  # Takes most of a second.

    return inflect.engine()


@lru_cache(maxsize=1 << 14)
def plural(noun: str) -> str:
    return inflector().plural_noun(noun)


def _starts_sentence(before: str) -> bool:
    return not before or bool(re.search(r"(?:\w\w|\))[.?!] $", before))


@lru_cache(maxsize=1 << 14)
def _article(word: str) -> str:
    digits = word[: len(word) - len(word.lstrip("0123456789"))]
    if digits:  # Eight…, and eleven or eighteen (thousand, hundred).
        vowel = digits[0] == "8" or (digits[:2] in ("11", "18") and len(digits) in (2, 4, 5))
        return "an" if vowel else "a"
    if len(word) > 2 and word[1:].islower() and word[0].lower() not in "ehouxy":
        return "an" if word[0].lower() in "ai" else "a"  # The rest need the slow import.
    return inflector().a(word).split()[0]
