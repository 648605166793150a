"""Where records go: standard output, a new file, or a file that an earlier run left unfinished."""

import hashlib
import os
import stat
import sys
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import msgspec

from sgec_cli.errors import SgecError
from sgec_cli.records.driver import STAGE_FIELDS, stages_from
from sgec_cli.records.jsonl import encode_record
from sgec_cli.records.parsing import MAX_RECORD_CHARACTERS
from sgec_cli.records.record import Record

# A finished record is kept only while these, and the earlier stages' settings, are unchanged.
_INPUT_FIELDS = ("id", "audio", "start", "end", "context", "text", "transcript", "fluent")


class Output:
    """A stream that gets each record whole, as soon as it is ready."""

    def __init__(self, file: IO[bytes], name: str) -> None:
        self.file = file
        self.name = name

    def write(self, record: Record) -> None:
        line = encode_record(record)
        with self._explained():
            self.file.write(line)
            self.file.flush()

    def finish(self) -> None:
        """Called once every record is written."""

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:
            raise
        except OSError as failure:
            raise SgecError(self._cannot_write(failure)) from None

    def _cannot_write(self, failure: OSError) -> str:
        return f"cannot write to {self.name}: {failure.strerror}"


class FileOutput(Output):
    """A file. What it held before is replaced only when there is a first result."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.name = str(path)
        try:
            self.file = _open_alone(self.path)
        except OSError as failure:
            raise SgecError(super()._cannot_write(failure)) from None
        self._must_empty = self.file.tell() > 0

    def write(self, record: Record) -> None:
        self._empty()
        super().write(record)

    def finish(self) -> None:
        self._empty()
        with self._explained():
            os.fsync(self.file.fileno())  # Network file systems report a full disk only now.

    def _empty(self) -> None:
        if self._must_empty:
            self._must_empty = False
            self._replace([])

    def _replace(self, lines: Iterable[bytes]) -> None:
        """Swap in a new file: a kill loses nothing, and whoever is reading the old one reads on."""
        temporary = self.path.with_name(f".{self.path.name}.sgec")
        with self._explained():
            try:
                temporary.unlink(missing_ok=True)
                new = _open_alone(temporary)
                temporary.chmod(stat.S_IMODE(self.path.stat().st_mode))
                new.writelines(lines)
                new.flush()
                os.fsync(new.fileno())
                temporary.replace(self.path)
            finally:
                temporary.unlink(missing_ok=True)
        self.file.close()
        self.file = new

    def _cannot_write(self, failure: OSError) -> str:
        return f"{super()._cannot_write(failure)}. Fix that, then run again with --resume."


class ResumedOutput(FileOutput):
    """A file whose finished records are kept.

    New results are appended, so a second kill loses nothing either. `finish` then puts the lines in
    the input's order, without those that were superseded.
    """

    def __init__(self, path: Path, first_stage: str) -> None:
        super().__init__(path)
        self._must_empty = False
        self.kept = 0
        self._stale = stages_from(first_stage)
        written = {field for stage in self._stale for field in STAGE_FIELDS[stage]}
        self._input_fields = [field for field in _INPUT_FIELDS if field not in written]
        self._lines: list[tuple[int, str | None]] = []  # offset and id of each, old and new
        self._finished: dict[bytes, deque[int]] = defaultdict(deque)
        self._made_by: list[dict[str, Any]] = []
        self._order: list[int | None] = []  # per input record: its offset, or None if it is new
        self._input_ids: set[str] = set()
        self._end = self._scan()
        self._old_lines = len(self._lines)

    def check_settings(self, description: dict[str, dict[str, Any]]) -> None:
        """Refuse to mix results of different stages, models or settings in one file."""
        for made_by in self._made_by:
            if other := [s for s in self._stale if made_by.get(s) != description.get(s)]:
                raise SgecError(
                    f"cannot resume {self.name}: its records differ from this run's in the stage "
                    f"`{other[0]}`, its model or its settings. Run the same command as before, or "
                    "start again with --overwrite."
                )
        with self._explained():
            self.file.truncate(self._end)  # a torn last line
            self.file.seek(self._end)

    def unfinished(self, records: Iterable[Record]) -> Iterator[Record]:
        """The records that still need a result."""
        for record in records:
            self._input_ids.add(record["id"])
            if offsets := self._finished.get(self._key(record)):
                self._order.append(offsets.popleft())
                self.kept += 1
            else:
                self._order.append(None)
                yield record

    def write(self, record: Record) -> None:
        self._lines.append((self.file.tell(), record["id"]))
        super().write(record)

    def finish(self) -> None:
        new = (offset for offset, _ in self._lines[self._old_lines :])
        order = [next(new) if offset is None else offset for offset in self._order]
        # Records of another input, such as another shard, are not ours to drop.
        others = {
            name: offset
            for offset, name in self._lines[: self._old_lines]
            if name is not None and name not in self._input_ids
        }
        order = [*others.values(), *order]
        if order != [offset for offset, _ in self._lines]:
            self._replace(map(self._line_at, order))
        super().finish()

    def _line_at(self, offset: int) -> bytes:
        self.file.seek(offset)
        return self.file.readline()

    def _scan(self) -> int:
        """Index the whole lines, and return where they end."""
        offset = self.file.seek(0)
        while line := self.file.readline(8 * MAX_RECORD_CHARACTERS):
            record = _result(line)
            # What a crash leaves is the start of a record, or zeros.
            if record is None and line.strip(b"\0 \r\n")[:1] not in (b"{", b""):
                raise SgecError(
                    f"cannot resume {self.name}: line {len(self._lines) + 1} is not a record"
                )
            if not line.endswith(b"\n"):
                break
            self._lines.append((offset, record["id"] if record else None))
            if record and not record.get("error"):
                self._finished[self._key(record)].append(offset)
                if (made_by := _stages(record)) not in self._made_by:
                    self._made_by.append(made_by)
            offset += len(line)
        if self._lines and not any(name is not None for _, name in self._lines):
            raise SgecError(f"cannot resume {self.name}: it holds no records of sgec's")
        return offset

    def _key(self, record: Record) -> bytes:
        inputs: Any = {field: record.get(field) for field in self._input_fields}
        inputs["stages"] = [item for item in _stages(record).items() if item[0] not in self._stale]
        return hashlib.blake2b(encode_record(inputs), digest_size=16).digest()


def open_output(path: Path | None, first_stage: str, *, resume: bool, overwrite: bool) -> Output:
    """Check that `path` may be written, and open it. None is standard output."""
    if path is None or (path.exists() and not path.is_file()):
        if resume:
            raise SgecError("--resume needs a file to continue: add -o FILE")
        if path is None:
            return Output(sys.stdout.buffer, "standard output")
        try:
            return Output(path.open("wb"), str(path))
        except OSError as failure:
            raise SgecError(f"cannot write to {path}: {failure.strerror}") from None
    if resume:
        return ResumedOutput(path, first_stage)
    if not overwrite and path.exists() and path.stat().st_size:
        raise SgecError(f"{path} exists: continue it with --resume, or replace it with --overwrite")
    return FileOutput(path)


def _result(line: bytes) -> Any:
    try:
        record = msgspec.json.decode(line.removeprefix(b"\xef\xbb\xbf"))
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) and isinstance(record.get("id"), str) else None


def _stages(record: Record) -> dict[str, Any]:
    stages = record.get("stages")
    return stages if isinstance(stages, dict) else {}


def _open_alone(path: Path) -> IO[bytes]:
    file = path.open("a+b")
    if sys.platform != "win32":
        import fcntl

        with suppress(OSError):  # Some cluster file systems have no locks.
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise SgecError(f"another sgec is writing to {path}") from None
    return file
