import json
import tomllib

import pytest
from commands import EXAMPLES, jsonl, sgec

REFERENCES = EXAMPLES / "references.jsonl"
PAIRS = [
    ("She have two cats.", "She has two cats."),
    ("He go to school every day.", "He goes to school every day."),
    ("I have three brother.", "I have three brothers."),
    ("They was at home last night.", "They were at home last night."),
    ("My father is teacher.", "My father is a teacher."),
    ("We are interested on music.", "We are interested in music."),
    ("I bought two ticket yesterday.", "I bought two tickets yesterday."),
    ("She can speaks French.", "She can speak French."),
    ("He don't like coffee.", "He doesn't like coffee."),
    ("There are many student here.", "There are many students here."),
    ("I want to buy a apple.", "I want to buy an apple."),
    ("Did you went there?", "Did you go there?"),
    ("My friends is very kind.", "My friends are very kind."),
    ("I like listening music.", "I like listening to music."),
    # An annotator who missed these makes some edits wrong.
    ("I went to park with dog.", "I went to park with dog."),
    ("Book is on table.", "Book is on table."),
]
TYPED = [{"text": text, "corrected": right} for text, right in PAIRS]


def test_tuning_from_audio_gives_a_file_that_reproduces_its_score(tmp_path):
    text, lm, settings = tmp_path / "text.txt", tmp_path / "lm.arpa", tmp_path / "tuned.toml"
    text.write_text("".join(f"{sentence}\n" for pair in PAIRS for sentence in pair))
    sgec("train", "lm", "--speech", text, "-o", lm)
    options = ["--lm", "lm.arpa", "--lm-scales", "0.1,0.3", "--thresholds", "0,0.5", "--json"]
    result = sgec("tune", REFERENCES, *options, "--plots", "plots", cwd=tmp_path)
    found = json.loads(result.stdout)

    grid = {(point["lm_scale"], point["threshold"]): point["scores"] for point in found["grid"]}
    assert list(grid) == [(0.1, 0), (0.1, 0.5), (0.3, 0), (0.3, 0.5)]
    assert grid[0.1, 0]["wer-fluent"] > 50 > grid[0.1, 0.5]["wer-fluent"]
    assert list(found["filters"]) == ["calibrated", "sentence", "edit"]
    written = tomllib.loads(settings.read_text())
    assert written["disfluency"] == {"threshold": 0.5}
    assert written["transcribe"]["lm"] == str(lm)
    plots = {path.name: path.read_bytes()[1:4] for path in (tmp_path / "plots").iterdir()}
    assert plots == {f"{n}.png": b"PNG" for n in ("grid", "filtering", "modules", "calibration")}

    output = sgec("run", "--manifest", REFERENCES, "--config", settings).stdout
    scored = sgec("score", "--json", "--metric", "feedback", "--ref", REFERENCES, stdin=output)
    best = max(choice["score"] for choice in found["filters"].values())
    assert json.loads(scored.stdout)["feedback"]["score"] == pytest.approx(best)
    assert best >= found["unfiltered"]["score"] > 0


def test_a_wanted_precision_is_reached(tmp_path):
    dev, settings = tmp_path / "dev.jsonl", tmp_path / "strict.toml"
    dev.write_text(jsonl(TYPED))
    result = sgec("tune", dev, "--precision", "0.9", "--method", "edit", "-o", settings)
    rows = {
        line.strip("* ").split()[0]: line.split() for line in result.stdout.splitlines() if line
    }
    assert float(rows["none"][1]) < 90 and "sentence" not in rows
    assert set(tomllib.loads(settings.read_text())) == {"format_version", "filter"}
    output = sgec("filter", "--config", settings, stdin=sgec("correct", dev).stdout).stdout
    scored = sgec("score", "--json", "--metric", "feedback", "--ref", dev, stdin=output)
    assert json.loads(scored.stdout)["feedback"]["precision"] >= 90


def test_the_nus_margins_are_tuned(tmp_path):
    settings = tmp_path / "nus.toml"
    options = ["--engine", "nus", "--metric", "errant", "--plots", tmp_path, "-o", settings]
    result = sgec("tune", "-", *options, stdin=TYPED)
    written = tomllib.loads(settings.read_text())
    assert written["correct"].keys() >= {"engine", "article_margin", "preposition_margin"}
    assert written["filter"]["method"] != "calibrated"
    assert "only the paper's methods" in result.stderr
    assert (tmp_path / "margins.png").exists()


def test_unusable_input_is_refused(tmp_path):
    (tmp_path / "taken.toml").write_text("mine")
    for options, records, message in [
        ([], [{"text": "She have one."}], "no `corrected`"),
        ([], [TYPED[0] | {"stages": {"correct": {}}}], "--ref"),
        (["-o", "taken.toml"], TYPED, "--overwrite"),
        (["--thresholds", "0.5,2"], TYPED, "range"),
        (["--lm-scales", "0.5"], TYPED, "from audio"),
        ([], [{"audio": "gone.wav", "corrected": "hello"}], "gone.wav"),
        (["--min-confidence", "0.5"], TYPED, "--precision"),
    ]:
        assert message in sgec("tune", "-", *options, stdin=records, status=2, cwd=tmp_path).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["taken.toml"]
