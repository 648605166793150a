"""Telling sound from silence and steady noise, at any recording level."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from sgec_cli.asr.engine import SAMPLE_RATE, Samples
from sgec_cli.imports import import_without_torch

FRAME = 320
FRAMES_PER_SECOND = SAMPLE_RATE // FRAME
# In steps of 50 Hz: from above mains hum and rumble to the hiss of a final "s".
_BAND_EDGES = (3, 8, 14, 20, 28, 38, 50, 64, 80, 110, 150)
_WINDOW = np.hanning(FRAME).astype(np.float32)
_SMOOTHING_FRAMES = 5
_FLOOR_REACH_SECONDS = 2.5
# Steady noise stays under half of this; the vowels of speech as loud as the noise pass it.
_SOUND_OVER_FLOOR = 5.0

Levels = NDArray[np.float64]


@dataclass
class Activity:
    """Per frame of 20 ms: its level in decibels, and whether it stands out from the background."""

    level: Levels
    sound: NDArray[np.bool_]


def measure_activity(samples: Samples) -> Activity:
    """Compare each band's power with the lowest that it reaches nearby, which is its noise."""
    frames = samples[: len(samples) // FRAME * FRAME].reshape(-1, FRAME)
    if len(frames) < _SMOOTHING_FRAMES:
        return Activity(np.zeros(len(frames)), np.zeros(len(frames), bool))
    spectrum = np.square(np.abs(np.fft.rfft(frames * _WINDOW)), dtype=np.float64)
    bands = np.add.reduceat(spectrum, _BAND_EDGES, axis=1)[:, :-1] + 1e-14
    power = moving_average(bands, _SMOOTHING_FRAMES)
    reach = round(_FLOOR_REACH_SECONDS * FRAMES_PER_SECOND / _SMOOTHING_FRAMES)
    coarse = np.pad(power[::_SMOOTHING_FRAMES], ((reach, reach), (0, 0)), constant_values=np.inf)
    floor = sliding_window_view(coarse, 2 * reach + 1, axis=0).min(axis=-1)
    # A band that a codec or a pure tone leaves empty holds only rounding errors.
    floor = np.maximum(floor, floor.max(axis=1, keepdims=True) * 1e-4)
    over_floor = power / floor.repeat(_SMOOTHING_FRAMES, axis=0)[: len(power)]
    return Activity(10 * np.log10(bands.sum(axis=1)), over_floor.mean(axis=1) > _SOUND_OVER_FLOOR)


def speech_stretches(samples: Samples) -> list[tuple[float, float]]:
    """When there is a voice, in seconds, according to Silero VAD, which comes with faster-whisper.

    It tells speech from knocks and music too, but costs too much to ask about all audio.
    """
    vad = import_without_torch("faster_whisper.vad")
    options = vad.VadOptions(
        min_speech_duration_ms=100, min_silence_duration_ms=200, speech_pad_ms=0
    )
    stretches = vad.get_speech_timestamps(samples, options)
    return [(stretch["start"] / SAMPLE_RATE, stretch["end"] / SAMPLE_RATE) for stretch in stretches]


def moving_average(values: Levels, width: int) -> Levels:
    """Along the first axis. Near an end it is that of the nearest full window."""
    means = sliding_window_view(values, width, axis=0).mean(axis=-1)
    padding = [(width // 2, (width - 1) // 2)] + [(0, 0)] * (values.ndim - 1)
    return np.pad(means, padding, mode="edge")
