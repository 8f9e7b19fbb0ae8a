"""Reads a sentence against a context-free grammar a word at a time, by Brzozowski's derivatives.

A state is the language of all that may still follow. Each state is made once and remembers its
steps, so after the first few sentences a word costs one look-up.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

Word = frozenset[str]  # The terminals that a word could be.


@dataclass(eq=False, slots=True)
class State:
    """A terminal, a choice between states, or one state and then another."""

    can_end: bool = False
    terminal: str = ""
    choices: frozenset["State"] = frozenset()
    pair: "tuple[State, State] | None" = None
    steps: "dict[Word, State | None]" = field(default_factory=dict)


class Automaton:
    """Rules are written `Name: a b? c* | d`. A symbol that names no rule is a terminal.

    A rule with `@` in it stands for two: one for the singular, `_s`, and one for the plural, `_p`.
    No rule may start with itself.
    """

    def __init__(self, rules: str) -> None:
        ways: defaultdict[str, list[list[str]]] = defaultdict(list)
        for line in rules.splitlines():
            rule = line.partition("#")[0]
            for number in ("_s", "_p") if "@" in rule else ("",) if rule.strip() else ():
                name, _, body = rule.replace("@", number).partition(":")
                ways[name.strip()] += [way.split() for way in body.split("|")]
        symbols = {symbol for own in ways.values() for way in own for symbol in way}
        for symbol in symbols:
            if len(symbol) > 1 and symbol[-1] in "?*":
                ways[symbol] = [[], [symbol[:-1], *[symbol] * (symbol[-1] == "*")]]
        self.terminals = {symbol.rstrip("?*") for symbol in symbols} - ways.keys()

        def may_be_empty(symbol: str) -> bool:
            return any(all(map(may_be_empty, way)) for way in ways.get(symbol, ()))

        self._end = State(can_end=True)
        self._made: dict[tuple[State, State] | frozenset[State], State] = {}
        self._named = {terminal: State(terminal=terminal) for terminal in self.terminals}
        self._named |= {name: State(may_be_empty(name)) for name in ways}
        for name, own in ways.items():
            self._named[name].choices = frozenset(self.expecting(*way) for way in own)

    def __len__(self) -> int:
        return len(self._made)

    def expecting(self, *symbols: str) -> State:
        if not symbols:
            return self._end
        return self._then(self._named[symbols[0]], self.expecting(*symbols[1:]))

    def step(self, state: State, word: Word) -> State | None:
        """None if the word can't come next."""
        if state.terminal:
            return self._end if state.terminal in word else None
        if word not in state.steps:
            if state.pair:
                first, rest = state.pair
                within = self.step(first, word)
                found = [within and self._then(within, rest)]
                found += [self.step(rest, word)] if first.can_end else []
            else:
                found = [self.step(choice, word) for choice in state.choices]
            state.steps[word] = self._either(filter(None, found))
        return state.steps[word]

    def _then(self, first: State, rest: State) -> State:
        if self._end in (first, rest):
            return rest if first is self._end else first
        pair = first, rest
        return self._made.get(pair) or self._made.setdefault(
            pair, State(first.can_end and rest.can_end, pair=pair)
        )

    def _either(self, states: Iterable[State]) -> State | None:
        if len(choices := frozenset(states)) < 2:
            return next(iter(choices), None)
        return self._made.get(choices) or self._made.setdefault(
            choices, State(any(choice.can_end for choice in choices), choices=choices)
        )
