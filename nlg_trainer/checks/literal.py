"""The checks that need no model: placeholders, numbers, links, markup, and other values."""

import re
from collections import Counter
from functools import cached_property

from nlg_trainer.acts import english
from nlg_trainer.acts.act import Act, Kind
from nlg_trainer.acts.sentences import Status
from nlg_trainer.acts.wordings import LINK, fixed_text, fold, parse_placeholder, placeholders
from nlg_trainer.wording.phrasebook import Phrasebook

_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")
_MARKUP = re.compile(r"(?m)</?[a-zA-Z][^<>]*>|\*\*|__|`|\]\(|^ *(?:[-*•]|#+) |[{}]")
_CODE = re.compile(r"\w_\w|(?<!\S)(?:--|/)\w")
_WORD = re.compile(r"\w+")
_LONGEST_VALUE = 8  # In words. Longer values are not looked for.


def slot_problem(wording: str, act: Act) -> str:
    """Why a wording can't be used for its act at all, which nobody can overrule."""
    said = [placeholder.key for placeholder in placeholders(wording)]
    for key, value in act.values.items():
        if key not in said:
            shown = "" if parse_placeholder(value) else f" ({value})"
            return f"The sentence never says the value of `{key}`{shown}."
    if unknown := [key for key in said if key not in act.values]:
        return f"The sentence has the placeholder {{{unknown[0]}}}, which the act lacks."
    return ""


def is_speakable(text: str) -> bool:
    """Whether it can be dictated: it has no link, markup or code."""
    return not any(pattern.search(text) for pattern in (LINK, _MARKUP, _CODE))


class LiteralChecks:
    def __init__(self, book: Phrasebook) -> None:
        self._book = book

    def problem(self, wording: str, act: Act, *, is_designers: bool = False) -> str:
        """Empty if there is none. With no plain wording to go by, a person is trusted with more."""
        if found := slot_problem(wording, act):
            return found
        plain = self._book.plain(act)
        text, original = fixed_text(wording), fixed_text(plain.wording) if plain else ""
        if (plain or not is_designers) and (found := self._changed_literal(text, original)):
            return f"The sentence {found}."
        if found := self._other_value(text, act, original):
            return f"The sentence {found}."
        return ""

    def _changed_literal(self, text: str, original: str) -> str:
        links, their_links = (set(LINK.findall(side)) for side in (text, original))
        text, original = LINK.sub(" ", text), LINK.sub(" ", original)
        marks, their_marks = (Counter(_MARKUP.findall(side)) for side in (text, original))
        for kind, extra, missing in (
            ("link", links - their_links, their_links - links),
            ("number", self._numbers(text, original), self._numbers(original, text)),
            ("markup", set(marks - their_marks), set(their_marks - marks)),
        ):
            if extra:
                return f"has the {kind} “{min(extra).strip()}”, which the original lacks"
            if missing:
                return f"leaves out the {kind} “{min(missing).strip()}”"
        return ""

    def _numbers(self, text: str, other: str) -> set[str]:
        """Those that `text` has in digits, and `other` neither in digits nor in words."""
        theirs = {number.replace(",", "") for number in _NUMBER.findall(other)}
        own = {number for number in _NUMBER.findall(text) if number.replace(",", "") not in theirs}
        spelt = set(_WORD.findall(fold(other))) if own and self._book.is_english else ()
        return {number for number in own if english.NUMBER_WORDS.get(number) not in spelt}

    def _other_value(self, text: str, act: Act, original: str) -> str:
        asked = {slot.name for slot in act.slots if slot.kind is Kind.ASKED}  # May list options.
        for ngram in _ngrams(text):
            slot = self._values.get(ngram) or self._values.get(ngram.lower())
            if (
                slot
                and slot not in asked
                and ngram.lower() not in map(str.lower, _ngrams(original))
            ):
                return f"says “{ngram}”, a value of `{slot}` that the act lacks"
        return ""

    @cached_property
    def _values(self) -> dict[str, str]:
        """The slot of each value. One that templates use as a plain word ("good") is left out."""
        templates = {
            s.wording for s in self._book.sentences.values() if s.status is Status.TEMPLATE
        }
        everyday = {word for w in templates for word in _WORD.findall(fold(fixed_text(w)))}
        return {
            ngram: slot
            for slot, own in self._book.values.items()
            for value in own
            if (ngram := " ".join(_WORD.findall(value))).lower() not in everyday
            and any(map(str.isalpha, ngram))
        }


def _ngrams(text: str) -> list[str]:
    """Every run of words, short enough to be a value."""
    return [
        " ".join(words[start:end])
        for words in map(_WORD.findall, LINK.sub("|", text).split("|"))
        for start in range(len(words))
        for end in range(min(start + _LONGEST_VALUE, len(words)), start, -1)
    ]
