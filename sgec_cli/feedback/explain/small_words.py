"""Rules for articles, other determiners and pronouns."""

import re
from itertools import takewhile

from sgec_cli.feedback.explain.change import Change, Diagnosis
from sgec_cli.feedback.explain.english import (
    ARTICLES,
    BE,
    CONJUNCTIONS,
    DO,
    FUNCTION_WORDS,
    HAVE,
    MODALS,
    POSSESSIVES,
    PREPOSITIONS,
    SUBJECTS,
    UNCOUNTABLE,
    word_set,
)
from sgec_cli.feedback.explain.kinds import Kind

_A = ("a", "an")
_AMOUNTS = word_set("lot few little bit couple")
_ONLY_ONE = word_set("same best worst biggest largest")
_OBJECT_OF = {"i": "me", "he": "him", "she": "her", "we": "us", "they": "them"}
_OWNER_OF = {"i": "my", "you": "your", "he": "his", "she": "her", "we": "our", "they": "their"}
# What a word is for, by the word that it replaces.
_USES = {
    ("this", "these"): "“these” is the plural of “this”",
    ("that", "those"): "“those” is the plural of “that”",
    ("these", "this"): "“these” is only for more than one",
    ("those", "that"): "“those” is only for more than one",
    ("much", "many"): "“many” is for things that you can count",
    ("many", "much"): "“many” is only for things that you can count",
    ("less", "fewer"): "“fewer” is for things that you can count",
    ("little", "few"): "“few” is for things that you can count",
    ("few", "little"): "“few” is only for things that you can count",
    ("another", "other"): "“another” means “one more” or “a different one”",
    ("other", "another"): "“another” means “one more” or “a different one”",
    ("some", "any"): "“any” is usual in questions and negative sentences",
}
_PRONOUN_USES = {
    ("which", "who"): "“who” is for people",
    ("who", "which"): "“which” is for things",
    ("it", "they"): "“they” is for more than one",
    ("it", "them"): "“them” is for more than one",
    ("its", "their"): "“their” is for more than one owner",
}


def article(c: Change) -> Diagnosis | None:
    if not {c.old, c.new} <= ARTICLES | {""}:
        return None
    why = _swapped(c) if c.old and c.new else _added(c) if c.new else _removed(c)
    return Diagnosis(Kind.ARTICLE, why)


def _swapped(c: Change) -> str:
    if c.old in _A and c.new in _A:
        sound = "vowel" if c.new == "an" else "consonant"
        # Another edit may change the next word, so it is quoted only if it shows the rule.
        vowel = re.match("(?!uni|us[eu]|eu|one)[aeiou]|hour|honest", c.next)
        fits = c.next and bool(vowel) == (c.new == "an")
        example = f": {c.quote(c.new, c.next)}" if fits else ""
        return f"Before a {sound} sound, use {c.instead}{example}."
    if c.new == "the" and c.next in _ONLY_ONE:
        return f"{c.quote(c.next)} usually takes “the”: {c.quote('the', c.next)}."
    if c.new == "the":
        return f"Use {c.instead}: “the” usually points to one that the listener knows."
    return f"Use {c.instead}: {c.wanted} is usual for one of many, or for something new."


def _added(c: Change) -> str:
    if not c.next:
        return f"The article {c.wanted} is needed here."
    phrase = c.quote(c.new, c.next)
    if c.new == "a" and c.next in _AMOUNTS:
        return f"Add “a”: the phrase is {phrase}."
    if c.new == "the" and c.next in _ONLY_ONE:
        return f"{c.quote(c.next)} usually takes “the”: {phrase}."
    if c.new == "the":
        return f"The article “the” is needed before {_noun_phrase(c)} here."
    return f"Add {c.wanted} before {_noun_phrase(c)}: a singular countable noun needs an article."


def _removed(c: Change) -> str:
    if c.next in POSSESSIVES:
        return f"Leave out {c.said}: no article goes before {c.quote(c.next)}."
    if c.old in _A and c.next in UNCOUNTABLE and _ends_phrase(c.after[1:]):
        return f"Leave out {c.said}: {c.quote(c.next)} is uncountable here."
    place = f"before {_noun_phrase(c)} " if c.next else ""
    return f"Leave out {c.said}: no article is needed {place}here."


def _noun_phrase(c: Change) -> str:
    """The next word, and the one after it if the phrase seems to end there."""
    rest = list(takewhile(lambda word: word not in FUNCTION_WORDS, c.after[1:]))
    return c.quote(c.next, *rest) if len(rest) == 1 else c.quote(c.next)


def _ends_phrase(following: list[str]) -> bool:
    return not following or following[0] in PREPOSITIONS | CONJUNCTIONS


def determiner(c: Change) -> Diagnosis | None:
    if use := _USES.get((c.old, c.new)):
        return Diagnosis(Kind.DETERMINER, f"Use {c.instead}: {use}.")
    if c.new in POSSESSIVES and c.old in ARTICLES | {""} and c.type == "DET":
        action = f"use {c.instead}" if c.old else f"add {c.wanted} {c.place}"
        return Diagnosis(Kind.POSSESSIVE, f"Say whose it is: {action}.")
    return None


def pronoun(c: Change) -> Diagnosis | None:
    if use := _PRONOUN_USES.get((c.old, c.new)):
        return Diagnosis(Kind.PRONOUN, f"Use {c.instead}: {use}.")
    if _OBJECT_OF.get(c.new) == c.old:
        return Diagnosis(Kind.PRONOUN, f"As the subject of a verb, use {c.instead}.")
    if _OBJECT_OF.get(c.old) == c.new and c.new != "her":
        return Diagnosis(Kind.PRONOUN, f"As the object of a verb or preposition, use {c.instead}.")
    if c.new != "her" and any(
        c.new == owner and c.old in (subject, _OBJECT_OF.get(subject))
        for subject, owner in _OWNER_OF.items()
    ):
        return Diagnosis(Kind.POSSESSIVE, f"To say whose it is, use {c.instead}.")
    starts_clause = not c.previous or c.previous in CONJUNCTIONS
    if not c.old and c.new in SUBJECTS and starts_clause and c.next in BE | HAVE | DO | MODALS:
        return Diagnosis(Kind.PRONOUN, f"The verb needs a subject: {c.quote(c.new, c.next)}.")
    return None


RULES = (article, determiner, pronoun)
