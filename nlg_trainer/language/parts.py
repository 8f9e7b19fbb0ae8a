"""A sentence as a head, which says what it is about, and parts, which could go in any order."""

import re
from collections.abc import Collection
from itertools import dropwhile
from typing import NamedTuple

from nlg_trainer.language import english
from nlg_trainer.language.acts import Fact
from nlg_trainer.language.clauses import FRAME
from nlg_trainer.language.editing import starts_with_verb
from nlg_trainer.language.lexicon import Lexicon
from nlg_trainer.language.patterns import placeholder
from nlg_trainer.language.phrases import Phrase, Phrases, facts_in

_JOINTS = english.FULL_STOPS | english.RELATIVES | {",", ";", "and", "but", "if"}


class Layout(NamedTuple):
    head: Phrases
    parts: tuple[Phrases, ...]  # Without the words that joined them on.
    tail: Phrases  # From the last fact on, as in “, right?”.


def fixed_slots(kind: str, lexicon: Lexicon) -> set[str]:
    """The slots that an act type's sentences are about, whatever else they say."""
    return {lexicon.subjects.get(kind, FRAME.slot), FRAME.slot, *lexicon.generic}


def laid_out(sentence: Phrases, fixed: Collection[str]) -> Layout:
    """`fixed` holds the slots that belong in the head."""
    stating = [i for i, phrase in enumerate(sentence) if phrase.facts]
    holding = [i for i in stating if any(fact.slot in fixed for fact in sentence[i].facts)]
    bounds, last = [], max(holding, default=-1)
    for earlier, i in zip([-1, *stating], stating, strict=False):
        start = _start(sentence, earlier, i) if i > last else None
        bounds += [] if start is None else [start]
    ends = (i for i in range(max(stating, default=0) + 1, len(sentence)))
    end = next((i for i in ends if _is_end(sentence[i])), len(sentence))
    parts = [sentence[a:b] for a, b in zip(bounds, [*bounds[1:], end], strict=False)]
    return Layout(sentence[: min(bounds, default=end)], tuple(map(_bare, parts)), sentence[end:])


def about_it(clause: Phrases, subject: Fact) -> Phrases:
    """The clause with a pronoun for its subject: “its number is {phone}”, “dogs are welcome”."""
    words = (w for phrase in clause for w in phrase.words)
    text = " ".join("it" if (p := placeholder(w)) and p.slot == subject.slot else w for w in words)
    text = re.sub(r" (?:the|your|an?) it ", " it ", f" {text} ").replace(" it 's ", " its ")
    text = re.sub(r" the ((?:\w+ ){1,2})(?:of|for) it ", r" its \1", text)
    text = re.sub(r" (?:at|in) it ", " ", text)
    return (Phrase(tuple(text.split()), tuple(f for f in facts_in(clause) if f != subject)),)


def without_pronoun(clause: Phrases) -> Phrases:
    (phrase,) = clause
    return (phrase._replace(words=phrase.words[phrase.words[0] == "it" :]),)


def _start(sentence: Phrases, earlier: int, i: int) -> int | None:
    """Where the part begins whose first fact is phrase `i`; None if that hangs on what precedes."""
    between = range(earlier + 1, i)
    if any(sentence[k].words == ("or",) for k in between):
        return None
    joints = [k for k in between if _is_joint(sentence[k])]
    if earlier < 0:  # “Let me confirm, a hotel [that allows dogs]”.
        joints = [k for k in joints if sentence[k].words[0] in english.RELATIVES | {"if"}]
    if joints:
        start = joints[-1]
        while start - 1 in joints:
            start -= 1
        return start
    awaits_noun = earlier < 0 or sentence[earlier].words[-1] in english.DETERMINERS | {"no"}
    if not awaits_noun and starts_with_verb(sentence[earlier + 1 :]):
        return earlier + 1
    first, before = sentence[i].words[0], sentence[i - 1].words[-1]
    follows_noun = i > 0 and (placeholder(before) or english.is_content(before))
    is_adjunct = first in english.PREPOSITIONS | {"without"} or first.endswith(("ing", "ed"))
    if not (follows_noun and is_adjunct) or first == "of":
        return None
    return i - (i - 1 > earlier and before.endswith("ed"))  # “located [in Soho]”


def _is_joint(phrase: Phrase) -> bool:
    return not phrase.facts and phrase.words[0] in _JOINTS


def _is_end(phrase: Phrase) -> bool:
    return phrase.words[0] in english.FULL_STOPS | english.TAGS | {","}


def _bare(part: Phrases) -> Phrases:
    part = tuple(dropwhile(_is_joint, part))
    return part[1:] if part[0] in (Phrase(("it",)), Phrase(("they",))) else part
