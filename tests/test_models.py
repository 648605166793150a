"""`sgec models`, and what can go wrong in setting models up."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from commands import ROOT, sgec
from recordings import ANSWER
from servers import empty_server

WHISPER = "openai/whisper-tiny"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SGEC_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="module")
def fetched(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fetched")
    sgec("models", "fetch", "transcribe", "--model", WHISPER, env={"SGEC_CACHE": folder})
    return folder


def start(name, log):
    return subprocess.Popen(
        [sys.executable, "-m", "cheap_model", name, log],
        env=os.environ | {"PYTHONPATH": str(ROOT / "tests")},
        stdout=subprocess.PIPE,
        text=True,
    )


def use(name, log):
    assert start(name, log).communicate(timeout=120)[0] == "one two\n"


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_fetched_model_needs_no_network_no_download_and_no_writing(fetched, tmp_path):
    def state():
        return {path: path.stat().st_mtime_ns for path in [fetched, *fetched.rglob("*")]}

    before = state()
    with empty_server() as (address, asked):
        env = {"SGEC_CACHE": fetched, "HF_ENDPOINT": address, "HF_HUB_CACHE": tmp_path}
        [record] = sgec("transcribe", ANSWER, "--model", WHISPER, env=env).records
    assert "to the park" in record["transcript"]
    assert asked == []
    assert state() == before


def test_a_model_that_is_damaged_but_not_in_size_is_named_as_the_cause(fetched, cache):
    shutil.copytree(fetched, cache)
    [weights] = cache.glob("*/tokenizer.json")
    weights.write_bytes(bytes(weights.stat().st_size))
    assert "sgec models" in sgec("transcribe", ANSWER, "--model", WHISPER, status=2).stderr
    assert f"{weights.parent.name}  damaged" in sgec("models", "check", status=1).stdout
    sgec("models", "fetch", "transcribe", "--model", WHISPER)
    assert "damaged" not in sgec("models", "check").stdout
    assert weights.read_bytes().startswith(b"{")


def test_offline_with_nothing_cached(cache, tmp_path):
    env = {"HF_HUB_OFFLINE": 1, "HF_HUB_CACHE": tmp_path / "hub"}
    result = sgec("transcribe", ANSWER, env=env, status=2)
    assert "sgec models fetch" in result.stderr
    assert result.stdout == sgec("models", "list").stdout == ""


@pytest.mark.parametrize("name", ["nobody/nothing", "not a name", "./missing", ""])
def test_a_wrong_model_name(cache, tmp_path, name):
    with empty_server() as (address, _):
        env = {"HF_ENDPOINT": address, "HF_HUB_CACHE": tmp_path / "hub"}
        message = sgec("transcribe", ANSWER, "--model", name, env=env, status=2).stderr
    assert f"{name!r} is not a folder" in message


@pytest.mark.parametrize("config", ['{"model_type": "t5"}', "[1]", "{"])
def test_a_folder_that_holds_no_recogniser(tmp_path, config):
    (tmp_path / "config.json").write_text(config)
    assert "--model takes" in sgec("transcribe", ANSWER, "--model", tmp_path, status=2).stderr


def test_a_cache_that_cannot_be_written(tmp_path):
    # Below a file, since permissions would not stop a test that runs as root.
    (tmp_path / "file").touch()
    env = {"SGEC_CACHE": tmp_path / "file" / "cache"}
    assert "Set SGEC_CACHE" in sgec("models", "fetch", env=env, status=2).stderr


def test_processes_that_start_together_build_once(cache, tmp_path):
    log, hold = tmp_path / "log", tmp_path / "log.hold"
    hold.touch()
    processes = [start("cheap", log) for _ in range(4)]
    wait_until(log.exists)
    time.sleep(0.5)
    hold.unlink()
    assert [process.communicate(timeout=120)[0] for process in processes] == ["one two\n"] * 4
    assert len(log.read_text().split()) == 1


def test_a_build_that_is_killed_half_way_is_never_used(cache, tmp_path):
    log, hold = tmp_path / "log", tmp_path / "log.hold"
    hold.touch()
    process = start("cheap", log)
    wait_until(log.exists)
    process.kill()
    process.communicate()
    assert sgec("models", "list").stdout == ""
    hold.unlink()
    use("cheap", log)
    assert [path.name for path in cache.iterdir() if path.is_dir()] == ["cheap"]


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_text("")])
@pytest.mark.parametrize("name", ["second", "sgec-files.json"])
def test_a_missing_or_shortened_file_is_built_again(cache, tmp_path, damage, name):
    use("cheap", tmp_path / "log")
    damage(cache / "cheap" / name)
    use("cheap", tmp_path / "log")
    assert len((tmp_path / "log").read_text().split()) == 2


def test_remove_deletes_only_our_own_entries(cache, tmp_path):
    for name in ("a", "b", "c"):
        use(name, tmp_path / "log")
    (cache / "essays").mkdir()
    (cache / "essays" / "mine.txt").touch()
    (cache / "c").rename(tmp_path / "elsewhere")
    (cache / "link").symlink_to(tmp_path / "elsewhere")
    for wrong in ([], ["essays"], ["../elsewhere"], ["a", "nothing"], ["a", "--all"]):
        sgec("models", "remove", *wrong, status=2)
    sgec("models", "remove", "a")
    assert sgec("models", "list").stdout.split() == ["b", "0.0", "MB"]
    sgec("models", "remove", "--all")
    assert sorted(path.name for path in cache.glob("[!.]*")) == ["essays", "link"]
    assert (cache / "essays" / "mine.txt").exists()
    assert (tmp_path / "elsewhere" / "first").exists()
