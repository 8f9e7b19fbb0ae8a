"""Makes new true sentences from known ones: by leaving facts out, and by joining sentences."""

from collections.abc import Collection, Sequence
from itertools import takewhile

from nlg_trainer.language import english
from nlg_trainer.language.acts import Fact
from nlg_trainer.language.patterns import placeholder
from nlg_trainer.language.phrases import Phrase, Phrases, facts_in, plain_words

_SUBORDINATE = english.RELATIVES | {"if"}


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


def coordinated(sentences: Sequence[Phrases]) -> Phrases | None:
    """Say once what the sentences start and end with, and list the parts that differ."""
    start = _shared(sentences)
    while start and _is_lead_in(sentences[0][start - 1]):
        start -= 1
    end = _shared([sentence[start:][::-1] for sentence in sentences])
    while end > 1 and not _is_in(sentences[0][-end], english.LINKS | english.TAGS):
        end -= 1
    parts = [sentence[start : len(sentence) - end] for sentence in sentences]
    stated = [fact for part in parts for fact in facts_in(part)]
    if not start or not all(parts) or len(stated) != len(set(stated)):
        return None
    if len({starts_with_verb(part) for part in parts if not _is_link(part[0])}) > 1:
        return None
    is_universal = any(phrase.words == ("all",) for phrase in sentences[0][:start])
    if is_universal or any(part[0].words[0] == "'s" for part in parts):
        return None  # "All that are A are B" is not "all are A and B".
    parts.sort(key=lambda part: (part[0].words[0] == "if", part[0].words[0] in _SUBORDINATE))
    first = sentences[0]
    return first[:start] + listed(parts) + (first[-end:] if end else plain_words((".",)))


def listed(parts: Sequence[Phrases]) -> Phrases:
    """“A, B and C”; but “in Soho that allows dogs”."""
    result, kind = parts[0], parts[0][0].words[0]
    for k, part in enumerate(parts[1:], 2):
        part = part[len(list(takewhile(_is_separator, part))) :]
        word = part[0].words[0]
        if word not in _SUBORDINATE or kind == word:
            result += plain_words(("and",) if k == len(parts) else (",",))
        result, kind = result + part, word
    return result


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


def _shared(sentences: Sequence[Phrases]) -> int:
    return len(list(takewhile(lambda column: len(set(column)) == 1, zip(*sentences, strict=False))))


def _last_with(sentence: Phrases, facts: Collection[Fact]) -> int | None:
    holding = (i for i, phrase in enumerate(sentence) if any(f in facts for f in phrase.facts))
    return max(holding, default=None)


def _is_in(phrase: Phrase, words: Collection[str]) -> bool:
    return not phrase.facts and phrase.words[0] in words


def _is_link(phrase: Phrase) -> bool:
    return _is_in(phrase, english.LINKS)


def _is_separator(phrase: Phrase) -> bool:
    return _is_in(phrase, english.COORDINATORS | english.FULL_STOPS)


def _is_lead_in(phrase: Phrase) -> bool:
    leads = english.DETERMINERS | english.PREPOSITIONS | english.AUXILIARIES | english.HAVING
    return _is_in(phrase, leads | {"if", "where", "and", "it's", "also"})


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
