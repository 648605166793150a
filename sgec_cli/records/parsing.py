"""Cutting a stream into entries: lines of text, JSON lines, or the objects of a JSON document."""

import io
import json
import math
import re
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any, Literal, NamedTuple

import msgspec

from sgec_cli.errors import RecordError, SgecError

InputFormat = Literal["auto", "jsonl", "text"]

MAX_RECORD_CHARACTERS = 32_000_000
# An empty object takes 20 times more memory than text, so the length alone is no cap on memory.
MAX_CONTAINERS = 2_000_000
MAX_DEPTH = 100

_SURROGATE = re.compile("[\ud800-\udfff]")
_ANNOTATION = re.compile(r'\{[^{}":]+\}\s*\w|\{[^{}":]+\}\s+\S')  # as in "{laughs} she go"
_ARRAY = re.compile(r'\[\s*(\{\s*("|\}|$)|\[[\[{]|$|(".*"|[-\d][-\d.\s]*,[-\d.,\s]*)?\s*\]$)')
_TORN_RECORD = re.compile(r'"\w+": ?["\[{\d]')
# Blank lines, comments and Markdown fences can head either format, so they decide nothing.
_PREAMBLE = re.compile(r"\s{0,200}|(#|//|```).{0,200}")
_MAX_PREAMBLE = 10_000
_VALUE_START = re.compile(r"\S")


class Entry(NamedTuple):
    """A line of text (a string) or a record's fields, as far as they could be read."""

    number: int
    value: str | dict[str, Any]
    failure: RecordError | None = None


def read_entries(stream: IO[bytes], input_format: InputFormat) -> Iterator[Entry]:
    """The first line of content decides the format, so that it need not wait for a second."""
    lines = _lines(stream)
    opening: list[str] = []
    for first in lines:
        opening.append(first)
        is_preamble = len(opening) < _MAX_PREAMBLE and _PREAMBLE.fullmatch(first)
        if input_format == "text" or not is_preamble:
            break
    else:
        if not any(line.strip() for line in opening):
            return
    if "\0" in first and not first.startswith('{"'):
        raise SgecError(
            "the input is not UTF-8 text. Save text as UTF-8; give recordings to `sgec transcribe`."
        )
    if input_format == "text" or (input_format == "auto" and not _looks_like_json(first)):
        for number, line in enumerate(chain(opening, lines), 1):
            yield _text_entry(number, line)
        return
    if first.strip() == "{":
        opening.append(next(lines, ""))
        is_document = not opening[-1].lstrip().startswith("{")
    else:
        is_document = bool(re.match(r"\s*\[\s*(\{|\]|$)", first))
    if is_document:
        yield from _document(chain(opening, lines))
        return
    for number, line in enumerate(chain(opening, lines), 1):
        if line and not line.isspace():
            yield _json_entry(number, line)


def without_surrogates(text: str) -> str:
    """Put U+FFFD for whatever UTF-8 cannot hold."""
    return _SURROGATE.sub("\ufffd", text)


def _lines(stream: IO[bytes]) -> Iterator[str]:
    """Lines without their ends. One that is too long is cut just past the limit."""
    text = io.TextIOWrapper(stream, encoding="utf-8", errors="surrogateescape")
    try:
        while line := text.readline(MAX_RECORD_CHARACTERS + 2):
            # Files joined by `cat` have byte-order marks in the middle.
            yield line.removesuffix("\n").removeprefix("\ufeff")
            while len(line) > MAX_RECORD_CHARACTERS and not line.endswith("\n"):
                line = text.readline(MAX_RECORD_CHARACTERS + 2)
    finally:
        if not stream.closed:
            text.detach()  # or it would close the caller's stream


def _looks_like_json(line: str) -> bool:
    line = line.strip()
    line = line[:500] + line[500:][-500:]  # Its two ends tell, and long patterns are slow.
    if line.startswith("{"):
        return not _ANNOTATION.match(line)
    return bool(_ARRAY.match(line) or (line.endswith("}") and _TORN_RECORD.search(line)))


def _text_entry(number: int, line: str) -> Entry:
    if len(line) > MAX_RECORD_CHARACTERS:
        return _too_large(number, line)
    if _SURROGATE.search(line):
        return Entry(number, without_surrogates(line), _not_utf8())
    return Entry(number, line)


def _json_entry(number: int, line: str) -> Entry:
    containers = line.count("{") + line.count("[")
    if len(line) > MAX_RECORD_CHARACTERS or containers > MAX_CONTAINERS:
        return _too_large(number, line)
    try:
        try:
            value, strictly_json = msgspec.json.decode(line), True
        except ValueError:
            # Python's own parser also reads NaN and half characters, and has better messages.
            value, strictly_json = json.loads(line, strict=False), False
        if containers > MAX_DEPTH and _is_too_deep(value):
            raise RecursionError
    except RecursionError:
        return _broken(number, line, f"it is nested more than {MAX_DEPTH} levels deep")
    except json.JSONDecodeError as failure:
        reason = failure.msg.removesuffix(" at")
        return _broken(number, line, f"it is not valid JSON ({reason} at column {failure.colno})")
    except ValueError:
        return _broken(number, line, "it holds a number with too many digits")
    if not isinstance(value, dict):
        return _broken(number, line, "it is not a JSON object")
    return Entry(number, value) if strictly_json else _loose_entry(number, value)


def _loose_entry(number: int, fields: dict[str, Any]) -> Entry:
    """Fields that may hold what JSON cannot. NaN is how data frames spell null."""
    failure = None
    for name in ("start", "end", "text", "transcript", "fluent"):
        if isinstance(fields.get(name), float) and not math.isfinite(fields[name]):
            failure = RecordError("invalid_field", f"`{name}` is {json.dumps(fields[name])}")
    text = json.dumps(fields, ensure_ascii=False)
    if _SURROGATE.search(text):
        text, failure = without_surrogates(text), _not_utf8()
    return Entry(number, json.loads(text, parse_constant=lambda _: None), failure)


def _document(lines: Iterator[str]) -> Iterator[Entry]:
    """The objects of JSON arrays or of indented JSON, numbered from 1."""
    buffer = io.StringIO()
    size = containers = 0
    for line in lines:
        size += buffer.write(line + "\n")
        containers += line.count("{") + line.count("[")
        if size > MAX_RECORD_CHARACTERS or containers > MAX_CONTAINERS:
            raise SgecError(
                f"a JSON array or indented JSON is limited to {MAX_RECORD_CHARACTERS:,} characters "
                f"and {MAX_CONTAINERS:,} objects. Write one record a line, as `jq -c '.[]'` does."
            )
    text = buffer.getvalue()
    decoder = json.JSONDecoder(strict=False)
    position = number = 0
    try:
        while start := _VALUE_START.search(text, position):
            value, position = decoder.raw_decode(text, start.start())
            for item in value if isinstance(value, list) else [value]:
                number += 1
                yield _json_entry(number, json.dumps(item, ensure_ascii=False))
    except RecursionError:
        raise SgecError(f"the JSON is nested more than {MAX_DEPTH} levels deep") from None
    except ValueError as failure:
        raise SgecError(
            f"the input starts as a JSON document, but is broken: {failure}. "
            "If it is plain text, add --input-format text."
        ) from None


def _is_too_deep(value: Any) -> bool:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(MAX_DEPTH):
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) is dict or type(child) is list
        ]
        if not level:
            return False
    return True


def _broken(number: int, line: str, reason: str) -> Entry:
    # Cut so that the record that holds it stays within the limits itself.
    held = without_surrogates(line[:1_000_000])
    return Entry(number, {"line": held}, RecordError("invalid_json", reason))


def _too_large(number: int, line: str) -> Entry:
    reason = (
        f"a record is limited to {MAX_RECORD_CHARACTERS:,} characters "
        f"and {MAX_CONTAINERS:,} objects and arrays"
    )
    fields = {"line": without_surrogates(line[:200])}
    if named := re.match(r'\s*\{\s*"id"\s*:\s*"([^"\\]*)"', fields["line"]):
        fields["id"] = named[1]
    return Entry(number, fields, RecordError("record_too_large", reason))


def _not_utf8() -> RecordError:
    reason = "it holds bytes that are not UTF-8, or half a character; save the file as UTF-8"
    return RecordError("invalid_encoding", reason)
