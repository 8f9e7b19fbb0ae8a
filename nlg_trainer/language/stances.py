"""Finds where a sentence says each fact that has no value: dontcare, none, asked for, yes, no."""

from nlg_trainer.language import english
from nlg_trainer.language.acts import Fact, Kind
from nlg_trainer.language.clauses import Clauses, MeaningError, Mention
from nlg_trainer.language.lexicon import Frame
from nlg_trainer.language.polarity import UnsaidError, read_polar_facts
from nlg_trainer.language.surface import is_question

_OPEN_QUESTIONS = frozenset(
    {"where", "when", "who", "how", "whereabouts", "anywhere", "wherever", "anytime"}
)


def read_stances(
    text: Clauses, facts: tuple[Fact, ...], within: range, options: dict[str, list[int]]
) -> list[Mention]:
    """`options` holds the positions where the sentence lists the values of a slot it asks for."""
    polar = [fact for fact in facts if fact.kind in (Kind.YES, Kind.NO)]
    mentions = []
    for slot in sorted(
        {f.slot for f in polar if f.kind is Kind.YES and Fact(f.slot, Kind.NO) in polar}
    ):
        mentions.append(_read_choice(text, slot, within))
        polar = [fact for fact in polar if fact.slot != slot]
    vague = [fact for fact in facts if fact.kind in (Kind.DONTCARE, Kind.NONE)]
    vague.sort(key=lambda fact: not text.keywords(fact.slot, within))
    markers = {kind: _markers(text, kind, within) for kind in (Kind.DONTCARE, Kind.NONE)}
    for fact in vague:
        is_alternative = sum(other.slot == fact.slot for other in facts) > 1
        read = _read_alternative if is_alternative else _read_vague
        mentions.append(read(text, fact, markers[fact.kind], within))
    for fact in polar:
        _refuse_vagueness(text, fact, markers, within)
    mentions += read_polar_facts(text, polar, within)
    asked = [fact for fact in facts if fact.kind is Kind.ASKED]
    return mentions + [_read_request(text, fact, options.get(fact.slot, [])) for fact in asked]


def _read_choice(text: Clauses, slot: str, within: range) -> Mention:
    """`select(dogs=yes;dogs=no)`: naming the topic offers both."""
    keywords = text.keywords(slot, within)
    if not keywords:
        raise UnsaidError(f"never mentions {slot}")
    predicates = text.find(english.GRANTING | english.HAVING, text.stretch(keywords[0]))
    positions = keywords + predicates + text.negators(within)
    if any(english.negates(text.words[i]) for i in positions) and "or" not in text.words:
        raise MeaningError(f"offers only one of {slot}=yes and {slot}=no")
    text.claimed.update(positions)
    return Mention.over(positions, Fact(slot, Kind.YES), Fact(slot, Kind.NO), local=True)


def _markers(text: Clauses, kind: Kind, within: range) -> list[int]:
    """The words that express indifference, or ignorance."""
    plain, denied = english.INDIFFERENT | english.VARIED, english.CONCERNS
    if kind is Kind.NONE:
        plain, denied = english.UNKNOWN, english.KNOWING
    markers = [i for i in text.find(denied, within) if text.negators(text.clause(i))]
    for i in text.find(plain, within):
        is_negated = any(english.negates(text.words[k]) for k in text.clause(i) if k < i)
        is_any = text.words[i] in english.VARIED or text.words[i].startswith("any")
        markers += [] if is_negated and is_any else [i]  # "Doesn't take any dogs."
    if kind is Kind.DONTCARE:
        markers += [i for i in within if text.words[i : i + 2] in (["or", "not"], ["or", "may"])]
    return markers


def _read_alternative(text: Clauses, fact: Fact, markers: list[int], within: range) -> Mention:
    """“… or don't you mind?”: the other alternative names the topic."""
    if not markers:
        raise UnsaidError(f"never offers {fact}")
    positions = [i for i in text.stretch(markers[0]) if i in within]
    text.claimed.update(positions)
    return Mention.over(positions, fact, local=True)


def _read_vague(text: Clauses, fact: Fact, markers: list[int], within: range) -> Mention:
    keywords = text.keywords(fact.slot, within)
    if text.lexicon.frames.get(text.signature.type) is Frame.UNKNOWN and keywords:
        return Mention.over(keywords[:1], fact, local=True)
    topics = keywords or [
        i
        for i in (() if fact.slot in text.lexicon.given else within)
        if i not in text.claimed
        and (i not in markers or text.words[i] in _OPEN_QUESTIONS)
        and (text.words[i] in _OPEN_QUESTIONS or text.lexicon.could_mean(text.words[i], fact.slot))
    ]
    pairs = [(m, k) for m in markers for k in topics if _reaches(text, m, k, fact)]
    if not pairs:
        meant = "does not matter" if fact.kind is Kind.DONTCARE else "is unknown"
        error = MeaningError if keywords else UnsaidError
        raise error(f"never says that {fact.slot} {meant}")
    marker, topic = min(pairs, key=lambda pair: _distance(text, *pair))
    positions = [marker, topic, _noun_end(text, topic) - 1]
    if text.words[marker] not in english.VARIED:
        positions += [i for k in (marker, topic) for i in _own_words(text, k) if i in within]
    elif text.word(marker - 1) in english.PREPOSITIONS:
        positions.append(marker - 1)
    if text.words[max(positions) + 1 : max(positions) + 3] == ["or", "not"]:
        positions.append(max(positions) + 2)
    text.claimed.update(range(min(positions), max(positions) + 1))
    return Mention.over(positions, fact)


def _noun_end(text: Clauses, i: int) -> int:
    end = i + 1
    while english.is_content(text.word(end)) and text.word(end) not in english.TAGS:
        end += 1
    return end


def _own_words(text: Clauses, i: int) -> range:
    """The stretch around a position, up to any subject or main clause that it runs into."""
    stretch = text.stretch(i)
    start = max((k + 1 for k in stretch if k < i and text.held[k]), default=stretch.start)
    main = text.find(frozenset({"then", "there", "i", "we"}), range(i + 1, stretch.stop))
    return range(start, min(main, default=stretch.stop))


def _reaches(text: Clauses, marker: int, topic: int, fact: Fact) -> bool:
    """Whether a marker can be about a topic: nothing that is stated as a fact lies between."""
    between = range(min(marker, topic), max(marker, topic))
    stated = [f.slot for f in text.signature.facts if f.kind in (Kind.YES, Kind.NO)]
    if topic not in text.sentence(marker) or any(text.values[i] for i in between):
        return False
    if any(text.keywords(slot, between) for slot in stated if slot != fact.slot):
        return False
    if text.words[marker] in english.VARIED:  # A determiner: "any price or area".
        return marker < topic and not text.find(english.AUXILIARIES | english.RELATIVES, between)
    if topic in text.clause(marker):
        return True
    # Past "and", the marker reaches a list item or a "whether…", but not a statement.
    start = text.clause(topic).start
    if text.word(start - 1) in ("if", "which", "where") or "whether" in text.words[start:topic]:
        return True
    item = range(start, min(_noun_end(text, topic) + 1, len(text.words)))
    return not text.find(english.AUXILIARIES | english.GRANTING | english.HAVING, item)


def _distance(text: Clauses, marker: int, topic: int) -> int:
    between = range(min(marker, topic), max(marker, topic))
    return len(between) + 10 * sum(text.links[i] for i in between)


def _refuse_vagueness(
    text: Clauses, fact: Fact, markers: dict[Kind, list[int]], within: range
) -> None:
    """“I don't know if it takes dogs” says neither yes nor no."""
    for kind, positions in markers.items():
        for marker in positions:
            if marker in text.claimed or text.words[marker] in english.VARIED:
                continue
            if any(_reaches(text, marker, k, fact) for k in text.keywords(fact.slot, within)):
                raise MeaningError(f"reads as {Fact(fact.slot, kind)}, but the act has {fact}")


def _read_request(text: Clauses, fact: Fact, options: list[int]) -> Mention:
    if not (is_question(text.pattern) or text.find(english.ASKING)):
        raise MeaningError(f"does not ask for {fact.slot}")
    keywords = text.keywords(fact.slot) + options
    for slot in text.lexicon.keywords.keys() - text.signature.slots:
        others = [i for i in text.keywords(slot) if i not in keywords]
        if others and not (keywords or text.find(_OPEN_QUESTIONS)):
            raise MeaningError(f"asks for {slot} ({text.quote(others[:1])}), not for {fact.slot}")
    if keywords:
        text.claimed.update(
            text.negators(i for i in range(len(text.words)) if text.word(i - 1) == "or")
        )
        return Mention.over(
            keywords + [i for i in text.claimed if i > keywords[0]], fact, local=True
        )
    has_topic = any(text.lexicon.could_mean(word, fact.slot) for word in text.words)
    if not (has_topic or text.find(_OPEN_QUESTIONS)):
        raise UnsaidError(f"does not say that it asks for {fact.slot}")
    return Mention.over(range(len(text.words)), fact, local=True)
