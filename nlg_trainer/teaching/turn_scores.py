"""Works out what an answer cost, and what it gained."""

from nlg_trainer.acts.act import parse_act
from nlg_trainer.acts.sentences import Sentence, Status
from nlg_trainer.acts.wordings import tokens
from nlg_trainer.metrics.bleu import References
from nlg_trainer.metrics.scoring import slot_errors
from nlg_trainer.metrics.spelling import Spelling
from nlg_trainer.metrics.wer import WordErrors
from nlg_trainer.project.project import Project
from nlg_trainer.project.records import Answer, Draft, Prompt, Request, Settings, Turn
from nlg_trainer.teaching.bandit import loss


class TurnScorer:
    def __init__(self, project: Project) -> None:
        self._spelling = Spelling(project.spellings)
        self._paper_keywords = project.keywords if project.recipe.is_paper else None

    def score(
        self,
        prompt: Prompt,
        answer: Answer,
        draft: Draft,
        seconds: float,
        sentence: Sentence | None,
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
        if sentence:
            references = References([self._spelling(draft.text)])
            counts = [
                references.count(self._spelling(text))
                for text in (prompt.utterance, prompt.template)
            ]
            flag, err = self._check(sentence)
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
            sentence.id if sentence else None,
            flag,
            errors,
            () if flag else tuple(counts),
        )

    def _check(self, sentence: Sentence) -> tuple[str | None, float]:
        """Why the phrasing won't be learned from, and its slot error rate."""
        if self._paper_keywords is not None:
            words = [token.strip() for token in tokens(sentence.wording)]
            errors, slots = slot_errors(words, parse_act(sentence.act), self._paper_keywords)
            return None, errors / max(slots, 1)
        return (sentence.reason, 1.0) if sentence.status is Status.FLAGGED else (None, 0.0)
