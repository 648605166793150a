from pathlib import Path

import click

from sgec_cli.cli.training_options import RECORDS, read_all, write_all


@click.command("errors")
@click.argument("sentences", nargs=-1, required=True, type=RECORDS)
@click.option(
    "--learn-from",
    type=RECORDS,
    multiple=True,
    help="Learners' sentences with `corrected`, whose confusions are imitated.",
)
@click.option(
    "--misspellings",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A tab-separated file with the columns Misspelling and Correction.",
)
@click.option(
    "--spoken-share",
    type=click.FloatRange(0, 1),
    default=0.55,
    show_default=True,
    help="The share of sentences to write as a recogniser would.",
)
@click.option("--seed", default=0, show_default=True, help="Another seed gives other errors.")
def command(
    sentences: tuple[Path, ...],
    learn_from: tuple[Path, ...],
    misspellings: Path | None,
    spoken_share: float,
    seed: int,
) -> None:
    """Put synthetic learner errors into correct sentences, and print training pairs.

    SENTENCES are lines of text or records. Where a record has `corrected`, that is used.

    \b
      sgec train errors clean.txt --learn-from real.jsonl > synthetic.jsonl
    """
    from sgec_cli.training.pairs import pair_record, read_pairs, read_sources
    from sgec_cli.training.synthetic.synthesis import synthesise
    from sgec_cli.training.synthetic.typing_errors import read_misspellings

    records = list(read_all(sentences))
    correct = read_pairs(records) + read_sources(r for r in records if "corrected" not in r)
    spellings = read_misspellings(misspellings) if misspellings else {}
    pairs = synthesise(correct, read_pairs(read_all(learn_from)), spellings, spoken_share, seed)
    write_all(pair_record(pair, number) for number, pair in enumerate(pairs, 1))
