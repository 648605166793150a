"""Cutting a recording at its pauses into chunks that a recogniser can take, and joining words."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from sgec_cli.asr.engine import Samples
from sgec_cli.asr.pauses import FRAME, FRAMES_PER_SECOND, Activity, measure_activity, moving_average
from sgec_cli.records.record import Word

# A pause is a stretch this long that stays this far below the speech around it. The silence
# before a "p" or "t" is shorter.
_PAUSE_SECONDS = 0.24
_PAUSE_DECIBELS = 25
# Two chunks' times for one word differ by less than this.
_TIME_TOLERANCE = 0.3


@dataclass(frozen=True)
class Chunking:
    """Lengths in seconds."""

    longest: float = 25.0
    long_silence: float = 2.0
    """A silence this long ends a chunk and is skipped."""
    margin: float = 0.2
    """The silence kept before and after speech."""
    overlap: float = 2.0
    """Where there is no pause to cut at, both chunks reach this far past the cut."""


@dataclass
class Chunk:
    samples: Samples
    start: float
    """Seconds from the first sample of the stream."""
    seam: float | None = None
    """If it overlaps the chunk before: the time at which it takes over."""


def split_at_pauses(blocks: Iterable[Samples], chunking: Chunking) -> Iterator[Chunk]:
    """The stretches that hold sound, in order. How the samples come in blocks doesn't matter."""
    window = _frames(chunking.longest + chunking.long_silence + chunking.margin) * FRAME
    margin, overlap = _frames(chunking.margin), _frames(chunking.overlap)
    source = iter(blocks)
    buffer = np.zeros(0, np.float32)
    passed = 0
    seam: float | None = None
    while True:
        while len(buffer) <= window and (block := next(source, None)) is not None:
            buffer = np.concatenate([buffer, block])
        is_last = len(buffer) <= window
        activity = measure_activity(buffer[:window])
        sound = np.flatnonzero(activity.sound)
        if not len(sound) and is_last:
            return
        step = (int(sound[0]) if len(sound) else len(activity.sound)) - margin
        if step <= 0 or (is_last and len(sound)):
            first = max(step, 0)
            cut, in_pause = _find_cut(activity, first, chunking, len(buffer) / FRAME)
            stop = cut if in_pause else cut + overlap
            samples = _at_normal_level(buffer[first * FRAME : stop * FRAME])
            yield Chunk(samples, (passed + first) / FRAMES_PER_SECOND, seam)
            if is_last and sound[-1] < cut:
                return
            seam = None if in_pause else (passed + cut) / FRAMES_PER_SECOND
            step = cut if in_pause else cut - overlap
        buffer = buffer[step * FRAME :]
        passed += step


def _find_cut(
    activity: Activity, first: int, chunking: Chunking, available: float
) -> tuple[int, bool]:
    """The frame at which the chunk that begins at `first` ends, and whether that is in a pause."""
    longest, margin = _frames(chunking.longest), _frames(chunking.margin)
    sound = np.flatnonzero(activity.sound)
    silences = np.diff(sound, append=np.inf)
    end = int(sound[np.argmax(silences > _frames(chunking.long_silence))]) + 1 + margin
    if min(end, available) - first <= longest:
        return end, True
    # Averaging over several widths prefers a long pause to a short one, and the middle of either.
    loud = np.percentile(activity.level[first:], 90)
    level = np.maximum(activity.level, loud - 2 * _PAUSE_DECIBELS)
    depth = sum(moving_average(level, _frames(seconds)) for seconds in (0.1, 0.3, 0.9))
    overlap = _frames(chunking.overlap)
    earliest = first + max(longest // 4, 2 * overlap)
    # A scrap left over at the end would be recognised without context.
    latest = max(earliest + 1, min(first + longest - overlap, end - longest // 8))
    cut = earliest + int(np.argmin(np.asarray(depth)[earliest:latest]))
    around = slice(cut - _frames(_PAUSE_SECONDS / 2), cut + _frames(_PAUSE_SECONDS / 2))
    is_quiet = level[around].max() < loud - _PAUSE_DECIBELS
    return cut, bool(is_quiet or not activity.sound[around].any())


def join_words(words: list[Word], following: list[Word], seam: float | None) -> None:
    """Append the next chunk's words, keeping once those that both chunks heard around `seam`."""
    if seam is None:
        words.extend(following)
        return
    near = len(words)
    while near and _middle(words[near - 1]) > seam - 1:
        near -= 1
    # Changing over at a word that both agree on is safe even where their times differ a little.
    shared = [
        (abs(_middle(old) - seam) + 4 * apart, i, j)
        for i, old in enumerate(words[near:], near)
        for j, new in enumerate(following)
        if old["word"] == new["word"]
        and (apart := abs(_middle(old) - _middle(new))) < _TIME_TOLERANCE
    ]
    if shared:
        _, i, j = min(shared)
        words[i + 1 :] = following[j + 1 :]
    else:
        words[near:] = [word for word in words[near:] if _middle(word) < seam]
        words.extend(word for word in following if _middle(word) >= seam)


def _middle(word: Word) -> float:
    return (word["start"] + word["end"]) / 2


def _at_normal_level(samples: Samples) -> Samples:
    """Recognisers lose very quiet speech in their own noise floor, and expect nothing over 1."""
    samples = samples - samples.mean()
    peak = float(np.abs(samples).max())
    return samples * np.float32(0.5 / peak) if 0 < peak < 0.1 or peak > 1.1 else samples


def _frames(seconds: float) -> int:
    return round(seconds * FRAMES_PER_SECOND)
