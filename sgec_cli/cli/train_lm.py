from pathlib import Path

import click


def _counts(context: click.Context, parameter: click.Parameter, value: str) -> list[int]:
    counts = [click.IntRange(min=1)(count, parameter, context) for count in value.split(",")]
    if counts != sorted(counts):
        raise click.BadParameter("a longer n-gram cannot have a lower count than a shorter one")
    return counts


@click.command("lm")
@click.argument("text", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The ARPA file to write.",
)
@click.option(
    "--speech",
    is_flag=True,
    help="For `transcribe --lm`: no punctuation, and numbers in words, as in a transcript.",
)
@click.option(
    "--order", type=click.IntRange(2, 6), default=4, show_default=True, help="The longest n-gram."
)
@click.option(
    "--min-counts",
    default="1,2",
    show_default=True,
    callback=_counts,
    help="How often a bigram, a trigram and so on must occur to be kept; the last value serves "
    "the rest, and 1 keeps everything.",
)
@click.option(
    "--memory",
    type=click.IntRange(min=1),
    default=500,
    show_default=True,
    help="Megabytes to count in. The rest waits on disk, beside the output.",
)
def command(
    text: tuple[Path, ...],
    output: Path,
    speech: bool,
    order: int,
    min_counts: list[int],
    memory: int,
) -> None:
    """Estimate a pruned, modified Kneser-Ney language model.

    TEXT is UTF-8 files, plain or .gz, or folders of .txt files. The model serves `correct
    --filter-lm` or, with --speech, `transcribe --lm`.

    \b
      sgec train lm papers/ -o papers.arpa
      sgec train lm --speech lessons.txt -o lessons.arpa
    """
    from sgec_cli.errors import SgecError
    from sgec_cli.ngram.tokens import written_tokens
    from sgec_cli.records.normalise import speech_normalise
    from sgec_cli.training.lm.kneser_ney import estimate
    from sgec_cli.training.plain_text import read_sentences, text_files

    files = text_files(text)
    if output.exists() and (not output.is_file() or any(map(output.samefile, files))):
        raise SgecError(f"{output} would be overwritten; give --output another name")
    output.parent.mkdir(parents=True, exist_ok=True)
    sentences = (
        speech_normalise(sentence).split() if speech else written_tokens(sentence)
        for path in files
        for sentence in read_sentences(path)
    )
    sizes = estimate(sentences, output, order, min_counts, memory << 20)
    summary = ", ".join(f"{size:,} {n}-grams" for n, size in enumerate(sizes, 1))
    click.echo(f"wrote {output}: {summary}", err=True)
