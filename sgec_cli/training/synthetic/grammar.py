"""Errors that learners of many first languages make, found by word class and neighbours."""

from collections.abc import Iterator

from sgec_cli.feedback.explain.english import ARTICLES, SUBJECTS, word_set
from sgec_cli.training.synthetic.lexicon import (
    BE,
    CLOSED,
    DETERMINERS,
    DO,
    FREQUENCY,
    HAVE,
    MODALS,
    PREPOSITIONS,
    QUESTION_WORDS,
    look_up,
    regular,
)
from sgec_cli.training.synthetic.slips import Slip

# A right word: the chance that it goes wrong, and what is said for it ("-" is nothing).
_SWAPS = {
    "a": (0.14, "- - - - - - - the an one"),
    "an": (0.2, "- - - a a the"),
    "the": (0.06, "- - - - - - - - a"),
    "is": (0.07, "- - are are be"),
    "are": (0.12, "- is is is be"),
    "am": (0.06, "- - is"),
    "was": (0.05, "- were is"),
    "were": (0.12, "was was was are -"),
    "be": (0.06, "- - - is been being"),
    "been": (0.06, "- be being"),
    "has": (0.14, "have have have have -"),
    "have": (0.04, "has has having"),
    "does": (0.15, "do do - is"),
    "doesn't": (0.25, "don't don't don't not isn't"),
    "don't": (0.04, "doesn't not no"),
    "didn't": (0.05, "don't not wasn't"),
    "it's": (0.05, "is it"),
    "i'm": (0.04, "i"),
    "to": (0.04, "- - - - for at in"),
    "of": (0.03, "- - for in about from"),
    "in": (0.05, "- on on at at to of"),
    "on": (0.09, "in in in - at of to"),
    "at": (0.1, "in in - on to"),
    "for": (0.06, "- - to to of during since"),
    "with": (0.04, "- to by of"),
    "from": (0.04, "of by since -"),
    "about": (0.04, "- of for"),
    "by": (0.05, "with from for"),
    "since": (0.08, "from for"),
    "than": (0.1, "that then as from of"),
    "this": (0.02, "these"),
    "these": (0.14, "this"),
    "those": (0.08, "that"),
    "many": (0.09, "much"),
    "much": (0.06, "many"),
    "fewer": (0.2, "less"),
    "other": (0.08, "another others"),
    "another": (0.1, "other"),
    "others": (0.1, "other"),
    "most": (0.03, "almost more"),
    "every": (0.03, "all"),
    "who": (0.07, "which which - what"),
    "which": (0.03, "what who"),
    "their": (0.03, "them they its"),
    "its": (0.04, "their it his"),
    "them": (0.03, "they it"),
    "me": (0.01, "i my"),
    "him": (0.02, "he his"),
    "mine": (0.1, "my"),
    "anything": (0.06, "nothing"),
    "well": (0.04, "good"),
}
_UNCOUNTABLE = word_set(
    "information advice knowledge furniture equipment homework research evidence luggage news "
    "baggage money traffic pollution music weather work progress software feedback bread staff "
    "people children men women housework vocabulary scenery fun"
)
_ENDINGS = [
    ("ly", ""), ("ily", "y"), ("bly", "ble"), ("ally", ""), ("ant", "ance"), ("ance", "ant"),
    ("ent", "ence"), ("ence", "ent"), ("ful", ""), ("ous", ""), ("y", ""), ("al", ""), ("al", "e"),
    ("ic", "y"), ("y", "ic"), ("ness", ""), ("ment", ""), ("ion", "e"), ("ion", ""), ("e", "ion"),
    ("ive", "ion"), ("ty", ""), ("ity", ""), ("", "ly"), ("", "ness"), ("", "ment"), ("", "y"),
]  # fmt: skip
_AUXILIARIES = MODALS | DO | word_set("am is are was were have has")
_BEFORE_VERB = SUBJECTS | MODALS | DO | BE | HAVE | FREQUENCY | word_set("to not who that which")
_OPENS_CLAUSE = word_set("^ because that but if when so and think")


def grammar_slips(words: list[str]) -> Iterator[Slip]:
    """`words` are in lower case, without punctuation."""
    padded = ["^", *words, "$", "$"]
    for i, word in enumerate(words):
        before, _, after, later = padded[i : i + 4]
        chance, options = _SWAPS.get(word, (0, ""))
        yield from _replace(i, chance, *(w.strip("-") for w in options.split()))
        yield from _nouns(i, before, word, after)
        yield from _verbs(i, before, word, after)
        yield from _adjectives(i, before, word, after)
        yield from _clauses(i, before, word, after, later)


def _replace(i: int, chance: float, *options: str) -> Iterator[Slip]:
    return (Slip(i, i + 1, option, chance / len(options)) for option in options)


def _nouns(i: int, before: str, word: str, after: str) -> Iterator[Slip]:
    entry, previous = look_up(word), look_up(before)
    if word.endswith("'s") and look_up(word[:-2]).noun:
        yield from _replace(i, 0.2, word[:-2], word[:-2] + "s")
    bare = before not in DETERMINERS and not (previous.adjective or previous.noun)
    if bare and not entry.verb and (entry.noun or entry.adjective and look_up(after).noun):
        yield Slip(i, i, "the", 0.035)
        yield Slip(i, i, "a", 0.06 if word in _UNCOUNTABLE else 0.008)
    in_phrase = before in DETERMINERS or before in PREPOSITIONS - {"to"} or previous.adjective
    if not entry.noun or entry.adjective or (entry.verb and not in_phrase):
        return
    singular, plural = entry.noun.get("NN", word), entry.noun.get("NNS", word)
    if word in _UNCOUNTABLE:
        yield from _replace(i, 0.08, word.removesuffix("s") + "s")
    if word != singular:
        yield from _replace(i, 0.09, singular)
        if not word.endswith("s"):
            yield from _replace(i, 0.06, singular + "s")
    else:
        yield from _replace(i, 0.06 if before in ("every", "each") else 0.01, plural)


def _verbs(i: int, before: str, word: str, after: str) -> Iterator[Slip]:
    entry = look_up(word)
    forms = entry.verb
    if not {"VB", "VBZ", "VBG", "VBD"} <= forms.keys() or before in DETERMINERS:
        return
    base, third, ing, past = (forms[tag] for tag in ("VB", "VBZ", "VBG", "VBD"))
    if word == ing:
        yield from _replace(i, 0.08, base)
        yield from _replace(i, 0.01 if before in BE else 0.05, f"to {base}")
        yield from _replace(i, 0.008, past)
    elif word in (past, forms.get("VBN")) and word != base:
        yield from _replace(i, 0.1 if before in BE | HAVE else 0.05, base)
        yield from _replace(i, 0.03, regular(base, "ed"), past, forms.get("VBN", past))
        yield from _replace(i, 0.03 if before in BE else 0.006, ing)
        if before in SUBJECTS or look_up(before).noun:
            yield from _replace(i, 0.015, f"was {word}", f"was {base}", f"have {word}")
    elif entry.noun and before not in _BEFORE_VERB and after not in DETERMINERS:
        return
    elif word == third:
        yield from _replace(i, 0.2, base)
        yield from _replace(i, 0.02, f"is {base}", ing)
    elif before == "to":
        yield Slip(i - 1, i + 1, ing, 0.015)
        yield Slip(i - 1, i + 1, f"for {ing}", 0.01)
        yield from _replace(i, 0.035, ing, ing, past, third)
    elif before in MODALS | DO:
        yield from _replace(i, 0.09, f"to {base}", third, past, past, ing, f"be {base}")
    else:
        yield from _replace(i, 0.02 if before in SUBJECTS else 0.06, third)
        linking = {"i": "am", "he": "is", "she": "is", "it": "is"}.get(before, "are")
        yield from _replace(i, 0.018, f"{linking} {base}", ing)
    if after in DETERMINERS or after in ("me", "him", "us", "them", "home", "there"):
        yield from _replace(i, 0.02, *(f"{word} {p}" for p in ("to", "to", "about", "with", "for")))


def _adjectives(i: int, before: str, word: str, after: str) -> Iterator[Slip]:
    forms = look_up(word).adjective
    if forms and word == forms.get("JJR"):
        yield from _replace(i, 0.25, f"more {word}", f"more {forms['JJ']}", forms["JJ"])
    elif forms and word == forms.get("JJS"):
        yield from _replace(i, 0.15, f"most {word}", f"most {forms['JJ']}", forms.get("JJR", word))
    elif forms and look_up(after).noun and not look_up(word).noun:
        yield Slip(i, i + 2, f"{after} {word}", 0.015)
        if after.endswith("s"):
            yield from _replace(i, 0.02, word + "s")
    if len(word) > 4 and word not in CLOSED:
        related = [word.removesuffix(old) + new for old, new in _ENDINGS if word.endswith(old)]
        real = [other for other in related if len(other) > 3 and any(look_up(other))]
        yield from _replace(i, 0.08 if word.endswith("ly") else 0.02, *real)


def _clauses(i: int, before: str, word: str, after: str, later: str) -> Iterator[Slip]:
    if word in SUBJECTS and before in _OPENS_CLAUSE and after != "$":
        yield from _replace(i, 0.07 if word == "it" else 0.012, "")
    if word == "it" and look_up(before).verb:
        yield from _replace(i, 0.05, "")
    if word in ("is", "are", "was") and look_up(before).noun:
        yield Slip(i, i, "they" if word == "are" else "it", 0.012)
    if word == "there" and after in ("is", "are"):
        yield Slip(i, i + 2, "have" if after == "are" else "it has", 0.03)
        yield from _replace(i, 0.04, "", "it")
    asks = word in _AUXILIARIES and (after in SUBJECTS or after in ARTICLES)
    if asks and (before in QUESTION_WORDS or before in ("time", "much", "long", "often")):
        if after in SUBJECTS:
            yield Slip(i, i + 2, f"{after} {word}", 0.03 if word in DO else 0.2)
        if word in DO:
            yield from _replace(i, 0.2, "")
    if before in QUESTION_WORDS and word in SUBJECTS and i > 1:
        if after in _AUXILIARIES:
            yield Slip(i, i + 2, f"{after} {word}", 0.15)
        elif look_up(after).verb.get("VB") == after:
            yield Slip(i, i, "do", 0.1)
    if word in FREQUENCY and (look_up(after).verb or after in _AUXILIARIES) and later != "$":
        yield Slip(i, i + 2, f"{after} {word}", 0.07)
    if word in _AUXILIARIES - DO and after in FREQUENCY:
        yield Slip(i, i + 2, f"{after} {word}", 0.06)
    if word == "will" and before in SUBJECTS:
        yield from _replace(i, 0.02, "")
    if before in ("if", "when") and word in SUBJECTS and look_up(after).verb.get("VB") == after:
        yield Slip(i + 1, i + 1, "will", 0.05)
