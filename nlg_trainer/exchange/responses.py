"""The project as Rasa sees it: named responses, chosen among by slot conditions."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from rapidfuzz import fuzz

from nlg_trainer.acts import english
from nlg_trainer.acts.act import Act, parse_act
from nlg_trainer.acts.sentences import Sentence, Status
from nlg_trainer.acts.wordings import split
from nlg_trainer.errors import UserError
from nlg_trainer.formats.rasa import Domain, Variant, conditions, response_name
from nlg_trainer.project.project import Project
from nlg_trainer.wording.generator import Generator
from nlg_trainer.wording.phrasebook import Phrasebook


class Responses:
    def __init__(
        self, documents: Mapping[str, str], generator: Generator, acts: Iterable[Act] = ()
    ) -> None:
        self._generator, self._book = generator, generator.book
        self._is_imported = "rasa" in documents
        self._domain = Domain(documents["rasa"]) if self._is_imported else Domain()
        self._imported = self._domain.variants()
        firsts = [own[0] for own in self._imported.values()]
        self._spellings = {k: v for own in firsts for k, v in own.spellings.items()}
        written = {s.signature: s.act for s in self._book.sentences.values()}.values()
        known = [*map(parse_act, written), *acts, *(own.act for own in firsts)]
        self._by_name: defaultdict[str, dict[str, Variant]] = defaultdict(dict)
        for act in sorted(known, key=lambda act: act.signature):
            variant = self._variant(act)
            self._by_name[variant.response][act.signature] = variant

    def with_variants(self, lines: Sequence[Sentence]) -> str:
        """The domain's YAML with these wordings, and without the project's other ones."""
        there = {(key, v.text) for key, own in self._imported.items() for v in own}
        for line in lines:
            variant = self._rewritten(act := parse_act(line.act), line.wording, line.status)
            if (line.signature, line.wording) in there:
                continue
            if (text := self._rasa_text(line, variant)) is None:
                continue
            kept = [_condition(_rasa_slot(key, variant), v) for key, v in line.reach.items()]
            extras = {"condition": [*variant.extras.get("condition", ()), *kept]} if kept else {}
            self._domain.add(variant.response, text, variant.extras | extras)
            if not self._is_imported:
                self._declare_slots(act, variant)
        self.keep_only(lines)
        for name in () if self._is_imported else self._domain.responses:
            self._domain.give_default(name)
        return self.text()

    def text(self) -> str:
        return self._domain.text()

    def drop_what_was_taken_back(self) -> None:
        book = self._book
        self.keep_only([s for s in book.sentences.values() if book.status(s).ships])

    def answer(self, response: str, slots: Mapping[str, Any], variety: float) -> dict[str, Any]:
        """What Rasa's NLG protocol expects: the text with its slots filled, and any buttons."""
        entries = [e for e in self._domain.responses.get(response) or () if isinstance(e, dict)]
        matching = [
            e for e in entries if e.get("condition") and not e.get("channel") and _holds(e, slots)
        ]
        variants = [v for v in self._by_name.get(response, {}).values() if _holds(v.extras, slots)]
        if matching:  # As in Rasa, a variant whose condition holds goes before those with none.
            variants = [variant for variant in variants if variant.extras.get("condition")]
        for variant in sorted(
            variants, key=lambda v: (-len(v.extras.get("condition") or ()), -len(v.act.slots))
        ):
            with suppress(UserError):
                said = self._generator.choose(_filled(variant, slots), variety)
                extras = self._rewritten(variant.act, said.wording, said.status).extras
                return _interpolated(extras, slots) | {"text": said.text}
        for entry in matching or [e for e in entries if not e.get("condition")]:
            return {"text": ""} | _interpolated(entry, slots)
        return {"text": ""}  # Rasa also asks for responses that nobody has defined.

    def keep_only(self, lines: Iterable[Sentence]) -> None:
        book = self._book
        known = {(s.signature, s.wording) for s in book.sentences.values()}
        unwanted = (known | book.deleted | book.rejections) - {
            (s.signature, s.wording) for s in lines
        }
        self._domain.drop(lambda variant: (variant.act.signature, variant.text) in unwanted)

    def _rewritten(self, act: Act, wording: str, status: Status) -> Variant:
        """The variant whose buttons a wording gets. A template may be an edit of any of them."""
        if status is Status.TEMPLATE and (own := self._imported.get(act.signature)):
            return max(own, key=lambda variant: fuzz.ratio(variant.text, wording))
        return self._variant(act)

    def _variant(self, act: Act) -> Variant:
        if act.signature in self._imported:
            return self._imported[act.signature][0]
        held = [_condition(self._spellings.get(s, s), v) for s, v in conditions(act).items()]
        extras = {"condition": held} if held else {}
        return Variant(response_name(act), act.blank(), "", extras, self._spellings)

    def _declare_slots(self, act: Act, variant: Variant) -> None:
        for key in act.values:
            self._domain.declare(_rasa_slot(key, variant), "any")
        for slot in conditions(act):
            self._domain.declare(slot, "bool")

    def _rasa_text(self, line: Sentence, variant: Variant) -> str | None:
        """Rasa only pastes values in, so a variant can inflect one only if it never varies."""
        stretches, held = split(line.wording)
        text, *rest = (own.replace("{", "{{").replace("}", "}}") for own in stretches)
        for one, after in zip(held, rest, strict=True):
            value: str | None = f"{{{_rasa_slot(one.key, variant)}}}"
            if one.form:
                known = (
                    [line.reach[one.key]]
                    if one.key in line.reach
                    else self._book.values.get(one.slot, ())
                )
                value = english.inflected(known[0], one.form) if len(known) == 1 else None
            if value is None:
                return None
            text += value + after
        return text


def _condition(slot: str, value: object) -> dict[str, object]:
    return {"type": "slot", "name": slot, "value": value}


def _rasa_slot(key: str, variant: Variant) -> str:
    slot, _, number = key.partition("#")
    return variant.spellings.get(slot, slot) + f"_{number}" * bool(number)


def _holds(entry: Mapping[str, Any], slots: Mapping[str, Any]) -> bool:
    wanted = [c for c in entry.get("condition") or () if isinstance(c, dict)]
    return all(
        str(slots.get(c.get("name", ""))).lower() == str(c.get("value")).lower() for c in wanted
    )


def _filled(variant: Variant, slots: Mapping[str, Any]) -> Act:
    values = {}
    for key in variant.act.values:
        value = slots.get(_rasa_slot(key, variant))
        if value is None:
            raise UserError(f"The slot `{key}` is not set.")
        values[key] = f"{value:.15g}" if isinstance(value, float) else str(value)
    return variant.act.with_values(values)


def _interpolated(entry: Mapping[str, Any], slots: Mapping[str, Any]) -> dict[str, Any]:
    def fill(node: Any) -> Any:
        if isinstance(node, str):
            return re.sub(
                r"\{\{|\}\}|\{([\w-]+)\}",
                lambda m: str(slots.get(m[1], m[0])) if m[1] else m[0][0],
                node,
            )
        if isinstance(node, dict):
            return {str(key): fill(value) for key, value in node.items()}
        return [fill(item) for item in node] if isinstance(node, list) else node

    return {key: fill(value) for key, value in entry.items() if key not in ("condition", "id")}


def documents_with_only(sentences: Sequence[Sentence], project: Project) -> dict[str, str]:
    """The imported files, less the project's other templates: for a copy that leaves it."""
    documents = project.documents
    if "rasa" in documents:
        responses = Responses(documents, Generator(Phrasebook.of(project)))
        responses.keep_only(sentences)
        documents["rasa"] = responses.text()
    return documents
