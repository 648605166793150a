"""Compare recognisers on word errors, learner errors preserved, and speed.

python benchmarks/recognisers.py DATA [MODEL ...]
"""

import json
import resource
import subprocess
import sys
from pathlib import Path

import click

SGEC = str(Path(sys.executable).with_name("sgec"))
MODELS = (
    "nvidia/parakeet-tdt-0.6b-v3",
    "nvidia/parakeet-ctc-0.6b",
    "openai/whisper-small",
    "openai/whisper-tiny",
    "facebook/wav2vec2-base-960h",
)


def sgec(*arguments, records=()):
    """The command's JSON lines, and the CPU seconds that it took."""
    lines = "".join(json.dumps(record) + "\n" for record in records)
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    output = subprocess.check_output([SGEC, *arguments], input=lines, text=True)
    return output, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def sample(folder, size):
    """Evenly spaced clips, with their references inline."""
    clips = [json.loads(line) for line in (folder / "manifest.jsonl").read_text().splitlines()]
    return [
        {"id": clip["id"], "audio": str((folder / clip["audio"]).absolute()), "ref": clip}
        for clip in clips[:: max(1, len(clips) // size)][:size]
    ]


def transcribe(model, clips):
    arguments = ["--manifest", "-", "--model", model, "--threads", "1"]
    output, cpu = sgec("transcribe", *arguments, records=clips)
    return [json.loads(line) for line in output.splitlines()], cpu


def score(metric, records):
    return json.loads(sgec("score", "--json", "--metric", metric, records=records)[0])[metric]


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("models", nargs=-1)
@click.option("--clips", default=50, show_default=True, help="Clips from each of the two sets.")
def main(data, models, clips):
    real = sample(data / "speech" / "learners-read", clips)
    synthetic = sample(data / "speech" / "learners-synthetic", clips)
    seconds = sum(clip["ref"]["duration"] for clip in real + synthetic)
    print(f"{len(real)} real and {len(synthetic)} synthetic clips, {seconds / 60:.1f} minutes\n")
    print("| model | WER, real | WER, synthetic | errors kept | silently fixed | speed |")
    print("| --- | --- | --- | --- | --- | --- |")
    for model in models or MODELS:
        sgec("models", "fetch", "transcribe", "--model", model)
        heard, cpu = transcribe(model, real + synthetic)
        heard_real, heard_synthetic = heard[: len(real)], heard[len(real) :]
        preserved = score("preserved", heard_synthetic)
        figures = [
            score("wer", heard_real)["score"],
            score("wer", heard_synthetic)["score"],
            preserved["score"],
            preserved["corrected"],
            seconds / cpu,
        ]
        print(
            f"| {model} | " + " | ".join(f"{figure:.1f}" for figure in figures) + " |", flush=True
        )
    print(f"\nErrors are counted over {preserved['counts']['words']} words.")


if __name__ == "__main__":
    main()
