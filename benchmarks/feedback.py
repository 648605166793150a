"""How far feedback from audio can be trusted, with the default settings.

python benchmarks/feedback.py DATA WORK [PART ...]

PARTS are trust, real, joined, paper and acoustic; without any, the first four. Every stage's
output is kept in WORK, and reused as far as --reuse says.
"""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

import click
from long_recordings import join

from sgec_cli.feedback.sites import unfiltered
from sgec_cli.metrics.calibration import calibration_error, reliability
from sgec_cli.metrics.feedback import edit_hits
from sgec_cli.metrics.scoring import score
from sgec_cli.records.jsonl import encode_record, read_strict
from sgec_cli.records.normalise import speech_normalise

SGEC = str(Path(sys.executable).with_name("sgec"))
STAGES = ("transcribe", "disfluency", "correct", "filter")


class Runs:
    """Runs the installed command, stage by stage."""

    def __init__(self, data, work, reuse):
        self.work = work
        self.synthetic, self.real = (
            list(read_strict(data / "speech" / name / "manifest.jsonl"))
            for name in ("learners-synthetic", "learners-read")
        )
        self._reused = STAGES[: STAGES.index(reuse) + 1] if reuse else ()
        self._done = set()

    def has(self, name, stage):
        path = self.work / f"{name}.{stage}.jsonl"
        return path in self._done or (stage in self._reused and path.exists())

    def cascade(self, name, records, first="transcribe", options=()):
        """The records after `filter`, which gets `options`."""
        lines = b"".join(map(encode_record, records))
        for stage in STAGES[STAGES.index(first) : -1]:
            path = self.work / f"{name}.{stage}.jsonl"
            if not self.has(name, stage):
                source = ["--manifest", "-"] if stage == "transcribe" else []
                path.write_bytes(subprocess.check_output([SGEC, stage, *source], input=lines))
                self._done.add(path)
            lines = path.read_bytes()
        lines = subprocess.check_output([SGEC, "filter", *options], input=lines)
        return [json.loads(line) for line in lines.splitlines()]


def table(headings, rows):
    for row in [headings, ["---"] * len(headings), *rows]:
        print("|", " | ".join(f"{c:.1f}" if isinstance(c, float) else str(c) for c in row), "|")
    print(flush=True)


def feedback(records, references, **options):
    return score(records, references, ["feedback"], **options)["feedback"]


def rates(figures):
    return [figures["precision"], figures["recall"], figures["score"]]


def outcomes(records, references):
    """Each edit's confidence, and whether it is right."""
    return [
        (edit["confidence"], hit)
        for record, judged in zip(records, edit_hits(records, references), strict=True)
        for edit, hit in zip(record["edits"], judged.hits, strict=True)
    ]


def trust(runs):
    """Scores and calibration on synthetic speech."""
    references = runs.synthetic
    rows = []
    for name, first in [("synthetic", "transcribe"), ("manual", "disfluency")]:
        shown = runs.cascade(name, references, first)
        for label, records in [("correct", list(map(unfiltered, shown))), ("filter", shown)]:
            found = score(records, references, ["feedback", "ser", "ter"])
            figures = [*rates(found["feedback"]), found["ser"]["score"], found["ter"]["score"]]
            rows.append(
                ["audio" if first == "transcribe" else "manual transcript", label, *figures]
            )
    table(["from", "after", "P", "R", "F0.5", "SER", "TER"], rows)

    everything = ["--min-confidence", "0", "--min-heard", "0", "--keep-other"]
    every = runs.cascade("synthetic", references, options=everything)
    sets = {
        "every proposed edit": outcomes(every, references),
        "the edits shown": outcomes(runs.cascade("synthetic", references), references),
        "the corrector's own confidence": outcomes(list(map(unfiltered, every)), references),
    }
    table(
        ["calibration of", "edits", "expected error"],
        [[name, len(found), f"{calibration_error(found):.3f}"] for name, found in sets.items()],
    )
    table(
        ["confidence", "right", "edits"],
        [
            [f"{each.confidence:.2f}", f"{each.right:.2f}", each.size]
            for each in reliability(sets["every proposed edit"])
        ],
    )
    rows = []
    for least in ("0.4", "0.5", "0.6", "0.7", "0.8"):
        records = runs.cascade("synthetic", references, options=["--min-confidence", least])
        rows.append([least, sum(len(r["edits"]) for r in records)])
        rows[-1] += rates(feedback(records, references))
    table(["--min-confidence", "edits", "P", "R", "F0.5"], rows)


def real(runs):
    """Real learners read prompts aloud: what does the audio get that the prompt does not?"""
    heard = runs.cascade("real", runs.real)
    typed = runs.cascade("prompts", runs.real, "disfluency")

    def changes(record):
        return Counter((edit["original"], edit["correction"]) for edit in record["edits"])

    rows = []
    for label, view in [("correct", unfiltered), ("filter", dict)]:
        pairs = [(view(a), view(t)) for a, t in zip(heard, typed, strict=True)]
        blamed = sum(bool(changes(audio) - changes(text)) for audio, text in pairs)
        exact = [(a, t) for a, t in pairs if a["transcript"] == speech_normalise(t["transcript"])]
        kept = sum((changes(audio) & changes(text)).total() for audio, text in exact)
        wanted = sum(changes(text).total() for _, text in exact)
        share = f"{blamed} of {len(pairs)} ({blamed / len(pairs):.1%})"
        rows.append([label, share, f"{kept} of {wanted}, in {len(exact)} clips"])
    headings = ["clips with a correction that the prompt does not get", "prompt's edits also shown"]
    table(["after", *headings], rows)


def joined(runs):
    """The synthetic clips as 3-minute recordings."""
    recordings = [
        record
        | {
            field: " ".join(clip[field] for clip in runs.synthetic[clips])
            for field in ("transcript", "fluent", "corrected")
        }
        for record, clips in join(runs.synthetic, runs.work)
    ]
    rows = []
    for name, references in [("synthetic", runs.synthetic), ("joined", recordings)]:
        figures = feedback(runs.cascade(name, references), references)
        rows.append([len(references), *rates(figures), figures["unfiltered"]["score"]])
    table(["recordings", "P", "R", "F0.5", "F0.5 unfiltered"], rows)


def paper(runs):
    """The paper's tables 8 to 10, at this project's default cut-offs."""
    references = runs.synthetic
    filtered = {
        method: runs.cascade("synthetic", references, options=["--method", method])
        for method in ("sentence", "edit", "calibrated")
    }
    proposed = list(map(unfiltered, filtered["edit"]))
    rows = []
    for label, options in [("aligned", {}), ("--paper", {"paper": True})]:
        found = feedback(proposed, references, **options)
        scores = [found[side]["score"] for side in ("with_other", "without_other")]
        rows.append([label, *scores, *found["other_share"].values()])
    table(["matching", "F0.5 with OTHER", "without", "% OTHER, reference", "% OTHER, output"], rows)

    found = {
        m: feedback(records, references, exclude_other=True) for m, records in filtered.items()
    }
    before = found["edit"]["unfiltered"]
    rows = [[method, *rates(figures), figures["removed"]] for method, figures in found.items()]
    table(["filter", "P", "R", "F0.5", "% removed"], [["none", *rates(before), 0.0], *rows])

    def frequency(name):
        return before["by_type"][name]["counts"]["tp"] + before["by_type"][name]["counts"]["fn"]

    sides = [before, found["sentence"], found["calibrated"]]
    rows = [
        [name, *(" / ".join(f"{x:.1f}" for x in rates(side["by_type"][name])) for side in sides)]
        for name in sorted(before["by_type"], key=frequency, reverse=True)[:10]
    ]
    table(["P / R / F0.5", "no filter", "sentence", "calibrated"], rows)


def acoustic(runs):
    """Which sign best tells an edit that the recogniser caused from one that the prompt gets?"""
    from sklearn.metrics import roc_auc_score

    from sgec_cli.asr.audio import read_audio
    from sgec_cli.asr.parakeet.engine import ParakeetRecogniser
    from sgec_cli.feedback.acoustics import acoustic_margin
    from sgec_cli.feedback.confidence import load_model
    from sgec_cli.feedback.sites import edit_sites
    from sgec_cli.records.text import apply_edits
    from sgec_cli.settings import Settings

    recogniser, model = ParakeetRecogniser(Settings()), load_model(None)
    names = ["alternatives", "scoring both against the audio", "sentence confidence", "`heard`"]
    columns = []
    for audio, text, clips in [
        ("real", "prompts", runs.real),
        ("synthetic", "manual", runs.synthetic[::3]),
    ]:
        whole = runs.real if audio == "real" else runs.synthetic
        heard = {r["id"]: unfiltered(r) for r in runs.cascade(audio, whole)}
        typed = {r["id"]: unfiltered(r) for r in runs.cascade(text, whole, "disfluency")}
        caused, signs = [], []
        for clip in clips:
            record = heard[clip["id"]]
            sites = edit_sites(record)
            if not sites or clip["duration"] > 20:
                continue
            # The audio holds the disfluencies too, so each edit is made in the whole transcript.
            kept = [i for i, tag in enumerate(record["tags"] + "O") if tag == "O"]
            texts = [record["transcript"]]
            for edit in record["edits"]:
                start = kept[edit["start"]]
                end = kept[edit["end"] - 1] + 1 if edit["original"] else start
                texts.append(apply_edits(texts[0], [edit | {"start": start, "end": end}]))
            own, *others = recogniser.score_texts(read_audio(clip["audio"]), texts)
            made = {(e["original"], e["correction"]) for e in typed[clip["id"]]["edits"]}
            for site, other in zip(sites, others, strict=True):
                caused.append((site.edit["original"], site.edit["correction"]) not in made)
                lowest = site.sentence_confidences()["transcribe"]
                signs.append(
                    [acoustic_margin(site), other - own, -lowest, -model.judge(site).heard]
                )
        areas = [f"{roc_auc_score(caused, sign):.2f}" for sign in zip(*signs, strict=True)]
        columns.append([f"{audio}: {sum(caused)} of {len(caused)} edits", *areas])
    headings, *rows = zip(["area under the ROC curve", *names], *columns, strict=True)
    table(headings, rows)


PARTS = {part.__name__: part for part in (trust, real, joined, paper, acoustic)}


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("work", type=click.Path(file_okay=False, path_type=Path))
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--reuse", type=click.Choice(STAGES[:-1]), help="The last stage not to run again.")
def main(data, work, parts, reuse):
    work.mkdir(parents=True, exist_ok=True)
    runs = Runs(data, work.absolute(), reuse)
    for name in parts or list(PARTS)[:-1]:
        print(PARTS[name].__doc__, end="\n\n")
        PARTS[name](runs)


if __name__ == "__main__":
    main()
