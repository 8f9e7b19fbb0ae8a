"""Tells which language a project is in."""

from collections.abc import Iterable
from itertools import islice

from nlg_trainer.acts.wordings import LINK, split

ENGLISH = "en"
_SURE_NATS = 15.0  # A few short English lines can look like another language by up to 10.
_ENOUGH = 300  # Wordings.


def language_of(wordings: Iterable[str]) -> str:
    """An ISO 639 code: English, unless another language is far likelier."""
    import py3langid  # Takes a third of a second.

    text = " ".join(" ".join(split(wording)[0]) for wording in islice(wordings, _ENOUGH))
    scores = dict(py3langid.rank(LINK.sub(" ", text)))
    best = max(scores, key=scores.__getitem__)
    # Nigerian Pidgin (pcm) shares so many words with English that chatty lines are taken for it.
    return str(best) if best != "pcm" and scores[best] - scores[ENGLISH] > _SURE_NATS else ENGLISH
