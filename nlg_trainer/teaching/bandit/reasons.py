"""Why the bandit asked what it did, in a designer's words."""

from nlg_trainer.checks.literal import is_speakable
from nlg_trainer.project.records import Prompt, Request

_UNSURE = 0.5
_NOISY_WER = 0.15
_LONG_SHOT = 0.2


def reason(prompt: Prompt) -> str:
    context, request = prompt.context, prompt.request
    if request is None:
        return "" if prompt.is_review else "You chose this one."
    if request is Request.SKIP:
        return (
            "You have a wording for it."
            if context.coverage
            else "It will wait in the quick review."
        )
    if not context.coverage:
        why = "You haven't phrased one like this yet."
    elif context.confidence < _UNSURE:
        why = "I'm still unsure how you'd put it."
    else:
        why = "Another wording adds variety."
    if Request.DICTATE not in prompt.probabilities:
        return why if is_speakable(prompt.template) else f"{why} Links and markup are best typed."
    if prompt.probabilities[request] < _LONG_SHOT:
        return f"{why} I'm checking whether this way pays."
    if request is Request.DICTATE:
        return f"{why} Speaking is quickest."
    is_noisy = context.wer > _NOISY_WER
    return f"{why} {'Dictation has been unreliable.' if is_noisy else 'Typing suits you here.'}"
