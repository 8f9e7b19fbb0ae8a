"""Checks the designer's own sentences. They are always kept; the checks decide where they go."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from nlg_trainer.acts.act import parse_act
from nlg_trainer.acts.samples import real_values, sample_values
from nlg_trainer.acts.sentences import Origin, Sentence, Status
from nlg_trainer.acts.wordings import placeholder
from nlg_trainer.checks.literal import LiteralChecks, slot_problem
from nlg_trainer.checks.verdicts import Ruling, Verdict
from nlg_trainer.errors import UserError
from nlg_trainer.jobs import Job
from nlg_trainer.wording.phrasebook import Phrasebook

if TYPE_CHECKING:
    from nlg_trainer.checks.judge import Judge

OTHER_VALUE_SETS = 2
UNSUITED = 0.1  # The judge's probability below which a wording does not suit other values.


def literally_checked(sentence: Sentence, checks: LiteralChecks) -> Sentence:
    """A template, and what the designer stands by, only has to have its act's slots."""
    act = parse_act(sentence.act)
    if sentence.origin is Origin.TEMPLATE or sentence.vouched or sentence.status is Status.APPROVED:
        problem, sentence = slot_problem(sentence.wording, act), replace(sentence, is_settled=True)
    else:
        problem = checks.problem(sentence.wording, act, is_designers=True)
    return _flagged(sentence, problem) if problem else sentence


def vouched_for(sentence: Sentence) -> Sentence:
    """Overrule the checks: the sentence ships, and for any values."""
    if problem := slot_problem(sentence.wording, parse_act(sentence.act)):
        raise UserError(f"{problem} That has to be mended.")
    status = Status.TAUGHT if sentence.status is Status.FLAGGED else sentence.status
    return replace(sentence, status=status, reach={}, reason="", is_settled=True, vouched=True)


def rulings(
    sentences: Sequence[Sentence], book: Phrasebook, judge: "Judge | None"
) -> Job[list[Ruling]]:
    """Each sentence is judged with its own values, and then with others, which it may not suit."""
    literal, found = LiteralChecks(book), []
    pairs: list[tuple[str, str]] = []
    for sentence in sentences:
        act = parse_act(sentence.act)
        problem = literal.problem(sentence.wording, act, is_designers=True)
        others = [sample_values(act, book.values, turn) for turn in range(OTHER_VALUE_SETS)]
        own = others[0] | {key: v for key, v in act.values.items() if not placeholder(v)}
        sets = [] if problem or not (judge and (act.slots or book.plain(act))) else [own, *others]
        found.append((problem, bool(book.plain(act)), slice(len(pairs), len(pairs) + len(sets))))
        pairs += [book.pair(act, sentence.wording, values) for values in sets]
    ruled = (yield from judge.rule(pairs)) if judge else []
    return [
        Ruling(Verdict.DIFFERS, problem) if problem else _overall(ruled[own], has_plain)
        for problem, has_plain, own in found
    ]


def ruled_on(sentence: Sentence, ruling: Ruling) -> Sentence:
    """One that adds to its act is true only of its own values, if it was said with real ones."""
    if ruling.verdict is Verdict.DIFFERS:
        return _flagged(sentence, ruling.reason)
    kept = real_values(parse_act(sentence.act)) if ruling.verdict is Verdict.ADDS else {}
    reach = sentence.reach | kept
    return replace(
        sentence, status=Status.TAUGHT, reach=reach, reason=ruling.reason, is_settled=True
    )


def _overall(ruled: Sequence[Ruling], has_plain: bool) -> Ruling:
    own, *others = ruled or [Ruling(Verdict.SAME)]
    if not has_plain:  # The act itself is a poor guide to its meaning, so the judge has to be sure.
        return own if own.sameness < UNSUITED else Ruling(Verdict.SAME, "", own.sameness)
    if own.verdict is Verdict.SAME and (unsuited := [r for r in others if r.sameness < UNSUITED]):
        return unsuited[0]._replace(verdict=Verdict.ADDS)
    return own


def _flagged(sentence: Sentence, reason: str) -> Sentence:
    return replace(sentence, status=Status.FLAGGED, reason=reason, is_settled=True)
