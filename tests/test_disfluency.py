import numpy as np
import pytest
from commands import sgec
from hypothesis import given
from hypothesis import strategies as st

from sgec_cli.disfluency import tagger
from sgec_cli.disfluency.encoding import WINDOW_WORDS
from sgec_cli.settings import Settings

FLUENT = {
    "uh i went to um the station": "i went to the station",
    "i i want to to buy a ticket": "i want to buy a ticket",
    "erm she has hmm two cats": "she has two cats",
    "my father he is uh he was a teacher": "my father he was a teacher",
    "Well, um, I I think so.\n\nIt is, uh, late.": "I think so.\n\nIt is, late.",
    "uh um uh": "",
    "": "",
}
LEFT_ALONE = [
    "very very good",
    "it was very very good",
    "I had had enough",
    "I had had enough.",
    "she told me that she had had a long day",
    "He said that that was the end.",
    "The bolt is 5 mm long, so  measure\ttwice. 🙂",
    "Bora Bora is nice.",
    "I WENT TO THE STATION",
]
ANSWER = "i live in osaka with my parents do you know osaka it is a big city i like it very much"


@pytest.fixture(scope="module")
def tagged():
    texts = [*FLUENT, *LEFT_ALONE, ANSWER, " ".join([f"um {ANSWER}"] * 230)]
    records = sgec("disfluency", stdin=[{"text": text} for text in texts]).records
    return dict(zip(texts, records, strict=True))


@pytest.mark.parametrize("text", FLUENT)
def test_disfluencies_go(tagged, text):
    assert tagged[text]["fluent"] == FLUENT[text]


@pytest.mark.parametrize("text", LEFT_ALONE)
def test_what_was_meant_stays(tagged, text):
    assert tagged[text]["fluent"] == text


def test_sentence_ends_are_found_without_punctuation(tagged):
    assert [sentence["end"] for sentence in tagged[ANSWER]["sentences"]] == [7, 11, 16, 21]


def test_every_word_of_any_length_of_text_is_accounted_for(tagged):
    for text, record in tagged.items():
        kept = [word for word, tag in zip(text.split(), record["tags"], strict=True) if tag == "O"]
        assert record["fluent"].split() == kept
        assert len(record["tag_confidence"]) == len(record["tags"])
        spans = [range(s["start"], s["end"]) for s in record["sentences"]]
        assert [i for span in spans for i in span] == list(range(len(kept)))
        assert all(0 < len(span) <= 60 for span in spans)


def test_a_threshold_of_one_removes_nothing():
    [record] = sgec("disfluency", "--threshold", 1, stdin="uh i i went\n").records
    assert record["tags"] == "OOOO"


def test_words_follow_a_transcript_that_a_person_edited():
    heard = [
        {"word": word, "start": n, "end": n + 0.5, "confidence": 0.6}
        for n, word in enumerate(["i", "like", "cuts"])
    ]
    [record] = sgec("disfluency", stdin=[{"transcript": "i like cats", "words": heard}]).records
    assert [(w["word"], w["start"], w["confidence"]) for w in record["words"]] == [
        ("i", 0, 0.6),
        ("like", 1, 0.6),
        ("cats", 2, 1),
    ]


def test_a_folder_that_holds_no_tagger(tmp_path):
    assert "train disfluency" in sgec("disfluency", "--model", tmp_path, status=2).stderr


def test_torch_agrees_with_int8():
    words = [text.split() for text in FLUENT if text]
    model = tagger.Tagger(Settings())
    int8 = model.predict(words)
    model._network = tagger._load_torch(Settings())[0]  # what --device cuda runs, here on the CPU
    for ours, exact in zip(int8, model.predict(words), strict=True):
        assert np.abs(ours.tags - exact.tags).max() < 0.2


@given(st.integers(0, 1000))
def test_windows_decide_each_word_once(count):
    windows = list(tagger._windows(count))
    assert [i for _, decided in windows for i in range(count)[decided]] == list(range(count))
    for seen, decided in windows:
        assert seen.start <= decided.start < decided.stop <= seen.stop <= seen.start + WINDOW_WORDS
