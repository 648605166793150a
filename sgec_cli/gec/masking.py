"""Showing a model only what it can copy, and putting the rest back afterwards."""

import functools
import re
import unicodedata
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein
from tokenizers import Tokenizer

from sgec_cli.records.text import word_parts

_PLAIN_MARKS = str.maketrans("’‘“”", "''\"\"")
_STAND_IN = "X"
# Addresses, code, markup and anything with digits: not language, and easily garbled.
_VERBATIM = re.compile(r"[\d@_=<>\\|/#*]|\w\.\w{2}")
_LONGEST_WORD = 30


@dataclass(frozen=True)
class Masked:
    """A sentence's `words`, what the model is `shown` for each, and which must not change."""

    words: list[str]
    shown: list[str]
    protected: frozenset[int]

    def restore(self, output: list[str]) -> list[str]:
        """The model's words, in the writer's own spelling and style."""
        sentence = " ".join(self.words)
        restored = [word.upper() for word in output] if _shouts(self.words) else list(output)
        if "’" in sentence and "'" not in sentence:
            restored = [word.replace("'", "’") for word in restored]
        cores = [[word_parts(word)[1] or word for word in side] for side in (self.shown, output)]
        for block in Levenshtein.opcodes(*cores).as_matching_blocks():
            for i, j in ((block.a + n, block.b + n) for n in range(block.size)):
                if self.shown[i] == output[j] or i in self.protected:
                    restored[j] = self.words[i]
        return restored


class Masker:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._can_copy = functools.lru_cache(maxsize=50_000)(self._round_trips)

    def mask(self, sentence: str) -> Masked:
        words = sentence.split()
        plain = (sentence.lower() if _shouts(words) else sentence).translate(_PLAIN_MARKS).split()
        shown = [word if self._can_copy(word) else self._stand_in(word) for word in plain]
        protected = frozenset(
            i
            for i, word in enumerate(plain)
            if shown[i] != word or _VERBATIM.search(word) or not word.isascii()
        )
        return Masked(words, shown, protected)

    def _round_trips(self, word: str) -> bool:
        if len(word) > _LONGEST_WORD:
            return False
        ids = self._tokenizer.encode(word, add_special_tokens=False).ids
        return bool(self._tokenizer.decode(ids).strip() == word)

    def _stand_in(self, word: str) -> str:
        """The word without its accents if that will do, else a name-like letter."""
        folded = unicodedata.normalize("NFKD", word).encode("ascii", "ignore").decode()
        if any(c.isalnum() for c in folded) and self._can_copy(folded):
            return folded
        return _STAND_IN + (word[-1] if word[-1] in ".,;:!?" else "")


def _shouts(words: list[str]) -> bool:
    return len(words) > 1 and " ".join(words).isupper()
