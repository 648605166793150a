"""A CSV table with one row per edit, for spreadsheets."""

import csv
import io
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from sgec_cli.formats.fields import annotators_of, fault, source_of, tokens_of
from sgec_cli.formats.files import Fields, File
from sgec_cli.formats.table import guard, rows
from sgec_cli.records.record import Edit
from sgec_cli.records.text import word_spans

_EDIT_COLUMNS = (
    *("original", "correction", "type", "confidence", "explanation", "reason"),
    *("start", "end", "char_start", "char_end", "audio_start", "audio_end"),
)
_COLUMNS = ("id", "speaker", "annotator", "before", *_EDIT_COLUMNS[:2], "after", *_EDIT_COLUMNS[2:])
_CONTEXT_WORDS = 8


def write(records: Iterable[Fields], rejected: bool = False) -> str:
    """`rejected` adds the edits that `filter` removed, each with its `reason`."""
    out = io.StringIO()
    # All text is quoted, or a spreadsheet that splits at ";" could find a formula inside a cell.
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    out.write(",".join(_COLUMNS) + "\r\n")
    for record in records:
        for row in _rows(record, rejected):
            cells = ("" if row.get(name) is None else row[name] for name in _COLUMNS)
            writer.writerow(guard(cell) if isinstance(cell, str) else cell for cell in cells)
    return out.getvalue()


def _rows(record: Fields, rejected: bool) -> Iterator[Fields]:
    if "edits" not in record and not record.get("error"):
        raise fault(record, "it has no edits field; run `sgec correct` first")
    edits: list[Any] = record.get("edits", [])
    own = [(None, edits + (record.get("rejected", []) if rejected else []))]
    if edits and isinstance(edits[0], list):
        own = list(zip(annotators_of(record, len(edits)), edits, strict=True))
    words = tokens_of(record)
    starts = [start for start, _ in word_spans(source_of(record))]
    for annotator, edits in own:
        for edit in sorted(edits, key=lambda edit: edit.get("start", edit.get("char_start", 0))):
            first = edit.get("start", bisect_left(starts, edit.get("char_start", 0)))
            last = edit.get("end", bisect_left(starts, edit.get("char_end", 0)))
            yield edit | {
                "id": record["id"],
                "speaker": record.get("speaker"),
                "annotator": annotator,
                "before": " ".join(words[max(first - _CONTEXT_WORDS, 0) : first]),
                "after": " ".join(words[last : last + _CONTEXT_WORDS]),
            }


def read(file: File) -> list[Fields]:
    """The table back as records of `edits` and `rejected`, say after a teacher has changed it."""
    records: dict[str, Fields] = {}
    for line, row in rows(file, needed=("id", "start", "end", "original", "correction")):
        if not row["id"]:
            raise file.fault("the id cell is empty", line)
        cells = {name: row[name] for name in _EDIT_COLUMNS[2:] if row.get(name)}
        for name in cells.keys() & {"confidence", "audio_start", "audio_end"}:
            cells[name] = cells[name].replace(",", ".")
        cells |= {"original": row["original"], "correction": row["correction"]}
        try:
            edit = msgspec.convert(cells, Edit, strict=False)
        except msgspec.ValidationError as failure:
            raise file.fault(str(failure), line) from None
        start = edit.get("audio_start", 0)
        file.check_stretch(start, edit.get("audio_end", start), line)
        if edit["start"] > edit["end"]:
            raise file.fault("the edit ends before it starts", line)
        record = records.setdefault(row["id"], {"id": row["id"], "edits": []})
        if row.get("speaker"):
            record["speaker"] = row["speaker"]
        if "reason" in edit:
            record.setdefault("rejected", []).append(edit)
        elif name := row.get("annotator", ""):
            annotators = record.setdefault("annotators", [])
            if len(annotators) != len(record["edits"]):
                raise file.fault(f"only some rows of {row['id']} name an annotator", line)
            if name not in annotators:
                annotators.append(name)
                record["edits"].append([])
            record["edits"][annotators.index(name)].append(edit)
        elif "annotators" in record:
            raise file.fault(f"only some rows of {row['id']} name an annotator", line)
        else:
            record["edits"].append(edit)
    return list(records.values())
