import click

from sgec_cli.cli.settings_options import settings_options
from sgec_cli.cli.stream_options import BatchOptions, text_stage_options
from sgec_cli.cli.streams import run_stages, text_source
from sgec_cli.records.jsonl import InputFormat
from sgec_cli.settings import Settings


@click.command("filter")
@text_stage_options
@settings_options("filter")
def command(file: str, input_format: InputFormat, batch: BatchOptions, settings: Settings) -> None:
    """Keep the corrections that a learner can trust.

    Reads the records of `sgec correct` from FILE or standard input. Moves doubtful `edits` to
    `rejected`, each with its reason, and rewrites `corrected`. Filtering again starts from all
    the edits, so other settings can be tried without running the models.

    \b
      sgec correct essays.txt | sgec filter
      sgec filter results.jsonl --min-confidence 0.9
    """
    run_stages(["filter"], settings, text_source(file, input_format), batch)
