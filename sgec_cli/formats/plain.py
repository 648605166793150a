"""Plain text, one record a line, and parallel text: a source file and its corrections."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from sgec_cli.errors import SgecError
from sgec_cli.formats.fields import fault
from sgec_cli.formats.files import Fields, File


def read(file: File, field: str = "text") -> Iterator[Fields]:
    """Ids are line numbers. A blank line is an empty record, so that lines stay aligned."""
    for number, line in enumerate(file.lines(), 1):
        yield {"id": str(number), field: line}


def read_parallel(source: File, corrections: Sequence[File]) -> Iterator[Fields]:
    """Files must have the same length, not counting lines at the end that are blank in all."""
    files = [source, *corrections]
    columns = [file.lines() for file in files]
    filled = (n for lines in columns for n, line in enumerate(lines, 1) if line.strip())
    length = max(filled, default=0)
    if any(len(lines) < length for lines in columns):
        sizes = (f"{f.name} has {min(len(c), length)}" for f, c in zip(files, columns, strict=True))
        raise SgecError(f"the files have different numbers of lines: {', '.join(sizes)}")
    for number, row in enumerate(zip(*(lines[:length] for lines in columns), strict=True), 1):
        text, *corrected = (line.strip() for line in row)
        yield {
            "id": str(number),
            "text": text,
            "corrected": corrected if len(corrected) > 1 else corrected[0],
        }


def write(records: Iterable[Fields], field: str, ids: bool = False) -> str:
    """One line per record, whatever the field holds. `ref.fluent` and `corrected.0` reach in."""
    lines = []
    for record in records:
        value = _value(record, field)
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        text = " ".join(text.splitlines())
        lines.append(f"{one_word(record['id'])} {text}\n" if ids else f"{text}\n")
    return "".join(lines)


def one_word(name: object) -> str:
    """A name for formats whose columns are separated by white space."""
    return "_".join(str(name).split()) or "_"


def _value(record: Fields, field: str) -> Any:
    value: Any = record
    for key in [field] if field in record else field.split("."):
        if isinstance(value, str) and key == "0":
            continue  # a single correction is its own first one
        if isinstance(value, list) and key.isdecimal() and int(key) < len(value):
            value = value[int(key)]
        elif isinstance(value, dict) and key in value:
            value = value[key]
        elif record.get("error"):
            return ""
        else:
            raise fault(record, f"it has no {field} field; --field picks from {', '.join(record)}")
    if field.endswith("corrected") and isinstance(value, list):
        raise fault(record, f"it has {len(value)} corrections; pick one, as in --field {field}.0")
    return value


def latest_field(records: Sequence[Fields]) -> str:
    """The text that the last stage wrote, judged over all records so that lines never mix kinds."""
    fields = ("corrected", "fluent", "transcript")
    return next((name for name in fields if any(name in record for record in records)), "text")
