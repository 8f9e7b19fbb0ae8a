"""What the bandit is told of an act, before it asks for anything."""

from nlg_trainer.acts.act import Act
from nlg_trainer.acts.sentences import Status
from nlg_trainer.project.records import Context
from nlg_trainer.teaching.agenda import Agenda
from nlg_trainer.teaching.progress import Progress
from nlg_trainer.wording.generator import Utterance
from nlg_trainer.wording.phrasebook import Phrasebook

_LIKELY_APPROVAL = 0.85  # Of a suggestion in a voice that is well known.
_HALF_AS_LIKELY = 3  # With so many wordings to go by.
_PRIOR_VERDICTS = 4  # What that guess weighs.


def context_of(
    act: Act, said: Utterance, book: Phrasebook, agenda: Agenda, progress: Progress
) -> Context:
    confidence = float(said.status in (Status.TAUGHT, Status.APPROVED))
    if said.wording and said.status is Status.SUGGESTED:
        confidence = book.suggestions[act.signature].confidence
    voice, coverage = 0 if agenda.is_corpus else agenda.phrased, agenda.coverage(act.signature)
    guess = _PRIOR_VERDICTS * _LIKELY_APPROVAL * voice / (voice + _HALF_AS_LIKELY)
    approval = (sum(progress.verdicts) + guess) / (len(progress.verdicts) + _PRIOR_VERDICTS)
    return Context(
        confidence=confidence,
        coverage=coverage,
        words=len(said.text.split()),
        value_words=sum(len(slot.value.split()) for slot in act.slots),
        wer=progress.wer,
        voice=voice,
        rework=0.0 if coverage or agenda.is_corpus else 1 - approval,
    )
