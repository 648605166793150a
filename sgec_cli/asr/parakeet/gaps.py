"""Speech that the model passed over, and words that it made of noise.

A voice detector is asked about both, and loaded only when a chunk raises the question.
"""

from collections.abc import Callable

from sgec_cli.asr.engine import SAMPLE_RATE, Samples
from sgec_cli.asr.pauses import speech_stretches
from sgec_cli.records.record import Word

# Longer than the silences that a chunk may hold.
_GAP_SECONDS = 2.5
_SPEECH_IN_GAP_SECONDS = 1.0
_WORD_MARGIN_SECONDS = 0.1
# What the model makes of noise is a few words ("Thank you.", "Yeah."), never all of them sure.
_FEW_WORDS = 3
_SURE = 0.9
# It also guesses at a next word as the voice fades: a brief, unlikely one at the very end.
_GUESS = 0.3
_GUESS_SECONDS = 0.2
_FADE_SECONDS = 0.6
# The model's own confidence means little where it first heard nothing.
_SECOND_TRY_CONFIDENCE = 0.3


def match_speech(
    samples: Samples, words: list[Word], listen_again: Callable[[Samples, float], list[Word]]
) -> list[Word]:
    """`listen_again` gets a stretch with speech but no words, and when the speech begins in it."""
    if not words:
        return _second_try(samples, 0.0, 0.0, listen_again)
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
            found += _second_try(gap, start, _SPEECH_IN_GAP_SECONDS, listen_again)
    return sorted(words + found, key=lambda word: word["start"])


def _is_afterthought(samples: Samples, last: Word) -> bool:
    return (
        last["confidence"] < _GUESS
        and last["end"] - last["start"] < _GUESS_SECONDS
        and len(samples) / SAMPLE_RATE - last["start"] < _FADE_SECONDS
    )


def _second_try(
    samples: Samples,
    offset: float,
    least_speech: float,
    listen_again: Callable[[Samples, float], list[Word]],
) -> list[Word]:
    speech = speech_stretches(samples)
    if sum(end - start for start, end in speech) <= least_speech:
        return []
    words = listen_again(samples, speech[0][0])
    for word in words:
        word["start"] += offset
        word["end"] += offset
        word["confidence"] = min(word["confidence"], _SECOND_TRY_CONFIDENCE)
    return words
