"""When each word of a record's transcript, fluent text or correction was said."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import PurePath
from typing import NamedTuple

from sgec_cli.errors import RecordError
from sgec_cli.formats.fields import fault, text_of, word_edits
from sgec_cli.formats.files import MAX_SECONDS, Fields
from sgec_cli.records.record import Edit


class Timed(NamedTuple):
    text: str
    start: float
    end: float
    confidence: float | None = None


def has_word_times(record: Fields) -> bool:
    """Whether `words` has times, and is not left over from before `transcript` was edited."""
    words = record.get("words", [])
    current = [word["word"] for word in words] == record.get("transcript", "").split()
    return "words" in record and current and all("start" in w and "end" in w for w in words)


def timed_words(record: Fields, field: str) -> list[Timed]:
    """The words of `transcript`, `fluent` or `corrected`. A new word shares the old one's time."""
    wanted = text_of(record, field).split()
    if not wanted:
        return []
    if not has_word_times(record):
        advice = (
            "`sgec transcribe` writes them, and `sgec disfluency` realigns an edited transcript"
        )
        raise fault(record, f"it has no times for the words of its transcript; {advice}")
    words = [Timed(w["word"], w["start"], w["end"], w.get("confidence")) for w in record["words"]]
    if field != "transcript" and len(record.get("tags", "")) == len(words):
        words = [word for word, tag in zip(words, record["tags"], strict=True) if tag == "O"]
    if field == "corrected" and words:
        words = list(_corrected(words, word_edits(record)))
    if [word.text for word in words] != wanted:
        raise fault(record, f"its {field} does not follow from its transcript, tags and edits")
    return words


def _corrected(words: list[Timed], edits: list[Edit]) -> Iterator[Timed]:
    done = 0
    for edit in edits:
        yield from words[done : edit["start"]]
        done = edit["end"]
        if old := words[edit["start"] : edit["end"]]:
            start, end = old[0].start, old[-1].end
        else:
            start = end = words[done].start if done < len(words) else words[-1].end
        new = edit["correction"].split()
        step = (end - start) / max(len(new), 1)
        for n, text in enumerate(new):
            yield Timed(text, start + n * step, start + (n + 1) * step, edit.get("confidence"))
    yield from words[done:]


def stretch(record: Fields) -> tuple[float, float]:
    """The part of the recording that a record covers."""
    start = record.get("start", 0.0)
    ends = [word["end"] for word in record.get("words", []) if "end" in word]
    if "end" in record:
        return start, record["end"]
    if isinstance(record.get("duration"), int | float) and 0 <= record["duration"] <= MAX_SECONDS:
        return start, max([start + record["duration"], *ends])
    if not ends and record.get("transcript", record.get("text")) and not record.get("error"):
        return start, max(start, _length_of_audio(record))
    return start, max([start, *ends])


def _length_of_audio(record: Fields) -> float:
    from sgec_cli.asr.audio import stated_duration

    with suppress(RecordError):
        if "audio" in record and (seconds := stated_duration(record["audio"])):
            return seconds
    raise fault(record, "it has no times: no end, duration, words or readable audio")


def by_recording(records: Iterable[Fields]) -> list[tuple[str, list[Fields]]]:
    """The records of each recording, with a name for it."""
    groups: dict[str, tuple[str, list[Fields]]] = {}
    for record in records:
        name = PurePath(record["audio"]).stem if "audio" in record else record.get("recording")
        # Stretches with no recording named are of one recording; whole recordings are not.
        name = str(name or ("recording" if "start" in record else record["id"]))
        groups.setdefault(record.get("audio", name), (name, []))[1].append(record)
    return list(groups.values())
