"""Composes a sentence for a signature that has none, from the sentences of other acts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from nlg_trainer.language import english, stock
from nlg_trainer.language.acts import Fact, Kind, Signature
from nlg_trainer.language.analogies import Analogies
from nlg_trainer.language.arranging import arranged, strung_together
from nlg_trainer.language.editing import starts_with_verb, without
from nlg_trainer.language.grammar.checker import Grammar
from nlg_trainer.language.lexicon import Lexicon
from nlg_trainer.language.parts import Layout, about_it, fixed_slots, laid_out, without_pronoun
from nlg_trainer.language.patterns import Placeholder, placeholder
from nlg_trainer.language.phrases import Phrase, Phrases, facts_in, joined, plain_words
from nlg_trainer.language.surface import is_question

# So that time does not grow with the project: the sentences read for each fact's wording, the
# sentences tried as a start, and the wordings tried for each fact.
_READ, _STARTS, _WORDINGS = 40, 6, 3
_NEUTRAL = frozenset("located situated used meant good".split())


class Way(NamedTuple):
    proposals: Iterable[Phrases]
    is_verbatim: bool = False  # Whether they are whole sentences, to be read as templates are.


class Composer:
    """Its sentences are proposals: the caller puts them through the meaning check."""

    def __init__(
        self, sentences: Iterable[tuple[Signature, Phrases]], lexicon: Lexicon, grammar: Grammar
    ) -> None:
        self._lexicon, self._grammar, self._sentences = lexicon, grammar, list(sentences)
        self._by_type: defaultdict[str, dict[frozenset[Fact], list[Phrases]]] = defaultdict(dict)
        self._by_fact: defaultdict[Fact, dict[str, list[tuple[Signature, Phrases]]]]
        self._by_fact = defaultdict(dict)
        self._wordings: dict[tuple[str, Fact], list[Phrases]] = {}
        for signature, phrases in self._sentences:
            if len(signature.slots) < len(signature.facts):
                continue  # Comparisons and choices don't come apart.
            self._by_type[signature.type].setdefault(frozenset(signature.facts), []).append(phrases)
            for fact in signature.facts:
                self._by_fact[fact].setdefault(signature.type, []).append((signature, phrases))

    def ways(self, signature: Signature) -> Iterator[Way]:
        """The best way of composing comes first."""
        if signature.head:
            yield Way(self._comparison(signature))
            return
        if len(signature.slots) < len(signature.facts):
            yield Way(self._analogies.propose(signature))
            yield Way(self._choice(signature))
            return
        parted = self._layouts(signature, whole=False)
        yield Way(self._arranged(parted, signature, idioms=False))
        proposals = self._analogies.propose(signature)
        yield Way(p for p in proposals if self._grammar.accepts(p, signature))
        _, restricts, is_plural, *_ = self._grammar.start(signature)
        if not restricts:
            yield Way(self._one_by_one(signature), is_verbatim=True)
        layouts = self._layouts(signature, whole=True)
        yield Way(self._arranged(layouts, signature, idioms=True))
        # Anything else can still take an "if you do not care…".
        loose = layouts if restricts else [own for own in parted if _only_hedges(own[0])]
        yield Way(strung_together(own[0], is_plural=is_plural) for own in loose)

    @cached_property
    def _analogies(self) -> Analogies:
        return Analogies(self._sentences, self._lexicon)

    def _arranged(
        self, layouts: list[list[Layout]], signature: Signature, *, idioms: bool
    ) -> Iterator[Phrases]:
        for layout in chain.from_iterable(zip_longest(*layouts)):
            if layout:
                yield from islice(arranged(layout, signature, self._grammar, idioms=idioms), 1)

    def _layouts(self, signature: Signature, *, whole: bool) -> list[list[Layout]]:
        """For each start: it with the facts that it lacks, in each of their wordings."""
        layouts = []
        for start in self._starts(signature, whole=whole):
            said = sum(start.parts, start.head)
            missing = sorted(set(signature.facts) - {*facts_in(said)})
            wordings = [
                [_after(said, part) for part in self._parts_for(signature.type, fact)]
                for fact in missing
            ]
            if all(wordings):
                rounds = range(max(map(len, wordings), default=1))
                added = (tuple(own[n % len(own)] for own in wordings) for n in rounds)
                layouts.append([start._replace(parts=start.parts + parts) for parts in added])
            if len(layouts) == _STARTS:
                break
        return layouts

    def _starts(self, signature: Signature, *, whole: bool) -> Iterator[Layout]:
        """Sentences of the act's type, less the facts that are not wanted.

        With `whole`, only those that lose nothing, and uncut: an idiom does not come apart.
        """
        wanted, known = frozenset(signature.facts), self._by_type.get(signature.type, {})
        fixed, seen = fixed_slots(signature.type, self._lexicon), set()
        central = frozenset(fact for fact in wanted if fact.slot in fixed)
        closest = sorted(
            (facts for facts in known if facts <= wanted or not whole),
            key=lambda f: (not f >= central, -len(f & wanted), not _leads(known[f][0]), len(f)),
        )
        for facts in closest[:_READ]:
            for sentence in known[facts][:2]:
                head, parts, tail = laid_out(sentence, signature.slots if whole else fixed)
                shorter = without(head + plain_words((".",)), facts - wanted)
                kept = tuple(part for part in parts if wanted.issuperset(facts_in(part)))
                if shorter and (shorter, kept) not in seen:
                    seen.add((shorter, kept))
                    yield Layout(shorter[:-1], kept, tail)

    def _parts_for(self, kind: str, fact: Fact) -> list[Phrases]:
        """Ways to state just this fact: the act type's own first, and the stock one last."""
        if (kind, fact) not in self._wordings:
            found: Counter[Phrases] = Counter()
            for other, sentences in self._by_fact.get(fact, {}).items():
                for signature, sentence in sentences[:_READ]:
                    for part in self._parts_in(signature, sentence):
                        if facts_in(part) == [fact] and (other == kind or _is_portable(part)):
                            found[part] += _READ if other == kind else 1
            spare = stock.about(fact, self._lexicon)
            wordings = [part for part, _ in found.most_common(_WORDINGS - bool(spare))]
            self._wordings[kind, fact] = wordings + ([spare] if spare else [])
        return self._wordings[kind, fact]

    def _parts_in(self, signature: Signature, sentence: Phrases) -> tuple[Phrases, ...]:
        subject = self._subject(signature)
        fixed = fixed_slots(signature.type, self._lexicon) | {f.slot for f in [subject] if f}
        head, parts, _ = laid_out(sentence, fixed)
        if subject in facts_in(head) and subject and not is_question(joined(sentence)):
            return (*parts, without_pronoun(about_it(head, subject)))
        return parts

    def _subject(self, signature: Signature) -> Fact | None:
        """The thing that the act describes, if “it” can stand for that."""
        texts = [f.slot for f in signature.facts if f.kind is Kind.TEXT]
        default = texts[0] if len(texts) == 1 and len(signature.facts) > 1 else None
        slot = self._lexicon.subjects.get(signature.type, default)
        is_thing = slot not in self._lexicon.counting and signature.type not in self._lexicon.frames
        return Fact(slot, Kind.TEXT) if slot in texts and is_thing else None

    def _one_by_one(self, signature: Signature) -> Iterator[Phrases]:
        """Whole sentences in a row. What two of them share is “it” in the second."""
        known, wanted = self._by_type.get(signature.type, {}), frozenset(signature.facts)
        fitting = [facts for facts in known if facts and facts <= wanted]
        text: Phrases = ()
        for facts in sorted(fitting, key=lambda f: (not _leads(known[f][0]), -len(f))):
            shared, sentence = facts.intersection(facts_in(text)), known[facts][0]
            if not shared:
                text += sentence
            elif len(shared) == 1 < len(facts) and min(shared).kind is Kind.TEXT:
                again = about_it(sentence, min(shared))
                is_clear = "it" not in again[0].words or min(shared) in facts_in(text)[:2]
                text += again if is_clear else ()
        spare = [stock.about(fact, self._lexicon) for fact in sorted(wanted - {*facts_in(text)})]
        if known and all(spare):
            yield sum((part + plain_words((".",)) for part in spare if part), text)

    def _predicates(self, fact: Fact) -> list[Phrases]:
        return [part for part in self._parts_for("", fact) if starts_with_verb(part)]

    def _choice(self, signature: Signature) -> Iterator[Phrases]:
        own = (other for other, _ in self._sentences if other.type == signature.type)
        if len(signature.slots) == 1 and any(len(s.slots) < len(s.facts) for s in own):
            predicates = {f: p[0] for f in signature.facts if (p := self._predicates(f))}
            if sentence := stock.choice(signature.facts, predicates, self._lexicon):
                yield sentence

    def _comparison(self, signature: Signature) -> Iterator[Phrases]:
        """A sentence about each entity in turn, and then the same with “while” between them."""
        each = (self._descriptions(signature, facts) for facts in signature.entities)
        for first, *others in zip(*each, strict=False):
            yield sum(others, first)
            is_simple = len(others) == 1 and Phrase((".",)) not in first[:-1]
            yield from [first[:-1] + plain_words((",", "while")) + others[0]] * is_simple

    def _descriptions(self, signature: Signature, facts: tuple[Fact, ...]) -> Iterator[Phrases]:
        head = plain_words((str(Placeholder(signature.head)),))
        stated = [fact for fact in facts if fact.slot != signature.head]
        wordings = [self._predicates(fact) or self._parts_for("", fact) for fact in stated]
        for n in range(_WORDINGS if all(wordings) else 0):
            parts = tuple(own[n % len(own)] for own in wordings)
            layout = Layout(head, parts[n:] + parts[:n], plain_words((".",)))
            spare = sum((part + layout.tail for part in layout.parts), head + plain_words((":",)))
            yield next(arranged(layout, signature, self._grammar), spare)


def _leads(sentence: Phrases) -> bool:
    """Whether it starts with the thing that it is about, so that a later “it” means that."""
    words = [word for word in joined(sentence[:3])[:2] if word != "the"]
    return placeholder(words[0]) is not None


def _only_hedges(layout: Layout) -> bool:
    return all(fact.kind is Kind.DONTCARE for part in layout.parts for fact in facts_in(part))


def _after(said: Phrases, part: Phrases) -> Phrases:
    """“Trains from York” is just “from York” once the trains have been mentioned."""
    first, *rest = part[0].words
    is_repeated = english.is_content(first) and any(first in phrase.words for phrase in said)
    if is_repeated and rest and rest[0] in english.PREPOSITIONS:
        return (part[0]._replace(words=tuple(rest)), *part[1:])
    return part


def _is_portable(part: Phrases) -> bool:
    """Whether a part means the same in any act type, as “has been cancelled” would not."""
    loose = (phrase.words[0] for phrase in part if not phrase.facts)
    is_personal = any(not english.PERSONS.isdisjoint(phrase.words) for phrase in part)
    is_opinion = facts_in(part)[0].kind in (Kind.DONTCARE, Kind.NONE)
    says_more = any(english.is_content(word) and word not in _NEUTRAL for word in loose)
    return not (says_more or any(p.local for p in part) or (is_personal and not is_opinion))
