"""The spelling in which sentences are scored: that of the RNNLG corpora."""

import re
from collections.abc import Iterable, Mapping

from nlg_trainer.acts.wordings import fold

_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\s*[.?!]$", ""),
        (r'["<>@:]| - ', ""),
        (r";", ","),
        (r"/", " and "),
        (r"[?.,!](?!\d)|(?<!\d)[?.,!]", r" \g<0> "),
        (r"(?<!\S)'|'(?!\S)", " "),  # Also from a reference's split `'s`, as RNNLG's scorer does.
    )
]
_DIGIT_GAP = re.compile(r"(?<!\S)(\d+) (?=\d+(?!\S))")


class Spelling:
    """Lower case, spaced punctuation, and a corpus's own table (`children` is `child -s`)."""

    def __init__(self, table: Mapping[str, str] | None = None) -> None:
        self._table = table or {}

    def __call__(self, text: str, keep: Iterable[str] = ()) -> str:
        """Respell a text, leaving the given values as they are."""
        text = fold(text).strip()
        kept = sorted({v for v in map(fold, keep) if self(v) != v}, key=len, reverse=True)
        for i, value in enumerate(kept):
            text = re.sub(rf"(?<!\w){re.escape(value)}(?!\w)", chr(0xE000 + i), text)
        for pattern, replacement in _RULES:
            text = pattern.sub(replacement, text)
        words = (self._table.get(word, word) for word in text.split())
        text = " ".join(" ".join(words).replace(". .", ".").replace("'s", " 's").split())
        return _DIGIT_GAP.sub(r"\1", text).translate(dict(enumerate(kept, 0xE000)))
