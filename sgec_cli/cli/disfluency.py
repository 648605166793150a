import click

from sgec_cli.cli.settings_options import settings_options
from sgec_cli.cli.stream_options import BatchOptions, text_stage_options
from sgec_cli.cli.streams import run_stages, text_source
from sgec_cli.records.jsonl import InputFormat
from sgec_cli.settings import Settings


@click.command("disfluency")
@text_stage_options
@settings_options("disfluency")
def command(file: str, input_format: InputFormat, batch: BatchOptions, settings: Settings) -> None:
    """Remove fillers, repeats and false starts, and find sentence ends.

    Reads records with `transcript` (else `text`), or lines of text, from FILE or standard input.
    Adds `tags`, `tag_confidence`, `fluent` and `sentences`.

    \b
      sgec transcribe a.wav | sgec disfluency
      echo "um i i went to the the shop" | sgec disfluency
    """
    run_stages(["disfluency"], settings, text_source(file, input_format), batch)
