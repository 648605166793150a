import random

import pytest
from commands import jsonl, sgec
from feedback_records import spoken

from sgec_cli.metrics.calibration import calibration_error

STAGES = {"transcribe": {"model": "my/ears"}, "correct": {"model": "mine", "weights": "abc"}}


def simulated(count):
    """A corrector that is right as often as it says, behind a recogniser that knows its slips."""
    rng = random.Random(0)
    for number in range(count):
        misheard, confidence = rng.random() < 0.3, rng.choice([0.3, 0.6, 0.9])
        record = spoken(str(number), "we saw the [cat>cats|R:NOUN:NUM] there", speaker=number % 7)
        record["edits"][0]["confidence"] = confidence
        record["words"][3]["confidence"] = 0.4 if misheard else 0.99
        said = "we saw the cats there" if misheard else record["fluent"]
        right = "we saw the cats there" if rng.random() < confidence else said
        yield record | {"stages": STAGES, "ref": {"transcript": said, "corrected": right}}


def test_a_fitted_model_is_calibrated_for_its_own_models(tmp_path):
    records = list(simulated(600))
    model = tmp_path / "new" / "confidence.json"
    # What an earlier `filter` rejected is learnt from too.
    results = sgec("filter", stdin=records).stdout
    fitted = sgec("train", "confidence", "-", "-o", model, stdin=results)
    assert "600 edits from audio" in fitted.stderr
    assert "cross-validated: 0.0" in fitted.stderr

    result = sgec("filter", "--confidence-model", model, "--min-confidence", 0.75, stdin=records)
    assert "uncalibrated" not in result.stderr
    for before, after in zip(records, result.records, strict=True):
        [edit] = after["edits"] + after["rejected"]
        own, misheard = before["edits"][0]["confidence"], before["words"][3]["confidence"] < 0.5
        assert edit["confidence"] == pytest.approx(0 if misheard else own, abs=0.08)
        assert edit.get("reason") == (
            "misheard" if misheard else None if own == 0.9 else "low_confidence"
        )


def test_unusable_input_and_targets_are_refused(tmp_path):
    few, taken = tmp_path / "few.jsonl", tmp_path / "taken.json"
    few.write_text(jsonl(simulated(5)))
    taken.write_text("mine")
    for arguments, stdin, message in [
        ([few, "-o", tmp_path / "a"], "", "at least 30 proposed edits"),
        ([few, "-o", taken], "", "--overwrite"),
        ([few, "-o", few, "--overwrite"], "", "also the input"),
        ([few, "-o", taken / "a"], "", "cannot write"),
        (["-", "-o", tmp_path / "a"], [{"text": "a", "edits": []}], "--ref"),
        (["-", "-o", tmp_path / "a"], [{"text": "a", "ref": {"corrected": "a"}}], "sgec correct"),
    ]:
        assert message in sgec("train", "confidence", *arguments, stdin=stdin, status=2).stderr
    assert taken.read_text() == "mine"
    assert not (tmp_path / "a").exists()


def test_calibration_error():
    outcomes = [(0.95, True), (0.95, False), (0.25, False), (1.0, True)]
    assert calibration_error(outcomes) == pytest.approx((0.25 + abs(2.9 - 2)) / 4)
