"""Works out what an answer cost, and what it gained."""

from nlg_trainer.generator.generator import Generator
from nlg_trainer.language.acts import parse_act
from nlg_trainer.language.patterns import delexicalise
from nlg_trainer.language.phrasebook import Sentence
from nlg_trainer.metrics.bleu import References
from nlg_trainer.metrics.scoring import slot_errors
from nlg_trainer.metrics.spelling import Spelling
from nlg_trainer.metrics.wer import WordErrors
from nlg_trainer.project.project import Project
from nlg_trainer.project.records import Answer, Draft, Prompt, Request, Settings, Turn
from nlg_trainer.teaching import loss


class Marker:
    def __init__(self, project: Project) -> None:
        self._spelling = Spelling(project.spellings)

    def mark(
        self,
        prompt: Prompt,
        answer: Answer,
        draft: Draft,
        seconds: float,
        generator: Generator,
        settings: Settings,
        wer: float,
    ) -> Turn:
        normalised = settings.normalised_cost
        cost = draft.takes * loss.effort(Request.DICTATE, 0, normalised=normalised)
        if answer in (Answer.TYPED, Answer.CORRECTED):
            # The paper's 1 + l includes saying the sentence once.
            cost = max(cost - 1, 0) + loss.effort(
                Request.TYPE, len(draft.text.split()), normalised=normalised
            )
        gain, flag, counts = 0.0, None, []
        if answer not in (Answer.SKIPPED, Answer.PASSED):
            references = References([self._spelling(draft.text)])
            counts = [
                references.count(self._spelling(text))
                for text in (prompt.utterance, prompt.template)
            ]
            flag, err = self._check(prompt.act, draft.text, generator)
            bleu = min(counts[0].bleu(smooth=True) / 100, 1.0)
            if answer is Answer.DICTATED:
                gain = loss.gain(bleu, wer=wer, err=err)
            else:
                gain = 0.0 if flag else loss.gain(bleu)
        is_judged = answer in (Answer.DICTATED, Answer.CORRECTED)
        errors = (
            WordErrors.between(draft.text, draft.transcript or "") if is_judged else WordErrors()
        )
        if answer is Answer.DICTATED and flag:  # Sent unread, so it holds an error or more.
            errors = errors._replace(errors=1)
        limit = loss.max_effort(normalised=normalised)
        paid = loss.loss(gain, cost, alpha=settings.alpha, max_effort=limit)
        return Turn(
            prompt,
            answer,
            draft,
            cost,
            seconds,
            gain,
            paid,
            None,
            flag,
            errors,
            () if flag else tuple(counts),
        )

    @staticmethod
    def _check(act: str, text: str, generator: Generator) -> tuple[str | None, float]:
        """Why the phrasing won't be learned from, and its slot error rate."""
        if generator.model and not generator.model.recipe.truthful:
            parsed = parse_act(act)
            errors, slots = slot_errors(
                delexicalise(text, parsed), parsed.signature, generator.book.keywords
            )
            return None, errors / max(slots, 1)
        flag = generator.book.flag(Sentence(act, text))
        return flag, float(flag is not None)
