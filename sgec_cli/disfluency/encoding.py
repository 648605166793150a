"""What a tagger is given for some words. Training and inference both build it here."""

import functools

from tokenizers import Tokenizer

WINDOW_WORDS = 80
# With this, a window always fits the 512 positions of a BERT-class model.
_TOKENS_PER_WORD = 6


class WordEncoder:
    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True  # a typed "</s>" is only text
        self._tokenizer = tokenizer
        self._opening, self._closing = tokenizer.encode("").ids
        self._word_ids = functools.lru_cache(maxsize=100_000)(self._tokenise)

    def encode(self, words: list[str]) -> tuple[list[int], list[int]]:
        """The token ids, and the position of each word's first token."""
        ids, positions = [self._opening], []
        for word in words:
            positions.append(len(ids))
            ids += self._word_ids(word)
        return [*ids, self._closing], positions

    def _tokenise(self, word: str) -> list[int]:
        text = " " + word[:100].replace("’", "'")
        ids = self._tokenizer.encode(text, add_special_tokens=False).ids or [self._closing]
        # The last token stays, since it holds the punctuation.
        return ids[:-1][: _TOKENS_PER_WORD - 1] + ids[-1:]
