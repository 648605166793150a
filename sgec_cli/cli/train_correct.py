from pathlib import Path

import click

from sgec_cli.cli.training_options import RECORDS, read_all, training_options
from sgec_cli.training.options import Distillation, TrainingOptions


@click.command("correct")
@click.argument("data", nargs=-1, required=True, type=RECORDS)
@training_options(base="google/flan-t5-base", rank=40, learning_rate=1e-3)
@click.option("--prompt", help="Text to put before each sentence; else the base's.")
@click.option(
    "--context-tokens",
    type=click.IntRange(0, 100),
    help="How much of the earlier text the model reads; else as much as the base does.",
)
@click.option("--teacher", help="A corrector whose distributions to learn (distillation).")
@click.option(
    "--kl-weight",
    type=click.FloatRange(0, 1),
    default=1.0,
    show_default=True,
    help="The teacher's share of the loss; the references have the rest.",
)
@click.option(
    "--temperature",
    type=click.FloatRange(0, min_open=True),
    default=0.8,
    show_default=True,
    help="The softmax temperature of the distillation.",
)
def command(
    data: tuple[Path, ...],
    dev: tuple[Path, ...],
    options: TrainingOptions,
    prompt: str | None,
    context_tokens: int | None,
    teacher: str | None,
    kl_weight: float,
    temperature: float,
) -> None:
    """Train a corrector on records that have a source text and `corrected`.

    Name a file twice to give it twice the weight.

    \b
      sgec import m2 --speech-like fce.m2 > fce.jsonl
      sgec train correct fce.jsonl --base shipped -o my-corrector
    """
    from sgec_cli.training.corrector import train_corrector
    from sgec_cli.training.pairs import read_pairs

    distillation = Distillation(teacher, kl_weight, temperature) if teacher else None
    pairs, held_out = read_pairs(read_all(data)), read_pairs(read_all(dev))
    train_corrector(pairs, held_out, options, prompt, context_tokens, distillation)
