"""Kaldi data folders: `text`, `wav.scp`, `segments` and `utt2spk`."""

import re
from collections.abc import Collection
from pathlib import Path

from sgec_cli.errors import SgecError
from sgec_cli.formats.files import Fields, File, read_file, some
from sgec_cli.formats.transcripts import tidy

_NAMES = ("text", "wav.scp", "segments", "utt2spk")


def read_folder(path: Path) -> list[Fields]:
    """A data folder, or one file in the layout of `text`, such as a recogniser's output."""
    if not path.is_dir():
        return read({"wav.scp" if path.suffix == ".scp" else "text": read_file(path)})
    files = {name: read_file(path / name) for name in _NAMES if (path / name).exists()}
    if "text" not in files and "wav.scp" not in files:
        raise SgecError(f"{path} is not a Kaldi data folder: it has neither text nor wav.scp")
    return read(files)


def read(files: dict[str, File]) -> list[Fields]:
    """One record per utterance, from a folder's files by name."""
    columns: dict[str, dict[str, Fields]] = {}
    audio = _recordings(files["wav.scp"]) if "wav.scp" in files else None
    if "segments" in files:
        columns["segments"] = _segments(files["segments"], audio)
    elif audio is not None:
        columns["wav.scp"] = {name: {"audio": path} for name, path in audio.items()}
    for name, field in (("utt2spk", "speaker"), ("text", "transcript")):
        if name in files:
            columns[name] = {key: {field: rest} for key, (_, rest) in _table(files[name]).items()}
    leader = "text" if "text" in columns else next(iter(columns))
    for name, column in columns.items():
        _check_has(files[name], column, files[leader], columns[leader])
        _check_has(files[leader], columns[leader], files[name], column)
    return tidy(
        {"id": key} | {k: v for column in columns.values() for k, v in column[key].items()}
        for key in columns[leader]
    )


def _check_has(file: File, ids: Collection[str], other: File, wanted: Collection[str]) -> None:
    if missing := [key for key in wanted if key not in ids]:
        raise file.fault(f"lacks these ids of {other.name}: {some(missing)}")


def _table(file: File) -> dict[str, tuple[int, str]]:
    """By the first word of each line: the line's number and the rest of it."""
    table: dict[str, tuple[int, str]] = {}
    for number, line in file.filled_lines():
        key = line.split(maxsplit=1)[0]
        if key in table:
            raise file.fault(f"the id {key} is already on line {table[key][0]}", number)
        table[key] = number, line.removeprefix(key).strip()
    return table


def _recordings(file: File) -> dict[str, str]:
    paths = {}
    for key, (number, entry) in _table(file).items():
        if "|" in entry:
            message = f"{key} is a shell command, which sgec never runs; give the file's path"
            raise file.fault(message, number)
        if entry in ("", "-") or re.search(r"\.ark(:\d+)?$", entry):
            raise file.fault(f"{key} needs the path of an audio file", number)
        paths[key] = file.audio_path(entry, number, search_above=True)
    return paths


def _segments(file: File, audio: dict[str, str] | None) -> dict[str, Fields]:
    segments = {}
    for key, (number, rest) in _table(file).items():
        if len(rest.split()) != 3:
            raise file.fault("expected UTTERANCE RECORDING START END", number)
        recording, start, end = rest.split()
        segment: Fields = {"recording": recording}
        if audio is not None:
            if recording not in audio:
                raise file.fault(f"the recording {recording} is not in wav.scp", number)
            segment["audio"] = audio[recording]
        segment["start"] = file.seconds(start, number)
        if not re.fullmatch(r"-1(\.0*)?", end):  # -1 is the end of the recording
            segment["end"] = file.seconds(end, number)
        file.check_stretch(segment["start"], segment.get("end"), number)
        segments[key] = segment
    return segments
