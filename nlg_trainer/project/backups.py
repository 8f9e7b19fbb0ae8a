"""Copies of a project, in the folder `NAME.backups` beside it."""

import time
from contextlib import closing
from pathlib import Path

from nlg_trainer.errors import UserError
from nlg_trainer.files import replacing
from nlg_trainer.project.database import explained, open_file

BACKUPS_KEPT = 5
BACKUP_EVERY_S = 15 * 60


def back_up(path: Path) -> None:
    """Add to the rolling copies, unless there is a recent one."""
    copies = sorted(_folder(path).glob("[0-9]*.nlg"))
    if copies and time.time() - copies[-1].stat().st_mtime < BACKUP_EVERY_S:
        return
    keep_copy(path, time.strftime("%Y-%m-%d %H.%M.%S.nlg"))
    for old in copies[: 1 - BACKUPS_KEPT]:
        old.unlink()


def keep_copy(path: Path, name: str) -> None:
    """Only a sound project is copied."""
    with explained(path), closing(open_file(path, "ro")) as source:
        if source.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise UserError(f"{path} is damaged. Open a copy from the folder {_folder(path)}.")
        _folder(path).mkdir(exist_ok=True)
        with replacing(_folder(path) / name) as copy:
            source.execute("VACUUM INTO ?", (str(copy),))


def _folder(path: Path) -> Path:
    return path.with_name(f"{path.name}.backups")
