"""Composing two correctors' edits."""

from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from sgec_cli.gec.sequence import compose
from sgec_cli.records.text import apply_edits

WORDS = st.lists(st.sampled_from("abc"), max_size=2)


def edit(start, end, original, correction, kind="R:OTHER", confidence=0.9):
    span = {"start": start, "end": end, "original": original, "correction": correction}
    return span | {"type": kind, "confidence": confidence}


def draw_edits(data, text):
    words, edits, start = text.split(), [], 0
    while (start := start + data.draw(st.integers(0, 2))) <= len(words):
        end = min(start + data.draw(st.integers(0, 2)), len(words))
        if (correction := data.draw(WORDS)) != words[start:end]:
            edits.append(edit(start, end, " ".join(words[start:end]), " ".join(correction)))
        start = max(end, start + 1)
    return edits


@settings(max_examples=500, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from("abc"), min_size=1, max_size=6), st.data())
def test_composed_edits_do_what_both_passes_do(words, data):
    text = " ".join(words)
    first = draw_edits(data, text)
    between = apply_edits(text, first)
    second = draw_edits(data, between)
    edits = compose(text, first, second)
    assert apply_edits(text, edits).split() == apply_edits(between, second).split()
    assert all(a["end"] <= b["start"] for a, b in pairwise(edits))
    for composed in edits:
        original = " ".join(words[composed["start"] : composed["end"]])
        assert composed["original"] == original != composed["correction"]


def test_neighbours_stay_apart_and_edits_of_one_word_merge():
    first = [edit(0, 1, "alot", "a lot", "R:ORTH"), edit(2, 3, "catt", "cat", "R:SPELL", 0.7)]
    second = [edit(3, 3, "", "big", "M:ADJ"), edit(3, 4, "cat", "cats", "R:NOUN:NUM")]
    assert compose("alot of catt", first, second) == [
        first[0],
        edit(2, 2, "", "big", "M:ADJ"),
        edit(2, 3, "catt", "cats", "R:NOUN:NUM", 0.7),
    ]


def test_an_edit_that_is_undone_disappears():
    assert compose("a b", [edit(1, 1, "", "the")], [edit(1, 2, "the", "")]) == []
