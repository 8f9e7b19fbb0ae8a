"""Composes a sentence for a signature that has none, from the sentences of other acts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from nlg_trainer.language import english, stock
from nlg_trainer.language.acts import Fact, Kind, Signature
from nlg_trainer.language.analogies import Analogies
from nlg_trainer.language.editing import (
    clause_around,
    coordinated,
    listed,
    starts_with_verb,
    without,
)
from nlg_trainer.language.lexicon import Lexicon
from nlg_trainer.language.patterns import Placeholder, placeholder
from nlg_trainer.language.phrases import Phrase, Phrases, facts_in, joined, plain_words
from nlg_trainer.language.surface import is_question, verb_for_plural

_TRIES = 40  # Sentences looked at for each step, so that time does not grow with the project.


class Composer:
    """Its sentences are proposals: the caller puts them through the meaning check."""

    def __init__(self, sentences: Iterable[tuple[Signature, Phrases]], lexicon: Lexicon) -> None:
        self._lexicon, self._sentences = lexicon, list(sentences)
        self._by_type: defaultdict[str, dict[frozenset[Fact], list[Phrases]]] = defaultdict(dict)
        self._statements: defaultdict[Fact, list[tuple[Fact, Phrases]]] = defaultdict(list)
        for signature, phrases in self._sentences:
            if len(signature.slots) < len(signature.facts):
                continue  # Comparisons and choices don't come apart.
            self._by_type[signature.type].setdefault(frozenset(signature.facts), []).append(phrases)
            subject = self._subject(signature)
            if subject and signature.type not in lexicon.frames:
                for fact in signature.facts:
                    self._statements[fact].append((subject, phrases))

    def ways(self, signature: Signature) -> Iterator[Iterator[Phrases]]:
        """The proposals of each way of composing, the best way first."""
        if signature.head:
            yield self._comparison(signature)
            return
        if len(signature.slots) == len(signature.facts):
            yield self._joined(signature)
        yield self._analogies.propose(signature)
        yield self._from_stock(signature)

    @cached_property
    def _analogies(self) -> Analogies:
        return Analogies(self._sentences, self._lexicon)

    def _from_stock(self, signature: Signature) -> Iterator[Phrases]:
        own = [other for other, _ in self._sentences if other.type == signature.type]
        offers_choices = any(len(other.slots) < len(other.facts) for other in own)
        if offers_choices and len(signature.slots) == 1:
            predicates = {
                f: [c for c in self._clauses(f) if starts_with_verb(c)] for f in signature.facts
            }
            sentence = stock.choice(
                signature.facts, {f: p[0] for f, p in predicates.items() if p}, self._lexicon
            )
        else:
            sentence = self._completed((), signature, []) if own else None
        yield from [sentence] if sentence else []

    def _joined(self, signature: Signature) -> Iterator[Phrases]:
        wanted = frozenset(signature.facts)
        pieces = self._pieces(signature.type, wanted)
        for base in pieces[:4]:
            sentence, parts = base, [base]
            for piece in pieces:
                is_news = set(facts_in(piece)) - set(facts_in(sentence))
                if is_news and (longer := coordinated([*parts, piece])):
                    sentence, parts = longer, [*parts, piece]
            if complete := self._completed(sentence, signature, pieces):
                yield complete

    def _subject(self, signature: Signature) -> Fact | None:
        """The thing that the act describes, if “it” can stand for that."""
        texts = [f.slot for f in signature.facts if f.kind is Kind.TEXT]
        default = texts[0] if len(texts) == 1 and len(signature.facts) > 1 else None
        slot = self._lexicon.subjects.get(signature.type, default)
        return (
            Fact(slot, Kind.TEXT) if slot in texts and slot not in self._lexicon.counting else None
        )

    def _pieces(self, kind: str, wanted: frozenset[Fact]) -> list[Phrases]:
        """Sentences of the act's type, cut down to wanted facts; the fullest first."""
        known = self._by_type.get(kind, {})
        closest = sorted(known, key=lambda facts: (-len(facts & wanted), len(facts - wanted)))
        chosen = closest[: _TRIES // 4]
        for fact in sorted(wanted):  # Also the plainest sentences for each single fact.
            chosen += sorted((facts for facts in closest if fact in facts), key=len)[:3]
        cut = (
            without(sentence, facts - wanted) for facts in chosen for sentence in known[facts][:2]
        )
        pieces = [piece for piece in dict.fromkeys(cut) if piece and wanted & set(facts_in(piece))]
        return sorted(pieces, key=lambda piece: -len(facts_in(piece)))[:_TRIES]

    def _completed(
        self, sentence: Phrases, signature: Signature, pieces: list[Phrases]
    ) -> Phrases | None:
        """Add the facts that are still missing, each so that it stays in the act's scope."""
        subject = self._lexicon.subjects.get(signature.type)
        restricts = signature.type in self._lexicon.frames or subject in self._lexicon.counting
        for fact in sorted(
            signature.facts, key=lambda fact: not self._clauses(fact)
        ):  # Stock last.
            said = facts_in(sentence)
            if fact in said:
                continue
            describes = self._subject(signature) in said and not (
                restricts or is_question(joined(sentence))
            )
            separate = [
                p for p in pieces if fact in facts_in(p) and not set(facts_in(p)) & set(said)
            ]
            predicates = [c for c in self._clauses(fact) if starts_with_verb(c)]
            if restricts and sentence and predicates:
                is_plural = subject is None or subject in self._lexicon.counting
                sentence = _with_relative(sentence, predicates[0], plural=is_plural)
            elif separate and not restricts:
                sentence += separate[0]
            elif describes and (about := self._about(fact)):
                sentence += about
            elif clause := stock.about(fact, self._lexicon):
                sentence += clause
            else:
                return None
        return sentence

    def _about(self, fact: Fact) -> Phrases | None:
        """A sentence that states one fact about “it”."""
        clauses = self._clauses(fact)
        if not clauses:
            return None
        pronoun = plain_words(("it",) if starts_with_verb(clauses[0]) else ())
        return pronoun + clauses[0] + plain_words((".",))

    def _clauses(self, fact: Fact) -> list[Phrases]:
        """Clauses that state just this fact, of a subject that is left out or called “it”."""
        found: Counter[Phrases] = Counter()
        for subject, sentence in self._statements.get(fact, [])[:_TRIES]:
            i = next(i for i, phrase in enumerate(sentence) if fact in phrase.facts)
            span = clause_around(sentence, i)
            clause = sentence[span]
            words = tuple(word for phrase in clause for word in phrase.words)
            if set(facts_in(clause)) <= {fact, subject} and not is_question((*words, ".")):
                words = _about_it(words, subject.slot)
                has_verb = not english.AUXILIARIES.isdisjoint(words) or "it" in words
                is_whole = span.start == 0 or (has_verb and words[0] not in english.AUXILIARIES)
                if is_whole or starts_with_verb(plain_words(words)):
                    found[(Phrase(words, (fact,)),)] += 1
        return sorted(found, key=lambda clause: (not starts_with_verb(clause), -found[clause]))

    def _comparison(self, signature: Signature) -> Iterator[Phrases]:
        """A sentence about each entity in turn."""
        head, sentence = Fact(signature.head, Kind.TEXT), plain_words(())
        for facts in signature.entities:
            clauses = [self._clauses(fact)[:1] for fact in facts if fact != head]
            if not all(clauses):
                return
            predicates = [clause for (clause,) in clauses if starts_with_verb(clause)]
            sentence += plain_words((str(Placeholder(head.slot)),))
            sentence += (
                listed(predicates) + plain_words((".",)) if predicates else plain_words((":",))
            )
            for (clause,) in clauses:
                sentence += () if clause in predicates else clause + plain_words((".",))
        yield sentence


def _about_it(words: tuple[str, ...], subject: str) -> tuple[str, ...]:
    """Drop a clause's subject, or else turn it into a pronoun."""
    text = " ".join("it" if (p := placeholder(w)) and p.slot == subject else w for w in words)
    text = f" {text} ".replace(" the it ", " it ").replace(" it 's ", " its ")
    text = re.sub(" (?:at|in) it ", " there ", text)
    words = tuple(text.replace(" it's ", " it is ").split())
    return words[1:] if words[0] == "it" and len(words) > 1 else words


def _with_relative(sentence: Phrases, predicate: Phrases, *, plural: bool) -> Phrases:
    (phrase,) = predicate
    verb = verb_for_plural(phrase.words[0]) if plural else phrase.words[0]
    has_relative = any(p.words[0] in english.RELATIVES for p in sentence)
    link = plain_words(("and", "that") if has_relative else ("that",))
    end = next(
        i
        for i, p in enumerate(sentence)
        if p.words[-1] in english.FULL_STOPS and facts_in(sentence[: i + 1]) == facts_in(sentence)
    )
    return (
        *sentence[:end],
        *link,
        phrase._replace(words=(verb, *phrase.words[1:])),
        *sentence[end:],
    )
