"""The files that `sgec score` reads: records, M2, or lines of text."""

import io
import re
from collections.abc import Sequence
from pathlib import Path

from sgec_cli.errors import SgecError
from sgec_cli.metrics.pairs import Fields
from sgec_cli.metrics.scoring import only_field
from sgec_cli.records.jsonl import InputFormat, open_input, read_strict

_JSON_START = re.compile(rb'(?:\xef\xbb\xbf)?[\s\[]*\{\s*"')
_M2_EDIT = re.compile(r"^A -?\d+ -?\d+\|\|\|", re.MULTILINE)


def read_output(path: str, input_format: InputFormat) -> list[Fields]:
    records: list[Fields] = list(read_strict(path, input_format, references=True))
    return _as_m2(path, records) or records


def read_references(
    paths: Sequence[str], source: str | None, metrics: Sequence[str]
) -> list[Fields]:
    if source or len(paths) > 1:
        return _read_parallel(paths, source, metrics)
    [path] = paths
    with open_input(path) as stream:  # read once, since it may be a pipe
        data = stream.read()
    try:
        records: list[Fields] = list(read_strict(io.BytesIO(data), references=True))
    except SgecError as failure:
        raise SgecError(str(failure).replace("the input", path, 1)) from None
    # Records that hold only `text` have no answers; lines of text are the answers.
    if not _is_lines(records) or _JSON_START.match(data):
        return records
    if sentences := _as_m2(path, records):
        return sentences
    if not metrics:
        raise SgecError(f"{path} is plain text: say what it holds, with --metric or --source")
    field = only_field(metrics, "reference")
    return [{"id": record["id"], field: record["text"]} for record in records]


def without_blank_ending(records: list[Fields], length: int) -> list[Fields]:
    """Lines of text without the blank ones at the end that have no partner."""

    def is_blank_line(number: int, record: Fields) -> bool:
        texts = [value for key, value in record.items() if key != "id"]
        return record["id"] == str(number) and len(texts) == 1 and not str(texts[0]).strip()

    end = len(records)
    while end > length and is_blank_line(end, records[end - 1]):
        end -= 1
    return records[:end]


def _as_m2(path: str, records: list[Fields]) -> list[Fields] | None:
    """The sentences, if these records are the lines of an M2 file."""
    if not _is_lines(records):
        return None
    text = "\n".join(record["text"] for record in records)
    if not path.lower().endswith(".m2") and not _M2_EDIT.search(text):
        return None
    from sgec_cli.formats import m2
    from sgec_cli.formats.files import File

    return list(m2.read(File(path, text.encode())))


def _read_parallel(
    paths: Sequence[str], source: str | None, metrics: Sequence[str]
) -> list[Fields]:
    from sgec_cli.formats.files import read_file
    from sgec_cli.formats.plain import read_parallel

    files = [read_file(Path(path)) for path in (source or paths[0], *paths)]
    for file in files:
        if _JSON_START.match(file.data) or _M2_EDIT.search(file.text()):
            raise SgecError(
                f"{file.name} is not plain text, as --source and several --ref files must be; "
                "one file of records or M2 holds the source and all the references"
            )
    if metrics and only_field(metrics, "reference") != "corrected":
        raise SgecError("--source and several --ref files give corrections, not transcripts")
    records: list[Fields] = list(read_parallel(files[0], files[1:]))
    return records if source else [{"id": it["id"], "corrected": it["corrected"]} for it in records]


def _is_lines(records: list[Fields]) -> bool:
    return all(
        record.keys() == {"id", "text"} and record["id"] == str(number)
        for number, record in enumerate(records, 1)
    )
