"""The files that `sgec score` reads: records, M2, or lines of text."""

from collections.abc import Sequence
from pathlib import Path

from sgec_cli.errors import SgecError
from sgec_cli.metrics.pairs import Fields
from sgec_cli.metrics.scoring import only_field
from sgec_cli.records.jsonl import InputFormat, read_strict


def read_output(path: str, input_format: InputFormat) -> list[Fields]:
    if path.lower().removesuffix(".gz").endswith(".m2"):
        return _read_m2(path)
    records: list[Fields] = list(read_strict(path, input_format, references=True))
    if _looks_like_m2(records):
        raise SgecError(f"{path} looks like M2: name it *.m2, or pipe it through `sgec import m2`")
    return records


def read_references(
    paths: Sequence[str], source: str | None, metrics: Sequence[str]
) -> list[Fields]:
    if source or len(paths) > 1:
        return _read_parallel(paths, source, metrics)
    [path] = paths
    if path.lower().removesuffix(".gz").endswith(".m2"):
        return _read_m2(path)
    records: list[Fields] = list(read_strict(path, references=True))
    # A file of records that holds only `text` has no answers; lines of text are the answers.
    if not _is_lines(records) or _starts_as_json(path):
        return records
    if _looks_like_m2(records):
        return _read_m2(path)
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


def _read_m2(path: str) -> list[Fields]:
    from sgec_cli.formats import m2
    from sgec_cli.formats.files import read_file

    return list(m2.read(read_file(Path(path))))


def _read_parallel(
    paths: Sequence[str], source: str | None, metrics: Sequence[str]
) -> list[Fields]:
    from sgec_cli.formats.files import read_file
    from sgec_cli.formats.plain import read_parallel

    files = [read_file(Path(path)) for path in (source or paths[0], *paths)]
    for file in files:
        if file.text().lstrip().startswith('{"') or file.name.lower().endswith(".m2"):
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


def _starts_as_json(path: str) -> bool:
    if not Path(path).is_file():
        return False
    with Path(path).open(encoding="utf-8-sig", errors="replace") as file:
        return "".join(file.read(4096).split()).startswith(('{"', '[{"'))


def _looks_like_m2(records: list[Fields]) -> bool:
    lines = (record["text"] for record in records) if _is_lines(records) else ()
    return any(line.startswith("A ") and line.count("|||") >= 5 for line in lines)
