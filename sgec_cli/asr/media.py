"""Opening a media file, and only that file, and learning its length."""

import functools
import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import av
from av.container import InputContainer

from sgec_cli.errors import RecordError

# These hold no sound themselves: they name other files or network streams.
_INDIRECT_FORMATS = {"concat", "dash", "hls", "imf", "rtp", "rtsp", "sap", "sdp", "vobsub"}
# FFmpeg may guess the length of these from their first frames' bit rate.
_GUESSED_LENGTH = {"mp3", "aac", "amr", "ac3", "mpeg", "mpegts"}
# About the least that a speech codec needs.
_FEWEST_BYTES_PER_SECOND = 500


@contextmanager
def open_media(path: str | Path) -> Iterator[InputContainer]:
    _check_file(path)
    options = {"protocol_whitelist": "file", "format_whitelist": _direct_formats()}
    try:
        # With "file:" in front, FFmpeg cannot take a name with a colon for a protocol.
        with av.open(f"file:{path}", container_options=options, metadata_errors="ignore") as media:
            if not media.streams.audio:
                raise RecordError("no_audio_track", f"{path} has no sound track")
            if sound_track(media).codec_context is None:
                raise RecordError("unreadable_audio", f"the sound of {path} is in an unknown codec")
            yield media
    except av.FFmpegError as failure:
        raise RecordError(
            "unreadable_audio",
            f"{path} is not a recording, or is damaged ({failure.strerror}); "
            "playlists are not followed",
        ) from None


def _check_file(path: str | Path) -> None:
    try:
        status = Path(path).stat()
    except (FileNotFoundError, NotADirectoryError, ValueError):
        # A manifest's folder may already have been put in front of the address.
        if re.search(r"(^|/)[a-z][a-z0-9+]+:/", str(path)):
            message = f"{path} is a URL, and sgec reads only local files; download it first"
            raise RecordError("remote_audio", message) from None
        raise RecordError("missing_audio", f"there is no file {path}") from None
    except OSError as failure:
        raise RecordError("unreadable_audio", f"cannot read {path}: {failure.strerror}") from None
    if not stat.S_ISREG(status.st_mode):
        raise RecordError("unreadable_audio", f"{path} is a folder, pipe or device, not a file")
    if not status.st_size:
        raise RecordError("empty_audio", f"{path} is empty")
    if not os.access(path, os.R_OK):
        raise RecordError("unreadable_audio", f"cannot read {path}: Permission denied")


@functools.cache
def _direct_formats() -> str:
    return ",".join(av.formats_available - _INDIRECT_FORMATS)


def sound_track(container: InputContainer) -> av.AudioStream:
    """The track that a player would choose: the first marked as default, else the first."""
    tracks = container.streams.audio
    return next((t for t in tracks if t.disposition & t.disposition.default), tracks[0])


def header_duration(container: InputContainer) -> float | None:
    stream = sound_track(container)
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    return container.duration / av.time_base if container.duration else None


def is_cut_short(
    path: str | Path, container: InputContainer, stated: float | None, reached: float
) -> bool:
    if container.format.name == "wav":
        # FFmpeg reports the length that is there. Streaming writers promise 2 or 4 GB.
        with Path(path).open("rb") as file:
            header = file.read(8)
        promised = int.from_bytes(header[4:], "little")
        return header[:4] == b"RIFF" and Path(path).stat().st_size + 1024 < promised < 0x7FFF0000
    if container.format.name in _GUESSED_LENGTH or container.streams.video:
        return False
    return stated is not None and reached < stated - 0.5


def lasts_longer(path: str | Path, container: InputContainer, seconds: float) -> bool:
    """Answered without decoding: by the header or, where that is in doubt, from the packets."""
    stated = header_duration(container)
    if stated is None:
        if Path(path).stat().st_size < seconds * _FEWEST_BYTES_PER_SECOND:
            return False
    elif stated <= seconds or container.format.name not in _GUESSED_LENGTH:
        return stated > seconds
    with open_media(path) as again, suppress(av.FFmpegError):
        track = sound_track(again)
        ticks = seconds / float(track.time_base or 1)
        for packet in again.demux(track):
            if (ticks := ticks - (packet.duration or 0)) < 0:
                return True
    return False
