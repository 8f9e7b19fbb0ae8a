"""Scores utterances against held-out references, by the papers' protocol.

An act's references are the held-out sentences of all acts with its signature, refilled with its
values. Values are matched literally, as the published figures did.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import permutations
from statistics import fmean
from typing import NamedTuple

from nlg_trainer.acts.act import Act, Kind
from nlg_trainer.acts.wordings import fold, parse_placeholder
from nlg_trainer.metrics.bleu import Counts, References, ngrams
from nlg_trainer.metrics.spelling import Spelling

_UNSCORED_TYPES = ("select", "suggest")  # The papers count no slot errors in these.


class Scores(NamedTuple):
    bleu: float
    err: float  # Missing and redundant slots, in percent of all slots.
    per_act: float  # Distinct utterances for an act.
    patterns: int  # Distinct patterns in all.
    distinct_ngrams: float  # The percentage of an act's n-grams that differ, over its utterances.


class Scorer:
    def __init__(
        self,
        rows: Iterable[tuple[Act, str]],
        spelling: Spelling,
        keywords: Mapping[str, Collection[str]],
    ) -> None:
        self._spelling, self._keywords = spelling, keywords
        self._patterns: defaultdict[object, dict[str, None]] = defaultdict(dict)
        self._references: dict[Act, References] = {}
        for act, text in rows:
            self._patterns[_group(act)][_blanked(spelling(text), act)] = None

    def sentences(self, act: Act) -> list[str]:
        return [_refilled(pattern, act) for pattern in self._patterns[_group(act)]]

    def score(self, outputs: Iterable[tuple[Act, Sequence[str]]]) -> Scores:
        counts, patterns, distinct, varied = [], set(), [], []
        errors = slots = 0
        for act, utterances in outputs:
            if act not in self._references:
                self._references[act] = References(self.sentences(act))
            values = [slot.value for slot in act.slots if slot.value]
            spelt = [self._spelling(text, keep=values) for text in utterances] or [""]
            grams: Counter[tuple[str, ...]] = Counter()
            for text in spelt:
                counts.append(self._references[act].count(text))
                patterns.add(pattern := _blanked(text, act))
                grams += ngrams(pattern.split())
                wrong, total = slot_errors(pattern.split(), act, self._keywords)
                errors, slots = errors + wrong, slots + total
            distinct.append(len(set(spelt) - {""}))
            varied.append(len(grams) / max(grams.total(), 1))
        return Scores(
            bleu=round(Counts.sum(counts).bleu(), 2),
            err=round(100 * errors / max(slots, 1), 2),
            per_act=round(fmean(distinct), 2),
            patterns=len(patterns),
            distinct_ngrams=round(100 * fmean(varied), 1),
        )


def slot_errors(
    words: Sequence[str], act: Act, keywords: Mapping[str, Collection[str]]
) -> tuple[int, int]:
    """Missing and redundant slots (p + q), and all slots (N), in a pattern's words.

    Yes/no slots are found by keyword, whichever way round they are said.
    """
    if act.type in _UNSCORED_TYPES:
        return 0, 0
    stated = (fact for fact in act.facts if fact.kind is not Kind.ASKED)
    owed = Counter(slot for slot, kind in stated if kind is Kind.TEXT or slot in keywords)
    said = Counter(placeholder.slot for word in words if (placeholder := parse_placeholder(word)))
    said.update(slot for slot, own in keywords.items() for word in words if word in own)
    # The `type` slot is the corpora's word for "restaurant" or "hotel", which they don't count.
    del owed["type"], said["type"]
    return (owed - said).total() + (said - owed).total(), owed.total()


def _group(act: Act) -> object:
    return act.type, *sorted(slot.fact for slot in act.slots)


def _blanked(text: str, act: Act) -> str:
    text = f" {text} "
    for slot in sorted(act.slots, key=lambda slot: -len(slot.value)):
        parts = fold(slot.value).replace(" or ", " and ").split(" and ")
        orders = permutations(parts) if len(parts) <= 4 else [tuple(parts)]
        forms = (f" {joint.join(order)} " for order in orders for joint in (" and ", " or "))
        if slot.value and (form := next((form for form in forms if form in text), None)):
            text = text.replace(form, f" {{{slot.name}}} ", 1)
    return text.strip()


def _refilled(pattern: str, act: Act) -> str:
    for slot in act.slots:
        if slot.value:
            pattern = pattern.replace(f"{{{slot.name}}}", fold(slot.value), 1)
    return pattern
