"""Whether a run of phrases is plain English."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from functools import cache
from typing import NamedTuple

from nlg_trainer.language import english
from nlg_trainer.language.acts import Kind, Signature
from nlg_trainer.language.grammar.automaton import Automaton, State, Word
from nlg_trainer.language.grammar.reach import PEOPLE, Reach, Traits
from nlg_trainer.language.grammar.remarks import Remarks
from nlg_trainer.language.grammar.rules import RULES
from nlg_trainer.language.grammar.word_classes import WordClasses, spelt_out
from nlg_trainer.language.lexicon import Lexicon
from nlg_trainer.language.phrases import Phrase, Phrases

_THINGS = frozenset({"it", "they", "that", "which", "this"})
_MAX_STATES = 100_000  # Then the next grammar starts afresh, so that memory stays bounded.
_REMEMBERED = 1 << 14
_STOP = (Phrase((".",)),)


Sentences = Sequence[tuple[Signature, Phrases]]


class Subject(IntEnum):
    NONE = auto()
    PERSON = auto()
    THING = auto()


_OF_A_THING = frozenset({Subject.THING})


class Place(NamedTuple):
    """How far a text has been read."""

    state: State
    restricts: bool  # Whether the act counts or denies, so that all its facts share one clause.
    is_plural: bool  # Whether it speaks of a number of things.
    has_name: bool = False  # Whether “it” has something to refer to.
    subject: Subject = Subject.NONE  # Of the next verb.
    reach: Reach = Reach()


class Grammar:
    def __init__(self, templates: Sentences, phrasings: Sentences, lexicon: Lexicon) -> None:
        """The sentences show how the project uses its words."""
        sentences = [*templates, *phrasings]
        if len(_shared_automaton()) > _MAX_STATES:
            _shared_automaton.cache_clear()
        self._lexicon, self._automaton = lexicon, _shared_automaton()
        self._remarks = Remarks(sentences)
        self._classes = WordClasses((tuple(_words_of(p)) for _, p in sentences), lexicon)
        self._words: dict[tuple[str, bool, bool, bool, bool], Word] = {}
        self._steps: dict[tuple[Place, Phrase], Place | None] = {}
        self._traits: dict[Phrase, Traits] = {}
        # The subjects that each predicate has had: “won't find showers” is not said of a place.
        self._subjects: defaultdict[Phrase, set[Subject]] = defaultdict(set)
        for _, phrases in sentences:
            subject = Subject.NONE
            for phrase in phrases:
                self._subjects[phrase].add(subject)
                for text in self._traits_of(phrase).words:
                    subject = _next_subject(subject, text, self._word(text))
        # A value with no word of its own (“a large laptop”, of its drive) may have been a slip.
        uses = Counter(phrase for _, phrases in sentences for phrase in phrases)
        once = {phrase for _, phrases in phrasings for phrase in phrases if uses[phrase] == 1}
        self._unexplained = {phrase for phrase in once if _is_a_bare_value(phrase, lexicon)}

    def accepts(self, phrases: Phrases, signature: Signature) -> bool:
        start, core = self.start(signature), self._remarks.trimmed(phrases, signature)
        if phrases[-1].words[-1] in (",", ":"):
            return False
        if not (core and signature.facts):  # Where nothing is stated, there is only idiom.
            return not core
        is_plain = any(self.read(start, text) for text in (core + _STOP, phrases))
        may_repeat = signature.head or len(signature.slots) < len(signature.facts)
        return is_plain and bool(may_repeat or not _is_careless(phrases))

    def start(self, signature: Signature) -> Place:
        is_plural = self._lexicon.subjects.get(signature.type) in self._lexicon.counting
        restricts = is_plural or signature.type in self._lexicon.frames
        return Place(
            self._automaton.expecting("Single" if restricts else "Sentence"), restricts, is_plural
        )

    def after_head(self, head: Phrases, signature: Signature) -> Place | None:
        """Where a sentence's first words lead."""
        start = self.start(signature)
        return self.read(start, head) or self.read(start, self._remarks.opened(head, signature))

    def after_idiom(self, head: Phrases, signature: Signature) -> Place | None:
        """Where first words lead that the rules don't cover, if they are a whole statement."""
        if self.after_head(head, signature):
            return None
        start = self.start(signature)
        classes = {c for word in spelt_out(tuple(_words_of(head))) for c in self._classes.of(word)}
        if "NAME" in classes and not start.restricts:
            return start._replace(state=self._automaton.expecting(), has_name=True)
        if not start.restricts and classes.isdisjoint(("KIND", "KINDS")):
            return None  # There is nothing for more to be said of.
        is_plural = start.is_plural or "KINDS" in classes
        return start._replace(
            state=self._automaton.expecting("After_p" if is_plural else "After_s", "Aside?")
        )

    def read(self, place: Place | None, phrases: Phrases) -> Place | None:
        """Where the phrases lead; None if no text goes on like that."""
        if len(self._steps) > _REMEMBERED:
            self._steps = {}
        steps = self._steps
        for phrase in phrases:
            if not place:
                break
            if (key := (place, phrase)) not in steps:
                steps[key] = self._after(place, phrase)
            place = steps[key]
        return place

    def _after(self, place: Place, phrase: Phrase) -> Place | None:
        own = self._traits_of(phrase)
        reach = place.reach.after(phrase, own, is_plural=place.is_plural)
        has_its_subject = place.subject in self._subjects.get(phrase, _OF_A_THING)
        if not reach or phrase in self._unexplained or (own.is_predicate and not has_its_subject):
            return None
        after: Place | None = place._replace(reach=reach)
        for text in own.words:
            after = after and self._after_word(after, text, own)
        return after

    def _after_word(self, place: Place, text: str, phrase: Traits) -> Place | None:
        state, restricts, is_plural, has_name, subject, reach = place
        refers = has_name and not restricts
        if text in english.FULL_STOPS:  # Only a name lets a text go on to another sentence.
            following = self._automaton.expecting(*["Sentence"] * refers)
            return Place(following, restricts, is_plural, has_name) if state.can_end else None
        word = self._word(text, refers, is_plural, len(phrase.words) > 1, phrase.is_predicate)
        if not (stepped := self._automaton.step(state, word)):
            return None
        has_name, subject = has_name or "NAME" in word, _next_subject(subject, text, word)
        return Place(stepped, restricts, is_plural, has_name, subject, reach)

    def _traits_of(self, phrase: Phrase) -> Traits:
        if phrase not in self._traits:
            words = spelt_out(phrase.words)
            classes = self._classes.of(words[0])
            self._traits[phrase] = Traits.of(phrase, words, classes, self._lexicon)
        return self._traits[phrase]

    def _word(
        self,
        text: str,
        has_name: bool = False,
        is_plural: bool = False,
        is_within: bool = False,  # It is part of a longer phrase, so a person put it there.
        is_predicate: bool = False,  # That phrase says something of the thing itself.
    ) -> Word:
        if word := self._words.get(key := (text, has_name, is_plural, is_within, is_predicate)):
            return word
        own = self._classes.of(text)
        situated = {
            "IT": text == "it" and has_name,
            "ONE": text == "it" and not is_plural,
            "THEY": text == "they" and (has_name or is_plural),
            "THAT": text in ("that", "which") and is_within,
            "AND": text == "and" and is_within,
            "IS_s": text in ("is", "was") and not is_predicate,
            "IS_p": text in ("are", "were") and not is_predicate,
            "OWN_p": "VERB" in own and not is_predicate,
            "OWN_s": "VERBS" in own and not is_predicate,
        }
        classes = own | {name for name, fits in situated.items() if fits}
        self._words[key] = frozenset(classes | ({text} & self._automaton.terminals))
        return self._words[key]


@cache
def _shared_automaton() -> Automaton:
    return Automaton(RULES)


def _next_subject(subject: Subject, text: str, word: Word) -> Subject:
    if text in PEOPLE:
        return Subject.PERSON
    if text in english.FULL_STOPS:
        return Subject.NONE
    is_named = subject is Subject.NONE and not word.isdisjoint(("NAME", "KIND", "KINDS"))
    return Subject.THING if is_named or text in _THINGS else subject


def _is_a_bare_value(phrase: Phrase, lexicon: Lexicon) -> bool:
    central = {*lexicon.subjects.values(), *lexicon.generic}
    return len(phrase.words) == 1 and any(
        fact.kind is Kind.TEXT and fact.slot not in central for fact in phrase.facts
    )


def _words_of(phrases: Phrases) -> Iterator[str]:
    return (word for phrase in phrases for word in phrase.words)


def _is_careless(phrases: Phrases) -> bool:
    """It repeats itself, or goes from “it” to “their”."""
    loose = [word for p in phrases if not p.facts and english.is_content(word := p.words[0])]
    words = list(_words_of(phrases))
    if re.search(r"\bit [^.]* their\b", " ".join(words)):
        return True
    runs = [tuple(words[i : i + 5]) for i in range(len(words) - 4)]
    return len(loose) > len(set(loose)) or len(runs) > len(set(runs))
