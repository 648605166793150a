"""The rule for a verb that does not match its subject."""

from sgec_cli.feedback.explain.change import Change, Diagnosis
from sgec_cli.feedback.explain.english import (
    CONJUNCTIONS,
    DO,
    MODALS,
    SUBJECTS,
    is_known_verb,
    s_forms,
    without_adverbs,
    word_set,
)
from sgec_cli.feedback.explain.kinds import Kind

_SINGULAR = word_set("he she it everyone everybody someone somebody nobody everything")
_PLURAL = word_set("you we they")
_OTHERS = _PLURAL | {"i"}
# The forms of one tense, each with the subjects that it goes with.
_PARADIGMS: tuple[dict[str, frozenset[str]], ...] = (
    {"am": word_set("i"), "is": _SINGULAR, "are": _PLURAL},
    {"isn't": _SINGULAR, "aren't": _PLURAL},
    {"was": _SINGULAR | {"i"}, "were": _PLURAL},
    {"wasn't": _SINGULAR | {"i"}, "weren't": _PLURAL},
    {"has": _SINGULAR, "have": _OTHERS},
    {"hasn't": _SINGULAR, "haven't": _OTHERS},
    {"does": _SINGULAR, "do": _OTHERS},
    {"doesn't": _SINGULAR, "don't": _OTHERS},
)
_NOT_BEFORE_VERBS = word_set("a an the my your his her its our their of many some two three to")
_SELDOM_NOUNS = word_set(
    "come eat enjoy get give go know like make say seem speak teach think want"
)


def agreement(c: Change) -> Diagnosis | None:
    subjects = next((p[c.new] for p in _PARADIGMS if c.old in p and c.new in p), None)
    is_verb = subjects is not None
    if not subjects and c.new in s_forms(c.old):
        subjects, is_verb = _SINGULAR, _is_verb(c, c.old)
    elif not subjects and c.old in s_forms(c.new):
        subjects, is_verb = _OTHERS, _is_verb(c, c.new)
    if not subjects:
        return None
    subject, earlier, *_ = without_adverbs(c.before)
    if subject in subjects and _is_subject(subject, earlier):
        return Diagnosis(Kind.AGREEMENT, f"With {c.quote(subject)}, use {c.instead}.")
    if c.new == "were" and {"if", "wish"} & set(c.before) and subject in SUBJECTS:
        return Diagnosis(Kind.VERB_FORM, f"For something imagined, use {c.instead}.")
    if not is_verb:
        return None
    if (
        subject == "there"
        and _is_subject(subject, earlier)
        and c.new in ("is", "are", "was", "were")
    ):
        why = f"After “there”, the verb matches what comes next: use {c.instead}."
    elif subjects is _SINGULAR and c.new in s_forms(c.old) and not subject.endswith("s"):
        why = f"With a singular subject, the verb ends in -s: {c.instead}."
    else:
        why = f"The verb must match its subject: use {c.instead}."
    return Diagnosis(Kind.AGREEMENT, why)


def _is_verb(c: Change, base: str) -> bool:
    if c.previous in _NOT_BEFORE_VERBS:
        return False
    return is_known_verb(base) if c.type == "VERB:SVA" else base in _SELDOM_NOUNS and bool(c.after)


def _is_subject(word: str, earlier: str) -> bool:
    if earlier in DO | MODALS:  # a question, in which that word does the agreeing
        return False
    # The others may be objects, as in "people who like it are happy".
    return word in SUBJECTS - {"it", "you"} or earlier in CONJUNCTIONS | {"", "think"}


RULES = (agreement,)
