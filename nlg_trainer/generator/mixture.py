"""What a model trains on: the phrasebook's sentences, and new ones made from them."""

import random
from collections.abc import Iterator, Sequence

from nlg_trainer.generator.vocabulary import DESIGNER_VOICE, TEMPLATE_VOICE, Sample
from nlg_trainer.language.acts import Act, Signature, Slot
from nlg_trainer.language.variations import Variations
from nlg_trainer.language.usage import Usage
from nlg_trainer.language.phrasebook import Entry, Origin, Phrasebook

import os
E=lambda k,d: type(d)(os.environ.get(k,d))
TEMPLATE_SHARE = E("TS",0.15)  # Of the training mix, once there are phrasings.
SHORTENED_WEIGHT = E("DW",0.8)  # Of all that is derived from a phrasing, against the phrasing itself.
SWAPPED_WEIGHT = E("SW",1.5)
MAX_DERIVED = 1000
MAX_COMPOSED = 300


def plain_samples(book: Phrasebook) -> list[Sample]:
    """The papers' way: every sentence once, and templates only where there is no human corpus."""
    has_corpus = any(entry.origin is Origin.CORPUS for entry in book.entries)
    entries = (e for e in book.entries if not (has_corpus and e.origin is Origin.TEMPLATE))
    return [Sample(entry.signature, entry.phrases) for entry in entries]


def mixed_samples(book: Phrasebook, wanted: Sequence[Signature], seed: int) -> list[Sample]:
    """Phrasings outweigh templates, and a voice symbol tells the two apart.

    `wanted` holds the signatures of the project's acts; those with no template get a composed one.
    """
    rng = random.Random(seed)
    templates = dict.fromkeys((e.signature, e.phrases) for e in book.entries if e.origin is Origin.TEMPLATE)
    bare = [signature for signature in wanted if not book.sentences_for(signature)]
    composer = book.composer(Origin.TEMPLATE) if bare else None
    for signature in rng.sample(bare, min(len(bare), MAX_COMPOSED)):
        assert composer
        templates |= dict.fromkeys((signature, p) for p in book.composed(signature, composer))
    phrasings = [entry for entry in book.entries if entry.origin is not Origin.TEMPLATE]
    has_corpus = any(entry.origin is Origin.CORPUS for entry in phrasings)
    # Beside a corpus, the designer's few phrasings would otherwise go unheard.
    taught = sum(entry.origin is Origin.TAUGHT for entry in phrasings)
    boost = min(20.0, 0.25 * len(phrasings) / taught) if has_corpus and taught else 1.0
    weights = {Origin.CORPUS: 1.0, Origin.TAUGHT: max(boost, 1.0)}
    usage = Usage(book.entries)
    typical = {e.id: usage.typicality(e) ** E("TY",2.0) for e in phrasings}
    samples = [Sample(e.signature, e.phrases, DESIGNER_VOICE, weights[e.origin] * typical[e.id]) for e in phrasings]
    if 0 < len(phrasings) <= MAX_DERIVED:
        variations = Variations(book, rng)
        for entry in phrasings:
            for derived, weight in (
                (variations.shortened(entry), SHORTENED_WEIGHT),
                (variations.swapped(entry, max(1, min(24, MAX_DERIVED // len(phrasings)))), SWAPPED_WEIGHT * (25 / max(len(phrasings), 25)) ** E("SD",0.5)),
            ):
                samples += [Sample(*pair, DESIGNER_VOICE, typical[entry.id] * weight / len(derived)) for pair in derived]
    total = sum(sample.weight for sample in samples)
    share = TEMPLATE_SHARE if len(phrasings) < 1000 else TEMPLATE_SHARE / 4
    each = total * share / (1 - share) / max(len(templates), 1) if total else 1.0
    return samples + [Sample(*pair, TEMPLATE_VOICE, each) for pair in templates]
