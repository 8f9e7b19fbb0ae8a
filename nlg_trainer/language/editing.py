"""Makes new true sentences from known ones by leaving facts out."""

from collections.abc import Collection
from itertools import takewhile

from nlg_trainer.language import english
from nlg_trainer.language.acts import Fact
from nlg_trainer.language.patterns import placeholder
from nlg_trainer.language.phrases import Phrase, Phrases, facts_in, plain_words


def without(sentence: Phrases, unwanted: Collection[Fact]) -> Phrases | None:
    """The sentence less some of its facts; None if they can't be taken out cleanly."""
    while (i := _last_with(sentence, unwanted)) is not None:
        if not all(fact in unwanted for fact in sentence[i].facts):
            return None
        shorter = _without_modifier(sentence, i) or _without_clause(sentence, i)
        if shorter is None:
            return None
        sentence = shorter
    return sentence


def clause_around(sentence: Phrases, i: int) -> slice:
    start, end = i, i + 1
    while start and not _is_link(sentence[start - 1]):
        start -= 1
    while end < len(sentence) and not _is_link(sentence[end]):
        end += 1
    return slice(start, end)


def starts_with_verb(phrases: Phrases) -> bool:
    """Whether the words could follow “it”."""
    words = [word for phrase in phrases[:2] for word in phrase.words]
    first, second = words[0], words[1] if len(words) > 1 else "."
    if first.removesuffix("n't") in english.AUXILIARIES | {"wo", "ca"}:
        return first not in ("are", "have", "do", "be", "having", "being", "don't", "aren't")
    is_noun = (
        second in english.AUXILIARIES or second.endswith(("n't", "ed")) or first.endswith("ss")
    )
    return english.is_content(first) and first.endswith("s") and second != "." and not is_noun


def _last_with(sentence: Phrases, facts: Collection[Fact]) -> int | None:
    holding = (i for i, phrase in enumerate(sentence) if any(f in facts for f in phrase.facts))
    return max(holding, default=None)


def _is_in(phrase: Phrase, words: Collection[str]) -> bool:
    return not phrase.facts and phrase.words[0] in words


def _is_link(phrase: Phrase) -> bool:
    return _is_in(phrase, english.LINKS)


def _is_noun(phrase: Phrase) -> bool:
    """Whether a phrase ends in something that a modifier could hang from."""
    word = phrase.words[-1]
    is_verb = word.endswith(("ed", "ing")) or word in english.PRAISE | english.GRANTING
    return bool(placeholder(word)) or (english.is_content(word) and not is_verb)


def _without_modifier(sentence: Phrases, i: int) -> Phrases | None:
    """Drop “{food}” from “a {food} restaurant”, or “near {near}” from “a pub near {near}”."""
    if i == 0 or i + 1 == len(sentence):
        return None
    before, words, after = sentence[i - 1], sentence[i].words, sentence[i + 1]
    next_word = after.words[0]
    follows_determiner = before.words[-1] in (*english.ARTICLES, "no") or _is_noun(before)
    is_adjective = placeholder(words[0]) and (len(words) == 1 or words[1].endswith("ed"))
    precedes_noun = placeholder(next_word) or (not after.facts and _is_noun(after))
    if is_adjective and len(words) <= 2 and follows_determiner and precedes_noun:
        return sentence[:i] + sentence[i + 1 :]
    is_adjunct = words[0] in english.PREPOSITIONS or words[0].endswith("ing")
    is_closed = next_word in english.LINKS - {"and", "or"} or next_word in english.PREPOSITIONS | {
        "are"
    }
    if is_adjunct and is_closed and _is_noun(before):
        return sentence[:i] + sentence[i + 1 :]
    heads_a_list = next_word == "and" and any(
        p.words[0] in english.PREPOSITIONS for p in sentence[i + 2 : i + 3]
    )
    if is_adjunct and heads_a_list and _is_noun(before):
        return sentence[:i] + sentence[i + 2 :]
    return None


def _without_clause(sentence: Phrases, i: int) -> Phrases | None:
    clause = clause_around(sentence, i)
    if clause.start == 0 or len(facts_in(sentence[clause])) > len(sentence[i].facts):
        return None
    head, tail = sentence[: clause.start], sentence[clause.stop :]
    links = tuple(takewhile(_is_link, reversed(head)))[::-1]
    following = tuple(takewhile(lambda phrase: _is_in(phrase, english.COORDINATORS), tail))
    rest = tail[len(following) :]
    if following and rest and not _is_link(rest[0]):
        # The next clause takes this one's place, where it fits: "a pub that [allows dogs and] is…"
        opener = links[-1].words[0]
        has_subject = rest[0].words[0] in ("it", "its", "their", "they", "the", "it's")
        if (opener in ("that", "which") and not has_subject) or (opener == "." and has_subject):
            return head + rest
        if opener in ("that", "which", "."):
            return None
    head = head[: -len(links)]
    if not head:
        return None
    if not following and any(phrase.words == ("and",) for phrase in links):
        head = _with_final_and(head)
    return head + tail


def _with_final_and(sentence: Phrases) -> Phrases:
    """A list that lost its last item: “A, B” becomes “A and B”."""
    start = clause_around(sentence, len(sentence) - 1).start
    if start > 1 and sentence[start - 1].words == (",",):
        previous = clause_around(sentence, start - 2)
        if previous.start and facts_in(sentence[previous]) and facts_in(sentence[start:]):
            return sentence[: start - 1] + plain_words(("and",)) + sentence[start:]
    return sentence
