"""The pretrained models, and their download from the Hugging Face hub at pinned revisions."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from nlg_trainer.errors import UserError
from nlg_trainer.jobs import Job, ignore

WEIGHTS = "model.safetensors"
_WITH_TOKENIZER = ("config.json", "tokenizer.json", "tokenizer_config.json", WEIGHTS)


class MissingModelError(UserError):
    """A model is not on this machine, or can't be fetched. Teaching goes on without it."""


class Pretrained(NamedTuple):
    repository: str
    revision: str
    megabytes: int
    files: tuple[str, ...] = _WITH_TOKENIZER

    def find(self) -> Path | None:
        """Its folder, if all of it is on this machine. Makes no network request."""
        from huggingface_hub import try_to_load_from_cache

        paths = [
            try_to_load_from_cache(self.repository, f, None, self.revision) for f in self.files
        ]
        return Path(str(paths[0])).parent if all(isinstance(p, str) for p in paths) else None

    def folder(self) -> Path:
        if folder := self.find():
            return folder
        raise MissingModelError(
            f"The model {self.repository} is not on this machine. "
            "Allow downloads in the window's Settings, or run `train` while online."
        )

    def download(self, report: Callable[[float], object] = ignore) -> Path:
        """A broken-off download leaves no half file."""
        if folder := self.find():
            return folder
        from huggingface_hub import hf_hub_download
        from tqdm import tqdm

        class Reporter(tqdm):  # type: ignore[type-arg]
            def __init__(self, *args: Any, total: int = 0, initial: int = 0, **_: Any) -> None:
                super().__init__(disable=True)
                self.size, self.done = total, initial

            def update(self, n: float = 1) -> None:
                self.done += int(n)
                if self.size and name == WEIGHTS:
                    report(self.done / self.size)

        try:
            for name in self.files:
                hf_hub_download(self.repository, name, revision=self.revision, tqdm_class=Reporter)
        except (
            Exception
        ) as error:  # The hub's client raises its own errors, and its HTTP library's.
            raise MissingModelError(
                f"Can't download {self.repository} ({type(error).__name__}). "
                "Check your connection, and that the disk has room."
            ) from error
        return self.folder()

    def downloading(self) -> Job[None]:
        """The hub's client reports through a callback, so it runs on a thread of its own."""
        shares, errors = [0.0], list[MissingModelError]()

        def run() -> None:
            try:
                self.download(shares.append)
            except MissingModelError as error:
                errors.append(error)

        (thread := threading.Thread(target=run, name="download", daemon=True)).start()
        while thread.is_alive():
            thread.join(0.2)
            yield max(shares)
        for error in errors:
            raise error


JUDGE = Pretrained(
    "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
    "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
    880,
)
WRITERS = {
    "small": Pretrained(
        "HuggingFaceTB/SmolLM2-360M-Instruct", "a10cc1512eabd3dde888204e902eca88bddb4951", 730
    ),
    "large": Pretrained(
        "HuggingFaceTB/SmolLM2-1.7B-Instruct", "31b70e2e869a7173562077fd711b654946d38674", 3430
    ),
}
WHISPERS = {
    size: Pretrained(f"openai/whisper-{size}", revision, megabytes, (WEIGHTS,))
    for size, revision, megabytes in (
        ("tiny", "169d4a4341b33bc18d8881c4b69c2e104e1cc0af", 150),
        ("base", "e37978b90ca9030d5170a5c07aadb050351a65bb", 290),
        ("small", "973afd24965f72e36ca33b3055d56a652f456b4d", 970),
        ("medium", "abdf7c39ab9d0397620ccaea8974cc764cd0953e", 3060),
        ("large-v3-turbo", "41f01f3fe87f28c78e2fbf8b568835947dd65ed9", 1620),
    )
}
