"""`run`, the Python API and the schema, on the real models."""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import jsonschema
import pytest
from commands import EXAMPLES, ROOT, SGEC, sgec

from sgec_cli import Pipeline, RecordError, SgecError, read_strict

MANIFEST = EXAMPLES / "references.jsonl"


@pytest.fixture(scope="module")
def whole():
    return sgec("run", "--manifest", MANIFEST)


@pytest.fixture(scope="module")
def pipeline():
    return Pipeline()


def bash(script, *arguments):
    path = f"{Path(SGEC).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        ["bash", "-c", script, "bash", *arguments],
        env=os.environ | {"PATH": path},
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
        timeout=1800,
    ).stdout


def test_run_gives_the_bytes_of_the_pipe_at_another_batch_size(whole):
    assert "she has two dogs" in whole.records[0]["corrected"]
    stages = ['transcribe --manifest "$1"', "disfluency", "correct", "filter"]
    pipe = " | ".join(f"sgec {stage} --batch-size 1 --threads 1" for stage in stages)
    assert bash(pipe, MANIFEST) == whole.stdout


def test_shards_under_gnu_parallel_equal_one_run(whole, tmp_path):
    bash('"$1/parallel.sh" "$2" "$3" 2', EXAMPLES, MANIFEST, tmp_path)
    assert (tmp_path / "records.jsonl").read_text(encoding="utf-8") == whole.stdout


def test_the_batch_job_writes_records_and_feedback(tmp_path):
    bash('"$1/batch.sh" "$1/class" "$2"', EXAMPLES, tmp_path)
    records = list(read_strict(tmp_path / "records.jsonl"))
    assert [Path(record["id"]).name for record in records] == [
        "hobbies.mp3",
        "home.mp3",
        "hobbies.mp3",
    ]
    page = (tmp_path / "feedback.html").read_text(encoding="utf-8")
    assert "football" in page and "books" in page


def test_the_schema_describes_real_records(whole):
    schema = json.loads(sgec("schema").stdout)
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator(schema)
    for record in whole.records:
        validator.validate(record | {"mine": 1})
    for wrong in [{"text": 1}, {"start": -1}, {"edits": [{"start": 0}]}, {"tag_confidence": [2]}]:
        assert not validator.is_valid(wrong)


def test_the_api_gives_the_records_of_the_command(whole, pipeline):
    assert list(pipeline.records(read_strict(MANIFEST, references=True))) == whole.records
    expected = whole.records[0]
    assert pipeline.audio(EXAMPLES / "answer.wav", id="answer.wav") == expected
    uploaded = pipeline.audio((EXAMPLES / "answer.wav").read_bytes(), id="answer.wav")
    assert uploaded == {name: value for name, value in expected.items() if name != "audio"}


def test_each_record_starts_at_the_stage_that_fits_it(pipeline):
    records = [{"text": "She have two cats."}, {"transcript": "um she have two cats"}, {}]
    typed, spoken, empty = pipeline.records(records)
    assert (typed["corrected"], [*typed["stages"]]) == ("She has two cats.", ["correct", "filter"])
    assert (spoken["id"], spoken["corrected"]) == ("2", "she has two cats")
    assert empty["error"]["code"] == "missing_text"


def test_threads_may_share_a_pipeline(pipeline):
    calls = [
        lambda: pipeline.audio(EXAMPLES / "class/student-1/hobbies.mp3"),
        lambda: pipeline.transcript("uh he go go to school every day"),
        lambda: pipeline.text("I has a apple."),
    ]
    with ThreadPoolExecutor(6) as pool:
        shared = list(pool.map(lambda call: call(), calls * 3))
    assert shared == [call() for call in calls] * 3


def test_the_apis_errors(pipeline):
    with pytest.raises(RecordError) as failure:
        pipeline.audio(b"not a recording")
    assert failure.value.code == "unreadable_audio"
    with pytest.raises(SgecError, match="treshold"):
        Pipeline({"disfluency": {"treshold": 0.5}})
    with pytest.raises(SgecError, match="no stage 'score'"):
        pipeline.load("score")


def test_the_examples_in_the_docs_run():
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    code = "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    printed = bash('cd "$1" && "$2" -c "$3"', ROOT, sys.executable, code)
    assert "have -> has" in printed and printed.endswith("unreadable_audio\n")


def test_bad_text_costs_no_neighbour():
    texts = ["", "um uh er", "SHE HAVE TWO CATS", "🙂 東京 🙂", "we walk and " * 1667]
    lines = [json.dumps({"transcript": text}).encode() for text in texts]
    lines += [b'{"text": "torn', b'{"text": ["a"]}', b'{"text": "caf\xe9"}', b"[1]"]
    lines += [b'{"transcript": "she have two cats"}']
    tagged = sgec("disfluency", stdin=b"\xef\xbb\xbf" + b"\r\n".join(lines), status=1)
    corrected = sgec("correct", stdin=tagged.stdout, status=1)
    records = sgec("filter", stdin=corrected.stdout, status=1).records
    failures = ["invalid_json", "invalid_field", "invalid_encoding", "invalid_json"]
    assert [r.get("error", {}).get("code") for r in records] == [None] * 5 + failures + [None]
    assert [r["corrected"] for r in records[:2]] == ["", ""]
    assert records[2]["corrected"].isupper()
    assert records[3]["corrected"] == texts[3]
    assert len(records[4]["tags"]) == 5001
    assert records[-1]["corrected"] == "she has two cats"
