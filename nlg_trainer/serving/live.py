"""A project's generator, kept current while the designer goes on teaching."""

import time
from pathlib import Path

from nlg_trainer.acts import english
from nlg_trainer.formats.bots.rasa import Rasa
from nlg_trainer.project.project import Project
from nlg_trainer.serving.rasa_answers import RasaAnswers
from nlg_trainer.wording.generator import Generator
from nlg_trainer.wording.phrasebook import Phrasebook

_COARSEST_CLOCK_S = 2  # FAT's.


class LiveProject:
    generator: Generator
    rasa: RasaAnswers

    def __init__(self, path: Path, *, suggestions: bool = False) -> None:
        self._path, self._suggestions = path, suggestions
        self._seen: object = None
        self.version = 0
        english.inflector()
        self.refresh()

    def refresh(self) -> None:
        """Take up any change. The file is open only during this call."""
        stat = self._path.stat() if self._path.exists() else None
        state = stat and (stat.st_mtime_ns, stat.st_size, stat.st_ino)
        if stat and state == self._seen:
            return
        # A file's clock may be too coarse to tell this commit from the next.
        is_fresh = not stat or abs(time.time() - stat.st_mtime) < _COARSEST_CLOCK_S
        with Project(self._path) as project:
            generator = Generator(Phrasebook.of(project), suggestions=self._suggestions)
            acts = [act for act, _ in project.signatures()]
            domain = Rasa(project.bundle(Rasa.NAME))
            rasa = RasaAnswers(domain, generator, acts, project.placeholders)
            self.version = project.versions.current().id
        self.generator, self.rasa, self._seen = generator, rasa, None if is_fresh else state
