"""Cuts a true sentence into phrases that stay true wherever they are put.

A phrase is either one word that states nothing, or a run of words that holds a fact together with
everything that gives it its role and polarity: `phone number is {phone}`, `does not allow dogs`.
A sentence that uses a phrase for each fact of an act, and no other, says that act.
"""

from typing import NamedTuple

from nlg_trainer.language import english
from nlg_trainer.language.acts import Fact, Kind, Signature
from nlg_trainer.language.clauses import FRAME, Clauses, Mention
from nlg_trainer.language.lexicon import Lexicon
from nlg_trainer.language.meaning import Reading, owed_facts
from nlg_trainer.language.patterns import JOIN, Pattern, numbered, placeholder, unnumbered
from nlg_trainer.language.roles import own_role_words


class Phrase(NamedTuple):
    words: Pattern  # Placeholders are not numbered: a sentence numbers them in order.
    facts: tuple[Fact, ...] = ()
    local: bool = False  # Whether it is true only in the act types where it was seen.


Phrases = tuple[Phrase, ...]


def joined(phrases: Phrases) -> Pattern:
    return numbered(tuple(word for phrase in phrases for word in phrase.words))


def facts_in(phrases: Phrases) -> list[Fact]:
    return [fact for phrase in phrases for fact in phrase.facts]


def plain_words(words: Pattern) -> Phrases:
    """A phrase for each token, as the papers have it."""
    return tuple(
        Phrase((word,), (Fact(held.slot, Kind.TEXT),) if (held := placeholder(word)) else ())
        for word in unnumbered(words)
    )


def whole(pattern: Pattern, signature: Signature, lexicon: Lexicon) -> Phrases:
    return (Phrase(unnumbered(pattern), tuple(sorted(owed_facts(signature, lexicon))), True),)


def cut(reading: Reading) -> Phrases:
    text = reading.text
    if reading.verbatim:
        return whole(text.pattern, text.signature, text.lexicon)
    values = [Mention(i, i + 1, (Fact(h.slot, Kind.TEXT),)) for i, h in enumerate(text.held) if h]
    mentions = _merged(_with_cues(text, [*values, *reading.mentions]))
    mentions = _merged(_with_bare_numbers_tied(text, [_with_edges(text, m) for m in mentions]))
    mentions = _merged([_with_its_role(text, mention) for mention in mentions])
    words, phrases, position = unnumbered(text.pattern), [], 0
    for start, end, facts, local in mentions:
        phrases += [Phrase((word,)) for word in words[position:start]]
        phrases.append(Phrase(words[start:end], tuple(sorted(facts)), local))
        position = end
    return (*phrases, *(Phrase((word,)) for word in words[position:]))


def _with_cues(text: Clauses, mentions: list[Mention]) -> list[Mention]:
    """Stretch each mention over the words that speak of its slot."""
    covered = {i for m in mentions if m.facts != (FRAME,) for i in range(m.start, m.end)}
    stretched = list(mentions)
    for i, word in enumerate(text.words):
        if i in covered or not word[0].isalnum() or word in english.TAGS:
            continue
        costs = [(cost, k) for k, m in enumerate(mentions) if (cost := _cost(text, i, m, mentions))]
        if costs:
            m = stretched[min(costs)[1]]
            stretched[min(costs)[1]] = m._replace(start=min(m.start, i), end=max(m.end, i + 1))
    return stretched


def _cost(text: Clauses, i: int, mention: Mention, mentions: list[Mention]) -> float | None:
    """How far-fetched it is that word `i` belongs to a mention; None if it can't."""
    word, slot, lexicon = text.words[i], mention.facts[0].slot, text.lexicon
    if not lexicon.is_cue(word, slot) or slot in lexicon.generic:
        return None
    between = range(i + 1, mention.start) if i < mention.start else range(mention.end, i)
    if any(text.words[k] in english.FULL_STOPS for k in between):
        return None
    is_apart = any(text.links[k] or text.values[k] or k in text.claimed for k in between)
    is_strong = lexicon.is_strong_cue(word, slot)
    if slot == text.subject:
        is_before = i < mention.start and not any(text.held[k] for k in between)
        return 100 + len(between) if is_before and not is_apart else None
    if not is_apart:
        is_title = lexicon.is_keyword(word, slot)
        return 10 + len(between) - 4 * is_strong - 2 * is_title + 0.5 * (i >= mention.end)
    # "The phone number and address are {phone} and {address}": only a sure sign reaches so far.
    return 50 + len(between) if is_strong and i < mention.start else None


def _with_edges(text: Clauses, mention: Mention) -> Mention:
    """Take in the preposition that gives a value its role, and whatever is joined on."""
    start, end = mention.start, mention.end
    if any(text.values[start:end]) and not (end == start + 1 and _is_attribute(text, start)):
        before = start - 1 - (text.word(start - 1) in english.DETERMINERS)
        start = before if text.word(before) in english.PREPOSITIONS else start
    while text.word(start - 1) == JOIN:
        start -= 2
    while text.word(end) == JOIN:
        end += 2
    return mention._replace(start=start, end=end)


def _is_attribute(text: Clauses, i: int) -> bool:
    """As in “a {food} restaurant”."""
    follows = text.word(i + 1)
    is_noun = english.is_content(follows) and not follows.endswith(("ing", "ed"))
    return is_noun or placeholder(follows) is not None


def _with_bare_numbers_tied(text: Clauses, mentions: list[Mention]) -> list[Mention]:
    """A number with no word of its own (“{address}, {postcode}”) means nothing elsewhere."""
    tied = list(mentions)
    for k, mention in enumerate(mentions):
        i = mention.start
        is_bare = mention.end == i + 1 and text.values[i] and not _is_attribute(text, i)
        if is_bare and mention.facts[0].slot in text.lexicon.numeric and len(mentions) > 1:
            other = mentions[k - 1 if k else 1]
            tied[k] = mention._replace(start=min(i, other.start), end=max(i + 1, other.end))
    return tied


def _with_its_role(text: Clauses, mention: Mention) -> Mention:
    """“At {depart}” could be an arrival anywhere else, so it keeps the clause that says which."""
    words = text.words[mention.start : mention.end]
    stems = {stem for word in words if not placeholder(word) for stem in english.stems(word)}
    for slot, kind in mention.facts:
        has_rivals = kind is Kind.TEXT and slot in text.lexicon.rivals and slot != text.subject
        if has_rivals and stems.isdisjoint(
            own_role_words(text, slot) | text.lexicon.keywords.get(slot, set())
        ):
            before = [i for i in text.clause(mention.start) if i < mention.start]
            subject = [i for i in before if text.held[i] and not text.values[i]]
            return mention._replace(
                start=max(subject) + 1 if subject else min(before, default=mention.start)
            )
    return mention


def _merged(mentions: list[Mention]) -> list[Mention]:
    merged: list[Mention] = []
    for mention in sorted(mentions):
        if merged and mention.start < merged[-1].end:
            last = merged.pop()
            end, local = max(last.end, mention.end), last.local or mention.local
            mention = Mention(last.start, end, last.facts + mention.facts, local)
        merged.append(mention)
    return merged
