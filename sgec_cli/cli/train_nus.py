from pathlib import Path

import click

_TEXT = click.Path(exists=True, path_type=Path)


@click.command("nus")
@click.argument("text", nargs=-1, required=True, type=_TEXT)
@click.option(
    "-o", "--output", required=True, type=click.Path(path_type=Path), help="The folder to create."
)
@click.option(
    "--more-text",
    multiple=True,
    type=_TEXT,
    help="Text for the language model and the word list only, which is much quicker. Repeatable.",
)
@click.option(
    "--max-words",
    type=click.IntRange(2000, 20_000_000),
    default=4_000_000,
    show_default=True,
    help="The most words to parse for the classifiers, shared equally among the files.",
)
@click.option(
    "--misspellings",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Tab-separated columns Misspelling and Correction, to learn the ranking of suggestions "
    "from; else the shipped ranking.",
)
@click.option(
    "--keep-parses",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A file that keeps the parses, so that a second or interrupted run need not redo them.",
)
def command(
    text: tuple[Path, ...],
    output: Path,
    more_text: tuple[Path, ...],
    max_words: int,
    misspellings: Path | None,
    keep_parses: Path | None,
) -> None:
    """Train the NUS engine from nothing but well-edited text.

    TEXT is UTF-8 files, plain or .gz, or folders of .txt files.

    \b
      sgec train nus papers/ -o my-field
      sgec correct --engine nus --model my-field < draft.txt
    """
    from sgec_cli.training.nus.trainer import Sources, train
    from sgec_cli.training.plain_text import text_files

    train(
        Sources(text_files(text), text_files(more_text), misspellings, max_words, keep_parses),
        output,
    )
    click.echo(f"wrote {output}", err=True)
