from pathlib import Path

import click

from sgec_cli.cli.settings_options import settings_options
from sgec_cli.cli.training_options import RECORDS, write_all
from sgec_cli.errors import SgecError
from sgec_cli.settings import Settings

_STAGES = ("transcribe", "disfluency", "correct")


@click.command("references")
@click.argument("manifest", type=RECORDS)
@click.option(
    "--ref",
    type=RECORDS,
    help="The manual transcripts, joined by id, when MANIFEST is the output of `sgec transcribe`.",
)
@click.option(
    "--paper",
    is_flag=True,
    help="Teach the corrector to repair mishearings too, as the paper does. Learners then get "
    "feedback on words that they never said.",
)
@click.option(
    "--most-misheard",
    type=click.FloatRange(0, 1),
    default=0.5,
    show_default=True,
    help="Leave out sentences in which a larger share of the words differs from the manual text.",
)
@settings_options(*_STAGES)
def command(
    manifest: Path, ref: Path | None, paper: bool, most_misheard: float, settings: Settings
) -> None:
    """Make training records from recordings with manual transcripts, and print them.

    MANIFEST holds records with `audio` and a manual `transcript`; nothing else of theirs serves as
    a label. The present models tag and correct the manual text, and their answers become the
    references for what the recogniser heard. Records that have the manual `transcript` under `ref`
    (or in --ref) and a recognised one of their own are not recognised again.

    \b
      sgec train references clips.jsonl > pseudo.jsonl
      sgec train disfluency pseudo.jsonl --base shipped --learning-rate 2e-4 -o my-tagger
      sgec train correct pseudo.jsonl --base shipped --learning-rate 2e-4 -o my-corrector
    """
    from tqdm import tqdm

    from sgec_cli.cli.progress import Summary
    from sgec_cli.records.jsonl import read_strict
    from sgec_cli.training.pseudo_references import label, with_manual_text

    records = list(read_strict(manifest, references=True))
    references = list(read_strict(ref, references=True)) if ref else None
    recordings = with_manual_text(records, references)
    name = click.get_current_context().command_path
    summary, written, left_out = Summary(name, _STAGES), 0, 0
    results = label(recordings, settings, paper, most_misheard)
    for result in tqdm(results, name, len(records), leave=False, disable=None, delay=1):
        summary.add(result.heard)
        write_all([result.heard] if "error" in result.heard else result.sentences)
        written += len(result.sentences)
        left_out += result.left_out
    summary.show(0)
    click.echo(
        f"{name}: wrote {written:,} sentences, and left out {left_out:,} that differ too much "
        "from the manual text",
        err=True,
    )
    if not written and not summary.failed:
        raise SgecError("nothing is left to train on; do the transcripts belong to the recordings?")
    raise click.exceptions.Exit(1 if summary.failed else 0)
