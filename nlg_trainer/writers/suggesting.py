"""From a writer's candidates to suggestions: the literal checks, and then the judge."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import compress, islice
from typing import TYPE_CHECKING

from nlg_trainer.acts.act import Act, slot_of
from nlg_trainer.acts.samples import sample_values
from nlg_trainer.acts.wordings import MAX_SENTENCE_CHARACTERS, words
from nlg_trainer.checks.literal import LiteralChecks
from nlg_trainer.checks.style import broken_rule, restyled
from nlg_trainer.checks.verdicts import Verdict
from nlg_trainer.jobs import Job, part_of
from nlg_trainer.wording.phrasebook import Phrasebook
from nlg_trainer.writers.writer import Candidate, Writer

if TYPE_CHECKING:
    from nlg_trainer.checks.judge import Judge

SPARE_TRIES = 12  # Candidates that may fail before an act is given up on.

Found = dict[str, list[Candidate]]  # By signature.


def unchecked(
    wanted: Mapping[Act, int], book: Phrasebook, writer: Writer, weights: bytes
) -> Job[Found]:
    """The papers' pipeline."""
    proposed = yield from writer.propose(list(wanted), book, weights, 0)
    return {act.signature: own for act, own in zip(wanted, proposed, strict=True)}


def checked(
    wanted: Mapping[Act, int], book: Phrasebook, writer: Writer, weights: bytes, judge: "Judge"
) -> Job[Found]:
    """Up to so many suggestions for each act. One that gets none gets a second attempt."""
    literal, found = LiteralChecks(book), {act.signature: list[Candidate]() for act in wanted}
    for attempt, (start, middle, end) in enumerate(((0, 0.6, 0.85), (0.85, 0.95, 1))):
        if not (acts := [act for act in wanted if not found[act.signature]]):
            break
        job = writer.propose(acts, book, weights, attempt, max(map(wanted.__getitem__, acts)))
        proposed = yield from part_of(job, start, middle)
        queues = {
            act: [
                *islice(
                    _passing_literal_checks(act, own, book, literal, writer),
                    wanted[act] + SPARE_TRIES,
                )
            ]
            for act, own in zip(acts, proposed, strict=True)
        }
        # The judge is slow, so it sees only as many at a time as are still wanted.
        while batch := [
            (act, queue.pop(0))
            for act, queue in queues.items()
            for _ in range(min(wanted[act] - len(found[act.signature]), len(queue)))
        ]:
            judged = _passing_judge(batch, book, judge, writer.has_own_words)
            for act, candidate in (yield from part_of(judged, middle, end)):
                found[act.signature].append(candidate)
    return found


def _passing_literal_checks(
    act: Act,
    candidates: Sequence[Candidate],
    book: Phrasebook,
    literal: LiteralChecks,
    writer: Writer,
) -> Iterator[Candidate]:
    """Those that pass the checks which need no model, in the designer's style."""
    seen, known = set(), {**book.values, **book.samples}
    slots = {key: slot_of(key) for key in act.values}
    longest = {
        key: max([act.values[key], *known.get(slot, ())], key=len) for key, slot in slots.items()
    }
    for candidate in candidates:
        wording = restyled(candidate.wording, book.style)
        if (
            words(wording) not in seen
            and len(wording) <= MAX_SENTENCE_CHARACTERS
            and (wording == candidate.wording or wording != book.meaning(act))
            and book.is_new(act.signature, wording)
            and (not writer.has_own_words or book.is_distinct(act.signature, wording))
            and not literal.problem(wording, act)
            and not broken_rule(wording, book.fill(wording, longest) or wording, book.style)
        ):
            seen.add(words(wording))
            yield candidate._replace(wording=wording)


def _passing_judge(
    batch: list[tuple[Act, Candidate]], book: Phrasebook, judge: "Judge", is_strict: bool
) -> Job[list[tuple[Act, Candidate]]]:
    """Strictly, each is read with its placeholders, which stand for any values, and with some.

    Otherwise its words are all from sentences that suit any values, and it is judged as they are.
    """
    for is_filled in (False, True) if is_strict else (True,):
        pairs = [
            book.pair(act, candidate.wording, sample_values(act, book.values) if is_filled else {})
            for act, candidate in batch
        ]
        opinions = yield from judge.read(pairs)
        passes = (o.is_sure if is_strict else o.verdict is Verdict.SAME for o in opinions)
        batch = list(compress(batch, passes))
    return batch
