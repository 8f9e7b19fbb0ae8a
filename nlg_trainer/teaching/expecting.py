"""What dictation can expect of a take, from the project."""

import re
from collections.abc import Sequence
from itertools import islice

from nlg_trainer.acts.act import Act
from nlg_trainer.acts.sentences import Origin, Status
from nlg_trainer.acts.wordings import LINK, fixed_text
from nlg_trainer.speech.transcript import Expected
from nlg_trainer.wording.phrasebook import Phrasebook

_SENTENCES_READ = 300  # The latest.
_WORD = re.compile(r"(?<![\w'’])[^\W\d_][^\W_]{2,}")


def expected(act: Act, book: Phrasebook, guesses: Sequence[str] = ()) -> Expected:
    """The words are the designer's own, and their bot's. One that starts a sentence is no name."""
    own = (s for s in reversed(book.sentences.values()) if s.origin is not Origin.CORPUS)
    written = (s for s in own if book.status(s) in (Status.TAUGHT, Status.TEMPLATE))
    words: dict[str, str] = {}
    for sentence in reversed([*islice(written, _SENTENCES_READ)]):
        text = LINK.sub("|", fixed_text(sentence.wording))
        for found in _WORD.finditer(text):
            word, is_inside = found[0], re.search(r"[\w|] ?[,;]? +$", text[: found.start()])
            if is_inside or not word.istitle():
                words[word.lower()] = word
            else:
                words.setdefault(word.lower(), word.lower())
    known = {slot.name: book.values.get(slot.name, ()) for slot in act.slots}
    return Expected(act, known, list(words.values()), guesses)
