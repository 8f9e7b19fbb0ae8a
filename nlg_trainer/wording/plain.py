"""Plain wording: the fewest whole templates that cover an act, one after another."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice, product
from typing import NamedTuple

from nlg_trainer.acts.act import Act, Fact, Kind, parse_act
from nlg_trainer.acts.sentences import Sentence
from nlg_trainer.acts.wordings import rekeyed

_USES_OF_A_TEMPLATE = 64  # Ways to fit it to an act whose slots repeat.
_PARTIAL_COVERS = 500  # Kept at each step, so that no act takes long.


class Piece(NamedTuple):
    template: Sentence
    slots: tuple[int, ...]  # For each slot of the template, the act's slot that it says.


class Plain(NamedTuple):
    wording: str
    templates: tuple[Sentence, ...]


class Templates:
    def __init__(self, templates: Iterable[Sentence]) -> None:
        """Of several templates for one signature, the first is used."""
        self._by_signature: dict[str, Sentence] = {}
        for template in templates:
            self._by_signature.setdefault(template.signature, template)
        self._by_type: defaultdict[str, list[Sentence]] = defaultdict(list)
        for signature, template in self._by_signature.items():
            if " & " not in signature:
                self._by_type[signature.partition("(")[0]].append(template)

    def plain(self, act: Act) -> Plain | None:
        if own := self._by_signature.get(act.signature):
            return Plain(own.wording, (own,))
        text, used, offset = "", [], 0
        for part in act.blank().parts:
            if not (pieces := self._cover(part)):
                return None
            for template, slots in pieces:
                theirs = (act.keys[offset + i] for i in slots)
                keys = dict(zip(parse_act(template.act).keys, theirs, strict=True))
                text += _gap(text) + rekeyed(template.wording, keys)
                used.append(template)
            offset += len(part.slots)
        return Plain(text, tuple(used))

    def _cover(self, act: Act) -> list[Piece]:
        if own := self._by_signature.get(act.signature):
            return [next(_fitted(own, act, range(len(act.slots))))]
        cover = []
        for entity in act.entities():  # Each value of a comparison stays with its own name.
            slots = [act.slots.index(slot) for slot in entity]
            facts = {slot.fact for slot in entity}
            pieces = [
                piece
                for template in self._by_type.get(act.type, ())
                if facts.issuperset(parse_act(template.act).facts)
                for piece in islice(_fitted(template, act, slots), _USES_OF_A_TEMPLATE)
            ]
            if not (fewest := _fewest(pieces, frozenset(slots))):
                return []
            cover += sorted(fewest, key=lambda piece: (piece.template.id, piece.slots))
        return cover


def _fitted(template: Sentence, act: Act, slots: Iterable[int]) -> Iterator[Piece]:
    """Each way in which a template says some of these slots of an act, and nothing else."""
    places: defaultdict[Fact, list[int]] = defaultdict(list)
    for i in slots:
        places[act.slots[i].fact].append(i)
    facts = [slot.fact for slot in parse_act(template.act).slots]
    counts = Counter(facts)
    choices = (
        combinations(places[fact], n) if fact.kind is Kind.TEXT else [(places[fact][0],) * n]
        for fact, n in counts.items()
    )
    for chosen in product(*(islice(own, _USES_OF_A_TEMPLATE) for own in choices)):
        remaining = dict(zip(counts, map(iter, chosen), strict=True))
        yield Piece(template, tuple(next(remaining[fact]) for fact in facts))


def _fewest(pieces: Sequence[Piece], needed: frozenset[int]) -> tuple[Piece, ...]:
    """Set cover, breadth first. Among covers of one size, the one that repeats itself least."""

    def length(cover: tuple[Piece, ...]) -> tuple[int, ...]:
        return sum(len(p.slots) for p in cover), *sorted(p.template.id for p in cover)

    covers: dict[frozenset[int], tuple[Piece, ...]] = {needed: ()}  # By what is left to say.
    while covers and frozenset() not in covers:
        longer: dict[frozenset[int], tuple[Piece, ...]] = {}
        for left in sorted(covers, key=len)[:_PARTIAL_COVERS]:
            first = min(left)
            for piece in (piece for piece in pieces if first in piece.slots):
                rest, cover = left.difference(piece.slots), (*covers[left], piece)
                longer[rest] = min(longer.get(rest, cover), cover, key=length)
        covers = longer
    return covers.get(frozenset(), ())


def _gap(text: str) -> str:
    """A template that does not end as a sentence does, such as a list, keeps a line to itself."""
    if not text:
        return ""
    return " " if re.search(r"[.?!…。？！।][\"'”’)]?$", text) and "\n" not in text else "\n"
