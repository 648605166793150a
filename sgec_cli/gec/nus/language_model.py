"""Scoring written text with an n-gram model."""

import math
from pathlib import Path

from sgec_cli.ngram.model import load_model
from sgec_cli.ngram.tokens import cased_tokens, written_tokens

_NATS = math.log(10)
_CONTEXT_CHARACTERS = 100


class LanguageModel:
    """A KenLM model. Whether it knows capitals and punctuation is read from its vocabulary."""

    def __init__(self, path: str | Path) -> None:
        self._model = load_model(path)
        self._lower = not any(word in self._model for word in ("The", "I", "We", "THE"))
        self._upper = "THE" in self._model and "the" not in self._model
        self._punctuated = "." in self._model or "," in self._model

    def normalised(self, text: str) -> float:
        """A sentence's log probability per token, its end included."""
        tokens = self._tokens(text)
        return float(self._model.score(" ".join(tokens))) * _NATS / (len(tokens) + 1)

    def alternatives(self, text: str, start: int, end: int, fillers: list[str]) -> list[float]:
        """Log probabilities, up to a constant, with each filler in place of `text[start:end]`."""
        reach = self._model.order - 1
        before = self._tokens(text[max(0, start - _CONTEXT_CHARACTERS) : start])
        after = self._tokens(text[end : end + _CONTEXT_CHARACTERS])
        left, right = " ".join(before[-reach:]), " ".join(after[:reach])
        # A lone word is no sentence, and has no start. Where text just stops, it may have no end.
        begins = len(before) < reach and bool(before or after)
        return [
            self._model.score(f"{left} {' '.join(self._tokens(filler))} {right}", begins, False)
            * _NATS
            for filler in fillers
        ]

    def _tokens(self, text: str) -> list[str]:
        # KenLM reads C strings of UTF-8.
        text = text.replace("\0", " ").encode(errors="replace").decode()
        if self._lower:
            tokens = written_tokens(text)
        else:
            tokens = cased_tokens(text.upper() if self._upper else text)
        return tokens if self._punctuated else [token for token in tokens if token[0].isalnum()]
