"""What `tune` found: as a settings file, as tables and as plain data."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
import tomlkit

from sgec_cli.cascade import STAGES
from sgec_cli.metrics.calibration import calibration_error
from sgec_cli.metrics.display import table
from sgec_cli.metrics.tally import Figures
from sgec_cli.settings import FORMAT_VERSION, Settings
from sgec_cli.training.tuning.goal import Goal
from sgec_cli.training.tuning.search import Findings

_PATH_SETTINGS = ("model", "lm", "word_list")


def settings_file(found: Findings) -> bytes:
    """What was tuned, and whatever else differed from the defaults while it was."""
    now, usual = msgspec.to_builtins(found.settings), msgspec.to_builtins(Settings())
    document: dict[str, Any] = {"format_version": FORMAT_VERSION}
    for stage in STAGES:
        tuned = found.tuned.get(stage, {})
        if values := {
            name: _findable(name, value)
            for name, value in now[stage].items()
            if value is not None and (name in tuned or value != usual[stage][name])
        }:
            document[stage] = values
    return tomlkit.dumps(document).encode()


def as_data(found: Findings, goal: Goal) -> dict[str, Any]:
    data = {
        "metric": goal.metric,
        "tuned": found.tuned,
        "grid": found.grid and found.grid.points,
        "margins": found.margins and found.margins.curves,
        "unfiltered": found.unfiltered,
        "filters": {
            choice.method: {
                "weights": choice.weights,
                "min_confidence": choice.cut_off,
                "score": choice.score,
                "feedback": choice.feedback,
                "curve": [point._asdict() for point in choice.curve],
            }
            for choice in found.choices
        },
        "calibration_error": calibration_error(found.outcomes) if found.outcomes else None,
    }
    return {key: msgspec.to_builtins(value) for key, value in data.items() if value is not None}


def tables(found: Findings, goal: Goal) -> Iterator[str]:
    """A star marks each table's chosen row."""
    if grid := found.grid:
        metrics = list(grid.best.scores)
        rows = [
            [
                "*" * (point is grid.best),
                "" if point.lm_scale is None else f"{point.lm_scale:g}",
                f"{point.threshold:g}",
                *(f"{point.scores[metric]:.2f}" for metric in metrics),
            ]
            for point in grid.points
        ]
        yield table(["", "LM scale", "threshold", *metrics], rows)
    if margins := found.margins:
        rows = [[name, f"{value:g}"] for name, value in margins.changes["correct"].items()]
        yield table(["setting", "value"], rows)
        yield f"{goal.metric} went from {margins.before:.2f} to {margins.after:.2f}."
    own_column = goal.metric not in ("feedback", "wer-fluent")
    rows = [["", "none", "", "", *_rates(found.unfiltered), ""]]
    rows += [
        [
            "*" * (choice is found.chosen),
            choice.method,
            " ".join(f"{weight:g}" for weight in (choice.weights or {}).values()),
            f"{choice.cut_off:g}",
            *_rates(choice.feedback),
            f"{choice.score:.2f}" if own_column else "",
        ]
        for choice in found.choices
    ]
    headings = ["", "filter", "weights", "cut-off", "P", "R", "F0.5", "% removed", goal.metric]
    yield table(headings, rows, left=(0, 1, 2))
    if found.outcomes:
        yield f"Expected calibration error: {calibration_error(found.outcomes):.3f}"


def _rates(figures: Figures) -> list[str]:
    return [f"{figures.get(name, 0):.2f}" for name in ("precision", "recall", "score", "removed")]


def _findable(name: str, value: Any) -> Any:
    """A path made absolute, so that the file works from any folder."""
    is_path = name.endswith(_PATH_SETTINGS) and Path(value).exists()
    return str(Path(value).absolute()) if is_path else value
