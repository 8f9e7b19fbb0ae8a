"""Finds the words by which a sentence says “there is none”, “this one only” or “I don't know”."""

from nlg_trainer.language import english
from nlg_trainer.language.clauses import FRAME, Clauses, Mention
from nlg_trainer.language.lexicon import Frame

MEANINGS = {
    Frame.NEGATIVE: "that there is no match",
    Frame.ONLY: "that this is the only match",
    Frame.UNKNOWN: "that there is no information",
}


def find_frame(text: Clauses, frame: Frame) -> Mention | None:
    """The frame runs from the sentence's start, so that what follows stays within its scope."""
    words = _frame_words(text, frame)
    if not words:
        return None
    text.claimed.update(words)
    last = max(words)
    if text.word(last + 1) in english.PREPOSITIONS and frame is not Frame.NEGATIVE:
        last += 1  # "information about", "except for"
    return Mention(0, last + 1, (FRAME,), local=True)


def _frame_words(text: Clauses, frame: Frame) -> list[int]:
    negators = [i for i in text.negators() if _denies_the_whole(text, i)]
    negators = negators[: 2 if text.words[:2] == ["no", ","] else 1]  # "No, there isn't…"
    if frame is Frame.NEGATIVE:
        return negators
    if frame is Frame.UNKNOWN:
        knowing = text.find(english.KNOWING)[:1]
        return negators + knowing if negators and knowing else text.find(english.UNKNOWN)[:1]
    sole = [i for i in text.find(english.SOLE) if text.word(i - 1) != "not"]
    sole += [i for i in text.find(frozenset({"one"})) if text.word(i - 1) in ("just", "exactly")]
    excepting = text.find(english.EXCEPTING)[:1] or [
        i for i, held in enumerate(text.held[1:]) if held and text.words[i] == "but"
    ]
    return sole[:1] or (negators + excepting if negators and excepting else [])


def _denies_the_whole(text: Clauses, negator: int) -> bool:
    """Not as in “hotels that do not take dogs”, “if you don't mind” or “no problem”."""
    verb = negator - (text.word(negator - 1) in english.AUXILIARIES)
    is_relative = text.word(verb - 1) in english.RELATIVES and text.words[negator] != "no"
    return not (is_relative or text.word(negator + 1) in english.CONCERNS or text.is_idiom(negator))
