"""Makes a sentence for a signature from one of the same act type that is about other slots."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from nlg_trainer.language.acts import Fact, Kind, Signature
from nlg_trainer.language.lexicon import Lexicon
from nlg_trainer.language.phrases import Phrase, Phrases
from nlg_trainer.language.shapes import PLURAL_VERB, VERB, shape
from nlg_trainer.language.surface import verb_for_plural

_TRIES = 30


class Analogies:
    """Its sentences are proposals: the caller puts them through the meaning check."""

    def __init__(self, sentences: Iterable[tuple[Signature, Phrases]], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._models: defaultdict[str, dict[Signature, Phrases]] = defaultdict(dict)
        self._phrases: defaultdict[Fact, Counter[Phrase]] = defaultdict(Counter)
        for signature, phrases in sentences:
            self._models[signature.type].setdefault(signature, phrases)
            for phrase in phrases:
                if len(phrase.facts) == 1 and not phrase.local:
                    self._phrases[phrase.facts[0]][phrase] += 1

    def propose(self, signature: Signature) -> Iterator[Phrases]:
        wanted, models = Counter(signature.facts), self._models.get(signature.type, {})
        alike = [other for other in models if len(other.facts) == wanted.total() and not other.head]
        for other in sorted(alike, key=lambda s: (Counter(s.facts) - wanted).total())[:_TRIES]:
            extra, missing, sentence = (
                Counter(other.facts) - wanted,
                wanted - Counter(other.facts),
                [],
            )
            for phrase in models[other]:
                if any(extra[fact] > 0 for fact in phrase.facts):
                    extra.subtract(phrase.facts)
                    swaps = (new for fact in +missing if (new := self._in_place_of(phrase, fact)))
                    phrase = next(swaps, phrase)
                    missing.subtract(phrase.facts)
                sentence.append(phrase)
            if not +missing:
                yield tuple(sentence)

    def _in_place_of(self, old: Phrase, fact: Fact) -> Phrase | None:
        if len(old.facts) > 1:
            return None
        if old.local:  # "… or don't you mind?" will do for any slot.
            is_alternative = old.facts[0].kind is fact.kind is Kind.DONTCARE
            return old._replace(facts=(fact,)) if is_alternative else None
        place = shape(old, self._lexicon)
        for new, _ in self._phrases.get(fact, Counter()).most_common(_TRIES):
            if (own := shape(new, self._lexicon)) == place:
                return new
            if (own, place) == (VERB, PLURAL_VERB):
                return new._replace(words=(verb_for_plural(new.words[0]), *new.words[1:]))
        return None
