import json
import math
import subprocess
import sys

import pytest
from commands import jsonl, sgec
from feedback_records import marked, spoken, typed
from hypothesis import given
from hypothesis import strategies as st

from sgec_cli.feedback.acoustics import FLOOR, acoustic_margin
from sgec_cli.feedback.confidence import SHIPPED_MODEL, load_model
from sgec_cli.feedback.sites import edit_sites
from sgec_cli.feedback.stage import FilterStage
from sgec_cli.gec.dependence import groups
from sgec_cli.models.trained import SHIPPED, read_card
from sgec_cli.records.driver import run_batch
from sgec_cli.records.text import apply_edits, source_text
from sgec_cli.settings import Settings

MODEL = load_model(None)


def sure(record, *confidences):
    for edit, confidence in zip(record["edits"], confidences, strict=True):
        edit["confidence"] = confidence
    return record


def shipped(record):
    """As if the shipped models had written it, with a recogniser that was certain."""
    for word in record.get("words", []):
        word["confidence"] = 0.9999 if word["confidence"] > 0.9 else word["confidence"]
    stages = MODEL.fitted_for if "words" in record else ["correct"]
    return record | {"stages": {stage: {"model": MODEL.fitted_for[stage][0]} for stage in stages}}


def filtered(record, **settings):
    stage = FilterStage(Settings().changed({"filter": settings}))
    [result] = run_batch(stage, [record])
    return result


def reasons(record):
    return {edit["correction"]: edit["reason"] for edit in record["rejected"]}


def two_cats():
    record = spoken("1", "well she [have>has|R:VERB:SVA] two [cat>cats|R:NOUN:NUM] / so~? nice")
    record["tag_confidence"] = [0.5, 1, 0.9, 1, 0.8, 1, 1]
    record["words"][0]["confidence"] = 0.7
    record["sentences"][0]["confidence"] = {"transcribe": 0.7, "disfluency": 0.5, "correct": 0.4}
    return sure(record, 0.95, 0.45)


def test_the_papers_methods_follow_equation_18():
    by_edit = filtered(two_cats(), method="edit", min_confidence=0)["edits"]
    assert [edit["confidence"] for edit in by_edit] == [
        round(0.7**0.3 * 0.9**0.4 * 0.95**0.3, 4),
        round(0.7**0.3 * 0.8**0.4 * 0.45**0.3, 4),
    ]
    by_sentence = filtered(two_cats(), method="sentence", min_confidence=0)["edits"]
    assert {e["confidence"] for e in by_sentence} == {round(0.7**0.3 * 0.5**0.4 * 0.4**0.3, 4)}
    alone = filtered(two_cats(), method="edit", transcribe_weight=0, disfluency_weight=0)
    assert alone["corrected"] == "well she has two cat so nice"
    assert alone["rejected"][0]["confidence"] == 0.45


def test_missing_confidences_are_left_out():
    record = sure(typed("1", "She [have>has]  two [cat.>cats.]"), 0.9, 0.3)
    result = filtered(record, method="edit")
    assert [edit["confidence"] for edit in result["edits"]] == [0.9]
    assert reasons(result) == {"cats.": "low_confidence"}
    assert filtered(typed("1", "She [have>has] one"), method="sentence")["edits"] != []


@pytest.mark.parametrize("method", ["calibrated", "sentence", "edit"])
def test_other_edits_are_left_out_unless_wanted(method):
    record = shipped(sure(typed("1", "It was [so so>not bad|R:OTHER] today"), 0.999))
    assert reasons(filtered(record, method=method)) == {"not bad": "other_type"}
    kept = filtered(record, method=method, keep_other=True, min_confidence=0.1)
    assert kept["corrected"] == "It was not bad today"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("she [have>has|R:VERB:SVA] two [cat>cats|R:NOUN:NUM]", [[0], [1]]),
        ("the [dog>dogs|R:NOUN:NUM] here [is>are|R:VERB:SVA] big", [[0, 1]]),
        ("two [dog>dogs|R:NOUN:NUM] and he [have>has|R:VERB:SVA] one", [[0], [1]]),
        ("i like [a>|U:DET] big [dog>dogs|R:NOUN:NUM]", [[0, 1]]),
        ("there [is>are|R:VERB:SVA] many [dog>dogs|R:NOUN:NUM]", [[0, 1]]),
        ("[pupil>pupils|R:NOUN:NUM] [>a|M:DET] lot love [his>their|R:DET] work", [[0, 2], [1]]),
        ("i [go>went|R:VERB:TENSE] out and [buy>bought|R:VERB:TENSE] it", [[0, 1]]),
        ("i [>always|M:ADV] go there [always>|U:ADV]", [[0, 1]]),
        ("[the>|U:DET] life in [>the|M:DET] city", [[0], [1]]),
        ("[a>an|R:DET] [nteresting>interesting|R:SPELL] day", [[0, 1]]),
        ("[The>|U:DET] [life>Life|R:ORTH] is short", [[0, 1]]),
        ("it is [more>|U:ADV] [big>bigger|R:ADJ:FORM]", [[0, 1]]),
        ("he [said>told|R:VERB] [to>|U:PREP] me", [[0, 1]]),
    ],
)
def test_dependent_edits(text, expected):
    words, edits = marked(text)
    assert groups(edits, words) == expected


def test_dependent_edits_go_together():
    text = "The [dog>dogs|R:NOUN:NUM] [is>are|R:VERB:SVA] in [>the|M:DET] park."
    record = shipped(sure(typed("1", text), 0.3, 0.99, 0.99))
    result = filtered(record, method="edit")
    assert reasons(result) == {"dogs": "low_confidence", "are": "dependent"}
    assert result["corrected"] == "The dog is in the park."
    noun, verb, article = filtered(record, min_confidence=0)["edits"]
    assert noun["confidence"] == verb["confidence"] < article["confidence"]


@pytest.mark.parametrize(
    ("text", "place", "rival"),
    [
        ("two [cat>cats] here", 1, "cats"),
        ("in [>the] park", 1, "the park"),
        ("go [to>] home", 1, ""),
        ("listen to [>it]", 1, "to it"),
        ("so [it>it is] cold", 2, "is cold"),
    ],
)
def test_the_correction_is_found_among_the_alternatives(text, place, rival):
    record = spoken("1", text)
    assert acoustic_margin(edit_sites(record)[0]) == FLOOR
    record["words"][place]["alternatives"] = [
        {"word": "dog", "probability": 0.3},
        {"word": rival, "probability": 0.2},
    ]
    assert acoustic_margin(edit_sites(record)[0]) == pytest.approx(math.log(0.2 / 0.5))


def test_a_mishearing_is_not_blamed_on_the_learner():
    def heard(text):
        return shipped(sure(spoken("1", text, audio="/gone.wav"), 0.99))

    clear = "she has two [cat>cats|R:NOUN:NUM] at her home"
    assert filtered(heard(clear))["corrected"] == "she has two cats at her home"
    swallowed = heard(clear)
    swallowed["words"][3] |= {
        "confidence": 0.6,
        "alternatives": [{"word": "cats", "probability": 0.4}],
    }
    garbled = heard("she has~? two~? [cat>cats|R:NOUN:NUM] at~? her home")
    for record in (swallowed, garbled):
        assert reasons(filtered(record)) == {"cats": "misheard"}


def test_typed_text_needs_more_to_lose_its_only_doubtful_word():
    def shown(text, *confidences):
        result = filtered(shipped(sure(typed("1", text), *confidences)))
        return [edit["correction"] for edit in result["edits"]]

    assert shown("She has one of the [cat>cats|R:NOUN:NUM] here.", 0.7) == []
    assert shown("She has one of the [cat>cats|R:NOUN:NUM] here.", 0.97) == ["cats"]
    two = "She [have>has|R:VERB:SVA] one of the [cat>cats|R:NOUN:NUM] here."
    assert shown(two, 0.99, 0.7) == ["has", "cats"]


def test_a_removed_filler_is_not_a_missing_capital():
    record = typed("1", "[she>She|R:ORTH] met [tom>Tom|R:ORTH] there.")
    record |= {"fluent": record["text"], "text": "Um, " + record["text"], "tags": "FOOOO"}
    assert reasons(filtered(sure(record, 0.99, 0.99))) == {"She": "disfluency"}


def test_the_shipped_model_was_fitted_for_the_shipped_weights():
    assert MODEL.fitted_for == {
        "transcribe": [Settings().transcribe.model],
        **{k: [read_card(SHIPPED / k, k).fingerprint] for k in ("disfluency", "correct")},
    }


def test_other_models_get_the_papers_method_and_a_note():
    ours, whisper, nus, steps = (shipped(two_cats()) | {"id": str(n)} for n in range(4))
    whisper["stages"]["transcribe"] = {"model": "openai/whisper-small"}
    nus["stages"]["correct"] = {"engine": "nus", "model": "shipped"}
    steps["stages"]["correct"]["after"] = {"engine": "nus"}
    steps["edits"][1]["evidence"] = {"margin": 4.0}
    result = sgec(
        "filter", "--min-confidence", 0, "--min-heard", 0, stdin=[ours, whisper, nus, steps]
    )
    ours, whisper, nus, steps = result.records
    by_edit = filtered(two_cats(), method="edit", min_confidence=0)["edits"]
    assert whisper["edits"] == nus["edits"] == by_edit != ours["edits"]
    assert steps["edits"][0] == ours["edits"][0]
    assert steps["edits"][1]["confidence"] == by_edit[1]["confidence"]
    assert "warnings" not in ours
    assert "openai/whisper-small" in whisper["warnings"][0]["message"]
    assert "uncalibrated (3)" in result.stderr
    assert "sgec train confidence" in result.stderr


WORDS = st.sampled_from(["a", "dog", "dogs", "is", "are", "they", "more", "The", "東京", "."])
TYPES = st.sampled_from(["R:NOUN:NUM", "R:VERB:SVA", "R:OTHER", "M:DET", "R:ORTH", "odd", ""])
CHANCE = st.floats(0, 1)
OPTIONS = st.fixed_dictionaries(
    {"method": st.sampled_from(["calibrated", "sentence", "edit"]), "min_confidence": CHANCE}
)


@st.composite
def records(draw):
    parts = [
        draw(
            st.sampled_from(["{0}", "{0}~?", "um~F", "/", "[{0}>{1}|{2}]", "[>{1}|{2}] {0}"])
        ).format(draw(WORDS), draw(WORDS), draw(TYPES))
        for _ in range(draw(st.integers(1, 12)))
    ]
    record = spoken("1", " ".join(parts))
    for edit in record["edits"]:
        edit.update(draw(st.fixed_dictionaries({}, optional={"confidence": CHANCE})))
    return shipped(record) if draw(st.booleans()) else record


@given(records(), OPTIONS, OPTIONS)
def test_filtering_again_starts_afresh_and_loses_nothing(record, first, second):
    once = filtered(record, **second)
    assert "error" not in once
    assert filtered(filtered(record, **first), **second) == once
    assert len(once["edits"]) + len(once["rejected"]) == len(record["edits"])
    assert once["corrected"] == apply_edits(source_text(record), once["edits"])
    assert all(edit["reason"] for edit in once["rejected"])
    assert all(second["min_confidence"] <= edit.get("confidence", 1) <= 1 for edit in once["edits"])


def test_unusable_records_fail_alone():
    good = sure(typed("good", "She [have>has] one"), 0.99)
    inputs = [
        {"id": "uncorrected", "text": "She have one"},
        good | {"id": "retyped", "text": "So she have one"},
        good | {"id": "overlapping", "edits": good["edits"] * 2},
        {"id": "empty", "transcript": "", "edits": []},
        good,
    ]
    records = sgec("filter", stdin=inputs, status=1).records
    codes = [record.get("error", {}).get("code") for record in records]
    assert codes == ["missing_edits", "stale_edits", "stale_edits", None, None]
    assert [record["corrected"] for record in records[3:]] == ["", "She has one"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 99}, "another format"),
        ({"word_map": [[0.5, 0.5]]}, "must rise from 0 to 1"),
        ({"grammar": {"bias": "high"}}, "cannot use the confidence model"),
    ],
)
def test_a_bad_confidence_model_is_refused(tmp_path, change, message):
    path = tmp_path / "model.json"
    path.write_text(json.dumps(json.loads(SHIPPED_MODEL.read_text()) | change))
    assert message in sgec("filter", "--confidence-model", path, stdin="a\n", status=2).stderr


def test_filter_loads_no_heavy_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "sgec_cli", "filter"],
        input=jsonl([shipped(two_cats())]),
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "msgspec" in imported
    assert not imported & {"numpy", "scipy", "sklearn", "spacy", "torch", "onnxruntime"}
