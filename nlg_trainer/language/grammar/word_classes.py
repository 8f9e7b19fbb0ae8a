"""Tells nouns from verbs and adjectives, by their endings and by where a project uses them."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain

from rapidfuzz.distance import OSA

from nlg_trainer.language import english
from nlg_trainer.language.lexicon import Lexicon
from nlg_trainer.language.patterns import JOIN, Pattern, Placeholder, placeholder

_CLITICS = {"'re": "are", "'ve": "have", "'ll": "will", "'d": "would", "'m": "am", "'s": "is"}
_IRREGULAR = {"won't": ("will", "not"), "can't": ("can", "not"), "cannot": ("can", "not")}
_JOINED = "{joined}"  # Stands for all of `{stars}⁀-⁀star`.
_MODALS = frozenset("can could will would shall should may might must".split())
_BE = frozenset("is are was were be been".split())
_FIXED = {
    "MODAL": _MODALS,
    "PREPOSITION": english.PREPOSITIONS - {"of", "than", "as", "about", "out", "up", "off"},
    "SAYING": frozenset(
        "confirm confirming say saying check clarify verify understand mean think sure".split()
    ),
    "CARING": english.CONCERNS,
    "OWNER": frozenset("your our my its their".split()),
    "SOMETHING": frozenset("something anything nothing somewhere anywhere nowhere one".split()),
    "VERB": frozenset("have look get find know tell take bring".split()),
    "VERBS": frozenset("has likes wants looks needs gets".split()),
    "ING": frozenset("looking searching seeking having".split()),
    "PARTICIPLE": frozenset("got found known meant made built set sold wanted interested".split()),
    "ADJECTIVE": english.PRAISE | {"friendly", "welcome", "free", "other", "okay", "ok", "sure"},
    "NOUN": frozenset("kind type sort".split()),
}
_ADJECTIVE_ENDINGS = ("able", "ible", "ful", "ous", "less", "-friendly", "-free")
_WISHING = ("like", "want", "need", "prefer")
_A = frozenset({"a", "an"})
_NOW_AND_THEN = 0.15  # A use of a word counts if it has this share; less is a slip or a misreading.
_LONGEST_VALUE = 5  # Words. Longer values need a noun to say what they are.
_SHORTEST_SLIP = 6  # Letters. Shorter words have too many neighbours.
_BEFORE_A_VERB = _MODALS | {"i", "you", "we", "they", "please", "do", "does"}


def spelt_out(pattern: Pattern) -> list[str]:
    """In lower case, with contractions undone, and with tokens that are joined taken as one."""
    words: list[str] = []
    for i, word in enumerate(map(str.lower, pattern)):
        head, mark, clitic = word.rpartition("'")
        if JOIN in (word, pattern[i - 1]):
            words[-1:] = [_JOINED]
        elif word in _IRREGULAR or word.endswith("n't"):
            words += _IRREGULAR.get(word, (word[:-3], "not"))
        elif head and mark + clitic in _CLITICS:
            words += [head, "'s" if english.is_content(head) else _CLITICS[mark + clitic]]
        else:
            words.append(word)
    return words


class WordClasses:
    """Beside the parts of speech, there are these classes.

    NAME and KIND(S): what the sentence is about, as in “Pip is a hotel”. VALUE: any other value,
    SHORT: one of a word or two, and LONG: a description. MASS: a noun that goes without “a”.
    """

    def __init__(self, patterns: Iterable[Pattern], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._names = set(lexicon.subjects.values()) - lexicon.counting
        self._generic = {str(Placeholder(slot)) for slot in lexicon.generic}
        self._verbs = Counter(_stem(word) for word in english.GRANTING | english.HAVING)
        self._nouns: Counter[str] = Counter()
        self._adjectives: set[str] = set()
        self._articles: Counter[str] = Counter()  # For each noun: uses after “a”, less bare ones.
        self._kinds: Counter[str] = Counter()
        sentences = [[".", ".", *spelt_out(pattern), "."] for pattern in patterns]
        self._uses = Counter(chain.from_iterable(sentences))
        for run in sorted({tuple(s[i : i + 4]) for s in sentences for i in range(len(s) - 3)}):
            self._note(*run)
        nominal = {word for word in self._uses if _is_nominal(word) and self._may_be_noun(word)}
        for sentence in sentences:
            self._note_heads(sentence, nominal)

    def of(self, word: str) -> set[str]:
        lexicon, uses = self._lexicon, self._uses[word]
        if held := placeholder(word):
            if held.form:
                kind = "VALUE" if held.slot in lexicon.numeric else "KINDS"
                return {"NOUNS", kind} if held.form == "plural" else {"ADVERB"}
            if held.slot in self._names | lexicon.generic:
                return {"NAME"} if held.slot in self._names else {"NOUN", "KIND"}
            is_noun = self._articles[word] > uses / 2
            if lexicon.lengths.get(held.slot, 1) > _LONGEST_VALUE:
                return {"LONG"}
            is_short = held.slot not in lexicon.numeric and lexicon.lengths.get(held.slot, 1) < 3
            classes = {"NOUN": is_noun, "KIND": is_noun, "SHORT": is_short}
            return {"VALUE", *_true(classes | {"NUMBER": held.slot in lexicon.counting})}
        if word[0].isdigit():
            return {"NUMBER", "VALUE"}
        found = {name for name, words in _FIXED.items() if word in words}
        if english.is_content(word) and not self._is_slip(word):
            found |= self._open_classes(word)
        if found & {"SAYING", "CARING"} or word in _WISHING:
            found.discard("VERB")  # These have rules of their own.
        forms = {word, word.removesuffix("s"), f"{word}s"}
        if sum(self._kinds[w] for w in forms) > _NOW_AND_THEN * sum(self._uses[w] for w in forms):
            found |= _true({"KIND": "NOUN" in found, "KINDS": "NOUNS" in found})
        return found

    def _is_slip(self, word: str) -> bool:
        """A word that was written once, and is one letter off a common one: “utilty”."""
        if self._uses[word] != 1 or len(word) < _SHORTEST_SLIP:
            return False
        common = (other for other, uses in self._uses.items() if uses >= 3)
        alike = (other for other in common if OSA.distance(word, other, score_cutoff=1) == 1)
        return any(_stem(other) != _stem(word) for other in alike)

    def _may_be_noun(self, word: str) -> bool:
        return self._nouns[word] >= _NOW_AND_THEN * self._verbs[_stem(word)]

    def _open_classes(self, word: str) -> set[str]:
        is_verb = self._verbs[_stem(word)] > _NOW_AND_THEN * self._nouns[word]
        is_noun, is_counted = self._may_be_noun(word), self._articles[word] > 0
        if word in _FIXED["ADJECTIVE"] or (word.endswith(_ADJECTIVE_ENDINGS) and len(word) > 5):
            return {"ADJECTIVE", "VERB"} if word == "welcome" else {"ADJECTIVE"}
        if word.endswith("ed") and not word.endswith("eed") and len(word) > 3:
            return {"PARTICIPLE"}
        if word.endswith("ly") and not self._nouns[word]:
            return {"ADVERB"}
        if english.looks_plural(word) or word == "children":
            return _true({"VERBS": is_verb, "NOUNS": is_noun})
        return _true(
            {
                "ING": word.endswith("ing") and (is_verb or not self._nouns[word]),
                "VERB": is_verb and not word.endswith("ing"),
                "NOUN": is_noun,
                "MASS": is_noun and not is_counted,
                "ADJECTIVE": word in self._adjectives and not is_counted,
            }
        )

    def _note(self, earlier: str, before: str, word: str, after: str) -> None:
        held, leading = placeholder(word), placeholder(before)
        leads_to_verb = before == "." and (after in _BE or english.looks_plural(after))
        if held and leads_to_verb and not self._lexicon.subjects:
            self._names |= {held.slot} - self._lexicon.counting - self._lexicon.generic
        if not english.is_content(word):
            return
        is_subject = after in english.AUXILIARIES
        takes_object = after in english.ARTICLES or placeholder(after) is not None
        follows_name = leading is not None and leading.slot in self._names
        is_relative = before in ("that", "which") and (
            earlier == "," or (_is_nominal(earlier) and earlier not in _FIXED["SAYING"])
        )
        if english.looks_plural(word):
            is_verb = is_relative or follows_name or before in ("it", "also") or takes_object
        else:
            is_negated = before == "not" and earlier in _BEFORE_A_VERB
            is_infinitive = before == "to" and (
                takes_object or earlier in {*_FIXED["VERB"], *_WISHING}
            )
            is_verb = before in _BEFORE_A_VERB or is_negated or is_infinitive
            is_verb |= is_relative and _is_plural(earlier)
            is_verb |= word.endswith("ing") and takes_object and after not in self._generic
        if is_verb and not is_subject:
            self._verbs[_stem(word)] += 1
        elif is_subject or before in english.DETERMINERS | english.PREPOSITIONS | {"no"}:
            self._nouns[word] += 1
        elif before in _BE and after in english.LINKS | english.PREPOSITIONS:
            self._adjectives.add(word)
        elif _is_nominal(before) and not (follows_name or _is_plural(before) or _is_plural(word)):
            self._nouns[word] += 1

    def _note_heads(self, words: list[str], nominal: set[str]) -> None:
        """The last word of each run of nouns, and what stands before that run."""
        start = 0
        for i, word in enumerate(words):
            if word in nominal:
                continue
            if i > start:
                head, (earlier, before), first = (
                    words[i - 1],
                    words[start - 2 : start],
                    words[start],
                )
                if before not in english.DETERMINERS - _A | {"no"}:
                    self._articles[head] += 2 if before in _A else -1
                is_counted = (held := placeholder(first)) and held.slot in self._lexicon.counting
                is_sought = earlier in ("is", "are", "want", "like") and before in _A | {"no"}
                is_named = held and held.slot in self._names and word != "is"
                self._kinds[head] += bool(is_counted or is_sought or is_named or before == "only")
            start = i + 1


def _true(classes: dict[str, bool]) -> set[str]:
    return {name for name, applies in classes.items() if applies}


def _is_plural(word: str) -> bool:
    return english.looks_plural(word) or word.endswith(":plural}")


def _is_nominal(word: str) -> bool:
    return word[0] == "{" or english.is_content(word)


def _stem(word: str) -> str:
    return "".join(english.stems(word))
