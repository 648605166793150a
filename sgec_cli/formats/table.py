"""CSV and TSV tables, as spreadsheets save them: any delimiter, title rows, empty rows."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice

from sgec_cli.errors import SgecError
from sgec_cli.formats.files import MAX_FILE_BYTES, Fields, File, default_id, foreign

_DELIMITERS = "\t,;|"
_MAX_TITLE_ROWS = 20
_HEADINGS = {
    "id": ("id", "utterance_id", "utt_id"),
    "audio": ("audio", "audio_filepath", "audio_path", "audio_file", "wav", "path", "file_name"),
    "start": ("start", "start_time"),
    "end": ("end", "end_time"),
    "speaker": ("speaker", "speaker_id", "client_id"),
    "text": ("text", "sentence", "source", "original"),
    "transcript": ("transcript", "transcription"),
    "corrected": ("corrected", "correction", "target", "reference"),
    "fluent": ("fluent",),
    "tags": ("tags",),
    "context": ("context",),
}
FIELDS = tuple(_HEADINGS)
_CONTENT = {"audio", "text", "transcript", "fluent", "corrected"}
# A spreadsheet would run such a cell as a formula; a leading apostrophe keeps it text.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")


def guard(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _unguard(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def read(
    file: File, columns: Mapping[str, str] | None = None, header: Sequence[str] = ()
) -> Iterator[Fields]:
    """One record per row. `columns` maps headings to fields; `header` names a table with none."""
    chosen = {_key(heading): field for heading, field in (columns or {}).items()}

    def is_header(cells: list[str]) -> bool:
        fields = _fields(cells, chosen)
        return chosen.keys() <= set(map(_key, cells)) and bool(_CONTENT & set(fields))

    wanted = ", ".join(columns) if columns else "text, transcript or audio"
    advice = f"{wanted}; --column FIELD=HEADING picks a column, and --header names them all"
    headings, body = _table(file, is_header, advice, header)
    fields = _fields(headings, chosen)
    if repeated := {f for f in fields if f and f != "corrected" and fields.count(f) > 1}:
        raise file.fault(f"more than one column is headed {', '.join(sorted(repeated))}")
    if "audio" in fields and "transcript" not in fields:
        fields = ["transcript" if field == "text" else field for field in fields]
    _check_commas(file, fields, body)
    for number, (line, cells) in enumerate(body, 1):
        yield _record(file, line, zip(fields, cells, strict=True), number)


def rows(file: File, needed: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line number and cells by heading, from a table with the `needed` headings."""
    headings, body = _table(file, lambda row: {*needed} <= {*map(_key, row)}, ", ".join(needed))
    keys = [_key(heading) for heading in headings]
    return ((line, dict(zip(keys, cells, strict=True))) for line, cells in body)


def _key(heading: str) -> str:
    return "_".join(heading.lower().replace("-", " ").split())


def _fields(headings: Sequence[str], chosen: Mapping[str, str]) -> list[str]:
    """The field of each column. Columns that mean nothing to us keep their heading."""
    keys = [_key(heading) for heading in headings]
    names = dict(chosen)
    for field, known in _HEADINGS.items():
        if field not in chosen.values():
            names.setdefault(next((key for key in known if key in keys), ""), field)
    names.pop("", None)
    if "corrected" not in chosen.values():
        numbered = re.compile(rf"(?:{'|'.join(_HEADINGS['corrected'])}|ref)_?\d+")
        names |= {key: "corrected" for key in keys if numbered.fullmatch(key) and key not in names}
    return [
        names.get(key) or foreign(heading)
        for key, heading in zip(keys, map(str.strip, headings), strict=True)
    ]


def _check_commas(file: File, fields: list[str], body: list[tuple[int, list[str]]]) -> None:
    """Refuse a time such as 1,250 unless other times show that commas are decimal points."""
    times = [
        (line, cell)
        for line, cells in body
        for field, cell in zip(fields, cells, strict=True)
        if field in ("start", "end") and "," in cell
    ]
    if times and all(re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell) for _, cell in times):
        line, cell = times[0]
        readings = f"{cell.replace(',', '.')} or {cell.replace(',', '')} seconds"
        raise file.fault(f"{cell!r} may be {readings}; write it as one of these", line)


def _record(file: File, line: int, cells: Iterable[tuple[str, str]], number: int) -> Fields:
    record: Fields = {}
    corrected = []
    for field, cell in cells:
        if field == "corrected":
            corrected.append(cell)
        elif field in ("start", "end") and cell:
            record[field] = file.seconds(cell, line)
        elif field in ("id", "audio") and not cell:
            raise file.fault(f"the {field} cell is empty", line)
        elif field and (cell or field in ("text", "transcript", "fluent")):
            record[field] = cell
    if corrected:
        # With several columns, an empty one only means that fewer people corrected this row.
        corrected = [text for text in corrected if text] or [""]
        record["corrected"] = corrected if len(corrected) > 1 else corrected[0]
    file.check_stretch(record.get("start", 0), record.get("end"), line)
    record = {"id": default_id(record, number)} | record
    if "audio" in record:
        record["audio"] = file.audio_path(record["audio"], line)
    return record


def _table(
    file: File, is_header: Callable[[list[str]], bool], wanted: str, header: Sequence[str] = ()
) -> tuple[Sequence[str], list[tuple[int, list[str]]]]:
    """The headings, and the rows below them, each as wide as the headings."""
    text = file.text()
    # A title may look like a heading, and a wrong delimiter may leave one whole. So the header is
    # the row with most headings that we know, and then with most cells.
    found: list[tuple[tuple[int, int, int], str, Sequence[str]]] = []
    for delimiter in _DELIMITERS:
        top = islice(_rows(file, text, delimiter, strict=False), 1 if header else _MAX_TITLE_ROWS)
        for line, cells in top:
            if header and len(cells) == len(header):
                found.append(((0, 0, 0), delimiter, header))
            elif not header and is_header(cells):
                known = len(set(_fields(cells, {})) & set(FIELDS))
                found.append(((-known, -sum(map(bool, cells)), line), delimiter, cells))
    if not found and header:
        raise file.fault(f"the first row does not have the {len(header)} columns of --header")
    if not found:
        raise file.fault(f"found no header row with {wanted}")
    (*_, header_line), delimiter, headings = min(found, key=lambda choice: choice[0])
    body = []
    for line, cells in _all_rows(file, text, delimiter):
        if line > header_line:
            if any(cells[len(headings) :]):
                problem = f"{len(cells)} cells under {len(headings)} headings"
                raise file.fault(f"{problem}; put quotes around text with {delimiter!r}", line)
            body.append((line, (cells + [""] * len(headings))[: len(headings)]))
    return headings, body


def _all_rows(file: File, text: str, delimiter: str) -> list[tuple[int, list[str]]]:
    try:
        return list(_rows(file, text, delimiter))
    except SgecError:
        if delimiter not in "\t|":
            raise
        # Corpora write such tables with no quoting, so a sentence may start with a quotation mark.
        return list(_rows(file, text, delimiter, quoted=False))


def _rows(
    file: File, text: str, delimiter: str, strict: bool = True, quoted: bool = True
) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(MAX_FILE_BYTES)
    reader = csv.reader(
        io.StringIO(text),
        delimiter=delimiter,
        skipinitialspace=True,
        strict=strict,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
    )
    line = 1
    try:
        for row in reader:
            cells = [_unguard(cell.strip()) for cell in row]
            if any(cells) and cells != ["```"]:  # the end of a table pasted from a chat
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as failure:
        raise file.fault(
            f"a quotation mark is not closed or not doubled ({failure})", line
        ) from None
