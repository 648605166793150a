"""The spelling step."""

import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rapidfuzz.distance import OSA

from sgec_cli.errors import SgecError
from sgec_cli.gec.engine import Passage, Proposal
from sgec_cli.gec.nus.changes import Change, lm_filter, word_edit
from sgec_cli.gec.nus.folder import ModelFolder
from sgec_cli.gec.nus.language_model import LanguageModel
from sgec_cli.gec.nus.protected import protected_spans, touches
from sgec_cli.gec.nus.speller import LIKELIHOOD, Speller
from sgec_cli.records.record import Edit

# A whole word of small letters: one with a hyphen, a capital or a digit does not match.
_WORD = re.compile(r"""(?<!\S)[("“‘'\[]*([a-z]+(?:['’][a-z]+)?)[)"”’'\].,;:!?…]*(?!\S)""")
_LENGTHS = range(3, 31)
_COINED = re.compile("(?:non|sub|multi|pre|semi|pseudo|meta|inter|intra|hyper|co|re|un)(.{6,})")
# By letters changed: how far to trust that an unknown word is a slip at all, and not a rare term.
_TRUST = (0.95, 0.95, 0.75, 0.5, 0.3)


class SpellingStep:
    def __init__(
        self, folder: ModelFolder, lm: LanguageModel, judge: LanguageModel, word_list: str | None
    ) -> None:
        self.speller = Speller([*folder.words(), *(_read_list(word_list) if word_list else [])])
        self._weights = folder.spelling_weights()
        self._lm = lm
        self._judge = judge

    def describe(self) -> dict[str, Any]:
        return {"step": "spelling"}

    def correct(self, passages: list[Passage]) -> list[Proposal]:
        return [
            Proposal([] if p.speech else lm_filter(p.text, list(self._proposed(p.text))))
            for p in passages
        ]

    def suggestions(self, text: str, start: int, end: int) -> list[tuple[str, float]]:
        """Corrections for `text[start:end]` with their probabilities, likeliest first."""
        candidates = self.speller.candidates(text[start:end].replace("’", "'"))
        likelihoods = self._lm.alternatives(text, start, end, list(candidates))
        scores = [
            sum(self._weights.get(feature, 0) for feature in features)
            + self._weights[LIKELIHOOD] * likelihood
            for features, likelihood in zip(candidates.values(), likelihoods, strict=True)
        ]
        best = max(scores, default=0)
        odds = [math.exp(score - best) for score in scores]
        ranked = sorted(zip(candidates, odds, strict=True), key=lambda pair: -pair[1])
        return [(candidate, share / sum(odds)) for candidate, share in ranked]

    def _proposed(self, text: str) -> Iterator[tuple[Edit, LanguageModel]]:
        unknown = [match for match in _WORD.finditer(text) if self._is_suspect(match[1])]
        protected = protected_spans(text) if unknown else []
        for match in unknown:
            word, span = match[1], match.span(1)
            if touches(protected, *span) or not (ranked := self.suggestions(text, *span)):
                continue
            best, probability = ranked[0]
            distance = OSA.distance(word, best.lower())
            if distance > min(len(word) // 3 + (len(word) == 5), len(_TRUST) - 1):
                continue
            coined = _COINED.fullmatch(word)
            if coined and self.speller.knows(coined[1]) and (distance > 1 or not best.isalpha()):
                continue
            edit = word_edit(text, Change(*span, best.replace("'", "’") if "’" in text else best))
            edit["type"] = "R:ORTH" if best.replace(" ", "") == word else "R:SPELL"
            edit["confidence"] = round(probability * _TRUST[distance], 4)
            yield edit, self._judge

    def _is_suspect(self, word: str) -> bool:
        return len(word) in _LENGTHS and not self.speller.knows(word.replace("’", "'"))


def _read_list(path: str) -> list[str]:
    """The words of a file, however they are separated."""
    try:
        text = Path(path).read_text(encoding="utf-8-sig")
    except OSError as failure:
        raise SgecError(f"cannot read the word list {path}: {failure.strerror}") from None
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise SgecError(f"the word list {path} is not UTF-8 text; save it as UTF-8")
    return re.findall(r"[^\W\d_]+(?:'[^\W\d_]+)*", text.lower().replace("’", "'"))
