"""Finds where a sentence says each yes/no fact, and checks that it is the right way round."""

from typing import NamedTuple

from nlg_trainer.language import english
from nlg_trainer.language.acts import Fact, Kind
from nlg_trainer.language.clauses import Clauses, MeaningError, Mention

_STAYING = frozenset({"leave", "stay", "left", "remain"})
_AWAY = frozenset({"home", "behind", "outside", "elsewhere"})
_PREDICATES = english.GRANTING | english.HAVING


class UnsaidError(MeaningError):
    """The sentence has no words for a fact, as far as the lexicon can tell."""


class Claim(NamedTuple):
    """The words of one stretch that speak of a fact."""

    fact: Fact
    keywords: list[int]
    negators: list[int]
    predicates: list[int]
    negated: bool

    @property
    def positions(self) -> list[int]:
        return [*self.keywords, *self.negators, *self.predicates]


def read_polar_facts(text: Clauses, facts: list[Fact], within: range) -> list[Mention]:
    claims = find_claims(text, facts, within)
    covered: dict[Fact, list[int]] = {fact: [] for fact in facts}
    for k, claim in enumerate(claims):
        source = _source_of_negation(text, claims, k)
        negated = claim.negated or source.negated
        if says_yes(text, claim._replace(negated=negated)) != (claim.fact.kind is Kind.YES):
            said = "no" if claim.fact.kind is Kind.YES else "yes"
            raise MeaningError(
                f"reads as {claim.fact.slot}={said} ({text.quote(claim.positions)}), "
                f"but the act has {claim.fact}"
            )
        covered[claim.fact] += claim.positions + source.keywords
    for fact, positions in covered.items():
        if not positions:
            raise UnsaidError(f"never says that {fact}")
        text.claimed.update(positions)
        first = min(positions)
        leads = english.AUXILIARIES if english.negates(text.words[first]) else english.PREPOSITIONS
        positions.append(first - (text.word(first - 1) in leads))
    return [Mention.over(positions, fact) for fact, positions in covered.items()]


def find_claims(text: Clauses, facts: list[Fact], within: range) -> list[Claim]:
    """Share out a sentence's negators and predicates among the facts' keywords."""
    free = [i for i in within if i not in text.claimed]
    owners = {i: fact for fact in facts for i in text.keywords(fact.slot, free)}
    for fact in facts:
        if fact not in owners.values():
            owners |= dict.fromkeys(_new_keyword(text, fact, free, owners), fact)
    groups: dict[tuple[int, Fact], list[int]] = {}
    for i in sorted(owners):
        groups.setdefault((text.stretch(i).start, owners[i]), []).append(i)
    claims = []
    for (_, fact), keywords in groups.items():
        stretch = [i for i in text.stretch(keywords[0]) if i in within]
        rivals = [i for i in stretch if i in owners]
        own = [i for i in stretch if _nearest(text, i, rivals) in keywords]
        negators = text.negators(own)
        denials = [i for i in negators if not text.is_idiom(i)] + _implied_no(text, own, keywords)
        predicates = [i for i in text.find(_PREDICATES, own) if _governs(text, i, keywords)]
        claims.append(Claim(fact, keywords, negators + denials, predicates, len(denials) % 2 == 1))
    return claims


def says_yes(text: Clauses, claim: Claim) -> bool:
    return keyword_sign(text, claim) != claim.negated


def keyword_sign(text: Clauses, claim: Claim) -> bool:
    """Whether the claim's keywords, left un-negated, mean yes."""
    signs = text.lexicon.signs.get(claim.fact.slot, {})
    known = [signs[s] for i in claim.keywords for s in english.stems(text.words[i]) if s in signs]
    if known:
        return all(known)
    # A new word means yes if it is granted or denied; otherwise ("adults only") the act tells.
    granted = claim.predicates or any(text.words[i].endswith("-friendly") for i in claim.keywords)
    return bool(claim.negated or granted) or claim.fact.kind is Kind.YES


def _nearest(text: Clauses, i: int, keywords: list[int]) -> int:
    looks_ahead = text.words[i] in ("no", "with", "without")
    return min(keywords, key=lambda k: (looks_ahead and k < i, abs(k - i), -k))


def _governs(text: Clauses, predicate: int, keywords: list[int]) -> bool:
    between = range(min(predicate, keywords[0]), max(predicate, keywords[0]))
    is_granting = text.words[predicate] in english.GRANTING
    return not any(text.held[i] for i in between) and (is_granting or predicate < keywords[-1])


def _implied_no(text: Clauses, own: list[int], keywords: list[int]) -> list[int]:
    """The word that says no in `dog-free`, `out of stock` or `leave the dog at home`."""
    for i in keywords:
        if english.has_negative_affix(text.words[i]):
            return [i]
        if (text.word(i - 2), text.word(i - 1)) == ("out", "of"):
            return [i - 2]
        if text.word(i + 1) == "free" and text.word(i + 2) not in ("of", "for", "to"):
            return [i + 1]
    away = [i for i in text.find(_AWAY, own) if i not in keywords]
    return away[:1] if text.find(_STAYING, own) else []


def _new_keyword(text: Clauses, fact: Fact, free: list[int], owners: dict[int, Fact]) -> list[int]:
    """A new way to say a fact: a new word, next to one that grants or denies it."""
    triggers = english.GRANTING | english.SOLE
    if fact.slot not in text.lexicon.given:
        triggers |= english.HAVING
    taken = {i for owner in owners for i in text.stretch(owner)}
    choices = []
    for i in free:
        word = text.words[i]
        if i in taken or word in triggers | english.PRAISE | english.IDIOMS | english.REGRET:
            continue
        if word == "free" or not text.lexicon.could_mean(word, fact.slot):
            continue
        stretch = text.stretch(i)
        near = text.find(triggers, stretch) + text.negators(stretch) + _implied_no(text, [], [i])
        near += [i] if word.endswith(("-friendly", "-only")) else []
        # A word that leads into a value ("has views of {area}") is about that value.
        leads_to_value = stretch.stop < len(text.values) and text.values[stretch.stop]
        if near and not (leads_to_value and not text.find(english.GRANTING, stretch)):
            choices.append((min(abs(i - k) for k in near), i))
    return [min(choices)[1]] if choices and min(choices)[0] <= 3 else []


def _source_of_negation(text: Clauses, claims: list[Claim], k: int) -> Claim:
    """The claim whose verb this one shares, as in “doesn't take dogs or cards”; else itself."""
    claim = claims[k]
    stretch = text.stretch(claim.keywords[0])
    has_verb = bool(claim.negators or text.find(english.AUXILIARIES, stretch))
    is_bare = not (has_verb or claim.predicates or text.find(english.PREPOSITIONS, stretch))
    if k > 0 and (joint := _joint(text, claims[k - 1], claim)):
        carried = joint & {"or", "nor"} and not has_verb
        if is_bare or carried:
            return _source_of_negation(text, claims, k - 1)
    elif is_bare and k + 1 < len(claims) and _joint(text, claim, claims[k + 1]):
        following = claims[k + 1]
        after = range(following.keywords[-1], text.stretch(following.keywords[-1]).stop)
        if text.find(english.AUXILIARIES, after):
            return following
    return claim


def _joint(text: Clauses, first: Claim, second: Claim) -> set[str]:
    """The coordinators between two claims, if nothing else parts them."""
    start, end = text.stretch(first.keywords[-1]).stop, text.stretch(second.keywords[0]).start
    words = set(text.words[start:end])
    return words if words <= english.COORDINATORS else set()
