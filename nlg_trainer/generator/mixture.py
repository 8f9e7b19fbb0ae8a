"""What a model trains on: the phrasebook's sentences, and new ones made from them."""

import math
import random
from collections.abc import Iterator, Sequence
from itertools import islice

from nlg_trainer.generator.vocabulary import DESIGNER_VOICE, TEMPLATE_VOICE, Sample
from nlg_trainer.language.acts import Signature
from nlg_trainer.language.phrasebook import Entry, Origin, Phrasebook
from nlg_trainer.language.usage import Usage
from nlg_trainer.language.variations import Variations

FEW = 1000  # Phrasings. With more, there is no need to stretch them.
TEMPLATE_SHARE, TEMPLATE_SHARE_WITH_MANY = 0.08, 0.04
# The weight of all that is derived from a phrasing, against the phrasing itself.
SHORTENED_WEIGHT, SWAPPED_WEIGHT = 0.8, 1.5
COMPOSED_WEIGHT = 0.15  # Against all of those together.
MAX_SWAPS = 24
# Samples of the rest keep a fine-tune's time from growing with the project.
MAX_TEMPLATES, MAX_COMPOSED, MAX_PHRASINGS_IN_A_FINE_TUNE = 2000, 200, 10_000


def plain_samples(book: Phrasebook) -> list[Sample]:
    """The papers' way: every sentence once, and templates only where there is no human corpus."""
    has_corpus = any(entry.origin is Origin.CORPUS for entry in book.entries)
    entries = (e for e in book.entries if not (has_corpus and e.origin is Origin.TEMPLATE))
    return [Sample(entry.signature, entry.phrases) for entry in entries]


def mixed_samples(
    book: Phrasebook, wanted: Sequence[Signature], seed: int, *, briefly: bool = False
) -> list[Sample]:
    """Phrasings outweigh templates, and a voice symbol tells the two apart.

    `wanted` holds the signatures of the project's acts; those with no sentence get a composed one.
    """
    rng = random.Random(seed)
    phrasings = [entry for entry in book.entries if entry.origin is not Origin.TEMPLATE]
    phrasings = phrasings[-MAX_PHRASINGS_IN_A_FINE_TUNE:] if briefly else phrasings
    is_few = len(phrasings) <= FEW
    samples = list(
        _stretched(phrasings, book, rng) if is_few and phrasings else _weighted(phrasings)
    )
    if is_few and phrasings:
        samples += _composed(book, wanted, rng, COMPOSED_WEIGHT * sum(s.weight for s in samples))
    templates = _templates(book, wanted, rng)
    share, total = (
        TEMPLATE_SHARE if is_few else TEMPLATE_SHARE_WITH_MANY,
        sum(s.weight for s in samples),
    )
    each = total * share / (1 - share) / max(len(templates), 1) or 1.0
    return samples + [template._replace(weight=each) for template in templates]


def _weighted(phrasings: list[Entry]) -> Iterator[Sample]:
    """Beside a corpus, the designer's own few phrasings would go unheard without more weight."""
    taught = sum(entry.origin is Origin.TAUGHT for entry in phrasings)
    boost = min(max(0.25 * len(phrasings) / max(taught, 1), 1.0), 20.0)
    for entry in phrasings:
        yield Sample(
            entry.signature,
            entry.phrases,
            DESIGNER_VOICE,
            boost if entry.origin is Origin.TAUGHT else 1.0,
        )


def _stretched(phrasings: list[Entry], book: Phrasebook, rng: random.Random) -> Iterator[Sample]:
    """Each phrasing, weighted by how typical it is, with its variations for other acts."""
    variations = Variations(book, rng)
    swaps = min(MAX_SWAPS, FEW // len(phrasings))
    swapped_weight = SWAPPED_WEIGHT * min(1.0, math.sqrt(25 / len(phrasings)))
    typicalities = Usage(book).typicalities([entry.phrases for entry in phrasings])
    for entry, sample, typicality in zip(
        phrasings, _weighted(phrasings), typicalities, strict=True
    ):
        weight = sample.weight * typicality
        yield sample._replace(weight=weight)
        shortened, swapped = variations.shortened(entry), variations.swapped(entry, swaps)
        for derived, share in ((shortened, SHORTENED_WEIGHT), (swapped, swapped_weight)):
            yield from (
                Sample(*pair, DESIGNER_VOICE, weight * share / len(derived)) for pair in derived
            )


def _composed(
    book: Phrasebook, wanted: Sequence[Signature], rng: random.Random, weight: float
) -> list[Sample]:
    """Sentences put together from the designer's phrasings alone, for acts not yet taught."""
    untaught = [
        s
        for s in wanted
        if len(s.facts) > 1 and all(e.origin is Origin.TEMPLATE for e in book.sentences_for(s))
    ]
    pairs = [
        (signature, phrases)
        for signature in rng.sample(untaught, min(len(untaught), MAX_COMPOSED // 2))
        for phrases in islice(book.composed_from((Origin.CORPUS, Origin.TAUGHT), signature), 2)
        if book.accepts(phrases, signature)
    ]
    return [Sample(*pair, DESIGNER_VOICE, weight / max(len(pairs), 20)) for pair in pairs]


def _templates(book: Phrasebook, wanted: Sequence[Signature], rng: random.Random) -> list[Sample]:
    pairs = list(
        {(e.signature, e.phrases): None for e in book.entries if e.origin is Origin.TEMPLATE}
    )
    if len(pairs) > MAX_TEMPLATES:  # Keep a use of every phrase in every act type, then any others.
        rng.shuffle(pairs)
        uses = {
            (signature.type, p): (signature, phrases)
            for signature, phrases in pairs
            for p in phrases
        }
        pairs = list(dict.fromkeys([*uses.values(), *pairs[:MAX_TEMPLATES]]))
    awkward = [i for i, pair in enumerate(pairs) if not book.grammar.accepts(*pair[::-1])]
    for i in rng.sample(awkward, min(len(awkward), MAX_COMPOSED)):
        signature, phrases = pairs[i]
        pairs[i] = signature, next(book.mended(phrases, signature), phrases)
    bare = [signature for signature in wanted if not book.sentences_for(signature)]
    for signature in rng.sample(bare, min(len(bare), MAX_COMPOSED)):
        pairs += [(signature, phrases) for phrases in book.composed(signature)]
    return [Sample(*pair, TEMPLATE_VOICE) for pair in pairs]
