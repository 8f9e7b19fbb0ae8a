"""A generator as two byte strings: its language as MessagePack, and its weights as safetensors."""

import zlib
from typing import TYPE_CHECKING, TypeVar

import msgspec

from nlg_trainer.errors import UserError
from nlg_trainer.generator.recipes import Recipe
from nlg_trainer.generator.vocabulary import Vocabulary
from nlg_trainer.language.acts import Signature
from nlg_trainer.language.lexicon import Frame, Lexicon
from nlg_trainer.language.patterns import Pattern
from nlg_trainer.language.phrasebook import Entry, Origin, Phrasebook
from nlg_trainer.language.phrases import Phrase

if TYPE_CHECKING:
    from nlg_trainer.generator.model import Model

T = TypeVar("T")
_MAX_UNPACKED_BYTES = 500_000_000
_MAX_HIDDEN = 2048


class DamagedModelError(UserError):
    def __init__(self) -> None:
        super().__init__(
            "The saved model is damaged. Run `train`, or open the window, to rebuild it."
        )


class _Frames(msgspec.Struct):
    frames: dict[str, Frame] = {}


class _Network(msgspec.Struct):
    """The part of `_Language` that a model needs, which is far quicker to read than all of it."""

    lexicon: _Frames
    vocabulary: Vocabulary | None
    recipe: Recipe | None
    checksum: int


class _Language(msgspec.Struct):
    lexicon: Lexicon
    keywords: dict[str, list[str]]
    signatures: list[Signature]
    phrases: list[Phrase]
    entries: list[tuple[int, Origin, int, Pattern, list[int]]]  # With indices into the two above.
    flags: dict[int, str]
    vocabulary: Vocabulary | None
    recipe: Recipe | None
    checksum: int  # Of the weights.


def pack(book: Phrasebook, model: "Model | None") -> tuple[bytes, bytes | None]:
    weights = None
    if model:
        from safetensors.torch import save

        weights = save({name: t.detach().cpu().clone() for name, t in model.state_dict().items()})
    signatures: dict[Signature, int] = {}
    phrases: dict[Phrase, int] = {}
    entries = [
        (
            entry.id,
            entry.origin,
            signatures.setdefault(entry.signature, len(signatures)),
            entry.pattern,
            [phrases.setdefault(phrase, len(phrases)) for phrase in entry.phrases],
        )
        for entry in book.entries
    ]
    language = _Language(
        book.lexicon,
        book.keywords,
        list(signatures),
        list(phrases),
        entries,
        book.flags,
        model.vocabulary if model else None,
        model.recipe if model else None,
        zlib.crc32(weights or b""),
    )
    return zlib.compress(msgspec.msgpack.encode(language), 1), weights


def unpack(language: bytes, weights: bytes | None) -> tuple[Phrasebook, "Model | None"]:
    stored = _decoded(language, _Language)
    try:
        entries = tuple(
            Entry(
                i,
                origin,
                stored.signatures[s],
                pattern,
                tuple([stored.phrases[p] for p in phrases]),
            )
            for i, origin, s, pattern, phrases in stored.entries
        )
    except IndexError as error:
        raise DamagedModelError from error
    book = Phrasebook(stored.lexicon, entries, stored.flags, stored.keywords)
    return book, _model(stored, weights)


def unpack_model(language: bytes, weights: bytes | None) -> "Model | None":
    return _model(_decoded(language, _Network), weights)


def _model(stored: _Language | _Network, weights: bytes | None) -> "Model | None":
    if weights is None or stored.vocabulary is None or stored.recipe is None:
        return None
    if zlib.crc32(weights) != stored.checksum or stored.recipe.hidden > _MAX_HIDDEN:
        raise DamagedModelError

    from safetensors import SafetensorError
    from safetensors.torch import load

    from nlg_trainer.generator.model import Model

    try:
        model = Model(stored.vocabulary, Lexicon(frames=stored.lexicon.frames), stored.recipe)
        model.load_state_dict(load(weights))
    except (SafetensorError, RuntimeError, LookupError) as error:
        raise DamagedModelError from error
    return model.eval()


def _decoded(language: bytes, shape: type[T]) -> T:
    try:
        unpacker = zlib.decompressobj()
        unpacked = unpacker.decompress(language, _MAX_UNPACKED_BYTES)
        return msgspec.msgpack.decode(unpacked, type=shape)
    except (zlib.error, msgspec.MsgspecError) as error:
        raise DamagedModelError from error
