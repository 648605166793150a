"""The options that every stage command shares."""

import functools
import re
from collections.abc import Callable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import click

Command = Callable[..., None]


@dataclass(frozen=True)
class BatchOptions:
    output: Path | None
    resume: bool
    overwrite: bool
    shard: tuple[int, int]
    jobs: int
    batch_size: int | None


def _shard(context: click.Context, option: click.Parameter, value: str | None) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,9})/(\d{1,9})", "1/1" if value is None else value)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise click.BadParameter("expected K/N, with K from 1 to N, such as 2/8")
    return int(match[1]), int(match[2])


def _output(context: click.Context, option: click.Parameter, value: str | None) -> Path | None:
    return None if value in (None, "-", "/dev/stdout") else Path(str(value))


_BATCH_OPTIONS = [
    click.option(
        "-o",
        "--output",
        metavar="FILE",
        callback=_output,
        help="Write the records to this file; else to standard output.",
    ),
    click.option(
        "--resume",
        is_flag=True,
        help="Continue the -o file: keep its finished records, and retry those that failed.",
    ),
    click.option("--overwrite", is_flag=True, help="Replace the -o file if it exists."),
    click.option(
        "--shard",
        metavar="K/N",
        callback=_shard,
        help="Take only records K, K+N, K+2N and so on; K runs from 1 to N.",
    ),
    click.option(
        "-j",
        "--jobs",
        type=click.IntRange(min=1),
        default=1,
        show_default=True,
        help="Processes to share the cores among. Each loads its own models.",
    ),
    click.option(
        "--batch-size",
        type=click.IntRange(min=1),
        help="The most records that a stage takes at once. Results do not depend on it.",
    ),
]


def _with_options(function: Command, options: list[Any]) -> Command:
    @functools.wraps(function)
    def wrapper(**arguments: Any) -> None:
        batch = BatchOptions(*(arguments.pop(field.name) for field in fields(BatchOptions)))
        if batch.resume and batch.overwrite:
            raise click.UsageError("choose one of --resume and --overwrite")
        function(batch=batch, **arguments)

    decorated: Command = wrapper
    for option in reversed([*options, *_BATCH_OPTIONS]):
        decorated = option(decorated)
    return decorated


def _input_format(text_means: str) -> Any:
    return click.option(
        "--input-format",
        type=click.Choice(["auto", "jsonl", "text"]),
        default="auto",
        show_default=True,
        help=f"JSON Lines, or {text_means}; auto goes by the first line.",
    )


def text_stage_options(function: Command) -> Command:
    """Pass the command `file`, `input_format` and `batch`."""
    file = click.argument("file", default="-")
    return _with_options(function, [file, _input_format("one text a line")])


def audio_stage_options(function: Command) -> Command:
    """Pass the command `audio`, `manifest`, `input_format` and `batch`."""
    manifest = click.option(
        "--manifest",
        metavar="FILE",
        help="Records with `audio`, and optionally `id`, `start` and `end`; - is standard input.",
    )
    audio = click.argument("audio", nargs=-1)
    return _with_options(function, [audio, manifest, _input_format("one audio path a line")])
