"""Reading sentences from plain text files, without holding a file in memory."""

import gzip
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from sgec_cli.errors import SgecError

_BOUNDARY = re.compile(
    r"""(?<!\b[A-Z])(?<!\b(?:Mr|Ms|Dr|St|al|vs))(?<!\b(?:Mrs|Fig|e\.g|i\.e))
    [.?!]["”’)]*\ (?=["“‘(]?[A-Z])""",
    re.VERBOSE,
)
_FINISHED = re.compile(r"""[.?!:]["”’)]*$""")
# Shorter lines are headings or list items, and longer ones were not wrapped by an editor.
_WRAPPED_WIDTHS = range(40, 133)


def text_files(paths: Iterable[Path]) -> list[Path]:
    """The files named, and the .txt and .txt.gz files under the folders named."""
    files = []
    for path in paths:
        found = [path]
        if path.is_dir():
            found = sorted([*path.rglob("[!.]*.txt"), *path.rglob("[!.]*.txt.gz")])
            if not found:
                raise SgecError(f"the folder {path} holds no .txt or .txt.gz file")
        files += found
    return files


def read_lines(path: Path) -> Iterator[str]:
    """Each line, with single spaces between its words."""
    try:
        with (gzip.open if path.suffix == ".gz" else open)(
            path, "rt", encoding="utf-8-sig"
        ) as file:
            for line in file:
                if "\0" in line:
                    raise SgecError(f"{path} is not UTF-8 text; save it as UTF-8")
                yield " ".join(line.split())
    except UnicodeError:
        raise SgecError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    except (OSError, EOFError, zlib.error) as failure:
        raise SgecError(f"cannot read {path}: {failure}") from None


def read_sentences(path: Path) -> Iterator[str]:
    """The sentences of a file that has a sentence, paragraph or document a line, or is wrapped."""
    carried = ""
    for line in read_lines(path):
        text = f"{carried} {line}".strip()
        start = 0
        for boundary in _BOUNDARY.finditer(text):
            yield text[start : boundary.end() - 1]
            start = boundary.end()
        rest = text[start:]
        wrapped = len(line) in _WRAPPED_WIDTHS and not _FINISHED.search(rest)
        carried = rest if wrapped and not rest.islower() and len(rest) < 1000 else ""
        if rest and not carried:
            yield rest
    if carried:
        yield carried
