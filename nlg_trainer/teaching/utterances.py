"""What is shown with an act: its utterance, the other candidates, and when one is out of date."""

from contextlib import suppress

from nlg_trainer.acts.act import Act, parse_act
from nlg_trainer.acts.sentences import Status
from nlg_trainer.checks.style import broken_rule, restyled
from nlg_trainer.errors import UserError
from nlg_trainer.project.records import Prompt
from nlg_trainer.teaching.responses import Responses
from nlg_trainer.wording.generator import Generator, Utterance

_NOTHING = Utterance("", "", Status.SUGGESTED)


class Utterances:
    def __init__(self, generator: Generator, responses: Responses) -> None:
        self._generator, self._book, self._responses = generator, generator.book, responses

    def first(self, act: Act, *, is_review: bool) -> Utterance:
        with suppress(UserError):  # The designer may teach an act that can't be said yet.
            choices = self._suggested(act) if is_review else self._generator.utterances(act)
            return next(iter(choices), _NOTHING)
        return _NOTHING

    def to_review(self, act: Act) -> list[Utterance]:
        """The suggestions; then the original, if the response has no wording of the designer's."""
        original = not self._responses.voiced(act.signature) and self._generator.original(act)
        return self._suggested(act) + ([original] if original else [])

    def is_outdated(self, prompt: Prompt) -> bool:
        """Whether it has no utterance, or one that was taken back or objected to."""
        book, key = self._book, (parse_act(prompt.act).signature, prompt.wording)
        return (
            not prompt.wording
            or key in book.rejections
            or key in book.deleted
            or (prompt.status is Status.SUGGESTED and key[0] not in book.suggestions)
            or any(s.reason and (s.signature, s.wording) == key for s in book.sentences.values())
        )

    def is_forbidden(self, prompt: Prompt) -> bool:
        """Whether an earlier turn's utterance has been rejected since, or breaks a newer rule."""
        style, wording = self._book.style, prompt.wording
        breaks_a_rule = restyled(wording, style) != wording or bool(
            broken_rule(wording, prompt.utterance, style)
        )
        is_rejected = self._book.is_rejected(parse_act(prompt.act).signature, wording)
        return is_rejected or (prompt.status is Status.SUGGESTED and breaks_a_rule)

    def _suggested(self, act: Act) -> list[Utterance]:
        wordings = self._responses.suggested(act.signature)
        filled = ((self._book.fill(wording, act.values), wording) for wording in wordings)
        return [Utterance(text, wording, Status.SUGGESTED) for text, wording in filled if text]
