"""The one driver: it batches, keeps order and isolates failures for every stage."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Protocol, cast

import msgspec

from sgec_cli.errors import RecordError, SgecError
from sgec_cli.records.batching import ready_batches
from sgec_cli.records.record import Problem, Record

# In cascade order. `filter` rewrites `edits` and `corrected`, so it owns neither.
STAGE_FIELDS: dict[str, tuple[str, ...]] = {
    "transcribe": ("transcript", "words"),
    "disfluency": ("tags", "tag_confidence", "fluent", "sentences"),
    "correct": ("corrected", "edits"),
    "filter": ("rejected",),
}
# msgspec analyses a TypedDict anew at every call, unless a decoder for it is alive.
_RECORD_DECODER = msgspec.json.Decoder(Record)


class Stage(Protocol):
    """One step of the cascade. Its constructor takes `Settings` and loads its models."""

    name: str
    batch_size: int

    def describe(self) -> dict[str, Any]:
        """The model and the settings that affect results, for the record's `stages`."""

    def process(self, records: list[Record]) -> Iterable[Record | RecordError]:
        """Per record, in order: the fields to add (`warnings` are appended), or what is wrong.

        It leaves `records` unchanged. If it raises, the unanswered records are tried one by one.
        """


def drive(stage: Stage, records: Iterable[Record], batch_size: int = 0) -> Iterator[Record]:
    """Run a stage over a stream. No record waits for input that has not arrived."""
    for batch in ready_batches(records, batch_size or stage.batch_size):
        yield from run_batch(stage, batch)


def run_batch(stage: Stage, records: list[Record]) -> Iterator[Record]:
    """Run a stage over records that are all at hand."""
    prepared = [_prepare(record, stage.name) for record in records]
    results = _isolated(stage, [record for record in prepared if "error" not in record])
    description = stage.describe()
    for record in prepared:
        if "error" not in record:
            record = _merge(record, next(results), stage.name, as_json(description))
        yield record


def problem(stage: str, code: str, message: str) -> Problem:
    return {"code": code, "stage": stage, "message": message}


def stages_from(name: str) -> list[str]:
    """A stage and those after it."""
    order = list(STAGE_FIELDS)
    return order[order.index(name) :]


def type_failure(fields: Mapping[str, Any]) -> RecordError | None:
    """What keeps `fields` from being a `Record`, if anything."""
    try:
        msgspec.convert(fields, Record)
    except msgspec.ValidationError as failure:
        reason, _, place = str(failure).partition(" - at `$.")
        where = f"the field `{place}" if place else "a field"
        return RecordError("invalid_field", f"{where} is wrong: {reason[0].lower()}{reason[1:]}")
    return None


def as_json(value: Any) -> Any:
    """A copy as the next process of a pipe would read it, so that one process gives the same."""
    return msgspec.json.decode(msgspec.json.encode(value, enc_hook=lambda array: array.tolist()))


def _prepare(record: Record, name: str) -> Record:
    """A copy without what this stage and later ones wrote, checked against the record's type."""
    stale = stages_from(name)
    fields: dict[str, Any] = dict(record)
    if error := fields.pop("error", None):
        failed_in = error.get("stage") if isinstance(error, dict) else None
        if failed_in not in ["input", *stale]:
            return record
        if failed_in == "input":
            return cast(Record, _without_results(fields, stale) | {"error": error})
    rejected = fields.get("rejected") if name == "filter" else None
    fields = _without_results(fields, stale)
    if failure := type_failure(fields | {"rejected": rejected} if rejected else fields):
        fields["error"] = problem(name, failure.code, failure.message)
    elif rejected:
        restored = [{k: v for k, v in edit.items() if k != "reason"} for edit in rejected]
        edits = [*fields.get("edits", []), *restored]
        fields["edits"] = sorted(edits, key=lambda edit: (edit["start"], edit["end"]))
    return cast(Record, fields)


def _without_results(fields: dict[str, Any], stale: list[str]) -> dict[str, Any]:
    """Remove what the `stale` stages wrote. The fields' types are not yet checked."""
    for stage in stale:
        for field in STAGE_FIELDS[stage]:
            fields.pop(field, None)
    if isinstance(ran := fields.get("stages"), dict):
        if "correct" in stale and "correct" in ran and "disfluency" not in ran:
            fields.pop("sentences", None)  # `correct` found them itself
        fields["stages"] = {stage: ran[stage] for stage in ran if stage not in stale}
    if isinstance(warnings := fields.get("warnings"), list):
        fields["warnings"] = [
            w for w in warnings if not isinstance(w, dict) or w.get("stage") not in stale
        ]
    return fields


def _isolated(stage: Stage, records: list[Record]) -> Iterator[Record | RecordError]:
    answered = 0
    try:
        for _, result in zip(records, stage.process(records), strict=True):
            answer = result if isinstance(result, RecordError) else as_json(result)
            answered += 1
            yield answer
    except SgecError:
        raise
    except Exception as failure:
        if len(records) > 1:
            for record in records[answered:]:
                yield from _isolated(stage, [record])
        elif isinstance(failure, RecordError):
            yield failure
        elif isinstance(failure, MemoryError):
            yield RecordError("out_of_memory", "there is not enough memory for this record")
        else:
            yield RecordError("internal_error", f"{type(failure).__name__}: {failure}")


def _merge(
    record: Record, result: Record | RecordError, name: str, description: dict[str, Any]
) -> Record:
    if isinstance(result, RecordError):
        result = {"error": problem(name, result.code, result.message)}
    merged = record | result
    # Bookkeeping goes last, after the fields that people look for.
    merged.pop("warnings", None)
    merged["stages"] = merged.pop("stages", {}) | {name: description}
    if warnings := [*record.get("warnings", []), *result.get("warnings", [])]:
        merged["warnings"] = warnings
    return merged
