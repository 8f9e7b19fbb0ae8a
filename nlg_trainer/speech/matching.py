"""Finds where a transcript says a value, or a word of the designer's, in another spelling.

An exact phonetic match is respelt. A near one is, only if Whisper scores it almost as high as its
own transcript.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple, Protocol

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from nlg_trainer.speech.spoken import digits, sound_key

# The log likelihood ratio, in nats, by which its best rival may beat a spelling.
MAX_RATIO, MAX_RATIO_FOR_WORDS, MAX_RATIO_FOR_DIGITS, MAX_RATIO_UNPROMPTED = 7.0, 6.0, 2.5, 2.0
_MOST_FROM_A_PROMPT = 3.5  # Nats by which the prompted scores have been seen to raise the ratio.
_MOST_FOR_RARITY = 5.0  # Nats that a name may lose for being unknown to Whisper.
SOMEWHAT_ALIKE, ALIKE, VERY_ALIKE = 50, 70, 80  # In percent, between sound keys.
_SENTENCE_END = re.compile(r"[a-z]{2}[.?!] ")
_WORD = re.compile(
    r"(?:(?<![\w.])[-−])?[£$€¥]?\w+(?:(?:[.,:](?=\d)|['’](?!s\b))\w+)*(?:\.m\b)?%?|&|['’]s\b"
)

Span = tuple[int, int]


class Repair(NamedTuple):
    start: int
    end: int
    value: str


class Wanted(NamedTuple):
    others: Sequence[str] = ()  # The slot's other values. It is never put in over one.
    is_value: bool = True  # Otherwise it is a word, which the take need not have.


class Rescorer(Protocol):
    """Whisper, on the audio of the transcript."""

    def hear(self, prompt: str) -> str: ...

    def score(self, prompt: str, texts: Sequence[str]) -> list[float]:
        """The log probability of each, less a constant."""


def same_sounding(text: str, values: Iterable[str], taken: Sequence[Repair] = ()) -> list[Repair]:
    """For each value, a free place that sounds exactly like it. Longer ones choose first."""
    found = list(taken)
    for value in sorted(values, key=len, reverse=True):

        def rank(run: Span, value: str = value) -> tuple[int, ...]:
            """As it is written; else not the first word, as in “One moment”; and all of it."""
            heard = text[slice(*run)]
            return heard != value, heard.lower() != value.lower(), not run[0], run[0], -run[1]

        runs = (
            run
            for run in _candidate_spans(text, value, found)
            if _is_same(text[slice(*run)], value)
        )
        if place := min(runs, key=rank, default=None):
            found.append(Repair(*_with_signs(text, place, value), value))
    return found[len(taken) :]


def alike_sounding(
    text: str, wanted: Mapping[str, Wanted], taken: Sequence[Repair], rescorer: Rescorer
) -> list[Repair]:
    """Whisper listens again with these as its prompt, which can make it hear what is not there.

    So nothing of that transcript is used. It only says where to look, and how hard.
    """
    found, prompted = list(taken), rescorer.hear(" ".join(wanted) + ".")
    hints = {hint.value: hint for hint in same_sounding(prompted, wanted)}
    for value in sorted(wanted, key=len, reverse=True):
        (others, is_value), key, hint = wanted[value], sound_key(value), hints.get(value)
        place = (
            _place(text, prompted, hint, found) if hint else _best_fuzzy_span(text, value, found)
        )
        heard = sound_key(text[slice(*place)]) if place else ""
        is_other = heard != key and heard in map(sound_key, others)
        if not place or is_other or ("−" in heard) != ("−" in key):
            continue
        repair = Repair(*_with_signs(text, place, value), value)
        allowed = (MAX_RATIO if is_value else MAX_RATIO_FOR_WORDS) if hint else MAX_RATIO_UNPROMPTED
        if digits(heard) != digits(key):
            allowed = MAX_RATIO_FOR_DIGITS if hint else 0
        if allowed and _log_likelihood_ratio(text, repair, rescorer, allowed) <= allowed:
            found.append(repair)
    return found[len(taken) :]


def words_like(
    text: str, words: Sequence[str], taken: Sequence[Repair], odd: Iterable[str]
) -> list[str]:
    """Those that the text lacks, and has something like. Its `odd` words may be inventions."""
    keys = {word: sound_key(word) for word in words}
    runs = {text[slice(*run)].lower() for run in _candidate_spans(text, "", taken)} - {
        *map(str.lower, words)
    }
    heard = [re.sub(r"\W", "", run) for run in runs]
    odd = runs & {word.lower() for word in odd}
    said = {word.lower() for word in _WORD.findall(text)}

    def has_like(key: str) -> bool:
        alike = process.extractOne(key, heard, scorer=fuzz.ratio, score_cutoff=ALIKE)
        own = (word for word in odd if word[0] == key[:1])
        return bool(alike or any(fuzz.ratio(key, word) >= SOMEWHAT_ALIKE for word in own))

    return [word for word, key in keys.items() if word.lower() not in said and has_like(key)]


def repaired(text: str, changes: Sequence[Repair]) -> str:
    for start, end, value in sorted(changes, reverse=True):
        text = text[:start] + value + text[end:]
    return text


def _is_same(heard: str, value: str) -> bool:
    """Not if the marks between its parts could mean something: 1/2 is not 12, nor “2nd” 2."""
    key = sound_key(value)
    if sound_key(heard) != key:
        return False
    is_split = len(digits(key)) < 7 and re.search(r"\d(?:[/:.]|, )\d", heard)
    is_no_count = value.isdigit() and re.search(r"(?i)(?:st|nd|rd|th|^oh)$", heard)
    is_two_sentences = _SENTENCE_END.search(heard) and not _SENTENCE_END.search(value)
    return not ((is_split and not re.search(r"\d\D+\d", value)) or is_no_count or is_two_sentences)


def _with_signs(text: str, place: Span, value: str) -> Span:
    """With the value's own signs, if they are there: +44, C++; and the last stop of “9 a.m.”."""
    (start, end), (lead, _, trail) = (
        place,
        value.partition(re.sub(r"^\W+|\W+$", "", value) or value),
    )
    has_stop = text[:end].endswith(".m") and re.match(r"\.(?:,| [a-z])", text[end:])
    start -= len(lead) * text.endswith(lead, 0, start)
    return start, end + (1 if has_stop else len(trail) * text.startswith(trail, end))


def _place(text: str, prompted: str, hint: Repair, taken: Sequence[Repair]) -> Span | None:
    """The run of words that is most like a value, and lies most nearly where the other has it."""
    theirs = [
        sound_key(part) for part in (prompted[: hint.start], hint.value, prompted[hint.end :])
    ]

    def distance(run: Span) -> tuple[int, int]:
        parts = map(sound_key, (text[: run[0]], text[slice(*run)], text[run[1] :]))
        unlike = sum(map(Levenshtein.distance, parts, theirs))
        return unlike - round(fuzz.ratio(theirs[1], sound_key(text[slice(*run)])) / 10), run[
            1
        ] - run[0]

    return min(_candidate_spans(text, hint.value, taken), key=distance, default=None)


def _best_fuzzy_span(text: str, value: str, taken: Sequence[Repair]) -> Span | None:
    runs = {run: sound_key(text[slice(*run)]) for run in _candidate_spans(text, value, taken)}
    best = process.extractOne(sound_key(value), runs, scorer=fuzz.ratio, score_cutoff=VERY_ALIKE)
    return best[2] if best else None


def _log_likelihood_ratio(text: str, repair: Repair, rescorer: Rescorer, enough: float) -> float:
    """How much likelier the audio makes what was heard, or any one word of it, than the value.

    Unprompted, Whisper favours common words; prompted with both, rare ones. So it does each,
    unless the first is already low `enough`.
    """
    value, *rivals = _rival_spellings(repair.value, text[repair.start : repair.end])
    texts = [repaired(text, [repair._replace(value=one)]) for one in (value, *rivals)]
    plain = rescorer.score("", texts)
    if (bound := max(plain[1:]) - plain[0] + _MOST_FROM_A_PROMPT) <= enough:
        return bound
    prompts = (f"{rivals[0]}, {value}.", f"{value}, {rivals[0]}.")
    first, second = (rescorer.score(prompt, texts) for prompt in prompts)
    doubts = []
    for i in range(1, len(texts)):
        prompted = (first[i] - first[0] + second[i] - second[0]) / 2
        doubts.append(min((prompted + plain[i] - plain[0]) / 2, prompted + _MOST_FOR_RARITY))
    return max(doubts)


def _rival_spellings(value: str, heard: str) -> list[str]:
    """The value; it with all the words that were heard otherwise; and with each one of those."""
    ours, theirs = value.split(), heard.split()
    our_keys, their_keys = ([*map(sound_key, side)] for side in (ours, theirs))
    changes: list[tuple[int, int, list[str]]] = []
    for _, i, j, a, b in SequenceMatcher(None, our_keys, their_keys, False).get_opcodes():
        singly = [(i + n, i + n + 1, theirs[a + n : a + n + 1]) for n in range(j - i)]
        changes += singly if j - i == b - a else [(i, j, theirs[a:b])]
    changes = [c for c in changes if "".join(our_keys[c[0] : c[1]]) != sound_key(" ".join(c[2]))]

    def mixed(chosen: Sequence[tuple[int, int, list[str]]]) -> str:
        words = list(ours)
        for i, j, new in reversed(chosen):
            words[i:j] = new
        return " ".join(words)

    whole = mixed(changes) if changes else heard
    return [value, *dict.fromkeys([whole, *(mixed([change]) for change in changes)])]


def _candidate_spans(text: str, value: str, taken: Sequence[Repair]) -> list[Span]:
    """The free runs of words that could be a value."""
    key, words = sound_key(value), list(_WORD.finditer(text))
    longest = len(_WORD.findall(value)) + len(digits(key)) + 3
    firsts = ((i, word) for i, word in enumerate(words) if word[0][0] not in "'’")
    runs = ((first.start(), last.end()) for i, first in firsts for last in words[i : i + longest])
    return [run for run in runs if is_free(run, taken) and _is_whole_number(text, *run, key)]


def is_free(place: Span, taken: Sequence[Repair]) -> bool:
    return all(place[1] <= other.start or other.end <= place[0] for other in taken)


def _is_whole_number(text: str, start: int, end: int, key: str) -> bool:
    """“Two” is not said in “twenty-two”, nor “555” in “555-0142”, nor 5 in “minus 5”."""
    before, after = re.search(r"\w+[- ]$", text[:start]), re.match(r"[- ]\w+", text[end:])
    joins_left = key[:1].isdigit() and before and _continues(before[0].strip(" -"), before[0][-1])
    joins_right = key[-1:].isdigit() and after and _continues(after[0].strip(" -"), after[0][0])
    is_signed = key[:1].isdigit() and before and sound_key(before[0]) == "−"
    is_price = re.search(r"[£$€]|(?i:pounds?|dollars?|euros?)$", text[start:end])
    has_pence = is_price and after and re.fullmatch(r"\d\d", sound_key(after[0]))
    is_tail = key[:1].isdigit() and re.search(r"(?i)(?:point|past|hundred and) $", text[:start])
    return not (joins_left or joins_right or is_signed or has_pence or is_tail)


def _continues(word: str, joint: str) -> bool:
    return sound_key(word).isdigit() and (joint == "-" or not word.isdigit())
