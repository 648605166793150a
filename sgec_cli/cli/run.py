import click

from sgec_cli.cascade import STAGES
from sgec_cli.cli.settings_options import settings_options
from sgec_cli.cli.stream_options import BatchOptions, audio_stage_options
from sgec_cli.cli.streams import audio_source, run_stages
from sgec_cli.records.jsonl import InputFormat
from sgec_cli.settings import Settings


@click.command("run")
@click.option("--no-filter", is_flag=True, help="Stop after `correct`, keeping every edit.")
@audio_stage_options
@settings_options(*STAGES)
def command(
    audio: tuple[str, ...],
    manifest: str | None,
    input_format: InputFormat,
    no_filter: bool,
    batch: BatchOptions,
    settings: Settings,
) -> None:
    """Run transcribe, disfluency, correct and filter in one process.

    AUDIO is any number of audio or video files, and folders of them. The records are those of the
    four commands in a pipe. With `--manifest -` the models stay loaded, and each line of standard
    input is answered at once.

    \b
      sgec run answers/ --html feedback.html
      sgec run --manifest clips.jsonl -o results.jsonl --resume
      echo '{"id": "1", "audio": "a.wav"}' | sgec run --manifest -
    """
    names = [name for name in STAGES if name != "filter" or not no_filter]
    run_stages(names, settings, audio_source(audio, manifest, input_format), batch)
