from pathlib import Path

import click

from sgec_cli.cli.training_options import RECORDS, read_all
from sgec_cli.errors import SgecError


@click.command("confidence")
@click.argument("results", nargs=-1, required=True, type=RECORDS)
@click.option(
    "--ref",
    "references",
    type=RECORDS,
    multiple=True,
    help="References with `corrected`, joined by id; else each record's own `ref`.",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    help="The model file to write.",
)
@click.option("--overwrite", is_flag=True, help="Replace that file if it exists.")
def command(
    results: tuple[Path, ...], references: tuple[Path, ...], output: Path, overwrite: bool
) -> None:
    """Fit the confidence model that `filter` uses.

    RESULTS are the records of `sgec correct` or `sgec run`, from audio, text or both, made with
    the models that you will use. They must not be the corrector's training data. A few hundred
    edits are enough. For audio, references should also have `transcript` and `fluent`.

    \b
      sgec run --manifest held-out.jsonl --model openai/whisper-small > results.jsonl
      sgec train confidence results.jsonl --ref held-out.jsonl -o confidence.json
      sgec filter results.jsonl --confidence-model confidence.json
    """
    from sgec_cli.cli.targets import check_target, write_target
    from sgec_cli.feedback.confidence import encode_model
    from sgec_cli.metrics.calibration import calibration_error
    from sgec_cli.records.jsonl import read_strict
    from sgec_cli.training.confidence import cross_validated, fit, label

    check_target(output, overwrite, [*results, *references])
    records = [record for path in results for record in read_strict(path)]
    labelled = label(records, list(read_all(references)) if references else None)
    model = fit(labelled)
    write_target(output, encode_model(model))
    counts = " and ".join(f"{count:,} edits from {kind}" for kind, count in model.edits.items())
    click.echo(f"Fitted on {counts}.", err=True)
    if model.edits["audio"] and "transcribe" not in model.fitted_for:
        click.echo("Those from audio are too few, so it will only judge text.", err=True)
    try:
        error = calibration_error(cross_validated(labelled))
        click.echo(f"Expected calibration error, cross-validated: {error:.3f}", err=True)
    except SgecError:
        click.echo("That is too few to cross-validate.", err=True)
    click.echo(f"Wrote {output}; give it to --confidence-model.", err=True)
