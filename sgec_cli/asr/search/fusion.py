"""Choosing among a recogniser's words and their rivals with an n-gram language model."""

import heapq
import math
from typing import Any

from sgec_cli.asr.settings import TranscribeSettings
from sgec_cli.errors import SgecError
from sgec_cli.records.normalise import speech_normalise
from sgec_cli.records.record import Alternative, Word

DEFAULT_SCALE = 0.3
_BEAM = 16
# A typical word's log10 probability, handed back for each word. Without it, the language model
# would gain by dropping words.
_TYPICAL_WORD = -2.0


class Fusion:
    """Maximises log P(words | audio) + scale * log P(words) over the lattice of rivals.

    It needs no audio, so words recognised once can be decoded again at any scale.
    """

    def __init__(self, path: str, scale: float | None = None) -> None:
        from sgec_cli.ngram.extra import import_extra
        from sgec_cli.ngram.model import load_model

        self.path, self.scale = path, DEFAULT_SCALE if scale is None else scale
        if not 0 <= self.scale < math.inf:
            raise SgecError(f"--lm-scale must be zero or more, not {scale}")
        self._model = load_model(path)
        self._new_state = import_extra("kenlm").State

    def describe(self) -> dict[str, Any]:
        return {"lm": self.path, "lm_scale": self.scale}

    def redecode(self, words: list[Word], scale: float | None = None) -> list[Word]:
        weight = (self.scale if scale is None else scale) * math.log(10)
        if not weight:
            return words
        start = self._new_state()
        self._model.BeginSentenceWrite(start)
        # For each state of the language model: the best score, and its choices as a linked list.
        beam: dict[Any, tuple[float, Any]] = {start: (0.0, None)}
        for word in words:
            following: dict[Any, tuple[float, Any]] = {}
            for choice in _choices(word):
                spoken = speech_normalise(choice["word"]).split()
                acoustic = math.log(max(choice["probability"], 1e-9))
                for state, (score, chosen) in beam.items():
                    language, state = self._score(state, spoken)
                    score += acoustic + weight * language
                    if state not in following or score > following[state][0]:
                        following[state] = score, (choice, chosen)
            beam = dict(heapq.nlargest(_BEAM, following.items(), key=lambda item: item[1][0]))
        _, chosen = max(beam.values(), key=lambda entry: entry[0])
        backwards: list[Word] = []
        for word in reversed(words):
            choice, chosen = chosen
            backwards += reversed(_replaced(word, choice))
        return backwards[::-1]

    def _score(self, state: Any, spoken: list[str]) -> tuple[float, Any]:
        total = 0.0
        for word in spoken:
            before, state = state, self._new_state()
            total += self._model.BaseScore(before, word, state) - _TYPICAL_WORD
        return total, state


def load_fusion(settings: TranscribeSettings) -> Fusion | None:
    if settings.lm is None and settings.lm_scale:
        raise SgecError("--lm-scale needs --lm with this recogniser")
    return None if settings.lm is None else Fusion(settings.lm, settings.lm_scale)


def _choices(word: Word) -> list[Alternative]:
    rivals = word.get("alternatives", [])
    # Rounded probabilities may add up to one, but the recogniser's own choice was possible.
    own = max(1 - sum(rival["probability"] for rival in rivals), 0.01)
    return [{"word": word["word"], "probability": own}, *rivals]


def _replaced(word: Word, choice: Alternative) -> list[Word]:
    """The chosen words in the old one's time, no surer than the audio made them."""
    if choice["word"] == word["word"]:
        return [word]
    texts = choice["word"].split()
    start, end = word.get("start", 0.0), word.get("end", 0.0)
    share = (end - start) / max(len(texts), 1)
    words: list[Word] = [
        {
            "word": text,
            "start": round(start + share * place, 3),
            "end": round(start + share * (place + 1), 3),
            "confidence": choice["probability"],
        }
        for place, text in enumerate(texts)
    ]
    if len(words) == 1:
        words[0]["alternatives"] = [other for other in _choices(word) if other is not choice]
    bare = word["word"].rstrip(".,?!:;")
    if words and (mark := word.get("punctuation") or word["word"][len(bare) :][-1:]):
        words[-1]["punctuation"] = mark
    return words
