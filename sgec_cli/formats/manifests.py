"""The entries of a JSON manifest, for the NeMo and Lhotse readers."""

from collections.abc import Iterator
from typing import Any, TypeVar

import msgspec

from sgec_cli.formats.files import Fields, File

T = TypeVar("T")


def entries(file: File) -> Iterator[tuple[int | None, Fields]]:
    """The objects of JSON Lines, each with its line number, or those of one JSON array."""
    text = file.text()
    if text.lstrip().startswith("["):
        yield from ((None, entry) for entry in _decode(file, text, None, list[dict[str, Any]]))
    else:
        yield from ((n, _decode(file, line, n, dict[str, Any])) for n, line in file.filled_lines())


def checked(file: File, line: int | None, entry: Fields, kind: type[T]) -> T:
    try:
        return msgspec.convert(entry, kind, strict=False)
    except msgspec.ValidationError as failure:
        raise file.fault(str(failure), line) from None


def _decode(file: File, text: str, line: int | None, kind: Any) -> Any:
    try:
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, RecursionError) as failure:
        raise file.fault(str(failure), line) from None
