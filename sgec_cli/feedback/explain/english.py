"""The closed word classes and the inflections of English, as far as the rules need them."""

import functools
import re


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = word_set("a an the")
POSSESSIVES = word_set("my your his her its our their")
SUBJECTS = word_set("i you he she it we they")
BE = word_set("am is are was were be been being isn't aren't wasn't weren't")
HAVE = word_set("have has had haven't hasn't hadn't")
DO = word_set("do does did don't doesn't didn't")
MODALS = word_set(
    "can can't cannot could couldn't may might must mustn't shall should shouldn't will won't "
    "would wouldn't"
)
PREPOSITIONS = word_set(
    "about above across after against along among around at before behind below beside between "
    "by during for from in inside into near of off on onto outside over since through till to "
    "toward towards under until upon with within without"
)
CONJUNCTIONS = word_set(
    "and but or so because when if that while although though then where which who what why how"
)
# These stand between a subject or a helping verb and the main verb.
MID_ADVERBS = word_set(
    "not also always usually often sometimes never really just still already ever only even"
)
MOTION = word_set("go goes went gone going come comes came coming")
UNCOUNTABLE = word_set(
    "advice baggage clothing equipment evidence feedback furniture homework housework "
    "information knowledge luggage money music progress research scenery software stuff traffic "
    "vocabulary weather"
)
# With -s, these are a verb as easily as a plural, and ERRANT often guesses wrongly.
COMMON_VERBS = word_set(
    "ask call change cook cost dance depend enjoy happen hate help like listen live look love "
    "move need open play rain seem smell sound start stay stop study talk taste travel try use "
    "visit wait walk want watch work"
)
DAYS = word_set("monday tuesday wednesday thursday friday saturday sunday")
# "March" and "May" are other words too.
MONTHS = word_set("january february april june july august september october november december")
PERIODS = DAYS | word_set("night week weekend month year spring summer autumn winter")
FUNCTION_WORDS = ARTICLES | SUBJECTS | BE | HAVE | DO | MODALS | PREPOSITIONS | CONJUNCTIONS
IRREGULAR_PLURALS = {
    "child": "children",
    "foot": "feet",
    "man": "men",
    "mouse": "mice",
    "person": "people",
    "tooth": "teeth",
    "woman": "women",
}
IRREGULAR_COMPARISON = {
    "good": ("better", "best"),
    "well": ("better", "best"),
    "bad": ("worse", "worst"),
}

# The base form, the past tense and, where it differs from that, the past participle.
_IRREGULAR_VERBS = """
beat beat beaten, become became become, begin began begun, bend bent, bite bit bitten,
blow blew blown, break broke broken, bring brought, build built, buy bought, catch caught,
choose chose chosen, come came come, cost cost, cut cut, deal dealt, dig dug, do did done,
draw drew drawn, drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, feed fed,
feel felt, fight fought, find found, fly flew flown, forget forgot forgotten,
forgive forgave forgiven, freeze froze frozen, get got, give gave given, go went gone,
grow grew grown, hang hung, have had, hear heard, hide hid hidden, hit hit, hold held, hurt hurt,
keep kept, know knew known, lay laid, lead led, leave left, lend lent, let let, lose lost,
make made, mean meant, meet met, pay paid, put put, quit quit, read read, ride rode ridden,
ring rang rung, rise rose risen, run ran run, say said, see saw seen, sell sold, send sent,
set set, shake shook shaken, shoot shot, show showed shown, shut shut, sing sang sung,
sink sank sunk, sit sat, sleep slept, speak spoke spoken, spend spent, stand stood,
steal stole stolen, stick stuck, swim swam swum, take took taken, teach taught, tell told,
think thought, throw threw thrown, understand understood, wake woke woken, wear wore worn,
win won, write wrote written
"""
IRREGULAR_VERBS = {
    forms[0]: (forms[1], forms[-1]) for forms in map(str.split, _IRREGULAR_VERBS.split(","))
}
BASE_OF = {form: base for base, forms in IRREGULAR_VERBS.items() for form in forms}


def with_ending(word: str, ending: str) -> set[str]:
    """Every way that a word might be spelled with an ending, rightly or not."""
    stems = {
        word,
        word.removesuffix("e"),
        word + word[-1:],
        word[:-1] + "i" if word.endswith("y") else word,
    }
    return {stem + ending for stem in stems} if len(word) > 1 and word.isalpha() else set()


def s_forms(word: str) -> set[str]:
    if word == "have":
        return {"has"}
    if len(word) < 2 or word in ("it", "her", "your", "our", "their", "new", "hi"):
        return set()
    if re.search("[^aeiou]y$", word):
        return {word[:-1] + "ies"}
    return {word + "es"} if re.search("([sxz]|sh)$", word) else {word + "s", word + "es"}


def plurals(noun: str) -> set[str]:
    if noun in IRREGULAR_PLURALS:
        return {IRREGULAR_PLURALS[noun]}
    return s_forms(noun) | {re.sub("fe?$", "ves", noun), re.sub("man$", "men", noun)} - {noun}


def verb_forms(word: str, base: str) -> set[str]:
    """Which forms of the verb `base` a word is: base, s, ing, past, participle."""
    past = participle = with_ending(base, "ed")
    if base in IRREGULAR_VERBS:
        past, participle = ({form} for form in IRREGULAR_VERBS[base])
    table = {
        "base": {base},
        "s": s_forms(base),
        "ing": with_ending(base, "ing"),
        "past": past,
        "participle": participle,
    }
    return {name for name, spellings in table.items() if word in spellings}


@functools.lru_cache(maxsize=1024)
def shared_base(one: str, other: str) -> str | None:
    """The verb that two different words would both be forms of, judging by their spelling."""
    guesses = [BASE_OF.get(one), BASE_OF.get(other), one, other]
    for word in (one, other):
        stem = re.sub("(ing|ed|es|s)$", "", word)
        guesses += [stem + "e", stem, stem[:-1], stem[:-1] + "y"]
    fits = (b for b in guesses if b and verb_forms(one, b) and verb_forms(other, b))
    return next(fits, None) if one != other and " " not in one + other else None


def is_known_verb(base: str) -> bool:
    return base in COMMON_VERBS or base in IRREGULAR_VERBS


def without_adverbs(words: list[str]) -> list[str]:
    """From the first word that is not one of `MID_ADVERBS`, and padded with empty words."""
    first = next((i for i, word in enumerate(words) if word not in MID_ADVERBS), len(words))
    return [*words[first:], "", "", ""]
