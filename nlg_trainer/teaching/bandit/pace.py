"""How many seconds each request really costs this designer."""

from nlg_trainer.project.records import Answer, Request, Turn
from nlg_trainer.teaching.bandit.loss import MAX_WORDS

READING_S = 4.0  # For the act and its utterance.
SPOKEN_WORD_S, TYPED_WORD_S = 0.6, 1.5  # Until the designer's own are known.
MAX_S = READING_S + MAX_WORDS * TYPED_WORD_S
UNWELCOME_S = 15.0  # Counted against a request that is answered the other way.
_PRIOR_S, _PRIOR_TURNS, _MEMORY = 15.0, 0.5, 0.9
_WAYS = (Request.DICTATE, Request.TYPE)


class Pace:
    """Each way's speed, with retakes and corrections, and how often a request for it is refused."""

    def __init__(self, *, is_quick_typist: bool) -> None:
        typed = TYPED_WORD_S / 2 if is_quick_typist else TYPED_WORD_S
        self._word_s = {Request.DICTATE: SPOKEN_WORD_S, Request.TYPE: typed}
        self._taken_s, self._expected_s, self._asked, self._refused = (
            dict.fromkeys(_WAYS, 0.0) for _ in range(4)
        )

    def seconds(self, request: Request, words: int) -> float:
        (other,) = (way for way in _WAYS if way is not request)
        refusal = self._refused[request] / (self._asked[request] + _PRIOR_TURNS)
        refused = self._answering(other, words) + UNWELCOME_S
        return (1 - refusal) * self._answering(request, words) + refusal * refused

    def note(self, turn: Turn, request: Request) -> None:
        if turn.answer not in (Answer.DICTATED, Answer.CORRECTED, Answer.TYPED):
            return
        way = Request.TYPE if turn.answer is Answer.TYPED else Request.DICTATE
        if turn.seconds:
            expected = self._guess(way, turn.prompt.context.words)
            self._taken_s[way] = _MEMORY * self._taken_s[way] + turn.seconds
            self._expected_s[way] = _MEMORY * self._expected_s[way] + expected
        for one in {way, request} & {*_WAYS}:  # A way that is chosen unasked is welcome.
            self._asked[one] = _MEMORY * self._asked[one] + 1
            self._refused[one] = _MEMORY * self._refused[one] + (one is not way)

    def _answering(self, way: Request, words: int) -> float:
        slowness = (self._taken_s[way] + _PRIOR_S) / (self._expected_s[way] + _PRIOR_S)
        return slowness * self._guess(way, words)

    def _guess(self, way: Request, words: int) -> float:
        return READING_S + words * self._word_s[way]
