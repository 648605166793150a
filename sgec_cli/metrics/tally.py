"""What every metric returns: one row of summable counts per record."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Counts = Mapping[str, float]
Figures = dict[str, Any]
Kind = Literal["tp", "fp", "fn"]


class Outcome(NamedTuple):
    """What became of one edit: a hit (tp), a false alarm (fp) or a miss (fn)."""

    kind: Kind
    start: int
    end: int
    original: str
    correction: str
    type: str


@dataclass
class Tally:
    """`figures` turns summed counts into rates in percent, with the headline under `score`."""

    columns: tuple[str, ...]
    rows: Sequence[Sequence[float]]
    figures: Callable[[Counts], Figures]
    settings: dict[str, object] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    # Per record, for the alignment view: the (reference, output) texts, or the edits.
    compared: Sequence[tuple[str, str]] | None = None
    outcomes: Sequence[list[Outcome]] | None = None
    # What the summed counts of these records can't tell, such as a table by type.
    details: Callable[[Sequence[int]], Figures] | None = None
    # Columns from here on don't affect the headline, so resampling leaves them out.
    headline_columns: int | None = None

    def totals(self, indices: Sequence[int]) -> dict[str, float]:
        return {name: sum(self.rows[i][n] for i in indices) for n, name in enumerate(self.columns)}

    def summary(self, indices: Sequence[int]) -> Figures:
        totals = self.totals(indices)
        details = self.details(indices) if self.details else {}
        return {**self.figures(totals), "counts": totals, **details}


def percent(part: float, whole: float) -> float:
    return 100 * part / whole if whole else 0.0


def f_measure(precision: float, recall: float, beta: float) -> float:
    if not precision + recall:
        return 0.0
    return (1 + beta**2) * precision * recall / (beta**2 * precision + recall)


def precision_recall(tp: float, fp: float, fn: float, beta: float = 0.5) -> Figures:
    """As in the official scorers, a side with nothing on it has made no mistake."""
    precision = percent(tp, tp + fp) if fp else 100.0
    recall = percent(tp, tp + fn) if fn else 100.0
    return {"score": f_measure(precision, recall, beta), "precision": precision, "recall": recall}


def edit_figures(counts: Counts) -> Figures:
    return precision_recall(counts["tp"], counts["fp"], counts["fn"])


def count_outcomes(outcomes: Iterable[Outcome]) -> tuple[int, int, int]:
    kinds = Counter(outcome.kind for outcome in outcomes)
    return kinds["tp"], kinds["fp"], kinds["fn"]


def edit_summary(outcomes: Iterable[Outcome]) -> Figures:
    counts = dict(zip(("tp", "fp", "fn"), count_outcomes(outcomes), strict=True))
    return {**edit_figures(counts), "counts": counts}


def by_type(outcomes: Iterable[Outcome]) -> dict[str, Figures]:
    groups = defaultdict(list)
    for outcome in outcomes:
        groups[outcome.type].append(outcome)
    return {name: edit_summary(groups[name]) for name in sorted(groups)}


def best_annotators(choices: Iterable[Sequence[list[Outcome]]]) -> list[list[Outcome]]:
    """Per record, the annotator who gives the best F0.5 so far, with errant_compare's ties."""
    chosen = []
    so_far = (0, 0, 0)

    def merit(outcomes: list[Outcome]) -> tuple[float, int, int, int]:
        tp, fp, fn = count_outcomes(outcomes)
        score = precision_recall(so_far[0] + tp, so_far[1] + fp, so_far[2] + fn)["score"]
        return round(score / 100, 4), tp, -fp, -fn

    for annotators in choices:
        chosen.append(max(annotators, key=merit) if len(annotators) > 1 else annotators[0])
        tp, fp, fn = count_outcomes(chosen[-1])
        so_far = (so_far[0] + tp, so_far[1] + fp, so_far[2] + fn)
    return chosen
