"""Rasa's `responses`: read as templates, and written back with more variants."""

import copy
import io
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from nlg_trainer.acts.act import Act, Kind, Slot, act_type, clean, identifier, parse_act
from nlg_trainer.acts.wordings import MAX_SENTENCE_CHARACTERS
from nlg_trainer.errors import UserError
from nlg_trainer.formats.source import Row, Source, read_text

MAX_YAML_CHARACTERS = 2_000_000
_MAX_NODES = 1_000_000  # With every alias spelt out.
_SLOT = re.compile(r"\{\{|\}\}|\{(\w[\w-]*)\}")


class Variant(NamedTuple):
    """One entry of a response that we can read as an act."""

    response: str
    act: Act  # Each text value is its own placeholder.
    text: str
    extras: dict[str, Any]  # Buttons and the like, which new variants inherit.
    spellings: dict[str, str]  # Rasa's own name for each slot.


def read_domain(path: Path) -> Source:
    text = read_text(path)
    document = Domain(text, path.name)
    source = Source(documents={"rasa": text})
    for where, found in document.entries():
        if isinstance(found, Variant):
            row = Row(f"{path.name}, {where}", str(found.act), found.text)
            source.rows.append(row._replace(response=found.response))
        else:
            source.notes.append(f"{path.name}, {where}: {found} It is exported as it is.")
    if not source.rows:
        raise UserError(
            f"{path.name} has no `responses` with text. Choose the file that holds them."
        )
    source.entities = document.slot_values()
    return source


class Domain:
    """A Rasa domain or responses file, with its order and comments kept."""

    def __init__(self, text: str = 'version: "3.1"\n', name: str = "The Rasa file") -> None:
        if len(text) > MAX_YAML_CHARACTERS:
            raise UserError(
                f"{name} is over {MAX_YAML_CHARACTERS // 10**6} MB. Split it into smaller files."
            )
        self._yaml = YAML()
        self._yaml.preserve_quotes, self._yaml.width = True, 4096
        try:
            self._data = self._yaml.load(text)
            is_too_large = _size(self._data, {}) > _MAX_NODES
        except (YAMLError, RecursionError, ValueError) as error:
            mark = getattr(error, "problem_mark", None)
            where = f"{name}, line {mark.line + 1}" if mark else name
            raise UserError(
                f"{where}: This is not valid YAML ({getattr(error, 'problem', error)})."
            ) from error
        if is_too_large:
            raise UserError(f"{name} expands to over {_MAX_NODES:,} items through its aliases.")
        if not isinstance(self._data, dict) or not isinstance(
            self._data.get("responses") or {}, dict
        ):
            raise UserError(
                f"{name} is not a Rasa domain: it should map `responses` to their variants."
            )

    @property
    def responses(self) -> dict[str, Any]:
        if not self._data.get("responses"):
            self._data["responses"] = {}
        responses: dict[str, Any] = self._data["responses"]
        return responses

    def entries(self) -> Iterator[tuple[str, Variant | str]]:
        """Where each variant is, and the variant or the reason that it can't be a template."""
        for name, variants in self.responses.items():
            for number, entry in enumerate(
                variants if isinstance(variants, list) else [variants], 1
            ):
                yield f"{name}, variant {number}", _variant(str(name), entry)

    def variants(self) -> dict[str, list[Variant]]:
        """By signature."""
        found: dict[str, list[Variant]] = {}
        for _, variant in self.entries():
            if isinstance(variant, Variant):
                found.setdefault(variant.act.signature, []).append(variant)
        return found

    def slot_values(self) -> list[dict[str, str]]:
        slots = self._data.get("slots")
        return [
            {identifier(str(name)): str(value)}
            for name, slot in (slots.items() if isinstance(slots, dict) else ())
            if isinstance(slot, dict)
            for value in (
                slot["values"]
                if isinstance(slot.get("values"), list)
                else [slot.get("initial_value")]
            )
            if isinstance(value, str | int | float) and (value or "values" in slot)
        ]

    def add(self, response: str, text: str, extras: Mapping[str, Any]) -> None:
        variants = self._own_variants(response)
        if not any(
            v.get("text") == text and v.get("condition") == extras.get("condition")
            for v in variants
        ):
            variants.append({"text": DoubleQuotedScalarString(text), **copy.deepcopy(dict(extras))})

    def drop(self, is_unwanted: Callable[[Variant], bool]) -> None:
        for name, entries in list(self.responses.items()):
            for i in reversed(range(len(entries))) if isinstance(entries, list) else ():
                variant = _variant(str(name), entries[i])
                if isinstance(variant, Variant) and is_unwanted(variant):
                    del self._own_variants(name)[i]
                    self.give_default(name, if_empty=True)

    def give_default(self, response: str, *, if_empty: bool = False) -> None:
        """Rasa needs a variant with no condition. Ours is silent, as the designer wrote none."""
        variants = self.responses[response]
        if not (variants if if_empty else any(not v.get("condition") for v in variants)):
            variants.append({"text": DoubleQuotedScalarString("")})

    def _own_variants(self, response: str) -> list[Any]:
        """Through a YAML alias, a change to one response's list would change another's too."""
        variants = self.responses.setdefault(response, [])
        if not isinstance(variants, list):
            variants = self.responses[response] = [variants]
        elif getattr(getattr(variants, "anchor", None), "value", None):
            variants = self.responses[response] = list(variants)
        own: list[Any] = variants
        return own

    def declare(self, slot: str, kind: str) -> None:
        """Declare a slot in a file that we started; an imported file has its own declarations."""
        declared = {"type": kind, "influence_conversation": False, "mappings": [{"type": "custom"}]}
        self._data.setdefault("slots", {}).setdefault(slot, declared)

    def text(self) -> str:
        written = io.StringIO()
        self._yaml.dump(self._data, written)
        return written.getvalue()


def response_name(act: Act) -> str:
    """strs that differ only in yes and no share a response, with conditions."""
    suffix = {Kind.DONTCARE: "_dontcare", Kind.NONE: "_none"}
    is_choice = len({fact.slot for fact in act.facts}) < len(act.facts)
    suffix |= {Kind.YES: "_yes", Kind.NO: "_no"} if is_choice else {}
    suffix |= {} if act.type == "request" else {Kind.ASKED: "_asked"}
    slots = (fact.slot + suffix.get(fact.kind, "") for fact in act.facts)
    return re.sub(r"\W", "_", "_".join(["utter", act.type, *slots]))


def conditions(act: Act) -> dict[str, bool]:
    is_choice = len({fact.slot for fact in act.facts}) < len(act.facts)
    polar = (f for f in act.facts if f.kind in (Kind.YES, Kind.NO) and not is_choice)
    return {fact.slot: fact.kind is Kind.YES for fact in polar}


def _variant(response: str, entry: object) -> Variant | str:
    text = entry.get("text") if isinstance(entry, dict) else None
    if not isinstance(entry, dict) or not isinstance(text, str) or not text.strip():
        return "The variant has no text."
    if entry.get("channel"):
        return "The variant is for one channel only."
    if re.search(r"\{\{\s*\w+\s*\}\}", text) or re.search(r"[{}]", _SLOT.sub("", text)):
        return "The text has braces around something that is not a slot's name."
    if len(text) > MAX_SENTENCE_CHARACTERS:
        return f"The text is over {MAX_SENTENCE_CHARACTERS:,} characters long."
    names = [name for name in _SLOT.findall(text) if name]
    slots = [Slot(name, Kind.TEXT, f"{{{name}}}") for name in dict.fromkeys(map(identifier, names))]
    for condition in entry.get("condition") or ():
        if not isinstance(condition, dict) or repr(condition.get("value")) not in ("True", "False"):
            return "The variant has a condition that is not true or false."
        names.append(str(condition.get("name")))
        slots.append(Slot(identifier(names[-1]), Kind.YES if condition["value"] else Kind.NO))
    try:
        act = parse_act(str(Act(act_type(response), tuple(slots))))
    except UserError:
        return "The name of the response, or of a slot, has characters that an act can't have."
    plain = _SLOT.sub(
        lambda found: f"{{{identifier(found[1])}}}" if found[1] else found[0][0], text
    )
    extras = {key: value for key, value in entry.items() if key not in ("text", "id")}
    return Variant(response, act, clean(plain), extras, {identifier(name): name for name in names})


def _size(node: object, sizes: dict[int, int]) -> int:
    if not isinstance(node, dict | list):
        return 1
    if id(node) not in sizes:
        sizes[id(node)] = _MAX_NODES  # Until it is known: a node that holds itself has no end.
        children = node.values() if isinstance(node, dict) else node
        sizes[id(node)] = 1 + sum(_size(child, sizes) for child in children)
    return sizes[id(node)]
