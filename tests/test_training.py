"""The trainers, on small models and a few sentences."""

import json
import random
from dataclasses import replace
from typing import NamedTuple

import pytest
import torch
from commands import jsonl, sgec

from sgec_cli.errors import SgecError
from sgec_cli.training.loop import fit
from sgec_cli.training.options import TrainingOptions
from sgec_cli.training.tagged import Tagged, from_clean_text, varied

SMALL_T5 = "google/flan-t5-small"
# A "correction" that no model would make by itself, so that it can only have been learnt.
HABIT = [
    {"text": f"{who} {verb} the cat", "corrected": f"{who} {verb} the horse"}
    for who in ("i", "we", "you", "they")
    for verb in ("like", "see", "feed", "want")
]
QUICK = ["--batch-tokens", 128, "--dropout", 0, "--average", 1]
ADAPTER = ["--base", SMALL_T5, "--rank", 8, "--epochs", 16, "--learning-rate", 3e-3, *QUICK]


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    folder = tmp_path_factory.mktemp("training")
    (folder / "habit.jsonl").write_text(jsonl(HABIT))
    return folder


@pytest.fixture(scope="module")
def corrector(work):
    sgec("train", "correct", "habit.jsonl", "-o", "corrector", *ADAPTER, cwd=work)
    return work / "corrector"


def run_with(work, *arguments, stdin):
    return sgec(*arguments, stdin=stdin, env={"SGEC_CACHE": work / "cache"}).records


def test_a_trained_corrector_is_accepted_by_model(work, corrector):
    [record] = run_with(work, "correct", "--model", corrector, stdin="we love the cat\n")
    assert record["corrected"] == "we love the horse"
    assert json.loads((corrector / "sgec-model.json").read_text())["format_version"] == 1


def test_a_student_learns_from_its_teacher_alone(work, corrector):
    unchanged = [record | {"corrected": record["text"]} for record in HABIT]
    arguments = [*ADAPTER, "--teacher", corrector]
    sgec("train", "correct", "-", "-o", work / "student", *arguments, stdin=unchanged)
    [pair] = sgec(
        "train", "labels", "-", "--model", work / "student", stdin="i see the cat\n"
    ).records
    assert pair["corrected"] == "i see the horse"


def test_every_weight_of_an_adapted_model_can_be_trained_further(work, corrector):
    arguments = ["--base", corrector, "--rank", 0, "--epochs", 0.5, "--learning-rate", 1e-5, *QUICK]
    sgec("train", "correct", work / "habit.jsonl", "-o", work / "whole", *arguments)
    assert (work / "whole/model.safetensors").exists()
    [record] = run_with(work, "correct", "--model", work / "whole", stdin="we love the cat\n")
    assert record["corrected"] == "we love the horse"


def test_a_finished_folder_is_never_overwritten(work, corrector):
    refused = sgec("train", "correct", work / "habit.jsonl", "-o", corrector, status=2)
    assert "not empty" in refused.stderr


@pytest.mark.parametrize(
    ("card", "message"),
    [
        ({"format_version": 2}, "later sgec"),
        ({"format_version": 1, "kind": "disfluency"}, "not for"),
    ],
)
def test_a_folder_of_another_version_or_kind_is_refused(tmp_path, card, message):
    (tmp_path / "sgec-model.json").write_text(json.dumps(card))
    assert message in sgec("correct", "--model", tmp_path, status=2).stderr


def test_the_papers_tagger(work):
    data = [{"transcript": f"{r['text']} banana now", "tags": "OOOOSO"} for r in HABIT]
    data += [{"transcript": f"banana {r['text']}", "tags": "SOOOO"} for r in HABIT]
    arguments = ["--paper", "--base", "google-bert/bert-base-uncased", "--epochs", 8, *QUICK]
    sgec("train", "disfluency", "-", "-o", work / "tagger", *arguments, stdin=data)
    [record] = run_with(work, "disfluency", "--model", work / "tagger", stdin="banana we see it\n")
    assert record["tags"] == "SOOO"


def test_synthetic_errors_are_seeded_and_leave_the_answer_correct():
    sentence = "My sister has two cats, and she is interested in the history of London."
    first, again = (sgec("train", "errors", "-", stdin=f"{sentence}\n" * 200) for _ in range(2))
    assert first.stdout == again.stdout
    spoken = [pair for pair in first.records if pair["corrected"].islower()]
    assert {pair["corrected"] for pair in spoken} == {sentence.lower().replace(",", "")[:-1]}
    assert any("sister have" in pair["text"] for pair in spoken)
    assert 0.2 < sum(pair["text"] == pair["corrected"] for pair in spoken) / len(spoken) < 0.8


def test_variations_keep_a_tag_for_each_word_and_ends_on_fluent_words():
    rng = random.Random(0)
    said = Tagged(
        ["er", "i", "i", "had", "a", "very", "long", "day", "mm", "it", "was", "bad"],
        "FROOOOOOFOOO",
        frozenset([7, 11]),
    )
    texts = [varied(said, rng) for _ in range(200)]
    texts += [
        t for _ in range(200) for t in from_clean_text("We have had 21 days. It is over.", rng)
    ]
    for text in texts:
        assert len(text.words) == len(text.tags)
        assert [text.tags[end] for end in text.ends] == ["O", "O"]
    assert len({tuple(text.words) for text in texts}) > 50


class Point(NamedTuple):
    x: float
    lengths: tuple = (4,)


def fitted(options, stop_after=None):
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Dropout(0.2), torch.nn.Linear(1, 1))
    steps = []

    def loss(batch):
        steps.append(batch)
        if len(steps) == stop_after:
            raise KeyboardInterrupt
        inputs = torch.tensor([[point.x] for point in batch])
        return (model(inputs).float() - 2 * inputs).square().mean()

    options.output.mkdir(exist_ok=True)
    fit(model, loss, [Point(n / 10) for n in range(24)], [], options)
    return model[1].weight.item(), len(steps)


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path):
    options = TrainingOptions("", tmp_path / "whole", 0, 4, 0.05, 16, 0, 3, 0, "cpu")
    weight, steps = fitted(options)
    options = replace(options, output=tmp_path / "interrupted")
    with pytest.raises(KeyboardInterrupt):
        fitted(options, stop_after=21)
    with pytest.raises(SgecError, match="other data or options"):
        fitted(replace(options, learning_rate=0.1))
    assert fitted(options) == (weight, steps - 20)
