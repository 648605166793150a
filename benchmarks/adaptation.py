"""Score the models of recipes/adapt.sh from audio: the paper's tables 5, 6 and 7.

python benchmarks/adaptation.py DATA WORK

Every output is kept in WORK/results and used again; remove that folder to start afresh.
"""

import subprocess
import sys
from pathlib import Path

import click

from sgec_cli.metrics.scoring import score
from sgec_cli.records.jsonl import read_strict

SGEC = str(Path(sys.executable).with_name("sgec"))
# Per row: its name, its tagger and its corrector. None is the shipped one.
TUNED = [
    ("shipped", None, None),
    ("tuned tagger", "tagger", None),
    ("tuned corrector", None, "corrector"),
    ("tuned corrector, `--paper`", None, "paper-corrector"),
]
DISTILLED = [
    (f"student from {label}, KL weight {weight}", None, f"student-{start}-{weight}")
    for start, label in (("shipped", "shipped"), ("paper-corrector", "teacher"))
    for weight in ("0.5", "1")
]


def output(path, *arguments):
    """The file of a command's records, made once."""
    if not path.exists():
        partial = path.with_suffix(".partial")
        subprocess.run([SGEC, *map(str, arguments), "-o", partial, "--overwrite"], check=True)
        partial.replace(path)
    return path


def staged(stage, source, work, model):
    path = work / "results" / f"{source.stem}.{model or stage}.jsonl"
    return output(path, stage, source, *(["--model", work / model] if model else []))


def edits_at_mishearings(records, references):
    """How many edits have a word, or a neighbour, that the learner did not say there."""
    count = 0
    for record, reference in zip(records, references, strict=True):
        words = record["fluent"].split()
        for edit in record["edits"]:
            around = " ".join(words[max(edit["start"] - 1, 0) : edit["end"] + 1])
            count += f" {around} " not in f" {reference['fluent']} "
    return count


def compared(result, paired):
    """The score, with the paired test's p against the shipped models."""
    return f"{result['score']:.2f}" + (f" ({result['against']['p']:.2f})" if paired else "")


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_head(*cells):
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("work", type=click.Path(exists=True, path_type=Path))
def main(data, work):
    manifest = data / "speech" / "learners-synthetic" / "manifest.jsonl"
    references = list(read_strict(manifest, references=True))
    (work / "results").mkdir(exist_ok=True)
    heard = output(work / "results" / "heard.jsonl", "transcribe", "--manifest", manifest)
    for name, records, manual in (
        ("training", work / "heard.jsonl", read_strict(work / "speech" / "manifest.jsonl")),
        ("scoring", heard, references),
    ):
        manual = list(manual)
        wer = score(read_strict(records), manual, ["wer"])["wer"]["score"]
        minutes = sum(record["duration"] for record in manual) / 60
        print(f"{name}: {len(manual)} recordings, {minutes:.0f} minutes, WER {wer:.1f}")

    def corrected(source, tagger, corrector):
        fluent = staged("disfluency", source, work, tagger)
        return list(read_strict(staged("correct", fluent, work, corrector)))

    metrics = ["wer-fluent", "ser", "ter", "feedback"]
    shipped = corrected(heard, None, None)
    print_head(
        "from audio", "fluent WER", "SER", "TER", "F0.5", "P", "R", "edits", "at mishearings"
    )
    for name, *models in TUNED + DISTILLED:
        records = corrected(heard, *models)
        results = score(records, references, metrics, against=shipped)
        print_row(
            name,
            compared(results["wer-fluent"], paired=models[0]),
            *(compared(results[metric], paired=any(models)) for metric in metrics[1:]),
            *(f"{results['feedback'][figure]:.1f}" for figure in ("precision", "recall")),
            sum(len(record["edits"]) for record in records),
            edits_at_mishearings(records, references),
        )

    shipped = corrected(manifest, None, None)
    print_head("from manual transcripts", "fluent WER", "F0.5")
    for name, *models in TUNED:
        records = corrected(manifest, *models)
        results = score(records, references, ["wer-fluent", "feedback"], against=shipped)
        fluent = compared(results["wer-fluent"], paired=models[0])
        print_row(name, fluent, compared(results["feedback"], paired=any(models)))


if __name__ == "__main__":
    main()
