"""Reduces text to how it sounds, so that “£18” and “eighteen pounds” compare as equal."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import regex
from text_to_num import alpha2digit

_CURRENCIES = {"£": "pound", "$": "dollar", "€": "euro", "¥": "yen"}
_SHORT_FORMS = {
    "street": "st",
    "avenue": "ave",
    "road": "rd",
    "boulevard": "blvd",
    "saint": "st",
    "gigabyte": "gb",
    "gig": "gb",
    "terabyte": "tb",
    "megabyte": "mb",
    "kilogram": "kg",
    "kilo": "kg",
    "kilometre": "km",
    "kilometer": "km",
    "centimetre": "cm",
    "centimeter": "cm",
    "gigahertz": "ghz",
    "minute": "min",
    "hour": "hr",
    "inche": "inch",
    "percent": "%",
    "north": "n",
    "south": "s",
    "east": "e",
    "west": "w",
    "doctor": "dr",
    "mount": "mt",
    "&": "and",
}
_UNITS = {*_SHORT_FORMS, *_CURRENCIES.values(), "year"}


_MARKS = {
    "comma": ",",
    "full stop": ".",
    "question mark": "?",
    "exclamation mark": "!",
    "exclamation point": "!",
    "semicolon": ";",
    "colon": ":",
    "new line": "\n",
    "period": ".",
    **dict.fromkeys(("comer", "coma"), ","),  # As Whisper may spell it.
}
_EVERYDAY = ("period", "colon", "comer", "coma")  # These are marks only if they stand apart.
_NAME = re.compile(rf"(?i)(?:{'|'.join(_MARKS)})\b")
_SPOKEN_MARKS = re.compile(rf"(?i)(?<=[^ ,.?!])([ ,.?!]+)((?:(?:{'|'.join(_MARKS)})\b[ ,.?!]*)+)")
_DETERMINER = re.compile(r"(?i)\b(?:an?|the|y?our|my|each|no)$")
_CLOCK = re.compile(r"\b(half|quarter|\d\d?)(?: minutes)? (past|to) (\d\d?)\b")


@lru_cache(maxsize=1 << 14)
def sound_key(text: str) -> str:
    """Lower-case letters and digits, with no spaces, Latin accents or long forms of units."""
    text = re.sub(r"(?<=[a-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFKD", text.lower()))
    text = re.sub(r"\b(double|triple)[ -](\w+)", _repeated, re.sub(r"\boh\b", "zero", text))
    text = re.sub(r"\b(?:minus|negative)\b|(?<![\w.)])[-−](?=[£$€¥]?\d)", " − ", text)
    text = alpha2digit(text.replace("'", "").replace("’", ""), "en", threshold=0)
    text = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b(?: of(?= \w))?", "", _CLOCK.sub(_time, text))
    text = re.sub(r"([£$€¥]) ?(\d[\d,]*(?:\.\d+)?)", lambda m: f"{m[2]} {_CURRENCIES[m[1]]}", text)
    text = re.sub(
        r"(\d) (pound|dollar|euro)s?(?: and)? (\d\d?)\b(?: pence| cents?|p\b)?", _price, text
    )
    text = re.sub(r"(?<=\d)[.:]00\b|(?<=\d) o ?clock", "", text)
    text = re.sub(r"(?<=\d)\.(?=\d\d ?[ap]\.?m\b)", ":", text)
    text = re.sub(r"(?<=\d\.\d)0\b|(?<=\d)\.0\b", "", text)
    words = regex.findall(r"\d+(?:\.\d{1,3}(?![\d.]))?|[\p{L}\p{M}]+|[&%−]", text)
    singular = (word[:-1] if word[-1] == "s" and word[:-1] in _UNITS else word for word in words)
    return "".join(_SHORT_FORMS.get(word, word) for word in singular)


def spoken_marks(text: str, meant: str) -> Iterator[tuple[int, int, str]]:
    """Where “comma” and the like stand for marks. Not if `meant`, the act's own text, has it."""
    for found in _SPOKEN_MARKS.finditer(text):
        names, end = [name.lower() for name in _NAME.findall(found[2])], found.end()
        after_gap, before_gap = found[1] != " ", end == len(text) or found[2].rstrip()[-1] in ",.?!"
        is_word = (
            (names[0] in _EVERYDAY and not (after_gap and before_gap))
            or (names == ["new line"] and after_gap and not before_gap and "," in found[1])
            or (not after_gap and _DETERMINER.search(text, 0, found.start()))
        )
        if is_word or re.search(rf"(?i)\b{names[0]}\b", meant):
            continue
        marks = found[1].strip()[:1] * (names == ["new line"]) + "".join(
            map(_MARKS.__getitem__, names)
        )
        yield found.start(), end, marks + " " * (end < len(text) and marks[-1] != "\n")
        following = re.match(r"[A-Za-z][a-z]+\b", text[end:])
        if following and marks[-1] in ".?!\n":
            yield end, end + 1, text[end].upper()
        elif following and "." in found[0] and following[0] not in meant:
            yield end, end + 1, text[end].lower()  # Whisper took it for a new sentence.


def digits(key: str) -> str:
    return "".join(re.findall(r"[\d.−]", key))


def _time(found: re.Match[str]) -> str:
    """“9 to 5” is a range, but “quarter to 5” is a time."""
    minutes, hour = {"half": 30, "quarter": 15}.get(found[1]) or int(found[1]), int(found[3])
    if found[2] == "past":
        return f"{hour}:{minutes:02}"
    is_time = found[1] == "quarter" or (minutes in (10, 20, 25) and minutes > hour)
    return f"{hour - 1 or 12}:{60 - minutes}" if is_time else found[0]


def _price(found: re.Match[str]) -> str:
    return f"{found[1]}.{int(found[3]):02} {found[2]}"


def _repeated(found: re.Match[str]) -> str:
    is_digit = len(digit := alpha2digit(found[2], "en", threshold=0)) == 1 and digit.isdigit()
    return " ".join([digit] * (2 if found[1] == "double" else 3)) if is_digit else found[0]
