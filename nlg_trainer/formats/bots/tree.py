"""A YAML or JSON file as a tree whose nodes know where they are in its text."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import yaml

from nlg_trainer.errors import UserError

MAX_CHARACTERS = 2_000_000
FLOW = "flow"  # The style of `[a, b]` and `{a: b}`.
_MAX_NODES, _MAX_DEPTH = 1_000_000, 100  # With every alias spelt out.
_FILLER = "\ufdd0"  # A noncharacter.
_SURROGATES = re.compile(r"(?i)(?<!\\)(?:\\\\)*\\ud[89ab][\da-f]{2}\\ud[c-f][\da-f]{2}")
ONLY_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029\ufffe\uffff]")
_NUMBER = re.compile(r"[-+]?(?:\d{1,99}(\.\d*)?|(\.\d+))([eE][-+]?\d\d?)?")
_CONSTANTS = {"": None, "~": None} | {
    spelling: value
    for name, value in (("null", None), ("true", True), ("false", False))
    for spelling in (name, name.title(), name.upper())
}

NodePath = tuple[str | int, ...]


@dataclass(eq=False, slots=True)
class Node:
    value: "str | list[Node] | dict[str, Node]"
    start: int
    end: int
    style: str = ""  # A scalar's quote, `|` or `>`; or FLOW.
    anchor: str = ""
    key_start: int = 0  # In a mapping.
    target: "Node | None" = None  # Of an alias.
    children: list["Node"] = field(default_factory=list)  # As written, `<<` included.
    size: int = 1
    depth: int = 0

    @property
    def data(self) -> Any:
        """By YAML 1.2, as Rasa reads it: `no` is text."""
        if isinstance(self.value, dict):
            return {key: node.data for key, node in self.value.items()}
        if isinstance(self.value, list):
            return [node.data for node in self.value]
        if not self.style and (number := _NUMBER.fullmatch(self.value)):
            return (float if number.lastindex else int)(self.value)
        return self.value if self.style else _CONSTANTS.get(self.value, self.value)

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()


class Tree:
    """libyaml reads both, JSON being YAML. Its positions are in characters."""

    def __init__(self, source: str, name: str) -> None:
        if len(source) > MAX_CHARACTERS:
            raise UserError(f"{name} is over {MAX_CHARACTERS // 10**6} MB. Split it.")
        self.source, self.name, self.is_json = source, name, name.lower().endswith(".json")
        self.aliases: list[Node] = []
        self.repeated_keys: list[Node] = []
        self._anchors: dict[str, Node] = {}
        readable = ONLY_IN_JSON.sub(" ", source) if self.is_json else source
        events = yaml.parse(_SURROGATES.sub(_joined, readable), yaml.CSafeLoader)
        self._events = (e for e in events if not isinstance(e, _FRAMING))
        try:
            first = next(self._events, None)
            self.root = self._node(first, 0) if first else Node("", 0, 0)
            next(self._events, None)  # An error may follow.
        except (yaml.YAMLError, ValueError) as error:
            mark, kind = getattr(error, "problem_mark", None), "JSON" if self.is_json else "YAML"
            where = f"{name}, line {mark.line + 1}" if mark else name
            problem = " ".join(str(getattr(error, "problem", error)).split())
            raise UserError(f"{where}: This is not valid {kind} ({problem}).") from error

    def along(self, path: NodePath) -> list[Node]:
        """From the root to the node at a path."""
        nodes = [self.root]
        for step in path:
            inside: Any = nodes[-1].value
            nodes.append(inside[step])
        return nodes

    def line_of(self, node: Node) -> int:
        return self.source.count("\n", 0, node.start) + 1

    def _node(self, event: Any, depth: int) -> Node:
        start, end = event.start_mark.index, event.end_mark.index
        if isinstance(event, yaml.AliasEvent):
            if not (target := self._anchors.get(event.anchor or "")):
                raise ValueError(f"nothing above *{event.anchor} has that anchor")
            node = replace(target, start=start, end=end, anchor="", target=target, children=[])
            self.aliases.append(node)
        elif isinstance(event, yaml.ScalarEvent):
            written = self.source[start:end].rstrip(" \t\r\n")
            is_string = self.is_json and event.style == '"'
            value = json.loads(written, strict=False) if is_string else event.value
            node = Node(value.replace(_FILLER, ""), start, start + len(written), event.style or "")
        else:
            node = self._collection(event, depth)
        if node.size > _MAX_NODES or node.depth > _MAX_DEPTH:
            raise UserError(
                f"{self.name} expands to over {_MAX_NODES:,} items through its aliases."
            )
        if event.anchor and not node.target:
            node.anchor, self._anchors[event.anchor] = event.anchor, node
        return node

    def _collection(self, opening: Any, depth: int) -> Node:
        if depth > _MAX_DEPTH:
            raise ValueError(f"it is nested over {_MAX_DEPTH} deep")
        nodes = []
        event: Any = next(self._events)
        while not isinstance(event, yaml.CollectionEndEvent):
            nodes.append(self._node(event, depth + 1))
            event = next(self._events)
        start, end = (mark.index if mark else 0 for mark in (event.start_mark, event.end_mark))
        end = end if end > start else nodes[-1].end  # Without a bracket, it ends at the next token.
        node = Node(nodes, opening.start_mark.index, end, FLOW if opening.flow_style else "")
        node.size += sum(child.size for child in nodes)
        node.depth, node.children = 1 + max((child.depth for child in nodes), default=0), nodes
        if isinstance(opening, yaml.MappingStartEvent):
            node.value, node.children = self._mapping(nodes), nodes[1::2]
        return node

    def _mapping(self, nodes: list[Node]) -> dict[str, Node]:
        own: dict[str, Node] = {}
        merged: dict[str, Node] = {}
        for key, node in zip(nodes[::2], nodes[1::2], strict=True):
            node.key_start, name = key.start, key.value if isinstance(key.value, str) else "?"
            if name == "<<":
                for base in node.value if isinstance(node.value, list) else [node]:
                    merged = (base.value if isinstance(base.value, dict) else {}) | merged
                continue
            self.repeated_keys += [key] * (name in own)
            own[name] = node
        return merged | own


_FRAMING = (
    yaml.StreamStartEvent,
    yaml.StreamEndEvent,
    yaml.DocumentStartEvent,
    yaml.DocumentEndEvent,
)


def _joined(pair: re.Match[str]) -> str:
    """libyaml refuses `\\ud83d\\ude00`, which Rasa reads. The positions after it have to stay."""
    return f"""{pair[0][:-12]}{json.loads(f'"{pair[0][-12:].lower()}"')}{_FILLER * 11}"""
