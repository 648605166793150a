import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import quote

import click

from sgec_cli.cli.conversion import checked_records, output_options, write_files
from sgec_cli.errors import SgecError

Records = list[dict[str, Any]]
# One text, or for a format with a file per recording or record: each one's name, suffix and text.
Documents = list[tuple[str, str, str]]
Writer = Callable[..., str | Documents]

_spoken_field = click.option(
    "--field",
    type=click.Choice(["transcript", "fluent", "corrected"]),
    default="transcript",
    show_default=True,
    help="The text to write.",
)
_output_dir = click.option(
    "--output-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write to; needed when there is more than one file to write.",
)


@click.group("export")
def command() -> None:
    """Turn records into other tools' files.

    Records come from FILE or standard input. One that carries an error is written as empty or
    unchanged, so that lines stay aligned, and the exit status is then 1.

    \b
      sgec correct < source.txt | sgec export text --field corrected
      sgec run answer.wav | sgec export textgrid -o answer.TextGrid
      sgec run answers/ | sgec export csv --excel -o edits.csv
    """


def _exporter(name: str) -> Callable[[Writer], click.Command]:
    """Make a subcommand, with the shared options, of a function from records to text."""

    def register(writer: Writer) -> click.Command:
        @click.argument("file", default="-")
        @output_options
        @functools.wraps(writer)
        def run(
            file: str,
            output: Path | None,
            overwrite: bool,
            output_dir: Path | None = None,
            **options: Any,
        ) -> None:
            if output and output_dir:
                raise click.UsageError("give either --output or --output-dir")
            records = list(checked_records(file))
            texts = _targets(writer(records, **options), output, output_dir)
            contents = {path: [text.encode(errors="replace")] for path, text in texts.items()}
            write_files(contents, overwrite, [Path(file)])
            if failed := [record["id"] for record in records if record.get("error")]:
                from sgec_cli.formats.files import some

                click.echo(f"These records carry an error: {some(map(repr, failed))}", err=True)
                raise click.exceptions.Exit(1)

        return command.command(name)(run)

    return register


def _targets(
    written: str | Documents, output: Path | None, folder: Path | None
) -> dict[Path | None, str]:
    if isinstance(written, str):
        return {output: written}
    if folder is None:
        if len(written) > 1:
            raise SgecError(f"there are {len(written)} files to write; name an --output-dir")
        return {output: written[0][2]}
    folder.mkdir(parents=True, exist_ok=True)
    targets: dict[Path | None, str] = {}
    taken: set[str] = set()
    copies: dict[str, int] = {}
    for name, suffix, text in written:
        # A name is never a path. Some file systems ignore case, or stop at 255 bytes.
        safe = "".join(c if c.isalnum() or c in " ()" else quote(c, safe="") for c in name)
        stem = safe = safe.encode()[-200:].decode(errors="ignore").lstrip(".") or "_"
        while (stem + suffix).casefold() in taken:
            copies[safe + suffix] = copies.get(safe + suffix, 1) + 1
            stem = f"{safe}-{copies[safe + suffix]}"
        taken.add((stem + suffix).casefold())
        targets[folder / (stem + suffix)] = text
    return targets


@_exporter("text")
@click.option(
    "--field",
    help="Any field; ref.fluent and corrected.0 reach inside. By default the latest text: "
    "corrected, else fluent, transcript or text.",
)
@click.option("--ids", is_flag=True, help="Start each line with the id, as Kaldi does.")
def _text(records: Records, field: str | None, ids: bool) -> str:
    """One field as plain text, a line per record."""
    from sgec_cli.formats import plain

    return plain.write(records, field or plain.latest_field(records), ids)


@_exporter("m2")
@click.option(
    "--tokenise",
    "--tokenize",
    is_flag=True,
    help="Split punctuation and contractions off, as errant_parallel -tok does.",
)
def _m2(records: Records, tokenise: bool) -> str:
    """M2, for m2scorer and errant_compare.

    Edits are written as they are; where a record has none, ERRANT finds them from `corrected`.
    """
    from sgec_cli.formats import m2

    return m2.write(records, tokenise)


@_exporter("csv")
@click.option("--rejected", is_flag=True, help="Also list the edits that `filter` removed.")
@click.option("--excel", is_flag=True, help="Start with the mark that tells Excel it is UTF-8.")
def _csv(records: Records, rejected: bool, excel: bool) -> str:
    """A table with one row per edit.

    Text that a spreadsheet would run as a formula gets an apostrophe in front.
    """
    from sgec_cli.formats import edit_table

    return ("\ufeff" if excel else "") + edit_table.write(records, rejected)


@_exporter("ctm")
@_spoken_field
def _ctm(records: Records, field: str) -> str:
    """NIST CTM: words with times and confidences, for sclite."""
    from sgec_cli.formats import ctm

    return ctm.write(records, field)


@_exporter("stm")
@_spoken_field
def _stm(records: Records, field: str) -> str:
    """NIST STM: references, for sclite."""
    from sgec_cli.formats import stm

    return stm.write(records, field)


@_exporter("srt")
@_spoken_field
@_output_dir
def _srt(records: Records, field: str) -> Documents:
    """SRT subtitles, a file per recording."""
    from sgec_cli.formats.subtitles import write_srt

    return _per_recording(records, ".srt", functools.partial(write_srt, field=field))


@_exporter("vtt")
@_spoken_field
@_output_dir
def _vtt(records: Records, field: str) -> Documents:
    """WebVTT subtitles, a file per recording."""
    from sgec_cli.formats.subtitles import write_vtt

    return _per_recording(records, ".vtt", functools.partial(write_vtt, field=field))


@_exporter("textgrid")
@_output_dir
def _textgrid(records: Records) -> Documents:
    """Praat TextGrids, a file per recording."""
    from sgec_cli.formats import textgrid

    return _per_recording(records, ".TextGrid", textgrid.write)


@_exporter("hoo")
@_output_dir
def _hoo(records: Records) -> Documents:
    """HOO XML, a file per record.

    --output-dir also gets the texts that the offsets count in.
    """
    from sgec_cli.formats import fields, hoo

    documents = [(record["id"], ".xml", hoo.write(record)) for record in records]
    if click.get_current_context().params["output_dir"]:
        documents += [(record["id"], ".txt", fields.source_of(record)) for record in records]
    return documents


def _per_recording(records: Records, suffix: str, write: Callable[[Records], str]) -> Documents:
    from sgec_cli.formats.timing import by_recording

    return [(name, suffix, write(group)) for name, group in by_recording(records)]
