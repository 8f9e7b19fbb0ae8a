"""Answers Rasa's NLG requests: a variant is chosen as Rasa 3.6 would, and said in our wording."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from nlg_trainer.acts import english
from nlg_trainer.acts.act import Act, parse_act
from nlg_trainer.acts.sentences import Origin, Status
from nlg_trainer.errors import UserError
from nlg_trainer.exchange.rewriting import TextIndex
from nlg_trainer.formats.bots.bot import mapping, mappings
from nlg_trainer.formats.bots.rasa import Entry, Rasa, conditions, own_spellings, response_name
from nlg_trainer.formats.spellings import Spellings
from nlg_trainer.wording.generator import Generator

_FIELD = re.compile(r"\{\{|\}\}|\{([^\n{}]+)\}|[{}]")
_FILLED_KEYS = ("text", "image", "custom", "buttons", "attachment", "quick_replies")
_UNSET = "\0"

Slots = Mapping[str, Any]


class _Option(NamedTuple):
    entry: Entry
    act: Act | None = None  # None for a variant that the project has not taken in.
    spellings: Spellings = {}  # noqa: RUF012


class RasaAnswers:
    def __init__(
        self,
        rasa: Rasa,
        generator: Generator,
        acts: Iterable[Act],
        spellings: Mapping[str, Spellings],
    ) -> None:
        self._generator, book = generator, generator.book
        self._options = defaultdict[str, list[_Option]](list)
        index, texts = TextIndex(rasa, book), {text.place: text for text in rasa.texts}
        written = {s.signature: parse_act(s.act) for s in book.sentences.values()}
        for name, own in rasa.responses.items():
            for place, entry in own:
                _require_servable(name, entry)
                if not (text := texts.get(place)):
                    self._options[name].append(_Option(entry))
                elif act := written.get(index.signatures[place]):
                    self._options[name].append(_Option(entry, act, text.spellings))
                else:
                    is_gone = index.is_left_out(text, set())
                    self._options[name].append(_Option(entry, text.act if is_gone else None))
        housed = set(index.signatures.values())
        for signature, act in sorted(({a.signature: a for a in acts} | written).items()):
            if signature in housed:
                continue
            theirs = own_spellings(act, rasa.spellings | spellings.get(signature, {}))
            if like := index.of(act):
                option = _Option(rasa.entry(like[0].place), act, theirs | like[0].spellings)
                self._options[like[0].response].append(option)
            else:
                entry = {"condition": needed} if (needed := conditions(act)) else {}
                name = response_name(act, book.names.get(signature, ""))
                self._options[name].append(_Option(entry, act, theirs))

    def answer(self, response: str, slots: Slots, channel: str, variety: float) -> Entry:
        """The text with its slots filled, and any buttons. With nothing to say, it is empty."""
        options = _eligible(self._options.get(response, []), slots, channel)
        options = (
            random.sample(options, len(options)) if variety else sorted(options, key=self._rank)
        )
        shown = {name: self._shown(value) for name, value in slots.items()}
        said = sorted(self._rendered(options, shown, variety), key=lambda one: one[1].count(_UNSET))
        entry, text = next(iter(said), (options[0].entry if options else {}, ""))
        shown = {name: value.replace(_UNSET, "") for name, value in shown.items()}
        sent = {k: v for k, v in entry.items() if k not in ("condition", "channel", "id")}
        filled = {k: _interpolated(v, shown) for k, v in sent.items() if k in _FILLED_KEYS}
        return sent | filled | {"text": re.sub(f" ?{_UNSET}", "", text)}

    def _rank(self, option: _Option) -> tuple[int, ...]:
        """The most conditions first, then the designer's voice, then the most slots."""
        act, book = option.act, self._generator.book
        is_voiced = act and book.shipping(act.signature, Origin.TAUGHT)
        slots = len(act.slots) if act else -1
        return -len(option.entry.get("condition") or ()), not is_voiced, -slots

    def _rendered(
        self, options: Iterable[_Option], shown: Mapping[str, str], variety: float
    ) -> Iterator[tuple[Entry, str]]:
        """Up to the first that has all its values."""
        for entry, act, spellings in options:
            text = None if act else _interpolated(str(entry.get("text") or ""), shown)
            with suppress(UserError):  # Each of its wordings was taken back.
                if act:
                    values = {k: _value(spellings.get(k, f"{{{k}}}"), shown) for k in act.values}
                    said = self._generator.choose(act.with_values(values), variety)
                    is_bots_own = "text" in entry
                    is_usable = (
                        said.status is not Status.PLAIN if is_bots_own else _UNSET not in said.text
                    )
                    text = said.text if is_usable else None
            if text is not None:
                yield entry, text
                if _UNSET not in text:
                    return

    def _shown(self, value: object) -> str:
        """Rasa would say “None”, “5.0” and “['tea', 'milk']”."""
        if isinstance(value, list) and (items := list(map(self._shown, value))):
            is_english = self._generator.book.is_english
            return english.listed(items) if is_english else ", ".join(items)
        if value is None or value == []:
            return _UNSET
        return f"{value:.15g}" if isinstance(value, float) else str(value)


def _require_servable(response: str, entry: Entry) -> None:
    is_jinja = mapping(entry.get("metadata")).get("template") == "jinja"
    if isinstance(entry.get("condition"), str):
        feature = "a condition written as an expression"
    elif is_jinja and re.search(r"\{[{%]", str(entry)):
        feature = "a Jinja template"
    else:
        return
    raise UserError(
        f"{response} has {feature}, which only Rasa Pro can work out. "
        "Use `export` in place of `serve`."
    )


def _eligible(options: list[_Option], slots: Slots, channel: str) -> list[_Option]:
    """The channel's own variants come first; among those, the ones whose conditions hold."""
    for wanted in (channel, None):
        own = [option for option in options if option.entry.get("channel") == wanted]
        conditional = [o for o in own if o.entry.get("condition") and _holds(o.entry, slots)]
        if found := conditional or [o for o in own if o.entry.get("condition") is None]:
            return found
    return []


def _holds(entry: Entry, slots: Slots) -> bool:
    def folded(value: object) -> object:
        return value.casefold() if isinstance(value, str) else value

    return all(
        folded(slots.get(str(condition.get("name")))) == folded(condition.get("value"))
        for _, condition in mappings(entry["condition"])
    )


def _value(spelling: str, shown: Mapping[str, str]) -> str:
    return spelling[1:-1] if spelling.startswith("{{") else shown.get(spelling[1:-1], _UNSET)


def _interpolated(node: Any, shown: Mapping[str, str]) -> Any:
    """As in Rasa, a text with a brace that is not a slot's stays as it is: it may be JSON."""
    if isinstance(node, dict):
        return {key: _interpolated(value, shown) for key, value in node.items()}
    if isinstance(node, list):
        return [_interpolated(item, shown) for item in node]
    if not isinstance(node, str):
        return node
    if all(m[0] in ("{{", "}}") or m[1] in shown for m in _FIELD.finditer(node)):
        return _FIELD.sub(lambda found: shown[found[1]] if found[1] else found[0][0], node)
    return node
