"""`sgec train nus` on a field with habits of its own, and the search for margins."""

import itertools
import json

import pytest
from commands import sgec

from sgec_cli.gec.nus.speller import Speller
from sgec_cli.settings import Settings
from sgec_cli.training.nus.spelling import word_list
from sgec_cli.training.nus.thresholds import search_thresholds

PEOPLE = ["We", "They", "Pilots", "Divers", "Students", "Farmers", "Sailors", "Workers"]
VERBS = ["keep", "store", "leave", "hide", "place", "find"]
TIMES = ["today", "now", "again", "sometimes", "too"]
ENDINGS = ["the zorbulator at the harbour", "water in a bucket"]
SLIPS = """because different environment government necessary important beautiful knowledge
experience successful opinion education community question example problem family people
business country language position picture history student teacher morning evening"""


@pytest.fixture(scope="module")
def field(tmp_path_factory):
    folder = tmp_path_factory.mktemp("field")
    lines = [f"{' '.join(parts)}." for parts in itertools.product(PEOPLE, VERBS, ENDINGS, TIMES)]
    (folder / "text.txt").write_text("\n".join(lines))
    sgec("train", "nus", "text.txt", "-o", "model", "--keep-parses", "parses", cwd=folder)
    return folder


def test_a_trained_model_follows_its_field(field):
    typed = "We keep zorbulator in the harbour today.\nThey hide the zorbulater at the harbour now."
    records = sgec("correct", "--engine", "nus", "--model", field / "model", stdin=typed).records
    assert [record["corrected"] for record in records] == [
        "We keep the zorbulator at the harbour today.",
        "They hide the zorbulator at the harbour now.",
    ]
    assert json.loads((field / "model" / "nus.json").read_text())["format_version"] == 1


def test_kept_parses_give_the_same_model_and_misspellings_train_the_ranking(field):
    rows = [f"{w[:n]}{w[n + 1 :]}\t{w}" for w in SLIPS.split() for n in range(len(w))]
    (field / "slips.tsv").write_text("\n".join(["Misspelling\tCorrection", *rows]))
    options = ("--keep-parses", "parses", "--misspellings", "slips.tsv")
    sgec("train", "nus", "text.txt", "-o", "again", *options, cwd=field)
    for name in ("articles.npz", "prepositions.npz", "lm.arpa"):
        assert (field / "again" / name).read_bytes() == (field / "model" / name).read_bytes()
    weights = json.loads((field / "again" / "spelling.json").read_text())
    assert weights["growth 1"] > 0 > weights["growth 0"]  # every slip here drops a letter


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["text.txt", "-o", "model"], "already exists"),
        (["short.txt", "-o", "new"], "at least 1,000"),
        (["text.txt", "-o", "new", "--misspellings", "short.txt"], "Misspelling and Correction"),
    ],
)
def test_unusable_input_leaves_nothing_behind(field, arguments, message):
    (field / "short.txt").write_text("This is far too little.\nSo is this one here.\n")
    before = sorted(field.rglob("*"))
    assert message in sgec("train", "nus", *arguments, status=2, cwd=field).stderr
    assert sorted(field.rglob("*")) == before


def test_the_word_list_takes_terms_but_not_the_texts_own_typos():
    words = word_list(
        ["we receive the lemmatiser"] * 200 + ["we recieve it", "it isnt"] * 2 + ["a zorb"]
    )
    assert words == ["lemmatiser", "receive", "the"]
    assert Speller(words).knows("lemmatiser") and not Speller().knows("lemmatiser")


def test_the_search_moves_each_margin_towards_the_references():
    texts = ["We present new approach to parsing.", "We thank Jo and the local group for the data."]
    records = [{"id": text, "text": text} for text in texts]
    references = [
        records[0] | {"corrected": texts[0].replace("new", "a new")},
        records[1] | {"corrected": texts[1]},
    ]
    start = {"engine": "nus", "missing_article_margin": 50, "preposition_margin": 0}
    tuned = search_thresholds(records, references, Settings().changed({"correct": start}), "errant")
    assert (tuned.before, tuned.after) == (0, 100)
    chosen = Settings().changed(tuned.changes).correct
    assert chosen.missing_article_margin < 50 and chosen.preposition_margin > 0
