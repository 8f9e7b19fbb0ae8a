"""Dialogflow agents, ES and CX, as they are exported. Only the default language is read."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

import regex

from nlg_trainer.acts.wordings import placeholders
from nlg_trainer.errors import UserError
from nlg_trainer.formats.bots.bot import (
    Addition,
    Bot,
    Place,
    Rewrite,
    Text,
    fact,
    mapping,
    mappings,
    register_placeholder,
)
from nlg_trainer.formats.bots.tree import NodePath
from nlg_trainer.formats.bundles import Bundle
from nlg_trainer.formats.spellings import Spellings, key_of, spelt

_NAME = r"[^\W\d](?:[\w-]*\w)?"
_ES_REFERENCE = rf"\${_NAME}(?:\.{_NAME})*|(?<![\w/])#{_NAME}(?:\.{_NAME})+"
_ES_SPECIAL = re.compile(rf"({_ES_REFERENCE})|([$#])\{{([^{{}}]*)\}}|\{{\{{|\}}\}}")
_ES_SIGN = re.compile(r"([$#])(\w+(?:[.,]\d+)*)")
_CX_REFERENCE = regex.compile(
    r"""\$sys\.func\.\w+(\((?:"(?:\\.|[^"\\])*+"|[^()"]|(?1))*+\))
      | \$(?:session|intent|page|flow|request)(?:\.[\w-]*\w|\[\d+\])+""",
    regex.VERBOSE,
)
_CX_WITH_TEXTS = ("flows", "agentTransitionRouteGroups")
_CX_LABELS = ("displayName", "event", "intent")


class _Agent(Bot):
    def __init__(self, *given: Any) -> None:
        self._names = Counter[str]()
        super().__init__(*given)

    def _agent(self) -> tuple[str, dict[str, Any]]:
        """Its folder, and its settings."""
        file = min((name for name in self.bundle.files if _is_agent(name)), key=len)
        return file.removesuffix("agent.json"), mapping(self._data(file))

    def _files_in(self, folder: str) -> list[str]:
        return sorted(f for f in self.bundle.files if f.startswith(folder) and f.endswith(".json"))

    def _numbered(self, name: str) -> str:
        """Messages that follow one another are responses of their own."""
        self._names[name] += 1
        return f"{name}/{self._names[name]}" if self._names[name] > 1 else name

    def _add_texts(self, place: Place, name: str, texts: object, channel: object) -> None:
        """Exports are full of empty texts, which say nothing."""
        facts = [fact("on", channel)] if channel else []
        own = enumerate(texts) if isinstance(texts, list) else [(None, texts)]
        if filled := [(i, text) for i, text in own if text and str(text).strip()]:
            name = self._numbered(f"{name}/{channel}" if channel else name)
        for i, text in filled:
            self._add_text(
                place if i is None else place._replace(path=(*place.path, i)), name, text, facts
            )

    def _note_values(self, parameter: object, file: str) -> None:
        if file in self.bundle.files:
            data = self._data(file)
            entries = mappings(mapping(data).get("entities", data))
            values = (str(entry.get("value") or "@") for _, entry in entries)
            self.values[key_of(str(parameter))] = [value for value in values if "@" not in value]


class DialogflowES(_Agent):
    NAME, TITLE = "dialogflow-es", "Dialogflow ES agent"

    @staticmethod
    def own_files(names: Sequence[str]) -> list[str]:
        return _agents_files(names, "intents/")

    def _read(self) -> None:
        self._root, agent = self._agent()
        self._language = str(agent.get("language") or "en").lower()
        for file in self._files_in(f"{self._root}intents/"):
            intent = {} if "_usersays_" in file else mapping(self._data(file))
            name = str(intent.get("name") or PurePosixPath(file).stem)
            for i, response in mappings(intent.get("responses")):
                for j, parameter in mappings(response.get("parameters")):
                    place = Place(file, ("responses", i, "parameters", j))
                    self._read_parameter(place, name, parameter)
                self._read_messages(Place(file, ("responses", i, "messages")), name, response)

    def _read_parameter(self, place: Place, intent: str, parameter: dict[str, Any]) -> None:
        entity, prompts = str(parameter.get("dataType")).lstrip("@"), parameter.get("prompts")
        entries = f"{self._root}entities/{entity}_entries_{self._language}.json"
        self._note_values(parameter.get("name"), entries)
        name = f"{intent}/ask {parameter.get('name')}"
        for i, prompt in enumerate(prompts) if isinstance(prompts, list) else ():
            at = place._replace(path=(*place.path, "prompts", i))
            if not isinstance(prompt, dict):
                self._add_text(at, name, prompt)
            elif self._is_default(prompt):
                self._add_text(at._replace(key=("value",)), name, prompt.get("value"))
        for key in ("promptMessages", "noMatchPromptMessages", "noInputPromptMessages"):
            self._read_messages(place._replace(path=(*place.path, key)), f"{name}/{key}", parameter)

    def _read_messages(self, place: Place, name: str, owner: dict[str, Any]) -> None:
        for i, message in mappings(owner.get(str(place.path[-1]))):
            at = place._replace(path=(*place.path, i, "speech"))
            if self._is_default(message) and str(message.get("type")) in ("0", "message"):
                self._add_texts(at, name, message.get("speech"), message.get("platform"))
            elif self._is_default(message):
                self._pass_through(at, name, f"Message {i + 1} is a rich one, not a text.")

    def _is_default(self, item: dict[str, Any]) -> bool:
        return str(item.get("lang") or self._language).lower() == self._language

    def _wording(self, written: str, keys: dict[str, str]) -> str:
        def ours(found: re.Match[str]) -> str:
            if found[2]:  # `${100}` is “$100”.
                return found[2] + self._wording(found[3], keys)
            return register_placeholder(keys, found[1]) if found[1] else found[0][0]

        return _ES_SPECIAL.sub(ours, written)

    def _written(self, wording: str, spellings: Spellings, like: str) -> str:
        """A sign that the original leaves unescaped, as in a link, stays so."""

        def escaped(text: str) -> str:
            text = re.sub(r"[{}]", r"\g<0>\g<0>", text)
            return _ES_SIGN.sub(lambda m: m[0] if m[0] in literal else f"{m[1]}{{{m[2]}}}", text)

        literal = _ES_SPECIAL.sub(" ", like)
        written = spelt(wording, _or_else("${}", wording, spellings), escaped)
        return re.sub(rf"([$#])({_ES_REFERENCE})", r"\1{\2}", written)


class DialogflowCX(_Agent):
    NAME, TITLE = "dialogflow-cx", "Dialogflow CX agent"

    @staticmethod
    def own_files(names: Sequence[str]) -> list[str]:
        return _agents_files(names, "flows/")

    def _read(self) -> None:
        self._root, agent = self._agent()
        self._language = str(agent.get("defaultLanguageCode") or "en").lower()
        for file in (f for top in _CX_WITH_TEXTS for f in self._files_in(f"{self._root}{top}/")):
            data, path = mapping(self._data(file)), PurePosixPath(file.removeprefix(self._root))
            owner = str(data.get("displayName") or unquote(path.stem)).strip()
            owner = f"{unquote(path.parts[1])}/{owner}" if len(path.parts) > 3 else owner
            for _, parameter in mappings(mapping(data.get("form")).get("parameters")):
                entity = str(parameter.get("entityType")).lstrip("@")
                entries = f"{self._root}entityTypes/{entity}/entities/{self._language}.json"
                self._note_values(parameter.get("displayName"), entries)
            for at, labels, message in _messages(data, (), ()):
                self._read_message(Place(file, at), "/".join([owner, *labels]), message)

    def _read_message(self, place: Place, name: str, message: dict[str, Any]) -> None:
        if str(message.get("languageCode") or self._language).lower() != self._language:
            return
        if "text" in message:
            at = place._replace(path=(*place.path, "text", "text"))
            self._add_texts(at, name, mapping(message["text"]).get("text"), message.get("channel"))
        elif "outputAudioText" in message:
            self._pass_through(place._replace(path=("",)), name, "It is for speech only.")

    def rewritten(self, rewrites: Sequence[Rewrite], additions: Sequence[Addition] = ()) -> Bundle:
        """A text message has to have a text, so it goes with its last one."""

        def message(text: Text) -> Place:
            return Place(text.place.file, text.place.path[:-3])

        bot = type(self)(super().rewritten(rewrites))
        emptied = {message(r.text): r.text for r in rewrites if not (r.stays or r.added)}
        gone = [
            Rewrite(text._replace(place=place), False, [])
            for place, text in emptied.items()
            if place.path[-2:-1] == ("messages",)
            and not bot._trees[place.file].along((*place.path, "text", "text"))[-1].value
        ]
        return Bot.rewritten(bot, gone)

    def _wording(self, written: str, keys: dict[str, str]) -> str:
        return _CX_REFERENCE.sub(lambda found: register_placeholder(keys, found[0]), written)

    def _written(self, wording: str, spellings: Spellings, like: str) -> str:
        return spelt(wording, _or_else("$session.params.{}", wording, spellings))


def _messages(
    data: Any, path: NodePath, labels: NodePath
) -> Iterator[tuple[NodePath, list[str], Any]]:
    """Wherever a flow or page has them: each with what leads to it as labels."""
    if path[-2:-1] == ("messages",) or path[-1:] == ("message",):
        yield path, list(map(str, labels)), mapping(data)
    elif isinstance(data, dict | list):
        if isinstance(data, dict) and path:
            label = next((data[key] for key in _CX_LABELS if data.get(key)), "")
            label = label or str(data.get("condition") or "").replace("$session.params.", "")[:60]
            labels = (*labels, str(label).removeprefix("sys.")) if label else labels
        for step, inner in data.items() if isinstance(data, dict) else enumerate(data):
            yield from _messages(inner, (*path, step), labels)


def _or_else(form: str, wording: str, spellings: Spellings) -> Spellings:
    return {one.key: form.format(one.key) for one in placeholders(wording)} | spellings


def _is_agent(name: str) -> bool:
    return PurePosixPath(name).name == "agent.json"


def _agents_files(names: Sequence[str], folder: str) -> list[str]:
    """The agent may be in a folder of its own. A stray file beside it could be a key."""
    roots = (name.removesuffix("agent.json") for name in names if _is_agent(name))
    roots_found = [root for root in roots if any(name.startswith(root + folder) for name in names)]
    if roots_found[1:]:
        raise UserError(f"There are {len(roots_found)} agents here. Choose the folder of one.")
    inside = {n: n.removeprefix(root) for root in roots_found for n in names if n.startswith(root)}
    return [
        name for name, own in inside.items() if "/" in own or own in ("agent.json", "package.json")
    ]
