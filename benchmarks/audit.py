"""Checks hotel and laptop utterances for falsehoods. It imports nothing from the product.

The product learns its words from each project; this knows the two domains by fixed rules.
"""

import re
from collections.abc import Collection, Mapping

Slots = list[tuple[str, str]]

TOPICS = {
    "dogsallowed": r"dogs?|pets?|pupp\w+|animals?",
    "hasinternet": r"internet|wifi",
    "acceptscreditcards": r"credit cards?|cards?|credit",
    "isforbusinesscomputing": r"(?:non)?business(?:es)?|home|personal|general",
}
SPECIAL = ("yes", "no", "dontcare", "none", "?")
_MEANS_NO = r"nonbusiness|home|personal|general|-free"
_NEGATOR = r"\b(?:no|not|never|without|non|cannot|nor)\b|n't"
_INDIFFERENT = (
    r"\b(?:care|caring|mind|matter|regardless|whether"
    r"|preferences?|any|all|various|issue|concern\w*|important|or not)\b"
)
_UNKNOWN = r"\b(?:know|information|sure|unknown)\b"
_BREAK = (
    r"[,.?!;] |\b(?:and|but|that|which|where|while|although|though|(?:in|with) (?=any|all))\b"
    r"|(?<!care )(?<!know )(?<!mind )\b(?:if)\b|¤"
)
_EVERYDAY = {"good", "laptop", "hotel"}


def faults(
    kind: str, slots: Slots, utterance: str, values: Mapping[str, Collection[str]]
) -> list[str]:
    text, found = f"{utterance.lower()} ", []
    for slot, value in sorted(slots, key=lambda pair: -len(pair[1])):
        if value not in SPECIAL:
            mark = "@" if slot in ("name", "type", "count") else "¤"
            text = (
                text.replace("good for", "fit for")
                if value == "good" and text.count(value) > 1
                else text
            )
            text, said = re.subn(
                rf"(?<!\w){re.escape(value)}(?:s|es|ly)?(?!\w)", mark, text, count=1
            )
            found += [] if said else [f"missing value: {slot}"]
    asked = {slot for slot, value in slots if value == "?"}
    for slot in values.keys() - asked:
        others = (v for v in values[slot] if v not in _EVERYDAY and v in text)
        found += [
            f"foreign value: {v}"
            for v in others
            if re.search(rf"(?<!\w){re.escape(v)}(?!\w)", text)
        ]
    found += ["placeholder or number"] * bool(re.search(r"[{}<]|slot_|[1-9]", text))
    if kind in ("inform_no_match", "inform_only_match"):
        is_sole = kind == "inform_only_match" and re.search(r"\b(?:only|one|sole)\b", text)
        text, denied = (
            (text, 1)
            if is_sole
            else re.subn(_NEGATOR + r"|\b(?:0|none|nothing|unable|zero)\b", "", text, count=1)
        )
        found += [] if denied else ["wrong polarity: the act's type"]
    for slot, topic in TOPICS.items():
        wanted = [value for name, value in slots if name == slot]
        said = _stances(text, topic)
        if kind in ("select", "suggest") or wanted == ["?"]:
            found += [] if bool(said) == bool(wanted) else [f"wrong topic: {slot}"]
        elif len(wanted) == 1 and set(said) != set(wanted):
            found.append(f"{'wrong polarity' if said else 'missing value'}: {slot}")
        elif len(wanted) != 1 and said != wanted and sorted(said) != sorted(wanted):
            found.append(f"{'wrong polarity' if wanted else 'foreign value'}: {slot}")
    return found


def _stances(text: str, topic: str) -> list[str]:
    stances = []
    text = text.replace("may or may not", "whether").replace(" with an ", " , has an ")
    for sentence in re.split(r"[.?!] ", text.replace(" access does", " access , does")):
        clauses = re.split(_BREAK, sentence)
        for i, clause in enumerate(clauses):
            if not (mention := re.search(rf"\b(?:{topic})\b", clause)):
                continue
            is_list_item = not re.search(
                r"\b(?:is|are|has|have|does|do|allows?|accepts?|for)\b", clause
            )
            if "there are" in clause[: mention.start()]:  # "Not considering price there are…"
                clause = clause.partition("there are")[2]
            around = " ".join(clauses[max(i - 2, 0) : i + 2]) if is_list_item else clause
            is_bare = len([w for w in clause.split() if w not in ("the", "or", "about")]) <= 3
            is_negated = len(re.findall(_NEGATOR, clause)) % 2 == 1
            if re.search(_UNKNOWN, clause) and is_negated:
                stances.append("none")
            elif re.search(
                _INDIFFERENT, re.sub(r"(?:not|n't) \w+ any|\ball (?:@|your|of)", "", clause)
            ) or (
                is_list_item
                and re.search(r"\b(?:care|matter|preference)\b", around)
                and is_bare
                and "@" not in clause
            ):
                stances.append("dontcare")
            else:
                stances.append("no" if is_negated != bool(re.search(_MEANS_NO, clause)) else "yes")
    return stances
