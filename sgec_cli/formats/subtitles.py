"""SRT and WebVTT subtitles."""

import html
import re
from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import NamedTuple

import srt
import webvtt
from webvtt.errors import MalformedCaptionError, MalformedFileError

from sgec_cli.formats.fields import text_of
from sgec_cli.formats.files import STANDARD_INPUT, Fields, File
from sgec_cli.formats.timing import Timed, has_word_times, stretch, timed_words
from sgec_cli.formats.transcripts import tidy

# Two lines of 42 letters for at most seven seconds is the broadcasters' rule.
_MAX_LETTERS = 84
_MAX_SECONDS = 7.0
_PAUSE_SECONDS = 1.0
_SRT_STYLE = re.compile(r"</?(?:[biu]|font)\b[^<>]*>|\{\\[^{}]*\}", re.IGNORECASE)
_SOUND = re.compile(r"\[[^\[\]]*\]|♪")
_TIMES = re.compile(r"^[ \t]*\d+[:,.].*-->", re.MULTILINE)
# Players would take such text for styling. SRT has no escapes, but a word joiner is invisible.
_SRT_MARKUP = re.compile(r"<(?=/?[a-zA-Z])|\{(?=\\)|--(?=>)|^(?=\d+[,.:]\d+[,.:]\d)")
_JOINER = "\u2060"


class Cue(NamedTuple):
    start: float
    end: float
    text: str
    name: str | None = None
    speaker: str | None = None


def read_srt(file: File) -> list[Fields]:
    cues = []
    # The library's pattern backtracks over runs of white space.
    text = re.sub(r"\n\n+", "\n\n", "\n".join(" ".join(line.split()) for line in file.lines()))
    try:
        for cue in srt.parse(text.strip() + "\n\n"):
            said = _SRT_STYLE.sub("", cue.content).replace(_JOINER, "")
            cues.append(Cue(cue.start.total_seconds(), cue.end.total_seconds(), said))
    except srt.SRTParseError as failure:
        raise file.fault(f"not an SRT cue: {failure.unmatched_content[:60]!r}") from None
    except (srt.TimestampParseError, OverflowError, ValueError) as failure:
        raise file.fault(f"a cue has an impossible number or time: {failure}") from None
    return _records(file, cues)


def read_vtt(file: File) -> list[Fields]:
    text = "\n".join(line.strip() for line in file.lines()).strip()
    try:
        cues = [
            Cue(_seconds(c.start), _seconds(c.end), html.unescape(c.text), c.identifier, c.voice)
            for c in webvtt.from_string(text).captions
        ]
    except MalformedFileError:
        raise file.fault("not WebVTT: the first line must be WEBVTT") from None
    except (MalformedCaptionError, ValueError) as failure:
        raise file.fault(f"a cue cannot be read: {failure}") from None
    return _records(file, cues)


def _seconds(timestamp: str) -> float:
    seconds: float = srt.srt_timestamp_to_timedelta(timestamp).total_seconds()
    return seconds


def _records(file: File, cues: list[Cue]) -> list[Fields]:
    # Both libraries pass over a cue whose times they cannot read, or take it for text.
    if (lost := len(_TIMES.findall(file.text())) - len(cues)) > 0:
        raise file.fault(f"{lost} of its cues have times that cannot be read")
    recording = "recording" if file.name == STANDARD_INPUT else file.stem
    records = []
    for number, cue in enumerate(cues, 1):
        file.check_stretch(cue.start, cue.end, None)
        # Cue numbers start again in every file, so they cannot be ids.
        name = cue.name if cue.name and not cue.name.isdecimal() else f"{recording}-{number:04}"
        record = {"id": name, "recording": recording, "start": cue.start, "end": cue.end}
        if cue.speaker:
            record["speaker"] = html.unescape(cue.speaker)
        records.append(record | {"transcript": _SOUND.sub(" ", cue.text)})
    return tidy(records)


def write_srt(records: Iterable[Fields], field: str) -> str:
    blocks = []
    for number, cue in enumerate(_cues(records, field), 1):
        text = _SRT_MARKUP.sub(lambda match: match[0] + _JOINER, cue.text)
        blocks.append(srt.Subtitle(number, _delta(cue.start), _delta(cue.end), text).to_srt())
    return "".join(blocks)


def write_vtt(records: Iterable[Fields], field: str) -> str:
    captions = []
    for cue in _cues(records, field):
        start, end = (srt.timedelta_to_srt_timestamp(_delta(t)).replace(",", ".") for t in cue[:2])
        voice = f"<v {_escape(cue.speaker)}>" if cue.speaker else ""
        name = " ".join(cue.name.replace("-->", "->").split()) if cue.name else None
        captions.append(webvtt.Caption(start, end, voice + _escape(cue.text), name))
    content: str = webvtt.WebVTT(captions=captions).content
    return content


def _escape(text: str) -> str:
    return html.escape(" ".join(text.split()), quote=False)


def _delta(seconds: float) -> timedelta:
    return timedelta(milliseconds=round(seconds * 1000))


def _cues(records: Iterable[Fields], field: str) -> list[Cue]:
    """A record is one cue, unless its words have times: then it is cut into readable pieces."""
    cues = []
    for record in records:
        if not (text := " ".join(text_of(record, field).split())):
            continue
        if has_word_times(record):
            lines = _lines(timed_words(record, field), _sentence_ends(record))
            pieces = [(w[0].start, w[-1].end, " ".join(word.text for word in w)) for w in lines]
        else:
            pieces = [(*stretch(record), text)]
        speaker = None if record.get("speaker") is None else str(record["speaker"])
        for number, piece in enumerate(pieces, 1):
            name = f"{record['id']}-{number}" if len(pieces) > 1 else record["id"]
            cues.append(Cue(*piece, name, speaker))
    return sorted(cues, key=lambda cue: cue.start)


def _sentence_ends(record: Fields) -> list[float]:
    """When each sentence but the last ends."""
    if len(record.get("sentences", [])) < 2:
        return []
    source = timed_words(record, "fluent" if "fluent" in record else "transcript")
    ends = (sentence["end"] for sentence in record["sentences"][:-1])
    return [source[end - 1].end for end in ends if 0 < end <= len(source)]


def _lines(words: list[Timed], breaks: list[float]) -> Iterator[list[Timed]]:
    """Cut at sentence ends and long pauses, then halve what is too long at its widest gap."""
    line: list[Timed] = []
    breaks = sorted(breaks, reverse=True)
    for word in words:
        new_sentence = False
        while breaks and (word.start + word.end) / 2 >= breaks[-1]:
            breaks.pop()
            new_sentence = True
        if line and (new_sentence or word.start - line[-1].end >= _PAUSE_SECONDS):
            yield from _halved(line)
            line = []
        line.append(word)
    yield from _halved(line)


def _halved(line: list[Timed]) -> Iterator[list[Timed]]:
    letters = sum(len(word.text) + 1 for word in line) - 1
    if len(line) < 2 or (letters <= _MAX_LETTERS and line[-1].end - line[0].start <= _MAX_SECONDS):
        yield line
        return
    third = max(len(line) // 3, 1)
    cut = max(
        range(third, len(line) - third + 1),
        key=lambda n: (round(line[n].start - line[n - 1].end, 2), -abs(2 * n - len(line))),
    )
    yield from _halved(line[:cut])
    yield from _halved(line[cut:])
