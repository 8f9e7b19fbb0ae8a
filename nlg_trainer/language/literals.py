"""Finds values that a sentence says but its act lacks."""

from nlg_trainer.language import english
from nlg_trainer.language.acts import Kind
from nlg_trainer.language.clauses import Clauses, MeaningError

_LONGEST_VALUE = 6  # In tokens: longer values are not looked for among a sentence's plain words.


def check_literal_values(text: Clauses) -> dict[str, list[int]]:
    """Refuse values that the act lacks. Returns the positions of the options a request lists."""
    asked = {fact.slot for fact in text.signature.facts if fact.kind is Kind.ASKED}
    options: dict[str, list[int]] = {}
    words, values = text.words, text.lexicon.values
    for start in range(len(words)):
        key = ""
        for end in range(start, min(start + _LONGEST_VALUE, len(words))):
            key = f"{key} {words[end]}" if key else _uninflected(words[end])
            if not (slots := values.get(key)):
                continue
            if slots & asked:
                options.setdefault(min(slots & asked), []).extend((start, end))
            elif end > start or not _is_everyday_use(text, start, slots):
                quoted = text.quote((start, end))
                raise MeaningError(f"says {quoted}, a value of `{min(slots)}` that the act lacks")
    return options


def check_numbers(text: Clauses, options: dict[str, list[int]]) -> None:
    """A number is some entity's value, even an unknown one, unless templates say it too."""
    absent = text.lexicon.numeric - text.signature.slots
    for i, word in enumerate(text.words):
        if not word[0].isdigit() or i in text.claimed or options:
            continue
        before = range(text.stretch(i).start, i)  # "Their address is 27 …"
        if word not in text.lexicon.numbers or any(text.keywords(slot, before) for slot in absent):
            raise MeaningError(f"says {text.quote([i])}, a number that the act lacks")


def _uninflected(word: str) -> str:
    return next((plain for plain, form in english.ADVERBS.items() if form == word), word)


def _is_everyday_use(text: Clauses, i: int, slots: set[str]) -> bool:
    """“Good for lunch” does not speak of the battery rating “good”; “a good battery” does."""
    word, lexicon = text.words[i], text.lexicon
    if word in english.PRAISE or not english.is_content(word):
        return not any(lexicon.is_keyword(text.word(i + 1), slot) for slot in slots)
    return any(lexicon.is_keyword(word, slot) for slot in text.signature.slots)
