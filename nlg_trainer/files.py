"""Reading a file within the limits, and writing one so that it is either whole or not there."""

import io
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nlg_trainer.errors import UserError

MAX_FILE_BYTES, MAX_UNPACKED_BYTES = 100_000_000, 200_000_000
# Excel's own. Given more to choose from, short Western text is taken for other alphabets.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SQLITE = b"SQLite format 3"


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise UserError(
                f"{path.name} is over {MAX_FILE_BYTES // 10**6} MB. Split it into smaller files."
            )
        return path.read_bytes()
    except OSError as error:
        raise UserError(f"Can't read {path}: {error.strerror}. Check the name.") from error


def read_text(path: Path) -> str:
    import charset_normalizer

    readings = charset_normalizer.from_bytes(read_bytes(path), cp_isolation=_ENCODINGS, threshold=9)
    if not (best := min(readings, key=lambda one: one.encoding != "utf_8", default=None)):
        raise UserError(
            f"{path.name} is not text that can be read. Save it again as UTF-8 (in Excel: "
            "“CSV UTF-8”, or .xlsx)."
        )
    return str(best)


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
