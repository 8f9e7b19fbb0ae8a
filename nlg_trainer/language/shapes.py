"""A phrase's part of speech, roughly: phrases of one shape fit the same places in a sentence."""

from nlg_trainer.language import english
from nlg_trainer.language.acts import Kind
from nlg_trainer.language.clauses import FRAME
from nlg_trainer.language.editing import starts_with_verb
from nlg_trainer.language.lexicon import Lexicon
from nlg_trainer.language.patterns import placeholder
from nlg_trainer.language.phrases import Phrase

VERB, PLURAL_VERB = "(verb-s)", "(verb)"
ADJUNCT, TOPIC = "(preposition)", "(topic)"


def shape(phrase: Phrase, lexicon: Lexicon) -> str:
    """A single word, or a phrase that holds the subject or the frame, is a shape of its own."""
    words = [word.lower() for word in phrase.words]
    fixed = {FRAME.slot, *lexicon.generic, *lexicon.subjects.values()}
    if not phrase.facts or any(fact.slot in fixed for fact in phrase.facts):
        return " ".join(words)
    if phrase.facts[0].kind is Kind.ASKED:
        is_noun = len(words) <= 2 and all(map(english.is_content, words))
        return TOPIC if is_noun else " ".join(words)
    parts = [VERB if starts_with_verb((phrase,)) else _opening(words[0])]
    has_verb = any(word in english.AUXILIARIES or word.endswith("n't") for word in words[1:])
    parts += ["(clause)"] if has_verb and parts[0] != VERB else []
    parts += [words[-1]] if words[-1] in english.GRAMMAR - {"like", "want"} and words[1:] else []
    return " ".join(parts)


def _opening(word: str) -> str:
    if placeholder(word):
        return "(value)"
    if word in english.PREPOSITIONS:
        return ADJUNCT
    if word.endswith(("ed", "ing")):
        return f"(-{word[-2:]})"
    if word in english.GRANTING | english.HAVING | {"do", "don't", "are", "aren't"}:
        return PLURAL_VERB
    return "(words)" if english.is_content(word) else word
