"""Slips of grammar that come of joining parts of different sentences."""

import re
from itertools import pairwise

from nlg_trainer.language import english
from nlg_trainer.language.editing import starts_with_verb
from nlg_trainer.language.patterns import placeholder
from nlg_trainer.language.phrases import Phrases

_MARKS = english.FULL_STOPS | {",", ";", ":"}
_SINGULAR = frozenset("is has does doesn't isn't hasn't".split())
_PLURAL = frozenset("are have do don't aren't haven't".split())
_PLAIN_VERBS = frozenset("allow accept take permit welcome provide offer serve".split())
_FINITE = english.AUXILIARIES - {"be", "been", "being", "having"} | {
    "it's",
    "that's",
    "there's",
    "won't",
}
_NEVER = re.compile(
    r"\b(?:do|did|would|can) you (?:are|\w+ing)\b"
    r"|(?:^|\. )(?:it|they|the|and) \."
    r"|\beither\b(?!.* or )(?= \{)"
    r"|\b(?:and|,) (?:and|it to)\b|, and (?:which|where|that)\b"
    r"|^(?!.* (?:which|that|where) .* and (?:which|where) ).* and (?:which|where) "
    r"|\bwhat (?:is|would) (?:you|your) (?:\w+ )?(?:need|like it)\b"
)


def has_slip(phrases: Phrases, subject: str | None, *, counts: bool) -> bool:
    """`subject` is the slot that the sentence is about: one thing, or a number of them."""
    sentence = _Sentence(phrases, None if counts else subject)
    words = sentence.words
    if counts and (".", "it") in pairwise(words):
        return True
    if _NEVER.search(" ".join(words)) or any(
        a == b or {a, b} <= _MARKS for a, b in pairwise(words)
    ):
        return True
    content = [w for p in phrases if not p.facts and english.is_content(w := p.words[0].lower())]
    slots = [fact.slot for phrase in phrases for fact in phrase.facts]
    if len(slots) == len(set(slots)) and len(content) > len(set(content)):
        return True
    return (
        _is_spliced(phrases)
        or sentence.lacks_a_verb()
        or any(map(sentence.is_misplaced, sentence.loose_verbs))
    )


def _is_spliced(phrases: Phrases) -> bool:
    """“It allows dogs, it has internet.”: a list of statements that lacks its “and”."""
    is_open = False
    for before, comma, after in zip(
        phrases, phrases[1:], (*phrases[2:], phrases[-1]), strict=False
    ):
        word = comma.words[0]
        if word == "," and before.facts and len(before.words) > 1:
            is_open = after.words[0] in ("it", "its", "their") or starts_with_verb((after,))
        elif word in ("and", "but"):
            is_open = False
        elif word in english.FULL_STOPS and is_open:
            return True
    return False


class _Sentence:
    def __init__(self, phrases: Phrases, subject: str | None) -> None:
        self.words: list[str] = []
        self._subject = subject
        self._is_singular: dict[int, bool] = {}  # For each verb that shows its subject's number.
        self.loose_verbs: list[
            int
        ] = []  # Those at the start of a phrase, whose subject is elsewhere.
        for phrase in phrases:
            for i, word in enumerate(map(str.lower, phrase.words)):
                opens_fact = i == 0 and len(phrase.words) > 1
                is_singular = word in _SINGULAR or (
                    opens_fact and word[-1] == "s" and starts_with_verb((phrase,))
                )
                if is_singular or word in _PLURAL or (opens_fact and word in _PLAIN_VERBS):
                    self._is_singular[len(self.words)] = is_singular
                    self.loose_verbs += [len(self.words)] * (i == 0)
                self.words.append(word)

    def lacks_a_verb(self) -> bool:
        """“Pip in Soho.” or “Pip, it is in Soho.”"""
        i = int(self.words[0] == "the")
        if not self._is_subject(self.words[i]):
            return False
        end = next(
            (
                k
                for k, w in enumerate(self.words)
                if w in english.FULL_STOPS | {"it", "their", "its"}
            ),
            len(self.words),
        )
        return self._word(end) != "?" and not any(map(self._may_be_verb, range(i + 1, end)))

    def is_misplaced(self, i: int) -> bool:
        """Whether a verb has no subject, or one of the wrong number."""
        before, is_singular = self._word(i - 1), self._is_singular[i]
        if before in english.FULL_STOPS:
            return is_singular and self._word(i + 1) not in (
                "there",
                "it",
                "that",
                "this",
                "the",
                "your",
            )
        if before in ("i", "you", "we", "they"):
            return is_singular
        if before in ("that", "which"):
            noun = self._word(i - 2)
            is_many = noun.endswith(":plural}") or (
                english.is_content(noun) and english.looks_plural(noun)
            )
            return (
                is_singular == is_many
                and self._word(i - 3) in (*english.ARTICLES, "no", "{count}")
                and (is_many or not placeholder(noun))
            )
        start = max((k + 1 for k in range(i) if self.words[k] in english.FULL_STOPS), default=0)
        if before == "and":  # It shares the subject of an earlier verb, which "there is" lacks.
            earlier = (k for k in range(start, i) if self._word(k - 1) != "there")
            return not any(
                self._is_singular.get(k, self._may_be_verb(k) or None) == is_singular
                for k in earlier
            )
        if self._is_subject(before) and self._word(i - 2 - (self._word(i - 2) == "the")) in (
            "at",
            "to",
            "in",
            "on",
        ):
            return self.words[i] not in ("is", "are")  # "Dogs can come to Pip has showers."
        follows_one_thing = before == "it" or self._is_subject(before)
        if follows_one_thing and not is_singular and self.words[start] not in _FINITE:
            return self._word(i - 2) not in english.PREPOSITIONS
        if english.is_content(before) or placeholder(before):  # "It is in Soho allows dogs."
            clause = max(
                (k + 1 for k in range(i) if self.words[k] in english.LINKS | {"whether"}), default=0
            )
            is_relative = self._word(clause - 1) in english.RELATIVES
            return not is_relative and any(
                k in self._is_singular or self.words[k] in _FINITE for k in range(clause, i)
            )
        return False

    def _word(self, i: int) -> str:
        return self.words[i] if 0 <= i < len(self.words) else "."

    def _is_subject(self, word: str) -> bool:
        held = placeholder(word)
        return held is not None and held.slot == self._subject

    def _may_be_verb(self, i: int) -> bool:
        word, before = self.words[i], self._word(i - 1)
        follows_subject = before in ("it", "that", "which", "also", "only") or bool(
            self._subject and placeholder(before)
        )
        is_inflected = english.is_content(word) and english.looks_plural(word) and follows_subject
        is_verb = i in self._is_singular or word in _FINITE or word == "'s" or word.endswith("n't")
        return is_verb or (is_inflected and "there" not in self.words[:i])
