"""The words that a network can emit, and the symbols that it reads an act as."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from nlg_trainer.acts.act import Act, Fact, Kind
from nlg_trainer.acts.wordings import fold, parse_placeholder

EDGE = ""  # Word 0: it starts a sentence, and ends it.
TEMPLATE_VOICE, DESIGNER_VOICE = "voice:template", "voice:designer"

Words = tuple[str, ...]  # As `wordings.tokens` gives them.


class Sample(NamedTuple):
    """A sentence to train on."""

    act: Act
    words: Words
    voice: str = ""
    weight: float = 1.0


class Vocabulary(Struct, frozen=True):
    words: list[str]
    symbols: list[str]  # Only ever appended to, so that a network can grow.
    facts: list[Fact]
    longest: int  # Sentence, in words.

    @classmethod
    def of(cls, samples: Sequence[Sample], symbols: Iterable[str] = ()) -> "Vocabulary":
        acts = {sample.act.signature: sample.act for sample in samples}.values()
        words = list(dict.fromkeys([EDGE, *(word for s in samples for word in s.words)]))
        facts = {fact for act in acts for fact in facts_of(act)} | set(
            filter(None, map(says, words))
        )
        needed = {TEMPLATE_VOICE, DESIGNER_VOICE}
        needed |= {symbol for act in acts for symbol in type_symbols(act)}
        needed |= {symbol for fact in facts for symbol in fact_symbols(fact)}
        longest = max(len(sample.words) for sample in samples)
        return cls(words, list(dict.fromkeys([*symbols, *sorted(needed)])), sorted(facts), longest)


@lru_cache(maxsize=1 << 16)
def facts_of(act: Act) -> tuple[Fact, ...]:
    """A text value goes by its key. In a comparison, any other fact has its entity's number."""
    others = {
        Fact(slot.name + f"#{number}" * (number > 1), slot.kind)
        for part in act.parts
        for number, entity in enumerate(part.entities(), 1)
        for slot in entity
        if slot.kind is not Kind.TEXT
    }
    return tuple(sorted([*(Fact(key, Kind.TEXT) for key in act.values), *others]))


def says(word: str) -> Fact | None:
    placeholder = parse_placeholder(word.strip())
    return Fact(placeholder.key, Kind.TEXT) if placeholder else None


def stem(word: str) -> str:
    """What a word shares with its other spellings, and a placeholder with its other forms."""
    return f"stem:{says(word) or fold(word.strip())}"


def type_symbols(act: Act) -> list[str]:
    return [f"type:{part.type}" for part in act.parts]


def fact_symbols(fact: Fact) -> tuple[str, str, str]:
    """Slot, value, and the two as one. A text value is delexicalised to its slot's own token."""
    pair = f"pair:{fact.slot}={fact.kind}"
    return f"slot:{fact.slot}", pair if fact.kind is Kind.TEXT else f"kind:{fact.kind}", pair
