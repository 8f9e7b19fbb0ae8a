"""The designer's wordings that a writer learns their voice from."""

from collections import Counter

from nlg_trainer.acts.act import parse_act
from nlg_trainer.acts.sentences import Status
from nlg_trainer.acts.wordings import words
from nlg_trainer.wording.phrasebook import Phrasebook
from nlg_trainer.writers.pretrained.prompts import Example

EXAMPLES_READ = 2000  # The latest.


def examples_in(book: Phrasebook) -> list[Example]:
    """Approvals may add a word as often as the designer's own phrasings do, or once.

    Beyond that they would feed one of the writer's habits back to it, until every line had it.
    """
    usable = [s for s in book.sentences.values() if book.is_example(s) or s.id in book.claimless]
    statuses: dict[Example, Status] = {}
    for s in usable[-EXAMPLES_READ:]:
        pair = book.claimless.get(s.id) or (book.meaning(parse_act(s.act)), s.wording)
        statuses.setdefault(Example(*pair), s.status)
    phrasings = [example for example, status in statuses.items() if status is not Status.APPROVED]
    own, echoed = Counter(word for example in phrasings for word in _added(example)), Counter[str]()
    kept = []
    for example, status in statuses.items():
        added = _added(example) if phrasings and status is Status.APPROVED else ()
        if all(echoed[word] < max(own[word], 1) for word in added):
            echoed.update(added)
            kept.append(example)
    return kept


def _added(example: Example) -> set[str]:
    return {*words(example.said)} - {*words(example.plain)}
