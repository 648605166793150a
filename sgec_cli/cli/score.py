"""`sgec score`: compare any stage's output with references."""

import gc
import json
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sgec_cli.metrics.catalogue import METRICS

if TYPE_CHECKING:
    from sgec_cli.metrics.scoring import Scores
    from sgec_cli.records.jsonl import InputFormat

_FILE = click.Path(dir_okay=False, allow_dash=True)


@click.command("score")
@click.argument("output", type=_FILE, default="-")
@click.option(
    "--metric",
    "metrics",
    type=click.Choice(list(METRICS), case_sensitive=False),
    metavar="NAME",
    multiple=True,
    help=f"One of {', '.join(METRICS)}. Repeats. Default: every score of the stages that ran.",
)
@click.option(
    "--ref",
    "references",
    type=_FILE,
    multiple=True,
    help="The references: records, M2 or lines of text. Repeat it for several files of corrected "
    "lines. Default: each record's own `ref`.",
)
@click.option("--source", type=_FILE, help="The uncorrected lines, for --ref files of plain text.")
@click.option(
    "--normalize",
    type=click.Choice(["speech", "none"]),
    help="`speech` lowers case, spells numbers out, splits at hyphens and drops punctuation. "
    "Default: `speech` unless the reference is typed text.",
)
@click.option(
    "--tokenize",
    type=click.Choice(["auto", "always", "never"]),
    default="auto",
    show_default=True,
    help="Split typed output to match tokenised references. `never` takes every word as a token, "
    "as the official scorers do.",
)
@click.option("--paper", is_flag=True, help="feedback: use MaxMatch and don't shift spans.")
@click.option(
    "--exclude-other", is_flag=True, help="feedback: leave OTHER edits out of both sides."
)
@click.option("--by", metavar="FIELD", help="Break each score down by a field, such as speaker.")
@click.option(
    "--by-type/--no-by-type",
    default=None,
    help="Print the tables by edit type. Default: when a --metric is named.",
)
@click.option(
    "--against", type=_FILE, help="Another system's output, for a paired significance test."
)
@click.option(
    "--bootstrap",
    type=click.IntRange(0, 100_000),
    metavar="ROUNDS",
    default=1000,
    show_default=True,
    help="Resamples behind each 95% interval; 0 for no intervals.",
)
@click.option(
    "--seed", type=click.IntRange(0), default=0, show_default=True, help="For resampling."
)
@click.option(
    "--per-record",
    type=_FILE,
    help="Write each record's scores and judged edits here as JSON Lines; - prints only those.",
)
@click.option("--align", is_flag=True, help="Show each record's errors beside the reference.")
@click.option("--json", "as_json", is_flag=True, help="Print one object keyed by metric name.")
@click.option(
    "--input-format",
    type=click.Choice(["auto", "jsonl", "text"]),
    default="auto",
    show_default=True,
    help="How to read OUTPUT.",
)
def command(
    output: str,
    metrics: tuple[str, ...],
    references: tuple[str, ...],
    source: str | None,
    by: str | None,
    by_type: bool | None,
    against: str | None,
    bootstrap: int,
    seed: int,
    per_record: str | None,
    align: bool,
    as_json: bool,
    input_format: "InputFormat",
    **options: Any,
) -> None:
    """Compare any stage's output with references.

    OUTPUT (default: standard input) holds records, lines of text or M2. Records are joined by id,
    and files that don't line up are refused. Rates are in percent.

    \b
      sgec run --manifest clips.jsonl | sgec score --ref clips.jsonl
      sgec correct < dev.jsonl | sgec score --metric errant --ref dev.jsonl --json
      sgec score system.txt --metric m2 --ref gold.m2
      sgec score system.txt --metric gleu --source dev.src --ref dev.ref0 --ref dev.ref1
    """
    from sgec_cli.cli.score_files import read_output, read_references, without_blank_ending
    from sgec_cli.metrics.corpus import Options
    from sgec_cli.metrics.pairs import join
    from sgec_cli.metrics.scoring import Scores

    inputs = [path for path in (output, *references, source, against) if path]
    if inputs.count("-") > 1:
        raise click.UsageError("only one of the files can be standard input")
    if source and not references:
        raise click.UsageError("--source needs --ref, with the corrected lines")
    if align + as_json + (per_record == "-") > 1:
        raise click.UsageError("--align, --json and --per-record - each take standard output")
    if per_record and per_record != "-":
        from sgec_cli.cli.streams import Source, refuse_to_overwrite

        read = [0 if path == "-" else path for path in inputs]
        refuse_to_overwrite(Source([], read, lambda: None), Path(per_record))

    # Everything read stays in use, so looking for garbage among it only makes the time quadratic.
    gc.set_threshold(100_000)
    gold = read_references(references, source, metrics) if references else None
    records = read_output(output, input_format)
    rival = read_output(against, input_format) if against else None
    if gold:
        gold = without_blank_ending(gold, len(records))
        records = without_blank_ending(records, len(gold))
    rival = rival and without_blank_ending(rival, len(records))
    scores = Scores(join(records, gold), metrics, Options(**options))
    results = scores.results(by, rival, bootstrap, seed)
    if per_record:
        with click.open_file(per_record, "w", encoding="utf-8") as file:
            file.writelines(
                json.dumps(row, ensure_ascii=False) + "\n" for row in scores.per_record()
            )
    if as_json:
        click.echo(json.dumps(results, indent=2, ensure_ascii=False))
    elif per_record != "-":
        from sgec_cli.metrics.display import alignments, tables

        for view in alignments(scores) if align else ():
            _print(view + "\n")
        _print("\n\n".join(tables(results, by, bool(metrics) if by_type is None else by_type)))
    _print_notes(scores)


def _print(text: str) -> None:
    """Control characters in a record's text must not reach the terminal."""
    click.echo(re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "\N{REPLACEMENT CHARACTER}", text))


def _print_notes(scores: "Scores") -> None:
    notes = [f"{name}: {note}" for name, tally in scores.tallies.items() for note in tally.notes]
    reasons: dict[str, list[str]] = {}
    for name, reason in scores.left_out.items():
        if name == "hoo":
            continue  # few references are in HOO's form, so its absence is no news
        reasons.setdefault(reason, []).append(name)
    left_out = [f"Left out {', '.join(names)}: {reason}." for reason, names in reasons.items()]
    for note in (*scores.notes, *notes, *left_out):
        click.echo(note, err=True)
