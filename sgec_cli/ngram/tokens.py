"""The tokens that a language model of written text counts."""

import re
import unicodedata

_TOKEN = re.compile(r"\d+(?:[.,:]\d+)*(?!\w)|\w+(?:'\w+)*|[^\w\s]")
_NUMBER = re.compile(r"(?<!\w)\d+(?:[.,:]\d+)*(?!\w)")
_PLAIN_QUOTES = str.maketrans("’‘ʼ“”", "'''\"\"")
NUMBER = "0"


def cased_tokens(text: str) -> list[str]:
    """Words, numbers and single punctuation marks, as written."""
    return _TOKEN.findall(unicodedata.normalize("NFC", text).translate(_PLAIN_QUOTES))


def written_tokens(text: str) -> list[str]:
    """The same in lower case, with one token standing for every number."""
    return cased_tokens(_NUMBER.sub(NUMBER, text.lower()))
