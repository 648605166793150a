import sys

import click

from sgec_cli.cli.settings_options import settings_options
from sgec_cli.cli.streams import run_stages
from sgec_cli.records.jsonl import read_records
from sgec_cli.settings import Settings


@click.command("correct")
@settings_options("correct")
def command(settings: Settings) -> None:
    run_stages(["correct"], settings, read_records(sys.stdin.buffer))
