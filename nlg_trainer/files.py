"""Writing a file so that it is either whole or not there."""

import io
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nlg_trainer.errors import UserError

_SQLITE = b"SQLite format 3"


def require_free(path: Path) -> None:
    if path.exists():
        raise UserError(
            f"{path} already exists. Choose another name, or pass --force to replace it."
        )


@contextmanager
def replacing(path: Path, *, overwrite: bool = True, with_parents: bool = False) -> Iterator[Path]:
    """Yields a scratch path, which takes `path`'s place once the block has written it.

    Only a project may take the place of a project.
    """
    if not overwrite:
        require_free(path)
    try:
        if with_parents:
            path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".writing-") as folder:
            scratch = Path(folder) / path.name
            yield scratch
            if path.is_file() and _start(path) == _SQLITE != _start(scratch):
                raise UserError(f"{path} is a project. Choose another name.")
            for file in filter(Path.is_file, [scratch, *scratch.rglob("*")]):
                with file.open("rb+") as written:
                    os.fsync(written.fileno())
            scratch.replace(path)
    except OSError as error:
        raise UserError(f"Can't write {path}: {error.strerror}. Choose another place.") from error


def _start(path: Path) -> bytes:
    with path.open("rb") if path.is_file() else io.BytesIO() as file:
        return file.read(len(_SQLITE))
