"""The phrases that a model can emit, the symbols that it reads, and which phrase may go where."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from nlg_trainer.generator.word_order import WordOrder
from nlg_trainer.language import english
from nlg_trainer.language.acts import Fact, Kind, Signature
from nlg_trainer.language.lexicon import Lexicon
from nlg_trainer.language.meaning import owed_facts
from nlg_trainer.language.patterns import JOIN, placeholder
from nlg_trainer.language.phrases import Phrase, Phrases

EDGE = Phrase(("|",))  # Token 0: it starts a sentence, and ends it.
TEMPLATE_VOICE, DESIGNER_VOICE = "voice:template", "voice:designer"
_ELSEWHERE = 0.02  # What a use in another act type counts for.
_ANYWHERE = frozenset(", . and that which where a an the is it has also its".split())


class Sample(NamedTuple):
    """A sentence to train on."""

    signature: Signature
    phrases: Phrases
    voice: str = ""
    weight: float = 1.0


@dataclass(frozen=True)
class Vocabulary:
    phrases: list[Phrase]
    symbols: list[str]  # Only ever appended to, so that a network can grow.
    facts: list[Fact]
    licensed: dict[
        str, list[int]
    ]  # By act type: the phrases that it may use, the most usual first.
    order: WordOrder
    shares_features: bool  # Whether a phrase is known by its words and facts too.

    @classmethod
    def of(
        cls, samples: Sequence[Sample], lexicon: Lexicon, symbols: Iterable[str], *, truthful: bool
    ) -> "Vocabulary":
        index = {EDGE: 0}
        seen: defaultdict[str, defaultdict[int, float]] = defaultdict(lambda: defaultdict(float))
        sentences = [
            (s.signature.type, [index.setdefault(p, len(index)) for p in s.phrases])
            for s in samples
        ]
        for sample, (kind, ids) in zip(samples, sentences, strict=True):
            for i in (0, *ids):
                seen[kind][i] += sample.weight
        known = list(index)
        signatures = {sample.signature for sample in samples}
        facts = {fact for signature in signatures for fact in owed_facts(signature, lexicon)}
        facts |= {fact for phrase in known for fact in phrase.facts}
        needed = {TEMPLATE_VOICE, DESIGNER_VOICE, *(f"type:{kind}" for kind in seen)}
        needed |= {symbol for fact in facts for symbol in fact_symbols(fact)}
        return cls(
            phrases=known,
            symbols=list(dict.fromkeys([*symbols, *sorted(needed)])),
            facts=sorted(facts),
            licensed=_licensed(seen, known, lexicon),
            order=WordOrder.of(known, sentences),
            shares_features=truthful,
        )

    @cached_property
    def index(self) -> dict[Phrase, int]:
        return {phrase: i for i, phrase in enumerate(self.phrases)}

    @cached_property
    def bags(self) -> list[list[str]]:
        """Each phrase's features.

        Weights belong to features, so a new phrase starts well informed.
        """
        return [_features(p) if self.shares_features else [" ".join(p.words)] for p in self.phrases]

    @cached_property
    def features(self) -> dict[str, int]:
        return {key: i for i, key in enumerate(dict.fromkeys(k for bag in self.bags for k in bag))}


def fact_symbols(fact: Fact) -> tuple[str, str, str]:
    """Slot, value, and the two as one. A text value is delexicalised to its slot's own token."""
    pair = f"pair:{fact.slot}={fact.kind}"
    return f"slot:{fact.slot}", pair if fact.kind is Kind.TEXT else f"kind:{fact.kind}", pair


def _licensed(
    seen: Mapping[str, Mapping[int, float]], phrases: list[Phrase], lexicon: Lexicon
) -> dict[str, list[int]]:
    """A phrase is as usual as its share of the ways to say its facts; a word, of the sentences."""
    portable = [i for i, phrase in enumerate(phrases) if _is_portable(phrase, lexicon)]
    elsewhere = {i: _ELSEWHERE * sum(own.get(i, 0) for own in seen.values()) for i in portable}
    licensed = {}
    for kind, own in seen.items():
        uses = elsewhere | {i: weight + elsewhere.get(i, 0) for i, weight in own.items()}
        totals: defaultdict[tuple[Fact, ...], float] = defaultdict(float)
        for i, weight in uses.items():
            totals[phrases[i].facts] += weight
        totals[()] = uses[0]
        shares = {i: weight / totals[phrases[i].facts] for i, weight in uses.items()}
        licensed[kind] = sorted(shares, key=shares.__getitem__, reverse=True)
    return licensed


def _is_portable(phrase: Phrase, lexicon: Lexicon) -> bool:
    """Whether a phrase means the same in any act type."""
    if not phrase.facts:
        return phrase.words[0] in _ANYWHERE
    has_subject = any(fact.slot in lexicon.subjects.values() for fact in phrase.facts)
    is_personal = (
        not english.PERSONS.isdisjoint(phrase.words) and phrase.facts[0].kind is not Kind.DONTCARE
    )
    return not (phrase.local or is_personal or (has_subject and len(phrase.words) > 1))


def _features(phrase: Phrase) -> list[str]:
    words = [word.lower() for word in phrase.words if word != JOIN] or [JOIN]
    features = [" ".join(phrase.words), f"first:{words[0]}", f"last:{words[-1]}"]
    features += [key for fact in phrase.facts for key in (f"kind:{fact.kind}", f"fact:{fact}")]
    if len(words) > 1:
        shape = ("{}" if placeholder(word) else word for word in words)
        features += [f"word:{word}" for word in dict.fromkeys(shape)]
    return features
