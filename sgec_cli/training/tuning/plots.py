"""The paper's figures 2 to 4, and a calibration plot."""

import io
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from sgec_cli.metrics.calibration import calibration_error, reliability
from sgec_cli.training.nus.thresholds import Tuned
from sgec_cli.training.tuning.filtering import Point
from sgec_cli.training.tuning.grid import Grid
from sgec_cli.training.tuning.search import Findings

_LABELS = {
    "wer-fluent": "WER of the fluent text",
    "ser": "SER",
    "ter": "TER",
    "feedback": "feedback F0.5",
    "transcribe": "recogniser alone",
    "disfluency": "tagger alone",
    "correct": "corrector alone",
}
# Below this many edits, precision jumps about and hides the rest of a curve.
_STEADY = 10


def pictures(found: Findings, metric: str) -> Iterator[tuple[str, bytes]]:
    """Each plot's name and PNG."""
    figures = {
        "grid": found.grid and _grid(found.grid),
        "margins": found.margins and _margins(found.margins, metric),
        "filtering": _filtering(found),
        "modules": _modules(found),
        "calibration": found.outcomes and _calibration(found.outcomes),
    }
    for name, figure in figures.items():
        if figure:
            picture = io.BytesIO()
            figure.savefig(picture, format="png", dpi=130)
            yield name, picture.getvalue()


def _panels(count: int = 1) -> tuple[Figure, Any]:
    figure = Figure((6, 4.2) if count == 1 else (3.3 * count, 3.4), layout="constrained")
    panels = figure.subplots(1, count, squeeze=False)[0]
    for panel in panels:
        panel.grid(alpha=0.3)
    return figure, panels


def _grid(grid: Grid) -> Figure:
    figure, panels = _panels(len(grid.best.scores))
    for panel, metric in zip(panels, grid.best.scores, strict=True):
        for scale, row in groupby(grid.points, lambda point: point.lm_scale):
            points = [(point.threshold, point.scores[metric]) for point in row]
            panel.plot(*zip(*points, strict=True), ".-", label=f"{scale or 0:g}")
        panel.plot(grid.best.threshold, grid.best.scores[metric], "k*", markersize=11)
        panel.set(xlabel="disfluency threshold", title=_LABELS.get(metric, metric))
    if grid.best.lm_scale is not None:
        figure.legend(*panels[0].get_legend_handles_labels(), title="LM scale", loc="outside right")
    return figure


def _margins(margins: Tuned, metric: str) -> Figure:
    figure, [panel] = _panels()
    for name, points in margins.curves.items():
        panel.plot(*zip(*points, strict=True), ".-", label=name)
    panel.set(xlabel="margin", ylabel=_LABELS.get(metric, metric))
    panel.legend()
    return figure


def _filtering(found: Findings) -> Figure:
    figure, [panel] = _panels()
    for choice in found.choices:
        points = [(point.removed, point.score) for point in choice.curve]
        [line] = panel.plot(*zip(*points, strict=True), label=choice.method)
        chosen = next(point for point in choice.curve if point.cut_off == choice.cut_off)
        panel.plot(chosen.removed, chosen.score, "*", color=line.get_color(), markersize=11)
    panel.axhline(found.unfiltered["score"], color="grey", linestyle="--", label="no filter")
    panel.set(xlabel="edits removed", ylabel=_LABELS["feedback"])
    panel.xaxis.set_major_formatter(PercentFormatter())
    panel.legend()
    return figure


def _modules(found: Findings) -> Figure:
    figure, [panel] = _panels()

    def draw(curve: list[Point], label: str, style: str) -> None:
        steady = [point for point in curve if point.shown >= _STEADY] or curve[:1]
        panel.plot([p.recall for p in steady], [p.precision for p in steady], style, label=label)

    for module, curve in found.module_curves.items():
        draw(curve, _LABELS[module], "--")
    for choice in found.choices:
        if choice.method != "edit":
            draw(choice.curve, "combined" if choice.weights else choice.method, "-")
    panel.set(xlabel="recall", ylabel="precision")
    panel.legend()
    return figure


def _calibration(outcomes: list[tuple[float, bool]]) -> Figure:
    figure, [panel] = _panels()
    bins = reliability(outcomes)
    panel.plot([0, 1], [0, 1], color="grey", linestyle="--")
    panel.plot([each.confidence for each in bins], [each.right for each in bins], "o-")
    for each in bins:
        panel.annotate(each.size, each[:2], (4, -12), textcoords="offset points", fontsize=8)
    panel.set(
        xlabel="confidence (the number of edits is beside each point)",
        ylabel="share of edits that are right",
        title=f"expected calibration error {calibration_error(outcomes):.3f}",
    )
    return figure
