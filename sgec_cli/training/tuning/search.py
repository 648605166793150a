"""The whole search: each stage's settings in turn, on the best output of those before it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sgec_cli.cascade import load_stage
from sgec_cli.errors import SgecError
from sgec_cli.feedback.settings import Method
from sgec_cli.metrics.tally import Figures
from sgec_cli.records.record import Record
from sgec_cli.settings import Settings
from sgec_cli.training.nus.thresholds import Tuned, search_thresholds
from sgec_cli.training.tuning.filtering import MODULES, Choice, FilterSearch, Point
from sgec_cli.training.tuning.goal import ERROR_RATES, Goal
from sgec_cli.training.tuning.grid import Grid, grid_changes, run, search_grid, transcripts


@dataclass(frozen=True)
class Space:
    first_stage: str
    lm_scales: Sequence[float]
    thresholds: Sequence[float]
    methods: Sequence[Method]


@dataclass
class Findings:
    settings: Settings
    # What was searched, nested as the settings file is.
    tuned: dict[str, dict[str, Any]] = field(default_factory=dict)
    grid: Grid | None = None
    margins: Tuned | None = None
    unfiltered: Figures = field(default_factory=dict)
    choices: list[Choice] = field(default_factory=list)
    chosen: Choice | None = None
    module_curves: dict[str, list[Point]] = field(default_factory=dict)
    outcomes: list[tuple[float, bool]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def adopt(self, changes: dict[str, Any]) -> None:
        self.settings = self.settings.changed(changes)
        for stage, values in changes.items():
            self.tuned.setdefault(stage, {}).update(values)


def first_stage(records: list[Record]) -> str:
    """The earliest stage that every record has the input for."""
    if all("audio" in record or "words" in record for record in records):
        return "transcribe"
    return "disfluency" if all("transcript" in record for record in records) else "correct"


def search(records: list[Record], settings: Settings, space: Space, goal: Goal) -> Findings:
    found = Findings(settings)
    has_margins = bool(set(settings.correct.chosen_steps()) - {"spelling"})
    if has_margins and goal.metric in ERROR_RATES:
        raise SgecError(f"the NUS steps cannot be tuned for {goal.metric}; choose another --metric")
    if space.first_stage != "correct":
        recognised = space.first_stage == "transcribe"
        inputs = transcripts(records, settings, space.lm_scales) if recognised else None
        found.grid, records = search_grid(
            inputs or iter([(None, records)]), settings, space.thresholds, goal
        )
        found.adopt(grid_changes(found.grid.best, settings))
    if has_margins:
        found.margins = search_thresholds(records, goal.references, found.settings, goal.metric)  # type: ignore[arg-type]
        found.adopt(found.margins.changes)
    if has_margins or not found.grid:
        records = run(load_stage("correct", found.settings), records)
    # The filter cannot change the fluent text.
    _search_filter(
        found,
        records,
        space.methods,
        replace(goal, metric="feedback") if goal.metric == "wer-fluent" else goal,
    )
    return found


def _search_filter(
    found: Findings, records: list[Record], methods: Sequence[Method], goal: Goal
) -> None:
    filters = FilterSearch(records, found.settings, goal)
    found.unfiltered = filters.unfiltered
    if filters.calibrated:
        found.outcomes = filters.outcomes()
    elif "calibrated" in methods:
        methods = [method for method in methods if method != "calibrated"] or ["edit"]
        found.notes.append(
            "The confidence model was not fitted for these models, so only the paper's methods "
            "were tried; `sgec train confidence` fits another."
        )
    found.choices = [choice for method in methods if (choice := filters.best(method))]
    if not found.choices:
        raise SgecError(f"no setting shows ten edits or more at {goal.precision:g}% precision")
    wants_precision = goal.precision is not None
    found.chosen = max(
        found.choices,
        key=lambda c: c.feedback["recall"] if wants_precision else goal.gain(c.score),
    )
    found.adopt(found.chosen.changes)
    for module in filters.modules:
        alone = {other: float(other == module) for other in MODULES}
        found.module_curves[module] = filters.curve("sentence", alone)
