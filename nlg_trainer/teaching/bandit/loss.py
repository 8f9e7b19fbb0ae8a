"""Effort, gain and loss: Riou et al. 2017, section 4.1."""

from nlg_trainer.project.records import Request

MAX_WORDS = 40  # The paper's L_max.


def effort(action: Request, words: int, *, normalised: bool) -> float:
    """φ: nothing to skip, 1 to dictate, and 1 plus the sentence's length to type it."""
    if action is Request.SKIP:
        return 0.0
    if action is Request.DICTATE:
        return 1.0
    return 1.0 + (words / MAX_WORDS if normalised else words)


def max_effort(*, normalised: bool) -> float:
    return effort(Request.TYPE, MAX_WORDS, normalised=normalised)


def gain(bleu: float, *, wer: float = 0.0, err: float = 0.0) -> float:
    """g: how far the utterance was from the answer, less what recognition may have spoiled."""
    return (1 - bleu) * (1 - wer) * (1 - min(err, 1.0))


def loss(gain: float, effort: float, *, alpha: float, max_effort: float) -> float:
    """Eq. 13: what was not learned, weighed against the designer's effort."""
    return alpha * (1 - gain) + (1 - alpha) * min(effort / max_effort, 1.0)
