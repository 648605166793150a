import sys

import click

from sgec_cli.cli.settings_options import settings_options
from sgec_cli.cli.streams import run_stages
from sgec_cli.records.jsonl import read_records
from sgec_cli.settings import Settings


@click.command("filter")
@settings_options("filter")
def command(settings: Settings) -> None:
    run_stages(["filter"], settings, read_records(sys.stdin.buffer))
