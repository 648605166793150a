"""Any recording as 16 kHz mono samples, decoded piece by piece so that memory stays flat."""

import math
from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from sgec_cli.asr.engine import SAMPLE_RATE, Samples
from sgec_cli.asr.media import header_duration, is_cut_short, lasts_longer, open_media, sound_track
from sgec_cli.errors import RecordError

MAX_HOURS = 8
_SAMPLE_RATES = range(4000, 768_001)
_BLOCK_SECONDS = 10
# Decoders need a run-up after a seek before their output is right.
_SEEK_MARGIN_SECONDS = 2.0
# A jump in the timestamps between these is lost sound; a longer one is a reset clock.
_JITTER_SECONDS = 0.1
_LONGEST_GAP_SECONDS = 600.0
# Some programs write floating-point files on the scale of 16-bit integers.
_LOUDEST = 32768.0


def read_audio(path: str | Path, start: float | None = None, end: float | None = None) -> Samples:
    """A whole recording, or the stretch from `start` to `end` seconds, in one array."""
    return np.concatenate([np.zeros(0, np.float32), *Recording(path, start, end).blocks()])


def stated_duration(path: str | Path) -> float | None:
    """The length in seconds that the file's header gives, if it gives one."""
    with open_media(path) as container:
        return header_duration(container)


class Recording:
    """A recording or a stretch of one. Whatever is wrong with it is raised as a RecordError."""

    def __init__(self, path: str | Path, start: float | None = None, end: float | None = None):
        self.path = path
        self.start = start or 0.0
        self.end = math.inf if end is None else end
        self.damage: str | None = None
        """Once `blocks` has ended: what was wrong with a file that could be read in part."""

    def blocks(self) -> Iterator[Samples]:
        """Consecutive pieces of about ten seconds, the first beginning at `start`."""
        if not 0 <= self.start < self.end:
            raise RecordError(
                "invalid_stretch", f"end ({self.end:g}) must come after start ({self.start:g})"
            )
        with open_media(self.path) as container:
            stated = header_duration(container)
            limit = self.start + MAX_HOURS * 3600
            if self.end > limit and lasts_longer(self.path, container, limit):
                raise self._too_long()
            reached = 0.0
            for time, block in self._timed_blocks(container):
                reached = time + len(block) / SAMPLE_RATE
                if min(reached, self.end) > limit:
                    raise self._too_long()
                first = round((min(max(self.start, time), reached) - time) * SAMPLE_RATE)
                last = round((max(min(self.end, reached), time) - time) * SAMPLE_RATE)
                if first < last:
                    yield block[first:last]
                if reached >= self.end:
                    return
            if self.start and reached <= self.start:
                raise RecordError(
                    "invalid_stretch",
                    f"start ({self.start:g} s) is past the end of {self.path} "
                    f"({reached or stated or 0:.2f} s)",
                )
            if not reached:
                raise RecordError("empty_audio", f"{self.path} holds no samples that can be read")
            if is_cut_short(self.path, container, stated, reached):
                self.damage = f"the file is cut short after {reached:.1f} s"

    def _too_long(self) -> RecordError:
        return RecordError(
            "audio_too_long",
            f"{self.path} is longer than {MAX_HOURS} hours; "
            "give it in stretches, with start and end in a manifest",
        )

    def _timed_blocks(self, container: InputContainer) -> Iterator[tuple[float, Samples]]:
        """Mono pieces, each with its time from the start of the file."""
        origin = (container.start_time or 0) / av.time_base
        sought = self._seek(container, origin)
        converter = _Converter()
        expected = origin
        for index, frame in enumerate(self._frames(container)):
            time = expected if frame.time is None else frame.time
            jitter = _JITTER_SECONDS if index else _JITTER_SECONDS / 10
            if sought and not index:
                converter.time = time - origin
            elif jitter < time - expected < _LONGEST_GAP_SECONDS:
                yield from converter.add_silence(time - expected)
            expected = time + frame.samples / frame.sample_rate
            yield from converter.add(frame)
            if expected - origin > self.end + _JITTER_SECONDS and converter.reaches(self.end):
                break
        yield from converter.flush()

    def _seek(self, container: InputContainer, origin: float) -> bool:
        target = min(self.start, 1e9) - _SEEK_MARGIN_SECONDS
        if target <= 0:
            return False
        stream = sound_track(container)
        try:
            container.seek(int((origin + target) / (stream.time_base or 1)), stream=stream)
        except av.FFmpegError:
            return False  # decoding from the beginning gives the same samples
        return True

    def _frames(self, container: InputContainer) -> Iterator[av.AudioFrame]:
        stream = sound_track(container)
        holds_floats = stream.codec_context.name.startswith("pcm_f")
        try:
            for packet in container.demux(stream):
                try:
                    frames = packet.decode()
                except av.FFmpegError:
                    self.damage = "parts of the file could not be decoded"
                    continue
                for frame in frames:
                    if holds_floats and _zero_non_numbers(frame):
                        self.damage = "some samples are not numbers and were taken as silence"
                    yield frame
        except av.FFmpegError:
            self.damage = "the file could not be read to its end"


class _Converter:
    """Gathers frames and resamples them in bulk, which is several times faster than one by one."""

    def __init__(self) -> None:
        self.time = 0.0
        self._shape: tuple[str, str, int] | None = None

    def add(self, frame: av.AudioFrame) -> Iterator[tuple[float, Samples]]:
        # Files joined end to end may change their rate or channels half way.
        shape = (frame.format.name, frame.layout.name, frame.sample_rate)
        if shape != self._shape:
            if frame.sample_rate not in _SAMPLE_RATES:
                message = (
                    f"{frame.sample_rate} Hz is no sample rate for speech; is the file damaged?"
                )
                raise RecordError("unreadable_audio", message)
            yield from self.flush()
            self._shape = shape
            self._waiting = av.AudioFifo()
            self._resampler = av.AudioResampler(format="flt", rate=SAMPLE_RATE)
        frame.pts = None  # else the queue insists on timestamps without jitter
        self._waiting.write(frame)
        if self._waiting.samples >= _BLOCK_SECONDS * frame.sample_rate:
            yield from self._resample(self._waiting.read())

    def add_silence(self, seconds: float) -> Iterator[tuple[float, Samples]]:
        yield from self.flush()
        yield self._timed(np.zeros(round(seconds * SAMPLE_RATE), np.float32))

    def reaches(self, time: float) -> bool:
        return self._shape is not None and self.time + self._waiting.samples / self._shape[2] > time

    def flush(self) -> Iterator[tuple[float, Samples]]:
        if self._shape is not None:
            self._shape = None
            if self._waiting.samples:
                yield from self._resample(self._waiting.read())
            yield from self._resample(None)

    def _resample(self, frame: av.AudioFrame | None) -> Iterator[tuple[float, Samples]]:
        for converted in self._resampler.resample(frame):
            channels = converted.to_ndarray().reshape(converted.samples, -1)
            yield self._timed(_mix(channels.astype(np.float32, copy=False)))

    def _timed(self, block: Samples) -> tuple[float, Samples]:
        time = self.time
        self.time += len(block) / SAMPLE_RATE
        return time, block


def _mix(channels: Samples) -> Samples:
    """The channels' mean, with any that is in opposite phase turned over so as not to cancel."""
    channels = np.clip(channels, -_LOUDEST, _LOUDEST)
    channels[np.isnan(channels)] = 0
    if channels.shape[1] == 1:
        return channels[:, 0]
    products = np.einsum("ti,tj->ij", channels, channels)
    norms = np.sqrt(products.diagonal())
    # The first of the loud channels, since equal ones must not take turns from block to block.
    lead = np.argmax(norms >= norms.max() / 2)
    signs = np.where(products[lead] < -0.5 * norms[lead] * norms, -1, 1)
    mixed: Samples = np.einsum("ti,i->t", channels, (signs / len(signs)).astype(np.float32))
    return mixed


def _zero_non_numbers(frame: av.AudioFrame) -> bool:
    """Done before resampling, which would smear each one over its neighbours."""
    samples = np.frombuffer(frame.planes[0], f"f{frame.format.bytes}")  # type: ignore[call-overload]
    broken = ~np.isfinite(samples[: frame.samples * frame.layout.nb_channels])
    samples[: len(broken)][broken] = 0
    return bool(broken.any())
