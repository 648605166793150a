"""Hesitation sounds, however they are spelled."""

import re
import string

# Only spellings that are no English word or abbreviation: "err", "ah" and "mm" need the tagger.
_FILLER = re.compile(r"u+h+m*|u+m+|erm+|h+m+|mm+m|urr+m*|urm+")


def is_filler(word: str) -> bool:
    bare = word.strip(string.punctuation + "…")
    return not (len(bare) > 1 and bare.isupper()) and bool(_FILLER.fullmatch(bare.lower()))
