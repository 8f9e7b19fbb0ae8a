"""A simulated designer, who answers with a corpus's human sentences."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence

from nlg_trainer.acts.act import Act, parse_act
from nlg_trainer.formats.rnnlg import detokenised
from nlg_trainer.metrics.wer import WordErrors
from nlg_trainer.project.records import Draft, Request
from nlg_trainer.research.corpus import Item

Hearing = Callable[[str, Act], str]  # What recognition makes of a sentence.


class Mishearing:
    """Substitutes, deletes and inserts words at a set rate."""

    def __init__(self, wer: float, sentences: Sequence[str], seed: int) -> None:
        self._wer, self._rng = wer, random.Random(seed)
        self._words = sorted({w for text in sentences for w in text.split() if w.isalpha()})

    def __call__(self, text: str, act: Act) -> str:
        heard = []
        for word in text.split():
            error = self._rng.choice("sdi") if self._rng.random() < self._wer else ""
            other = self._rng.choice([w for w in self._rng.sample(self._words, 2) if w != word])
            heard += {"": [word], "s": [other], "d": [], "i": [word, other]}[error]
        return " ".join(heard)


class Designer:
    """Does as asked, and never corrects a transcript, as in the paper."""

    def __init__(self, items: Sequence[Item], hearing: Hearing, seed: int) -> None:
        self._hearing, self._rng = hearing, random.Random(seed)
        self._sentences: defaultdict[Act, list[str]] = defaultdict(list)
        for item in items:
            act = parse_act(item.act)
            self._sentences[act] += [detokenised(item.text, act)] if item.text else []
        self.errors = WordErrors()  # Between what was said and what was heard, by jiwer.

    def answer(self, act: Act, request: Request | None) -> Draft:
        text = self._rng.choice(self._sentences[act])
        if request is not Request.DICTATE:
            return Draft(text)
        heard = self._hearing(text, act)
        self.errors = self.errors.plus(WordErrors.between(text, heard))
        return Draft(heard, heard, takes=1)
