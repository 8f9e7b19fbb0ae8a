"""Rasa domains, 2.x, 3.x and Pro: a file, or a folder of them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import Any, Self

from nlg_trainer.acts.act import Act, Kind, Slot, act_type
from nlg_trainer.errors import UserError
from nlg_trainer.formats.bots.bot import (
    Addition,
    Bot,
    Place,
    Rewrite,
    Text,
    Variant,
    fact,
    mapping,
    mappings,
    register_placeholder,
)
from nlg_trainer.formats.bots.splicing import Splicer
from nlg_trainer.formats.bots.tree import Tree
from nlg_trainer.formats.bundles import Bundle
from nlg_trainer.formats.spellings import Spellings, key_of, spelt

SUFFIXES = (".yml", ".yaml")
_DOMAIN_KEYS = {"responses", "slots", "intents", "entities", "forms", "actions", "session_config"}
_DOMAIN_KEY = re.compile(rf"""\b(?:{"|".join(_DOMAIN_KEYS)})["']? *:""".encode())
# A Jinja expression is treated like a slot. Otherwise a doubled brace is a literal one.
_BRACES = re.compile(r"(\{\{\s*\w[^{}]*\}\}|\{\w[\w .-]*\})|\{\{|\}\}|[{}]")
_NOT_SAID = ("text", "id", "metadata", "translation")

Entry = dict[str, Any]  # A variant, as Rasa has it.


class Rasa(Bot):
    NAME, TITLE, HAS_CONDITIONS = "rasa", "Rasa domain", True

    @staticmethod
    def own_files(names: Sequence[str]) -> list[str]:
        return [name for name in names if name.lower().endswith(SUFFIXES)]

    def _read(self) -> None:
        """As in Rasa, a file with none of a domain's keys is no part of it: it may hold secrets."""
        self.responses: dict[str, list[tuple[Place, Entry]]] = {}
        self._domains: dict[str, dict[str, Any]] = {}
        files = self.bundle.files
        for file in [name for name in files if len(files) == 1 or _DOMAIN_KEY.search(files[name])]:
            domain = self._data(file)
            if file not in self._trees or _DOMAIN_KEYS & mapping(domain).keys():
                self._domains[file] = mapping(domain)
                self._read_domain(file, self._domains[file])
        self.bundle = self.bundle._replace(files={file: files[file] for file in self._domains})

    def _read_domain(self, file: str, domain: dict[str, Any]) -> None:
        for key in self._trees[file].repeated_keys if domain else ():
            where = f"{file}, line {self._trees[file].line_of(key)}"
            self.notes.append(f"{where}: `{key.value}` is there twice. Only the last is read.")
        for name, slot in mapping(domain.get("slots")).items():
            values = mapping(slot).get("values") or [mapping(slot).get("initial_value") or None]
            if isinstance(values, list):
                self.values[key_of(name)] = [
                    str(v) for v in values if isinstance(v, str | int | float)
                ]
        for name, entries in mapping(domain.get("responses")).items():
            own = [
                (Place(file, ("responses", name, i), ("text",)), e) for i, e in mappings(entries)
            ]
            if not own or len(own) < len(entries):
                reason = "Rasa needs a list of variants, each with a key such as `text`."
                self._pass_through(Place(file, ("responses", name)), name, reason)
            self.responses.setdefault(name, own)
            for place, entry in own:
                extras = {key: value for key, value in entry.items() if key not in _NOT_SAID}
                self._add_text(place, name, entry.get("text"), _facts(entry), extras)

    def _wording(self, written: str, keys: dict[str, str]) -> str:
        def ours(found: re.Match[str]) -> str:
            if len(found[0]) == 1:
                raise UserError("The text has braces around something that is not a slot's name.")
            return register_placeholder(keys, found[1]) if found[1] else found[0][0]

        return _BRACES.sub(ours, written)

    def _written(self, wording: str, spellings: Spellings, like: str) -> str:
        return spelt(wording, spellings, lambda text: re.sub(r"[{}]", r"\g<0>\g<0>", text))

    def joined(self, newer: Self) -> Self:
        """A newer copy of a file takes its place, under the path that it had."""
        files, places = dict(self.bundle.files), dict[str, str]()
        for file, domain in newer._domains.items():
            copied = (old for old, own in self._domains.items() if _is_copy(file, domain, old, own))
            path = PurePosixPath(min(copied, key=lambda old: old != file, default=""))
            if not path.name or str(path) in places.values():
                path = PurePosixPath(file)
                while str(path) in files:
                    path = path.with_stem(f"{path.stem}_more")
            files[places.setdefault(file, str(path))] = newer.bundle.files[file]
        is_whole = list(files.items()) == list(newer.bundle.files.items())
        return newer if is_whole else type(self)(Bundle(files))

    def can_hold(self, variant: Variant, like: Text) -> bool:
        has_expression = isinstance(self.entry(like.place).get("condition"), str)
        return super().can_hold(variant, like) and not (variant.reach and has_expression)

    def rewritten(self, rewrites: Sequence[Rewrite], additions: Sequence[Addition] = ()) -> Bundle:
        bundle = super().rewritten(self._blanking_last_variants(rewrites))
        return type(self)(bundle)._with_additions(additions) if additions else bundle

    def _item(self, splicer: Splicer, text: Text, variant: Variant, *, is_copy: bool) -> str:
        """An id stays with the variant that had it."""
        *_, node, scalar = splicer.tree.along(text.place.path + text.place.key)
        written = self.written(variant.wording, text)
        if variant.reach:
            entry = {key: value for key, value in node.data.items() if key != "id"}
            entry |= {"text": written, "condition": [*(entry.get("condition") or ())]}
            entry["condition"] += _kept_to(variant, text.spellings)
            return splicer.item(entry, node)
        edits = [splicer.scalar(written, scalar, node)]
        if is_copy:
            edits += splicer.without_anchors(node, scalar)
            if number := mapping(node.value).get("id"):
                edits += splicer.without_key(number, node)
        return splicer.source(edits, node)

    def _blanking_last_variants(self, rewrites: Sequence[Rewrite]) -> list[Rewrite]:
        """The last variant for its circumstances is emptied: another's words may be false."""

        def circumstances(place: Place) -> tuple[object, ...]:
            entry = self.entry(place)
            return place.file, place.path[1], repr(entry.get("condition")), entry.get("channel")

        gone = [r for r in rewrites if not r.stays and all(v.reach for v in r.added)]
        touched = {(r.text.place.file, r.text.response) for r in gone}
        left = Counter(
            circumstances(Place(file, ("responses", name, i)))
            for file, name in touched
            for i, _ in mappings(self._domains[file]["responses"][name])
        )
        silenced = {}
        for text, _, added in gone:
            left[circumstances(text.place)] -= 1
            if added or not left[circumstances(text.place)]:
                silence = [Variant("")] * (not left[circumstances(text.place)])
                silenced[text.place] = Rewrite(text, False, [*silence, *added])
        return [silenced.get(rewrite.text.place, rewrite) for rewrite in rewrites]

    def entry(self, place: Place) -> Entry:
        entry: Entry = self._domains[place.file]["responses"][place.path[1]][place.path[2]]
        return entry

    def _with_additions(self, additions: Sequence[Addition]) -> Bundle:
        new, slots = defaultdict[str, list[Entry]](list), dict[str, str]()
        for name, act, variant, theirs in additions:
            spellings = own_spellings(act, self.spellings | theirs)
            entry: Entry = {"text": self._written(variant.wording, spellings, "")}
            if needed := conditions(act) + _kept_to(variant, spellings):
                entry["condition"] = needed
            new[response_name(act, name)].append(entry)
            slots |= {spelling[1:-1]: "any" for spelling in spellings.values()}
            slots |= {condition["name"]: "bool" for condition in conditions(act)}
        for name, entries in new.items():  # Rasa needs a default. The designer wrote none.
            is_needed = name not in self.responses and all("condition" in e for e in entries)
            entries += [{"text": ""}] * is_needed
        if self.responses:
            return self._with_sources(dict(self._sources_with(new)))
        custom = {"influence_conversation": False, "mappings": [{"type": "custom"}]}
        declared = {name: {"type": kind, **custom} for name, kind in slots.items()}
        return Bundle(
            {"domain.yml": _file_of({"version": "3.1", "slots": declared, "responses": new})}
        )

    def _sources_with(self, new: dict[str, list[Entry]]) -> Iterator[tuple[str, str]]:
        """New responses go at the end of the last file that has any."""
        ends = {name: own[-1][0] for name, own in self.responses.items() if own}
        home = list(ends.values())[-1].file
        for file in {home, *(ends[name].file for name in new if name in ends)}:
            own = {ends[n].path: new[n] for n in new if n in ends and ends[n].file == file}
            splicer, items = (
                Splicer.with_aliases_expanded(self._trees[file], [("responses",), *own], ()),
                {},
            )
            for path, entries in own.items():
                last = splicer.tree.along(path)[-1]
                items[path] = [splicer.source((), last), *(splicer.item(e, last) for e in entries)]
            edits = list(splicer.with_items(items))
            if file == home and (rest := {n: new[n] for n in new if n not in self.responses}):
                edits.append(splicer.with_keys(rest, splicer.tree.along(("responses",))[-1]))
            yield file, splicer.source(edits)


def as_one_file(bundle: Bundle) -> bytes:
    """Several files are merged, which loses their comments."""
    if len(bundle.files) == 1:
        return next(iter(bundle.files.values()))
    merged: dict[str, Any] = {}
    for name, content in bundle.files.items():
        domain = Tree(content.decode("utf-8-sig", "replace"), name).root.data
        for key, value in mapping(domain).items():
            old = merged[key] = value if merged.get(key) is None else merged[key]
            if isinstance(old, dict) and isinstance(value, dict):
                merged[key] = old | (value | old)
            elif isinstance(old, list) and isinstance(value, list):
                merged[key] = [*old, *(item for item in value if item not in old)]
    return _file_of(merged)


def response_name(act: Act, name: str = "") -> str:
    """The designer's, if it is all that the act was made from. Yes and no share a response."""
    if name.startswith("utter_"):
        return name
    if name and act_type(name) == act.type:
        return re.sub(r"\W+", "_", f"utter_{name}")
    suffix = {Kind.DONTCARE: "_dontcare", Kind.NONE: "_none"}
    suffix |= {Kind.YES: "_yes", Kind.NO: "_no"} if _is_choice(act) else {}
    suffix |= {} if act.type == "request" else {Kind.ASKED: "_asked"}
    slots = (one.slot + suffix.get(one.kind, "") for one in act.facts)
    return re.sub(r"\W", "_", "_".join(["utter", act.type, *slots]))


def conditions(act: Act) -> list[Entry]:
    polar = (f for f in act.facts if f.kind in (Kind.YES, Kind.NO) and not _is_choice(act))
    return [_condition(one.slot, one.kind is Kind.YES) for one in polar]


def own_spellings(act: Act, theirs: Spellings) -> Spellings:
    """For an act from elsewhere. A sheet's `$firstName` keeps its capital."""
    names = {key: theirs.get(key, key).strip("{}$ ") for key in act.values}
    usable = {key: n if re.fullmatch(r"\w[\w.-]*", n) else key for key, n in names.items()}
    return {key: f"{{{name.replace('#', '_')}}}" for key, name in usable.items()}


def _is_choice(act: Act) -> bool:
    return len({one.slot for one in act.facts}) < len(act.facts)


def _condition(slot: str, value: object) -> Entry:
    return {"type": "slot", "name": slot, "value": value}


def _kept_to(variant: Variant, spellings: Spellings) -> list[Entry]:
    names = {key: spellings.get(key, key).strip("{} ") for key in variant.reach}
    return [_condition(names[key], value) for key, value in variant.reach.items()]


def _facts(entry: Entry) -> Iterator[Slot]:
    if isinstance(expression := entry.get("condition"), str):
        yield fact("if", expression.replace("slots.", ""))
    for _, condition in mappings(entry.get("condition")):
        name, value = condition.get("name"), condition.get("value")
        if isinstance(value, bool):
            yield fact(name)._replace(kind=Kind.YES if value else Kind.NO)
        else:
            yield fact(name, "unset" if value is None else value)
    if channel := entry.get("channel"):
        yield fact("on", channel)


def _is_copy(name: str, domain: dict[str, Any], old_name: str, old: dict[str, Any]) -> bool:
    """It has most of the old one's responses; or its name, and is not about other responses."""
    new, had = ({*mapping(own.get("responses"))} for own in (domain, old))
    is_namesake = PurePosixPath(name).name == PurePosixPath(old_name).name
    is_alike = bool(new & had) or (name == old_name and not (new and had))
    return 2 * len(new & had) > len(had) or (is_namesake and is_alike)


def _file_of(data: dict[str, Any]) -> bytes:
    return f"{Splicer(Tree('', '')).block(data)}\n".encode()
