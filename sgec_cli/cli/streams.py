"""Reading records, running stages over them and writing them, for every stage command."""

import sys
from collections.abc import Iterable, Sequence

import click

from sgec_cli.records.record import Record
from sgec_cli.settings import Settings


def run_stages(names: Sequence[str], settings: Settings, records: Iterable[Record]) -> None:
    from sgec_cli.cascade import chain, load_stage
    from sgec_cli.records.jsonl import encode_record

    failed = False
    for record in chain([load_stage(name, settings) for name in names], records):
        failed |= "error" in record
        sys.stdout.buffer.write(encode_record(record))
        sys.stdout.buffer.flush()
    raise click.exceptions.Exit(int(failed))
