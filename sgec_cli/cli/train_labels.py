from pathlib import Path

import click

from sgec_cli.cli.training_options import RECORDS, device_option, read_all, write_all


@click.command("labels")
@click.argument("sentences", nargs=-1, required=True, type=RECORDS)
@click.option("--model", default="shipped", show_default=True, help="The corrector that labels.")
@device_option
def command(sentences: tuple[Path, ...], model: str, device: str) -> None:
    """Let a corrector label uncorrected sentences, and print training pairs (self-training).

    \b
      sgec train labels uncorrected.jsonl --model teacher > model-labelled.jsonl
    """
    from sgec_cli.training.labelling import label
    from sgec_cli.training.pairs import pair_record, read_sources

    pairs = label(read_sources(read_all(sentences)), model, device)
    write_all(pair_record(pair, number) for number, pair in enumerate(pairs, 1))
