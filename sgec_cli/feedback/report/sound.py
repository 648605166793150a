"""A stretch of a recording, small enough to put inside a page."""

import base64
from dataclasses import dataclass

import av
import numpy as np

from sgec_cli.asr.audio import Recording
from sgec_cli.asr.engine import SAMPLE_RATE

# Every browser plays MP3. At a constant rate and with no header, each frame is 144 bytes, so a
# browser seeks by arithmetic and not by a header's coarse table.
_BIT_RATE = 32_000
# Without that header, nothing tells a browser to skip the silence that the codec puts in front.
CODEC_DELAY = 1105 / SAMPLE_RATE
_PEAK = 0.9
_MOST_GAIN = 20.0


@dataclass(frozen=True)
class Sound:
    base64: str
    seconds: float


def encode(path: str, start: float | None, end: float | None) -> Sound:
    """Raises RecordError. The file is read twice, to bring a quiet one up to an audible level."""
    recording = Recording(path, start, end)
    peak = max((float(np.abs(block).max()) for block in recording.blocks()), default=0.0)
    gain = np.float32(_PEAK / max(peak, _PEAK / _MOST_GAIN))
    codec = av.CodecContext.create("libmp3lame", "w")
    assert isinstance(codec, av.AudioCodecContext)
    codec.sample_rate, codec.layout, codec.format = SAMPLE_RATE, "mono", "fltp"
    codec.bit_rate = _BIT_RATE
    codec.options = {"compression_level": "7"}
    data = bytearray()
    samples = 0
    for block in recording.blocks():
        frame = av.AudioFrame.from_ndarray(block[None] * gain, "fltp", "mono")
        frame.sample_rate = SAMPLE_RATE
        samples += len(block)
        data += b"".join(map(bytes, codec.encode(frame)))
    data += b"".join(map(bytes, codec.encode(None)))
    return Sound(base64.b64encode(data).decode(), samples / SAMPLE_RATE)
