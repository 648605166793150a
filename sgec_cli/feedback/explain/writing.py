"""Rules for what leaves the words as they are: capitals, spaces, punctuation and order."""

from collections import Counter

from sgec_cli.feedback.explain.change import Change, Diagnosis
from sgec_cli.feedback.explain.kinds import Kind

_MARKS = {
    ",": "comma",
    ".": "full stop",
    "?": "question mark",
    ";": "semicolon",
    ":": "colon",
    "-": "hyphen",
}
_CONFUSED = {
    "it's": "“it's” means “it is” or “it has”",
    "its": "“its” means “belonging to it”",
    "you're": "“you're” means “you are”",
    "your": "“your” means “belonging to you”",
    "they're": "“they're” means “they are”",
    "their": "“their” means “belonging to them”",
}
_CONFUSABLE = ({"it's", "its"}, {"you're", "your"}, {"they're", "their", "there"})


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def capitals(c: Change) -> Diagnosis | None:
    if c.original.lower() != c.correction.lower() or c.original == c.correction:
        return None
    if c.new.partition("'")[0] == "i" and "I" in c.correction:
        why = "The word “I” is always a capital letter."
    elif c.correction.islower():
        why = f"No capital letter is needed here: {c.wanted}."
    elif c.opens_sentence and c.correction == c.original.capitalize():
        why = f"Start a sentence with a capital letter: {c.wanted}."
    else:
        why = f"Check the capital letters: write {c.wanted}."
    return Diagnosis(Kind.CAPITALS, why)


def confused_words(c: Change) -> Diagnosis | None:
    if c.old == c.new or not any({c.old, c.new} <= group for group in _CONFUSABLE):
        return None
    return Diagnosis(Kind.SPELLING, f"Use {c.instead}: {_CONFUSED.get(c.new) or _CONFUSED[c.old]}.")


def punctuation(c: Change) -> Diagnosis | None:
    if _letters(c.old) != _letters(c.new):
        return None
    old, new = (
        Counter(mark for mark in text.replace("’", "'") if not mark.isalnum())
        for text in (c.original, c.correction)
    )
    added, removed = "".join(new - old).strip(), "".join(old - new).strip()
    written = f"“{c.correction}”"
    if not added and not removed and c.old != c.new and c.old.count(" ") != c.new.count(" "):
        count = "separate words" if " " in c.new else "one word"
        return Diagnosis(Kind.SPELLING, f"Write {c.wanted} as {count}.")
    if added == "'" and not removed and c.type == "NOUN:POSS":
        return None
    if added == "'" and not removed and "'" in c.new:
        why = f"{c.wanted} needs an apostrophe."
    elif added in _MARKS and not removed:
        why = f"Add a {_MARKS[added]}" + (f": {written}" if c.new else " here.")
    elif removed in _MARKS and not added:
        why = f"Leave out the {_MARKS[removed]} here."
    elif added in _MARKS and removed in _MARKS:
        why = f"Use a {_MARKS[added]} here, not a {_MARKS[removed]}."
    elif c.correction:
        why = f"Write {written} here."
    else:
        why = f"Leave out “{c.original}” here."
    return Diagnosis(Kind.PUNCTUATION, why if why.rstrip("”")[-1] in ".?" else why + ".")


def word_order(c: Change) -> Diagnosis | None:
    if sorted(c.old.split()) != sorted(c.new.split()):
        return None
    return Diagnosis(Kind.WORD_ORDER, f"Change the word order: {c.instead}.")


def repeated_word(c: Change) -> Diagnosis | None:
    if c.new or c.old not in (c.previous, c.next):
        return None
    return Diagnosis(Kind.EXTRA, f"{c.said} comes twice here, and once is enough.")


RULES = (capitals, confused_words, punctuation, word_order, repeated_word)
