"""The cascade for Python programs, over the same stages as the commands."""

import os
import tempfile
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, Literal, Self

from sgec_cli.cascade import STAGES, chain, load_stage
from sgec_cli.errors import RecordError, SgecError
from sgec_cli.records.driver import Stage, run_batch, stages_from
from sgec_cli.records.jsonl import to_record
from sgec_cli.records.parsing import Entry
from sgec_cli.records.record import Record
from sgec_cli.settings import Settings, load_settings

StageName = Literal["transcribe", "disfluency", "correct", "filter"]


class Pipeline:
    """Turns recordings and texts into corrections.

    Each model is loaded once, when it is first needed. Threads may share a pipeline: they take
    turns at each stage, and get the results that one thread would.

    `settings` is a `Settings`, a mapping nested like a settings file, or the path of such a file.
    With `filter=False` every proposed edit is kept.
    """

    def __init__(
        self,
        settings: Settings | Mapping[str, Any] | str | os.PathLike[str] | None = None,
        *,
        filter: bool = True,
    ) -> None:
        if isinstance(settings, str | os.PathLike):
            settings = load_settings(Path(settings))
        elif not isinstance(settings, Settings):
            settings = Settings().changed(dict(settings or {}))
        self.settings = settings
        self._names = [name for name in STAGES if filter or name != "filter"]
        self._stages: dict[str, Stage] = {}
        self._loading = threading.Lock()

    def load(self, *stages: StageName) -> Self:
        """Load the models now, those of `stages` or else all, so that no request waits for them."""
        self._loaded(stages or self._names)
        return self

    def audio(
        self,
        source: str | os.PathLike[str] | bytes,
        *,
        start: float | None = None,
        end: float | None = None,
        **fields: Any,
    ) -> Record:
        """Correct a recording: a path, or the content of an audio or video file.

        `start` and `end` are seconds from the file's start. `fields`, such as `id` and `context`,
        go into the record. Raises `RecordError` if the recording cannot be used.
        """
        if not isinstance(source, bytes | bytearray | memoryview):
            return self._one(fields | {"audio": source, "start": start, "end": end})
        # Decoders seek, and some reopen their input. Only this user can read the folder.
        with tempfile.TemporaryDirectory(prefix="sgec-") as folder:
            file = Path(folder, "audio")
            file.write_bytes(source)
            record = self.audio(file, start=start, end=end, **{"id": "1", **fields})
        del record["audio"]
        return record

    def transcript(self, words: str, **fields: Any) -> Record:
        """Correct what somebody said, fillers and all. Spelling and punctuation are left alone."""
        return self._one(fields | {"transcript": words}, "disfluency")

    def text(self, text: str, **fields: Any) -> Record:
        """Correct what somebody typed."""
        return self._one(fields | {"text": text}, "correct")

    def records(
        self, records: Iterable[Mapping[str, Any]], stages: Sequence[StageName] | None = None
    ) -> Iterator[Record]:
        """Process any number of records in batches, lazily and in order.

        Unless `stages` are named, a record starts at `transcribe` if it has `audio`, else at
        `disfluency` if it has `transcript`, else at `correct`. One that fails gets an `error`
        field. Another thread reads `records`, a little ahead.
        """
        prepared = (_record(fields, number) for number, fields in enumerate(records, 1))
        for names, group in groupby(prepared, lambda r: stages or self._from(_first_stage(r))):
            yield from chain(self._loaded(names), group)

    def _one(self, fields: Mapping[str, Any], first: str = "transcribe") -> Record:
        record = _record(fields, 1)
        for stage in self._loaded(self._from(first)):
            [record] = run_batch(stage, [record])
        if error := record.get("error"):
            raise RecordError(error["code"], error["message"])
        return record

    def _from(self, first: str) -> list[str]:
        return [name for name in stages_from(first) if name in self._names]

    def _loaded(self, names: Sequence[str]) -> list[Stage]:
        for name in names:
            if name not in STAGES:
                raise SgecError(f"there is no stage {name!r}; choose from {', '.join(STAGES)}")
            if name not in self._stages:
                with self._loading:
                    if name not in self._stages:
                        self._stages[name] = _Shared(load_stage(name, self.settings))
        return [self._stages[name] for name in names]


class _Shared:
    """A stage that works for one thread at a time, and is free while a result is being used."""

    def __init__(self, stage: Stage) -> None:
        self.name = stage.name
        self.batch_size = stage.batch_size
        self._stage = stage
        self._turn = threading.Lock()

    def describe(self) -> dict[str, Any]:
        return self._stage.describe()

    def process(self, records: list[Record]) -> Iterator[Record | RecordError]:
        with self._turn:
            results = iter(self._stage.process(records))
        while True:
            with self._turn:
                result = next(results, None)
            if result is None:
                return
            yield result


def _record(fields: Mapping[str, Any], number: int) -> Record:
    if not isinstance(fields, Mapping):
        raise TypeError(f"a record is a mapping, such as {{'audio': 'a.wav'}}, not {fields!r:.60}")
    copy = dict(fields)
    if isinstance(copy.get("audio"), os.PathLike):
        copy["audio"] = os.fspath(copy["audio"])
    return to_record(Entry(number, copy), Path.cwd())


def _first_stage(record: Record) -> str:
    if "audio" in record:
        return "transcribe"
    return "disfluency" if "transcript" in record else "correct"
