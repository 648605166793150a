"""What the commands that train neural models share."""

import functools
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from sgec_cli.errors import SgecError
from sgec_cli.records.record import Record
from sgec_cli.training.options import TrainingOptions

Command = Callable[..., None]
RECORDS = click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)

device_option = click.option(
    "--device",
    type=click.Choice(["auto", "cpu", "cuda"]),
    default="auto",
    show_default=True,
    help="auto takes a GPU where there is one.",
)


def read_all(paths: Iterable[Path]) -> Iterator[Record]:
    """The records of every file, but for those that a stage failed on."""
    from sgec_cli.records.jsonl import read_strict

    for path in paths:
        yield from (
            record for record in read_strict(path, references=True) if "error" not in record
        )


def write_all(records: Iterable[Record]) -> None:
    from sgec_cli.records.jsonl import encode_record

    sys.stdout.buffer.writelines(map(encode_record, records))


def training_options(base: str, rank: int, learning_rate: float) -> Callable[[Command], Command]:
    """Add the shared options, with these defaults, and pass them on as `options`."""
    positive = click.FloatRange(0, min_open=True)
    described: list[tuple[str, Any, Any, str]] = [
        ("--base", str, base, "A hub name or folder; one that `train` wrote is trained further."),
        ("--rank", click.IntRange(0), rank, "The rank of a new adapter; 0 trains every weight."),
        ("--epochs", positive, 3.0, "Passes over the data."),
        ("--learning-rate", positive, learning_rate, "The peak rate, after the warm-up."),
        ("--batch-tokens", click.IntRange(1), 2048, "Tokens in a batch, padding included."),
        ("--dropout", click.FloatRange(0, 0.9), 0.1, "The dropout rate."),
        ("--average", click.IntRange(1), 5, "How many of the best checkpoints to average."),
        ("--seed", int, 0, "Seeds the data's order and the new weights."),
    ]

    def decorate(function: Command) -> Command:
        @functools.wraps(function)
        def wrapper(**arguments: Any) -> None:
            from sgec_cli.training.loop import CHECKPOINT_FILE

            shared = {field.name: arguments.pop(field.name) for field in fields(TrainingOptions)}
            options = TrainingOptions(**shared)
            checkpoint = options.output / CHECKPOINT_FILE
            options.output.mkdir(parents=True, exist_ok=True)
            kept = (path for path in options.output.iterdir() if path.stem != checkpoint.stem)
            if not checkpoint.exists() and any(kept):
                raise SgecError(f"{options.output} is not empty; choose another --output")
            function(options=options, **arguments)
            checkpoint.unlink(missing_ok=True)
            click.echo(f"Wrote {options.output}; give it to --model.", err=True)

        decorated: Command = device_option(wrapper)
        for flag, kind, default, text in reversed(described):
            option = click.option(flag, type=kind, default=default, show_default=True, help=text)
            decorated = option(decorated)
        decorated = click.option(
            "--dev",
            type=RECORDS,
            multiple=True,
            help="Held-out records that rank the checkpoints; without them, the last ones count.",
        )(decorated)
        return click.option(
            "-o",
            "--output",
            type=click.Path(file_okay=False, path_type=Path),
            required=True,
            help="The model folder to write. After an interruption, the same command resumes.",
        )(decorated)

    return decorate
