import os
from dataclasses import replace
from pathlib import Path

import click

from sgec_cli.cascade import STAGES
from sgec_cli.cli.report import html_options, page_writer
from sgec_cli.cli.settings_options import settings_options
from sgec_cli.cli.stream_options import BatchOptions, audio_stage_options
from sgec_cli.cli.streams import audio_source, refuse_to_overwrite, run_stages
from sgec_cli.records.jsonl import InputFormat
from sgec_cli.settings import Settings


@click.command("run")
@click.option("--no-filter", is_flag=True, help="Stop after `correct`, keeping every edit.")
@html_options
@audio_stage_options
@settings_options(*STAGES)
def command(
    audio: tuple[str, ...],
    manifest: str | None,
    input_format: InputFormat,
    no_filter: bool,
    html: Path | None,
    html_dir: Path | None,
    batch: BatchOptions,
    settings: Settings,
) -> None:
    """Run transcribe, disfluency, correct and filter in one process.

    AUDIO is any number of audio or video files, and folders of them. The records are those of the
    four commands in a pipe. With `--manifest -` the models stay loaded, and each line of standard
    input is answered at once. When pages are written, records are not printed on a terminal,
    and --overwrite also replaces an --html file that sgec did not write.

    \b
      sgec run answers/ --html feedback.html
      sgec run --manifest clips.jsonl -o results.jsonl --resume
      echo '{"id": "1", "audio": "a.wav"}' | sgec run --manifest -
    """
    names = [name for name in STAGES if name != "filter" or not no_filter]
    source = audio_source(audio, manifest, input_format)
    if html:
        refuse_to_overwrite(source, html)
        if batch.output and batch.output.resolve() == html.resolve():
            raise click.UsageError("-o and --html name the same file")
        if not batch.output and str(html) in ("-", "/dev/stdout"):
            batch = replace(batch, output=Path(os.devnull))
    run_stages(names, settings, source, batch, page_writer(html, html_dir, batch.overwrite))
