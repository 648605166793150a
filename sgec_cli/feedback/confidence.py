"""The confidence model: one probability per edit, and the file that holds it."""

import math
import zlib
from bisect import bisect_right
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec

from sgec_cli.errors import SgecError
from sgec_cli.feedback.acoustics import acoustic_margin
from sgec_cli.feedback.features import Features, grammar_features, hearing_features
from sgec_cli.feedback.sites import Site
from sgec_cli.models.trained import SHIPPED
from sgec_cli.records.record import Probability, Record

# Raise it when a feature changes its meaning.
FORMAT_VERSION = 1
SHIPPED_MODEL = SHIPPED / "confidence.json"
# Whatever the fit has learnt from synthetic voices, the learner gets the benefit of the doubt where
# the audio fits the correction nearly as well, or the words there are most unlikely to be right.
_NEARLY_AS_LIKELY, _GARBLED, _BENEFIT_OF_THE_DOUBT = math.log(0.65), 0.1, 0.2
_ROLES = {"transcribe": "recogniser", "disfluency": "tagger", "correct": "corrector"}
Weights = dict[str, Annotated[float, msgspec.Meta(ge=-1e3, le=1e3)]]


class Judgement(NamedTuple):
    """The chance that the words were heard right, and that the edit is right if they were."""

    heard: float
    grammar: float


class ConfidenceModel(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Two logistic regressions, whose product is the chance that an edit is right."""

    format_version: int = FORMAT_VERSION
    # By stage, the models whose output it was fitted on.
    fitted_for: dict[str, list[str]]
    edits: dict[str, int] = {}
    # The corners of a piecewise-linear map from a word's confidence to its chance of being right.
    word_map: list[tuple[Probability, Probability]]
    hearing: Weights
    grammar: Weights

    def __post_init__(self) -> None:
        corners = [raw for raw, _ in self.word_map]
        if corners[:1] + corners[-1:] != [0, 1] or any(a >= b for a, b in pairwise(corners)):
            raise ValueError("`word_map` must rise from 0 to 1")

    @property
    def fingerprint(self) -> str:
        return f"{zlib.crc32(msgspec.json.encode(self)):08x}"

    def word_probability(self, confidence: float) -> float:
        after = min(bisect_right(self.word_map, (confidence, 1.0)), len(self.word_map) - 1)
        (x0, y0), (x1, y1) = self.word_map[after - 1 : after + 1]
        return y0 + (y1 - y0) * (confidence - x0) / (x1 - x0)

    def judge(self, site: Site) -> Judgement:
        heard = 1.0
        if site.source.recognised:
            heard = _logistic(self.hearing, hearing_features(site, self.word_probability))
            words = site.source.heard[slice(*site.around(1))]
            sound = math.prod(self.word_probability(w.get("confidence", 1.0)) for w in words)
            if sound < _GARBLED or (acoustic_margin(site) or 0.0) > _NEARLY_AS_LIKELY:
                heard = min(heard, _BENEFIT_OF_THE_DOUBT)
        return Judgement(heard, _logistic(self.grammar, grammar_features(site)))

    def strangers(self, record: Record) -> list[str]:
        """The models behind a record that this one was not fitted for, in words."""
        return [
            f"the {_ROLES[stage]} {name}"
            for stage, name in models_behind(record).items()
            if name not in self.fitted_for.get(stage, [])
        ]


def models_behind(record: Record) -> dict[str, str]:
    """By stage, the models whose confidences the record carries."""
    ran = record.get("stages", {})
    used = {
        "transcribe": any("confidence" in word for word in record.get("words", [])),
        "disfluency": "disfluency" in ran,
        "correct": True,
    }
    return {stage: _name(ran.get(stage, {})) for stage in used if used[stage]}


def load_model(path: str | None) -> ConfidenceModel:
    file = Path(path) if path else SHIPPED_MODEL
    try:
        fields = msgspec.json.decode(file.read_text(encoding="utf-8-sig"), type=dict)
        version = fields.get("format_version")
        if isinstance(version, int) and version != FORMAT_VERSION:
            raise SgecError(
                f"the confidence model {file} is in another format; upgrade sgec or fit it again"
            )
        return msgspec.convert(fields, ConfidenceModel)
    except (OSError, ValueError, RecursionError, msgspec.MsgspecError) as failure:
        raise SgecError(f"cannot use the confidence model {file}: {failure}") from None


def encode_model(model: ConfidenceModel) -> bytes:
    return msgspec.json.format(msgspec.json.encode(model)) + b"\n"


def _name(description: Mapping[str, Any]) -> str:
    """A trained model is known by its weights, wherever its folder lies."""
    name = str(description.get("weights") or description.get("model") or "unknown")
    return f"nus:{name}" if description.get("engine") == "nus" else name


def _logistic(weights: Weights, features: Features) -> float:
    score = sum(weights.get(name, 0.0) * value for name, value in features.items())
    return (1 + math.tanh(score / 2)) / 2
