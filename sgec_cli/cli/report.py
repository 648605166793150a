import io
import os
import shutil
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import click

from sgec_cli.cli.stream_options import Command
from sgec_cli.cli.streams import refuse_to_overwrite, text_source
from sgec_cli.errors import SgecError
from sgec_cli.records.driver import type_failure
from sgec_cli.records.record import Record

_LISTED = 10


def html_options(function: Command) -> Command:
    """Pass the command `html` and `html_dir`."""
    html = click.option(
        "--html",
        metavar="FILE",
        type=click.Path(path_type=Path, readable=False),
        help="Write one web page with all the feedback and the recordings.",
    )
    html_dir = click.option(
        "--html-dir",
        metavar="DIR",
        type=click.Path(path_type=Path, readable=False),
        help="Write a class overview, and a page for each speaker, else subfolder, else file.",
    )
    return html(html_dir(function))


def page_writer(
    html: Path | None, html_dir: Path | None, overwrite: bool = False
) -> Callable[[Iterable[Record]], None] | None:
    """Check the targets, and give a function that writes the pages and says what it wrote."""
    if not html and not html_dir:
        return None
    from sgec_cli.feedback.report.files import check_targets, write_pages
    from sgec_cli.feedback.report.wording import counted, printable

    check_targets(html, html_dir, overwrite)
    label = click.get_current_context().command_path

    def write(records: Iterable[Record]) -> None:
        written = write_pages(records, html, html_dir, overwrite)
        messages = [f"{title}: {problem}" for title, problem in written.problems]
        if len(messages) > _LISTED:
            messages[_LISTED:] = [f"and {len(messages) - _LISTED:,} more, named in the pages"]
        messages += [
            f"left {path} alone: it is not a page as sgec wrote it" for path in written.kept
        ]
        if written.page:
            messages.append(f"wrote {written.page}")
        if written.overview:
            students = counted(len(written.student_pages), "student")
            messages.append(f"wrote pages for {students}; the overview is {written.overview}")
        for message in messages:
            click.echo(printable(f"{label}: {message}"), err=True)

    return write


@click.command("report")
@click.argument("file", default="-")
@html_options
@click.option(
    "--overwrite", is_flag=True, help="Replace the --html file even if sgec did not write it."
)
def command(file: str, html: Path | None, html_dir: Path | None, overwrite: bool) -> None:
    """Show feedback in the terminal or as a web page.

    FILE holds the records of any stage; the default is standard input. A page works offline, and
    clicking a correction plays that moment of the recording.

    \b
      sgec run answer.wav | sgec report
      sgec report results.jsonl --html feedback.html
      sgec report results.jsonl --html-dir pages/
    """
    source = text_source(file, "auto")
    refuse_to_overwrite(source, html or 1)
    write = page_writer(html, html_dir, overwrite)
    failed: Counter[bool] = Counter()

    def records() -> Iterator[Record]:
        for record in source.records:
            failed[bool(record.get("error") or type_failure(record))] += 1
            yield record
        if not failed:
            raise SgecError("the input holds no records")

    if write:
        write(records())
    else:
        _show(records())
    raise click.exceptions.Exit(1 if failed[True] else 0)


def _show(records: Iterable[Record]) -> None:
    from sgec_cli.feedback.report.answer import read_answer
    from sgec_cli.feedback.report.terminal import show

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    on_screen = sys.stdout.isatty()
    colour = on_screen and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    width = min(shutil.get_terminal_size().columns, 100) if on_screen else None
    for number, text in enumerate(show(map(read_answer, records), width)):
        click.echo("\n" * bool(number) + text, nl=False, color=colour)
