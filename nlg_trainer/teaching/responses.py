"""The bot's responses: which are in the designer's voice, and which to review next."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from nlg_trainer.acts.act import Act, parse_act
from nlg_trainer.acts.sentences import Origin, Sentence
from nlg_trainer.project.records import Answer, Turn
from nlg_trainer.wording.phrasebook import Phrasebook

_EXAMPLES_THAT_COUNT = 25  # More hardly change a suggestion.
_RECENT_ENOUGH = 0.7  # The share of today's examples that a suggestion was written from.


class Responses:
    """A response is a signature with a template. In a project that has none, each is one."""

    def __init__(self, book: Phrasebook, examples: Sequence[Act]) -> None:
        self._book = book
        self.acts = [act for act in examples if book.has_template(act.signature)] or [*examples]

    def voiced(self, signature: str) -> list[Sentence]:
        """Its different wordings that the designer wrote or approved, and that suit any values."""
        own = (s for s in self._book.shipping(signature, Origin.TAUGHT) if not s.reach)
        return list({s.wording: s for s in reversed(list(own))}.values())[::-1]

    def done(self) -> list[int]:
        """For each response that is in the designer's voice, the id of its first such wording."""
        wordings = (self.voiced(act.signature) for act in self.acts)
        return sorted(min(sentence.id for sentence in own) for own in wordings if own)

    def waiting(self, variants: int) -> list[Act]:
        return [act for act in self.acts if len(self.voiced(act.signature)) < variants]

    def suggested(self, signature: str) -> list[str]:
        """Those that would add a variant: one that differs in a single word would not."""
        book = self._book
        return [w for w in book.suggested(signature) if book.is_distinct(signature, w)]

    def outdated(self, acts: Sequence[Act]) -> list[Act]:
        """Those whose suggestions are missing, or were written with much less of the voice."""
        book = self._book
        examples = (s.id for s in book.sentences.values() if book.is_voiced(s))
        first = list(islice(examples, _EXAMPLES_THAT_COUNT))
        return [
            act
            for act in acts
            if not (stored := book.suggestions.get(act.signature))
            or bisect_right(first, stored.latest) < _RECENT_ENOUGH * len(first)
        ]

    def to_review(self, variants: int, turns: Sequence[Turn]) -> list[Act]:
        """In the order of the quick review.

        Those with a suggestion at hand come first, so that the designer does not wait. Among
        them the doubtful ones do, as their verdicts teach the most. One that was passed waits.
        """
        waiting = self.waiting(variants)
        outdated, stored = set(self.outdated(waiting)), self._book.suggestions
        passes = (t for t in turns if t.answer is Answer.PASSED and t.prompt.is_review)
        passed = Counter(parse_act(turn.prompt.act).signature for turn in passes)
        rejected = [parse_act(t.prompt.act) for t in turns[-1:] if t.answer is Answer.REJECTED]

        def place(act: Act) -> tuple[float, ...]:
            signature, is_ready = act.signature, bool(self.suggested(act.signature))
            is_under_way = is_ready and any(other.signature == signature for other in rejected)
            is_given_up = not is_ready and act not in outdated
            doubt = stored[signature].confidence if is_ready else 0.0
            has = len(self.voiced(signature))
            return (
                not is_under_way,
                passed[signature],
                has,
                is_given_up,
                act in outdated,
                not is_ready,
                doubt,
            )

        return sorted(waiting, key=place)
