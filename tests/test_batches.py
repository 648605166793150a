"""Streaming, interruption, resuming and sharding, in real processes with stages without models."""

import json
import os
import pty
import resource
import select
import shlex
import signal
import subprocess
import sys
import termios
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from commands import EXAMPLES, ROOT, Result, jsonl

TEXTS = "".join(f"line {n}\n" for n in range(1, 41))
JOBS = pytest.mark.parametrize("jobs", ["", "--jobs 2"])


@pytest.fixture(autouse=True)
def small_sgec(tmp_path, monkeypatch):
    """Work in an empty folder, with an `sgec` on the path that needs no models."""
    script = tmp_path / ".bin" / "sgec"
    script.parent.mkdir()
    script.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m small_stages "$@"\n')
    script.chmod(0o755)
    monkeypatch.setenv("PATH", str(script.parent), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests"))
    monkeypatch.chdir(tmp_path)
    Path("in.txt").write_text(TEXTS)


def shell(command, status=0, **options):
    done = subprocess.run(
        ["bash", "-c", command], input="", capture_output=True, text=True, timeout=300, **options
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stderr
    return Result(done.returncode, done.stdout, done.stderr)


@contextmanager
def running(command, **options):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE) | options
    with subprocess.Popen(
        ["bash", "-c", command],
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        bufsize=0,
        **pipes,
    ) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def answer(process, line):
    process.stdin.write(line.encode() + b"\n")
    assert select.select([process.stdout], [], [], 120)[0], "no answer"
    return json.loads(process.stdout.readline())


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def lines(name):
    return Path(name).read_text().splitlines() if Path(name).exists() else []


def processed():
    """The ids that `correct` has worked on, if LOG=log was set."""
    return [line.split()[0] for line in lines("log")]


@pytest.mark.parametrize(
    "command",
    [
        "sgec run --manifest -",
        "sgec run --manifest - --jobs 2",
        "sgec transcribe --manifest - | sgec disfluency | sgec correct | sgec filter",
    ],
)
def test_each_line_is_answered_while_the_input_stays_open(command):
    with running(command) as process:
        for name in "abc":
            assert (
                answer(process, json.dumps({"audio": f"{name}.wav"}))["corrected"] == name.upper()
            )
        process.stdin.close()
        assert process.wait(120) == 0


def test_run_the_pipe_jobs_and_shards_give_the_same_bytes():
    Path("sub").mkdir()
    clips = [{"audio": f"{name}.wav", "x": 1e-7} for name in ["um a", "fail", "é", "crash"] * 3]
    clips = [clip | {"id": n} for n, clip in enumerate(clips)]
    Path("sub/m.jsonl").write_text(jsonl(clips) + '{oops\n{"audio": 5}\n')
    whole = shell("sgec run --manifest sub/m.jsonl", 1)
    assert whole.records[0]["audio"] == str(Path("sub/um a.wav").absolute())
    assert "8 of 14 records failed" in whole.stderr
    assert "refused (3)\n    1: as asked" in whole.stderr
    for command in [
        "sgec transcribe --manifest sub/m.jsonl | sgec disfluency | sgec correct | sgec filter",
        "sgec run --manifest sub/m.jsonl --no-filter --batch-size 1 | sgec filter",
        "cd sub; sgec run --manifest <(cat m.jsonl) --jobs 3",
    ]:
        assert shell(command, 1).stdout == whole.stdout
    for _ in range(2):  # the second run resumes
        shell(f"{shlex.quote(str(EXAMPLES))}/parallel.sh sub/m.jsonl 'my results' 3", 1)
        assert Path("my results/records.jsonl").read_text() == whole.stdout


def test_unfinished_shards_are_not_merged():
    Path("m.txt").write_text("a.wav\ndie.wav\n")
    result = shell(f"{shlex.quote(str(EXAMPLES))}/parallel.sh m.txt out 2", 2)
    assert "shard 2 of 2 has not finished" in result.stderr
    assert not Path("out/records.jsonl").exists()


def test_pages_hold_every_record_however_the_records_leave():
    shell("sgec run first.wav -o out")
    shell("sgec run first.wav second.wav -o out --resume --html resumed.html")
    shell("sgec run first.wav second.wav --html closed.html | true")
    printed = shell("sgec run first.wav second.wav --html -").stdout
    assert printed.startswith("<!doctype html>") and "second" in printed
    assert Path("resumed.html").read_text() == Path("closed.html").read_text() == printed


def test_jobs_share_the_work():
    assert len(shell("LOG=log sgec correct in.txt --jobs 2").records) == 40
    assert len({line.split()[1] for line in lines("log")}) == 2


@JOBS
def test_a_closed_pipe_ends_quietly(jobs):
    result = shell(f"yes a | sgec correct {jobs} | head -n 1; echo ${{PIPESTATUS[1]}} >&2")
    assert (len(result.records), result.stderr) == (1, "0\n")


@JOBS
@pytest.mark.parametrize("busy", [False, True])
def test_ctrl_c_ends_every_process_quietly(jobs, busy):
    with running(f"HOLD=in.txt LOG=log exec sgec correct {jobs}") as process:
        answer(process, "a")
        if busy:
            process.stdin.write(b"wait\n")
            wait_until(lambda: len(processed()) == 2)
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(120) == 130
        # Workers hold standard error open for as long as they live.
        assert select.select([process.stderr], [], [], 120)[0]
        assert process.stderr.read() == b""


@JOBS
def test_resume_after_a_kill(jobs):
    Path("in.txt").write_text("a\nflaky\nb\nwait\nc\n")
    with running("FLAKY=1 HOLD=in.txt sgec correct in.txt -o out"):
        wait_until(lambda: len(lines("out")) == 3)
        assert "another sgec is writing" in shell("sgec correct in.txt -o out --resume", 2).stderr
    shell(f"LOG=log sgec correct in.txt -o out --resume {jobs}")
    assert sorted(processed()) == ["2", "4", "5"]
    assert Path("out").read_text() == shell("sgec correct in.txt").stdout


def test_a_kill_while_resuming_loses_nothing():
    Path("in.txt").write_text("flaky\na\nwait\nb\n")
    shell("head -n 2 in.txt | FLAKY=1 sgec correct -o out", 1)
    with running("HOLD=in.txt sgec correct in.txt -o out --resume"):
        wait_until(lambda: len(lines("out")) == 3)
    shell("LOG=log sgec correct in.txt -o out --resume")
    assert processed() == ["3", "4"]
    assert Path("out").read_text() == shell("sgec correct in.txt").stdout


@pytest.mark.parametrize(("cut", "redone"), [(0, 0), (1, 1), (30, 1), (-5, 40)])
def test_resume_after_a_torn_last_line(cut, redone):
    whole = shell("sgec correct in.txt").stdout
    Path("out").write_text(whole[: -cut or None])
    shell("LOG=log sgec correct in.txt -o out --resume")
    assert (Path("out").read_text(), len(processed())) == (whole, redone)


def test_resume_after_a_full_disk():
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    result = shell("sgec correct in.txt -o out", 2, preexec_fn=small_disk)
    assert "cannot write to out" in result.stderr and "--resume" in result.stderr
    shell("sgec correct in.txt -o out --resume")
    assert Path("out").read_text() == shell("sgec correct in.txt").stdout


@pytest.mark.parametrize("target", ["> /dev/full", "-o /dev/full"])
def test_a_full_device_is_a_failure(target):
    assert shell(f"sgec correct in.txt {target}", 2).stderr.count("No space left") == 1


def test_resume_redoes_what_changed_and_keeps_what_is_not_in_the_input():
    records = [{"id": name, "text": text} for name, text in ["xa", "xb", "yc", "zd"]]
    Path("in.jsonl").write_text(jsonl(records))
    assert "repeated: x" in shell("sgec correct in.jsonl -o out").stderr
    Path("in.jsonl").write_text(jsonl([*records[:2], {"id": "y", "text": "e"}]))
    shell("LOG=log sgec correct in.jsonl -o out --resume")
    assert processed() == ["y"]
    assert [json.loads(line)["corrected"] for line in lines("out")] == list("DABE")


def test_resume_redoes_records_whose_earlier_stages_changed():
    for model in "ab":
        shell(f"sgec correct in.txt --model {model} | sgec filter -o out --resume")
    assert Path("out").read_text() == shell("sgec correct in.txt --model b | sgec filter").stdout


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("sgec correct in.txt -o out", "--resume"),
        ("sgec correct out -o ./out --overwrite", "is also the input"),
        ("ln out link; sgec correct -o link --resume < out", "is also the input"),
        ("sgec correct out >> out", "is also the input"),
        ("sgec transcribe out -o out --overwrite", "is also the input"),
        ("sgec correct in.txt -o out --resume --model other", "its settings"),
        ("sgec disfluency in.txt -o out --resume", "`disfluency`"),
        ("sgec correct out -o in.txt --resume", "line 1 is not a record"),
        ("sgec correct in.txt -o out --overwrite --model missing", "no model"),
        ("sgec correct in.txt -o out --overwrite --model missing --jobs 2", "no model"),
        ("sgec correct nothing.txt -o out --overwrite", "cannot read nothing.txt"),
        ("sgec correct in.txt -o no/out", "cannot write to no/out"),
        ("sgec correct in.txt --resume", "-o FILE"),
        ("sgec correct in.txt --shard 0/2", "K from 1 to N"),
        ("sgec run", "--manifest"),
        ("sgec run a.wav --html out", "--overwrite"),
        ("sgec run --manifest in.txt --html in.txt --overwrite", "is also the input"),
        ("sgec run a.wav --html new -o ./new", "the same file"),
        ("sgec run clips.jsonl", "--manifest clips.jsonl"),
    ],
)
def test_refusals_leave_the_files_alone(command, message):
    old = '{"id":"1","text":"a","corrected":"A","stages":{"correct":{"model":null}}}\n{"id'
    Path("out").write_text(old)
    assert message in shell(command, 2).stderr
    assert (Path("out").read_text(), Path("in.txt").read_text()) == (old, TEXTS)


def test_overwriting_does_not_cut_off_a_reader_of_the_old_file():
    Path("big").write_text(f"{'a' * 1000}\n" * 1000)
    shell("cat big | sgec correct -o big --overwrite")
    assert [json.loads(line)["corrected"] for line in lines("big")] == ["A" * 1000] * 1000


@pytest.mark.parametrize(
    "upstream",
    [
        "sgec correct in.txt --model missing",
        "sgec correct --no-such-option",
        "(cat in.txt; echo die) | sgec correct",
        "(cat in.txt; echo die) | sgec correct --jobs 2",
    ],
)
def test_a_failure_earlier_in_the_pipe_is_the_pipes_failure(upstream):
    result = shell(f"{upstream} | sgec filter | sgec filter", 2)
    assert result.stderr.count("an earlier command of the pipe failed") == 2


def test_empty_input_is_no_failure():
    assert shell("sgec correct in.txt --shard 50/50 | sgec filter").stdout == ""


def test_an_oversized_record_is_refused_under_a_memory_cap():
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (400_000_000, 400_000_000))

    line = "head -c 500000000 /dev/zero | tr '\\0' a"
    result = shell(f"({line}; echo; echo b) | sgec correct", 1, preexec_fn=cap)
    assert result.records[0]["error"]["code"] == "record_too_large"
    assert result.records[1]["corrected"] == "B"


def test_the_summary_sends_no_control_codes():
    Path("in.jsonl").write_text(jsonl([{"id": "\x1b[2J", "text": "fail"}]))
    assert "\\x1b[2J: as asked" in shell("sgec correct in.jsonl", 1).stderr


@pytest.fixture
def terminal():
    screen, device = pty.openpty()
    termios.tcsetwinsize(device, (24, 100))
    yield screen, device
    os.close(screen)
    os.close(device)


def test_at_a_terminal_a_stage_says_what_it_expects(terminal):
    with running("sgec correct", stdin=terminal[1]) as process:
        assert process.wait(120) == 2
        assert b'echo "She have two cat." | sgec correct' in process.stderr.read()


def test_a_terminal_shows_progress_and_time_left(terminal):
    screen, device = terminal
    Path("in.txt").write_text("a\nb\nc\nwait\n")
    Path("hold").touch()
    with running("HOLD=hold sgec correct -o out < in.txt", stderr=device) as process:
        shown = b""
        while b"3/4" not in shown or b"]" not in shown.partition(b"3/4")[2]:
            assert select.select([screen], [], [], 120)[0]
            shown += os.read(screen, 4096)
        assert b"<00:" in shown
        Path("hold").unlink()
        assert process.wait(120) == 0
    assert len(lines("out")) == 4
