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
_COINED = re.compile(
    "(?:non|sub|multi|pre|semi|pseudo|meta|inter|intra|hyper|under|over|mis|co|re|un)(.{6,})"
    "|(.{5,})(?:able|ability|less|ness|like|wise)"
)
_BRITISH_ENDING = re.compile("is(?=(?:e[drs]?|ers|ing|ations?)$)")
# Scores are relative to leaving an unknown word in place. In well-edited text, the best suggestion
# for a rare but real word scores about 7, and that for a typo over 12. A few words give too
# little context to tell them apart, and all scores are lower there.
_EVEN_SCORE = 9.0
_FEW_WORDS = 10
_LEAST_SCORE_IN_FEW_WORDS = 5.0
_HIGHEST_CONFIDENCE = 0.97
_UNKNOWN_WORD = "qzxqzx"
_USUAL_UNKNOWN = -15.0  # its log probability in a model of ten million words


class SpellingStep:
    def __init__(
        self, folder: ModelFolder, lm: LanguageModel, judge: LanguageModel, word_list: str | None
    ) -> None:
        self.speller = Speller([*folder.words(), *(_read_list(word_list) if word_list else [])])
        self._weights = folder.spelling_weights()
        self._lm = lm
        # A small model finds an unknown word less surprising, which lowers every score.
        [surprise] = lm.alternatives("", 0, 0, [_UNKNOWN_WORD])
        self._shift = self._weights[LIKELIHOOD] * (_USUAL_UNKNOWN - surprise)
        self._judge = judge

    def describe(self) -> dict[str, Any]:
        return {"step": "spelling"}

    def correct(self, passages: list[Passage]) -> list[Proposal]:
        return [
            Proposal([] if p.speech else lm_filter(p.text, list(self._proposed(p.text))))
            for p in passages
        ]

    def suggestions(self, text: str, start: int, end: int) -> list[tuple[str, float]]:
        """Corrections for `text[start:end]` with their scores, best first."""
        candidates = self.speller.candidates(text[start:end].replace("’", "'"))
        *likelihoods, unknown = self._lm.alternatives(
            text, start, end, [*candidates, _UNKNOWN_WORD]
        )
        scores = [
            sum(self._weights.get(feature, 0) for feature in features)
            + self._weights[LIKELIHOOD] * (likelihood - unknown)
            for features, likelihood in zip(candidates.values(), likelihoods, strict=True)
        ]
        return sorted(zip(candidates, scores, strict=True), key=lambda pair: -pair[1])

    def _proposed(self, text: str) -> Iterator[tuple[Edit, LanguageModel]]:
        unknown = [match for match in _WORD.finditer(text) if self._is_suspect(match[1])]
        protected = protected_spans(text) if unknown else []
        least = _LEAST_SCORE_IN_FEW_WORDS if text.count(" ") < _FEW_WORDS else _EVEN_SCORE
        for match in unknown:
            word, span = match[1], match.span(1)
            if touches(protected, *span) or not (ranked := self.suggestions(text, *span)):
                continue
            best, top = ranked[0]
            if top < least + self._shift or not self._could_be_slip(word, best):
                continue
            rivals = [_EVEN_SCORE + self._shift, *(score for _, score in ranked)]
            probability = 1 / sum(math.exp(score - top) for score in rivals)
            edit = word_edit(text, Change(*span, best.replace("'", "’") if "’" in text else best))
            edit["type"] = "R:ORTH" if best.replace(" ", "") == word else "R:SPELL"
            edit["confidence"] = round(_HIGHEST_CONFIDENCE * probability, 4)
            yield edit, self._judge

    def _is_suspect(self, word: str) -> bool:
        word = word.replace("’", "'")
        if len(word) not in _LENGTHS or self.speller.knows(word):
            return False
        return len(word) < 9 or not self.speller.knows(_BRITISH_ENDING.sub("iz", word))

    def _could_be_slip(self, word: str, best: str) -> bool:
        """Not if it is too far off, or a coinage such as "reranked" or "testbed"."""
        distance = OSA.distance(word, best.lower())
        if distance > min((len(word) + 1) // 3, 4) or best.replace("-", "") == word:
            return False
        coined = _COINED.fullmatch(word)
        root = coined and (coined[1] or coined[2])
        return not (root and self.speller.knows(root) and (distance > 1 or " " in best))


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
