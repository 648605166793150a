"""Lhotse manifests: cuts, or supervisions with their recordings."""

from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from sgec_cli.formats.files import Fields, File
from sgec_cli.formats.manifests import checked, entries
from sgec_cli.formats.transcripts import tidy


class _Source(msgspec.Struct):
    type: str
    source: Any
    channels: list[int] = []


class _Recording(msgspec.Struct):
    id: str | int
    sources: list[_Source]
    transforms: list[Any] | None = None


class _Supervision(msgspec.Struct):
    id: str | int
    recording_id: str | int
    start: float
    duration: float
    channel: int | list[int] = 0
    text: str | None = None
    speaker: str | int | None = None
    language: str | None = None
    gender: str | None = None
    custom: dict[str, Any] | None = None


class _Cut(msgspec.Struct):
    id: str | int
    start: float
    duration: float
    channel: int | list[int] = 0
    supervisions: list[_Supervision] = []
    recording: _Recording | None = None


class _Place(msgspec.Struct):
    """A recording, with where it was read, for its relative paths and for messages."""

    recording: _Recording
    file: File
    line: int | None

    def audio(self, channel: int | list[int]) -> str:
        name, sources = self.recording.id, self.recording.sources
        wanted = set(channel if isinstance(channel, list) else [channel])
        source = next((s for s in sources if wanted <= set(s.channels)), None)
        if source is None:
            problem = f"has no one file with the channels {sorted(wanted)}"
        elif source.type != "file" or not isinstance(source.source, str):
            problem = f"is a {source.type}, which sgec never runs or opens"
        elif self.recording.transforms:
            problem = "has transforms, so its times are not those of its file"
        else:
            return self.file.audio_path(source.source, self.line, search_above=True)
        raise self.file.fault(f"the recording {name} {problem}; save it as a file", self.line)


def read(files: Iterable[File]) -> list[Fields]:
    """One record per supervision; a cut or a set of recordings with none gives audio alone."""
    records: list[Fields] = []
    places: dict[str, _Place] = {}
    loose: list[tuple[File, int | None, _Supervision]] = []
    for file in files:
        for line, entry in entries(file):
            if "sources" in entry:
                place = _Place(checked(file, line, entry, _Recording), file, line)
                if places.setdefault(str(place.recording.id), place) is not place:
                    raise file.fault(f"the recording id {place.recording.id} is repeated", line)
            elif "recording_id" in entry:
                loose.append((file, line, checked(file, line, entry, _Supervision)))
            elif "tracks" in entry:
                raise file.fault("a mixed cut has no one audio file; save it as one first", line)
            else:
                records += _cut(file, line, checked(file, line, entry, _Cut))
    for file, line, supervision in loose:
        name = str(supervision.recording_id)
        if places and name not in places:
            raise file.fault(f"the recording {name} is not among the recordings", line)
        records.append(_record(file, line, supervision, places.get(name), 0))
    if not loose and not records:
        for name, place in places.items():
            channels = [n for source in place.recording.sources for n in source.channels]
            records.append({"id": name, "audio": place.audio(channels)})
    return tidy(records)


def _cut(file: File, line: int | None, cut: _Cut) -> Iterator[Fields]:
    place = _Place(cut.recording, file, line) if cut.recording else None
    name = cut.recording.id if cut.recording else cut.id
    whole = _Supervision(cut.id, name, 0, cut.duration, cut.channel)
    for supervision in cut.supervisions or [whole]:
        yield _record(file, line, supervision, place, cut.start)


def _record(
    file: File, line: int | None, supervision: _Supervision, place: _Place | None, offset: float
) -> Fields:
    """`offset` is where the cut starts: the times of its supervisions count from there."""
    start = round(offset + supervision.start, 6)
    end = round(start + supervision.duration, 6)
    file.check_stretch(start, end, line)
    record = {
        "id": str(supervision.id),
        "recording": str(supervision.recording_id),
        "channel": supervision.channel if isinstance(supervision.channel, int) else None,
        "audio": place.audio(supervision.channel) if place else None,
        "start": start,
        "end": end,
        "speaker": supervision.speaker,
        "transcript": supervision.text,
        "language": supervision.language,
        "gender": supervision.gender,
        "custom": supervision.custom,
    }
    return {name: value for name, value in record.items() if value is not None}
