"""Quality and speed of `disfluency` and `correct`, through the installed command.

python benchmarks/text_stages.py DATA [ROW]...

Every row runs unless some are named. docs/quality.md holds the figures.
"""

import json
import subprocess
import sys
import tempfile
import time
from itertools import groupby
from pathlib import Path

SGEC = Path(sys.executable).with_name("sgec")


def sgec(*arguments, records=()):
    text = "".join(json.dumps(record) + "\n" for record in records)
    output = subprocess.check_output([SGEC, *arguments], input=text.encode())
    return [json.loads(line) for line in output.splitlines()]


def read(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def score(metric, records, references):
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as file:
        file.writelines(json.dumps(record) + "\n" for record in references)
        file.flush()
        arguments = ["score", "--metric", metric, "--ref", file.name, "--json"]
        text = "".join(json.dumps(record) + "\n" for record in records)
        result = json.loads(subprocess.check_output([SGEC, *arguments], input=text.encode()))[
            metric
        ]
    shown = (key for key in ("precision", "recall", "score") if key in result)
    return ", ".join(f"{metric if key == 'score' else key} {result[key]:.1f}" for key in shown)


def share_changed(records, field):
    return (
        f"{100 * sum(r[field] != r['text'] for r in records) / len(records):.1f}% of {len(records)}"
    )


def disfluency(data):
    dev = read(data / "nict-jle/dev.jsonl")
    print("NICT JLE dev:", score("disfluency", sgec("disfluency", records=dev), dev))


def correction(data):
    dev = read(data / "nict-jle/dev.jsonl")
    print("NICT JLE dev:", score("errant", sgec("correct", records=dev), dev))


def context(data):
    """The same sentences, each given what the learner said before it in the turn."""
    dev = read(data / "nict-jle/dev.jsonl")
    informed = []
    for _, turn in groupby(dev, key=lambda record: (record["speaker"], record["turn"])):
        earlier = ""
        for record in turn:
            informed.append(record | {"context": earlier})
            earlier += " " + record["fluent"]
    print("with the turn so far:", score("errant", sgec("correct", records=informed), dev))


def jfleg(data):
    folder = data / "jfleg"
    references = sgec("import", "parallel", folder / "dev.src", *sorted(folder.glob("dev.ref*")))
    corrected = sgec("correct", records=references)
    print("JFLEG dev:", score("gleu", corrected, references))
    print("after filter:", score("gleu", sgec("filter", records=corrected), references))


def cweb(data):
    sentences = sgec("import", "m2", "--detokenise", data / "cweb/CWEB-G.dev.m2")
    print(
        "CWEB changed by disfluency:",
        share_changed(sgec("disfluency", records=sentences), "fluent"),
    )
    fine = [
        r for r in sentences if r["corrected"] in (r["text"], [r["text"]] * len(r["corrected"]))
    ]
    corrected = sgec("correct", records=fine)
    print("correct sentences changed by correct:", share_changed(corrected, "corrected"))
    print("after filter:", share_changed(sgec("filter", records=corrected), "corrected"))


def speed(data):
    """Whole processes; ours also extracts, types and explains the edits."""
    dev = data / "nict-jle/dev.jsonl"
    peer = [sys.executable, Path(__file__).parent / "peers/plain_generate.py", dev]
    commands = {"sgec correct": [SGEC, "correct", dev]}
    commands |= {f"transformers, {dtype}": [*peer, dtype] for dtype in ("float32", "bfloat16")}
    seconds = {}
    for name, command in commands.items():
        began = time.perf_counter()
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        seconds[name] = time.perf_counter() - began
        print(f"{name}: {seconds[name]:.1f} s, ratio {seconds[name] / seconds['sgec correct']:.2f}")


ROWS = {row.__name__: row for row in (disfluency, correction, context, jfleg, cweb, speed)}

if __name__ == "__main__":
    for name in sys.argv[2:] or ROWS:
        print(f"# {name}", flush=True)
        ROWS[name](Path(sys.argv[1]))
