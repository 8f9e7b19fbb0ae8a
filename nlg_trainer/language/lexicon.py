"""What a project's words mean, as learned from its own sentences."""

from dataclasses import dataclass, field
from enum import StrEnum

from nlg_trainer.language import english
from nlg_trainer.language.patterns import fold, ordinary, tokenise


class Frame(StrEnum):
    """What an act type says beyond its slots, where leaving that out would make it false."""

    NEGATIVE = "negative"  # There is no such thing.
    ONLY = "only"  # There is no other.
    UNKNOWN = "unknown"  # Nothing is known of these slots.


@dataclass(frozen=True)
class Lexicon:
    """All words are stems. Slots are the keys, except where an act type is named."""

    # Words that name a slot's topic, for facts with no value to look for: "dog", "pet".
    keywords: dict[str, set[str]] = field(default_factory=dict)
    # Whether a keyword says yes (as "business" does) or no (as "home" does), once that is known.
    signs: dict[str, dict[str, bool]] = field(default_factory=dict)
    # Words that go with a slot ("serves" with food), and those that all but imply it.
    cues: dict[str, set[str]] = field(default_factory=dict)
    strong_cues: dict[str, set[str]] = field(default_factory=dict)
    polar: set[str] = field(default_factory=set)  # Slots that take yes or no.
    numeric: set[str] = field(default_factory=set)  # Their values hold numbers: "8 gb".
    counting: set[str] = field(default_factory=set)  # Their values are small numbers.
    codes: set[str] = field(default_factory=set)  # Long runs of digits, which say nothing alone.
    generic: set[str] = field(default_factory=set)  # They name the kind of thing: `type=hotel`.
    # Slots that take the same kind of value; and the words that give each of those its role.
    rivals: dict[str, set[str]] = field(default_factory=dict)
    roles: dict[str, set[str]] = field(default_factory=dict)
    # Slots whose keywords came with a corpus.
    given: set[str] = field(default_factory=set)
    # By act type: the slot that all its sentences are about, and its frame.
    subjects: dict[str, str] = field(default_factory=dict)
    frames: dict[str, Frame] = field(default_factory=dict)
    # What to call each slot in a sentence.
    names: dict[str, str] = field(default_factory=dict)
    # How many words long each slot's values usually are.
    lengths: dict[str, int] = field(default_factory=dict)
    # Every word seen; and those seen in act types with no frame.
    known: set[str] = field(default_factory=set)
    plain: set[str] = field(default_factory=set)
    # The numbers that templates say whatever the act, as in "open 24 hours".
    numbers: set[str] = field(default_factory=set)
    # The slots that take each known value, by `value_key`.
    values: dict[str, set[str]] = field(default_factory=dict)

    def is_keyword(self, word: str, slot: str) -> bool:
        return _any_stem(word, self.keywords.get(slot))

    def is_cue(self, word: str, slot: str) -> bool:
        return _any_stem(word, self.cues.get(slot))

    def is_strong_cue(self, word: str, slot: str) -> bool:
        return _any_stem(word, self.strong_cues.get(slot))

    def could_mean(self, word: str, slot: str) -> bool:
        """Whether a word is new, or has so far gone with this slot and no other."""
        if not english.is_content(word):
            return False
        if not _any_stem(word, self.known):
            return True
        others = (other for other in self.keywords if other != slot)
        return self.is_cue(word, slot) and not any(self.is_keyword(word, s) for s in others)


def value_key(value: str) -> str:
    if value.replace(" ", "").isalnum():  # Nearly all are, and a project may have 100,000.
        return fold(value)
    return " ".join(tokenise(fold(ordinary(value))))


def _any_stem(word: str, stems: set[str] | None) -> bool:
    return stems is not None and not stems.isdisjoint(english.stems(word))
