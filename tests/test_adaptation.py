"""Pseudo-references: the alignment, and `sgec train references` with the real models."""

import json
import random

import pytest
from commands import EXAMPLES, jsonl, sgec
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from sgec_cli.records.text import apply_edits
from sgec_cli.training.pairs import read_pairs
from sgec_cli.training.tagged import read_tagged
from sgec_cli.training.transfer import align, carried_edits, carried_tags

MANIFEST = EXAMPLES / "references.jsonl"
quick = settings(max_examples=150, derandomize=True, deadline=None)
vocabulary = st.sampled_from(["i", "go", "goes", "to", "the", "park", "cat"])
texts = st.lists(vocabulary, max_size=12)
tagged_texts = st.lists(st.tuples(vocabulary, st.sampled_from("OOOFRS")), max_size=12)


def test_table_1_of_the_paper():
    manual, heard = "a cat si- sit on the mat", "a cat sat on um the mat"
    assert align(heard.split(), manual.split()) == [0, 1, 3, 4, None, 5, 6]
    # The paper's E, with its kind known.
    assert carried_tags(heard.split(), manual.split(), "OOOOOOO") == "OOOOFOO"


@pytest.mark.parametrize(
    ("manual", "tags", "heard", "expected", "reason"),
    [
        ("i go home", "OOO", "i go so home", "OOEO", "an insertion of unknown kind"),
        ("i go home", "OOO", "i i i go home", "RROOO", "the earlier copies are the repeats"),
        ("i like it", "OOO", "i like um i like it", "RRFOOO", "a repeat across a filler"),
        ("i i go", "ROO", "i go", "OO", "the only copy that was heard is the fluent one"),
        ("he she goes", "SOO", "he she goes", "SOO", "a known false start keeps its kind"),
        ("he she goes", "SOO", "we she goes", "EOO", "a misheard one may be anything"),
        ("i uh go", "OFO", "i are go", "OFO", "a filler heard as a word"),
        ("i have a cat", "OOOO", "i have uh cat", "OOFO", "a filler is never fluent"),
        ("i um go to bed", "OFOOO", "i um to bed", "OFOO", "nor does it replace a missed word"),
        ("", "", "thank you", "EE", "words out of silence"),
    ],
)
def test_tags(manual, tags, heard, expected, reason):
    assert carried_tags(heard.split(), manual.split(), tags) == expected, reason


@quick
@given(texts, texts)
def test_the_alignment_is_ordered_and_minimal(heard, manual):
    found = align(heard, manual)
    pairs = [(i, j) for i, j in enumerate(found) if j is not None]
    positions = [j for _, j in pairs]
    assert len(found) == len(heard)
    assert positions == sorted(set(positions))
    unpaired = len(heard) + len(manual) - 2 * len(pairs)
    replaced = sum(heard[i] != manual[j] for i, j in pairs)
    assert unpaired + replaced == Levenshtein.distance(heard, manual)


@quick
@given(tagged_texts)
def test_perfect_recognition_keeps_the_manual_tags(text):
    words, tags = [word for word, _ in text], "".join(tag for _, tag in text)
    assert carried_tags(words, words, tags) == tags
    fluent = [word for word, tag in text if tag == "O"]
    assert carried_tags(fluent, words, tags) == "O" * len(fluent)


def test_an_hour_of_words_is_aligned_throughout():
    rng = random.Random(0)
    manual = [f"w{rng.randrange(500)}" for _ in range(9000)]
    heard = [copy for i, word in enumerate(manual) for copy in [word] * (1 + (i % 17 == 0))]
    tags = carried_tags(heard, manual, "O" * len(manual))
    assert [word for word, tag in zip(heard, tags, strict=True) if tag == "O"] == manual
    assert set(tags) == {"O", "R"}


@pytest.mark.parametrize(
    ("heard", "expected", "reason"),
    [
        ("so she have two very old dog", "so she has two very old dogs", "moved by an extra word"),
        ("she have two berry old dog", "she has two berry old dogs", "a mishearing stays"),
        ("we have two very old dog", None, "a neighbour was misheard"),
        ("she has two very old dog", None, "the recogniser had fixed one"),
        ("she have two very old frog", None, "half a correction would teach missing mistakes"),
    ],
)
def test_edits_are_carried_only_if_all_hold(heard, expected, reason):
    manual = "she have two very old dog"
    edits = [
        {"start": 1, "end": 2, "original": "have", "correction": "has"},
        {"start": 5, "end": 6, "original": "dog", "correction": "dogs"},
    ]
    carried = carried_edits(heard.split(), manual.split(), edits)
    assert (carried and apply_edits(heard, carried)) == expected, reason


def test_recordings_become_sentences_that_both_trainers_read():
    records = sgec("train", "references", MANIFEST).records
    answer = [record for record in records if record["turn"] == "answer.wav"]
    assert len(answer) > 1
    assert "with um with" in answer[0]["transcript"] and "RF" in answer[0]["tags"]
    assert "she has two dogs" in " ".join(record["corrected"] for record in answer)
    assert answer[1]["context"] == answer[0]["fluent"]
    manifest = map(json.loads, MANIFEST.read_text().splitlines())
    assert {record["turn"] for record in records} == {record["id"] for record in manifest}
    assert [pair[:2] for pair in read_pairs(records)] == [
        (record["fluent"], record["corrected"]) for record in records
    ]
    assert len(read_tagged(records, turns=True)) > len(records)  # whole turns as well


HEARD = [
    {"id": "misheard", "transcript": "she have two dog in her big mouse"},
    {"id": "swapped", "transcript": "the weather was nice"},
    {"id": "untranscribed", "transcript": "hello there"},
]
MANUAL = [
    {"id": "misheard", "transcript": "She have, um, 2 dog [laughter] in her big house."},
    {"id": "swapped", "transcript": "I play tennis every day."},
]


def test_mishearings_stay_unless_the_paper_is_followed(tmp_path):
    inline = [heard | {"ref": manual} for heard, manual in zip(HEARD, MANUAL, strict=False)]
    ours = sgec("train", "references", "-", stdin=inline)
    assert [record["corrected"] for record in ours.records] == ["she has two dogs in her big mouse"]
    assert "wrote 1 sentences, and left out 1" in ours.stderr

    (tmp_path / "manual.jsonl").write_text(jsonl(MANUAL))
    arguments = ["-", "--ref", tmp_path / "manual.jsonl", "--paper"]
    repaired, failed = sgec("train", "references", *arguments, stdin=HEARD, status=1).records
    assert repaired["corrected"] == "she has two dogs in her big house"
    assert (failed["id"], failed["error"]["code"]) == ("untranscribed", "missing_text")


def test_input_without_manual_transcripts_is_refused():
    own = {"transcript": "hello", "words": [{"word": "hello"}], "stages": {"transcribe": {}}}
    assert "--ref" in sgec("train", "references", "-", stdin=[own], status=2).stderr
    bare = sgec("train", "references", "-", stdin=[{"audio": "a.wav"}], status=2)
    assert "no recording has a manual `transcript`" in bare.stderr
