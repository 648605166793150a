"""Reading records, running stages over them and writing them, for every stage command."""

import os
import stat
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import click

from sgec_cli.cascade import Cascade
from sgec_cli.cli.progress import Summary, with_progress
from sgec_cli.cli.stream_options import BatchOptions
from sgec_cli.errors import SgecError
from sgec_cli.jobs import Workers
from sgec_cli.records.jsonl import InputFormat, folder_of, open_input, read_records
from sgec_cli.records.output import ResumedOutput, open_output
from sgec_cli.records.record import Record
from sgec_cli.records.recordings import recording_records
from sgec_cli.settings import Settings


@dataclass
class Source:
    """A command's input."""

    records: Iterable[Record]
    files: Sequence[str | int]
    """The paths or descriptors that are read, and so must not be written."""
    count: Callable[[], int | None]
    """The number of records, if it can be known. To be called before reading them."""


def text_source(file: str, input_format: InputFormat) -> Source:
    if file == "-" and sys.stdin and sys.stdin.isatty():
        command = click.get_current_context().command_path
        raise click.UsageError(
            "expected records (JSON Lines) or lines of text, in a FILE or on standard input:\n"
            f'  echo "She have two cat." | {command}'
        )
    return _stream_source(file, input_format, folder_of(file), manifest=False)


def audio_source(audio: Sequence[str], manifest: str | None, input_format: InputFormat) -> Source:
    if bool(audio) == (manifest is not None):
        raise click.UsageError(
            "expected either audio files and folders, or --manifest FILE (- for standard input)"
        )
    if manifest is not None:
        folder = folder_of(manifest) or Path.cwd()
        return _stream_source(manifest, input_format, folder, manifest=True)
    for path in audio:
        if path == "-" or path.endswith((".jsonl", ".json")):
            raise click.UsageError(f"to read a list of recordings, write --manifest {path}")
    records = recording_records(audio)
    return Source(records, [record["audio"] for record in records], lambda: len(records))


def run_stages(
    names: Sequence[str],
    settings: Settings,
    source: Source,
    batch: BatchOptions,
    report: Callable[[list[Record]], None] | None = None,
) -> None:
    """Run a stage command to its exit. `report` gets all the records at the end."""
    label = click.get_current_context().command_path
    refuse_to_overwrite(source, batch.output or 1)
    output = open_output(batch.output, names[0], resume=batch.resume, overwrite=batch.overwrite)
    resumed = output if isinstance(output, ResumedOutput) else None
    on_screen = output.file.isatty() and not report
    # Of the commands of a pipe only the first can count its input, so only one bar is drawn.
    total = source.count() if sys.stderr.isatty() and not on_screen else None
    first, step = batch.shard[0] - 1, batch.shard[1]
    records: Iterable[Record] = islice(source.records, first, None, step)

    size = batch.batch_size or 0
    runner = (
        Workers(names, settings, size, batch.jobs)
        if batch.jobs > 1
        else Cascade(names, settings, size)
    )
    if resumed:
        resumed.check_settings(runner.describe())
        records = resumed.unfinished(records)
    results = runner.run(records)

    def remaining() -> int:
        return len(range(first, total or 0, step)) - (resumed.kept if resumed else 0)

    summary = Summary(label, names)
    reported: list[Record] = []
    wanted = not (report and output.file.isatty())
    with closing(with_progress(results, label, remaining if total else None)) as results:
        for record in results:
            summary.add(record)
            if report and not resumed:
                reported.append(record)
            try:
                if wanted:
                    output.write(record)
            except BrokenPipeError:
                if not report:
                    raise
                wanted = False
    output.finish()
    summary.show(resumed.kept if resumed else 0)
    if report and resumed:
        with resumed.path.open("rb") as written:
            reported = list(read_records(written, "jsonl"))
    if report:
        report(reported)
    raise click.exceptions.Exit(1 if summary.failed else 0)


def refuse_to_overwrite(source: Source, target: Path | int) -> None:
    """Stop if a path or descriptor is a file that the command reads."""
    written = _regular_file(target)
    if written and any(_regular_file(file) == written for file in source.files):
        name = "standard output" if isinstance(target, int) else target
        raise SgecError(f"{name} is also the input: write to another file")


def _regular_file(file: str | Path | int) -> tuple[int, int] | None:
    with suppress(OSError, ValueError):
        status = os.stat(file)  # noqa: PTH116 (descriptors too)
        if stat.S_ISREG(status.st_mode):
            return status.st_dev, status.st_ino
    return None


def _stream_source(
    file: str, input_format: InputFormat, folder: Path | None, manifest: bool
) -> Source:
    # Never closed: a thread may be waiting on it when the command ends.
    stream = open_input(file).__enter__()

    def read() -> Iterable[Record]:
        return read_records(stream, input_format, folder, manifest=manifest)

    def count() -> int | None:
        if not _regular_file(stream.fileno()):
            return None
        position = stream.tell()
        total = sum(1 for _ in read())
        stream.seek(position)
        return total

    return Source(read(), [stream.fileno()], count)
