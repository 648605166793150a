"""JSON Lines and plain text, in and out."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Literal, cast

from sgec_cli.records.driver import problem
from sgec_cli.records.record import Record

InputFormat = Literal["auto", "jsonl", "text"]


def read_records(
    stream: IO[bytes], input_format: InputFormat = "auto", folder: Path | None = None
) -> Iterator[Record]:
    """Records from a stream. A relative `audio` is resolved against `folder`, if one is given."""
    for number, raw in enumerate(stream, 1):
        line = raw.decode("utf-8-sig").rstrip("\r\n")
        if input_format == "auto" and line.strip():
            input_format = "jsonl" if line.lstrip().startswith("{") else "text"
        if input_format == "text":
            yield {"id": str(number), "text": line}
        elif line.strip():
            try:
                record = json.loads(line)
            except ValueError as failure:
                error = problem("input", "invalid_json", f"line {number}: {failure}")
                yield cast(Record, {"id": str(number), "line": line, "error": error})
                continue
            record["id"] = str(record.get("id", record.get("audio", number)))
            if folder and "audio" in record:
                record["audio"] = str((folder / record["audio"]).absolute())
            yield record


def encode_record(record: Record) -> bytes:
    return json.dumps(record, ensure_ascii=False).encode() + b"\n"
