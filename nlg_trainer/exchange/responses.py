"""The project as Rasa sees it: named responses, chosen among by slot conditions."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from nlg_trainer.errors import UserError
from nlg_trainer.formats.rasa import Domain, Variant, conditions, response_name
from nlg_trainer.generator.generator import Generator
from nlg_trainer.language import english
from nlg_trainer.language.acts import Act, Kind, Signature, Slot, parse_act
from nlg_trainer.language.clauses import MeaningError
from nlg_trainer.language.meaning import pattern_of
from nlg_trainer.language.patterns import Pattern, Placeholder, placeholder
from nlg_trainer.language.surface import realise

if TYPE_CHECKING:
    from nlg_trainer.exchange.exporting import Line

NO_INFORMATION = "Sorry, I don't have that information."


class Responses:
    def __init__(
        self, documents: Mapping[str, str], generator: Generator, acts: Iterable[Act] = ()
    ) -> None:
        self._generator = generator
        self._is_imported = "rasa" in documents
        self._domain = Domain(documents["rasa"]) if self._is_imported else Domain()
        self._imported = self._domain.variants()
        self._by_name: defaultdict[str, dict[Signature, Variant]] = defaultdict(dict)
        signatures = {e.signature for e in generator.book.entries} | {act.signature for act in acts}
        for signature in sorted(signatures | self._imported.keys()):
            variant = self._variant(signature)
            self._by_name[variant.response][signature] = variant

    def with_variants(self, lines: Sequence["Line"], values: Mapping[str, Sequence[str]]) -> str:
        """The domain's YAML, with these sentences added as variants."""
        patterns: defaultdict[Signature, dict[Pattern, None]] = defaultdict(dict)
        for line in lines:
            act = parse_act(line.act)
            with suppress(MeaningError):
                if not (line.origin == "template" and act.signature in self._imported):
                    patterns[act.signature][pattern_of(line.text, act)] = None
        for signature, own in patterns.items():
            variant = self._variant(signature)
            fitting = {p: fixed for p in own if (fixed := _for_all_values(p, values))}
            # With no wording that suits every value, an imperfect "a" beats having no response.
            for pattern in fitting.values() or (
                [] if signature in self._imported else list(own)[:1]
            ):
                self._domain.add(variant.response, _rasa_text(pattern, variant), variant.extras)
            for slot in () if self._is_imported else variant.act.slots:
                if slot.kind is Kind.TEXT or slot.name in conditions(signature):
                    self._domain.declare(_rasa_slot(slot, variant), "any" if slot.value else "bool")
        for name in self._domain.responses:
            if name in self._by_name and not self._domain.has_default(name):
                self._domain.add(name, NO_INFORMATION, {})  # Rasa says this if no condition holds.
        return self._domain.text()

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
                text = self._generator.reply(_filled(variant, slots), variety)
                return _interpolated(variant.extras, slots) | {"text": text}
        for entry in matching or [e for e in entries if not e.get("condition")]:
            return {"text": ""} | _interpolated(entry, slots)
        # Rasa also asks for responses that nobody has defined, and takes no text as silence.
        return {"text": NO_INFORMATION if response in self._by_name else ""}

    def _variant(self, signature: Signature) -> Variant:
        if signature in self._imported:
            return self._imported[signature]
        slots: list[Slot] = []
        for facts in signature.entities:
            for name, kind in sorted(facts, key=lambda fact: fact.slot != signature.head):
                number = 1 + sum(slot.name == name and bool(slot.value) for slot in slots)
                slots.append(
                    Slot(name, kind, str(Placeholder(name, number)) if kind is Kind.TEXT else "")
                )
        spellings = {
            k: v for variant in self._imported.values() for k, v in variant.spellings.items()
        }
        held = [
            {"type": "slot", "name": spellings.get(s, s), "value": v}
            for s, v in conditions(signature).items()
        ]
        extras = {"condition": held} if held else {}
        return Variant(
            response_name(signature), Act(signature.type, tuple(slots)), "", extras, spellings
        )


def _rasa_slot(slot: Slot, variant: Variant) -> str:
    held = placeholder(slot.value)
    name = variant.spellings.get(slot.name, slot.name)
    return f"{name}_{held.number}" if held and held.number > 1 else name


def _rasa_text(pattern: Pattern, variant: Variant) -> str:
    escaped = tuple(
        t if placeholder(t) else t.replace("{", "{{").replace("}", "}}") for t in pattern
    )
    slots = (
        s._replace(value=f"{{{_rasa_slot(s, variant)}}}") if s.value else s
        for s in variant.act.slots
    )
    return realise(escaped, Act(variant.act.type, tuple(slots))) or ""


def _for_all_values(pattern: Pattern, values: Mapping[str, Sequence[str]]) -> Pattern | None:
    """Rasa only pastes values in, so a variant can't inflect one, nor choose between a and an."""
    tokens = list(pattern)
    for i, token in enumerate(pattern):
        if not (held := placeholder(token)):
            continue
        own = values.get(held.slot, ())[:500]
        if held.form == "plural" and len(own) == 1:
            tokens[i] = english.plural(own[0])
        elif held.form:
            return None
        if i and pattern[i - 1] in ("a", "an") and own:
            articles = {english.article(value.split()[0]) for value in own}
            if len(articles) > 1:
                return None
            tokens[i - 1] = articles.pop()
    return tuple(tokens)


def _holds(entry: Mapping[str, Any], slots: Mapping[str, Any]) -> bool:
    wanted = [c for c in entry.get("condition") or () if isinstance(c, dict)]
    return all(
        str(slots.get(c.get("name", ""))).lower() == str(c.get("value")).lower() for c in wanted
    )


def _filled(variant: Variant, slots: Mapping[str, Any]) -> Act:
    filled = []
    for slot in variant.act.slots:
        if slot.kind is Kind.TEXT:
            value = slots.get(_rasa_slot(slot, variant))
            text = " ".join((f"{value:.15g}" if isinstance(value, float) else str(value)).split())
            if value is None or not text:
                raise UserError(f"The slot `{slot.name}` is not set.")
            slot = slot._replace(value=text)
        filled.append(slot)
    return Act(variant.act.type, tuple(filled))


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
