"""The designer's style rules, which every suggestion keeps."""

import regex

from nlg_trainer.acts.wordings import LINK, PLACEHOLDER, fixed_text, fold
from nlg_trainer.project.records import Style

# A picture with its modifiers, and the space before it. “™” and “©” are text unless marked.
_EMOJI = regex.compile(r" *(?=\p{Emoji_Presentation}|[#*0-9]\uFE0F|.\uFE0F|[^©®™\P{ExtPict}])\X")
_UNTOUCHED = f"(?x:{LINK.pattern})|{PLACEHOLDER.pattern}|`[^`]*`"


def restyled(wording: str, style: Style) -> str:
    """With the required spellings, and without emoji if there are to be none."""
    for spelling in style.spellings:
        loosely = "[ -]?".join(regex.escape(c) for c in spelling if c not in " -")
        pattern = rf"(?:{_UNTOUCHED})(*SKIP)(*FAIL)|(?i:(?<!\w){loosely}(?!\w))"
        wording = regex.sub(pattern, spelling.replace("\\", r"\\"), wording)
    return wording if style.emoji else _EMOJI.sub("", wording).strip()


def broken_rule(wording: str, utterance: str, style: Style) -> str:
    """What `restyled` can't mend; empty if there is nothing. Length is the utterance's."""
    if 0 < style.max_characters < len(utterance):
        return f"The sentence is over your limit of {style.max_characters} characters."
    text = fold(LINK.sub(" ", fixed_text(wording)))
    for word in style.banned:
        if regex.search(rf"(?<!\w){regex.escape(fold(word))}(?!\w)", text):
            return f"The sentence has “{word}”, which you have banned."
    return ""
