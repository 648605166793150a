import click

from sgec_cli.cli.settings_options import settings_options
from sgec_cli.cli.stream_options import BatchOptions, audio_stage_options
from sgec_cli.cli.streams import audio_source, run_stages
from sgec_cli.records.jsonl import InputFormat
from sgec_cli.settings import Settings


@click.command("transcribe")
@audio_stage_options
@settings_options("transcribe")
def command(
    audio: tuple[str, ...],
    manifest: str | None,
    input_format: InputFormat,
    batch: BatchOptions,
    settings: Settings,
) -> None:
    """Write down what was said, word for word, with times and confidences.

    AUDIO is any number of audio or video files, and folders of them. Adds `transcript` and
    `words`, keeping fillers, repeats and mistakes.

    \b
      sgec transcribe a.wav
      sgec transcribe answers/ -o words.jsonl --resume
      sgec transcribe --manifest clips.jsonl
    """
    run_stages(["transcribe"], settings, audio_source(audio, manifest, input_format), batch)
