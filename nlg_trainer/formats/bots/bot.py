"""What every bot format is. One has to say where its texts are, and how it spells a placeholder."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self

from nlg_trainer.acts.act import Act, Kind, Slot, act_type, clean, parse_act
from nlg_trainer.acts.values import Reach
from nlg_trainer.acts.wordings import MAX_SENTENCE_CHARACTERS, placeholders
from nlg_trainer.errors import UserError
from nlg_trainer.formats.bots.splicing import Splicer
from nlg_trainer.formats.bots.tree import NodePath, Tree
from nlg_trainer.formats.bundles import Bundle
from nlg_trainer.formats.spellings import Spellings, key_of

TAKEN_BACK = "(taken back)"  # Holds a text's place, in a copy of the files that must not have it.
VARIANT_PREFIX = (
    "variant_"  # With a number, a slot for texts that differ only in buttons and the like.
)
_BOM = "\ufeff"


class Place(NamedTuple):
    file: str
    path: NodePath  # To a variant: usually an item of a list.
    key: NodePath = ()  # From there to its text.


class Text(NamedTuple):
    """One variant of a response, as it was found."""

    place: Place
    response: str
    act: Act  # Each text value is its own placeholder.
    wording: str
    spellings: Spellings
    written: str  # As the bot reads it.


class Variant(NamedTuple):
    """One to be written."""

    wording: str
    reach: Reach = {}  # noqa: RUF012


class Rewrite(NamedTuple):
    text: Text
    stays: bool
    added: list[Variant]  # If the text does not stay, the first takes its place.


class Addition(NamedTuple):
    """A wording for an act that the files have no text for."""

    response: str  # Empty if it has no name.
    act: Act
    variant: Variant
    spellings: Spellings


class Bot(ABC):
    NAME: ClassVar[str]  # In project files.
    TITLE: ClassVar[str]
    HAS_CONDITIONS: ClassVar[bool] = False  # Whether it can hold a reach, and new responses.

    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        self.texts: list[Text] = []
        self.notes: list[str] = []  # What can't be taught, and why.
        self.values: dict[str, list[str]] = {}  # That the bot declares, by slot.
        self._trees: dict[str, Tree] = {}
        self._settings = defaultdict[str, list[object]](list)
        self.spellings: Spellings = {}
        self._read()

    @staticmethod
    @abstractmethod
    def own_files(names: Sequence[str]) -> list[str]:
        """Those of a folder's files that make up a bot of this format; none if they are not one."""

    @abstractmethod
    def _read(self) -> None:
        """Call `_found` with each text."""

    @abstractmethod
    def _wording(self, written: str, keys: dict[str, str]) -> str:
        """With our placeholders, each through `held_in`. Raises UserError if it can't be taught."""

    @abstractmethod
    def _written(self, wording: str, spellings: Spellings, like: str) -> str:
        """The reverse. `like` is the text that the wording rewrites."""

    def joined(self, newer: Self) -> Self:
        """What a project keeps when another bot of its format is added."""
        if not {text.response for text in self.texts} & {text.response for text in newer.texts}:
            raise UserError(f"A project holds one {self.TITLE}. Make another project for this one.")
        return newer

    def written(self, wording: str, like: Text) -> str:
        return self._written(wording, self.spellings | like.spellings, like.written)

    def can_hold(self, variant: Variant, like: Text) -> bool:
        """Not if the bot would read it otherwise: `$size` before “-inch” is another parameter."""
        try:
            is_same = self._wording(self.written(variant.wording, like), {}) == variant.wording
        except UserError:
            return False
        return is_same and (self.HAS_CONDITIONS or not variant.reach)

    def rewritten(self, rewrites: Sequence[Rewrite], additions: Sequence[Addition] = ()) -> Bundle:
        by_file = defaultdict(list)
        for rewrite in rewrites:
            by_file[rewrite.text.place.file].append(rewrite)
        sources = {file: self._rewritten(self._trees[file], own) for file, own in by_file.items()}
        return self._with_sources(sources)

    def _rewritten(self, tree: Tree, rewrites: Sequence[Rewrite]) -> str:
        changing = (rewrite.text.place.path + rewrite.text.place.key for rewrite in rewrites)
        leaving = (r.text.place.path for r in rewrites if not (r.stays or r.added))
        splicer, items = Splicer.with_aliases_expanded(tree, changing, leaving), {}
        for text, stays, added in rewrites:
            own = [splicer.source((), splicer.tree.along(text.place.path)[-1])] * stays
            for variant in added:
                own.append(self._item(splicer, text, variant, is_copy=bool(own)))
            items[text.place.path] = own
        return splicer.source(splicer.with_items(items))

    def _item(self, splicer: Splicer, text: Text, variant: Variant, *, is_copy: bool) -> str:
        """The variant that has a text, with another in its place."""
        *_, parent, node = splicer.tree.along(text.place.path + text.place.key)
        edit = splicer.scalar(self.written(variant.wording, text), node, parent)
        return splicer.source([edit], splicer.tree.along(text.place.path)[-1])

    def _with_sources(self, sources: Mapping[str, str]) -> Bundle:
        marked = {name for name in sources if self.bundle.files[name].startswith(_BOM.encode())}
        return self.bundle.with_files(
            {name: (_BOM * (name in marked) + text).encode() for name, text in sources.items()}
        )

    def _data(self, file: str) -> Any:
        """None for a file that can't be read, which is noted, and exported as it is."""
        try:
            self._trees[file] = Tree(self.bundle.files[file].decode().removeprefix(_BOM), file)
        except UnicodeDecodeError:
            self.notes.append(f"{file} is not UTF-8 text. Save it again as UTF-8.")
        except UserError as error:
            self.notes.append(str(error))
        return self._trees[file].root.data if file in self._trees else None

    def _add_text(
        self,
        place: Place,
        response: str,
        written: object,
        facts: Iterable[Slot] = (),
        extras: object = None,
    ) -> None:
        """`facts` say when the text is used. Texts with other `extras` are taught apart."""
        try:
            if not isinstance(written, str) or not written.strip():
                raise UserError("The variant has no text.")
            if len(written) > MAX_SENTENCE_CHARACTERS:
                raise UserError(f"The text is over {MAX_SENTENCE_CHARACTERS:,} characters long.")
            keys: dict[str, str] = {}
            wording = clean(self._wording(written, keys))
            spellings = {key: spelling for spelling, key in keys.items()}
            if {one.key for one in placeholders(wording)} != spellings.keys() or not wording:
                raise UserError("The text has braces around something that is not a slot's name.")
            if len(spellings) < len(keys):
                raise UserError("The text has two slots whose names are nearly the same.")
            slots = (*(Slot(key, Kind.TEXT) for key in spellings), *facts)
            act = self._told_apart(Act(act_type(response), slots).blank(), (response, extras))
        except UserError as error:
            self._pass_through(place, response, str(error))
            return
        self.texts.append(Text(place, response, act, wording, spellings, written))
        self.spellings |= spellings

    def _pass_through(self, place: Place, response: str, reason: str) -> None:
        number = f", variant {place.path[-1] + 1}" if isinstance(place.path[-1], int) else ""
        self.notes.append(f"{place.file}, {response}{number}: {reason} It is exported as it is.")

    def _told_apart(self, act: Act, setting: object) -> Act:
        """A wording for “Tea or coffee?” must not get the buttons of “A hot drink?”."""
        if setting not in (known := self._settings[act.signature]):
            known.append(setting)
        if number := known.index(setting):
            act = Act(act.type, (*act.slots, Slot(f"{VARIANT_PREFIX}{number + 1}", Kind.YES)))
        return parse_act(str(act))


def register_placeholder(keys: dict[str, str], spelling: str) -> str:
    """Our placeholder for one of a file's, which is noted."""
    return f"{{{keys.setdefault(spelling, key_of(spelling))}}}"


def fact(*words: object) -> Slot:
    """A circumstance as a yes/no slot: `tier_gold`, `on_slack`."""
    return Slot(key_of(" ".join(map(str, words))), Kind.YES)


def mappings(data: object) -> list[tuple[int, dict[str, Any]]]:
    """The items of what should be a list of mappings, with their places."""
    items = enumerate(data) if isinstance(data, list) else ()
    return [(i, item) for i, item in items if isinstance(item, dict)]


def mapping(data: object) -> dict[str, Any]:
    return data if isinstance(data, dict) else {}
