"""English grammar words. The words of a domain are learned from its project, never listed here."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING

from snowballstemmer.english_stemmer import EnglishStemmer

if TYPE_CHECKING:
    import inflect


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FULL_STOPS = _words(". ? !")
RELATIVES = _words("that which where who")
TAGS = _words("right correct")  # They turn a statement into a question.
COORDINATORS = _words(", and or nor")
LINKS = (
    FULL_STOPS
    | COORDINATORS
    | _words("; : — – - ( ) but that which where while whereas although though so because if who")
    | _words("when yet plus however since")
)
ARTICLES = _words("a an the")
DETERMINERS = ARTICLES | _words("its their your our my this these those some 's")
PREPOSITIONS = _words(
    "about across after along among around as at before behind beside between by during for from"
    " in inside into near of off on onto opposite out outside over per than through till to toward"
    " towards under until up upon via with within"
)
AUXILIARIES = _words(
    "am is are was were be been being do does did has have had having can could will would shall"
    " should may might must"
)
QUESTION_WORDS = _words("what which where when who whose why how what's where's")
PERSONS = _words(
    "i me my we us our you your i'm i'd i'll i've we're we've we'll you're you'd you'll you've"
    " let let's"
)
# What any dialogue is made of, whatever it is about.
_CONVERSATION = _words(
    "it they them there here he she it's that's there's they're one ones something anything also"
    " too very really quite just well both then now like want wanted looking look prefer need"
    " please interested searching seeking get got find found know tell kind type sort ok okay"
)
ASKING = _words("please tell choose pick select specify give enter say let provide need name")

NEGATORS = _words(
    "no not never cannot without none nothing nowhere neither nor non zero 0 unable dont "
    "doesnt isnt"
    " cant wont arent lack lacks lacking banned bans ban prohibited prohibits forbidden forbids"
    " disallowed disallows unavailable unsuitable unwelcome unfriendly refuses excludes barred"
)
GRANTING = _words(
    "allow allows allowed allowing welcome welcomes welcomed welcoming friendly permit permits"
    " permitted accept accepts accepted accepting take takes bring available provided included"
    " fine suitable"
)
HAVING = _words("has have having got with offer offers offering provides includes features comes")
# A negator before one of these denies nothing: "no problem", "not far", "don't miss".
IDIOMS = _words(
    "problem problems trouble bother worries worry far miss missed forget beat wrong only just"
    " further better hesitate doubt bad extra charge"
)
INDIFFERENT = _words(
    "regardless irrespective whatever whichever wherever anywhere anytime unimportant irrelevant"
    " disregarding ignoring optional"
)
# These express indifference when negated: "doesn't matter".
CONCERNS = _words(
    "care cares mind minding matter matters fussed fussy bothered picky preference preferences"
    " issue concern concerns concerned important particular specific factor worried requirement"
    " restriction restrictions regard caring consider considering consideration interested bother"
)
VARIED = _words("any either various varied varying variety different all every")
KNOWING = _words("information info know known sure data details idea record records listed")
UNKNOWN = _words("unknown unsure unclear unlisted")
SOLE = _words("only sole solely")
EXCEPTING = _words("except besides apart aside than beyond")
REGRET = _words("sorry unfortunately sadly afraid regret regrettably apologies alas")
# Praise fits any sentence, so it is not taken for a slot's value that happens to be spelt alike.
PRAISE = _words("good great nice fine best excellent perfect")
ABBREVIATIONS = {"street": "st", "avenue": "ave", "road": "rd", "boulevard": "blvd", "saint": "st"}
ADVERBS = {
    "cheap": "cheaply",
    "moderate": "moderately",
    "expensive": "expensively",
    "reasonable": "reasonably",
    "affordable": "affordably",
}

GRAMMAR = (
    LINKS | DETERMINERS | PREPOSITIONS | AUXILIARIES | QUESTION_WORDS | PERSONS | _CONVERSATION
)


def is_content(word: str) -> bool:
    """Whether a lower-case token can carry a domain's meaning."""
    return word[0].isalnum() and word not in GRAMMAR and not negates(word)


def negates(word: str) -> bool:
    """Whether a lower-case token is a negator in itself, as `not` is and `dog-free` is not."""
    return word in NEGATORS or word.endswith("n't") or word == "off-limits"


def looks_plural(word: str) -> bool:
    return word.endswith("s") and not word.endswith(("ss", "us", "is", "'s"))


def has_negative_affix(word: str) -> bool:
    return word.endswith(("-free", "-less")) or (word.startswith(("non", "no-")) and len(word) > 5)


@lru_cache(maxsize=1 << 16)
def stems(word: str) -> tuple[str, ...]:
    """The stems in a lower-case token: `dog-friendly` has two, `nonbusiness` that of business."""
    parts = (word.removeprefix("non") if has_negative_affix(word) else word).split("-")
    stemmer = EnglishStemmer()  # Keeps state, so threads can't share one.
    return tuple(stemmer.stemWord("child" if p == "children" else p) for p in parts if p)


@cache
def inflector() -> "inflect.engine":
    import inflect  # Takes most of a second.

    return inflect.engine()


@lru_cache(maxsize=1 << 14)
def plural(noun: str) -> str:
    return inflector().plural_noun(noun)


@lru_cache(maxsize=1 << 14)
def singular(noun: str) -> str | None:
    """The singular of a plural noun; None for any other word."""
    return None if noun.endswith(("ss", "us", "is")) else inflector().singular_noun(noun) or None


@lru_cache(maxsize=1 << 14)
def article(word: str) -> str:
    """`a` or `an`, by the sound that a word or number starts with."""
    digits = word[: len(word) - len(word.lstrip("0123456789"))]
    if digits:  # Eight…, and eleven or eighteen (thousand, hundred).
        vowel = digits[0] == "8" or (digits[:2] in ("11", "18") and len(digits) in (2, 4, 5))
        return "an" if vowel else "a"
    if len(word) > 2 and word.isalpha() and word.islower() and word[0] not in "ehouxy":
        return "an" if word[0] in "ai" else "a"  # The rest need the slow import.
    return inflector().a(word).split()[0] if word[:1].isalpha() else "a"
