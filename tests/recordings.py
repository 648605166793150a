"""Recordings for tests, made from the example."""

from fractions import Fraction

import av
import numpy as np
from commands import EXAMPLES

from sgec_cli.asr.audio import read_audio

RATE = 16_000
ANSWER = EXAMPLES / "answer.wav"
SPEECH = read_audio(ANSWER)
SAID = "yesterday i go to the park with um with my sister she have two dog they are very friendly"
SPANISH = EXAMPLES / "spanish.mp3"


def silence(seconds):
    return np.zeros(round(seconds * RATE), np.float32)


def noise(seconds, level=0.05):
    return level * np.random.default_rng(0).standard_normal(round(seconds * RATE), np.float32)


def save(
    path, *channels, codec="pcm_s16le", rate=RATE, bit_rate=96_000, video=False, **container_options
):
    """Encode 16 kHz channels; with none, the file has no sound track."""
    with av.open(f"file:{path}", "w", **container_options) as container:
        if video:
            pictures = container.add_stream("mpeg4", 1, width=16, height=16)
        if channels:
            layout = {1: "mono", 2: "stereo", 6: "5.1"}[len(channels)]
            stream = container.add_stream(codec, rate, layout=layout, bit_rate=bit_rate)
            samples = np.stack(channels, axis=1).astype(np.float32).reshape(1, -1)
            frame = av.AudioFrame.from_ndarray(samples, "flt", layout)
            frame.sample_rate, frame.pts, frame.time_base = RATE, 0, Fraction(1, RATE)
            container.mux([*stream.encode(frame), *stream.encode(None)])
        if video:
            picture = av.VideoFrame.from_ndarray(np.zeros((16, 16, 3), np.uint8))
            container.mux([*pictures.encode(picture), *pictures.encode(None)])
    return path
