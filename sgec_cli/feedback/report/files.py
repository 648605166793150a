"""Writing pages, without ever replacing a file that is somebody's work."""

import hashlib
import os
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path

from sgec_cli.errors import SgecError
from sgec_cli.feedback.report import pages
from sgec_cli.feedback.report.answer import Answer, read_answer
from sgec_cli.feedback.report.students import students, titles
from sgec_cli.feedback.report.wording import printable
from sgec_cli.records.record import Record

_STANDARD_OUTPUT = ("-", "/dev/stdout")
_NAME_BYTES = 100
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


@dataclass
class Written:
    """`problems` are the records that failed or cannot be played: a title and a message each."""

    page: Path | None = None
    overview: Path | None = None
    student_pages: list[Path] = field(default_factory=list)
    kept: list[Path] = field(default_factory=list)
    """Files that were in the way, and were left as they are."""
    problems: dict[tuple[str, str], None] = field(default_factory=dict)


def check_targets(html: Path | None, html_dir: Path | None, overwrite: bool = False) -> None:
    """Raise SgecError now if the pages could not be written later."""
    if html:
        if html.is_dir():
            raise SgecError(f"{html} is a folder; --html-dir writes a page for each student")
        if not _is_stream(html):
            if not overwrite and not _is_replaceable(html):
                raise SgecError(
                    f"{html} exists, and is not a page as sgec wrote it; "
                    "choose another name, or replace it with --overwrite"
                )
            _check_folder(html.resolve().parent)
    if html_dir:
        _check_folder(html_dir.resolve())


def write_pages(
    records: Iterable[Record],
    html: Path | None = None,
    html_dir: Path | None = None,
    overwrite: bool = False,
) -> Written:
    """Write one page with every record, or an overview and a page for each student, or both."""
    answers = [read_answer(record) for record in records]
    if not answers:
        raise SgecError("the input holds no records, so no page was written")
    check_targets(html, html_dir, overwrite)
    written = Written(page=html)
    if html:
        sections = pages.sections(answers)
        speakers = {answer.speaker for answer in answers}
        name = printable(speakers.pop() or "") if len(speakers) == 1 else None
        _write(html, pages.feedback_page(name, sections))
        if not html_dir:
            written.problems = dict.fromkeys(_problems("", sections))
    if html_dir:
        _write_class(answers, html_dir, written)
    return written


def _write_class(answers: list[Answer], folder: Path, written: Written) -> None:
    names = _FileNames(folder, written)
    written.overview = names.free("index")
    # A line that could not be read is nobody's.
    orphans = [a for a in answers if a.error and not (a.speaker or a.audio or a.lines)]
    lost = set(map(id, orphans))
    for title, answer in zip(titles(orphans), orphans, strict=True):
        written.problems[title, answer.error or ""] = None
    notes: list[tuple[str, str]] = []
    links = []
    for student in students([answer for answer in answers if id(answer) not in lost]):
        path = names.free(_safe_name(student.name))
        sections = pages.sections(student.answers)
        _write(path, pages.feedback_page(student.name, sections))
        written.student_pages.append(path)
        written.problems |= dict.fromkeys(_problems(f"{student.name}: ", sections))
        notes += [(f"{student.name}: {s.title}", note) for s in sections for note in s.answer.notes]
        links.append((student, path.name))
    _write(written.overview, pages.overview_page(links, [*written.problems, *notes]))


def _problems(prefix: str, sections: list[pages.Section]) -> Iterator[tuple[str, str]]:
    for section in sections:
        if section.answer.error:
            yield prefix + section.title, section.answer.error
        elif section.lost:
            yield prefix + section.title, f"The page has no sound for it. {section.lost}"


class _FileNames:
    """Hands out each name once, even where a file system ignores case."""

    def __init__(self, folder: Path, written: Written) -> None:
        self._folder = folder
        self._kept = written.kept
        self._candidates: dict[str, Iterator[str]] = {}
        page = written.page.resolve() if written.page else None
        self._taken = {page.name.casefold()} if page and page.parent == folder.resolve() else set()

    def free(self, stem: str) -> Path:
        suffixes = self._candidates.setdefault(stem, chain([""], (f"-{n}" for n in count(2))))
        while True:
            path = self._folder / f"{stem}{next(suffixes)}.html"
            if path.name.casefold() in self._taken:
                continue
            self._taken.add(path.name.casefold())
            if not path.is_symlink() and _is_replaceable(path):
                return path
            self._kept.append(path)


def _safe_name(name: str) -> str:
    """Letters of any script stay, with their accents and vowel signs."""
    letters = unicodedata.normalize("NFC", name)
    words = "".join(c if unicodedata.category(c)[0] in "LMN" or c == "_" else " " for c in letters)
    stem = "-".join(words.split()).encode()[:_NAME_BYTES].decode(errors="ignore") or "student"
    return f"{stem}-page" if _WINDOWS_DEVICES.fullmatch(stem) else stem


def _seal(content: bytes) -> bytes:
    """A page's last line. It shows that sgec wrote the page, and that nobody has changed it."""
    return f"<!-- sgec {hashlib.sha256(content).hexdigest()} -->\n".encode()


def _is_replaceable(path: Path) -> bool:
    if not path.is_file():
        return not path.exists()
    with path.open("rb") as file:
        if not (start := file.read(15)):
            return True
        content = start + file.read() if start == b"<!doctype html>" else b""
    length = len(_seal(b""))
    return content[-length:] == _seal(content[:-length])


def _is_stream(path: Path) -> bool:
    return str(path) in _STANDARD_OUTPUT or (path.exists() and not path.is_file())


def _check_folder(folder: Path) -> None:
    """The folder itself is made when there is something to write."""
    existing = next(path for path in (folder, *folder.parents) if path.exists())
    if not existing.is_dir():
        raise SgecError(f"cannot write pages in {folder}: {existing} is a file, not a folder")
    if not os.access(existing, os.W_OK | os.X_OK):
        raise SgecError(f"cannot write pages in {folder}: Permission denied")


def _write(path: Path, page: str) -> None:
    content = page.encode() + b"\n"
    content += _seal(content)
    if str(path) in _STANDARD_OUTPUT:
        sys.stdout.buffer.write(content)
        return
    if _is_stream(path):
        path.write_bytes(content)
        return
    target = path.resolve()
    temporary = target.with_name(f".sgec-{os.getpid()}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            temporary.touch(target.stat().st_mode & 0o777 if target.exists() else 0o666)
            temporary.write_bytes(content)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as failure:
        raise SgecError(f"cannot write {path}: {failure.strerror}") from None
