"""Whether confidences mean what they say."""

from collections.abc import Iterable
from statistics import fmean
from typing import NamedTuple

BINS = 10


class Bin(NamedTuple):
    confidence: float
    right: float
    size: int


def reliability(outcomes: Iterable[tuple[float, bool]]) -> list[Bin]:
    """For each tenth of the scale that is used: the mean confidence and the share that is right."""
    bins: dict[int, list[tuple[float, bool]]] = {}
    for outcome in outcomes:
        bins.setdefault(min(int(outcome[0] * BINS), BINS - 1), []).append(outcome)
    return [
        Bin(fmean(p for p, _ in members), fmean(right for _, right in members), len(members))
        for _, members in sorted(bins.items())
    ]


def calibration_error(outcomes: Iterable[tuple[float, bool]]) -> float:
    """The expected calibration error: the mean gap between the two, weighted by the bins' sizes."""
    bins = reliability(outcomes)
    total = sum(each.size for each in bins)
    return sum(abs(each.confidence - each.right) * each.size / total for each in bins)
