"""NeMo manifests: JSON Lines with `audio_filepath`, `text`, and for a stretch `offset`."""

from collections.abc import Iterator

import msgspec

from sgec_cli.formats.files import Fields, File, default_id, foreign
from sgec_cli.formats.manifests import checked, entries
from sgec_cli.formats.transcripts import tidy


class _Entry(msgspec.Struct):
    audio_filepath: str
    offset: float | None = None
    duration: float | None = None
    speaker: str | int | None = None


def read(file: File, text_key: str | None = None) -> list[Fields]:
    """`text_key` picks another transcript than `text`, such as `pred_text`, and requires it."""
    return tidy(_records(file, text_key))


def _records(file: File, text_key: str | None) -> Iterator[Fields]:
    for line, fields in entries(file):
        entry = checked(file, line, fields, _Entry)
        record: Fields = {"audio": entry.audio_filepath}
        # Without an offset, `duration` only describes the file, and is often rounded.
        if entry.offset is not None:
            record["start"] = entry.offset
            if entry.duration:
                record["end"] = round(entry.offset + entry.duration, 6)
            file.check_stretch(entry.offset, record.get("end"), line)
        name = str(fields.get("id", default_id(record, 0)))
        record["audio"] = file.audio_path(entry.audio_filepath, line, search_above=True)
        text = fields.get(text_key or "text")
        if isinstance(text, str):
            record["transcript"] = text
        elif text is not None or text_key:
            raise file.fault(f"{text_key or 'text'} is missing or is not text", line)
        details = {"duration": entry.duration, "speaker": entry.speaker}
        record |= {key: value for key, value in details.items() if value is not None}
        used = {"id", "audio_filepath", "offset", text_key or "text", *details}
        yield {"id": name, **record, **{foreign(k): v for k, v in fields.items() if k not in used}}
