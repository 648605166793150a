"""Log-mel features, as Parakeet was trained on."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from sgec_cli.asr.engine import SAMPLE_RATE, Samples

HOP = 160
_FFT_SIZE = 512
_WINDOW = np.pad(np.hanning(400), (_FFT_SIZE - 400) // 2).astype(np.float32)
_PREEMPHASIS = np.float32(0.97)


def log_mel(samples: Samples, bins: int) -> NDArray[np.float32]:
    """One row per 10 ms, each column normalised over the clip."""
    samples = np.pad(samples, (0, max(0, 2 * HOP - len(samples))))  # a deviation needs two rows
    emphasised = np.concatenate([samples[:1], samples[1:] - _PREEMPHASIS * samples[:-1]])
    padded = np.pad(emphasised, _FFT_SIZE // 2)
    frames = np.lib.stride_tricks.sliding_window_view(padded, _FFT_SIZE)[::HOP]
    spectrum = np.fft.rfft(frames[: len(samples) // HOP] * _WINDOW)
    power = np.ascontiguousarray((spectrum.real**2 + spectrum.imag**2).T)
    # Not a matrix product: BLAS would start threads of its own, and round by their number.
    mel = np.stack([(power[band] * weights).sum(axis=0) for band, weights in _filters(bins)])
    mel = np.log(mel + np.float32(2**-24))
    mel -= mel.mean(axis=1, keepdims=True)
    mel /= mel.std(axis=1, ddof=1, keepdims=True) + np.float32(1e-5)
    return np.ascontiguousarray(mel.T)


@cache
def _filters(bins: int) -> list[tuple[slice, NDArray[np.float32]]]:
    """Slaney's triangular filters: the frequencies that each covers, and their weights."""
    log_step = np.log(6.4) / 27  # the scale is linear up to 1 kHz, which is 15 mel
    mels = np.linspace(0, 15 + np.log(SAMPLE_RATE / 2000) / log_step, bins + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(log_step * (mels - 15)))
    hertz = np.fft.rfftfreq(_FFT_SIZE, 1 / SAMPLE_RATE)
    filters = []
    for low, middle, high in np.lib.stride_tricks.sliding_window_view(edges, 3):
        band = slice(*np.searchsorted(hertz, [low, high]))
        weights = np.interp(hertz[band], [low, middle, high], [0, 2 / (high - low), 0])
        filters.append((band, weights.astype(np.float32)[:, None]))
    return filters
