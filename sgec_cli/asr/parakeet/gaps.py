"""Speech that the model passed over, and words that it made of noise.

A voice detector is asked about both, and loaded only when a chunk raises the question.
"""

from typing import Protocol

import numpy as np

from sgec_cli.asr.engine import SAMPLE_RATE, Samples
from sgec_cli.asr.pauses import FRAME, measure_activity, moving_average, speech_stretches
from sgec_cli.records.record import Word

# Longer than the silences that a chunk may hold.
_GAP_SECONDS = 2.5
_SPEECH_IN_GAP_SECONDS = 1.0
_WORD_MARGIN_SECONDS = 0.1
# A stretch longer than this is heard in two parts. Insisting on it would make up a sentence.
_SPLIT_SECONDS = 6.0
# What the model makes of noise is a few words ("Thank you.", "Yeah."), never all of them sure.
_FEW_WORDS = 3
_SURE = 0.9
# It also guesses at a next word as the voice fades: a brief, unlikely one at the very end.
_GUESS = 0.3
_GUESS_SECONDS = 0.2
_FADE_SECONDS = 0.6
# The model's own confidence means little where it had to be persuaded.
_INSISTED_CONFIDENCE = 0.3


class Listener(Protocol):
    def listen(self, samples: Samples) -> list[Word]:
        """The model's words, which may be none."""

    def insist(self, samples: Samples, onset: float) -> list[Word]:
        """Words at any cost, for speech that begins at `onset` seconds."""


def match_speech(samples: Samples, words: list[Word], listener: Listener) -> list[Word]:
    """The words, with those added that were missed and those removed that were not spoken."""
    if not words:
        return _second_try(samples, 0.0, listener)
    doubtful = len(words) <= _FEW_WORDS and all(word["confidence"] < _SURE for word in words)
    if doubtful and not speech_stretches(samples):
        return []
    if len(words) > 1 and _is_afterthought(samples, words[-1]):
        words = words[:-1]
    starts = [0.0, *(word["end"] + _WORD_MARGIN_SECONDS for word in words)]
    ends = [*(word["start"] - _WORD_MARGIN_SECONDS for word in words), len(samples) / SAMPLE_RATE]
    found: list[Word] = []
    for start, end in zip(starts, ends, strict=True):
        if end - start >= _GAP_SECONDS:
            gap = samples[int(start * SAMPLE_RATE) : int(end * SAMPLE_RATE)]
            found += _shifted(_second_try(gap, _SPEECH_IN_GAP_SECONDS, listener), start)
    return sorted(words + found, key=lambda word: word["start"])


def _is_afterthought(samples: Samples, last: Word) -> bool:
    return (
        last["confidence"] < _GUESS
        and last["end"] - last["start"] < _GUESS_SECONDS
        and len(samples) / SAMPLE_RATE - last["start"] < _FADE_SECONDS
    )


def _second_try(samples: Samples, least_speech: float, listener: Listener) -> list[Word]:
    speech = speech_stretches(samples)
    if sum(end - start for start, end in speech) <= least_speech:
        return []
    if len(samples) > _SPLIT_SECONDS * SAMPLE_RATE:
        cut = _quietest_near_middle(samples)
        first, second = (
            match_speech(part, listener.listen(part), listener) for part in np.split(samples, [cut])
        )
        return first + _shifted(second, cut / SAMPLE_RATE)
    words = listener.insist(samples, speech[0][0])
    for word in words:
        word["confidence"] = min(word["confidence"], _INSISTED_CONFIDENCE)
    return words


def _quietest_near_middle(samples: Samples) -> int:
    level = moving_average(measure_activity(samples).level, 5)
    third = len(level) // 3
    return (third + int(level[third:-third].argmin())) * FRAME


def _shifted(words: list[Word], seconds: float) -> list[Word]:
    for word in words:
        word["start"] += seconds
        word["end"] += seconds
    return words
