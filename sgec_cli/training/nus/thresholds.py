"""Searching the margins of the classifier steps on a development set."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sgec_cli.errors import SgecError
from sgec_cli.gec.engine import Corrector, Passage, Proposal
from sgec_cli.gec.engines import load_corrector
from sgec_cli.gec.nus.choices import Candidate, ChoiceSteps
from sgec_cli.gec.nus.engine import NusCorrector
from sgec_cli.gec.sequence import InSequence
from sgec_cli.gec.stage import CorrectStage
from sgec_cli.metrics.scoring import score
from sgec_cli.records.driver import run_batch
from sgec_cli.records.record import Record
from sgec_cli.settings import Settings

# Highest first, so that a tie goes to the margin that proposes less. Odds of 400 to 1 are the
# most that is asked, so that a small development set cannot switch a kind of edit off.
GRID = (6.0, 5.0, 4.5, 4.0, 3.5, 3.0, 2.5, 2.0, 1.5, 1.0, 0.5, 0.0)
_ROUNDS = 2
# A wrong correction costs more than a missed one, so this share of the score goes to caution.
_TOLERANCE = 0.02


@dataclass(frozen=True)
class Tuned:
    changes: dict[str, Any]  # for `Settings.changed`
    before: float
    after: float
    curves: dict[str, list[tuple[float, float]]]  # per setting: each value tried and its score


class Remembered:
    """A corrector that answers each passage once."""

    def __init__(self, corrector: Corrector) -> None:
        self._corrector = corrector
        self._answers: dict[Passage, Proposal] = {}

    def describe(self) -> dict[str, Any]:
        return self._corrector.describe()

    def correct(self, passages: list[Passage]) -> list[Proposal]:
        if new := [passage for passage in passages if passage not in self._answers]:
            self._answers.update(zip(new, self._corrector.correct(new), strict=True))
        return [self._answers[passage] for passage in passages]


class _Reselecting:
    """Classifier steps that parse and score each passage once, whatever the margins become."""

    def __init__(self, steps: ChoiceSteps) -> None:
        self._steps = steps
        self._candidates: dict[Passage, list[Candidate]] = {}

    def describe(self) -> dict[str, Any]:
        return self._steps.describe()

    def correct(self, passages: list[Passage]) -> list[Proposal]:
        new = [passage for passage in passages if passage not in self._candidates]
        self._candidates.update(zip(new, self._steps.candidates(new), strict=True))
        return [Proposal(self._steps.select(p.text, self._candidates[p])) for p in passages]


def corrected(engine: Corrector, records: list[Record]) -> list[Record]:
    """What `correct` would write with this engine."""
    return list(run_batch(CorrectStage(Settings(), engine), records))


def search_thresholds(
    records: Iterable[Record],
    references: Iterable[Record] | None,
    settings: Settings,
    metric: str = "hoo",
    ahead: Corrector | None = None,
) -> Tuned:
    """The strictest margins that come close to the best score, found one at a time.

    `metric` is one where higher is better; of `hoo`, correction F1 without bonus counts. `ahead`
    replaces what the settings run before the classifier steps, for callers that have it loaded.
    """
    inputs = list(records)
    gold = None if references is None else list(references)
    steps = NusCorrector(settings).choices
    if steps is None:
        raise SgecError("nothing to tune: --steps names none of articles, prepositions and commas")
    spelling = "spelling" if "spelling" in settings.correct.chosen_steps() else "none"
    ahead = ahead or load_corrector(settings.changed({"correct": {"steps": spelling}}))
    engine = InSequence(_Reselecting(steps), ahead=Remembered(ahead))
    scores: dict[tuple[float, ...], float] = {}

    def measure(margins: dict[str, float]) -> float:
        steps.margins |= margins
        key = tuple(steps.margins.values())
        if key not in scores:
            figures = score(corrected(engine, inputs), gold, [metric])[metric]
            headline = figures["without_bonus"]["correction"] if metric == "hoo" else figures
            scores[key] = headline["score"]
        return scores[key]

    before = measure({})
    curves = {}
    for name in list(steps.margins) * _ROUNDS:
        values = sorted({*GRID, steps.margins[name]}, reverse=True)
        curves[name] = [(value, measure({name: value})) for value in values]
        steps.margins[name] = max(curves[name], key=lambda point: point[1])[0]
    enough = max(before, measure({}) * (1 - _TOLERANCE))
    for name, best in reversed(list(steps.margins.items())):
        stricter = (value for value in GRID if value > best and measure({name: value}) >= enough)
        steps.margins[name] = next(stricter, best)
    return Tuned({"correct": dict(steps.margins)}, before, measure({}), curves)
