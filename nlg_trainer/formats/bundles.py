"""A bot's files as they came: one file, a folder or a zip."""

import copy
import io
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from nlg_trainer.errors import UserError
from nlg_trainer.files import MAX_UNPACKED_BYTES, read_bytes, replacing, require_free

MAX_FILES = 50_000
_NOT_THE_BOTS = ("__MACOSX", "node_modules", "site-packages")

Choose = Callable[[Sequence[str]], list[str]]  # The files to read, of those that there are.


class Bundle(NamedTuple):
    files: dict[str, bytes]  # By relative path, with forward slashes.
    archive: bytes = b""  # The zip that they came in.

    def with_files(self, changed: dict[str, bytes]) -> "Bundle":
        if not (self.archive and changed):
            return self._replace(files=self.files | changed)
        packed = io.BytesIO()
        with opened_zip(self.archive, "The zip") as old, zipfile.ZipFile(packed, "w") as new:
            for member in old.infolist():
                new.writestr(copy.copy(member), changed.get(_name(member)) or old.read(member))
        return Bundle(self.files | changed, packed.getvalue())

    def write_zip(self, path: Path, *, overwrite: bool) -> None:
        with replacing(path, overwrite=overwrite) as scratch:
            if self.archive:
                scratch.write_bytes(self.archive)
                return
            with zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as archive:
                for name, content in self.files.items():
                    archive.writestr(_inside(name), content)

    def write_folder(self, path: Path, *, overwrite: bool) -> None:
        """A new folder appears whole. In one that is there, no other file is touched."""
        files = {_inside(name): content for name, content in self.files.items()}
        if not path.is_dir():
            with replacing(path, overwrite=overwrite) as scratch:
                for name, content in files.items():
                    (scratch / name).parent.mkdir(parents=True, exist_ok=True)
                    (scratch / name).write_bytes(content)
            return
        for name in () if overwrite else files:
            require_free(path / name)
        for name, content in files.items():
            if not (path / name).is_file() or read_bytes(path / name) != content:
                with replacing(path / name, with_parents=True) as scratch:
                    scratch.write_bytes(content)


def read_bundle(path: Path, choose: Choose) -> Bundle:
    if path.is_dir():
        names = choose(_within_limit(sorted(_names_in(path)), path.name))
        _require_small(sum((path / name).stat().st_size for name in names), path.name)
        return Bundle({name: read_bytes(path / name) for name in names})
    if path.suffix.lower() != ".zip":
        return Bundle({name: read_bytes(path) for name in choose([path.name])})
    with opened_zip(content := read_bytes(path), path.name) as archive:
        members = {_inside(_name(m)): m for m in archive.infolist() if not m.is_dir()}
        names = choose([name for name in members if all(map(_is_own, name.split("/")))])
        return Bundle({name: archive.read(members[name]) for name in names}, content)


@contextmanager
def opened_zip(content: bytes, name: str) -> Iterator[zipfile.ZipFile]:
    """A member is never read past the size that it states."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _within_limit(archive.namelist(), name)
            _require_small(sum(member.file_size for member in archive.infolist()), name)
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        kind = Path(name).suffix.lower()
        raise UserError(f"{name} is not a readable {kind} file. Save it again.") from error


def _names_in(folder: Path) -> Iterator[str]:
    """Links are not followed."""
    for parent, folders, files in os.walk(folder):
        folders[:] = filter(_is_own, folders)
        paths = (Path(parent, name) for name in files if _is_own(name))
        yield from (p.relative_to(folder).as_posix() for p in paths if not p.is_symlink())


def _is_own(name: str) -> bool:
    return not name.startswith(".") and name not in _NOT_THE_BOTS


def _name(member: zipfile.ZipInfo) -> str:
    return member.filename.replace("\\", "/").removeprefix("./")


def _inside(name: str) -> str:
    """The name may be from a stranger's zip or project."""
    path = PureWindowsPath(name)
    if path.anchor or ".." in path.parts or not path.parts:
        raise UserError(
            f"The file “{name}” would lie outside the bot's folder. Pack the bot again."
        )
    return name


def _within_limit(names: list[str], name: str) -> list[str]:
    if len(names) > MAX_FILES:
        raise UserError(f"{name} holds over {MAX_FILES:,} files. Choose the bot's own folder.")
    return names


def _require_small(size: int, name: str) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise UserError(f"{name} unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB. Split it.")
