"""A project's generator, kept current while the designer goes on teaching."""

from pathlib import Path

from nlg_trainer.exchange.responses import Responses
from nlg_trainer.generator.generator import Generator
from nlg_trainer.language import english
from nlg_trainer.project.project import Project

_PREPARED = 64  # The commonest signatures are ready before a new model answers anyone.


class LiveProject:
    generator: Generator
    responses: Responses

    def __init__(self, path: Path) -> None:
        self._path = path
        self.version = 0
        english.inflector()
        self.refresh()

    def refresh(self) -> None:
        """Take up a new version or new rejections. The file is open only during this call."""
        with Project(self._path) as project:
            version = project.versions.current()
            if version.id == self.version:
                self.generator.rejected = project.rejections()
                return
            generator, pool = Generator.of(project, version.id), project.signatures()
            documents = project.documents
        commonest = sorted(pool, key=lambda pair: -pair[1])[:_PREPARED]
        generator.warm_up([act.signature for act, _ in commonest])
        self.generator, self.responses = (
            generator,
            Responses(documents, generator, (act for act, _ in pool)),
        )
        self.version = version.id
