"""Choosing between "a" and "an" by the sound that follows."""

import re
import unicodedata

_VOWEL_LETTER_NAMES = "aefhilmnorsx"
_SILENT_H = re.compile(r"hour|honest|hono|heir")
_CONSONANT_SOUND = re.compile(
    r"""eu(?!ler)|ewe|ouija|once|one(?!r|i)
    | uni(?!m[^o]|n|d[^i]|ss|ll|rr|ts\B)|unanim|unary|ukr
    | u[bcdfgklrstv][aeiou]|ute""",
    re.VERBOSE,
)
_VOWEL_NUMBER = re.compile(r"8|1[18](?:\d\d|(?:,?\d{3})*)(?![\d,]*\d)")
# Letters that read as a word: NASA, FIFA, SCUBA, LIDAR.
_PRONOUNCEABLE = re.compile(r"(?:[fhlmnrsx]|f[lr]|s[chklmnptw]r?|sq)[aeiouy][a-z]{2}")
# Careful writers differ on these.
_EITHER = re.compile(r"herb|histor|hotel|homage|habitual|horrif|hypoth|heroic|uni[dm]|ub|x|yt")


def indefinite_article(following: str) -> str:
    """ "a" or "an", for the text that comes next."""
    unaccented = unicodedata.normalize("NFKD", following[:40])
    match = re.search(r"[A-Za-z]+|\d[\d,]*", unaccented)
    if not match:
        return "a"
    word, lower = match[0], match[0].lower()
    if word[0].isdigit():
        vowel = bool(_VOWEL_NUMBER.match(word))
    elif _is_spelt_out(word):
        vowel = lower[0] in _VOWEL_LETTER_NAMES
    else:
        vowel = lower[0] in "aeiou" and not _CONSONANT_SOUND.match(lower)
        vowel = vowel or bool(_SILENT_H.match(lower)) or bool(re.match("x[^aeiouy]", lower))
    return "an" if vowel else "a"


def sound_is_certain(following: str) -> bool:
    """Whether the writer's own choice may be overruled; not so before a name or an acronym."""
    match = re.match(r"[a-z]{2,}\b", following)
    return match is not None and not _is_spelt_out(match[0]) and not _EITHER.match(match[0])


def _is_spelt_out(word: str) -> bool:
    if len(word) == 1 or not re.search("[aeiouy]", word, re.IGNORECASE):
        return True
    if capitals := re.match("[A-Z]{2,}", word):
        return not _PRONOUNCEABLE.match(capitals[0].lower())
    return bool(re.match("[a-z][A-Z]|ngram", word))
