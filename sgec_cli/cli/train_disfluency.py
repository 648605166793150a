import random
from pathlib import Path

import click

from sgec_cli.cli.training_options import RECORDS, read_all, training_options
from sgec_cli.training.options import TrainingOptions


@click.command("disfluency")
@click.argument("data", nargs=-1, required=True, type=RECORDS)
@training_options(base="FacebookAI/roberta-base", rank=64, learning_rate=5e-4)
@click.option(
    "--clean",
    type=RECORDS,
    multiple=True,
    help="Edited text, to learn what to leave alone; some of it gets synthetic disfluencies.",
)
@click.option(
    "--paper",
    is_flag=True,
    help="The paper's tagger: a 768-128-2 head, trained on the sentences just as they are.",
)
def command(
    data: tuple[Path, ...],
    dev: tuple[Path, ...],
    options: TrainingOptions,
    clean: tuple[Path, ...],
    paper: bool,
) -> None:
    """Train a tagger on records that have `transcript` and `tags`.

    It learns sentence ends from neighbouring records that share `speaker` and `turn`.

    \b
      sgec train disfluency interviews.jsonl --base shipped -o my-tagger
    """
    from sgec_cli.training.pairs import read_sources
    from sgec_cli.training.tagged import from_clean_text, read_tagged, varied
    from sgec_cli.training.tagger import train_tagger

    rng = random.Random(options.seed)
    texts = read_tagged(read_all(data), turns=not paper)
    if not paper:
        texts = [varied(text, rng) for text in texts]
    for pair in read_sources(read_all(clean)):
        passage = f"{pair.context} {pair.source}" if rng.random() < 0.3 else pair.source
        texts += from_clean_text(passage, rng)
    train_tagger(texts, read_tagged(read_all(dev), turns=False), options, paper)
