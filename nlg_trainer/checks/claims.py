"""Lets a writer learn the voice of a phrasing that adds a claim, without learning the claim."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from nlg_trainer.acts.act import parse_act
from nlg_trainer.acts.sentences import Sentence
from nlg_trainer.checks.ablations import ablations
from nlg_trainer.jobs import Job
from nlg_trainer.wording.phrasebook import Phrasebook

if TYPE_CHECKING:
    from nlg_trainer.checks.judge import Judge

LATEST = 12  # A prompt has room for no more.


def with_claims(book: Phrasebook) -> list[Sentence]:
    return [s for s in book.sentences.values() if s.reason and book.is_voiced(s)][-LATEST:]


def claimless(
    sentences: Sequence[Sentence], book: Phrasebook, judge: "Judge"
) -> Job[dict[int, tuple[str, str]]]:
    """For each sentence's id, a plain wording and a rewrite of it that the judge is sure of.

    One that suits only some values gets them, on both sides: "Order {id} is delivered." becomes
    "Great news, order {id} is delivered!". Any other loses as few words as will do.
    """
    found = {}
    for sentence in sentences:
        plain = book.meaning(act := parse_act(sentence.act))
        shorter = [mending.wording for mending in ablations(plain, sentence.wording)]
        pairs = [book.pair(act, sentence.wording, sentence.reach)]
        pairs += [(plain, w) for w in sorted(shorter, key=len, reverse=True) if w != plain]
        for pair in pairs:
            (opinion,) = yield from judge.read([pair])
            if opinion.is_sure:
                found[sentence.id] = pair
                break
    return found
