"""What `import`, `export` and `stats` share: reading records, and writing a finished file."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

import click

from sgec_cli.errors import SgecError

F = TypeVar("F", bound=Callable[..., Any])


def output_options(function: F) -> F:
    overwrite = click.option("--overwrite", is_flag=True, help="Replace files that exist.")
    output = click.option(
        "-o",
        "--output",
        type=click.Path(dir_okay=False, path_type=Path),
        help="Write to a file, not to standard output.",
    )
    return output(overwrite(function))


def checked_records(file: str) -> Iterator[dict[str, Any]]:
    """A stage's output or a reference, from a path or "-"."""
    from sgec_cli.formats.fields import checked
    from sgec_cli.formats.files import read_file
    from sgec_cli.records.jsonl import read_strict

    source = io.BytesIO(read_file(Path(file)).data) if file.endswith(".gz") else file
    for record in read_strict(source, references=True):
        yield checked(dict(record))


def write_files(
    contents: Mapping[Path | None, Iterable[bytes]], overwrite: bool, inputs: Iterable[Path]
) -> None:
    """Write each file, or none if one of them may not be written. None is standard output."""
    read = [path for path in inputs if path.exists()]
    for path in contents:
        if path and path.is_file():
            if any(path.samefile(other) for other in read):
                raise SgecError(f"{path} is also the input: write to another file")
            if not overwrite:
                raise SgecError(f"{path} exists; --overwrite replaces it")
    for path, content in contents.items():
        if path is None or str(path) == "-":
            sys.stdout.buffer.writelines(content)
        else:
            with path.open("wb") as stream:
                stream.writelines(content)
