"""What every import ends with: choosing speakers, rewriting texts and checking ids."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import cast

from sgec_cli.errors import SgecError
from sgec_cli.formats import rewrite
from sgec_cli.formats.files import Fields, read_file, some
from sgec_cli.formats.transcripts import attach_audio
from sgec_cli.records.jsonl import encode_record
from sgec_cli.records.record import Record

SHARED_OPTIONS = ("speech_like", "detokenise", "speakers", "exclude_speakers", "audio")


def finish(
    records: Iterable[Fields],
    speech_like: bool = False,
    detokenise: bool = False,
    speakers: Path | None = None,
    exclude_speakers: Path | None = None,
    audio: Path | None = None,
) -> list[bytes]:
    """All the lines of JSON Lines, so that a fault anywhere stops the import before any is used."""
    if speakers or exclude_speakers:
        records = _of_speakers(records, speakers, exclude_speakers)
    if audio:
        records = attach_audio(list(records), audio)
    if detokenise:
        records = map(rewrite.detokenised, records)
    if speech_like:
        records = map(rewrite.speech_like, records)
    lines = []
    ids: Counter[str] = Counter()
    channels: dict[str, set[str]] = {}
    for record in records:
        ids[record["id"]] += 1
        if "audio" in record and "channel" in record:
            channels.setdefault(str(record["audio"]), set()).add(str(record["channel"]))
        lines.append(encode_record(cast(Record, record)))
    if repeated := [name for name, count in ids.items() if count > 1]:
        raise SgecError(f"these ids are repeated: {some(repeated)}")
    if not lines:
        raise SgecError("found nothing to import")
    if mixed := [path for path, used in channels.items() if len(used) > 1]:
        warning = "`sgec transcribe` hears all channels at once, so save each as its own file"
        print(f"Warning: {warning}: {some(mixed)}", file=sys.stderr)
    return lines


def _of_speakers(
    records: Iterable[Fields], keep: Path | None, drop: Path | None
) -> Iterator[Fields]:
    kept, dropped = (
        {_speaker(line) for _, line in read_file(path).filled_lines()} if path else set()
        for path in (keep, drop)
    )
    seen = set()
    for record in records:
        if record.get("speaker") is None:
            raise SgecError(f"cannot choose by speaker: record {record['id']!r} has none")
        seen.add(speaker := _speaker(str(record["speaker"])))
        if speaker not in dropped and (not keep or speaker in kept):
            yield record
    # A list that matches nobody would silently leave held-out speakers in the training data.
    for path, listed in ((keep, kept), (drop, dropped)):
        if path and not listed & seen:
            raise SgecError(f"none of the speakers in {path} is in the input")


def _speaker(name: str) -> str:
    """Spreadsheets drop the zeros of 00005."""
    return name.lstrip("0") if name.isdecimal() else name
