"""Help for a half-written sentence: which slots it has said, and which value it has begun."""

from nlg_trainer.language.acts import Act, Kind
from nlg_trainer.language.clauses import Clauses, MeaningError
from nlg_trainer.language.frames import find_frame
from nlg_trainer.language.lexicon import Lexicon
from nlg_trainer.language.patterns import delexicalise, find_values, fold, placeholder
from nlg_trainer.language.stances import read_stances


def ticks(sentence: str, act: Act, lexicon: Lexicon) -> list[bool]:
    """One for each slot, in the act's order."""
    pattern = delexicalise(sentence, act)
    said = {(held.slot, held.number) for token in pattern if (held := placeholder(token))}
    result = []
    for i, slot in enumerate(act.slots):
        if slot.kind is Kind.TEXT:
            result.append((slot.name, len(Act("", act.slots[: i + 1]).values(slot.name))) in said)
            continue
        text = Clauses(pattern, act.signature, lexicon)
        if frame := lexicon.frames.get(act.type):
            find_frame(text, frame)
        facts = tuple(fact for fact in act.signature.facts if fact.slot == slot.name)
        try:
            result.append(bool(pattern and read_stances(text, facts, range(len(pattern)), {})))
        except MeaningError:
            result.append(False)
    return result


def completion(sentence: str, act: Act) -> tuple[int, str] | None:
    """The unsaid value that the sentence has begun, and how many of its characters are there."""
    said = [act.values(held.slot)[held.number - 1] for _, _, held in find_values(sentence, act)]
    typed = fold(sentence)
    matches = [
        (size, slot.value)
        for slot in act.slots
        if slot.value not in said
        for size in range(1, len(slot.value))
        if typed.endswith(fold(slot.value[:size])) and not typed[-size - 1 : -size].isalnum()
    ]
    return max(matches, key=lambda match: match[0], default=None)
