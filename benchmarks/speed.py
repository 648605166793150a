"""Speed, WER and peak memory of sgec beside its peers, as whole processes.

python benchmarks/speed.py DATA/speech/learners-read/manifest.jsonl [ROW]...

Every row runs unless some are named. docs/speed.md says what each measures.
"""

import functools
import json
import os
import subprocess
import sys
import tempfile
import time
import wave
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

import click
import jiwer
import numpy as np

from sgec_cli.asr.audio import read_audio
from sgec_cli.asr.engine import SAMPLE_RATE
from sgec_cli.asr.engines import converted
from sgec_cli.records.jsonl import read_strict
from sgec_cli.records.normalise import speech_normalise

SGEC = Path(sys.executable).with_name("sgec")
PEERS = Path(__file__).parent / "peers"
ROWS = ("recogniser", "clips", "long", "pipe", "cold", "live", "startup", "memory")


@dataclass(frozen=True)
class Audio:
    manifest: Path
    seconds: float


@dataclass
class Run:
    seconds: float
    gigabytes: float
    output: str


def run(*commands):
    """Time a pipe of commands. Its memory is the sum of their peaks."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as messages:
        began, processes, source = time.perf_counter(), [], subprocess.DEVNULL
        for command in commands:
            sink = output if command is commands[-1] else subprocess.PIPE
            processes.append(subprocess.Popen(command, stdin=source, stdout=sink, stderr=messages))
            if source != subprocess.DEVNULL:
                source.close()
            source = processes[-1].stdout
        endings = [os.wait4(process.pid, 0) for process in processes]
        seconds = time.perf_counter() - began
        output.seek(0)
        messages.seek(0)
        if any(status for _, status, _ in endings):
            raise click.ClickException(f"{commands} failed:\n{messages.read()}")
        peak = sum(usage.ru_maxrss for *_, usage in endings)
        return Run(seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e9, output.read())


def median_run(*commands):
    return sorted((run(*commands) for _ in range(5)), key=lambda each: each.seconds)[2]


def sgec(command, audio):
    return [SGEC, command, "--manifest", audio.manifest]


def four_stages(audio):
    return sgec("transcribe", audio), [SGEC, "disfluency"], [SGEC, "correct"], [SGEC, "filter"]


def peer(name, *arguments):
    return [sys.executable, PEERS / f"{name}.py", *arguments]


def show(label, audio, result):
    """Print one system's line, and return its seconds of audio per second."""
    heard = {row["id"]: row["transcript"] for row in map(json.loads, result.output.splitlines())}
    clips = list(read_strict(audio.manifest))
    texts = [speech_normalise(heard[clip["id"]]) for clip in clips]
    wer = jiwer.wer([speech_normalise(clip["ref"]["transcript"]) for clip in clips], texts)
    speed = audio.seconds / result.seconds
    print(
        f"  {label:28}{audio.seconds:8.0f} s of audio in {result.seconds:7.2f} s = {speed:5.1f}x"
        f"   WER {100 * wer:5.2f}   empty {texts.count('')}   {result.gigabytes:.2f} GB"
    )
    return speed


def verdict(label, value, target):
    print(f"  -> {label}: {value:.3f} (target: {target})")


class Benchmark:
    """One method for each of ROWS."""

    def __init__(self, clips, folder, whisper_share, scale):
        self.all_clips, self.folder = clips, folder
        self.whisper_share, self.scale = whisper_share, scale
        self.whole = self.as_clips("whole", clips)
        self.ten_seconds = self.as_recording("short", clips, 10)
        self.warm_up = functools.cache(self.warm_up)
        self.cascade = functools.cache(lambda: run(sgec("run", self.whole)))

    def as_clips(self, name, clips):
        path, seconds = self.folder / f"{name}.jsonl", 0
        length = functools.cache(lambda audio: len(read_audio(audio)) / SAMPLE_RATE)
        with path.open("w") as file:
            for number, clip in enumerate(clips):
                row = {"id": str(number), "audio": clip["audio"]}
                print(json.dumps(row | {"ref": {"transcript": clip["transcript"]}}), file=file)
                seconds += length(clip["audio"])
        return Audio(path, seconds)

    def as_recording(self, name, clips, seconds):
        """Clips end to end, over and over, until they are as near that length as they can be."""
        path, said = self.folder / f"{name}.wav", []
        with wave.open(str(path), "wb") as file:
            file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
            for clip in cycle(clips):
                samples = read_audio(clip["audio"])
                if said and file.tell() + len(samples) / 2 > seconds * SAMPLE_RATE:
                    break
                file.writeframes((samples.clip(-1, 1) * 32767).astype(np.int16).tobytes())
                said.append(clip["transcript"])
            seconds = file.tell() / SAMPLE_RATE
        # Not through as_clips: what this process once held would count as its children's memory.
        row = {"id": name, "audio": str(path), "ref": {"transcript": " ".join(said)}}
        path.with_suffix(".jsonl").write_text(json.dumps(row) + "\n")
        return Audio(path.with_suffix(".jsonl"), seconds)

    def warm_up(self, system):
        """Untimed, so that no system pays for converting its model or first reading it."""
        short = self.ten_seconds
        commands = {
            "transformers": lambda: peer("plain_transformers", short.manifest),
            "whisper": lambda: self.whisper(short),
        }
        run(commands[system]() if system in commands else sgec(system, short))

    def whisper(self, audio, *options):
        model = converted("openai/whisper-small", "whisper", "sgec_cli.asr.whisper:convert")
        return peer("whisper_int8", model, audio.manifest, *options)

    def against_transformers(self, command, audio, result):
        self.warm_up("transformers")
        ours = show(f"sgec {command}", audio, result)
        plain = run(peer("plain_transformers", audio.manifest))
        return ours, ours / show("transformers, batched", audio, plain)

    def recogniser(self):
        self.warm_up("transcribe")
        audio = self.as_clips("odd", self.all_clips[::2])
        _, ratio = self.against_transformers("transcribe", audio, run(sgec("transcribe", audio)))
        verdict("int8 / transformers", ratio, "over 1, with WER at most 0.7 worse and none empty")

    def clips(self):
        self.warm_up("run")
        self.warm_up("whisper")
        ours, ratio = self.against_transformers("run", self.whole, self.cascade())
        some = self.as_clips("some", self.all_clips[:: round(1 / self.whisper_share)])
        whisper = show("faster-whisper small", some, run(self.whisper(some)))
        verdict("cascade / transformers", ratio, "1.5, toward 2")
        verdict("cascade / faster-whisper", ours / whisper, 12)

    def long(self):
        self.warm_up("run")
        self.warm_up("whisper")
        audio = self.as_recording("long", self.all_clips, 1800 * self.scale)
        ours = show("sgec run", audio, run(sgec("run", audio)))
        clips = self.all_clips[:: round(1 / self.whisper_share)]
        some = self.as_recording("part", clips, audio.seconds * self.whisper_share)
        whisper = show("faster-whisper, batched", some, run(self.whisper(some, "--batched")))
        verdict("cascade / faster-whisper", ours / whisper, 4)

    def pipe(self):
        self.warm_up("run")
        together = show("sgec run", self.whole, self.cascade())
        apart = show("four-stage pipe", self.whole, run(*four_stages(self.whole)))
        verdict("pipe's time / run's time", together / apart, "1.15 or less")

    def cold(self):
        self.warm_up("run")
        audio = self.ten_seconds
        run(peer("plain_cascade", self.folder))
        show("sgec run", audio, median_run(sgec("run", audio)))
        ours = show("four-stage pipe", audio, median_run(*four_stages(audio)))
        plain = median_run(peer("plain_cascade", self.folder, audio.manifest))
        verdict("pipe / script", ours / show("transformers script", audio, plain), 4)

    def live(self):
        starts = islice(cycle(range(0, len(self.all_clips), 7)), 1 + max(5, int(60 * self.scale)))
        rotated = (self.all_clips[start:] + self.all_clips[:start] for start in starts)
        requests = [self.as_recording(f"live{n}", clips, 10) for n, clips in enumerate(rotated)]
        shares, pipes = [], {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 1}
        with subprocess.Popen([SGEC, "run", "--manifest", "-"], text=True, **pipes) as server:
            for audio in requests:
                began = time.perf_counter()
                server.stdin.write(audio.manifest.read_text())
                if "edits" not in json.loads(server.stdout.readline()):
                    raise click.ClickException(f"{audio.manifest} was not answered in full")
                shares.append((time.perf_counter() - began) / audio.seconds)
        median, tail = np.percentile(shares[1:], [50, 95])  # the first waits for the models
        verdict("wait / clip's length, median", median, "0.05 or less")
        verdict("wait / clip's length, 95th percentile", tail, "none")

    def startup(self):
        path = self.folder / "ten.jsonl"
        rows = ({"transcript": clip["transcript"]} for clip in islice(cycle(self.all_clips), 10))
        path.write_text("".join(json.dumps(row | {"ref": row}) + "\n" for row in rows))
        verdict("sgec --help, seconds", median_run([SGEC, "--help"]).seconds, "under 0.15")
        score = median_run(["cat", path], [SGEC, "score", "--metric", "wer"])
        verdict("sgec score on ten records, seconds", score.seconds, "under 0.4")

    def memory(self):
        self.warm_up("run")
        for share in (self.scale / 10, self.scale):
            count, hours = max(1, int(10_000 * share)), 3 * share
            inputs = {
                f"{hours:.2g} hours": self.as_recording("hours", self.all_clips, 3600 * hours),
                f"{count} clips": self.as_clips("many", islice(cycle(self.all_clips), count)),
            }
            for label, audio in inputs.items():
                result = run(["sh", "-c", 'exec "$@" > /dev/null', "sh", *sgec("run", audio)])
                speed = audio.seconds / result.seconds
                verdict(f"GB for {label}, at {speed:.1f}x", result.gigabytes, "2.5 or less, flat")


@click.command(help=__doc__)
@click.argument("manifest", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("rows", nargs=-1, type=click.Choice(ROWS))
@click.option("--limit", type=click.IntRange(1), help="Use only the first N clips.")
@click.option(
    "--whisper-share",
    type=click.FloatRange(0, 1, min_open=True),
    default=1.0,
    help="Give faster-whisper only this share of the audio, since it is slow.",
)
@click.option(
    "--scale",
    type=click.FloatRange(0, min_open=True),
    default=1.0,
    help="Scale the 30 minutes, the 3 hours, the 10,000 clips and the 60 live requests.",
)
def main(manifest, rows, limit, whisper_share, scale):
    sys.stdout.reconfigure(line_buffering=True)
    clips = list(islice(read_strict(manifest), limit))
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(clips, Path(folder), whisper_share, scale)
        for row in rows or ROWS:
            print(row)
            getattr(benchmark, row)()


if __name__ == "__main__":
    main()
