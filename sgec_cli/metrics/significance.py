"""Seeded resampling of records: confidence intervals, and paired tests between two systems."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from sgec_cli.metrics.tally import Figures, Tally

_QUANTILES = (0.025, 0.975)
_CELLS_AT_ONCE = 2_000_000


def interval(tally: Tally, indices: Sequence[int], rounds: int, seed: int) -> list[float] | None:
    """The 95% bootstrap interval of the headline. One record gives none."""
    if len(indices) < 2:
        return None
    [rows], times = _distinct([tally], indices)
    totals = _resampled(rows, times, rounds, np.random.default_rng(seed))
    return _middle(_scores(tally, totals))


def paired_test(ours: Tally, theirs: Tally, rounds: int, seed: int) -> Figures:
    """The bootstrap interval of ours minus theirs, and a two-sided randomisation test of it."""
    (a, b), times = _distinct([ours, theirs], range(len(ours.rows)))
    random = np.random.default_rng(seed)

    def differences(first: Any, second: Any) -> Any:
        return _scores(ours, first) - _scores(theirs, second)

    resampled = _resampled(np.hstack([a, b]), times, rounds, random)
    spread = _middle(differences(*np.hsplit(resampled, 2)))
    # If the systems were alike, it would not matter which of them wrote a given record.
    swapped = np.vstack(
        [random.binomial(times, 0.5, (n, len(times))) @ (b - a) for n in _batches(rounds, times)]
    )
    by_chance = differences(times @ a + swapped, times @ b - swapped)
    observed = differences([times @ a], [times @ b])[0]
    as_large = int(np.sum(np.abs(by_chance) >= abs(observed) - 1e-9))
    return {"interval": spread, "p": (as_large + 1) / (rounds + 1)}


def _middle(values: Any) -> list[float]:
    # np.quantile would load numpy.ma, a tenth of the time that a small job takes.
    return list(np.interp(_QUANTILES, np.linspace(0, 1, len(values)), np.sort(values)).tolist())


def _distinct(tallies: list[Tally], indices: Sequence[int]) -> tuple[list[Any], Any]:
    """Each tally's distinct rows, and how many records have each. Most records look alike, so
    the cost of a round hardly grows with their number."""
    counted = Counter(
        tuple(tuple(t.rows[i][: t.headline_columns]) for t in tallies) for i in indices
    )
    keys = sorted(counted)
    rows = [np.array([key[n] for key in keys], dtype=float) for n in range(len(tallies))]
    return rows, np.array([counted[key] for key in keys])


def _batches(rounds: int, times: Any) -> list[int]:
    size = max(_CELLS_AT_ONCE // len(times), 1)
    return [min(size, rounds - done) for done in range(0, rounds, size)]


def _resampled(rows: Any, times: Any, rounds: int, random: Any) -> Any:
    records = times.sum()
    draws = (random.multinomial(records, times / records, n) for n in _batches(rounds, times))
    return np.vstack([drawn @ rows for drawn in draws])


def _scores(tally: Tally, totals: Any) -> Any:
    zeros = dict.fromkeys(tally.columns, 0.0)
    rows = (
        zeros | dict(zip(tally.columns, row, strict=False)) for row in np.array(totals).tolist()
    )
    return np.array([tally.figures(counts)["score"] for counts in rows])
