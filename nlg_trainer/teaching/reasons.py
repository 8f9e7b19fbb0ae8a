"""Why the bandit asked what it did, in a designer's words."""

from nlg_trainer.project.records import Prompt, Request

_UNSURE = 0.5
_NOISY_WER = 0.15
_LONG_SHOT = 0.2


def reason(prompt: Prompt) -> str:
    context, request = prompt.context, prompt.request
    if request is None:
        return "You chose this one."
    if request is Request.SKIP:
        return "I don't expect to learn much here."
    if not context.coverage:
        why = "You haven't phrased an act like this yet."
    elif context.confidence < _UNSURE:
        why = "I'm still unsure how you'd put it."
    else:
        why = "Another wording adds variety."
    if len(prompt.probabilities) < len(Request):
        return why
    if prompt.probabilities[request] < _LONG_SHOT:
        return f"{why} I'm checking whether this way pays."
    if request is Request.DICTATE:
        return f"{why} Speaking is quickest."
    return f"{why} " + (
        "Dictation has been unreliable." if context.wer > _NOISY_WER else "Typing gets it exact."
    )
