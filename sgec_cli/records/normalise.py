"""Written text to the words as spoken: lower case, no punctuation, numbers spelt out."""

import re
import unicodedata
from collections.abc import Sequence

_PLAIN = re.compile(r"[a-z]+(?:'[a-z]+)*")
_APOSTROPHES = str.maketrans("’‘ʼ`´", "'''''")
_INITIALS = re.compile(r"(?<![^\W\d])(?:[^\W\d]\.)+[^\W\d](?![^\W\d])")
_SYMBOLS = {"%": "percent", "&": "and", "+": "plus", "°": "degrees", "@": "at"}
# Per sign: one, several, one hundredth, several hundredths.
_CURRENCIES = {
    "$": ("dollar", "dollars", "cent", "cents"),
    "£": ("pound", "pounds", "penny", "pence"),
    "€": ("euro", "euros", "cent", "cents"),
    "¥": ("yen", "yen", "sen", "sen"),
}
_SCALES = ("thousand", "million", "billion", "trillion")
_CLOCK_WORDS = ("am", "pm", "o'clock")
_FRACTIONS = {
    "1/2": "one half",
    "1/3": "one third",
    "2/3": "two thirds",
    "1/4": "one quarter",
    "3/4": "three quarters",
}
_NUMBER = re.compile(
    r"""(?P<fraction>[123][/⁄][234](?![\d/]))
    | (?P<hour>[01]?\d|2[0-4]) (?: : | \.(?=\d\d\ ?(?:am|pm|o'clock)\b)) (?P<minute>[0-5]\d)(?!\d)
    | (?P<minus>^[-−])? (?P<sign>[$£€¥])?
      (?P<whole>\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?<![\w.])(?=\.\d)) (?:\.(?P<decimals>\d+))?
      (?: (?P<ordinal>st|nd|rd|th)\b | (?P<plural>'?s)\b | (?P<sign_after>[$£€¥]) )?""",
    re.VERBOSE,
)
# Longer runs of digits without commas are phone or account numbers, read digit by digit.
_MOST_BARE_DIGITS = 6
_MOST_DIGITS = 15


def speech_normalise(text: str) -> str:
    """The normaliser called `speech`. Text that is already normal comes back unchanged."""
    return " ".join(word for words in spoken_forms(text.split()) for word in words)


def spoken_forms(tokens: Sequence[str]) -> list[list[str]]:
    """For each whitespace-separated token, the words that it stands for: none, one or several."""
    if all(map(_PLAIN.fullmatch, tokens)):
        return [[token] for token in tokens]
    folded = [_fold(token) for token in tokens]
    forms: list[list[str]] = []
    owed: list[str] = []
    for before, token, after in zip(["", *folded], folded, [*folded[1:], ""], strict=False):
        following = " ".join(_words(after)[:1])
        words = _words(_spell_numbers(token, following)) + owed
        owed = []
        if following in _SCALES and re.fullmatch(r"\W*[$£€¥][\d,.]*\d", token):
            # "$5 million" is said "five million dollars".
            sign = next(sign for sign in _CURRENCIES if sign in token)
            words = _words(_spell_numbers(token.replace(sign, ""), ""))
            owed = [_CURRENCIES[sign][1]]
        elif before == "a" and words[:1] == ["one"] and words[1:2] in (["hundred"], ["thousand"]):
            words = words[1:] if token[0].isdigit() else words
        forms.append(words)
    return forms


def _fold(token: str) -> str:
    token = unicodedata.normalize("NFKC", token.translate(_APOSTROPHES)).lower()
    # Soft hyphens and zero-width marks are invisible, so they must not split a word.
    token = "".join(letter for letter in token if unicodedata.category(letter) != "Cf")
    token = unicodedata.normalize("NFC", token)
    return _INITIALS.sub(lambda match: match[0].replace(".", ""), token)


def _words(text: str) -> list[str]:
    """Split at everything but letters, their accents and the apostrophes between them."""
    kept = (
        letter
        if letter == "'" or unicodedata.category(letter)[0] in "LMN"
        else f" {_SYMBOLS.get(letter, '')} "
        for letter in text.translate(_APOSTROPHES)
    )
    return [word for part in "".join(kept).split() if (word := part.strip("'"))]


def _spell_numbers(token: str, following: str) -> str:
    if not any(map(str.isdecimal, token)):
        return token
    # The next word tells "7.30 pm" from "7.30 metres", and "7:00 pm" from "7:00".
    clock_word = f" {following}" if following in _CLOCK_WORDS else ""
    spelt = _NUMBER.sub(lambda match: f" {_spell(match)} ", token + clock_word)
    return spelt.removesuffix(clock_word)


def _spell(match: re.Match[str]) -> str:
    if fraction := match["fraction"]:
        fraction = fraction.replace("⁄", "/")
        return _FRACTIONS.get(fraction) or _digit_by_digit(fraction[::2])
    if match["hour"]:
        named = match.string[match.end() :].lstrip().startswith(_CLOCK_WORDS)
        return _time(int(match["hour"]), int(match["minute"]), named)
    minus = "minus " if match["minus"] else ""
    whole, decimals = match["whole"], match["decimals"]
    if sign := match["sign"] or match["sign_after"]:
        return minus + _money(whole or "0", decimals, sign)
    if decimals:
        return minus + _decimal(whole, decimals)
    if match["ordinal"]:
        return _integer(whole, "ordinal")
    is_year = len(whole) == 4 and whole.isdecimal() and 1100 <= int(whole) < 2100
    words = _integer(whole, "year" if is_year else "cardinal")
    if match["plural"]:
        words = re.sub("y$", "ie", words) + ("es" if words.endswith("x") else "s")
    return minus + words


def _time(hour: int, minute: int, named: bool) -> str:
    if minute == 0:
        return _say(hour) + ("" if named else " o'clock")
    return f"{_say(hour)} {'oh ' if minute < 10 else ''}{_say(minute)}"


def _money(whole: str, decimals: str | None, sign: str) -> str:
    one, several, small_one, small_several = _CURRENCIES[sign]
    if decimals and len(decimals) != 2:
        return f"{_decimal(whole, decimals)} {several}"
    large = f"{_integer(whole)} {one if whole == '1' else several}"
    if not (hundredths := int(decimals or 0)):
        return large
    small = f"{_say(hundredths)} {small_one if hundredths == 1 else small_several}"
    return small if whole == "0" else f"{large} {small}"


def _decimal(whole: str, decimals: str) -> str:
    return f"{_integer(whole) if whole else ''} point {_digit_by_digit(decimals)}"


def _integer(written: str, kind: str = "cardinal") -> str:
    digits = written.replace(",", "")
    too_long = len(digits) > (_MOST_DIGITS if "," in written else _MOST_BARE_DIGITS)
    if too_long or (kind == "cardinal" and int(digits[0]) == 0):
        return _digit_by_digit(digits)
    return _say(int(digits), kind)


def _digit_by_digit(digits: str) -> str:
    return " ".join(_say(int(digit)) for digit in digits)


def _say(number: int, kind: str = "cardinal") -> str:
    from num2words import num2words  # loads every language, so only when there is a number

    words: str = num2words(number, to=kind)
    # Digits don't tell whether "and" was said, and the shorter reading puts no word in a mouth.
    return words.replace(" and ", " ")
