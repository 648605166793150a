"""Rules for the forms of nouns, adjectives and adverbs."""

import re

from sgec_cli.feedback.explain.change import Change, Diagnosis
from sgec_cli.feedback.explain.english import (
    ARTICLES,
    FUNCTION_WORDS,
    IRREGULAR_COMPARISON,
    IRREGULAR_PLURALS,
    POSSESSIVES,
    PREPOSITIONS,
    UNCOUNTABLE,
    is_known_verb,
    plurals,
    s_forms,
    with_ending,
    word_set,
)
from sgec_cli.feedback.explain.kinds import Kind

_SEVERAL = word_set(
    "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred "
    "thousand million many several few both these those various"
)
_ONE = word_set("a an one each every another")
_BEFORE_NOUNS = ARTICLES | POSSESSIVES | PREPOSITIONS - {"to"} | word_set("some any other no")
_ADJECTIVES = word_set(
    "bad beautiful best big black blue close different favorite favourite foreign good important "
    "interesting large little long main more new nice old other red small white young"
)


def uncountable(c: Change) -> Diagnosis | None:
    if c.new in UNCOUNTABLE and c.old in s_forms(c.new) | {c.new + "s"}:
        return Diagnosis(Kind.NUMBER, f"{c.wanted} is uncountable here, so it has no -s.")
    return None


def irregular_plural(c: Change) -> Diagnosis | None:
    for singular, plural in IRREGULAR_PLURALS.items():
        if c.new == plural and c.old == plural + "s":
            return Diagnosis(Kind.NUMBER, f"{c.wanted} is already plural, so it needs no -s.")
        if c.new == plural and c.old in s_forms(singular):
            return Diagnosis(Kind.NUMBER, f"The usual plural of “{singular}” is {c.instead}.")
    return None


def number(c: Change) -> Diagnosis | None:
    if c.new in plurals(c.old):
        base, form, cue = c.old, "plural", _plural_cue(c)
    elif c.old in plurals(c.new):
        base, form, cue = c.new, "singular", _cue(c) if _cue(c) in _ONE else ""
    else:
        return None
    follows_determiner = _cue(c) in _BEFORE_NOUNS | _SEVERAL
    if cue and not (is_known_verb(base) and cue in ("one", "each", "another")):
        return Diagnosis(Kind.NUMBER, f"After {c.quote(cue)}, use the {form}: {c.wanted}.")
    if follows_determiner or (c.type.startswith("NOUN") and not is_known_verb(base)):
        return Diagnosis(Kind.NUMBER, f"Use the {form} here: {c.instead}.")
    # It may be a noun or a verb.
    if c.new in (c.old + "s", c.old + "es"):
        kind = Kind.AGREEMENT if c.type == "VERB:SVA" else Kind.WORD_FORM
        return Diagnosis(kind, f"This word needs an -s ending here: {c.instead}.")
    return None


def _cue(c: Change) -> str:
    """The word in front of a noun and its adjectives."""
    return next((word for word in c.before if word not in _ADJECTIVES), "")


def _plural_cue(c: Change) -> str:
    cue = _cue(c)
    if cue in _SEVERAL or (re.fullmatch(r"\d{1,3}", cue) and int(cue) > 1):
        return cue
    rest = c.before[c.before.index(cue) + 1 :] if cue else []
    return "one of" if cue in POSSESSIVES | {"the"} and rest[:2] == ["of", "one"] else ""


def possessive(c: Change) -> Diagnosis | None:
    owner = re.sub("'s?$", "", c.new)
    has_thing = c.next and c.next not in FUNCTION_WORDS
    if c.type == "NOUN:POSS" and owner != c.new and c.old in {owner, owner + "s"} and has_thing:
        why = f"To show whose it is, use the possessive form: {c.quote(c.new, c.next)}."
        return Diagnosis(Kind.POSSESSIVE, why)
    return None


def comparing(c: Change) -> Diagnosis | None:
    if c.old == "more" and not c.new and c.next in ("better", "worse", "easier", "bigger"):
        return Diagnosis(Kind.COMPARING, f"Leave out “more”: {c.quote(c.next)} already compares.")
    *helper, word = c.old.split() or [""]
    if helper in (["more"], ["most"]):
        is_adjective = True
    elif helper:
        return None
    else:
        is_adjective = c.type == "ADJ:FORM" or word in IRREGULAR_COMPARISON or c.next == "than"
    irregular = IRREGULAR_COMPARISON.get(word, ())
    for ending, name, form in zip(
        ("er", "est"), ("comparative", "superlative"), irregular or (None, None), strict=True
    ):
        if is_adjective and (c.new == form or c.new in with_ending(word, ending)):
            if helper:
                return Diagnosis(Kind.COMPARING, f"The {name} of “{word}” is {c.instead}.")
            return Diagnosis(Kind.COMPARING, f"Use the {name} here: {c.instead}.")
    return None


def adverb(c: Change) -> Diagnosis | None:
    if c.new in _adverbs(c.old):
        return Diagnosis(Kind.WORD_FORM, f"Use the adverb {c.wanted} here, not {c.said}.")
    if c.old in _adverbs(c.new):
        return Diagnosis(Kind.WORD_FORM, f"Use {c.wanted} here, not the adverb {c.said}.")
    return None


def _adverbs(adjective: str) -> set[str]:
    if adjective == "good":
        return {"well"}
    # "Friendly", "lovely" and "daily" show that -ly alone makes no adverb.
    regular = re.search(
        "(ful|ous|ive|al|ent|ant|ble|ate|ect|quick|slow|easy|bad|clear|loud|quiet|happy|safe)$",
        adjective,
    )
    return with_ending(adjective, "ly") | {re.sub("le$", "ly", adjective)} if regular else set()


RULES = (uncountable, irregular_plural, number, possessive, comparing, adverb)
