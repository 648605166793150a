"""Check `sgec score` against known answers and other scorers, and time it.

    python benchmarks/scorers.py DATA [known] [agreement] [speed]

DATA holds scorer-checks/, hoo2011/, jfleg/ and nict-jle/. `agreement` needs sclite (Debian's
sctk). The exit status is 1 if a figure differs from the expected one; timings are only reported.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import jiwer
import sacrebleu

from sgec_cli.formats import hoo, m2
from sgec_cli.formats.files import read_file
from sgec_cli.models.spacy_model import english_folder

TOOLS = Path(sys.executable).parent
# F1 from the official scorer: detection, recognition and correction, with bonus and then without.
HOO_ANSWERS = {
    "0001": ".71 .66 .47 .48 .42 .19",
    "0019": ".59 .47 .29 .50 .38 .19",
    "0038": ".73 .66 .48 .63 .55 .36",
}
Check = tuple[str, str, str]  # what was measured, our figure, the expected one


def run(*command: object, **options: Any) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    if done.returncode:
        sys.exit(f"{command[0]} failed: {done.stderr}")
    return str(done.stdout)


def score(metric: str, output: Path, *options: object) -> Any:
    return json.loads(run(TOOLS / "sgec", "score", output, "--json", "--metric", metric, *options))[
        metric
    ]


def write(path: Path, lines: Iterable[object]) -> Path:
    texts = (line if isinstance(line, str) else json.dumps(line) for line in lines)
    path.write_text("".join(f"{text}\n" for text in texts), encoding="utf-8")
    return path


def lines_of(path: Path) -> list[str]:
    return read_file(path).lines()


def conll(data: Path) -> tuple[Path, Path]:
    return data / "scorer-checks/m2/system.txt", data / "scorer-checks/m2/conll14.m2"


def jfleg_references(data: Path) -> list[object]:
    return [part for n in range(4) for part in ("--ref", data / f"jfleg/dev.ref{n}")]


def known(data: Path, work: Path) -> Iterator[Check]:
    system, gold = conll(data)
    result = score("m2", system, "--ref", gold)
    figures = " ".join(f"{result[key]:.2f}" for key in ("precision", "recall", "score"))
    yield "m2: CoNLL-2014 P, R, F0.5", figures, "74.95 44.68 66.01"

    source = data / "jfleg/dev.src"
    result = score("gleu", source, "--source", source, *jfleg_references(data))
    yield "gleu: JFLEG dev, untouched", f"{result['score']:.2f}", "38.21"

    for name, expected in HOO_ANSWERS.items():
        text = read_file(data / f"hoo2011/develop/Raw/{name}.txt")
        sheets = (f"scorer-checks/hoo/{name}.system.xml", f"hoo2011/develop/Gold/{name}GE.xml")
        output, reference = (
            write(work / Path(sheet).stem, hoo.read([text, read_file(data / sheet)]))
            for sheet in sheets
        )
        result = score("hoo", output, "--ref", reference)
        figures = " ".join(
            f"{it['score'] / 100:.2f}"[1:]
            for bonus in ("with_bonus", "without_bonus")
            for it in result[bonus].values()
        )
        yield f"hoo: {name}, six F1 scores", figures, expected


def agreement(data: Path, work: Path) -> Iterator[Check]:
    system, gold = conll(data)
    records = list(m2.read(read_file(gold)))
    source = write(work / "source.txt", (record["text"] for record in records))
    theirs = errant_parallel(source, [system], work / "system.m2")
    expected = errant_compare(theirs, gold)
    yield "errant: CoNLL text against M2", edit_counts(system, "--ref", gold), expected
    yield "errant: M2 against M2", edit_counts(theirs, "--ref", gold), expected

    yield untokenised(data, work)

    # One of JFLEG's annotators stands in for a system, against the other three.
    source, output, *others = (
        data / f"jfleg/dev.{end}" for end in ("src", "ref0", "ref1", "ref2", "ref3")
    )
    expected = errant_compare(
        errant_parallel(source, [output], work / "one.m2"),
        errant_parallel(source, others, work / "others.m2"),
    )
    options = [part for path in others for part in ("--ref", path)]
    yield "errant: JFLEG, 3 references", edit_counts(output, "--source", source, *options), expected
    ter = sacrebleu.corpus_ter(lines_of(output), list(map(lines_of, others))).score
    yield "ter: JFLEG, 3 references", f"{score('ter', output, *options)['score']:.6f}", f"{ter:.6f}"

    first = [
        r["corrected"] if isinstance(r["corrected"], str) else r["corrected"][0] for r in records
    ]
    # sclite gives brackets and the like a meaning, so every scorer gets plain words.
    said, heard = (
        [" ".join(re.findall("[a-z]+", line.lower())) for line in lines]
        for lines in (first, lines_of(system))
    )
    files = write(work / "heard.txt", heard), "--ref", write(work / "said.txt", said)
    ter = sacrebleu.corpus_ter(heard, [said]).score
    yield "ter: CoNLL", f"{score('ter', *files)['score']:.6f}", f"{ter:.6f}"
    wer = score("wer", *files)["score"]
    yield "wer: CoNLL, jiwer", f"{wer:.6f}", f"{100 * jiwer.wer(said, heard):.6f}"
    yield "wer: CoNLL, sclite", f"{wer:.1f}", sclite(said, heard, work)


def untokenised(data: Path, work: Path) -> Check:
    """Speech, on spaCy's tokens. The output is the correction with some words spoilt."""
    rows = [json.loads(line) for line in lines_of(data / "nict-jle/dev.jsonl")[:500]]
    source, gold = (write(work / name, (r[name] for r in rows)) for name in ("fluent", "corrected"))
    spoilt = (r["corrected"].replace(" the ", " a ").replace("n't", "") for r in rows)
    output = write(work / "spoilt", spoilt)
    sheets = (errant_parallel(source, [f], f.with_suffix(".m2"), "-tok") for f in (output, gold))
    ours = edit_counts(output, "--source", source, "--ref", gold)
    return "errant: NICT JLE, untokenised", ours, errant_compare(*sheets)


def edit_counts(output: Path, *options: object) -> str:
    return " ".join(map(str, score("errant", output, *options)["counts"].values()))


def errant_parallel(source: Path, corrections: list[Path], target: Path, *options: str) -> Path:
    # ERRANT loads spaCy's model by name, and a folder of that name will do.
    if not (model := target.parent / "en_core_web_sm").exists():
        model.symlink_to(english_folder())
    files = ("-orig", source, "-cor", *corrections, "-out", target)
    run(TOOLS / "errant_parallel", *files, *options, cwd=target.parent)
    return target


def errant_compare(output: Path, reference: Path) -> str:
    table = run(TOOLS / "errant_compare", "-hyp", output, "-ref", reference)
    return " ".join(table.strip().split("\n")[2].split()[:3])


def sclite(said: list[str], heard: list[str], work: Path) -> str:
    reference, output = (
        write(work / name, (f"{line} (a_{n})" for n, line in enumerate(lines)))
        for name, lines in (("said.trn", said), ("heard.trn", heard))
    )
    options = ("-i", "rm", "-o", "sum", "stdout")
    table = run("sctk", "sclite", "-r", reference, "trn", "-h", output, "trn", *options)
    [total] = [line for line in table.split("\n") if "Sum/Avg" in line]
    return total.split("|")[3].split()[4]


def timed(label: str, output: Path, metrics: str, *options: object, repeats: int = 3) -> float:
    """The best of a few runs of the whole command, start-up and intervals included."""
    chosen = [part for name in metrics.split() for part in ("--metric", name)]
    times = []
    for _ in range(repeats):
        before, start = sum(os.times()[2:4]), time.perf_counter()
        run(TOOLS / "sgec", "score", output, *chosen, *options)
        times.append((time.perf_counter() - start, sum(os.times()[2:4]) - before))
    print(f"{label:52} {min(times)[0]:6.2f} s   (CPU {min(times)[1]:.2f} s)", flush=True)
    return min(times)[0]


def speed(data: Path, work: Path) -> Iterator[Check]:
    system, gold = conll(data)
    timed("m2: 1,312 CoNLL sentences", system, "m2", "--ref", gold)
    record = next(r for r in m2.read(read_file(gold)) if len(r["tokens"]) >= 30 and r["edits"][0])
    looping = record["tokens"][:15] + record["tokens"][5:15] * 15 + record["tokens"][15:]
    reference = write(work / "one.jsonl", [record | {"id": "1"}])
    timed(
        "m2: a clause repeated 15 times",
        write(work / "loop.txt", [" ".join(looping)]),
        "m2",
        "--ref",
        reference,
    )

    # Real sentences. The output leaves the mistakes in, and loses a word in ten of the transcript.
    sentences = [json.loads(line) for line in lines_of(data / "nict-jle/dev.jsonl")]
    chance = random.Random(0)

    def scored(number: int, sentence: dict[str, str]) -> dict[str, object]:
        heard = " ".join(word for word in sentence["transcript"].split() if chance.random() > 0.1)
        fluent = sentence["fluent"]
        return {
            "id": number,
            "transcript": heard,
            "fluent": fluent,
            "corrected": fluent,
            "ref": sentence,
        }

    def records(size: int) -> Path:
        return write(
            work / f"{size}.jsonl", (scored(n, chance.choice(sentences)) for n in range(size))
        )

    timed("wer: 10 records", records(10), "wer", repeats=5)
    small = timed("wer, ser, ter: 10,000 records", records(10_000), "wer ser ter", repeats=1)
    large = timed("wer, ser, ter: 100,000 records", records(100_000), "wer ser ter", repeats=1)
    print(f"{'ten times the records take':52} {large / small:6.1f} times as long")
    fields = ("transcript", "fluent", "corrected")
    hour = {field: " ".join(sentence[field] for sentence in sentences[:750]) for field in fields}
    label = f"7 metrics: one record of {len(hour['transcript'].split()):,} words"
    metrics = "wer preserved ter errant m2 gleu feedback"
    timed(label, write(work / "hour.jsonl", [scored(1, hour)]), metrics, repeats=1)
    yield from ()


def main() -> None:
    parts = {"known": known, "agreement": agreement, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", metavar="part", help=", ".join(parts))
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"no part is called {unknown.pop()}")
    differences = 0
    with tempfile.TemporaryDirectory() as work:
        for name in arguments.parts or parts:
            for label, ours, expected in parts[name](arguments.data.resolve(), Path(work)):
                differences += ours != expected
                verdict = "equal" if ours == expected else f"DIFFERS from {expected}"
                print(f"{label:36} {ours:24} {verdict}", flush=True)
    sys.exit(differences > 0)


if __name__ == "__main__":
    main()
