"""Rolling copies of a project."""

import time
from contextlib import closing
from pathlib import Path

from nlg_trainer.errors import UserError
from nlg_trainer.files import replacing
from nlg_trainer.project.database import explained, open_file

BACKUPS_KEPT = 5
BACKUP_EVERY_S = 15 * 60


def back_up(path: Path) -> None:
    """Copy a sound project into `NAME.backups`, unless there is a recent copy."""
    folder = path.with_name(f"{path.name}.backups")
    copies = sorted(folder.glob("*.nlg"))
    if copies and time.time() - copies[-1].stat().st_mtime < BACKUP_EVERY_S:
        return
    with explained(path), closing(open_file(path, "ro")) as source:
        if source.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise UserError(f"{path} is damaged. Open a copy from the folder {folder}.")
        folder.mkdir(exist_ok=True)
        with replacing(folder / time.strftime("%Y-%m-%d %H.%M.%S.nlg")) as copy:
            source.execute("VACUUM INTO ?", (str(copy),))
    for old in copies[: 1 - BACKUPS_KEPT]:
        old.unlink()
