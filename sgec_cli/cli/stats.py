import json
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

_COLUMNS = {
    "spoken": "Spoken",
    "audio": "Audio",
    "speakers": "Speakers",
    "records": "Records",
    "sentences": "#Sent",
    "words": "#Word",
    "disfluent_percent": "%Dsf",
    "corrected_percent": "%Corrected",
}


@click.command("stats")
@click.argument("files", nargs=-1)
@click.option("--by", metavar="FIELD", help="A row for each value of a field, such as level.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, keyed by row.")
def command(files: tuple[str, ...], by: str | None, as_json: bool) -> None:
    """Count the sentences, words and disfluencies of a corpus.

    FILES hold records or plain text, or end in .m2, .csv, .tsv, .ctm, .stm, .srt, .vtt or .dff, and
    may be gzipped. The default is standard input. %Dsf is the share of words that are fillers,
    repeats or false starts, and %Corrected the share of records that their first correction
    changes.

    \b
      sgec stats train.jsonl dev.jsonl
      sgec import kaldi data/test | sgec stats --by speaker
    """
    from sgec_cli.errors import SgecError
    from sgec_cli.formats.corpus_stats import CorpusStats

    rows = {}
    failed = 0
    for file in files or ["-"]:
        name = "input" if file == "-" else file
        whole = CorpusStats()
        groups: dict[str, CorpusStats] = defaultdict(CorpusStats)
        for record in _records(file):
            whole.add(record)
            if by:
                groups[str(record.get(by))].add(record)
        if list(groups) == ["None"]:
            raise SgecError(f"--by {by}: no record of {name} has that field")
        failed += whole.failed
        rows[name] = whole.summary()
        for value in sorted(groups, key=lambda value: (len(value) * value.isdecimal(), value)):
            rows[f"{name} {by}={value}"] = groups[value].summary()
    click.echo(json.dumps(rows, ensure_ascii=False) if as_json else _table(rows))
    if failed:
        click.echo(
            f"Records that carry an error, and whose words are not counted: {failed}", err=True
        )
        raise click.exceptions.Exit(1)


def _records(file: str) -> Iterable[dict[str, Any]]:
    from sgec_cli.cli.conversion import checked_records
    from sgec_cli.formats import ctm, files, m2, stm, subtitles, switchboard, table

    readers: dict[str, Callable[[files.File], Iterable[files.Fields]]] = {
        ".m2": m2.read,
        ".csv": table.read,
        ".tsv": table.read,
        ".ctm": lambda words: ctm.read([words]),
        ".stm": stm.read,
        ".srt": subtitles.read_srt,
        ".vtt": subtitles.read_vtt,
        ".dff": switchboard.read,
    }
    if Path(file).name.removesuffix(".gz") == "swda.csv":  # its text column holds markup
        readers[".csv"] = switchboard.read
    read = readers.get(Path(file.removesuffix(".gz")).suffix.lower())
    return read(files.read_file(Path(file))) if read else checked_records(file)


def _table(rows: dict[str, dict[str, Any]]) -> str:
    lines = [["Corpus", *_COLUMNS.values()]]
    for name, row in rows.items():
        printable = "".join(letter if letter.isprintable() else "?" for letter in name)
        lines.append([printable, *(_cell(row[column]) for column in _COLUMNS)])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
        for name, *cells in lines
    )


def _cell(value: bool | float | None) -> str:
    if value is None:
        return "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:,}" if isinstance(value, int) else f"{value:.1f}"
