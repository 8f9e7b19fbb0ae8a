"""Carries a phrasing's style over to other acts, by leaving a fact out or swapping one in."""

import random
from collections import Counter, defaultdict

from nlg_trainer.language import english
from nlg_trainer.language.acts import Fact, Signature
from nlg_trainer.language.clauses import FRAME
from nlg_trainer.language.editing import without
from nlg_trainer.language.lexicon import Lexicon
from nlg_trainer.language.parts import fixed_slots
from nlg_trainer.language.patterns import placeholder
from nlg_trainer.language.phrasebook import Entry, Origin, Phrasebook
from nlg_trainer.language.phrases import Phrase, Phrases, facts_in
from nlg_trainer.language.shapes import ADJUNCT, TOPIC, VERB, shape

_TEMPLATES_READ = 1000
_Place = tuple[str, str, bool]


class Variations:
    def __init__(self, book: Phrasebook, rng: random.Random) -> None:
        self._book, self._rng = book, rng
        self._fillers: defaultdict[_Place, Counter[Phrase]] = defaultdict(Counter)
        self._facts: defaultdict[str, set[Fact]] = defaultdict(set)
        templates = [entry for entry in book.entries if entry.origin is Origin.TEMPLATE]
        sampled = rng.sample(templates, min(len(templates), _TEMPLATES_READ))
        for entry in [*sampled, *(e for e in book.entries if e.origin is not Origin.TEMPLATE)]:
            self._facts[entry.signature.type].update(entry.signature.facts)
            for i in self._optional(entry):
                uses = self._fillers[_place(entry.phrases, i, self._book.lexicon)]
                phrase = entry.phrases[i]
                uses[phrase] = (
                    max(uses[phrase], 1) if entry.origin is Origin.TEMPLATE else uses[phrase] + 1
                )
        self._kinds: defaultdict[Phrase, set[str]] = defaultdict(set)
        for entry in book.entries:
            for phrase in entry.phrases:
                if phrase.local:
                    self._kinds[phrase].add(entry.signature.type)

    def shortened(self, entry: Entry) -> list[tuple[Signature, Phrases]]:
        optional = self._optional(entry)
        shorter = (without(entry.phrases, entry.phrases[i].facts) for i in optional)
        return self._true(entry, [p for p in shorter if p] if len(optional) > 1 else [])

    def swapped(self, entry: Entry, count: int) -> list[tuple[Signature, Phrases]]:
        optional, kind, variants = self._optional(entry), entry.signature.type, []
        for _ in range(count if optional else 0):
            i = self._rng.choice(optional)
            old = entry.phrases[i]
            taken = entry.signature.slots - {fact.slot for fact in old.facts}
            choices: defaultdict[tuple[Fact, ...], dict[Phrase, int]] = defaultdict(dict)
            for new, uses in self._fillers[_place(entry.phrases, i, self._book.lexicon)].items():
                is_usable = kind in self._kinds[new] if new.local else not old.local
                is_new = new.facts != old.facts and len(new.facts) == len(old.facts)
                if (
                    is_usable
                    and is_new
                    and all(f in self._facts[kind] and f.slot not in taken for f in new.facts)
                ):
                    choices[new.facts][new] = uses
            if choices:
                rivals = choices[self._rng.choice(list(choices))]
                (new,) = self._rng.choices(list(rivals), [uses**2 for uses in rivals.values()])
                variants.append((*entry.phrases[:i], new, *entry.phrases[i + 1 :]))
        return self._true(entry, variants)

    def _optional(self, entry: Entry) -> list[int]:
        """The phrases that say one slot, which other acts of the type could do without."""
        fixed = fixed_slots(entry.signature.type, self._book.lexicon)
        slots = [{fact.slot for fact in phrase.facts} for phrase in entry.phrases]
        is_simple = not entry.signature.head and len(entry.phrases) > 1
        return [i for i, own in enumerate(slots) if is_simple and len(own) == 1 and not own & fixed]

    def _true(self, entry: Entry, variants: list[Phrases]) -> list[tuple[Signature, Phrases]]:
        found = []
        for phrases in dict.fromkeys(variants):
            facts = tuple(sorted(fact for fact in facts_in(phrases) if fact != FRAME))
            signature = Signature(entry.signature.type, (facts,))
            if self._book.accepts(phrases, signature):
                found.append((signature, phrases))
        return found


def _place(sentence: Phrases, i: int, lexicon: Lexicon) -> _Place:
    """Phrases can stand in for each other if they have one shape, and like neighbours."""
    own = shape(sentence[i], lexicon)
    before = sentence[i - 1].words[-1] if i else "."
    after = sentence[i + 1].words[0] if i + 1 < len(sentence) else "."
    ends_a_noun = (english.is_content(before) and not before.endswith("ed")) or placeholder(before)
    if before in english.DETERMINERS:
        before = "a" if before in ("a", "an") else "the"
    elif own.endswith("(clause)") or (own == ADJUNCT and (ends_a_noun or before in english.LINKS)):
        before = ""
    is_closed = after in english.LINKS | english.PREPOSITIONS
    return ("", own, True) if own == TOPIC else ("" if own == VERB else before, own, is_closed)
