"""Reduces text to how it sounds, so that “£18” and “eighteen pounds” compare as equal."""

import re
import unicodedata
from functools import lru_cache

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


@lru_cache(maxsize=1 << 14)
def sound_key(text: str) -> str:
    """Lower-case letters and digits, with no spaces, accents or long forms of units."""
    text = "".join(
        c for c in unicodedata.normalize("NFKD", text.lower()) if not unicodedata.combining(c)
    )
    text = re.sub(r"\b(double|triple)[ -](\w+)", _repeated, re.sub(r"\boh\b", "zero", text))
    text = alpha2digit(text.replace("'", "").replace("’", ""), "en", threshold=0)
    text = re.sub(
        r"(\d) (pound|dollar|euro)s?(?: and)? (\d\d)\b(?: pence| cents)?", r"\1.\3 \2", text
    )
    text = re.sub(r"([£$€¥]) ?(\d[\d,]*(?:\.\d+)?)", lambda m: f"{m[2]} {_CURRENCIES[m[1]]}", text)
    text = re.sub(r"(?<=\d)[.:]00\b|(?<=\d) o ?clock", "", text)
    text = re.sub(r"(?<=\d)\.(?=\d\d ?[ap]\.?m\b)", ":", text)
    text = re.sub(r"(?<=\d\.\d)0\b|(?<=\d)\.0\b", "", text)
    words = re.findall(r"\d+(?:\.\d{1,2}(?![\d.]))?|[^\W\d_]+|[&%]", text)
    singular = (word[:-1] if word[-1] == "s" and word[:-1] in _UNITS else word for word in words)
    return "".join(_SHORT_FORMS.get(word, word) for word in singular)


def digits(key: str) -> str:
    return "".join(re.findall(r"[\d.]", key))


def _repeated(found: re.Match[str]) -> str:
    is_digit = len(digit := alpha2digit(found[2], "en", threshold=0)) == 1 and digit.isdigit()
    return " ".join([digit] * (2 if found[1] == "double" else 3)) if is_digit else found[0]
