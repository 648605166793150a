"""The figures of docs/written-text.md.

    python benchmarks/nus.py DATA [hoo] [neural] [spelling] [alarms] [speed] [OPTIONS]

DATA holds hoo2011/, toefl-spell/, cweb/ and clean-text/. With no part named, all of them run.
"""

import argparse
import gzip
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path

from sgec_cli.formats import files, hoo, m2
from sgec_cli.formats.detokenise import detokenise
from sgec_cli.gec.engines import load_corrector
from sgec_cli.gec.nus.choices import THRESHOLDS
from sgec_cli.gec.nus.engine import NusCorrector
from sgec_cli.gec.nus.parsing import parse_all
from sgec_cli.gec.sequence import InSequence
from sgec_cli.metrics.scoring import score
from sgec_cli.settings import Settings
from sgec_cli.training.nus.spelling import is_held_out_spelling, read_misspellings
from sgec_cli.training.nus.thresholds import GRID, Remembered, corrected, search_thresholds
from sgec_cli.training.plain_text import read_sentences

POSTER = "spelling,articles,prepositions"
ALL_STEPS = f"{POSTER},commas"
CATEGORIES = ("spelling", "articles", "prepositions")


def with_options(settings, **options):
    return settings.changed({"correct": options})


def hoo_halves(data):
    """Alternate files by number: the first, third and so on tune, and the others are held out."""
    found = files.read_files([data / "hoo2011" / "develop"], [".txt", ".xml"])
    gold = sorted(hoo.read(found), key=lambda record: record["id"])
    return gold[0::2], gold[1::2]


def texts(gold):
    return [{"id": record["id"], "text": record["text"]} for record in gold]


def tuned(settings, gold, label, ahead=None):
    # The shipped margins have seen the held-out half, so the search must not start from them.
    steps = settings.correct.chosen_steps()
    start = {name: GRID[0] for name in THRESHOLDS if THRESHOLDS[name].step in steps}
    result = search_thresholds(texts(gold), gold, with_options(settings, **start), ahead=ahead)
    print(f"{label}: {result.changes['correct']}, correction F1 there {result.after / 100:.3f}")
    return settings.changed(result.changes)


def tuned_in_turn(settings, gold, label):
    """The poster's steps together, as they run by default, and then commas."""
    settings = tuned(with_options(settings, steps=POSTER), gold, label)
    return tuned(with_options(settings, steps="commas"), gold, f"{label}, commas alone")


def print_row(label, figures):
    cells = [
        f"{figures[bonus][kind]['score'] / 100:.3f}"
        for kind in ("detection", "recognition", "correction")
        for bonus in ("with_bonus", "without_bonus")
    ]
    precision = figures["without_bonus"]["correction"]["precision"] / 100
    print(f"| {label} | {' | '.join(cells)} | {precision:.2f} |", flush=True)


def held_out_row(label, engine, held_out, categories=False):
    records = corrected(engine, texts(held_out))
    figures = score(records, held_out, ["hoo"])["hoo"]
    print_row(label, figures)
    for category in CATEGORIES if categories else ():
        print_row(f"{label}: {category}", figures["by_category"][category])


def hoo_tables(data, settings):
    tune, held_out = hoo_halves(data)
    print("held out:", *(record["id"] for record in held_out))
    print("columns: detection, recognition, correction (with and without bonus), precision")
    untuned, settings = settings, tuned_in_turn(settings, tune, "tune half")
    names = ALL_STEPS.split(",")
    for count in range(len(names) + 1):
        steps = ",".join(names[:count]) or "none"
        engine = load_corrector(with_options(settings, steps=steps))
        held_out_row(steps, engine, held_out, categories=steps == POSTER)
    tuned_in_turn(untuned, tune + held_out, "to ship, from all files")


def neural_rows(data, settings):
    tune, held_out = hoo_halves(data)
    spelling = load_corrector(with_options(settings, steps="spelling"))
    neural = Remembered(load_corrector(with_options(settings, engine="neural", steps="none")))
    held_out_row("neural", neural, held_out, categories=True)
    both = InSequence(neural, ahead=spelling)
    held_out_row("neural, --steps spelling", both, held_out)
    settings = tuned(with_options(settings, steps=ALL_STEPS), tune, "tune half, after neural", both)
    rest = load_corrector(with_options(settings, steps="articles,prepositions,commas"))
    held_out_row(f"neural, --steps {ALL_STEPS}", InSequence(both, after=rest), held_out)


def spelling_accuracy(data, settings):
    step = NusCorrector(with_options(settings, steps="spelling")).spelling
    pairs = read_misspellings(data / "toefl-spell" / "Annotations.tsv")
    learnt = {typed for typed, meant in pairs if not is_held_out_spelling(meant)}
    pairs = [(typed, meant) for typed, meant in pairs if typed not in learnt]
    records = corrected(step, [{"id": str(n), "text": pair[0]} for n, pair in enumerate(pairs)])
    answers = {
        "Aspell's first suggestion": [step.speller.aspell_suggestions(t)[:1] for t, _ in pairs],
        "our first suggestion": [
            [word for word, _ in step.suggestions(t, 0, len(t))[:1]] for t, _ in pairs
        ],
        "what --steps spelling writes": [[record["corrected"]] for record in records],
    }
    for label, firsts in answers.items():
        right = sum(
            "".join(f).lower() == meant for f, (_, meant) in zip(firsts, pairs, strict=True)
        )
        print(f"{label}: {100 * right / len(pairs):.1f}% of {len(pairs)} held-out misspellings")


def false_alarms(data, settings):
    """Edits per 1,000 words of the CWEB sentences that no annotator changed."""
    gold = m2.read(files.read_file(min((data / "cweb").glob("*.m2"))))
    clean = [detokenise(record["text"]) for record in gold if not any(record["edits"])]
    records = [{"id": str(n), "text": text} for n, text in enumerate(clean)]
    words = sum(len(text.split()) for text in clean)
    engine = load_corrector(with_options(settings, steps=ALL_STEPS))
    edits = [edit for record in corrected(engine, records) for edit in record["edits"]]
    for kinds in (("SPELL", "ORTH"), ("DET",), ("PREP",), ("PUNCT",)):
        found = [edit["confidence"] for edit in edits if edit["type"].endswith(kinds)]
        sure = sum(confidence >= 0.8 for confidence in found)
        print(
            f"{kinds[0]}: {1000 * len(found) / words:.1f} per 1,000 of {words:,} words, "
            f"{1000 * sure / words:.1f} with a confidence of 0.8 or more"
        )


def speed(data, settings):
    """The whole command, start-up included, and spaCy's parser alone on the same text."""
    source = data / "clean-text" / "acl-abstracts.txt.gz"
    with gzip.open(source, "rt", encoding="utf-8") as file:
        text = "".join(islice(file, 500))
    command = [sys.executable, "-m", "sgec_cli", "correct", "--engine", "nus"]
    command += ["--model", model] if (model := settings.correct.steps_model) else []
    seconds = []
    for content in ("One sentence.\n", text):
        start = time.perf_counter()
        subprocess.run(command, input=content.encode(), stdout=subprocess.DEVNULL, check=True)
        seconds.append(time.perf_counter() - start)
    words = len(text.split())
    sentences, left = [], words
    for sentence in read_sentences(source):
        if (left := left - len(sentence.split())) < 0:
            break
        sentences.append(sentence)
    next(parse_all(["Load the model."]))
    start = time.perf_counter()
    list(parse_all(sentences))
    parser = time.perf_counter() - start
    print(
        f"{words / seconds[1]:,.0f} words a second on {words:,} words, with the {seconds[0]:.1f} s "
        f"of start-up; the parser alone takes {parser / seconds[1]:.0%} of that time"
    )


PARTS = {
    "hoo": hoo_tables,
    "neural": neural_rows,
    "spelling": spelling_accuracy,
    "alarms": false_alarms,
    "speed": speed,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", choices=[[], *PARTS])
    parser.add_argument("--model", help="a folder from `sgec train nus`; else the shipped one")
    parser.add_argument(
        "--propose-above",
        type=float,
        default=Settings().correct.propose_above,
        help="for the neural rows; choose it by the tune half's score alone",
    )
    arguments = parser.parse_args()
    chosen = with_options(Settings(), engine="nus", steps_model=arguments.model)
    chosen = with_options(chosen, propose_above=arguments.propose_above)
    for part in arguments.parts or PARTS:
        print(f"## {part}")
        PARTS[part](arguments.data, chosen)
