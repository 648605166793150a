"""Decoding recordings, and cutting them into chunks."""

import contextlib
import random
import struct
import tracemalloc

import av
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from recordings import RATE, SPEECH, noise, save, silence

from sgec_cli.asr.audio import MAX_HOURS, Recording, read_audio, stated_duration
from sgec_cli.asr.chunks import Chunking, join_words, split_at_pauses
from sgec_cli.errors import RecordError

LONG = np.tile(SPEECH, 4)
ENCODINGS = {
    "a.wav": ("pcm_s24le", 44_100),
    "a.aiff": ("pcm_s16be", 22_050),
    "a.flac": ("flac", 48_000),
    "a.mp3": ("libmp3lame", 44_100),
    "a.m4a": ("aac", 44_100),
    "a.aac": ("aac", 32_000),
    "a.opus": ("libopus", 48_000),
    "a.webm": ("libopus", 48_000),
    "a.wma": ("wmav2", 44_100),
    "a.au": ("pcm_mulaw", 8_000),
}


@pytest.fixture(scope="module")
def encoded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encodings")
    return {
        name: save(folder / name, LONG, LONG, codec=codec, rate=rate)
        for name, (codec, rate) in ENCODINGS.items()
    }


def match(piece, whole):
    """Where `piece` lies in `whole`, in seconds, and how alike they are there."""
    size = len(whole) + len(piece)
    products = np.fft.irfft(np.fft.rfft(whole, size) * np.fft.rfft(piece, size).conj(), size)
    at = products[: len(whole) - len(piece) + 1].argmax()
    return at / RATE, np.corrcoef(piece, whole[at : at + len(piece)])[0, 1]


@pytest.mark.parametrize("name", ENCODINGS)
def test_every_encoding_gives_the_same_sound_and_stretches_lie_where_asked(encoded, name):
    recording = Recording(encoded[name])
    whole = np.concatenate(list(recording.blocks()))
    assert recording.damage is None
    assert len(whole) == pytest.approx(len(LONG), abs=RATE / 10)
    assert match(SPEECH[RATE : 3 * RATE], whole[: 5 * RATE])[1] > 0.9
    for start in (1, 17):
        stretch = read_audio(encoded[name], start, start + 2)
        assert len(stretch) == pytest.approx(2 * RATE, abs=1)
        at, likeness = match(stretch, whole[(start - 1) * RATE : (start + 3) * RATE])
        assert at == pytest.approx(1, abs=0.01)
        assert likeness > 0.9
    with pytest.raises(RecordError, match="past the end"):
        read_audio(encoded[name], 500)


@pytest.mark.parametrize("name", ENCODINGS)
def test_a_mangled_file_is_read_or_refused(encoded, name, tmp_path):
    chance = random.Random(name)
    lengths = []
    for reach in [100, 100, 100, 1000, 1000, 50_000, 50_000]:
        data = bytearray(encoded[name].read_bytes())
        for _ in range(4):
            data[chance.randrange(reach)] = chance.randrange(256)
        (tmp_path / name).write_bytes(data)
        with contextlib.suppress(RecordError):
            samples = read_audio(tmp_path / name, 0, 8)
            assert np.isfinite(samples).all()
            lengths.append(len(samples))
    assert 8 * RATE in lengths


def test_a_file_may_change_its_rate_and_channels_half_way(tmp_path):
    bare = {"codec": "libmp3lame", "options": {"write_xing": "0", "id3v2_version": "0"}}
    first = save(tmp_path / "1.mp3", SPEECH, rate=44_100, **bare)
    second = save(tmp_path / "2.mp3", SPEECH, SPEECH, rate=32_000, **bare)
    (tmp_path / "both.mp3").write_bytes(first.read_bytes() + second.read_bytes())
    both = read_audio(tmp_path / "both.mp3")
    assert len(both) == pytest.approx(2 * len(SPEECH), abs=RATE / 4)
    assert match(SPEECH[RATE : 3 * RATE], both[len(SPEECH) :])[1] > 0.9


def test_lost_packets_do_not_shift_later_times(encoded, tmp_path):
    with av.open(encoded["a.webm"]) as source, av.open(tmp_path / "gap.webm", "w") as target:
        stream = target.add_stream_from_template(source.streams.audio[0])
        for packet in source.demux():
            if packet.size and not 2 < packet.pts * packet.time_base < 4:
                packet.stream = stream
                target.mux(packet)
    at, _ = match(SPEECH[5 * RATE : 6 * RATE], read_audio(tmp_path / "gap.webm", 0, 7))
    assert at == pytest.approx(5, abs=0.02)


def silent_wav(path, seconds):
    """A sparse file, which takes no room on disk."""
    size = 2 * RATE * seconds
    layout = struct.pack("<IHHIIHH", 16, 1, 1, RATE, 2 * RATE, 2, 16)
    with path.open("wb") as file:
        file.write(b"RIFF%sWAVEfmt %s" % (struct.pack("<I", 36 + size), layout))
        file.write(b"data" + struct.pack("<I", size))
        file.truncate(44 + size)
    return path


def test_a_recording_past_the_limit_is_refused_before_any_is_decoded(tmp_path):
    path = silent_wav(tmp_path / "day.wav", MAX_HOURS * 3600 + 60)
    with pytest.raises(RecordError) as refusal:
        next(Recording(path).blocks())
    assert refusal.value.code == "audio_too_long"
    assert len(read_audio(path, 28_000, 28_002)) == 2 * RATE


def test_the_limit_goes_by_the_packets_where_the_header_does_not_tell(tmp_path, monkeypatch):
    live = save(tmp_path / "live.webm", LONG, codec="libopus", options={"live": "1"})
    bare = {"codec": "libmp3lame", "options": {"write_xing": "0", "id3v2_version": "0"}}
    thin = save(tmp_path / "thin.mp3", silence(5), bit_rate=8000, **bare).read_bytes()
    (tmp_path / "varied.mp3").write_bytes(
        thin + save(tmp_path / "a.mp3", SPEECH, **bare).read_bytes()
    )
    monkeypatch.setattr("sgec_cli.asr.audio.MAX_HOURS", 20 / 3600)
    assert stated_duration(live) is None
    with pytest.raises(RecordError, match="longer than"):
        next(Recording(live).blocks())
    assert stated_duration(tmp_path / "varied.mp3") > 20
    assert len(read_audio(tmp_path / "varied.mp3")) > len(SPEECH)


def test_a_long_recording_is_never_held_whole(tmp_path):
    recording = Recording(silent_wav(tmp_path / "long.wav", 1200))
    tracemalloc.start()
    assert list(split_at_pauses(recording.blocks(), Chunking())) == []
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1200 * RATE * 4 / 3


def spans(samples, chunking, block=RATE):
    blocks = (samples[i : i + block] for i in range(0, len(samples), block))
    chunks = split_at_pauses(blocks, chunking)
    return [(c.start, c.start + len(c.samples) / RATE, c.seam) for c in chunks]


@settings(max_examples=40)
@given(
    st.lists(st.tuples(st.floats(0, 30), st.floats(0.3, 40)), min_size=1, max_size=4),
    st.sampled_from([0, 0.002]),
    st.integers(3000, 400_000),
)
def test_chunks_hold_all_the_sound_once_and_little_of_the_silence(layout, hiss, block):
    parts, voiced, time = [], [], 0.0
    for pause, length in layout:
        syllables = noise(length) * np.sin(np.arange(round(length * RATE)) / RATE * 12) ** 2
        parts += [silence(pause), syllables]
        voiced += list(np.arange(time + pause + 0.05, time + pause + length, 0.1))
        time += pause + length
    samples = (np.concatenate([*parts, silence(3)])).astype(np.float32)
    samples += noise(len(samples) / RATE, hiss)[::-1]
    chunking = Chunking()
    found = spans(samples, chunking, block)
    assert found == spans(samples, chunking, len(samples))
    assert all(any(start <= t <= end for start, end, _ in found) for t in voiced)
    for start, end, _ in found:
        assert end - start <= chunking.longest + 1e-6
        assert min(abs(start - t) for t in voiced) < 1
    for (_, end, _), (start, _, seam) in zip(found, found[1:], strict=False):
        assert end <= start + 1e-6 if seam is None else start < seam < end


@pytest.mark.parametrize(
    "samples",
    [
        silence(40),
        silence(3) + 0.3,
        noise(40),
        np.round(noise(5, 0.6)) / 32768,
        np.cumsum(noise(40, 0.001)),
        0.5 * np.sin(np.arange(5 * RATE) * 2 * np.pi * 437 / RATE),
    ],
    ids=["zeros", "offset", "hiss", "dither", "rumble", "tone"],
)
def test_steady_sounds_are_not_speech(samples):
    assert spans(samples.astype(np.float32), Chunking()) == []


def test_speech_no_louder_than_the_noise_is_kept():
    samples = np.concatenate([silence(10), SPEECH, silence(10)])
    [(start, end, _)] = spans(samples + noise(len(samples) / RATE, SPEECH.std()), Chunking())
    assert 9 < start < 10.2
    assert 16.7 < end < 18


def hear(said, start, end, shift=0.0):
    timed = [(word, 0.4 * i + shift) for i, word in enumerate(said) if start < 0.4 * i < end]
    return [{"word": word, "start": time, "end": time + 0.3} for word, time in timed]


def joined(words, following, seam):
    join_words(words, following, seam)
    return "".join(word["word"] for word in words)


@given(st.text("abc", min_size=20, max_size=20), st.floats(-0.1, 0.1), st.floats(3, 5))
def test_overlapping_chunks_give_each_word_once_even_among_repeats(said, shift, seam):
    assert joined(hear(said, -1, seam + 1.5), hear(said, seam - 1.5, 99, shift), seam) == said


@pytest.mark.parametrize(
    ("first_ends", "second_begins", "shift"),
    [(5.5, 2.5, 0.6), (5.5, 2.5, -0.6), (5.5, 5.5, 0), (2.5, 2.5, 0), (-1, -1, 0), (99, 99, 0)],
)
def test_overlapping_chunks_may_drift_or_miss_what_they_share(first_ends, second_begins, shift):
    said = "abcdabefghaijklmnopq"
    assert joined(hear(said, -1, first_ends), hear(said, second_begins, 99, shift), 4) == said
