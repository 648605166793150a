"""Records from JSON Lines or plain text, and back to JSON Lines."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import IO, Any, cast

import msgspec

from sgec_cli.errors import RecordError, SgecError
from sgec_cli.records.driver import problem, type_failure
from sgec_cli.records.parsing import Entry, read_entries, without_surrogates
from sgec_cli.records.parsing import InputFormat as InputFormat
from sgec_cli.records.pipes import is_unfinished
from sgec_cli.records.record import Record

_NEVER_NULL = frozenset(Record.__annotations__) - {"speaker", "context"}
_RECORD = re.compile(r'\{\s*"(id|audio|text|transcript|fluent)"\s*:')
_URL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+://")


def read_records(
    stream: IO[bytes],
    input_format: InputFormat = "auto",
    folder: Path | None = None,
    *,
    manifest: bool = False,
) -> Iterator[Record]:
    """Records from a stream. What cannot be read becomes a record with `error`.

    A relative `audio` is resolved against `folder`, if one is given. In a `manifest`, a line of
    plain text is the path of a recording.
    """
    for entry in _complete(stream, input_format):
        if manifest and isinstance(entry.value, str):
            if not entry.value.strip():
                continue
            entry = entry._replace(value={"audio": entry.value.strip()})
        record = to_record(entry, folder)
        if input_format == "auto" and isinstance(entry.value, str) and _RECORD.match(entry.value):
            reason = "this record was read as text, like the first line; try --input-format jsonl"
            record["warnings"] = [problem("input", "json_as_text", reason)]
        yield record


def read_strict(
    source: str | Path | IO[bytes] = "-",
    input_format: InputFormat = "auto",
    *,
    references: bool = False,
) -> Iterator[Record]:
    """Records from a path, "-" or a stream, for commands whose result needs every one of them.

    An unreadable line, a field of the wrong type, a repeated id or an empty input raises
    `SgecError`. Records that came with an `error` are passed on, unchecked. With `references`,
    `corrected` and `edits` may have any shape.
    """
    if isinstance(source, str | Path):
        name = "standard input" if str(source) == "-" else str(source)
        opened, folder = open_input(source), folder_of(source)
    else:
        name, opened, folder = "the input", nullcontext(source), None
    unchecked = ("corrected", "edits") if references else ()
    lines: dict[str, int] = {}
    with opened as stream:
        try:
            for entry in _complete(stream, input_format):
                record = to_record(entry, folder)
                if failure := entry.failure or _id_failure(entry):
                    raise SgecError(f"line {entry.number}: {failure}")
                checked = {key: value for key, value in record.items() if key not in unchecked}
                if "error" not in record and (failure := type_failure(checked)):
                    raise SgecError(f"line {entry.number} (id {record['id']!r}): {failure}")
                if (first := lines.setdefault(record["id"], entry.number)) != entry.number:
                    raise SgecError(
                        f"the id {record['id']!r} is repeated, on lines {first} and {entry.number}"
                    )
                yield record
        except SgecError as failure:
            raise SgecError(f"{name}: {failure}") from None
    if not lines:
        raise SgecError(f"{name} holds no records")


def open_input(path: str | Path) -> AbstractContextManager[IO[bytes]]:
    """Open a file of records. "-" is standard input, unless that is a terminal."""
    if str(path) != "-":
        try:
            return Path(path).open("rb")
        except OSError as failure:
            raise SgecError(f"cannot read {path}: {failure.strerror}") from None
    if sys.stdin is None or sys.stdin.isatty():
        raise SgecError("expected records or text: name a file, or pipe them in (see --help)")
    return nullcontext(sys.stdin.buffer)


def folder_of(path: str | Path) -> Path | None:
    """The folder that a file's relative `audio` paths start from. A stream has none."""
    folder = Path(path).absolute().parent
    is_stream = str(path) in ("-", "/dev/stdin") or folder.match("/dev/fd")
    return None if is_stream or not Path(path).is_file() else folder


def to_record(entry: Entry, folder: Path | None = None) -> Record:
    """Give an entry its id, drop null fields and resolve `audio`."""
    if isinstance(entry.value, str):
        fields: dict[str, Any] = {"text": entry.value}
    else:
        fields = {k: v for k, v in entry.value.items() if v is not None or k not in _NEVER_NULL}
    given = fields.pop("id", "")
    wrong_id = _id_failure(entry)
    record = {"id": _default_id(fields, entry.number) if wrong_id or given == "" else _plain(given)}
    record |= fields
    audio = record.get("audio")
    if folder and audio and isinstance(audio, str) and not _URL.match(audio):
        record["audio"] = str((folder / audio).absolute())
    if failure := entry.failure or wrong_id:
        error = problem("input", failure.code, f"line {entry.number}: {failure}")
        return cast(Record, record | {"error": error})
    return cast(Record, record)


def encode_record(record: Record) -> bytes:
    """One line of JSON Lines, in UTF-8."""
    try:
        return msgspec.json.encode(record) + b"\n"
    except UnicodeEncodeError:  # a file name that is not UTF-8
        text = without_surrogates(json.dumps(record, ensure_ascii=False))
        return encode_record(json.loads(text))


def _complete(stream: IO[bytes], input_format: InputFormat) -> Iterator[Entry]:
    yield from read_entries(stream, input_format)
    if is_unfinished(stream):
        raise SgecError("an earlier command of the pipe failed, so the input is incomplete")


def _id_failure(entry: Entry) -> RecordError | None:
    given = None if isinstance(entry.value, str) else entry.value.get("id")
    if given is None or type(given) in (str, int, float):
        return None
    return RecordError("invalid_field", f"`id` must be a string or a number, not {given!r:.60}")


def _default_id(fields: dict[str, Any], number: int) -> str:
    audio = fields.get("audio")
    if not audio or not isinstance(audio, str):
        return str(number)
    if "start" not in fields and "end" not in fields:
        return audio
    # The W3C's notation for a stretch of a media file.
    end = f",{_plain(fields['end'])}" if "end" in fields else ""
    return f"{audio}#t={_plain(fields.get('start', 0))}{end}"


def _plain(value: object) -> str:
    """A number as people write it: data frames turn 7 into 7.0."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
