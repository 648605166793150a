"""Cutting a recording at its pauses into chunks that a recogniser can take, and joining words."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from sgec_cli.asr.engine import Samples
from sgec_cli.asr.pauses import FRAME, FRAMES_PER_SECOND, Activity, measure_activity, moving_average
from sgec_cli.records.record import Word

# A pause is a stretch this long that stays this far below the speech around it. Cut at a shorter
# one, a recogniser tends to guess the next word, which the next chunk then has too.
_PAUSE_SECONDS = 0.4
_PAUSE_DECIBELS = 25
# Two chunks' times for one word differ by less than this.
_TIME_TOLERANCE = 0.8
_MOST_SHARED_WORDS = 30


@dataclass(frozen=True)
class Chunking:
    """Lengths in seconds."""

    longest: float = 25.0
    long_silence: float = 2.0
    """A silence this long ends a chunk and is skipped."""
    margin: float = 0.2
    """The silence kept before and after speech."""
    overlap: float = 3.0
    """Where there is no pause to cut at, a chunk reaches this far into the next."""


@dataclass
class Chunk:
    samples: Samples
    start: float
    """Seconds from the first sample of the stream."""
    seam: float | None = None
    """If it overlaps the chunk before: the middle of what they share."""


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
            seam = None if in_pause else (passed + cut + overlap / 2) / FRAMES_PER_SECOND
            step = cut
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
    earliest = first + max(longest // 3, overlap)
    # A scrap left over at the end would be recognised without context.
    latest = max(earliest + 1, min(first + longest - overlap, end - 2 * overlap))
    cut = earliest + int(np.argmin(np.asarray(depth)[earliest:latest]))
    around = slice(cut - _frames(_PAUSE_SECONDS / 2), cut + _frames(_PAUSE_SECONDS / 2))
    is_quiet = level[around].max() < loud - _PAUSE_DECIBELS
    return cut, bool(is_quiet or not activity.sound[around].any())


def join_words(words: list[Word], following: list[Word], seam: float | None) -> None:
    """Append the next chunk's words, keeping once those that both chunks heard around `seam`."""
    if seam is None:
        words.extend(following)
        return
    near = max(0, len(words) - _MOST_SHARED_WORDS)
    ending = words[near:]
    # Changing over at a word that both agree on is safe even where their times differ.
    shared = [
        (4 * apart + abs(_middle(old) - seam) / 4 - _agreement(ending, i, following, j), i, j)
        for i, old in enumerate(ending)
        for j, new in enumerate(following[:_MOST_SHARED_WORDS])
        if old["word"] == new["word"]
        and (apart := abs(_middle(old) - _middle(new))) < _TIME_TOLERANCE
    ]
    if shared:
        _, i, j = min(shared)
        words[near + i + 1 :] = following[j + 1 :]
        return
    # Where only one of them heard anything, that one is right.
    seam = min(seam, ending[-1]["end"] if ending else 0.0)
    if later := [word for word in following if _middle(word) >= seam]:
        words[near:] = [word for word in ending if _middle(word) < later[0]["start"]] + later


def _agreement(first: list[Word], i: int, second: list[Word], j: int) -> int:
    """How many of the neighbours of `first[i]` and `second[j]` are the same words."""
    return sum(
        first[i + step]["word"] == second[j + step]["word"]
        for step in (-2, -1, 1, 2)
        if 0 <= i + step < len(first) and 0 <= j + step < len(second)
    )


def _middle(word: Word) -> float:
    return (word["start"] + word["end"]) / 2


def _at_normal_level(samples: Samples) -> Samples:
    """Recognisers lose very quiet speech in their own noise floor, and expect nothing over 1."""
    samples = samples - samples.mean()
    peak = float(np.abs(samples).max())
    return samples * np.float32(0.5 / peak) if 0 < peak < 0.1 or peak > 1.1 else samples


def _frames(seconds: float) -> int:
    return round(seconds * FRAMES_PER_SECOND)
