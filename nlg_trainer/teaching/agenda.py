"""Chooses the next act by what it would teach."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from nlg_trainer.acts.act import Act, Fact, parse_act
from nlg_trainer.acts.samples import real_values
from nlg_trainer.acts.sentences import Origin
from nlg_trainer.acts.wordings import fixed_text
from nlg_trainer.checks.literal import is_speakable
from nlg_trainer.project.project import Project
from nlg_trainer.project.records import Answer, Turn
from nlg_trainer.teaching.coverage import Coverage
from nlg_trainer.wording.phrasebook import Phrasebook


class Agenda:
    """Common signatures come first, and those with facts that nobody has phrased yet.

    A signature's priority falls each time it is covered, so in the long run turns are shared out by
    how often signatures occur. No act comes up twice while another has not come up at all. Acts
    with short values come first, as they teach the same for less to say, type or mishear.

    A bot's responses have no frequencies, so their priority is what they would show of the voice.
    """

    def __init__(self, project: Project, book: Phrasebook, turns: Sequence[Turn]) -> None:
        self._project, self.is_corpus = project, project.is_corpus
        clashes = [
            _clash(parse_act(t.prompt.act), book) for t in turns if t.answer is Answer.IMPOSSIBLE
        ]
        pool = [
            (act, frequency)
            for act, frequency in project.signatures()
            if book.has_template(act.signature) or not any(c and c <= {*act.facts} for c in clashes)
        ]
        self.examples = [act for act, _ in pool]  # One of each signature.
        self.signatures = [act.signature for act in self.examples]
        self._rows = {signature: i for i, signature in enumerate(self.signatures)}
        self._weights = np.array([frequency for _, frequency in pool], dtype=float) ** 0.75
        columns: dict[object, int] = {}
        parts = [
            [columns.setdefault(p, len(columns)) for p in (s.type, *s.facts)] for s in self.examples
        ]
        self._parts = np.zeros((len(pool), len(columns)), dtype=np.float32)  # Types and facts.
        for row, own in enumerate(parts):
            self._parts[row, own] = 1
        templates = (book.shipping(signature, Origin.TEMPLATE) for signature in self.signatures)
        originals = [own[0].wording if own else "" for own in templates]
        self._coverage = None if self.is_corpus else Coverage(originals)
        self._is_awkward = np.array(
            [_is_awkward(*pair) for pair in zip(self.examples, originals, strict=True)]
        )
        taught = [len(book.shipping(signature, Origin.TAUGHT)) for signature in self.signatures]
        self._taught = np.array(taught, dtype=np.float32)
        self._passed = np.zeros(len(pool))
        self._shown: Counter[str] = Counter()
        self._rounds = np.zeros(len(pool))  # How often each signature has run out of new acts.
        for turn in turns:
            self._note_shown(turn)

    @property
    def phrased(self) -> int:
        """How many signatures have a wording of the designer's."""
        return int(np.count_nonzero(self._taught))

    def coverage(self, signature: str) -> int:
        return int(self._taught[self._rows[signature]]) if signature in self._rows else 0

    def note(self, turn: Turn) -> None:
        self._note_shown(turn)
        row = self._rows.get(parse_act(turn.prompt.act).signature)
        if row is not None and turn.sentence and not turn.flag:
            self._taught[row] += 1

    def _note_shown(self, turn: Turn) -> None:
        self._shown[turn.prompt.act] += 1
        if turn.sentence is None:
            row = self._rows.get(parse_act(turn.prompt.act).signature)
            self._passed[[] if row is None else row] += 1

    def upcoming(self, count: int) -> list[Act]:
        return [self.examples[row] for row in self._order()[:count]]

    def acts(self, rng: random.Random) -> Iterator[Act]:
        """The acts most worth asking about, best first: one for each signature."""
        while self.signatures:
            for row in self._order():
                texts = self._project.acts_with(self.signatures[row])
                least = min(self._shown[text] for text in texts)
                if least > self._rounds[row]:
                    self._rounds[row] = least
                    break  # It now waits behind the signatures that still have new acts.
                fresh = [text for text in texts if self._shown[text] == least]
                rng.shuffle(fresh)
                yield parse_act(min(fresh, key=lambda text: text.count(" ")))
            else:
                return

    def _order(self) -> list[int]:
        if self._coverage:
            priority = self._coverage.gains(self._taught > 0)
            keys = [-priority, self._is_awkward, self._passed, self._taught]
        else:
            novelty = self._parts @ (1 / (1 + self._taught @ self._parts)) / self._parts.sum(1)
            keys = [-self._weights * (0.5 + novelty) / (1 + 2 * (self._taught + self._passed))]
        order: list[int] = np.lexsort((*keys, self._rounds)).tolist()
        return order


def _is_awkward(act: Act, original: str) -> bool:
    """To say aloud: it has a link or markup, or a value such as “Sample Status”."""
    return not is_speakable(fixed_text(original)) or real_values(act) != act.values


def _clash(act: Act, book: Phrasebook) -> set[Fact]:
    """The facts of an impossible act, less those that all its templates share, such as a name."""
    plain = book.plain(act)
    parts = [{*parse_act(template.act).facts} for template in plain.templates] if plain else []
    shared = set.intersection(*parts) if len(parts) > 1 else set()
    return ({*act.facts} - shared) or {*act.facts}
