"""Fitting the confidence model on the cascade's output and its references."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from rapidfuzz.distance import Levenshtein
from scipy.optimize import isotonic_regression, minimize
from scipy.special import expit

from sgec_cli.errors import RecordError, SgecError
from sgec_cli.feedback.confidence import ConfidenceModel, models_behind
from sgec_cli.feedback.features import Features, grammar_features, hearing_features
from sgec_cli.feedback.sites import Site, edit_sites, unfiltered
from sgec_cli.metrics.feedback import edit_hits
from sgec_cli.metrics.pairs import Fields, join, source_field
from sgec_cli.records.normalise import speech_normalise
from sgec_cli.records.record import Record

FEWEST_EDITS = 30
# An edit is misheard if it is wrong, and so is a word of it or within this many words of it.
_REACH = 2
_MAP_EDGES = (0.3, 0.5, 0.7, 0.85, 0.95, 0.99, 0.999)
# Edit types are many and each is rare, so their weights are held closer to zero.
_PENALTY, _TYPE_PENALTY = 1.0, 4.0


class Example(NamedTuple):
    site: Site
    right: bool
    misheard: bool


class Labelled(NamedTuple):
    """One record's edits, and each recognised word's confidence with whether it is right."""

    record: Record
    examples: list[Example]
    words: list[tuple[float, bool]]


def label(records: Iterable[Record], references: Iterable[Fields] | None) -> list[Labelled]:
    pairs = [pair for pair in join(records, references) if not pair.failed]
    if not pairs:
        raise SgecError("every record has an `error`")
    outputs: list[Record] = []
    for pair in pairs:
        try:
            outputs.append(unfiltered(pair.output))  # type: ignore[arg-type]
        except RecordError as failure:
            raise SgecError(f"id {pair.id!r}: {failure}") from None
    judged = edit_hits(outputs, [{**pair.holder, "id": pair.id} for pair in pairs])
    return [
        _labelled(output, hits.hits, pair.reference)
        for pair, output, hits in zip(pairs, outputs, judged, strict=True)
    ]


def fit(labelled: Sequence[Labelled]) -> ConfidenceModel:
    examples = [example for each in labelled for example in each.examples]
    spoken = [example for example in examples if example.site.source.recognised]
    if len(examples) < FEWEST_EDITS or len({example.right for example in examples}) < 2:
        raise SgecError(
            f"fitting needs at least {FEWEST_EDITS} proposed edits, some right and some wrong; "
            f"{sum(example.right for example in examples)} of these {len(examples)} are right"
        )
    fitted_for: dict[str, set[str]] = {}
    for each in labelled:
        for stage, name in models_behind(each.record).items():
            fitted_for.setdefault(stage, set()).add(name)
    if len(spoken) < FEWEST_EDITS:
        fitted_for.pop("transcribe", None)  # too few to speak for any recogniser
    model = ConfidenceModel(
        fitted_for={stage: sorted(fitted_for[stage]) for stage in sorted(fitted_for)},
        edits={"audio": len(spoken), "text": len(examples) - len(spoken)},
        word_map=_word_map([word for each in labelled for word in each.words]),
        hearing={},
        grammar=_regression(
            [(grammar_features(e.site), e.right) for e in examples if not e.misheard]
        ),
    )
    rows = [(hearing_features(e.site, model.word_probability), not e.misheard) for e in spoken]
    return replace(model, hearing=_regression(rows))


def cross_validated(labelled: Sequence[Labelled], folds: int = 5) -> list[tuple[float, bool]]:
    """Each edit's probability from a model that saw no record of its speaker, and its outcome."""
    speakers = [str(each.record.get("speaker") or each.record["id"]) for each in labelled]
    if len(set(speakers)) < folds:
        speakers = list(map(str, range(len(labelled))))
    fold = {speaker: n % folds for n, speaker in enumerate(dict.fromkeys(speakers))}
    outcomes = []
    for held_out in range(folds):
        model = fit([e for e, s in zip(labelled, speakers, strict=True) if fold[s] != held_out])
        for each, speaker in zip(labelled, speakers, strict=True):
            for example in each.examples if fold[speaker] == held_out else []:
                heard, grammar = model.judge(example.site)
                outcomes.append((heard * grammar, example.right))
    return outcomes


def _labelled(record: Record, hits: list[bool], reference: Fields) -> Labelled:
    sites = edit_sites(record)
    heard = [word for word in record.get("words", []) if "confidence" in word]
    if not heard:
        return Labelled(record, [Example(*e, False) for e in zip(sites, hits, strict=True)], [])
    manual = speech_normalise(reference.get(source_field(reference) or "", "")).split()
    said = speech_normalise(reference.get("transcript") or " ".join(manual)).split()
    wrong, _ = _differences([word["word"] for word in heard], said)
    words = [(word["confidence"], i not in wrong) for i, word in enumerate(heard)]
    wrong, gaps = _differences(sites[0].source.words if sites else [], manual)
    examples = []
    for site, hit in zip(sites, hits, strict=True):
        start, end = site.around(_REACH)
        differs = any(i in wrong for i in range(start, end)) or any(
            i in gaps for i in range(start, end + 1)
        )
        examples.append(Example(site, hit, differs and not hit))
    return Labelled(record, examples, words)


def _differences(heard: list[str], said: list[str]) -> tuple[set[int], set[int]]:
    """The positions of wrong words, and of words before which one was lost."""
    changes = Levenshtein.editops(heard, said)
    lost = {change.src_pos for change in changes if change.tag == "insert"}
    return {change.src_pos for change in changes if change.tag != "insert"}, lost


def _word_map(words: list[tuple[float, bool]]) -> list[tuple[float, float]]:
    """The share of right words at each level of confidence, made to rise."""
    inner = [(raw, right) for raw, right in words if 0 < raw < 1]
    if not inner:
        return [(0.0, 0.0), (1.0, 1.0)]
    raw, right = np.array(inner).T
    bins = np.digitize(raw, _MAP_EDGES)
    sizes = np.bincount(bins)
    used = np.flatnonzero(sizes)
    centres, shares = (np.bincount(bins, values)[used] / sizes[used] for values in (raw, right))
    rising = isotonic_regression(shares, weights=sizes[used]).x.round(4).tolist()
    corners = dict(zip(centres.round(6).tolist(), rising, strict=True))
    return sorted((corners | {0.0: 0.0, 1.0: rising[-1]}).items())


def _regression(rows: list[tuple[Features, bool]]) -> dict[str, float]:
    """Logistic regression with bounds on the signs, which scikit-learn's does not take."""
    if not rows:
        return {}
    names = sorted({name for features, _ in rows for name in features})
    values = np.array([[features.get(name, 0.0) for name in names] for features, _ in rows])
    outcomes = np.array([outcome for _, outcome in rows], float)
    penalties = np.array([_penalty(name) for name in names])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = values @ weights
        cost = np.sum(np.logaddexp(0, scores) - outcomes * scores) + penalties @ weights**2 / 2
        return cost, values.T @ (expit(scores) - outcomes) + penalties * weights

    bounds = [(None, 0 if name.startswith("doubt") else None) for name in names]
    found = minimize(loss, np.zeros(len(names)), jac=True, bounds=bounds, method="L-BFGS-B").x
    return {name: w for name, w in zip(names, found.round(4).tolist(), strict=True) if w}


def _penalty(name: str) -> float:
    if name in ("bias", "typed"):
        return 0.01
    return _TYPE_PENALTY if name.startswith(("kind:", "type:")) else _PENALTY
