"""The search of the filter's method, weights and cut-off."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from sgec_cli.errors import SgecError
from sgec_cli.feedback.paper import combined, module_confidences
from sgec_cli.feedback.settings import DEFAULT_CUT_OFF, Method
from sgec_cli.feedback.sites import dependent_groups, edit_sites
from sgec_cli.feedback.stage import FilterStage, never_shown
from sgec_cli.metrics.feedback import edit_hits
from sgec_cli.metrics.tally import Figures, precision_recall
from sgec_cli.records.driver import run_batch
from sgec_cli.records.record import Record
from sgec_cli.settings import Settings
from sgec_cli.training.tuning.goal import Goal

Weights = dict[str, float]
MODULES = ("transcribe", "disfluency", "correct")
_CUT_OFFS = np.arange(100) / 100
# A precision measured on fewer edits than this says nothing.
_FEWEST_SHOWN = 10


class Point(NamedTuple):
    """Feedback at one cut-off, in percent, counted on the edits as they were proposed."""

    cut_off: float
    precision: float
    recall: float
    score: float
    removed: float
    shown: int


@dataclass(frozen=True)
class Choice:
    """One method at its best. `feedback` and `score` come from filtering and scoring for real."""

    method: Method
    weights: Weights | None
    cut_off: float
    feedback: Figures
    score: float
    curve: list[Point]

    @property
    def changes(self) -> dict[str, Any]:
        return _changes(self.method, self.weights, self.cut_off)


class FilterSearch:
    """Judges every edit once; any weights and cut-off are then a matter of counting."""

    def __init__(self, records: list[Record], settings: Settings, goal: Goal) -> None:
        self._records, self._settings, self._goal = records, settings, goal
        self.unfiltered = goal.figures(records, "feedback")
        self._gold = self.unfiltered["counts"]["tp"] + self.unfiltered["counts"]["fn"]
        self._hits: list[bool] = []
        self._groups: list[list[int]] = []
        self._modules: dict[Method, list[dict[str, float]]] = {"sentence": [], "edit": []}
        for record, judged in zip(records, edit_hits(records, goal.references), strict=True):
            sites = edit_sites(record)
            self._groups += [
                [len(self._hits) + index for index in group]
                for group in dependent_groups(sites)
                if not any(never_shown(sites[index], settings.filter) for index in group)
            ]
            self._hits += judged.hits
            for method, modules in self._modules.items():
                modules += module_confidences(sites, method == "sentence")
        if not self._groups:
            raise SgecError("the corrector proposes no edit that `filter` could show here")
        self.modules = [m for m in MODULES if any(m in each for each in self._modules["edit"])]
        self._calibrated = self._filtered(_changes("calibrated", None, 0.0))

    @property
    def calibrated(self) -> bool:
        """Whether the confidence model was fitted for the models behind these records."""
        warnings = (w for record in self._calibrated for w in record.get("warnings", []))
        return all(warning["code"] != "uncalibrated" for warning in warnings)

    def outcomes(self) -> list[tuple[float, bool]]:
        """The calibrated confidence of each proposed edit, and whether it is right."""
        return [(p, hit) for (p, _), hit in zip(self._confidences(), self._hits, strict=True)]

    def curve(self, method: Method, weights: Weights | None) -> list[Point]:
        if weights is None:
            levels = [p if shown else -1.0 for p, shown in self._confidences()]
        else:
            found = (combined(modules, weights) for modules in self._modules[method])
            levels = [1.0 if p is None else round(p, 4) for p in found]
        lowest = np.array([min(levels[i] for i in group) for group in self._groups])
        sizes = np.array([(len(g), sum(self._hits[i] for i in g)) for g in self._groups])
        points = []
        for cut_off in _CUT_OFFS.tolist():
            shown, right = sizes[lowest >= cut_off].sum(axis=0).tolist()
            figures = precision_recall(right, shown - right, max(self._gold - right, 0))
            removed = 100 * (1 - shown / len(self._hits))
            points.append(Point(cut_off, **figures, removed=removed, shown=shown))
        return points

    def best(self, method: Method) -> Choice | None:
        """None if the method cannot reach the wanted precision."""
        tried = [None] if method == "calibrated" else self._weightings()
        curves = [(weights, self.curve(method, weights)) for weights in tried]
        weights, curve = max(curves, key=lambda each: max(map(self._merit, each[1])))
        goal = self._goal
        # A tie goes to the first, which is the cut-off nearest the usual one.
        usual = DEFAULT_CUT_OFF[method]
        points = sorted(curve, key=lambda point: abs(point.cut_off - usual))
        if goal.precision is not None:
            ranked = sorted(points, key=self._merit, reverse=True)
            choices = (self._choice(method, weights, p, curve) for p in ranked if self._reaches(p))
            return next((c for c in choices if c.feedback["precision"] >= goal.precision), None)
        if goal.metric == "feedback":
            return self._choice(method, weights, max(points, key=self._merit), curve)
        coarse = (point for point in points if round(100 * point.cut_off) % 5 == 0)
        choices = (self._choice(method, weights, point, curve) for point in coarse)
        return max(choices, key=lambda choice: goal.gain(choice.score))

    def _confidences(self) -> list[tuple[float, bool]]:
        """Per proposed edit, its calibrated confidence and whether any cut-off would show it."""
        return [
            (edit.get("confidence", 1.0), "reason" not in edit)
            for record in self._calibrated
            for edit in sorted(
                record.get("edits", []) + record.get("rejected", []),
                key=lambda edit: (edit["start"], edit["end"]),
            )
        ]

    def _weightings(self) -> list[Weights | None]:
        """The weights as they are, and every way to share ten tenths among the modules present."""
        shares = [(a, b, 10 - a - b) for a in range(11) for b in range(11 - a)]
        grid = [{m: n / 10 for m, n in zip(MODULES, share, strict=True)} for share in shares]
        absent = set(MODULES) - set(self.modules)
        return [self._settings.filter.weights, *(w for w in grid if not any(map(w.get, absent)))]

    def _reaches(self, point: Point) -> bool:
        return point.precision >= (self._goal.precision or 0) and point.shown >= _FEWEST_SHOWN

    def _merit(self, point: Point) -> tuple[float, float]:
        if self._goal.precision is None:
            return point.score, 0
        return point.recall if self._reaches(point) else -1, point.precision

    def _filtered(self, changes: dict[str, Any]) -> list[Record]:
        return list(run_batch(FilterStage(self._settings.changed(changes)), self._records))

    def _choice(
        self, method: Method, weights: Weights | None, point: Point, curve: list[Point]
    ) -> Choice:
        output = self._filtered(_changes(method, weights, point.cut_off))
        feedback = self._goal.figures(output, "feedback")
        metric = self._goal.metric
        figures = feedback if metric == "feedback" else self._goal.figures(output, metric)
        return Choice(method, weights, point.cut_off, feedback, figures["score"], curve)


def _changes(method: Method, weights: Weights | None, cut_off: float) -> dict[str, Any]:
    named = {f"{module}_weight": weight for module, weight in (weights or {}).items()}
    return {"filter": {"method": method, "min_confidence": cut_off} | named}
