"""Files with one act a line."""

import sys
from pathlib import Path

from nlg_trainer.acts.act import Act, parse_act
from nlg_trainer.errors import UserError
from nlg_trainer.files import read_text


def read_acts(path: Path) -> list[tuple[str, str, Act]]:
    """Where each act is, how it was written, and the act. The path `-` is standard input."""
    text = sys.stdin.read() if str(path) == "-" else read_text(path)
    acts = []
    for number, line in enumerate(text.split("\n"), 1):
        where = f"{path.name}, line {number}"
        try:
            acts += [(where, line.strip(), parse_act(line))] if line.strip() else []
        except UserError as error:
            raise UserError(f"{where}: {error}") from error
    return acts
