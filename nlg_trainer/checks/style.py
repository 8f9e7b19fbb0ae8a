"""The designer's style rules, which every suggestion keeps."""

from functools import partial

import regex

from nlg_trainer.acts.wordings import LINK, PLACEHOLDER, fixed_text, fold
from nlg_trainer.project.records import Style

# A picture with its modifiers, and the space before it. “™” and “©” are text unless marked.
_EMOJI = regex.compile(r" *(?=\p{Emoji_Presentation}|[#*0-9]\uFE0F|.\uFE0F|[^©®™\P{ExtPict}])\X")
_UNTOUCHED = f"(?x:{LINK.pattern})|{PLACEHOLDER.pattern}|`[^`]*`"


def restyled(wording: str, style: Style) -> str:
    """With the required spellings, and without emoji if there are to be none."""
    for spelling in (own for own in style.spellings if any(map(str.isalnum, own))):
        loosely = "[ -]?".join(map(regex.escape, regex.split("[ -]", spelling)))
        pattern = rf"(?:{_UNTOUCHED})(*SKIP)(*FAIL)|(?i:{_whole(loosely)})"
        wording = regex.sub(pattern, partial(_respelt, spelling), wording)
    return wording if style.emoji else _EMOJI.sub("", wording).strip()


def broken_rule(wording: str, utterance: str, style: Style) -> str:
    """What `restyled` can't mend; empty if there is nothing. Length is the utterance's."""
    if 0 < style.max_characters < len(utterance):
        return f"The sentence is over your limit of {style.max_characters} characters."
    text = fold(LINK.sub(" ", fixed_text(wording)))
    for word in style.banned:
        if regex.search(_whole(regex.escape(fold(word))), text):
            return f"The sentence has “{word}”, which you have banned."
    return ""


def _whole(pattern: str) -> str:
    """It may neither start nor end between two letters."""
    edge = r"(?!(?<=\w)\w)"
    return f"{edge}{pattern}{edge}"


def _respelt(spelling: str, found: "regex.Match[str]") -> str:
    """A common word keeps the capital that starts a sentence."""
    return spelling.capitalize() if spelling.islower() and found[0][0].isupper() else spelling
