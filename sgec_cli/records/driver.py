"""The one driver: it batches, keeps order and isolates failures for every stage."""

import queue
import threading
from collections.abc import Iterable, Iterator
from typing import Any, Protocol, cast

import msgspec

from sgec_cli.errors import RecordError, SgecError
from sgec_cli.records.record import Problem, Record

# In cascade order. `filter` rewrites `edits` and `corrected`, so it owns neither.
STAGE_FIELDS: dict[str, tuple[str, ...]] = {
    "transcribe": ("transcript", "words"),
    "disfluency": ("tags", "tag_confidence", "fluent", "sentences"),
    "correct": ("corrected", "edits"),
    "filter": ("rejected",),
}
# Long enough for a burst of records to arrive as one batch, too short for anyone to notice.
_LINGER_SECONDS = 0.002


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
    for record in prepared:
        yield record if "error" in record else _merge(record, next(results), stage)


def problem(stage: str, code: str, message: str) -> Problem:
    return {"code": code, "stage": stage, "message": message}


def ready_batches(records: Iterable[Record], size: int) -> Iterator[list[Record]]:
    """Group a stream into batches of whatever has arrived, reading at most one batch ahead."""
    arrived: queue.Queue[Record | BaseException | None] = queue.Queue(size)
    abandoned = threading.Event()

    def read() -> None:
        try:
            for record in records:
                arrived.put(record)
                if abandoned.is_set():
                    return
            arrived.put(None)
        except BaseException as failure:
            arrived.put(failure)

    threading.Thread(target=read, daemon=True).start()
    batch: list[Record] = []
    try:
        while True:
            try:
                item = arrived.get(timeout=_LINGER_SECONDS if batch else None)
            except queue.Empty:
                yield batch
                batch = []
                continue
            if item is None or isinstance(item, BaseException):
                break
            batch.append(item)
            if len(batch) == size:
                yield batch
                batch = []
        if batch:
            yield batch
        if item is not None:
            raise item
    finally:
        abandoned.set()
        while not arrived.empty():  # frees a reader that is waiting for room
            arrived.get()


def _prepare(record: Record, name: str) -> Record:
    """A copy without what this stage and later ones wrote, checked against the record's type."""
    order = list(STAGE_FIELDS)
    stale = order[order.index(name) :]
    fields: dict[str, Any] = dict(record)
    if fields.get("error") is None:
        fields.pop("error", None)
    elif not isinstance(fields["error"], dict) or fields["error"].get("stage") not in stale:
        return record
    else:
        del fields["error"]
    try:
        if name == "filter" and "rejected" in fields:
            fields["edits"] = [*fields.get("edits", []), *fields["rejected"]]
        for stage in stale:
            for field in STAGE_FIELDS[stage]:
                fields.pop(field, None)
        msgspec.convert(fields, Record)
    except (msgspec.ValidationError, TypeError) as failure:
        fields["error"] = problem(name, "invalid_field", f"a field has the wrong type: {failure}")
        return cast(Record, fields)
    if "stages" in fields:
        fields["stages"] = {k: v for k, v in fields["stages"].items() if k not in stale}
    if warnings := [w for w in fields.pop("warnings", []) if w["stage"] not in stale]:
        fields["warnings"] = warnings
    return cast(Record, fields)


def _isolated(stage: Stage, records: list[Record]) -> Iterator[Record | RecordError]:
    answered = 0
    try:
        for result in stage.process(records):
            answered += 1
            yield result
    except SgecError:
        raise
    except Exception as failure:
        if len(records) > 1:
            for record in records[answered:]:
                yield from _isolated(stage, [record])
        elif isinstance(failure, RecordError):
            yield failure
        else:
            yield RecordError("internal_error", f"{type(failure).__name__}: {failure}")


def _merge(record: Record, result: Record | RecordError, stage: Stage) -> Record:
    if isinstance(result, RecordError):
        result = {"error": problem(stage.name, result.code, result.message)}
    merged = record | result
    merged["stages"] = {**record.get("stages", {}), stage.name: stage.describe()}
    if warnings := [*record.get("warnings", []), *result.get("warnings", [])]:
        merged["warnings"] = warnings
    else:
        merged.pop("warnings", None)
    return merged
