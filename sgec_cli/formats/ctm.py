"""NIST CTM: one line per word, with its time and perhaps a confidence."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate

from sgec_cli.errors import SgecError
from sgec_cli.formats import stm
from sgec_cli.formats.fields import fault
from sgec_cli.formats.files import Fields, File, some
from sgec_cli.formats.timing import timed_words
from sgec_cli.formats.transcripts import is_marker, tidy

_Track = tuple[str, str]  # recording and channel


def read(files: Iterable[File], segments: File | None = None) -> list[Fields]:
    """One record per recording and channel, or per line of the STM file `segments`."""
    tracks: dict[_Track, list[Fields]] = {}
    for file in files:
        for number, line in file.filled_lines():
            if not line.startswith(";;"):
                track, word = _word(file, number, line)
                tracks.setdefault(track, []).extend([] if is_marker(word["word"]) else [word])
    for words in tracks.values():
        words.sort(key=lambda word: word["start"])
    records = _cut(tracks, segments) if segments else _whole(tracks)
    for record in records:
        words = record.pop("words")
        record |= {"transcript": " ".join(word["word"] for word in words), "words": words}
    return tidy(records)


def _word(file: File, number: int, line: str) -> tuple[_Track, Fields]:
    if len(cells := line.split()) < 5:
        raise file.fault("expected RECORDING CHANNEL START DURATION WORD [CONFIDENCE]", number)
    start, duration = (file.seconds(cell, number) for cell in cells[2:4])
    word: Fields = {"word": cells[4], "start": start, "end": round(start + duration, 6)}
    if cells[5:] and cells[5].upper() not in ("NA", "<NA>"):
        try:
            confidence = float(cells[5].replace(",", "."))
        except ValueError:
            confidence = -1
        # Posteriors summed in single precision come out a little over 1.
        if not 0 <= confidence <= 1.01:
            raise file.fault(f"the confidence {cells[5]!r} is not a number from 0 to 1", number)
        word["confidence"] = min(confidence, 1.0)
    return (cells[0], cells[1]), word


def _whole(tracks: dict[_Track, list[Fields]]) -> list[Fields]:
    channels = Counter(recording for recording, _ in tracks)
    return [
        {
            "id": f"{recording}-{channel}" if channels[recording] > 1 else recording,
            "recording": recording,
            "channel": channel,
            "words": words,
        }
        for (recording, channel), words in tracks.items()
    ]


def _cut(tracks: dict[_Track, list[Fields]], file: File) -> list[Fields]:
    """As in sclite, a word goes to the first segment that ends after its middle, else the last."""
    segments = stm.segments(file)
    by_track: dict[_Track, list[Fields]] = {}
    for record, _ in sorted(segments, key=lambda segment: segment.record["start"]):
        record["words"] = []
        by_track.setdefault((record["recording"], record["channel"]), []).append(record)
    if unknown := [" ".join(track) for track in tracks if track not in by_track]:
        raise SgecError(f"{file.name} has no line for the recording and channel {some(unknown)}")
    for track, words in tracks.items():
        records = by_track[track]
        ends = list(accumulate((record["end"] for record in records), max))
        for word in words:
            place = bisect_right(ends, (word["start"] + word["end"]) / 2)
            records[min(place, len(records) - 1)]["words"].append(word)
    return [record for record, scored in segments if scored]


def write(records: Iterable[Fields], field: str = "transcript") -> str:
    """Sorted by recording and time, as sclite requires."""
    rows = []
    owners: dict[_Track, str] = {}
    for record in records:
        track = stm.names(record)
        owner = str(record.get("recording", record["id"]))
        if owners.setdefault(track, owner) != owner:
            raise fault(record, f"without its spaces, its name is the same as {owners[track]!r}")
        for word in timed_words(record, field):
            line = f"{' '.join(track)} {word.start:.3f} {word.end - word.start:.3f} {word.text}"
            confidence = "" if word.confidence is None else f" {word.confidence:g}"
            rows.append((track, word.start, f"{line}{confidence}\n"))
    return "".join(line for *_, line in sorted(rows, key=lambda row: row[:2]))
