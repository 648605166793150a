"""Rules for the forms and tenses of verbs."""

from itertools import takewhile

from sgec_cli.feedback.explain.change import Change, Diagnosis
from sgec_cli.feedback.explain.english import (
    BASE_OF,
    BE,
    CONJUNCTIONS,
    DO,
    HAVE,
    IRREGULAR_VERBS,
    MODALS,
    MOTION,
    PERIODS,
    PREPOSITIONS,
    SUBJECTS,
    is_known_verb,
    shared_base,
    verb_forms,
    with_ending,
    without_adverbs,
    word_set,
)
from sgec_cli.feedback.explain.kinds import Kind

_TAKE_ING = word_set(
    "avoid avoided enjoy enjoys enjoyed finish finishes finished keep keeps kept mind practise "
    "practice suggest suggested"
)
_TAKE_TO = word_set(
    "able agree agreed decide decides decided hope hopes hoped need needs needed plan plans "
    "planned promise promised refuse refused want wants wanted"
)
_PAST_OF = {
    "am": "was",
    "is": "was",
    "are": "were",
    "isn't": "wasn't",
    "aren't": "weren't",
    "don't": "didn't",
    "doesn't": "didn't",
    "haven't": "hadn't",
    "hasn't": "hadn't",
    "i'm": "i was",
    "it's": "it was",
    "he's": "he was",
    "she's": "she was",
}
# These only look like irregular verbs with -ed.
_OTHER_VERBS = word_set("felled founded hanged leaded sawed seed")
_FEELINGS = word_set(
    "amazed annoyed bored confused disappointed embarrassed excited frightened interested "
    "relaxed shocked surprised tired"
)


def irregular_verb(c: Change) -> Diagnosis | None:
    base = BASE_OF.get(c.new)
    if not base or c.old in IRREGULAR_VERBS[base]:
        return None
    if c.old not in with_ending(base, "ed") | with_ending(c.new, "ed") or c.old in _OTHER_VERBS:
        return None
    return Diagnosis(Kind.VERB_FORM, f"“{base}” is an irregular verb: use {c.instead}.")


def feeling(c: Change) -> Diagnosis | None:
    ed, ing = sorted((c.old, c.new), key=lambda word: word.endswith("ing"))
    if ed not in _FEELINGS or ing != ed.removesuffix("ed") + "ing":
        return None
    why = f"Use {c.wanted}: “{ed}” is how you feel, and “{ing}” is what makes you feel it."
    return Diagnosis(Kind.ADJECTIVE, why)


def form_after_helper(c: Change) -> Diagnosis | None:
    """The word before a verb often decides its form."""
    base = "be" if {c.old, c.new} <= BE else shared_base(c.old, c.new)
    if not base or not (c.type.startswith("VERB") or is_known_verb(base)):
        return None
    forms = {"participle"} if c.new == "been" else verb_forms(c.new, base)
    helper, earlier, *_ = without_adverbs(c.before)
    if helper in SUBJECTS and earlier in DO | MODALS:  # a question
        helper = earlier
    # After these a noun is as likely: "go to work", "do work".
    may_be_noun = helper in ("to", "do", "does", "did") and not c.type.startswith("VERB")
    if "base" in forms and helper in MODALS | DO | {"to", "let's"} and not may_be_noun:
        form = "the base form of the verb"
    elif "ing" in forms and helper in _TAKE_ING:
        form = "the -ing form"
    elif "ing" in forms and helper in PREPOSITIONS - {"to"}:
        why = f"After a preposition such as {c.quote(helper)}, use the -ing form: {c.wanted}."
        return Diagnosis(Kind.VERB_FORM, why)
    elif "participle" in forms and (helper in HAVE or helper.endswith("'ve")):
        form = "the past participle"
    elif "participle" in forms and "base" not in forms and helper in BE:
        why = f"After {c.quote(helper)}, the past participle is needed here: {c.instead}."
        return Diagnosis(Kind.VERB_FORM, why)
    else:
        return None
    return Diagnosis(Kind.VERB_FORM, f"After {c.quote(helper)}, use {form}: {c.instead}.")


def tense(c: Change) -> Diagnosis | None:
    if _is_past_of(c, c.new, c.old):
        if cue := _past_time(c):
            return Diagnosis(Kind.TENSE, f"With {cue}, use the past tense: {c.instead}.")
        return Diagnosis(Kind.TENSE, f"Use the past tense here: {c.instead}.")
    subject, earlier, *_ = without_adverbs(c.before)
    has_subject = subject in SUBJECTS and earlier not in DO | MODALS
    if _is_past_of(c, c.old, c.new) and (has_subject or c.new in _PAST_OF or c.new.endswith("s")):
        return Diagnosis(Kind.TENSE, f"Use the present tense here: {c.instead}.")
    if {c.old, c.new} in ({"can", "could"}, {"can't", "couldn't"}, {"will", "would"}):
        return Diagnosis(Kind.TENSE, f"Use {c.wanted} here, not {c.said}.")
    return None


def _is_past_of(c: Change, past: str, present: str) -> bool:
    if present in _PAST_OF:
        return past == _PAST_OF[present] or (present in BE and past in ("was", "were"))
    base = shared_base(past, present)
    if not base or not verb_forms(present, base) & {"base", "s"}:
        return False
    forms = verb_forms(past, base)
    # Most past forms are also participles and adjectives, as in "a closed door".
    is_verb = "participle" not in forms or c.type == "VERB:TENSE"
    return "past" in forms and (is_verb or without_adverbs(c.before)[0] in SUBJECTS - {"it"})


def _past_time(c: Change) -> str | None:
    """A phrase of the same clause that puts it in the past."""
    boundaries = CONJUNCTIONS | {"since", "until", "now", "today"}
    earlier = list(takewhile(lambda word: word not in boundaries, c.earlier[:6]))[::-1]
    later = list(takewhile(lambda word: word not in boundaries | SUBJECTS, c.after))
    for words in (earlier, later):
        for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
            if word in ("yesterday", "ago"):
                return c.quote(word)
            if word == "last" and after in PERIODS and before != "the":
                return c.quote(word, after)
    return None


def to_or_ing(c: Change) -> Diagnosis | None:
    helper = without_adverbs(c.before)[0]
    old, new = c.old.removeprefix("to "), c.new.removeprefix("to ")
    base = new if old == new else shared_base(old, new)
    # In "go to Nara", ERRANT may take a name that it does not know for a verb.
    before_verb = c.type == "VERB:FORM" and (c.previous not in MOTION or is_known_verb(c.next))
    if (c.old, c.new) == ("", "to") and before_verb and c.next:
        why = f"Use “to” before this verb: {c.quote(c.previous, 'to', c.next)}."
    elif (c.old, c.new) == ("to", "") and helper in MODALS:
        why = f"Leave out “to”: after {c.quote(helper)}, the verb comes without it."
    elif base and c.new == f"to {base}" and helper in _TAKE_TO:
        why = f"After {c.quote(helper)}, use “to” and the base form: {c.instead}."
    elif base and c.new in with_ending(base, "ing") and helper in _TAKE_ING:
        why = f"After {c.quote(helper)}, use the -ing form: {c.instead}."
    elif base and c.new in with_ending(base, "ing"):
        why = f"Use the -ing form here: {c.instead}."
    else:
        return None
    return Diagnosis(Kind.VERB_FORM, why)


def helping_verb(c: Change) -> Diagnosis | None:
    if not c.old and c.new in BE:
        return Diagnosis(Kind.MISSING, f"The verb “be” is missing: add {c.wanted} {c.place}.")
    if not c.new and c.old in BE and c.next in ("agree", "disagree"):
        why = f"Leave out {c.said}: {c.quote(c.next)} is already a verb."
        return Diagnosis(Kind.VERB_FORM, why)
    return None


RULES = (irregular_verb, feeling, form_after_helper, tense, to_or_ing, helping_verb)
