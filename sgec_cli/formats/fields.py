"""What the writers take from a record, which may be a stage's output or a reference."""

from typing import Any, cast

import msgspec

from sgec_cli.errors import RecordError, SgecError
from sgec_cli.formats.files import MAX_SECONDS, Fields
from sgec_cli.records.driver import type_failure
from sgec_cli.records.record import Edit, Record
from sgec_cli.records.reference import Reference, gold_edits
from sgec_cli.records.text import source_text


def fault(record: Fields, message: str) -> SgecError:
    """The error to raise for a record that a format cannot hold."""
    return SgecError(f"record {record.get('id')!r}: {message}")


def checked(record: Fields) -> Fields:
    """A record whose references, spans and times the writers can trust.

    Of a failed record with broken fields, only the id and the error are kept.
    """
    problem = _problem(record)
    if problem and record.get("error"):
        return {"id": record["id"], "error": record["error"]}
    if problem:
        raise fault(record, problem)
    return record


def _problem(record: Fields) -> str | None:
    plain = {k: v for k, v in record.items() if k not in ("corrected", "edits", "error")}
    if "error" in record and (failure := type_failure(plain)):
        return str(failure)
    try:
        msgspec.convert(record, Reference)
        edits = gold_edits(cast(Reference, record)) if "edits" in record else []
    except msgspec.ValidationError as failure:
        return str(failure)
    if record.get("corrected") == []:
        return "corrected is an empty list"
    stretches = [(part.get("start", 0), part.get("end")) for part in record.get("words", [])]
    stretches += [(e.get("audio_start", 0), e.get("audio_end")) for e in word_edits(record)]
    for start, end in [*stretches, (record.get("start", 0), record.get("end"))]:
        if not start <= (start if end is None else end) <= MAX_SECONDS:
            return f"{start} to {end} seconds is not a stretch of a recording"
    if any(edits) and record.keys() & {"fluent", "transcript", "text", "error"}:
        sizes = {"": len(tokens_of(record)), "char_": len(source_of(record))}
        for edit in (cast(Fields, edit) for own in edits for edit in own):
            unit = "" if "start" in edit else "char_"
            if not 0 <= edit.get(f"{unit}start", -1) <= edit.get(f"{unit}end", -1) <= sizes[unit]:
                return f"an edit is not within the source text: {edit}"
    return None


def source_of(record: Fields) -> str:
    """The text that edits refer to. A record that failed before it had one counts as empty."""
    try:
        return source_text(cast(Record, record))
    except RecordError as failure:
        if record.get("error"):
            return ""
        raise fault(record, failure.message) from None


def corrections(record: Fields) -> list[str]:
    """Each `corrected` text. A record that failed counts as left unchanged."""
    if "corrected" not in record and not record.get("error"):
        raise fault(record, "it has no corrected field; run `sgec correct` first")
    corrected = record.get("corrected", source_of(record))
    return corrected if isinstance(corrected, list) else [corrected]


def tokens_of(record: Fields) -> list[str]:
    """What the spans of `edits` count."""
    given = has_gold_edits(record) and "tokens" in record
    tokens: list[str] = record["tokens"] if given else source_of(record).split()
    return tokens


def annotators_of(record: Fields, count: int) -> list[Any]:
    """A name for each of `count` lists of edits."""
    names = record.get("annotators", []) if has_gold_edits(record) else []
    return names if len(names) == count else list(range(count))


def word_edits(record: Fields) -> list[Edit]:
    """`edits`, if they have the shape that `correct` writes; else none."""
    try:
        return msgspec.convert(record.get("edits", []), list[Edit])
    except msgspec.ValidationError:
        return []


def has_gold_edits(record: Fields) -> bool:
    """Whether `edits` were given with the record, not written over them by `correct`."""
    return "edits" in record and "correct" not in record.get("stages", {})


def text_of(record: Fields, field: str) -> str:
    """One of the three texts; `text` stands in for `transcript`, and a failed record's is empty."""
    if field == "corrected":
        return corrections(record)[0]
    text: str | None = record.get(field, record.get("text") if field == "transcript" else None)
    if text is None and not record.get("error"):
        raise fault(record, f"it has no {field} field")
    return text or ""
