"""Words, rivals, likelihoods and language-model fusion, on CTC outputs written by hand."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from sgec_cli.asr.ctc_decode import CtcWalker, ctc_words
from sgec_cli.asr.search.fusion import Fusion
from sgec_cli.asr.search.likelihood import text_likelihood
from sgec_cli.asr.search.vocabulary import Vocabulary

PIECES = ["_", "▁the", "▁The", "▁a", "▁cat", "s", "▁sat", ".", "▁кот", "<unk>", "▁", *"acehot"]
VOCABULARY = Vocabulary(PIECES, blank=0)


def logits(*frames):
    """Each frame is a piece, or several with their probabilities."""
    rows = np.full((len(frames), len(PIECES)), 1e-9, np.float32)
    for row, frame in zip(rows, frames, strict=True):
        for piece, probability in ({frame: 1} if isinstance(frame, str) else frame).items():
            row[PIECES.index(piece)] = probability
    return np.log(rows)


def decode(*frames):
    return ctc_words(logits(*frames), VOCABULARY, 0.1)


def rivals(word):
    return {rival["word"]: rival["probability"] for rival in word["alternatives"]}


def test_repeats_collapse_and_words_keep_their_times_and_punctuation():
    words = decode("_", "▁The", "▁cat", "▁cat", "s", "_", "s", "_", {".": 0.6, "_": 0.4})
    assert [word["word"] for word in words] == ["The", "catss."]
    assert [(word["start"], word["end"]) for word in words] == [
        (0.1, 0.2),
        (0.2, pytest.approx(0.7)),
    ]
    assert words[1]["confidence"] == pytest.approx(1), "doubt about the full stop is not the word's"


def test_a_model_that_writes_single_letters():
    words = decode("▁", "a", "▁", "_", "▁", "c", {"a": 0.7, "o": 0.3}, "t", "▁")
    assert [word["word"] for word in words] == ["a", "cat"]
    assert words[1]["start"] == 0.5
    assert words[1]["confidence"] == pytest.approx(0.7)
    assert rivals(words[1]) == {"cot": 0.3}


def test_capitals_are_no_doubt():
    [word] = decode({"▁the": 0.5, "▁The": 0.4, "▁a": 0.1})
    assert word["confidence"] == pytest.approx(0.9)
    assert rivals(word) == {"a": 0.1}


def test_other_scripts_and_control_tokens_are_never_written():
    [word] = decode({"▁кот": 0.6, "<unk>": 0.3, "▁cat": 0.1})
    assert (word["word"], rivals(word)) == ("cat", {})
    assert word["confidence"] == pytest.approx(0.1)


@pytest.mark.parametrize(
    ("frames", "place", "expected"),
    [
        (["▁cat", {"_": 0.98, "s": 0.02}, "▁sat"], 0, {"cats": 0.02}),
        (["▁cat", {"s": 0.8, "_": 0.2}, "▁sat"], 0, {"cat": 0.2}),
        ([{"▁the": 0.7, "_": 0.3}, "_", "▁cat"], 0, {"": 0.3}),
        (["▁sat", {"_": 0.999, "▁the": 0.001}, "▁cat"], 1, {"the cat": 0.001}),
        (["▁cat", "_", {"_": 0.9, "▁sat": 0.1}], 0, {"cat sat": 0.1}),
        (["▁cat", {"_": 0.6, "▁cat": 0.4}, "▁sat"], 0, {}),  # only a longer "cat"
        ([{"▁the": 1, "▁a": 1e-5}, "▁cat"], 0, {}),
    ],
)
def test_rivals(frames, place, expected):
    assert rivals(decode(*frames)[place]) == expected


@given(
    arrays(
        np.float32,
        st.tuples(st.integers(1, 14), st.just(len(PIECES))),
        elements=st.floats(-9, 9, width=32),
    )
)
def test_any_output_gives_well_formed_words(rows):
    words = ctc_words(rows, VOCABULARY, 1)
    times = [time for word in words for time in (word["start"], word["end"])]
    assert times == sorted(times) and all(0 <= time <= len(rows) for time in times)
    for word in words:
        assert word["word"].isascii() and 0 < word["confidence"] <= 1
        assert word["word"].lower().replace(".", "") not in rivals(word)
        assert sum(rivals(word).values()) < 1.05  # each is rounded


def test_likelihood_adds_up_spellings_of_the_same_sounds():
    frames = logits({"▁the": 0.5, "▁The": 0.3, "▁a": 0.2}, "▁cat", {".": 0.5, "_": 0.4, "s": 0.1})
    walker = CtcWalker(frames, VOCABULARY)
    for text, probability in {"the cat": 0.72, "The CAT!": 0.72, "a cats": 0.02}.items():
        assert math.exp(text_likelihood(walker, VOCABULARY, text)) == pytest.approx(probability)
    assert -math.inf < text_likelihood(walker, VOCABULARY, "the cat sat the cat sat") < -20


ARPA = """\\data\\
ngram 1=6
ngram 2=2

\\1-grams:
-5\t<unk>\t0
-2\t<s>\t0
-2\t</s>\t0
-2\tthe\t0
-4\tcat\t0
-2\tsat\t0

\\2-grams:
-0.1\tthe cat
-1\tsat the

\\end\\
"""


def test_fusion_weighs_the_language_model_against_the_audio(tmp_path):
    (path := tmp_path / "cats.arpa").write_text(ARPA)
    fusion = Fusion(str(path))
    words = decode("▁sat", {"_": 0.99, "▁the": 0.01}, "▁cat", ".")
    assert fusion.redecode(words, 0) == fusion.redecode(words, 0.1) == words
    sat, the, cat = fusion.redecode(words, 1)
    assert (sat, the["word"], cat["word"], cat["punctuation"]) == (words[0], "the", "cat", ".")
    assert words[1]["start"] == the["start"] < the["end"] == cat["start"] < cat["end"]
    assert the["confidence"] == 0.01
