"""From a pattern and an act to the ordinary text that people read."""

import re
from itertools import pairwise, takewhile

from nlg_trainer.language import english
from nlg_trainer.language.acts import Act
from nlg_trainer.language.patterns import CLOSERS, JOIN, Pattern, placeholder

_PLURAL_VERBS = {"are": "is", "were": "was", "have": "has", "do": "does", "don't": "doesn't"}
_PLURAL_VERBS |= {"aren't": "isn't", "they": "it", "they're": "it's", "these": "this"}
_SINGULAR_VERBS = {one: many for many, one in _PLURAL_VERBS.items()}
_GLAD = re.compile(r"^[\w' ]*(?:in luck|(?:good|great) news) [,!.] ")  # Not when there are none.
_SUBJECTS = frozenset("i you we it they there that this".split())


def realise(pattern: Pattern, act: Act) -> str | None:
    """Fill in the act's values, or return None where that would invent a word ("priceyly"),
    or run two numbers together.
    """
    tokens = list(_with_question_marks(pattern))
    if any(_value(token, act) == "0" for token in tokens):
        tokens = _GLAD.sub("", " ".join(tokens)).split(" ")
    for i, token in enumerate(tokens):
        if _value(token, act) == "1":
            _agree(tokens, i, one=True)
    words = [_inflected(token, act) for token in tokens]
    if "" in words or any(a[-1].isdigit() and b[0].isdigit() for a, b in pairwise(words)):
        return None
    text = ""
    for i, (token, word) in enumerate(zip(tokens, words, strict=True)):
        if token == JOIN:
            continue
        if token == "the" and words[i + 1 : i + 2] and words[i + 1].lower().startswith("the "):
            continue  # "the The Opal"
        if i and placeholder(tokens[i - 1]) and text.endswith(f" {token}"):
            continue  # "mid weight weight range"
        if token in ("a", "an") and i + 1 < len(words) and words[i + 1][0].isalnum():
            word = english.article(words[i + 1].split()[0])
        starts_sentence = not text or (
            text[-1] in english.FULL_STOPS and not _is_abbreviation(tokens, i)
        )
        if (starts_sentence and _takes_capital(word)) or token.split("'")[0] == "i":
            word = word[0].upper() + word[1:]
        if token in english.TAGS and tokens[i + 1 : i + 2] == ["?"] and _is_bare_tag(tokens, i):
            text += ","
        if text and token not in CLOSERS and tokens[i - 1] != JOIN:
            text += " "
        if not (token == "." and i and placeholder(tokens[i - 1]) and text[-1] in ".?!"):
            text += word
    return text


def for_any_number(pattern: Pattern, act: Act) -> Pattern:
    """Patterns are kept in the plural: `there is {count} pub` becomes `there are {count} pubs`."""
    tokens = list(pattern)
    if any(_value(token, act) == "1" for token in tokens):
        tokens = [
            w for token in tokens for w in (("there", "is") if token == "there's" else (token,))
        ]
    for i, token in enumerate(tokens):
        if _value(token, act) == "1":
            _agree(tokens, i, one=False)
    return tuple(tokens)


def is_question(pattern: Pattern) -> bool:
    return "?" in _with_question_marks(pattern)


def verb_for_plural(verb: str) -> str:
    """`allow` for `allows`."""
    if verb in _SINGULAR_VERBS or not english.looks_plural(verb):
        return _SINGULAR_VERBS.get(verb, verb)
    return re.sub(r"(?:(?<=ch|sh|ss|go)|(?<=x))es$|s$", "", re.sub(r"(?<=..)ies$", "y", verb))


def verb_for_one(verb: str) -> str:
    """`allows` for `allow`."""
    is_plain = verb in english.GRANTING | english.HAVING and not verb.endswith(("s", "ed", "ing"))
    return _PLURAL_VERBS.get(verb) or (f"{verb}s" if is_plain else verb)


def _value(token: str, act: Act) -> str | None:
    held = placeholder(token)
    values = act.values(held.slot) if held else []
    return values[held.number - 1] if held and 0 < held.number <= len(values) else None


def _inflected(token: str, act: Act) -> str:
    """The token's text; empty if the value has no such form."""
    held, value = placeholder(token), _value(token, act)
    if not held or value is None:
        return token
    if held.form == "adverb":
        return english.ADVERBS.get(value.lower(), "")
    if held.form == "plural":
        rest, space, noun = value.rpartition(" ")
        if rest == "1" or noun.endswith("s") or len(noun) < 3 or not noun.isalpha():
            return value
        return rest + space + english.plural(noun)
    return value


def _is_abbreviation(tokens: list[str], i: int) -> bool:
    """Whether the stop before a token ends a value, or “p.m.”, rather than a sentence."""
    return bool(placeholder(tokens[i - 1])) or (i > 1 and "." in tokens[i - 2].strip("."))


def _is_bare_tag(tokens: list[str], i: int) -> bool:
    """As in “you want a pub right?”, but not “is that right?”."""
    clause = takewhile(lambda token: token not in CLOSERS, reversed(tokens[:i]))
    return len(list(clause)) > 4 and tokens[i - 1] not in ("that", "this", "it", "is")


def _takes_capital(word: str) -> bool:
    """Not `iPhone`, nor `ann@example.org`."""
    first = word.split()[0]
    return first.islower() and not any(mark in first.rstrip(".") for mark in "@./")


def _agree(tokens: list[str], number: int, *, one: bool) -> None:
    """Make the noun that a number counts, and its verbs, singular or plural."""
    noun = _counted_noun(tokens, number, plural=one)
    if noun is None:
        return
    word = tokens[noun]
    if held := placeholder(word):
        tokens[noun] = str(held._replace(form="" if one else "plural"))
    else:
        tokens[noun] = (english.singular(word) or word) if one else english.plural(word)
    verbs = _PLURAL_VERBS if one else _SINGULAR_VERBS
    before = tokens[max(number - 4, 0) : number]
    if "there" in before or "here" in before:
        for i in range(number - len(before), number):
            tokens[i] = verbs.get(tokens[i], tokens[i])
    elif number and tokens[number - 1] in english.PREPOSITIONS:
        return  # "A stay of 1 night" leaves the sentence's verbs alone.
    elif "has" in before or "is" in before:
        return  # Nor does "It has 1 pitch".
    _agree_verbs(tokens, noun, one=one)


def _agree_verbs(tokens: list[str], noun: int, *, one: bool) -> None:
    verbs = _PLURAL_VERBS if one else _SINGULAR_VERBS
    relative = False
    for i in range(noun + 1, len(tokens)):
        word, previous = tokens[i], tokens[i - 1]
        if word in english.FULL_STOPS:
            return
        relative |= previous in ("that", "which")
        has_it_as_subject = previous in ("that", "which", "they", "it") or i == noun + 1
        if word in verbs and (has_it_as_subject or word in ("they", "it")):
            tokens[i] = verbs[word] if word != "it" or previous in ("whether", "if") else word
        elif word in verbs and relative and previous in english.COORDINATORS:
            tokens[i] = verbs[word]
        elif _is_main_verb(tokens, i, noun, relative=relative):
            tokens[i] = _conjugated(word, one=one)


def _is_main_verb(tokens: list[str], i: int, noun: int, *, relative: bool) -> bool:
    word, previous = tokens[i], tokens[i - 1]
    if not (word.isalpha() and english.is_content(word)) or word.endswith(("ed", "ing", "ly")):
        return False
    if i + 1 < len(tokens) and tokens[i + 1] in english.AUXILIARIES:
        return False  # A noun: "that dogs can visit".
    follows_subject = previous in ("that", "which", "they", "it")
    is_known_verb = word in english.GRANTING | english.HAVING and not word.endswith("ble")
    return follows_subject or (
        is_known_verb and (i == noun + 1 or (relative and previous == "and"))
    )


def _conjugated(verb: str, *, one: bool) -> str:
    if one:
        return verb if english.singular(verb) else english.plural(verb)
    return verb_for_plural(verb)


def _counted_noun(tokens: list[str], number: int, *, plural: bool) -> int | None:
    """The head of the noun phrase that follows a number."""
    if number and tokens[number - 1] in ("a", "an"):
        return None  # "A 1 star hotel".
    head = None
    for i in range(number + 1, len(tokens)):
        word, held = tokens[i], placeholder(tokens[i])
        if not (held or english.is_content(word.lower())):
            break
        if plural and (held.form == "plural" if held else english.singular(word)):
            return i
        if not held and (word in english.GRANTING or word.endswith("ing")) and head is not None:
            break
        head = i
    return None if plural or head is None or len(tokens[head]) < 3 else head


def _with_question_marks(pattern: Pattern) -> Pattern:
    tokens, start = list(pattern), 0
    for i, token in enumerate(pattern):
        if token in english.FULL_STOPS:
            if token == "." and _asks(pattern[start:i]):
                tokens[i] = "?"
            start = i + 1
    return tuple(tokens)


def _asks(words: Pattern) -> bool:
    """Whether a sentence has the word order, or the tag, of a question."""
    if (
        len(words) > 2
        and words[-1] in english.TAGS
        and words[-2] not in ("just", "is", "that's", "all")
    ):
        return True
    if words[:1] in (("any",), ("anything",)) and "you" in words:
        return True
    for i, word in enumerate(words[:-1]):
        opens_clause = i == 0 or words[i - 1] in {",", "so", "and", "or", *english.REGRET}
        following = words[i + 1]
        if word in english.AUXILIARIES - {"have", "be"} and following in _SUBJECTS and opens_clause:
            return True
        if i == 0 and word in ("is", "are", "does") and following in english.DETERMINERS:
            return len(words) > 5 or word == "does"
        if word in english.QUESTION_WORDS and i <= (words[0] in english.PREPOSITIONS):
            return following not in english.ARTICLES
        if word in ("would", "do", "are") and following == "you":
            return True
    return False
