"""Changes a YAML or JSON file's text in a few places, and leaves every other character be."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from nlg_trainer.errors import UserError
from nlg_trainer.formats.bots.tree import FLOW, ONLY_IN_JSON, Node, NodePath, Tree

_DASH = re.compile(r"(?m)^ *-(?=\s)")
_REST_OF_LINE = re.compile(r"([^\r\n]*)(?:\r?\n)?")


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class Splicer:
    """Its methods give text or edits for the file as it was; `source` applies them."""

    def __init__(self, tree: Tree) -> None:
        self.tree, self._source = tree, tree.source

    @classmethod
    def with_aliases_expanded(
        cls, tree: Tree, changing: Iterable[NodePath], leaving: Iterable[NodePath]
    ) -> "Splicer":
        """With the aliases spelt out through which a change here would show elsewhere too."""
        splicer = cls(tree)
        if not tree.aliases:
            return splicer
        nodes = {node for path in changing for node in tree.along(path)}
        nodes |= {base for node in nodes for base in _bases(node)}
        targets = nodes | {node for path in leaving for node in tree.along(path)[-1].walk()}
        aliases = (alias for alias in tree.aliases if alias in nodes or alias.target in targets)
        edits = (Edit(alias.start, alias.end, splicer.flow(alias.data)) for alias in aliases)
        return cls(Tree(splicer.source(edits), tree.name))

    def source(self, edits: Iterable[Edit], within: Node | None = None) -> str:
        position, end = (within.start, within.end) if within else (0, len(self._source))
        pieces = []
        for edit in sorted(edits, key=lambda edit: edit[:2]):
            pieces += [self._source[position : edit.start], edit.text]
            position = max(position, edit.end)
        return "".join([*pieces, self._source[position:end]])

    def flow(self, data: object) -> str:
        """Rasa unescapes a file only if all of it is ASCII, so one that relies on that stays so."""
        written = json.dumps(data, ensure_ascii=self._is_escaped)
        return ONLY_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", written)

    def block(self, data: Any, column: int = 0) -> str:
        """For a place at that column."""
        if isinstance(data, list) and data:
            lines = [f"- {self.block(item, column + 2)}" for item in data]
        elif isinstance(data, dict) and data:
            lines = [self._entry(key, value, column) for key, value in data.items()]
        else:
            return self.flow(data)
        return (self._newline + " " * column).join(lines)

    def item(self, data: object, like: Node) -> str:
        """For a place beside another in a list."""
        return self.flow(data) if like.style == FLOW else self.block(data, self._column(like.start))

    def scalar(self, text: str, like: Node, parent: Node) -> Edit:
        """In the old one's style, if that can hold the text."""
        old, written = self._source[like.start : like.end], ""
        if like.style in ("|", ">") and (first := re.search(r"\n( +)\S", old)):
            lines = (line and first[1] + line for line in text.split("\n"))
            written = self._newline.join([old.splitlines()[0], *lines])
        elif like.style == "'":
            written = "'{}'".format(text.replace("'", "''"))
        elif not like.style and "${" not in text:  # Rasa takes that for a variable of the shell's.
            written = text
        is_kept = (text.isascii() or not self._is_escaped) and _reads_as(written, text, parent)
        return Edit(like.start, like.end, written if is_kept else self.flow(text))

    def without_anchors(self, node: Node, *but: Node) -> list[Edit]:
        """For a copy: an anchor may be defined only once."""
        anchored = (one for one in node.walk() if one.anchor and one not in but)
        return [Edit(one.start, one.start + len(f"&{one.anchor}"), "") for one in anchored]

    def without_key(self, value: Node, mapping: Node) -> list[Edit]:
        if value not in mapping.children:
            return []  # It is merged in.
        i = mapping.children.index(value)
        if following := mapping.children[i + 1 : i + 2]:
            return [Edit(value.key_start, following[0].key_start, "")]
        return [Edit(mapping.children[i - 1].end, value.end, "")]

    def with_keys(self, entries: Mapping[str, object], mapping: Node) -> Edit:
        last = mapping.children[-1]
        if mapping.style == FLOW:
            return Edit(last.end, last.end, f", {self.flow(entries)[1:-1]}")
        column, end = self._column(last.key_start), self._line_ends(last.end)[0]
        return Edit(end, end, self._newline + " " * column + self.block(dict(entries), column))

    def with_items(self, items: Mapping[NodePath, list[str]]) -> Iterator[Edit]:
        """Put any number of items in the place of each of these. A lone value becomes a list."""
        by_list = defaultdict[Node, dict[Node, list[str]]](dict)
        for path, new in items.items():
            *_, parent, node = self.tree.along(path)
            if isinstance(parent.value, list):
                by_list[parent][node] = new
            else:
                yield Edit(node.start, node.end, new[0] if len(new) == 1 else f"[{', '.join(new)}]")
        for parent, own in by_list.items():
            yield from (self._in_flow if parent.style == FLOW else self._in_block)(parent, own)

    def _in_block(self, parent: Node, items: Mapping[Node, list[str]]) -> Iterator[Edit]:
        after = parent.start - self._column(parent.start)
        for node in parent.children:
            if (new := items.get(node)) is not None:
                *_, dash = _DASH.finditer(self._source, after, node.start)
                lead = self._newline + self._source[dash.start() : node.start]
                end, next_line = self._line_ends(node.end)
                if new:
                    yield Edit(node.start, node.end, new[0])
                    yield Edit(end, end, "".join(lead + item for item in new[1:]))
                else:
                    yield Edit(dash.start(), next_line, "")
            after = node.end

    def _in_flow(self, parent: Node, items: Mapping[Node, list[str]]) -> Iterator[Edit]:
        nodes, source = parent.children, self._source
        indent = re.search(r"(?:\r?\n)?[ \t]*$", source[parent.start : nodes[0].start])
        usual = f",{(indent and indent[0]) or ' '}"
        gaps = [usual, *(source[a.end : b.start] for a, b in pairwise(nodes))]
        pieces = []
        for gap, node in zip(gaps, nodes, strict=True):
            for i, item in enumerate(items.get(node, [self.source((), node)])):
                pieces += [usual if i else gap, item]
        if pieces:
            yield Edit(nodes[0].start, nodes[-1].end, "".join(pieces[1:]))
        else:
            yield Edit(parent.start, parent.end, "[]")

    def _entry(self, key: str, value: object, column: int) -> str:
        key = key if re.fullmatch(r"[A-Za-z_][\w/.-]*", key, re.ASCII) else self.flow(key)
        if not (value and isinstance(value, list | dict)):
            return f"{key}: {self.flow(value)}"
        column += 2 * isinstance(value, dict)
        return f"{key}:{self._newline}{' ' * column}{self.block(value, column)}"

    def _column(self, position: int) -> int:
        return position - self._source.rfind("\n", 0, position) - 1

    def _line_ends(self, position: int) -> tuple[int, int]:
        """Before its line break, and after."""
        rest = _REST_OF_LINE.match(self._source, position)
        assert rest
        return rest.end(1), rest.end()

    @cached_property
    def _newline(self) -> str:
        return "\r\n" if "\r\n" in self._source else "\n"

    @cached_property
    def _is_escaped(self) -> bool:
        return self._source.isascii() and "\\u" in self._source


def _bases(mapping: Node) -> Collection[Node]:
    """What `<<` merges into it, at any depth."""
    own = {*mapping.value.values()} if isinstance(mapping.value, dict) else {*mapping.children}
    return [base for child in mapping.children if child not in own for base in child.walk()]


def _reads_as(written: str, text: str, parent: Node) -> bool:
    with suppress(UserError):
        data = Tree(f"{{a: {written}}}" if parent.style == FLOW else f"a: {written}", "").root.data
        return bool(data in ({"a": text}, {"a": f"{text}\n"}))
    return False
