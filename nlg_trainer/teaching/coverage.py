"""What a phrasing of each response would show of the voice, that earlier ones have not."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from nlg_trainer.acts.wordings import fixed_text, fold, placeholders, tokens

_MOST_TRAITS = 200
_SHOWN_BEFORE = 0.35  # What is left of a trait's worth after each phrasing that has it.


class Coverage:
    """An original's traits are its words, and how it starts and ends.

    The best to ask for has traits that many others share, and that no phrasing has had yet. So a
    question, an apology and a confirmation each come early, in any language.
    """

    def __init__(self, originals: Sequence[str]) -> None:
        traits = [_traits(original) for original in originals]
        common = Counter(trait for own in traits for trait in own).most_common(_MOST_TRAITS)
        columns = {trait: i for i, (trait, _) in enumerate(common)}
        self._has = np.zeros((len(originals), len(columns)), dtype=np.float32)
        for row, own in enumerate(traits):
            self._has[row, [columns[trait] for trait in own if trait in columns]] = 1
        self._worth = np.array([(n - 1) ** 0.5 * (3 if " " in t else 1) for t, n in common])
        self._effort = np.array([max(len(original.split()), 8) for original in originals])

    def gains(self, is_phrased: np.ndarray) -> np.ndarray:
        """What each original has that is new, divided by its length in words."""
        gains: np.ndarray = self._has @ (self._worth * _SHOWN_BEFORE ** (is_phrased @ self._has))
        return (1 + gains) / self._effort  # type: ignore[no-any-return]


def _traits(original: str) -> list[str]:
    said = [token.strip() for token in tokens(fold(fixed_text(original))) if token.strip() != "|"]
    shape = [f"starts {said[0]}", f"ends {said[-1]}"] if said else []
    shape += ["has values"] * bool(placeholders(original))
    return list(dict.fromkeys([*said, *shape]))
