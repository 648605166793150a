"""The `filter` stage: every edit gets a confidence, and is shown or rejected with a reason."""

from collections.abc import Iterator
from statistics import fmean
from typing import Any

from sgec_cli.errors import RecordError
from sgec_cli.feedback.acoustics import acoustic_margin
from sgec_cli.feedback.confidence import ConfidenceModel, load_model
from sgec_cli.feedback.paper import combined, module_confidences
from sgec_cli.feedback.settings import FilterSettings, Method
from sgec_cli.feedback.sites import Site, dependent_groups, edit_sites
from sgec_cli.records.driver import problem
from sgec_cli.records.record import Edit, Record
from sgec_cli.records.text import apply_edits, source_text
from sgec_cli.records.timing import realigned_words
from sgec_cli.settings import Settings


class FilterStage:
    name = "filter"
    batch_size = 256

    def __init__(self, settings: Settings) -> None:
        self._settings = settings.filter
        calibrated = settings.filter.method == "calibrated"
        self.model = load_model(settings.filter.confidence_model) if calibrated else None
        # The paper's method to use, also for what the confidence model was not fitted for.
        self._paper: Method = "sentence" if settings.filter.method == "sentence" else "edit"

    def describe(self) -> dict[str, Any]:
        settings = self._settings
        described: dict[str, Any] = {"method": settings.method}
        if self.model:
            described["model"] = settings.confidence_model or "shipped"
            described["weights"] = self.model.fingerprint
            described["min_heard"] = settings.min_heard
            described["min_confidence_typed"] = settings.cut_off("calibrated", speech=False)
        return described | {
            "min_confidence": settings.cut_off(settings.method),
            "module_weights": settings.weights,
            "keep_other": settings.keep_other,
        }

    def process(self, records: list[Record]) -> Iterator[Record | RecordError]:
        for record in records:
            try:
                yield self._filtered(record)
            except RecordError as failure:
                yield failure

    def _filtered(self, record: Record) -> Record:
        sites = edit_sites(record)
        groups = dependent_groups(sites)
        modules = module_confidences(sites, self._paper == "sentence")
        edits = [self._weighted(*each) for each in zip(sites, modules, strict=True)]
        strangers = self.model.strangers(record) if self.model and sites else []
        if self.model and not strangers:
            for group in groups:
                if any(_from_added_step(record, sites[i]) for i in group):
                    strangers = ["the edits of --steps"]
                    continue
                judged = self._calibrated(self.model, [sites[i] for i in group])
                for index, edit in zip(group, judged, strict=True):
                    edits[index] = edit
        for site, edit in zip(sites, edits, strict=True):
            if reason := never_shown(site, self._settings):
                edit["reason"] = reason
        for group in groups:
            if any("reason" in edits[index] for index in group):
                for index in group:
                    edits[index].setdefault("reason", "dependent")
        shown = [edit for edit in edits if "reason" not in edit]
        return realigned_words(record) | {
            "corrected": apply_edits(source_text(record), shown),
            "edits": shown,
            "rejected": [edit for edit in edits if "reason" in edit],
            "warnings": [problem(self.name, "uncalibrated", _note(strangers))] if strangers else [],
        }

    def _weighted(self, site: Site, modules: dict[str, float]) -> Edit:
        confidence = combined(modules, self._settings.weights)
        if confidence is None:
            return site.edit.copy()
        edit = _judged(site, confidence, {})
        if edit["confidence"] < self._settings.cut_off(self._paper):
            edit["reason"] = "low_confidence"
        return edit

    def _calibrated(self, model: ConfidenceModel, group: list[Site]) -> Iterator[Edit]:
        """Edits that depend on each other share one confidence: the share expected to be right."""
        judgements = [model.judge(site) for site in group]
        confidence = fmean(heard * grammar for heard, grammar in judgements)
        for site, (heard, grammar) in zip(group, judgements, strict=True):
            figures = {"grammar": round(grammar, 4)}
            if (margin := acoustic_margin(site)) is not None:
                figures |= {"heard": round(heard, 4), "acoustic_margin": round(margin, 2)}
            edit = _judged(site, confidence, figures)
            if heard < self._settings.min_heard:
                edit["reason"] = "misheard"
            elif edit["confidence"] < self._settings.cut_off("calibrated", site.source.speech):
                edit["reason"] = "misheard" if heard < grammar else "low_confidence"
            yield edit


def never_shown(site: Site, settings: FilterSettings) -> str | None:
    """The reason to reject an edit at any confidence, if there is one."""
    if site.kind == "OTHER" and not settings.keep_other:
        return "other_type"
    # "Um, she left" loses its capital with its filler, through no fault of the writer's.
    if site.kind in ("ORTH", "PUNCT") and site.removed_beside:
        return "disfluency"
    return None


def _judged(site: Site, confidence: float, figures: dict[str, float]) -> Edit:
    evidence = site.edit.get("evidence", {}) | site.edit_confidences() | figures
    return site.edit | {"confidence": round(confidence, 4), "evidence": evidence}


def _from_added_step(record: Record, site: Site) -> bool:
    """NUS steps that run beside the neural corrector leave evidence on their edits; it does not."""
    corrector = record.get("stages", {}).get("correct", {})
    added = corrector.get("engine") != "nus" and ("ahead" in corrector or "after" in corrector)
    return added and "evidence" in site.edit


def _note(strangers: list[str]) -> str:
    return (
        f"the confidence model was not fitted for {' or '.join(strangers)}, so the paper's edit "
        "method was used; `sgec train confidence` fits another"
    )
