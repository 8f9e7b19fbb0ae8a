"""A project's wordings in memory, by signature."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from rapidfuzz.distance import Levenshtein

from nlg_trainer.acts import wordings
from nlg_trainer.acts.act import Act, Fact, act_type, parse_act, slot_of
from nlg_trainer.acts.language import ENGLISH
from nlg_trainer.acts.samples import real_values
from nlg_trainer.acts.sentences import Origin, Sentence, Status
from nlg_trainer.errors import UserError
from nlg_trainer.project.project import Project, Rejection
from nlg_trainer.project.records import Recipe, Style, Suggestions
from nlg_trainer.wording.plain import Plain, Templates

_CACHED_SIGNATURES = 20_000


class Phrasebook:
    """Phrasings and suggestions can be put in. After any other change, it has to `reload`."""

    def __init__(
        self,
        sentences: Iterable[Sentence] = (),
        values: Mapping[str, Sequence[str]] | None = None,
        language: str = ENGLISH,
    ) -> None:
        self.values, self.language = values or {}, language
        self.recipe, self.style = Recipe(), Style()
        self.names: Mapping[str, str] = {}
        self.samples: Mapping[str, Sequence[str]] = {}
        self.sentences: dict[int, Sentence] = {}
        self.suggestions: dict[str, Suggestions] = {}
        self.claimless: dict[int, tuple[str, str]] = {}  # By id: see `checks/claims.py`.
        self.rejections: frozenset[Rejection] = frozenset()
        self.deleted: frozenset[Rejection] = frozenset()
        self._by_signature: defaultdict[str, dict[int, Sentence]] = defaultdict(dict)
        self._plain: dict[str, Plain | None] = {}
        for sentence in sentences:
            self.put(sentence)

    @classmethod
    def of(cls, project: Project) -> "Phrasebook":
        with project.snapshot():
            book = cls(project.sentences(), project.values(), project.language)
            book.recipe, book.suggestions = project.recipe, project.suggestions()
            book.style, book.names, book.samples = (
                project.settings.style,
                project.names,
                project.samples,
            )
            book.rejections, gone = project.rejections(), project.sentences(deleted=True)
        book.deleted = frozenset((sentence.signature, sentence.wording) for sentence in gone)
        return book

    def reload(self, project: Project) -> None:
        self.__dict__ = vars(self.of(project))

    @property
    def is_english(self) -> bool:
        return self.language == ENGLISH

    @property
    def has_voice(self) -> bool:
        """Whether there is any sentence, besides templates, for a writer to learn from."""
        return any(map(self.is_voiced, reversed(self.sentences.values())))

    def put(self, sentence: Sentence) -> None:
        if sentence.signature not in self._by_signature:
            vars(self).pop("_known", None)
        self.sentences[sentence.id] = sentence
        self._by_signature[sentence.signature][sentence.id] = sentence

    def status(self, sentence: Sentence) -> Status:
        is_rejected = (sentence.signature, sentence.wording) in self.rejections
        return Status.REJECTED if is_rejected else sentence.status

    def is_example(self, sentence: Sentence) -> bool:
        """One with a reason against it may ship, but would teach a writer to add claims."""
        return self.is_voiced(sentence) and not sentence.reason

    def is_voiced(self, sentence: Sentence) -> bool:
        return sentence.origin is not Origin.TEMPLATE and self.status(sentence).ships

    def shipping(self, signature: str, origin: Origin) -> list[Sentence]:
        """Oldest first."""
        own = self._by_signature.get(signature, {}).values()
        return [s for s in own if s.origin is origin and self.status(s).ships]

    def has_template(self, signature: str) -> bool:
        own = self._by_signature.get(signature, {}).values()
        return any(sentence.origin is Origin.TEMPLATE for sentence in own)

    def name(self, act: Act) -> str:
        """What the designer's file calls the act's response, or else its signature."""
        return self.names.get(act.signature) or act.signature.replace("=…", "")

    def real_values(self, act: Act) -> dict[str, str]:
        """Those that are neither placeholders, nor made up for want of known ones."""
        made_up = {slot: own for slot, own in self.samples.items() if slot not in self.values}
        values = real_values(act, self.values).items()
        return {k: value for k, value in values if value not in made_up.get(slot_of(k), ())}

    def suggested(self, signature: str) -> list[str]:
        """The stored suggestions that the designer has neither approved nor rejected."""
        stored = self.suggestions.get(signature)
        return [w for w in stored.wordings if self.is_new(signature, w)] if stored else []

    def is_new(self, signature: str, wording: str) -> bool:
        """Whether the designer has never written, approved or taken back these words."""
        said = wordings.words(wording)
        own = self._by_signature.get(signature, {}).values()
        is_gone = (signature, said) in self._deleted_words or self.is_rejected(signature, wording)
        return not is_gone and not any(
            s.origin is Origin.TAUGHT and wordings.words(s.wording) == said for s in own
        )

    def is_distinct(self, signature: str, wording: str) -> bool:
        """Whether it differs in more than a word from each of the designer's own for any values."""
        own = (s.wording for s in self.shipping(signature, Origin.TAUGHT) if not s.reach)
        return all(Levenshtein.distance(*map(wordings.words, (wording, w))) > 1 for w in own)

    def is_rejected(self, signature: str, wording: str) -> bool:
        """For a wording that is not stored, whatever its punctuation."""
        return (signature, wordings.words(wording)) in self._rejected_words

    def plain(self, act: Act) -> Plain | None:
        """What defines the act's meaning; None if the templates don't cover it."""
        known = self._plain = self._plain if len(self._plain) < _CACHED_SIGNATURES else {}
        if act.signature not in known:
            known[act.signature] = self._templates.plain(act)
        return known[act.signature]

    def meaning(self, act: Act) -> str:
        """The plain wording, or else the act itself."""
        plain = self.plain(act)
        return plain.wording if plain else wordings.readout(act)

    def fill(self, wording: str, values: Mapping[str, str]) -> str | None:
        return wordings.fill(wording, values, is_english=self.is_english)

    def pair(self, act: Act, wording: str, values: Mapping[str, str]) -> tuple[str, str]:
        """All that the judge sees: what the act means, and a wording, with the same values."""
        plain, said = (self.fill(own, values) or own for own in (self.meaning(act), wording))
        return plain, said

    def read(self, act: str | Act) -> Act:
        """An act as this project means it."""
        return (parse_act(act) if isinstance(act, str) else act).read_as_text(self._known[1])

    def named(self, name: str) -> list[Act]:
        """One for each signature that has a template, and this name or else this type."""
        keys = (("name", name), ("loosely", act_type(name)), ("type", act_type(name)))
        return next(filter(None, map(self._by_name.get, keys)), [])

    def require_known(self, act: Act) -> None:
        types, _, slots = self._known
        if unknown := [part.type for part in act.parts if part.type not in types]:
            listed = ", ".join(sorted(types)[:20]) + ", …" * (len(types) > 20)
            raise UserError(
                f"The project has no sentence for the act type `{unknown[0]}`. It has: {listed}."
            )
        if unknown := [slot.name for slot in act.slots if slot.name not in slots]:
            raise UserError(f"The project has no sentence with the slot `{unknown[0]}`. Add one.")

    @cached_property
    def _known(self) -> tuple[set[str], set[Fact], set[str]]:
        """Act types, facts and slots."""
        acts = [parse_act(next(iter(own.values())).act) for own in self._by_signature.values()]
        facts = {slot.fact for act in acts for slot in act.slots}
        return {p.type for act in acts for p in act.parts}, facts, {fact.slot for fact in facts}

    @cached_property
    def _by_name(self) -> dict[tuple[str, str], list[Act]]:
        templates = (s for s in self.sentences.values() if s.origin is Origin.TEMPLATE)
        found = defaultdict(list)
        for signature, text in {s.signature: s.act for s in templates}.items():
            act, name = parse_act(text), self.names.get(signature, "")
            for key in (("name", name), ("loosely", act_type(name)), ("type", act.type)):
                found[key].append(act)
        return dict(found)

    @cached_property
    def _templates(self) -> Templates:
        """A rejected template still defines its act, if no other does."""
        usable = (s for s in self.sentences.values() if s.status is Status.TEMPLATE)
        return Templates(sorted(usable, key=lambda s: self.status(s) is Status.REJECTED))

    @cached_property
    def _rejected_words(self) -> set[tuple[str, tuple[str, ...]]]:
        return {(signature, wordings.words(wording)) for signature, wording in self.rejections}

    @cached_property
    def _deleted_words(self) -> set[tuple[str, tuple[str, ...]]]:
        return {(signature, wordings.words(wording)) for signature, wording in self.deleted}
