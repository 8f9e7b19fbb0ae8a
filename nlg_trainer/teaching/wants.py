"""What the models should work on next, so that they stay ahead of the designer."""

from collections.abc import Iterable
from itertools import islice

from nlg_trainer.acts.act import Act
from nlg_trainer.acts.samples import stand_ins
from nlg_trainer.teaching.lesson import Lesson

SUGGESTIONS = 3  # For an act that is about to be shown. Others get one, until more are asked for.
UPCOMING = 4  # Acts whose suggestions come before all else.
MAX_RESPONSES = 100  # That get suggestions unasked.
MAX_SAMPLED_SLOTS = 24  # At a time.

Wanted = dict[Act, int]  # So many suggestions for each.


def soon(lesson: Lesson) -> Wanted:
    """In the quick review a verdict comes every few seconds, too often to rewrite them all."""
    if not lesson.is_reviewing:
        return _unvoiced(lesson, lesson.agenda.upcoming(UPCOMING), SUGGESTIONS)
    upcoming = lesson.to_review()[:UPCOMING] if lesson.book.has_voice else []
    outdated = lesson.responses.outdated(upcoming)
    return {
        act: SUGGESTIONS
        for act in upcoming
        if act in outdated
        or lesson.book.suggestions[act.signature].asked_for < SUGGESTIONS
        or not lesson.responses.suggested(act.signature)
    }


def later(lesson: Lesson, charted: Iterable[Act]) -> Wanted:
    """One for each response that waits for a wording: first for those that have none."""
    waiting = lesson.responses.waiting(lesson.settings.variants)[:MAX_RESPONSES]
    ordered = [*lesson.responses.outdated(waiting), *waiting] if lesson.book.has_voice else []
    return dict.fromkeys(ordered, 1) | _unvoiced(lesson, charted, 1)


def sample_values(lesson: Lesson) -> dict[str, str]:
    """Slots that would be shown as “Sample Status”, each with a wording that has it."""
    book = lesson.book
    slots = {
        slot.name: act
        for act in reversed(lesson.responses.acts)
        for slot in act.slots
        if slot.value in stand_ins(slot.name)[-2:] and slot.name not in book.samples
    }
    return {slot: book.meaning(act) for slot, act in islice(slots.items(), MAX_SAMPLED_SLOTS)}


def _unvoiced(lesson: Lesson, acts: Iterable[Act], count: int) -> Wanted:
    return dict.fromkeys(lesson.generator.suggestions_needed(acts, 1), count)
