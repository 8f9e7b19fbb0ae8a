"""Checks the designer's own sentences. They are always kept; the checks decide where they go."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from nlg_trainer.acts.act import Act, parse_act
from nlg_trainer.acts.samples import real_values
from nlg_trainer.acts.sentences import Origin, Sentence, Status
from nlg_trainer.acts.values import Reach
from nlg_trainer.acts.wordings import parse_placeholder
from nlg_trainer.checks.ablations import ablations
from nlg_trainer.checks.literal import LiteralChecks, slot_problem
from nlg_trainer.checks.verdicts import (
    CLASSES,
    MIN_P_SAME_SUGGESTION,
    MIN_P_TO_FLAG,
    Opinion,
    Ruling,
    Verdict,
)
from nlg_trainer.errors import UserError
from nlg_trainer.jobs import Job, part_of
from nlg_trainer.wording.phrasebook import Phrasebook

if TYPE_CHECKING:
    from nlg_trainer.checks.judge import Judge

UNSUITED = 0.1  # The judge's probability of the same meaning, below which it is sure of a fault.
NARROW = 0.3  # Its probability that placeholders in place of the values make a claim.
KEPT_BY_HAND = "You kept it to these values."


class _Case(NamedTuple):
    act: Act
    wording: str
    values: Mapping[str, str]  # Those that it was said with. The others stay placeholders.


def literally_checked(sentence: Sentence, checks: LiteralChecks) -> Sentence:
    """A template, and what the designer stands by, only has to have its act's slots."""
    act = parse_act(sentence.act)
    if sentence.origin is Origin.TEMPLATE or sentence.vouched:
        problem, sentence = slot_problem(sentence.wording, act), replace(sentence, is_settled=True)
    elif sentence.status is Status.APPROVED:
        problem = slot_problem(sentence.wording, act)
    else:
        problem = checks.problem(sentence.wording, act, is_designers=True)
    return _flagged(sentence, problem) if problem else sentence


def vouched_for(sentence: Sentence) -> Sentence:
    """Overrule the checks: the sentence ships, and for any values."""
    if problem := slot_problem(sentence.wording, parse_act(sentence.act)):
        raise UserError(f"{problem} That has to be mended.")
    status = Status.TAUGHT if sentence.status is Status.FLAGGED else sentence.status
    return replace(sentence, status=status, reach={}, reason="", is_settled=True, vouched=True)


def narrowed(sentence: Sentence, values: Reach) -> Sentence:
    return replace(sentence, reach=values, reason=KEPT_BY_HAND, vouched=False)


def rulings(
    sentences: Sequence[Sentence], book: Phrasebook, judge: "Judge | None"
) -> Job[list[Ruling]]:
    """Each sentence is judged with its own values, and with placeholders, which stand for any."""
    literal, found, cases = LiteralChecks(book), [], {}
    for i, sentence in enumerate(sentences):
        act = parse_act(sentence.act)
        problem = literal.problem(sentence.wording, act, is_designers=True)
        found.append(Ruling(Verdict.DIFFERS, problem) if problem else Ruling(Verdict.SAME))
        if not problem and (act.slots or book.plain(act)):
            values = {
                key: value for key, value in act.values.items() if not parse_placeholder(value)
            }
            cases[i] = _Case(act, sentence.wording, values)
    if not judge:
        return found
    pairs = [
        book.pair(*case[:2], values) for case in cases.values() for values in (case.values, {})
    ]
    opinions = yield from part_of(judge.read(pairs), 0, 0.7)
    for done, (i, case) in enumerate(cases.items()):
        ruling = _ruling(case, opinions[2 * done], opinions[2 * done + 1], book, judge)
        found[i] = yield from part_of(ruling, *[0.7 + 0.3 * done / len(cases)] * 2)
    return found


def apply_ruling(sentence: Sentence, ruling: Ruling, book: Phrasebook) -> Sentence:
    """One that adds to its act, or is in doubt, is kept to the real values that it was said with.

    With none, a claim was made for any values, and stands. A wording that suits only some can't.
    One that was approved in a sheet is never flagged, but its approval was for the row's values.
    """
    sentence, is_approved = replace(sentence, is_settled=True), sentence.status is Status.APPROVED
    differs = ruling.verdict is Verdict.DIFFERS and not ruling.is_doubt
    if ruling.verdict is Verdict.SAME or (differs and is_approved):
        return sentence
    values = (real_values if is_approved else book.real_values)(parse_act(sentence.act))
    is_keepable = is_approved or values.keys() >= set(ruling.depends_on)
    if differs or not is_keepable:
        return _flagged(sentence, ruling.reason)
    kept = {key: value for key, value in values.items() if key in (ruling.depends_on or values)}
    return replace(sentence, reach=sentence.reach | kept, reason=ruling.reason)


def _ruling(
    case: _Case, own: Opinion, general: Opinion, book: Phrasebook, judge: "Judge"
) -> Job[Ruling]:
    act, wording, values = case
    if not book.plain(act) and own.of(Verdict.SAME) >= UNSUITED:
        return Ruling(Verdict.SAME)  # The act itself is a poor guide to its meaning.
    suits_any = general.of(Verdict.ADDS) < NARROW and general.of(Verdict.SAME) >= UNSUITED
    if own.verdict is Verdict.SAME and suits_any:
        return Ruling(Verdict.SAME)
    if own.verdict is Verdict.SAME:  # Which values does it rest on?
        needed = dict(values)
        for key in values:
            if fewer := {other: value for other, value in needed.items() if other != key}:
                (opinion,) = yield from judge.read([book.pair(act, wording, fewer)])
                needed = fewer if opinion.of(Verdict.SAME) >= MIN_P_SAME_SUGGESTION else needed
        reason = yield from _reason(case._replace(values={}), general.fault, book, judge)
        is_keepable = book.real_values(act).keys() >= needed.keys()
        is_narrow = general.fault != "adds" and general.of(Verdict.ADDS) >= MIN_P_TO_FLAG
        return Ruling(Verdict.ADDS, reason, tuple(needed) if is_keepable or is_narrow else ())
    reason = yield from _reason(case, own.fault, book, judge)
    is_narrow = own.fault == "narrow" and own.of(Verdict.ADDS) >= MIN_P_TO_FLAG
    is_doubt = own.of(Verdict.DIFFERS) < MIN_P_TO_FLAG
    return Ruling(own.verdict, reason, tuple(act.values) if is_narrow else (), is_doubt)


def _reason(case: _Case, fault: str, book: Phrasebook, judge: "Judge") -> Job[str]:
    """The kind of fault, and the fewest words without which the judge finds none."""
    act, wording, values = case
    reason = f"The sentence {CLASSES[fault][1]} “{book.pair(*case)[0]}”"
    tried = ablations(book.meaning(act), wording) if book.plain(act) else []
    opinions = yield from judge.read([book.pair(act, one.wording, values) for one in tried])
    mended = [str(m) for m, o in zip(tried, opinions, strict=True) if o.verdict is Verdict.SAME]
    return f"{reason} {book.fill(min(mended, key=len), values)}" if mended else reason


def _flagged(sentence: Sentence, reason: str) -> Sentence:
    return replace(sentence, status=Status.FLAGGED, reason=reason, is_settled=True)
