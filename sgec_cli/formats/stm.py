"""NIST STM: one line of reference transcript per stretch of a recording."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from sgec_cli.formats.fields import text_of
from sgec_cli.formats.files import Fields, File
from sgec_cli.formats.plain import one_word
from sgec_cli.formats.timing import stretch
from sgec_cli.formats.transcripts import tidy

_IGNORED = "ignore_time_segment_in_scoring"
# Of the alternatives in { a / b }, the first; "@" is the alternative of no word.
_ALTERNATIVES = re.compile(r"\{([^{}/]*)/[^{}]*\}")
_OPTIONAL = re.compile(r"(?<!\S)\(([^\s()]+)\)(?!\S)")


class Segment(NamedTuple):
    record: Fields
    scored: bool


def read(file: File) -> list[Fields]:
    return tidy(segment.record for segment in segments(file) if segment.scored)


def segments(file: File) -> list[Segment]:
    """Every line's record. Its id is the recording's name, with the times if it has several."""
    found = []
    for number, line in file.filled_lines():
        if line.startswith(";;"):
            continue
        if len(cells := line.split()) < 5:
            raise file.fault("expected RECORDING CHANNEL SPEAKER START END TRANSCRIPT", number)
        recording, channel, speaker, _, _, *words = cells
        start, end = (file.seconds(cell, number) for cell in cells[3:5])
        file.check_stretch(start, end, number)
        if words and words[0].startswith("<") and words[0].endswith(">"):
            del words[0]  # labels, such as <o,f0,female>
        text = _ALTERNATIVES.sub(lambda match: match[1].replace("@", ""), " ".join(words))
        record = {"id": f"{recording}-{channel}-{start:.3f}-{end:.3f}", "recording": recording}
        record |= {"channel": channel, "speaker": speaker}
        rest = {"start": start, "end": end, "transcript": _OPTIONAL.sub(r"\1", text)}
        is_gap = speaker == "inter_segment_gap" and not words
        found.append(Segment(record | rest, _IGNORED not in text.lower() and not is_gap))
    counts = Counter(record["recording"] for record, _ in found)
    for record, _ in found:
        if counts[record["recording"]] == 1:
            record["id"] = record["recording"]
    return found


def names(record: Fields) -> tuple[str, str]:
    """The first two columns of STM and CTM."""
    return one_word(record.get("recording", record["id"])), one_word(record.get("channel", "A"))


def write(records: Iterable[Fields], field: str = "transcript") -> str:
    """Sorted by recording and time, as sclite requires."""
    rows = []
    for record in records:
        recording, channel = names(record)
        speaker = one_word(record.get("speaker") or recording)
        rows.append((recording, channel, *stretch(record), speaker, text_of(record, field).split()))
    return "".join(
        " ".join([recording, channel, speaker, f"{start:.3f}", f"{end:.3f}", *words]) + "\n"
        for recording, channel, start, end, speaker, words in sorted(rows)
    )
