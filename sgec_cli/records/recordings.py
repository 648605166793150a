"""Records for the audio files and folders that a user names."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from sgec_cli.errors import RecordError, SgecError
from sgec_cli.records.jsonl import to_record
from sgec_cli.records.parsing import Entry, without_surrogates
from sgec_cli.records.record import Record

_AUDIO = (
    "aac ac3 aif aifc aiff amr ape au awb caf dss flac gsm m4a m4b mka mp2 mp3 mpga oga ogg opus "
    "rf64 snd sph spx voc w64 wav wave weba wma wv"
)
_VIDEO = "3g2 3gp 3gpp asf avi flv m2ts m4v mkv mov mp4 mpeg mpg mts ogv ts webm wmv"
MEDIA_SUFFIXES = frozenset(f".{name}" for name in f"{_AUDIO} {_VIDEO}".split())


def recording_records(paths: Iterable[str]) -> list[Record]:
    """One record per file, named as typed. A file that is named is never skipped."""
    here = Path.cwd()
    files: list[dict[str, str]] = []
    for path in paths:
        if not path or not os.path.isdir(path):  # noqa: PTH112 (never raises, unlike pathlib)
            files.append({"audio": path})
        elif found := list(_media_files(path, ())):
            files += [{"audio": file, "audio_folder": str(here / path)} for file in found]
        else:
            raise SgecError(f"there is no audio or video file in the folder {path}")
    return [to_record(_entry(number, file), here) for number, file in enumerate(files, 1)]


def _entry(number: int, fields: dict[str, str]) -> Entry:
    readable = {name: without_surrogates(path) for name, path in fields.items()}
    failure = RecordError("invalid_encoding", "the file's name is not UTF-8; rename it")
    return Entry(number, readable, None if readable == fields else failure)


def _media_files(folder: str, above: tuple[Path, ...]) -> Iterator[str]:
    real = Path(folder).resolve()
    if real in above:  # a link back up
        return
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as failure:
        raise SgecError(f"cannot read the folder {folder}: {failure.strerror}") from None
    for entry in entries:
        if entry.name.startswith("."):
            continue
        if os.path.isdir(entry):  # noqa: PTH112
            yield from _media_files(entry.path, (*above, real))
        elif Path(entry.name).suffix.lower() in MEDIA_SUFFIXES:
            yield entry.path
