"""The cache of converted models: each is built once, whole or not at all."""

import json
import os
import re
import shutil
import subprocess
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sgec_cli.errors import SgecError

# Written last, so that a folder without it is never taken for a model.
INVENTORY = "sgec-files.json"


def cache_root() -> Path:
    if folder := os.environ.get("SGEC_CACHE"):
        return Path(folder).absolute()
    import platformdirs

    return platformdirs.user_cache_path("sgec")


def entry_name(label: str, *identity: object) -> str:
    """A readable folder name that changes whenever anything in `identity` does."""
    readable = re.sub(r"[^A-Za-z0-9.]+", "-", label).strip("-.")[-60:]
    return f"{readable}-{zlib.crc32(repr(identity).encode()):08x}"


def folder_identity(folder: Path) -> list[tuple[str, int, int]]:
    """What tells a user's model folder from an earlier state of it, without reading it all."""
    files = sorted(path for path in folder.resolve().iterdir() if path.is_file())
    return [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]


def cached(name: str, builder: str, *arguments: str) -> Path:
    """The folder of the entry `name`, built first if it is missing or incomplete.

    `builder` is "module:function", called as function(folder, *arguments) in a process of its
    own, so that torch and its memory stay out of this one.
    """
    entry = cache_root() / name
    if is_whole(entry):
        return entry
    try:
        with building_lock():
            if not is_whole(entry):
                _build(entry, builder, arguments)
    except OSError as failure:
        raise SgecError(
            f"cannot write to the model cache {entry.parent}: {failure.strerror}. "
            "Set SGEC_CACHE to a folder that you can write to."
        ) from None
    return entry


def is_whole(entry: Path, checksums: bool = False) -> bool:
    """Whether every file is there at its size and, with `checksums`, its content."""
    try:
        inventory = json.loads((entry / INVENTORY).read_bytes())
        return all(
            (entry / name).stat().st_size == size
            and (not checksums or _checksum(entry / name) == checksum)
            for name, (size, checksum) in inventory.items()
        )
    except (OSError, ValueError, TypeError, AttributeError):
        return False


@contextmanager
def building_lock() -> Iterator[None]:
    """One lock for all entries: the stages of a pipe then never convert models at the same time."""
    from filelock import FileLock

    cache_root().mkdir(parents=True, exist_ok=True)
    with FileLock(cache_root() / ".lock"):
        yield


def _build(entry: Path, builder: str, arguments: tuple[str, ...]) -> None:
    for leftover in entry.parent.glob(".partial-*"):
        shutil.rmtree(leftover, ignore_errors=True)
    partial = entry.with_name(f".partial-{os.getpid()}")
    partial.mkdir()
    print(f"sgec: preparing {entry.name} in {entry.parent} (first use only)", file=sys.stderr)
    try:
        # The builder ends when its input closes, so it cannot outlive this process.
        command = [sys.executable, "-P", "-m", "sgec_cli.models.builder", builder, str(partial)]
        lifeline, held_open = os.pipe()
        try:
            result = subprocess.run([*command, *arguments], stdin=lifeline, stdout=subprocess.PIPE)
        finally:
            os.close(lifeline)
            os.close(held_open)
        if result.returncode:
            reason = result.stdout.decode(errors="replace").strip()
            raise SgecError(reason or f"preparing {entry.name} was stopped; is memory short?")
        inventory = {
            path.relative_to(partial).as_posix(): (path.stat().st_size, _checksum(path))
            for path in partial.rglob("*")
            if path.is_file()
        }
        (partial / INVENTORY).write_text(json.dumps(inventory))
        shutil.rmtree(entry, ignore_errors=True)
        partial.rename(entry)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 22):
            checksum = zlib.crc32(block, checksum)
    return checksum
