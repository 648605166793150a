"""The `filter` stage: every edit gets a confidence, and is shown or rejected with a reason."""

from collections.abc import Iterator
from typing import Any

from sgec_cli.errors import RecordError
from sgec_cli.feedback.paper import combined, module_confidences
from sgec_cli.feedback.settings import Method
from sgec_cli.feedback.sites import dependent_groups, edit_sites
from sgec_cli.records.record import Edit, Record
from sgec_cli.records.text import apply_edits, source_text
from sgec_cli.records.timing import realigned_words
from sgec_cli.settings import Settings


class FilterStage:
    name = "filter"
    batch_size = 256

    def __init__(self, settings: Settings) -> None:
        self._settings = settings.filter
        self._method: Method = "sentence" if settings.filter.method == "sentence" else "edit"

    def describe(self) -> dict[str, Any]:
        return {"method": self._method, "min_confidence": self._settings.cut_off(self._method)}

    def process(self, records: list[Record]) -> Iterator[Record | RecordError]:
        for record in records:
            try:
                yield self._filtered(record)
            except RecordError as failure:
                yield failure

    def _filtered(self, record: Record) -> Record:
        sites = edit_sites(record)
        edits: list[Edit] = []
        modules = module_confidences(sites, self._method == "sentence")
        for site, confidences in zip(sites, modules, strict=True):
            edit = site.edit.copy()
            if (confidence := combined(confidences, self._settings.weights)) is not None:
                edit["confidence"] = round(confidence, 4)
                edit["evidence"] = edit.get("evidence", {}) | site.edit_confidences()
            if site.kind == "OTHER" and not self._settings.keep_other:
                edit["reason"] = "other_type"
            elif edit.get("confidence", 1) < self._settings.cut_off(self._method):
                edit["reason"] = "low_confidence"
            edits.append(edit)
        for group in dependent_groups(sites):
            if any("reason" in edits[i] for i in group):
                for i in group:
                    edits[i].setdefault("reason", "dependent")
        shown = [edit for edit in edits if "reason" not in edit]
        return realigned_words(record) | {
            "corrected": apply_edits(source_text(record), shown),
            "edits": shown,
            "rejected": [edit for edit in edits if "reason" in edit],
        }
