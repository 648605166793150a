"""Names for the kinds of mistake, and what can be said from an edit's ERRANT type alone."""

from enum import StrEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sgec_cli.feedback.explain.change import Change


class Kind(StrEnum):
    ADJECTIVE = "Adjectives"
    AGREEMENT = "Subject and verb"
    ARTICLE = "Articles (a, an, the)"
    CAPITALS = "Capital letters"
    COMPARING = "Comparing"
    CONTRACTION = "Short forms"
    DETERMINER = "Words before nouns"
    EXTRA = "Extra words"
    LINKING = "Linking words"
    MISSING = "Missing words"
    NUMBER = "Singular and plural"
    POSSESSIVE = "Possessives"
    PREPOSITION = "Prepositions"
    PRONOUN = "Pronouns"
    PUNCTUATION = "Punctuation"
    SPELLING = "Spelling"
    TENSE = "Verb tense"
    VERB_FORM = "Verb form"
    WORD_CHOICE = "Word choice"
    WORD_FORM = "Word form"
    WORD_ORDER = "Word order"


_PLAIN = "Use {instead}."
# Each sentence has to stay true when the type is wrong about a word's part of speech.
_REPLACED = {
    "ADJ": (Kind.WORD_CHOICE, "{wanted} fits better here than {said}."),
    "ADJ:FORM": (Kind.WORD_FORM, "The form needed here is {instead}."),
    "ADV": (Kind.WORD_CHOICE, "{wanted} fits better here than {said}."),
    "CONJ": (Kind.LINKING, "Link these with {instead}."),
    "CONTR": (Kind.CONTRACTION, "Use the form {wanted} here, not {said}."),
    "DET": (Kind.DETERMINER, "Use {wanted} here, not {said}."),
    "MORPH": (Kind.WORD_FORM, "The form needed here is {instead}."),
    "NOUN": (Kind.WORD_CHOICE, "{wanted} fits better here than {said}."),
    "NOUN:INFL": (Kind.WORD_FORM, "The correct form is {instead}."),
    "NOUN:NUM": (Kind.WORD_FORM, "The form needed here is {instead}."),
    "NOUN:POSS": (Kind.POSSESSIVE, "The form needed here is {instead}."),
    "ORTH": (Kind.SPELLING, "Write {instead}."),
    "OTHER": (Kind.WORD_CHOICE, "Use {wanted} here, not {said}."),
    "PART": (Kind.PREPOSITION, "The small word needed here is {instead}."),
    "PREP": (Kind.PREPOSITION, "Use {wanted} here, not {said}."),
    "PRON": (Kind.PRONOUN, "Use {wanted} here, not {said}."),
    "PUNCT": (Kind.PUNCTUATION, "Write {instead}."),
    "SPELL": (Kind.SPELLING, "Check the spelling: write {instead}."),
    "VERB": (Kind.WORD_CHOICE, "{wanted} fits better here than {said}."),
    "VERB:FORM": (Kind.VERB_FORM, "The form needed here is {instead}."),
    "VERB:INFL": (Kind.VERB_FORM, "The correct form is {instead}."),
    "VERB:SVA": (Kind.WORD_FORM, "The form needed here is {instead}."),
    "VERB:TENSE": (Kind.VERB_FORM, "The verb form needed here is {instead}."),
    "WO": (Kind.WORD_ORDER, "Change the word order: {instead}."),
}
# The types whose name also suits a missing or an extra word.
_ONE_SIDED = {"CONJ", "DET", "PART", "PREP", "PRON", "VERB:FORM", "VERB:TENSE"}


def by_type(change: "Change") -> tuple[Kind, str]:
    kind, sentence = _REPLACED.get(change.type, (Kind.WORD_CHOICE, _PLAIN))
    if change.old and change.new:
        return kind, sentence.format_map(vars(change))
    if change.type not in _ONE_SIDED:
        kind = Kind.MISSING if change.new else Kind.EXTRA
    if not change.new:
        return kind, f"Leave out {change.said}: it is not needed here."
    return kind, f"Something is missing: add {change.wanted} {change.place}."
