"""`sgec transcribe` on awkward and broken recordings, all in one run of the default recogniser."""

import os

import numpy as np
import pytest
from commands import sgec
from recordings import ANSWER, RATE, SAID, SPANISH, SPEECH, noise, save, silence
from servers import empty_server

from sgec_cli.asr.audio import read_audio

ODD_NAMES = ["my answer.wav", "Zoë 答え.wav", "10:30.wav", "-x.wav", "a%01d?#.wav", "no-suffix"]
RIGHT = [
    *ODD_NAMES,
    *("wrong-suffix.mp3", "stem.flac", "stem.opus", "video.mp4", "quiet.wav", "loud.wav"),
    *("clipped.wav", "right.wav", "opposite.wav", "surround.wav", "nan.wav"),
]
SILENT = ["silence.wav", "noise.wav", "50ms.wav"]
ERRORS = {
    "missing.wav": "missing_audio",
    "empty.wav": "empty_audio",
    "header.wav": "empty_audio",
    "essay.wav": "unreadable_audio",
    "100hz.wav": "unreadable_audio",
    "cut.m4a": "unreadable_audio",
    "folder.wav": "unreadable_audio",
    "pipe.wav": "unreadable_audio",
    "remote.m3u8": "unreadable_audio",
    "remote.ffconcat": "unreadable_audio",
    "local.ffconcat": "unreadable_audio",
    "mute.mp4": "no_audio_track",
    "url": "remote_audio",
    "no audio": "missing_audio",
    "backwards": "invalid_stretch",
    "past the end": "invalid_stretch",
}
PERIOD = len(SPEECH) / RATE


def write_files(folder, address):
    wav = ANSWER.read_bytes()
    for name in [*ODD_NAMES, "wrong-suffix.mp3"]:
        (folder / name).write_bytes(wav)
    save(folder / "stem.flac", SPEECH, codec="flac")
    save(folder / "stem.opus", SPEECH, codec="libopus", rate=48_000)
    save(folder / "video.mp4", SPEECH, codec="aac", video=True)
    save(folder / "mute.mp4", video=True)
    save(folder / "quiet.wav", SPEECH / 10_000, codec="pcm_f32le")
    save(folder / "loud.wav", SPEECH * 32_767, codec="pcm_f32le")
    save(folder / "clipped.wav", np.clip(SPEECH * 5, -1, 1))
    save(folder / "right.wav", SPEECH * 0, SPEECH)
    save(folder / "opposite.wav", SPEECH, -SPEECH)
    save(folder / "surround.wav", *[SPEECH * (channel == 2) for channel in range(6)])
    broken = SPEECH.copy()
    broken[::2000], broken[7] = np.nan, np.inf
    save(folder / "nan.wav", broken, codec="pcm_f32le")
    save(folder / "silence.wav", silence(30))
    save(folder / "noise.wav", noise(30))
    save(folder / "50ms.wav", SPEECH[RATE : RATE + 800])
    save(folder / "long.wav", np.concatenate([*[SPEECH] * 5, silence(100), SPEECH]))
    mixed = [SPEECH, silence(3), read_audio(SPANISH), silence(3), SPEECH]
    save(folder / "mixed.wav", np.concatenate(mixed))
    (folder / "cut.wav").write_bytes(wav[: len(wav) // 2])
    (folder / "cut.flac").write_bytes((folder / "stem.flac").read_bytes()[:-30_000])
    (folder / "cut.m4a").write_bytes((folder / "video.mp4").read_bytes()[:9000])
    (folder / "100hz.wav").write_bytes(wav[:24] + (100).to_bytes(4, "little") + wav[28:])
    (folder / "header.wav").write_bytes(wav[:44])
    (folder / "empty.wav").touch()
    (folder / "essay.wav").write_text("She have two dog.\n" * 100)
    (folder / "folder.wav").mkdir()
    os.mkfifo(folder / "pipe.wav")
    playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:9,\n{address}/a.ts\n#EXT-X-ENDLIST\n"
    (folder / "remote.m3u8").write_text(playlist)
    (folder / "remote.ffconcat").write_text(f"ffconcat version 1.0\nfile {address}/a.wav\n")
    (folder / "local.ffconcat").write_text("ffconcat version 1.0\nfile stem.flac\n")


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recordings")
    with empty_server() as (address, asked):
        write_files(folder, address)
        names = [*RIGHT, *SILENT, *ERRORS, "cut.wav", "cut.flac", "long.wav", "mixed.wav"]
        manifest = {name: {"audio": name} for name in sorted(names)} | {
            "url": {"audio": f"{address}/a.wav"},
            "no audio": {},
            "backwards": {"audio": "stem.flac", "start": 2, "end": 1},
            "past the end": {"audio": "stem.flac", "start": 60},
            "stretch": {"audio": "long.wav", "start": 3 * PERIOD, "end": 4 * PERIOD},
            "spanish": {"audio": str(SPANISH)},
        }
        lines = [{"id": name} | fields for name, fields in manifest.items()]
        records = sgec("transcribe", "--manifest", "-", stdin=lines, cwd=folder, status=1).records
    assert asked == []
    assert [record["id"] for record in records] == list(manifest)
    return {record["id"]: record for record in records}


def warnings(record):
    return [warning["code"] for warning in record.get("warnings", [])]


def loosely(text):
    """The words, but for what turns on the finest details of the sound."""
    alike = {"two": "to", "dogs": "dog", "has": "have"}
    return [alike.get(word, word) for word in text.split() if word != "um"]


@pytest.mark.parametrize("name", RIGHT)
def test_awkward_recordings_give_the_same_words(results, name):
    assert loosely(results[name]["transcript"]) == loosely(SAID)
    assert warnings(results[name]) == (["damaged_audio"] if name == "nan.wav" else [])


@pytest.mark.parametrize("name", SILENT)
def test_no_speech_gives_no_words_and_a_warning(results, name):
    record = results[name]
    assert (record["transcript"], record["words"], warnings(record)) == ("", [], ["silence"])


@pytest.mark.parametrize(("name", "code"), ERRORS.items())
def test_unusable_recordings_name_the_cause(results, name, code):
    assert results[name]["error"]["code"] == code
    assert "transcript" not in results[name]


@pytest.mark.parametrize("name", ["cut.wav", "cut.flac"])
def test_a_truncated_file_gives_what_is_there_and_says_so(results, name):
    assert results[name]["transcript"].startswith("yesterday i go to the park")
    assert warnings(results[name]) == ["damaged_audio"]


def test_a_long_recording_has_every_word_once_at_its_time(results):
    record = results["long.wav"]
    assert loosely(record["transcript"]) == loosely(SAID) * 6
    [park] = [w["start"] for w in results["stem.flac"]["words"] if w["word"] == "park"]
    expected = [park + turn * PERIOD + 100 * (turn == 5) for turn in range(6)]
    found = [word["start"] for word in record["words"] if word["word"] == "park"]
    assert found == pytest.approx(expected, abs=0.2)
    times = [word[edge] for word in record["words"] for edge in ("start", "end")]
    assert times == sorted(times)


def test_the_times_of_a_stretch_count_from_the_start_of_the_file(results):
    words = results["stretch"]["words"]
    assert loosely(results["stretch"]["transcript"]) == loosely(SAID)
    assert 3 * PERIOD - 0.001 <= words[0]["start"] < words[-1]["end"] <= 4 * PERIOD + 0.001


def test_another_language_is_flagged(results):
    assert warnings(results["spanish"]) == ["other_language"]


def test_one_foreign_passage_silences_only_itself(results):
    assert warnings(results["mixed.wav"]) == ["foreign_passage"]
    trusted = " ".join(w["word"] for w in results["mixed.wav"]["words"] if w["confidence"] > 0)
    assert loosely(trusted) == loosely(SAID) * 2
