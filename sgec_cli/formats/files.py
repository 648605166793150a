"""Finding and reading the files of an import: paths, folders, archives and standard input."""

import gzip
import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO, Any

from sgec_cli.errors import SgecError
from sgec_cli.records.jsonl import open_input, to_record
from sgec_cli.records.parsing import Entry
from sgec_cli.records.pipes import is_unfinished
from sgec_cli.records.record import Record
from sgec_cli.records.reference import Reference

# A record as a reader builds it: references may hold lists where `Record` has one text.
Fields = dict[str, Any]

MAX_FILE_BYTES = 1 << 30
STANDARD_INPUT = "standard input"
_TAR_SUFFIXES = (".tar", ".tar.gz", ".tgz", ".tar.xz", ".tar.bz2")
_TIME = re.compile(r"(?:(?:(\d{1,4}):)?(\d{1,4}):)?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?(?: ?s)?")
MAX_SECONDS = 1e7
_DAMAGE = (EOFError, gzip.BadGzipFile, lzma.LZMAError, zlib.error)


@dataclass(frozen=True)
class File:
    """A whole input file, decompressed. Relative paths inside it start from `folder`."""

    name: str
    data: bytes
    folder: Path = Path()

    @property
    def stem(self) -> str:
        return PurePath(self.name.removesuffix(".gz")).stem

    @property
    def suffix(self) -> str:
        return PurePath(self.name.removesuffix(".gz")).suffix.lower()

    def text(self, errors: str = "strict") -> str:
        """The text, with `\\n` for every kind of line end."""
        try:
            text = self.data.decode("utf-8-sig", errors)
        except UnicodeDecodeError as failure:
            line = self.data.count(b"\n", 0, failure.start) + 1
            raise self.fault("not UTF-8 text; save the file as UTF-8", line) from None
        if "\0" in text:
            raise self.fault("not UTF-8 text; save the file as UTF-8")
        return text.replace("\r\n", "\n").replace("\r", "\n")

    def lines(self) -> list[str]:
        text = self.text()
        return text.removesuffix("\n").split("\n") if text else []

    def filled_lines(self) -> Iterator[tuple[int, str]]:
        """The lines that are not blank, stripped, each with its number."""
        return ((n, line.strip()) for n, line in enumerate(self.lines(), 1) if line.strip())

    def seconds(self, written: str, line: int) -> float:
        """A time such as `62.5`, `62,5` or `1:02.5`."""
        match = _TIME.fullmatch(written.replace(",", "."))
        if match:
            hours, minutes = (int(part or 0) for part in match.groups()[:2])
            total = hours * 3600 + minutes * 60 + float(match[3] + (match[4] or ""))
        if not match or total > MAX_SECONDS:
            raise self.fault(f"{written!r} is not a time in seconds", line)
        return round(total, 6)

    def check_stretch(self, start: float, end: float | None, line: int | None) -> None:
        if start < 0 or (end is not None and not start <= end <= MAX_SECONDS):
            raise self.fault(f"{start} to {end} seconds is not a stretch of a recording", line)

    def audio_path(self, written: str, line: int | None, search_above: bool = False) -> str:
        """A recording's absolute path.

        Toolkits write paths from their recipe's folder, which `search_above` looks for in the
        working directory and in the folders that hold this file.
        """
        if re.match(r"\w{2,}://", written) or "\0" in written:
            raise self.fault(f"{written!r} is not a local file; download it first", line)
        folder = self.folder.absolute()
        places = [Path.cwd(), folder, *folder.parents] if search_above else []
        found = next((p for p in places if os.path.isfile(p / written)), folder)  # noqa: PTH113
        return str(found / written)

    def fault(self, message: str, line: int | None = None) -> SgecError:
        """The error to raise for something wrong in this file."""
        return SgecError(f"{self.name}{f', line {line}' if line else ''}: {message}")


def some(names: Iterable[str]) -> str:
    """The first few names, for a message."""
    names = list(names)
    return ", ".join(names[:10]) + (f" and {len(names) - 10} more" if names[10:] else "")


def foreign(name: str) -> str:
    """The field for another tool's column or key: its own name, unless sgec uses that name."""
    taken = name in Record.__annotations__ or name in Reference.__annotations__
    return f"original_{name}" if taken else name


def default_id(record: Fields, number: int) -> str:
    """The id that the stages would give a record with none."""
    return to_record(Entry(number, record))["id"]


def read_file(path: Path) -> File:
    """One file, which may be gzipped; `-` is standard input."""
    name = STANDARD_INPUT if str(path) == "-" else str(path)
    with open_input(path) as stream:
        data = _whole(gzip.open(stream) if path.suffix == ".gz" else stream, name)  # noqa: SIM115
        if is_unfinished(stream):
            raise SgecError("an earlier command of the pipe failed, so the input is incomplete")
    return File(name, data, path.parent)


def read_files(paths: Iterable[Path], suffixes: Sequence[str]) -> Iterator[File]:
    """Each file named, and those with one of `suffixes` in each folder or archive, sorted."""
    for path in paths:
        found = False
        for file in _expand(path, tuple(suffixes)):
            found = True
            yield file
        if not found:
            raise SgecError(f"{path} holds no {' or '.join(suffixes)} file")


def _expand(path: Path, suffixes: tuple[str, ...]) -> Iterator[File]:
    def wanted(name: str) -> bool:
        hidden = any(part.startswith(".") and part != ".." for part in PurePath(name).parts)
        return not hidden and name.lower().removesuffix(".gz").endswith(suffixes)

    try:
        if path.is_dir():
            for member in sorted(path.rglob("*")):
                if member.is_file() and wanted(str(member.relative_to(path))):
                    yield read_file(member)
        elif path.name.endswith(_TAR_SUFFIXES):
            with tarfile.open(path) as tar:
                # Compressed members can only be read quickly in the order they are stored.
                files = [
                    File(f"{path}/{entry.name}", _whole(stream, entry.name), path.parent)
                    for entry in tar
                    if entry.isfile() and wanted(entry.name) and (stream := tar.extractfile(entry))
                ]
            yield from sorted(files, key=lambda file: file.name)
        elif path.suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                for name in filter(wanted, sorted(archive.namelist())):
                    yield File(f"{path}/{name}", _whole(archive.open(name), name), path.parent)
        else:
            yield read_file(path)
    except (tarfile.TarError, zipfile.BadZipFile, RuntimeError, *_DAMAGE) as failure:
        raise SgecError(f"{path}: cannot read the archive: {failure}") from None


def _whole(stream: IO[bytes] | gzip.GzipFile, name: str) -> bytes:
    chunks = []
    try:
        while chunk := stream.read(1 << 20):
            chunks.append(chunk)
            if len(chunks) << 20 > MAX_FILE_BYTES:
                raise SgecError(f"{name} is larger than the limit of 1 GiB; split it")
    except _DAMAGE as failure:
        raise SgecError(f"{name}: cannot decompress it: {failure}") from None
    return b"".join(chunks)
