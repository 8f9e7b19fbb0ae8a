"""What the language model reads: plain wordings, each with how the designer said it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz import fuzz, process

FORMAT = 1  # Goes up when the prompt changes, which makes adapters stale.
HEADER = "A chatbot's lines, each rewritten in its designer's voice with the same meaning.\n\n"
OPENING = "Plain:"
MAX_EXAMPLES = 25
MAX_CHARACTERS = 3600


class Example(NamedTuple):
    plain: str
    said: str


def question(plain: str) -> str:
    return f"{OPENING} {_on_one_line(plain)}\nSaid:"


def answer(said: str) -> str:
    return f" {_on_one_line(said)}\n"


def wording(answered: str) -> str:
    return re.sub(r"\\([n\\])", lambda found: found[1].replace("n", "\n"), answered.strip())


def prompt(examples: Sequence[Example]) -> str:
    return HEADER + "".join(f"{question(plain)}{answer(said)}\n" for plain, said in examples)


def nearest(plains: Sequence[str], examples: Sequence[Example]) -> list[Example]:
    """One prompt for several plain wordings: the nearest example to each, then the next nearest.

    They stay in their own order, so that prompts start alike and their start is read only once.
    """
    likeness = process.cdist(plains, [e.plain for e in examples], scorer=fuzz.token_sort_ratio)
    chosen, characters = list[int](), 0
    for i in dict.fromkeys((-likeness).argsort(kind="stable").T.flatten().tolist()):
        characters += sum(map(len, examples[i]))
        if len(chosen) == MAX_EXAMPLES or (chosen and characters > MAX_CHARACTERS):
            break
        chosen.append(i)
    return [examples[i] for i in sorted(chosen)]


def _on_one_line(text: str) -> str:
    return text.replace("\\", "\\\\").replace("\n", "\\n")
