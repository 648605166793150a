import click

from sgec_cli.cli.settings_options import settings_options
from sgec_cli.cli.stream_options import BatchOptions, text_stage_options
from sgec_cli.cli.streams import run_stages, text_source
from sgec_cli.records.jsonl import InputFormat
from sgec_cli.settings import Settings


@click.command("correct")
@text_stage_options
@settings_options("correct")
def command(file: str, input_format: InputFormat, batch: BatchOptions, settings: Settings) -> None:
    """Propose corrections, each with a type, a confidence and an explanation.

    Reads records with `fluent` (else `transcript`, else `text`), or lines of text, from FILE or
    standard input. Adds `corrected` and `edits`.

    \b
      echo "She have two cat." | sgec correct
      sgec correct essays.txt -o corrected.jsonl
    """
    run_stages(["correct"], settings, text_source(file, input_format), batch)
