"""Recognition of clips joined into 3-minute recordings, against the same clips one by one.

python benchmarks/long_recordings.py DATA/speech/learners-read/manifest.jsonl --every 2
"""

import dataclasses
import tempfile
import time
from pathlib import Path

import click
import jiwer
import numpy as np

from sgec_cli.asr.audio import read_audio
from sgec_cli.asr.engine import SAMPLE_RATE
from sgec_cli.asr.stage import TranscribeStage
from sgec_cli.records.driver import drive
from sgec_cli.records.jsonl import read_strict
from sgec_cli.records.normalise import speech_normalise
from sgec_cli.settings import Settings
from sgec_cli.training.speech import write_audio

RECORDING_SECONDS = 180


def join(clips, folder):
    """Yield each recording's record, and the range of clips in it."""
    pieces, first = [], 0
    for last, clip in enumerate(clips, 1):
        pieces.append(read_audio(clip["audio"]))
        if sum(map(len, pieces)) >= RECORDING_SECONDS * SAMPLE_RATE or last == len(clips):
            path = folder / f"{first}.wav"
            write_audio(path, np.concatenate(pieces))
            yield {"id": path.name, "audio": str(path)}, slice(first, last)
            pieces, first = [], last


def transcribe(stage, records):
    began = time.process_time()
    return [record["transcript"] for record in drive(stage, records)], time.process_time() - began


@click.command(help=__doc__)
@click.argument("manifest", type=click.Path(exists=True, path_type=Path))
@click.option("--every", default=1, help="Take every Nth clip.")
@click.option("--longest", type=float, multiple=True, help="Chunk lengths to try, in seconds.")
@click.option("--threads", default=0)
def main(manifest, every, longest, threads):
    clips = list(read_strict(manifest))[::every]
    seconds = sum(len(read_audio(clip["audio"])) for clip in clips) / SAMPLE_RATE
    stage = TranscribeStage(Settings(threads=threads))
    if max(longest, default=0) > stage.recogniser.max_seconds:
        raise click.UsageError(f"the recogniser takes {stage.recogniser.max_seconds:g} s at most")
    print(f"{len(clips)} clips, {seconds / 60:.1f} minutes")
    print("input                    WER  deleted  inserted  audio s per CPU s")
    with tempfile.TemporaryDirectory() as folder:
        recordings, ranges = zip(*join(clips, Path(folder)), strict=True)
        said = [speech_normalise(" ".join(c["transcript"] for c in clips[r])) for r in ranges]

        def report(label, heard, cpu):
            counts = jiwer.process_words(said, heard)
            print(
                f"{label:22} {100 * counts.wer:5.1f} {counts.deletions:8} {counts.insertions:9}"
                f" {seconds / cpu:10.1f}",
                flush=True,
            )

        heard, cpu = transcribe(stage, clips)
        report("separate clips", [" ".join(heard[r]) for r in ranges], cpu)
        for length in longest or [stage.chunking.longest]:
            stage.chunking = dataclasses.replace(stage.chunking, longest=length)
            report(f"joined, chunks <= {length:g} s", *transcribe(stage, recordings))


if __name__ == "__main__":
    main()
