"""Small result files that a long job writes at its end."""

import os
from collections.abc import Iterable
from pathlib import Path

from sgec_cli.errors import SgecError


def check_target(path: Path, overwrite: bool, inputs: Iterable[Path | str]) -> None:
    """Refuse now what could not, or should not, be written later."""
    if os.path.isfile(path):  # noqa: PTH113 (never raises, unlike pathlib)
        if any(Path(given).exists() and path.samefile(given) for given in inputs):
            raise SgecError(f"{path} is also the input: write to another file")
        if not overwrite:
            raise SgecError(f"{path} exists; choose another name, or replace it with --overwrite")
    nearest = next(place for place in (path, *path.absolute().parents) if os.access(place, os.F_OK))
    if nearest.is_dir() == (nearest is path) or not os.access(nearest, os.W_OK):
        raise SgecError(f"cannot write to {path}")


def write_target(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as failure:
        raise SgecError(f"cannot write to {path}: {failure.strerror}") from None
