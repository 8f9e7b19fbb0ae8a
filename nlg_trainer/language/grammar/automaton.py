"""Reads a sentence against a context-free grammar a word at a time, remembering every step."""

from collections import defaultdict
from functools import lru_cache

Word = frozenset[str]  # The terminals that a word could be.
Stack = tuple[str, ...]  # The symbols that are still to be read, the next one first.
State = frozenset[Stack]  # Empty once nothing can follow.

_REMEMBERED = 1 << 16


class Automaton:
    """Rules are written `name: a b? c* | d`. A symbol that names no rule is a terminal.

    A rule with `@` in its name stands for two: one for the singular, `_s`, and one for the plural,
    `_p`. No rule may start with itself.
    """

    def __init__(self, rules: str) -> None:
        self._rules: defaultdict[str, list[Stack]] = defaultdict(list)
        for line in rules.splitlines():
            rule = line.partition("#")[0]
            for number in ("_s", "_p") if "@" in rule else ("",) if rule.strip() else ():
                name, _, body = rule.replace("@", number).partition(":")
                self._rules[name.strip()] += [tuple(way.split()) for way in body.split("|")]
        symbols = {s for ways in self._rules.values() for way in ways for s in way}
        for symbol in symbols:
            if len(symbol) > 1 and symbol[-1] in "?*":
                self._rules[symbol] = [(), (symbol[:-1], *[symbol] * (symbol[-1] == "*"))]
        self.terminals = {symbol.rstrip("?*") for symbol in symbols} - self._rules.keys()
        self.step = lru_cache(_REMEMBERED)(self._step)
        self._after = lru_cache(_REMEMBERED)(self._after_symbol)
        self._may_be_empty = lru_cache(None)(self._derives_nothing)

    def is_complete(self, state: State) -> bool:
        return any(all(map(self._may_be_empty, stack)) for stack in state)

    def _step(self, state: State, word: Word) -> State:
        return frozenset(rest for stack in state for rest in self._after_stack(stack, word))

    def _after_stack(self, stack: Stack, word: Word) -> list[Stack]:
        found = []
        for i, symbol in enumerate(stack, 1):
            found += [rest + stack[i:] for rest in self._after(symbol, word)]
            if not self._may_be_empty(symbol):
                break
        return found

    def _after_symbol(self, symbol: str, word: Word) -> set[Stack]:
        if symbol not in self._rules:
            return {()} if symbol in word else set()
        return {rest for way in self._rules[symbol] for rest in self._after_stack(way, word)}

    def _derives_nothing(self, symbol: str) -> bool:
        return any(all(map(self._may_be_empty, way)) for way in self._rules.get(symbol, ()))
