import functools
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from sgec_cli.cli.conversion import checked_records, output_options, write_files

Records = Iterable[dict[str, Any]]
Reader = Callable[..., Records]

_FILE = click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)
_PLACE = click.Path(exists=True, allow_dash=True, path_type=Path)
_file = click.argument("file", type=_FILE, default="-")
_paths = click.argument("paths", type=_PLACE, nargs=-1, required=True)
_audio = click.option(
    "--audio",
    type=click.Path(exists=True, path_type=Path),
    help="The recording, or a folder in which recordings are found by name.",
)
_SHARED = (
    click.option(
        "--speech-like",
        is_flag=True,
        help="Lower the case, drop punctuation and spell out numbers; text becomes transcript.",
    ),
    click.option("--detokenise", "--detokenize", is_flag=True, help='"do n\'t ." to "don\'t."'),
    click.option("--speakers", type=_FILE, help="Keep only these speakers, listed one a line."),
    click.option("--exclude-speakers", type=_FILE, help="Leave out these speakers."),
    output_options,
)


@click.group("import")
def command() -> None:
    """Turn other tools' files into records.

    The result serves as input to the stages and as a reference for `sgec score`. Nothing is written
    unless everything could be read. Files may be gzipped, and PATHS may be folders or archives.

    \b
      sgec import m2 gold.m2 > gold.jsonl
      sgec import kaldi data/test > clips.jsonl
      sgec import parallel source.txt ref0.txt ref1.txt --speech-like
    """


def _importer(name: str) -> Callable[[Reader], click.Command]:
    """Make a subcommand, with the shared options, of a function that returns records."""

    def register(reader: Reader) -> click.Command:
        @functools.wraps(reader)
        def run(output: Path | None, overwrite: bool, **options: Any) -> None:
            from sgec_cli.formats.finishing import SHARED_OPTIONS, finish

            shared = {name: options.pop(name) for name in SHARED_OPTIONS if name in options}
            lines = finish(reader(**options), **shared)
            given = [v if isinstance(v, tuple) else (v,) for v in (options | shared).values()]
            inputs = [path for values in given for path in values if isinstance(path, Path)]
            write_files({output: lines}, overwrite, inputs)

        subcommand = command.command(name)(run)
        for option in _SHARED:
            known = len(subcommand.params)
            option(subcommand)
            subcommand.params[known:] = reversed(subcommand.params[known:])
        return subcommand

    return register


@_importer("text")
@_file
@click.option(
    "--field",
    type=click.Choice(["text", "transcript", "fluent", "corrected"]),
    default="text",
    show_default=True,
    help="What the lines are; another corrector's output is `corrected`.",
)
def _text(file: Path, field: str) -> Records:
    """Plain text, one record a line."""
    from sgec_cli.formats import files, plain

    return plain.read(files.read_file(file), field)


@_importer("parallel")
@click.argument("source", type=_FILE)
@click.argument("corrected", type=_FILE, nargs=-1, required=True)
def _parallel(source: Path, corrected: tuple[Path, ...]) -> Records:
    """A source file and its corrections, line by line."""
    from sgec_cli.formats import files, plain

    return plain.read_parallel(files.read_file(source), [files.read_file(p) for p in corrected])


@_importer("m2")
@_file
def _m2(file: Path) -> Records:
    """M2, in the NUS or the ERRANT dialect."""
    from sgec_cli.formats import files, m2

    return m2.read(files.read_file(file))


@_importer("csv")
@_file
@click.option(
    "--column",
    "columns",
    metavar="FIELD=HEADING",
    multiple=True,
    help='The column of a field, as in text="Student answer". Repeat it for more.',
)
@click.option("--header", metavar="NAME,NAME", help="The headings of a table that has none.")
def _csv(file: Path, columns: tuple[str, ...], header: str | None) -> Records:
    """A table with commas, semicolons or tabs; also named tsv.

    Columns headed id, audio, start, end, speaker, text, transcript, tags, fluent, corrected and
    context become those fields. Others are kept as text.
    """
    from sgec_cli.formats import files, table

    pairs = [column.partition("=")[::2] for column in columns]
    if not all(field in table.FIELDS and heading for field, heading in pairs):
        fields = ", ".join(table.FIELDS)
        raise click.UsageError(f"--column takes FIELD=HEADING, where FIELD is one of {fields}")
    chosen = {heading: field for field, heading in pairs}
    return table.read(files.read_file(file), chosen, header.split(",") if header else ())


command.add_command(_csv, "tsv")


@_importer("edits")
@_file
def _edits(file: Path) -> Records:
    """The table of edits that `sgec export csv` writes."""
    from sgec_cli.formats import edit_table, files

    return edit_table.read(files.read_file(file))


@_importer("kaldi")
@click.argument("folder", type=_PLACE)
def _kaldi(folder: Path) -> Records:
    """A Kaldi data folder, or one file of "ID words" lines.

    A wav.scp entry that is a shell command is refused, never run.
    """
    from sgec_cli.formats import kaldi

    return kaldi.read_folder(folder)


@_importer("nemo")
@_file
@click.option("--text-key", metavar="KEY", help="The transcript's key, if not text: pred_text.")
def _nemo(file: Path, text_key: str | None) -> Records:
    """A NeMo manifest."""
    from sgec_cli.formats import files, nemo

    return nemo.read(files.read_file(file), text_key)


@_importer("lhotse")
@_paths
def _lhotse(paths: tuple[Path, ...]) -> Records:
    """Lhotse cuts, or supervisions and their recordings."""
    from sgec_cli.formats import files, lhotse

    return lhotse.read(files.read_files(paths, [".jsonl", ".json"]))


@_importer("ctm")
@_paths
@click.option("--stm", type=_FILE, help="Cut into this file's segments, with the same ids.")
@_audio
def _ctm(paths: tuple[Path, ...], stm: Path | None) -> Records:
    """NIST CTM: words with times, one record per recording."""
    from sgec_cli.formats import ctm, files

    return ctm.read(files.read_files(paths, [".ctm"]), files.read_file(stm) if stm else None)


@_importer("stm")
@_file
@_audio
def _stm(file: Path) -> Records:
    """NIST STM: one record per segment."""
    from sgec_cli.formats import files, stm

    return stm.read(files.read_file(file))


@_importer("srt")
@_paths
@_audio
def _srt(paths: tuple[Path, ...]) -> Records:
    """SRT subtitles: one record per cue."""
    from sgec_cli.formats import subtitles

    return _each(paths, [".srt"], subtitles.read_srt)


@_importer("vtt")
@_paths
@_audio
def _vtt(paths: tuple[Path, ...]) -> Records:
    """WebVTT subtitles: one record per cue."""
    from sgec_cli.formats import subtitles

    return _each(paths, [".vtt"], subtitles.read_vtt)


@_importer("hoo")
@_paths
def _hoo(paths: tuple[Path, ...]) -> Records:
    """HOO texts with their gold or system XML.

    0001GE.xml holds the edits of 0001.txt: its name starts with the text's.
    """
    from sgec_cli.formats import files, hoo

    return hoo.read(files.read_files(paths, [".txt", ".xml"]))


@_importer("nict-jle")
@_paths
@click.option(
    "--all-sentences",
    is_flag=True,
    help="Also keep short, fillers-only, cut-off and unintelligible sentences.",
)
@click.option("--context", is_flag=True, help="Add the fields context, question and complete.")
def _nict_jle(paths: tuple[Path, ...], all_sentences: bool, context: bool) -> Records:
    """The NICT JLE Corpus: the learners' sentences."""
    from sgec_cli.formats import files, nict

    return nict.read_corpus(files.read_files(paths, [".txt"]), all_sentences, context)


@_importer("switchboard")
@_paths
@click.option("--split", type=click.Choice(["train", "dev", "test"]), help="Keep one split.")
@click.option("--drop-partial-words", is_flag=True, help='Leave out fragments such as "th-".')
def _switchboard(paths: tuple[Path, ...], split: str | None, drop_partial_words: bool) -> Records:
    """Switchboard's disfluency markup: .dff, .utt or SwDA's CSV."""
    from sgec_cli.formats import switchboard

    read = functools.partial(switchboard.read, partial_words=not drop_partial_words)
    records = _each(paths, [".dff", ".utt", ".utt.csv", "swda.csv"], read)
    return (record for record in records if split in (None, record["split"]))


@_importer("disfl-qa")
@_paths
def _disfl_qa(paths: tuple[Path, ...]) -> Records:
    """Disfl-QA's questions; --speech-like adds tags."""
    from sgec_cli.formats import disfl_qa

    spoken = click.get_current_context().params["speech_like"]
    return _each(paths, [".json"], functools.partial(disfl_qa.read, spoken=spoken))


@_importer("jsonl")
@_file
def _jsonl(file: Path) -> Records:
    """Records, to make them speech-like or to pick speakers."""
    return checked_records(str(file))


def _each(paths: Iterable[Path], suffixes: list[str], read: Reader) -> Records:
    from sgec_cli.formats.files import read_files

    return (record for file in read_files(paths, suffixes) for record in read(file))
