"""Writing a file so that it is either whole or not there."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nlg_trainer.errors import UserError


def require_free(path: Path) -> None:
    if path.exists():
        raise UserError(
            f"{path} already exists. Choose another name, or pass --force to replace it."
        )


@contextmanager
def replacing(path: Path, *, overwrite: bool = True) -> Iterator[Path]:
    """Yields a scratch path, which takes `path`'s place once the block has written it."""
    if not overwrite:
        require_free(path)
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".writing-") as folder:
            scratch = Path(folder) / path.name
            yield scratch
            with scratch.open("rb+") as written:
                os.fsync(written.fileno())
            scratch.replace(path)
    except OSError as error:
        raise UserError(f"Can't write {path}: {error.strerror}. Choose another place.") from error
