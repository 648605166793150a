"""The joint search of the language model's scale and the disfluency threshold."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from tqdm import tqdm

from sgec_cli.cascade import load_stage
from sgec_cli.disfluency.stage import DisfluencyStage
from sgec_cli.disfluency.tagger import Prediction, Tagger
from sgec_cli.errors import SgecError
from sgec_cli.gec.engines import load_corrector
from sgec_cli.gec.stage import CorrectStage
from sgec_cli.records.driver import Stage, drive
from sgec_cli.records.record import Record
from sgec_cli.settings import Settings
from sgec_cli.training.nus.thresholds import Remembered
from sgec_cli.training.tuning.goal import Goal

# The curves of the paper's figure 2.
_PLOTTED = ("wer-fluent", "ser", "ter", "feedback")


@dataclass(frozen=True)
class GridPoint:
    lm_scale: float | None
    threshold: float
    scores: dict[str, float]


@dataclass(frozen=True)
class Grid:
    points: list[GridPoint]
    best: GridPoint


class _RememberingTagger(Tagger):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._known: dict[tuple[str, ...], Prediction] = {}

    def predict(self, texts: list[list[str]]) -> list[Prediction]:
        new = [words for words in texts if tuple(words) not in self._known]
        self._known.update(zip(map(tuple, new), super().predict(new), strict=True))
        return [self._known[tuple(words)] for words in texts]


def transcripts(
    records: list[Record], settings: Settings, scales: Sequence[float]
) -> Iterator[tuple[float | None, list[Record]]]:
    """The recognised records at each scale. The audio is heard once, or not at all if it was."""
    if settings.transcribe.lm is None and scales:
        # A recogniser with a language model of its own, such as Vosk, has to listen again.
        for scale in scales:
            scaled = settings.changed({"transcribe": {"lm_scale": scale}})
            yield scale, run(load_stage("transcribe", scaled), records)
        return
    if settings.transcribe.lm is None:
        yield None, _heard(records, settings)
        return
    from sgec_cli.asr.search.fusion import Fusion

    fusion = Fusion(settings.transcribe.lm)
    records = _heard(records, settings.changed({"transcribe": {"lm": None, "lm_scale": None}}))
    if any("lm" in record.get("stages", {}).get("transcribe", {}) for record in records):
        raise SgecError("these records were transcribed with --lm; give the manifest instead")
    for scale in scales:
        decoded = [fusion.redecode(record.get("words", []), scale) for record in records]
        yield (
            scale,
            [
                record | {"words": words, "transcript": " ".join(word["word"] for word in words)}
                for record, words in zip(records, decoded, strict=True)
            ],
        )


def search_grid(
    inputs: Iterator[tuple[float | None, list[Record]]],
    settings: Settings,
    thresholds: Sequence[float],
    goal: Goal,
) -> tuple[Grid, list[Record]]:
    """The grid, and the corrector's output at its best point. No model sees a text twice."""
    tagger = _RememberingTagger(settings)
    correct = CorrectStage(settings, Remembered(load_corrector(settings)))
    usual = settings.disfluency.threshold
    points: list[GridPoint] = []
    best: tuple[GridPoint, list[Record]] | None = None
    for scale, records in inputs:
        label = "thresholds" if scale is None else f"thresholds at LM scale {scale:g}"
        # A tie goes to the first: the smallest scale, and the threshold nearest the usual one.
        nearest_first = sorted(thresholds, key=lambda value: abs(value - usual))
        for threshold in tqdm(nearest_first, label, leave=False, disable=None):
            stage = DisfluencyStage(
                settings.changed({"disfluency": {"threshold": threshold}}), tagger
            )
            output = run(correct, run(stage, records))
            point = GridPoint(scale, threshold, _scores(output, goal))
            points.append(point)
            if not best or _gain(point, goal) > _gain(best[0], goal):
                best = point, output
    assert best
    points.sort(key=lambda point: (point.lm_scale or 0, point.threshold))
    return Grid(points, best[0]), best[1]


def grid_changes(point: GridPoint, settings: Settings) -> dict[str, Any]:
    changes: dict[str, Any] = {"disfluency": {"threshold": point.threshold}}
    if point.lm_scale == 0 and settings.transcribe.lm:
        changes["transcribe"] = {"lm": None, "lm_scale": None}
    elif point.lm_scale is not None:
        changes["transcribe"] = {"lm_scale": point.lm_scale}
    return changes


def run(stage: Stage, records: list[Record]) -> list[Record]:
    """Stop at a failure: settings chosen on part of a set would pass for the whole set's."""
    done = []
    for record in tqdm(drive(stage, records), stage.name, len(records), leave=False, disable=None):
        if error := record.get("error"):
            cause = error.get("message") if isinstance(error, dict) else error
            raise SgecError(f"id {record['id']!r} failed: {cause}")
        done.append(record)
    return done


def _heard(records: list[Record], settings: Settings) -> list[Record]:
    if all("transcribe" in r.get("stages", {}) or "audio" not in r for r in records):
        return records
    return run(load_stage("transcribe", settings), records)


def _gain(point: GridPoint, goal: Goal) -> float:
    return goal.gain(point.scores[goal.metric])


def _scores(records: list[Record], goal: Goal) -> dict[str, float]:
    scores = {goal.metric: goal.figures(records, goal.metric)["score"]}
    for metric in _PLOTTED:
        with suppress(SgecError):  # The references need not allow for every curve.
            if metric not in scores:
                scores[metric] = goal.figures(records, metric)["score"]
    return scores
