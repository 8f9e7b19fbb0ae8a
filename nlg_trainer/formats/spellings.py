"""Placeholders as other people's files spell them: `{firstName}`, `{{ name }}`, `$size`."""

import re
from collections.abc import Callable, Mapping

from nlg_trainer.acts.act import identifier
from nlg_trainer.acts.wordings import split

Spellings = dict[str, str]  # By the key that a wording has for each.

_SCOPE = re.compile(r"^\$(?:session|intent|page)\.params\.")  # Dialogflow CX's.
_MAX_KEY_CHARACTERS = 80


def key_of(spelling: str) -> str:
    """`{{ user.firstName }}` has the key `user_firstname`."""
    parts = re.findall(r"\w+", identifier(_SCOPE.sub("", spelling).strip("{} ")))
    return "_".join(parts)[:_MAX_KEY_CHARACTERS]


def spelt(wording: str, spellings: Mapping[str, str], escaped: Callable[[str], str] = str) -> str:
    """A wording as a file has it. A placeholder with no spelling stays as it is."""
    (text, *stretches), between = split(wording)
    parts = (
        (str(one) if one.form else spellings.get(one.key, str(one))) + escaped(after)
        for one, after in zip(between, stretches, strict=True)
    )
    return escaped(text) + "".join(parts)
