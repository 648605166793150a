"""Praat TextGrids: tiers of utterances, words, disfluencies and corrections."""

from collections.abc import Iterable, Iterator

from praatio.utilities.textgrid_io import getTextgridAsStr

from sgec_cli.formats.fields import text_of, word_edits
from sgec_cli.formats.files import Fields
from sgec_cli.formats.timing import has_word_times, stretch, timed_words
from sgec_cli.records.record import Edit

_Interval = tuple[float, float, str]
_DISFLUENCIES = {"F": "filler", "R": "repetition", "S": "self-correction"}
_SHORTEST = 0.001  # Praat has no intervals of no length


def write(records: Iterable[Fields]) -> str:
    """The grid of one recording. With several speakers, each has tiers of their own."""
    records = list(records)
    several = len({record.get("speaker") for record in records}) > 1
    tiers: dict[str, list[_Interval]] = {}
    for record in records:
        for name, intervals in _intervals(record):
            prefix = f"{record.get('speaker', 'unknown')} - " if several else ""
            tiers.setdefault(prefix + name, []).extend(intervals)
    lanes = {
        f"{name} {number}" if number > 1 else name: lane
        for name, intervals in tiers.items()
        for number, lane in enumerate(_lanes(intervals), 1)
    }
    ends = [lane[-1][1] for lane in lanes.values() if lane]
    span = {"xmin": 0, "xmax": max([_SHORTEST, *ends, *(stretch(r)[1] for r in records)])}
    grid = [
        {"class": "IntervalTier", "name": name, "entries": lane, **span}
        for name, lane in lanes.items()
    ]
    text: str = getTextgridAsStr({"tiers": grid, **span}, "long_textgrid", includeBlankSpaces=True)
    return text


def _intervals(record: Fields) -> Iterator[tuple[str, list[_Interval]]]:
    for field in ("transcript", "fluent", "corrected"):
        if field == "transcript" or field in record:
            text = " ".join(text_of(record, field).split())
            yield field, [(*stretch(record), text)] if text else []
    if has_word_times(record):
        words = timed_words(record, "transcript")
        yield "words", [(word.start, word.end, word.text) for word in words]
        if "tags" in record and len(record["tags"]) == len(words):
            tagged = zip(words, record["tags"], strict=True)
            found = [(w.start, w.end, _DISFLUENCIES[t]) for w, t in tagged if t in _DISFLUENCIES]
            yield "disfluencies", found
    if "edits" in record:
        timed = [
            edit for edit in word_edits(record) if "audio_start" in edit and "audio_end" in edit
        ]
        yield "edits", [(edit["audio_start"], edit["audio_end"], _label(edit)) for edit in timed]


def _label(edit: Edit) -> str:
    change = f"{edit['original'] or '_'} -> {edit['correction'] or '_'}"
    return f"{change} ({edit['type']})" if "type" in edit else change


def _lanes(intervals: list[_Interval]) -> list[list[_Interval]]:
    """A tier cannot hold overlapping intervals, so those go on to further tiers."""
    lanes: list[list[_Interval]] = [[]]
    for start, end, label in sorted(intervals, key=lambda interval: interval[0]):
        start, end = round(start, 3), round(max(end, round(start, 3) + _SHORTEST), 3)
        lane = next((lane for lane in lanes if not lane or lane[-1][1] <= start), None)
        if lane is None:
            lanes.append(lane := [])
        lane.append((start, end, label))
    return lanes
