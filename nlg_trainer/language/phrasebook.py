"""Everything that a project knows how to say: its true sentences, cut into phrases."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property, lru_cache
from itertools import chain, islice
from typing import NamedTuple

from nlg_trainer.errors import UserError
from nlg_trainer.language import english
from nlg_trainer.language.acts import Act, Kind, Signature, parse_act
from nlg_trainer.language.arranging import arranged
from nlg_trainer.language.clauses import MeaningError
from nlg_trainer.language.composing import Composer
from nlg_trainer.language.grammar.checker import Grammar
from nlg_trainer.language.learning import Words, learn_lexicon
from nlg_trainer.language.lexicon import Frame, Lexicon
from nlg_trainer.language.meaning import pattern_of, read
from nlg_trainer.language.parts import fixed_slots, laid_out
from nlg_trainer.language.patterns import Pattern, delexicalise
from nlg_trainer.language.phrases import Phrase, Phrases, cut, joined, plain_words, whole
from nlg_trainer.language.surface import is_question
from nlg_trainer.language.word_counts import Example

# An update reads so many sentences of each origin, so its time does not grow with the project.
LEARN_FROM = 1200
REREAD = 600
_GRAMMAR_FROM = 200  # Sentences of each act type and origin.
_COMPOSED = 6  # Sentences for one signature.


class Origin(StrEnum):
    TEMPLATE = "template"
    CORPUS = "corpus"  # A human sentence that came with a corpus.
    TAUGHT = "taught"  # The designer's phrasing.


class Sentence(NamedTuple):
    """A sentence for an act, both exactly as they were given."""

    act: str
    text: str
    origin: Origin = Origin.TAUGHT
    id: int = 0
    vouched: bool = False  # The designer overruled the meaning check: use it, but only as a whole.


class Entry(NamedTuple):
    """A sentence that can be learned from."""

    id: int
    origin: Origin
    signature: Signature
    pattern: Pattern
    phrases: Phrases


@dataclass(frozen=True)
class Phrasebook:
    lexicon: Lexicon = field(default_factory=Lexicon)
    entries: tuple[Entry, ...] = ()
    flags: dict[int, str] = field(default_factory=dict)  # By id: why it is not learned from.
    keywords: dict[str, list[str]] = field(default_factory=dict)  # Those that came with a corpus.

    def updated(
        self, sentences: Sequence[Sentence], values: Words, keywords: dict[str, list[str]]
    ) -> "Phrasebook":
        """The phrasebook of these sentences, reusing what this one has read of the older ones."""
        known = {entry.id: entry for entry in self.entries}
        reread = {sentence.id for sentence in _latest(sentences, REREAD)}
        sample = _latest(sentences, LEARN_FROM) if known else sentences
        lexicon = learn_lexicon(list(_examples(sample, known)), values, keywords)
        book, entries, flags = Phrasebook(lexicon), [], {}
        for sentence in sentences:
            if sentence.id in known and sentence.id not in reread:
                entries.append(known[sentence.id])
                continue
            try:
                entries.append(book._entry(sentence))
            except MeaningError as error:
                flags[sentence.id] = f"The sentence {error}."
        return Phrasebook(lexicon, tuple(entries), flags, keywords)

    def unchecked(self, sentences: Sequence[Sentence]) -> "Phrasebook":
        """All the sentences, true or not, a token at a time: what the papers train on."""
        entries = []
        for sentence in sentences:
            act = parse_act(sentence.act)
            pattern = delexicalise(sentence.text, act)
            entries.append(
                Entry(sentence.id, sentence.origin, act.signature, pattern, plain_words(pattern))
            )
        return replace(self, entries=tuple(entries), flags={})

    def flag(self, sentence: Sentence) -> str | None:
        """Why a sentence would not be learned from; None if it says its act."""
        try:
            self._entry(sentence)
        except MeaningError as error:
            return f"The sentence {error}."
        return None

    def accepts(self, phrases: Phrases, signature: Signature) -> bool:
        """Whether a sentence made of phrases is grammatical, true, and of the act's type."""
        return self.grammar.accepts(phrases, signature) and self.is_true(phrases, signature)

    def mended(self, phrases: Phrases, signature: Signature) -> Iterator[Phrases]:
        """A true sentence's parts, in orders and with links that are plain."""
        if len(signature.slots) < len(signature.facts) or Phrase(("all",)) in phrases:
            return iter(())  # There, the order of the parts is part of the meaning.
        layout = laid_out(phrases, fixed_slots(signature.type, self.lexicon))
        proposals = islice(arranged(layout, signature, self.grammar), _COMPOSED)
        true = self._true_ones(proposals, signature)
        return (p for p in true if len(p) > 1 and self.grammar.accepts(p, signature))

    @cached_property
    def grammar(self) -> Grammar:
        """It reads a sample of each act type's sentences, and the latest phrasings."""
        groups: defaultdict[tuple[str, Origin], list[Entry]] = defaultdict(list)
        for entry in self.entries:
            groups[entry.signature.type, entry.origin].append(entry)
        sample = [own[:: 1 + len(own) // _GRAMMAR_FROM] for own in groups.values()]
        latest = (e for e in self.entries[-REREAD:] if e.origin is Origin.TAUGHT)
        chosen = list(chain(latest, *sample))
        templates = _distinct(entry for entry in chosen if entry.origin is Origin.TEMPLATE)
        phrasings = _distinct(entry for entry in chosen if entry.origin is not Origin.TEMPLATE)
        return Grammar(templates, phrasings, self.lexicon)

    def is_true(self, phrases: Phrases, signature: Signature) -> bool:
        if signature.type not in self._asking_types and any("?" in p.words for p in phrases):
            return False  # "No dogs at Pip?" states nothing.
        if signature.type in self._only_asking_types and not is_question(joined(phrases)):
            return False  # "You like a pub" offers nothing.
        is_choice = len(signature.slots) == 1 < len(signature.facts)
        if is_choice and signature.facts[-1].kind is Kind.TEXT and "or" not in joined(phrases):
            return False
        says_no = self.lexicon.frames.get(signature.type) in (Frame.NEGATIVE, Frame.UNKNOWN) or any(
            fact.kind in (Kind.NO, Kind.NONE) for fact in signature.facts
        )
        opening = joined(phrases[:3])
        if opening[:2] == ("yes" if says_no else "no", ","):
            return False  # "Yes, it does not allow dogs."
        is_glad = not says_no and signature.type not in {*self._asking_types, *self.lexicon.frames}
        if is_glad and not english.REGRET.isdisjoint(opening):
            return False  # "Sorry, it allows dogs."
        try:
            reading = read(joined(phrases), signature, self.lexicon)
        except MeaningError:
            return False
        gist = self._gist(phrases, signature)
        is_of_type = any(known <= gist for known in self._gists[signature.type])
        return is_of_type and not reading.verbatim

    def sentences_for(self, signature: Signature) -> list[Entry]:
        return self._by_signature.get(signature, [])

    def templates_for(self, signature: Signature) -> Iterator[Pattern]:
        """The signature's templates, or else sentences composed for it."""
        own = [e.pattern for e in self.sentences_for(signature) if e.origin is Origin.TEMPLATE]
        return iter(dict.fromkeys(own)) if own else map(joined, self.composed(signature))

    def composed(self, signature: Signature) -> Iterator[Phrases]:
        """From templates if they suffice; otherwise from phrasings too."""
        from_templates = self.composed_from((Origin.TEMPLATE,), signature)
        if first := next(from_templates, None):
            return chain([first], from_templates)
        return self.composed_from(tuple(Origin), signature)

    def composed_from(self, origins: tuple[Origin, ...], signature: Signature) -> Iterator[Phrases]:
        if origins not in self._composers:
            sentences = _distinct(entry for entry in self.entries if entry.origin in origins)
            self._composers[origins] = Composer(sentences, self.lexicon, self.grammar)
        for proposals, is_verbatim in self._composers[origins].ways(signature):
            if found := list(islice(self._true_ones(proposals, signature, is_verbatim), _COMPOSED)):
                return iter(found)
        return iter(())

    def _true_ones(
        self, proposals: Iterable[Phrases], signature: Signature, is_verbatim: bool = False
    ) -> Iterator[Phrases]:
        for proposal in proposals:
            with suppress(MeaningError):
                yield cut(read(joined(proposal), signature, self.lexicon, template=is_verbatim))

    def require_known(self, act: Act) -> None:
        if act.type not in self._gists:
            types = ", ".join(sorted(self._gists))
            raise UserError(
                f"The project has no sentence for the act type `{act.type}`. It has: {types}."
            )
        for slot in act.slots:
            if slot.name not in self.lexicon.cues:
                raise UserError(
                    f"The project has no sentence with the slot `{slot.name}`. Add one."
                )

    def cannot_say(self, act: Act) -> UserError:
        """An error that names the slots which stand in the way."""
        said = {f for s in self._by_signature if s.type == act.type for f in s.facts}
        facts = [fact for fact in act.signature.facts if fact not in said]
        named = ", ".join(
            f"`{f.slot if f.kind is Kind.TEXT else f}`" for f in facts or act.signature.facts
        )
        what = f"`{act.type}` with {named}" if named else f"`{act.type}` with no slots"
        advice = "Add a template or a phrasing for it" + ", or mend a flagged one" * bool(
            self.flags
        )
        return UserError(f"The project has no way to say {what}. {advice}.")

    def _entry(self, sentence: Sentence) -> Entry:
        signature, pattern = _delexicalised(sentence.act, sentence.text)
        try:
            is_template = sentence.origin is Origin.TEMPLATE
            phrases = cut(read(pattern, signature, self.lexicon, template=is_template))
        except MeaningError:
            if not sentence.vouched:
                raise
            phrases = whole(pattern, signature, self.lexicon)
        return Entry(sentence.id, sentence.origin, signature, pattern, phrases)

    def _gist(self, phrases: Phrases, signature: Signature) -> frozenset[str]:
        """The words that tell an act's type, such as “cancelled”: those of no optional slot."""
        subject = self.lexicon.subjects.get(signature.type)
        optional = bool(subject) or self._is_varied[signature.type]
        own = (p for p in phrases if not optional or all(f.slot == subject for f in p.facts))
        words = (word.lower() for phrase in own for word in phrase.words)
        return frozenset(s for w in words if english.is_content(w) for s in english.stems(w))

    @cached_property
    def _asking_types(self) -> set[str]:
        """The act types that are usually put as questions, or that state no fact."""
        votes: Counter[str] = Counter()
        for signature, (entry, *_) in self._by_signature.items():
            is_open = (
                any(fact.kind is Kind.ASKED for fact in signature.facts) or not signature.facts
            )
            votes[signature.type] += 3 if is_open or is_question(entry.pattern) else -1
        return {kind for kind, tally in votes.items() if tally >= 0}

    @cached_property
    def _only_asking_types(self) -> set[str]:
        """The act types whose templates are all questions."""
        templates = (e for e in self.entries if e.origin is Origin.TEMPLATE)
        firsts = {
            e.signature: e.pattern for e in templates if e.signature.type in self._asking_types
        }
        stating = {s.type for s, pattern in firsts.items() if not is_question(pattern)}
        return {signature.type for signature in firsts if signature.facts} - stating

    @cached_property
    def _is_varied(self) -> dict[str, bool]:
        slots: defaultdict[str, set[frozenset[str]]] = defaultdict(set)
        for signature in self._by_signature:
            slots[signature.type].add(signature.slots)
        return {kind: len(found) > 1 for kind, found in slots.items()}

    @cached_property
    def _gists(self) -> dict[str, set[frozenset[str]]]:
        gists: defaultdict[str, set[frozenset[str]]] = defaultdict(set)
        for entry in self.entries:
            known = gists[entry.signature.type]
            if frozenset() not in known:
                known.add(self._gist(entry.phrases, entry.signature))
        return {kind: {frozenset()} if frozenset() in g else g for kind, g in gists.items()}

    @cached_property
    def _by_signature(self) -> dict[Signature, list[Entry]]:
        found: defaultdict[Signature, list[Entry]] = defaultdict(list)
        for entry in self.entries:
            found[entry.signature].append(entry)
        return dict(found)

    @cached_property
    def _composers(self) -> dict[tuple[Origin, ...], Composer]:
        return {}


@lru_cache(maxsize=1 << 15)
def _delexicalised(act: str, text: str) -> tuple[Signature, Pattern]:
    parsed = parse_act(act)
    return parsed.signature, pattern_of(text, parsed)


def _examples(sentences: Iterable[Sentence], known: dict[int, Entry]) -> Iterator[Example]:
    for sentence in sentences:
        with suppress(MeaningError):
            entry = known.get(sentence.id)
            signature, pattern = (
                entry[2:4] if entry else _delexicalised(sentence.act, sentence.text)
            )
            yield Example(signature, pattern, sentence.origin is Origin.TEMPLATE)


def _distinct(entries: Iterable[Entry]) -> list[tuple[Signature, Phrases]]:
    return list({(entry.signature, entry.phrases): None for entry in entries})


def _latest(sentences: Sequence[Sentence], limit: int) -> list[Sentence]:
    return [s for origin in Origin for s in [s for s in sentences if s.origin is origin][-limit:]]
