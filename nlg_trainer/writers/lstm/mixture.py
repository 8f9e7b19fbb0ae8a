"""What a network trains on, and how much each sentence counts."""

from collections.abc import Iterable

from nlg_trainer.acts.act import parse_act
from nlg_trainer.acts.sentences import Origin, Sentence, Status
from nlg_trainer.acts.wordings import tokens
from nlg_trainer.wording.phrasebook import Phrasebook
from nlg_trainer.writers.lstm.vocabulary import DESIGNER_VOICE, TEMPLATE_VOICE, Sample

TEMPLATES_WORTH = 100  # All of them together count for so many phrasings.
MAX_BOOST = 20.0


def samples_of(sentences: Iterable[Sentence]) -> list[Sample]:
    return [Sample(parse_act(s.act), tokens(s.wording)) for s in sentences]


def paper_samples(book: Phrasebook) -> list[Sample]:
    """Every sentence once, true or not; templates only where there is no human corpus."""
    sentences = [s for s in book.sentences.values() if book.status(s) is not Status.REJECTED]
    has_corpus = any(sentence.origin is Origin.CORPUS for sentence in sentences)
    return samples_of(s for s in sentences if not (has_corpus and s.origin is Origin.TEMPLATE))


def mixed_samples(book: Phrasebook) -> list[Sample]:
    """Templates teach every act. A voice symbol tells them from the sentences of people."""
    phrasings = list(filter(book.is_example, book.sentences.values()))
    taught = sum(sentence.origin is Origin.TAUGHT for sentence in phrasings)
    # Beside a corpus, the designer's own few phrasings would go unheard without more weight.
    boost = min(max(0.25 * len(phrasings) / max(taught, 1), 1.0), MAX_BOOST)
    templates = {
        (s.signature, s.wording): s
        for s in book.sentences.values()
        if book.status(s) is Status.TEMPLATE
    }
    each = min(TEMPLATES_WORTH / max(len(templates), 1), 1.0)
    return [
        sample._replace(voice=DESIGNER_VOICE, weight=boost if s.origin is Origin.TAUGHT else 1.0)
        for s, sample in zip(phrasings, samples_of(phrasings), strict=True)
    ] + [s._replace(voice=TEMPLATE_VOICE, weight=each) for s in samples_of(templates.values())]
