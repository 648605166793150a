"""The real pipe on the example recording."""

import subprocess

import pytest
from commands import EXAMPLES, SGEC, Result

STAGES = ["transcribe", "disfluency", "correct", "filter"]


@pytest.fixture(scope="module")
def piped():
    """The record, and every module that any of the four processes imported."""
    pipe = '"$0" transcribe answer.wav | "$0" disfluency | "$0" correct | "$0" filter'
    done = subprocess.run(
        [
            "bash",
            "-o",
            "pipefail",
            "-c",
            f"{pipe} > /dev/null; export PYTHONVERBOSE=1; {pipe}",
            SGEC,
        ],
        capture_output=True,
        text=True,
        cwd=EXAMPLES,
        check=True,
    )
    [record] = Result(0, done.stdout, done.stderr).records
    lines = done.stderr.splitlines()
    return record, {line.split("'")[1] for line in lines if line.startswith("import '")}


def test_a_recording_becomes_typed_corrections(piped):
    record, _ = piped
    assert record["transcript"] == (
        "yesterday i go to the park with um with my sister she have two dog they are very friendly"
    )
    assert record["tags"] == "OOOOOORFOOOOOOOOOOO"
    assert [(e["original"], e["correction"], e["type"]) for e in record["edits"]] == [
        ("go", "went", "R:VERB:TENSE"),
        ("have", "has", "R:VERB:SVA"),
        ("dog", "dogs", "R:NOUN:NUM"),
    ]
    assert record["corrected"] == (
        "yesterday i went to the park with my sister she has two dogs they are very friendly"
    )
    assert list(record["stages"]) == STAGES
    assert "warnings" not in record


def test_sentences_carry_each_modules_confidence(piped):
    record, _ = piped
    assert [(s["start"], s["end"]) for s in record["sentences"]] == [(0, 9), (9, 13), (13, 17)]
    assert all(list(s["confidence"]) == STAGES[:3] for s in record["sentences"])


def test_an_edit_points_at_its_moment_past_the_removed_words(piped):
    record, _ = piped
    edit = record["edits"][1]
    [word] = [word for word in record["words"] if word["word"] == "have"]
    assert (edit["audio_start"], edit["audio_end"]) == (word["start"], word["end"])
    assert record["fluent"][edit["char_start"] : edit["char_end"]] == "have"


def test_no_stage_imports_torch_or_a_network_client(piped):
    _, imported = piped
    assert {"onnxruntime", "ctranslate2", "spacy"} <= imported
    assert not imported & {"torch", "transformers", "huggingface_hub", "rattler"}
