"""Fetches the RNNLG corpora from their public repository."""

import hashlib
import urllib.request
from http.client import HTTPException
from pathlib import Path

from nlg_trainer.errors import UserError
from nlg_trainer.files import replacing
from nlg_trainer.jobs import Job

REPOSITORY = "https://raw.githubusercontent.com/shawnwun/RNNLG/61ac6fd"
CREDIT = (
    "Collected from crowd workers by Wen et al., Cambridge Dialogue Systems Group. "
    "From github.com/shawnwun/RNNLG, under the Apache-2.0 licence."
)
CORPORA = ("restaurant", "hotel", "laptop")
_MAX_BYTES = 20_000_000

# SHA-256, by the file's path in the repository.
CHECKSUMS = {
    "data/original/restaurant/train.json": (
        "c59ea956404dc4512a430a06c48412a9bde72c30bd92a78e649312c9075f2fca"
    ),
    "data/original/restaurant/valid.json": (
        "4061af548f50fc1a5ed63c5763b021e08a1b167919fcbceccbba40e4a696801d"
    ),
    "data/original/restaurant/test.json": (
        "e52a84edf121d46a0cbfec66a211f24ccc3e2dd4043317639200904a206c3f9b"
    ),
    "data/original/hotel/train.json": (
        "f933b294fcd32d401602abb39d22bc6a360946672132c2b2079e95ccc2e46f9d"
    ),
    "data/original/hotel/valid.json": (
        "d8ce28f0e4e7e108f349153a7d8f7f72010ce97f2c4de633fe9b5b38cab86108"
    ),
    "data/original/hotel/test.json": (
        "4d0b6dc1da1efd4aabec39a45815aac5f0251c636a6a4a7a51cc2f70cec819b3"
    ),
    "data/original/laptop/train.json": (
        "4e715edeb1a4f70c859b681f18e1798b92d82ca685d65cfaf25c467243b5f409"
    ),
    "data/original/laptop/valid.json": (
        "00d4f13ce2c0661188479463355c244dcf7f9cc27ce2d99dc1029823e9ad6843"
    ),
    "data/original/laptop/test.json": (
        "787237205d301f574d3642e76766f4b6a5d91851a17d0faaf0b68c52daa9944b"
    ),
    "resource/detect.pair": ("c2cba4ed7287ff0c937f87256b90da165ef2fda020364e50328880ba19991e07"),
    "utils/nlp/mapping.pair": ("b3a8043971c0e0338820533308b6e1018e08a7b1b96a34ca583c9e8ecbf40d37"),
}


def download(name: str, folder: Path, repository: str = REPOSITORY) -> Job[Path]:
    """Fetch a corpus into `folder/name`, and the files that all corpora share into `folder`."""
    if name not in CORPORA:
        raise UserError(f"There is no corpus called “{name}”. Choose one of: {', '.join(CORPORA)}.")
    wanted = [path for path in CHECKSUMS if f"/{name}/" in path or not path.startswith("data/")]
    for done, path in enumerate(wanted):
        target = (
            folder / path.removeprefix("data/original/")
            if path.startswith("data/")
            else folder / Path(path).name
        )
        if not (target.is_file() and _is_sound(target.read_bytes(), path)):
            target.parent.mkdir(parents=True, exist_ok=True)
            with replacing(target) as scratch:
                scratch.write_bytes(_fetch(repository, path))
        yield (done + 1) / len(wanted)
    return folder / name


def _fetch(repository: str, path: str) -> bytes:
    try:
        with urllib.request.urlopen(f"{repository}/{path}", timeout=30) as response:
            content: bytes = response.read(_MAX_BYTES)
    except (OSError, HTTPException, ValueError) as error:
        raise UserError(
            f"Can't download {path} ({error}). Check your connection and try again."
        ) from error
    if not _is_sound(content, path):
        raise UserError(f"{path} arrived with the wrong checksum, and was not kept. Try again.")
    return content


def _is_sound(content: bytes, path: str) -> bool:
    return hashlib.sha256(content).hexdigest() == CHECKSUMS[path]
