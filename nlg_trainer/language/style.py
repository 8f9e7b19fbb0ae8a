"""Constructions that are true, and can be understood, but that a bot should not lead with."""

import re

from nlg_trainer.language.patterns import Pattern

_CLAUSE = r"(?:(?! and | , | \. ).)*"
_CLUMSY = re.compile(
    "|".join(
        (
            rf"\bif (?:you|the)\b{_CLAUSE}\bif (?:you|the)\b",
            # "It is in Bow and a pool."
            rf"\bis (?:in|about|near|for|not|\{{){_CLAUSE}(?: ,| and| , and) an? ",
            r"\b(?:has|allowed|number is|address is|costs|weighs)\b"
            r"(?:(?! is in | \. ).)*(?:,|and) (?:in|near) ",
            r"\bno (?:place|match|other)\b.*(?:,|and) it ",
            r"(?:plural\}|^there are ).* (?:that|which) (?:is|has|does)\b",
            r"\blooking for an? \{\w+\} [.?]",
            r"\b(?:near|in|for) [.?]$",
            rf", (?:it|their|its) {_CLAUSE} \.",  # A comma splice.
            r"\b(\w+ \w+ \w+ \w+)\b.*\b\1\b",
        )
    )
)


def is_clumsy(pattern: Pattern) -> bool:
    return _CLUMSY.search(" ".join(pattern).lower()) is not None
