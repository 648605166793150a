"""Edits, sentences and word times: the text logic under `disfluency` and `correct`."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sgec_cli.gec.edits import extract_edits
from sgec_cli.records.sentences import LONGEST_SENTENCE, sentence_ends, typed_sentence_ends
from sgec_cli.records.text import apply_edits
from sgec_cli.records.timing import realign

WORDS = ["a", "the", "cat", "cats.", "don't", "do", "n't", "I", "go", "(went)", ",", "Zoë", "x-ray"]
texts = st.lists(st.sampled_from(WORDS), max_size=10).map(" ".join)


@pytest.mark.parametrize(
    ("source", "corrected", "expected"),
    [
        ("She don't know.", "She doesn't know.", (1, 2, "doesn't", "R:VERB:SVA")),
        ("I have two cat.", "I have two cats.", (3, 4, "cats.", "R:NOUN:NUM")),
        ("i am teacher", "i am a teacher", (2, 2, "a", "M:DET")),
    ],
)
def test_edits_are_typed_on_tokens_and_span_words(source, corrected, expected):
    [[edit]] = extract_edits([(source, corrected)])
    assert (edit["start"], edit["end"], edit["correction"], edit["type"]) == expected


@given(texts, texts, st.sampled_from([1, 1, 1, 20]))
def test_applying_the_edits_gives_the_corrected_text(source, corrected, times):
    source, corrected = (" ".join([text] * times) for text in (source, corrected))
    [edits] = extract_edits([(source, corrected)])
    assert apply_edits(source, edits).split() == corrected.split()
    assert all(a["end"] <= b["start"] for a, b in zip(edits, edits[1:], strict=False))


@pytest.mark.parametrize(
    ("span", "correction", "expected"),
    [
        ((0, 1), "", " b\n\nc  d\n"),
        ((1, 2), "", " a\n\nc  d\n"),
        ((2, 3), "", " a b\n\nd\n"),
        ((2, 2), "x", " a b\n\nx c  d\n"),
        ((4, 4), "x", " a b\n\nc  d x\n"),
    ],
)
def test_layout_survives_an_edit(span, correction, expected):
    edit = {"start": span[0], "end": span[1], "correction": correction}
    assert apply_edits(" a b\n\nc  d\n", [edit]) == expected


@pytest.mark.parametrize(
    ("text", "ends"),
    [
        ("I came. she left! Why?", [2, 4, 5]),
        ("Dr. Lee saw it, e.g. in Fig. 2. So did I.", [8, 11]),
        ('"Stop!" he said. "Go." He went.', [3, 4, 6]),
        ("My title\nThe text goes on", [2, 6]),
        ("1. Buy milk\n2. Go home", [3, 6]),
        ("It ends . It starts .", [3, 6]),
    ],
)
def test_typed_sentences(text, ends):
    assert typed_sentence_ends(text) == ends


@given(texts, st.integers(0, 60))
def test_sentences_cover_the_text_and_are_never_too_long(text, times):
    text = " ".join([text] * times)
    edges = [0, *sentence_ends(text)]
    assert edges[-1] == len(text.split())
    assert all(0 < b - a <= LONGEST_SENTENCE for a, b in zip(edges, edges[1:], strict=False))


@given(texts.filter(bool), texts)
def test_realigned_words_match_the_text_and_stay_in_order(heard, edited):
    words = [{"word": word, "start": n, "end": n + 0.5} for n, word in enumerate(heard.split())]
    aligned = realign(words, edited)
    assert [word["word"] for word in aligned] == edited.split()
    times = [word[edge] for word in aligned for edge in ("start", "end")]
    assert times == sorted(times)
