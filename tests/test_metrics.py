"""Each metric on cases worked out by hand, and against the libraries that define it."""

import jiwer
import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st

from sgec_cli.metrics.feedback import edit_hits
from sgec_cli.metrics.scoring import score

WORDS = st.lists(st.sampled_from(["a", "i", "the", "cat", "cats", "go", "don't"]), max_size=9)
TEXTS = WORDS.map(" ".join)


def scored(metric, output, reference, **options):
    return score([output], [reference], [metric], **options)[metric]


def counts(*arguments, **options):
    return tuple(scored(*arguments, **options)["counts"].values())


def edit(start, end, correction=None, **more):
    return {"start": start, "end": end, **more} | (
        {} if correction is None else {"correction": correction}
    )


def m2_reference(text, *annotators):
    return {"text": text, "tokens": text.split(), "edits": list(annotators)}


@given(st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=6))
def test_wer_equals_jiwer(pairs):
    records = [{"transcript": heard, "ref": {"transcript": said}} for said, heard in pairs]
    result = score(records, metrics=["wer"])["wer"]
    theirs = jiwer.process_words(*map(list, zip(*pairs, strict=True)))
    assert result["score"] == pytest.approx(100 * theirs.wer)
    assert result["counts"]["insertions"] == theirs.insertions
    assert result["records"] == len(pairs)


@given(st.lists(st.tuples(TEXTS, TEXTS, TEXTS), min_size=1, max_size=4))
def test_ter_equals_sacrebleu(rows):
    records = [{"corrected": out, "ref": {"corrected": [a, b.upper()]}} for out, a, b in rows]
    outputs, *references = map(list, zip(*rows, strict=True))
    expected = sacrebleu.corpus_ter(outputs, references).score
    assert score(records, metrics=["ter"])["ter"]["score"] == pytest.approx(expected)


@given(st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=3))
def test_a_perfect_output_scores_perfectly(pairs):
    references = [
        {"transcript": f"um {a}", "tags": "F" + "O" * len(a.split()), "fluent": a, "corrected": b}
        for a, b in pairs
    ]
    errors = ["wer", "wer-fluent", "ser", "ter"]
    accuracies = ["disfluency", "preserved", "errant", "m2", "gleu", "feedback"]
    results = score(references, references, errors + accuracies)
    expected = dict.fromkeys(errors, 0) | dict.fromkeys(accuracies, 100)
    assert {name: result["score"] for name, result in results.items()} == expected


@pytest.mark.parametrize(
    ("heard", "said", "options", "errors"),
    [
        ("Um, 21 well-known CATS.", "um twenty one well known cats", {}, 0),
        ("cats", "um cats", {}, 1),  # fillers count
        ("i don’t", "I DON'T", {}, 0),
        ("Cats.", "cats", {"normalize": "none"}, 1),
        ("don’t", "don't", {"normalize": "none"}, 0),
        ("a b", "", {}, 2),
        ("", "a", {}, 1),
    ],
)
def test_wer_normalises_speech(heard, said, options, errors):
    assert counts("wer", {"transcript": heard}, {"transcript": said}, **options)[0] == errors


def test_case_and_punctuation_count_in_typed_text_only():
    output = {"corrected": "she has two cats"}
    typed = scored("ser", output, {"text": "x", "corrected": "She has two cats."})
    spoken = scored("ser", output, {"transcript": "x", "corrected": "She has two cats."})
    assert (typed["score"], spoken["score"]) == (100, 0)
    assert "normalize:none" in typed["signature"] and "normalize:speech" in spoken["signature"]


def test_disfluency_leaves_out_the_references_fillers():
    words = "um i i uh go went home now"
    result = scored(
        "disfluency",
        {"transcript": words, "tags": "RFOOOOFO"},
        {"transcript": words, "tags": "FROFSOOO"},
    )
    assert tuple(result["counts"].values()) == (1, 1, 1, 2, 1, 2)
    assert result["score"] == 50
    assert result["with_fillers"]["score"] == pytest.approx(400 / 7)


def test_ser_accepts_any_reference_and_notes_several_sentences():
    reference = {"text": "x", "corrected": ["It rains. We stay.", "It rained. We stayed."]}
    result = scored("ser", {"corrected": "It rained. We stayed."}, reference)
    assert result["score"] == 0 and "several sentences" in result["notes"][0]
    assert scored("ser", {"corrected": "Mr. Li"}, {"corrected": "Mr. Li"})["notes"] == []


def test_errant_types_edits_on_spacy_tokens():
    source = "She don't like two cat."
    result = scored(
        "errant",
        {"text": source, "corrected": "She doesn't like the two cat."},
        {"text": source, "corrected": "She doesn't like two cats."},
    )
    by_type = {name: tuple(it["counts"].values()) for name, it in result["by_type"].items()}
    assert by_type == {"R:VERB:SVA": (1, 0, 0), "M:DET": (0, 1, 0), "R:NOUN:NUM": (0, 0, 1)}


@pytest.mark.parametrize(
    ("output", "annotators", "errant", "m2"),
    [
        # Given edits stay as given: ERRANT finds the short edit, and MaxMatch the long one.
        ("he goes home", [[edit(0, 2, "he goes")]], (0, 1, 1), (1, 0, 0)),
        ("he went home", [[edit(1, 2, "goes", alternatives=["went"])]], (1, 0, 0), (1, 0, 0)),
        ("he went home", [[edit(1, 2, "goes")], [edit(1, 2, "went")]], (1, 0, 0), (1, 0, 0)),
        ("he go home", [[edit(1, 2, "goes")], []], (0, 0, 0), (0, 0, 0)),
        ("he go", [[edit(2, 3, "-NONE-")]], (1, 0, 0), (1, 0, 0)),
        ("he go", [[edit(2, 3, "")]], (1, 0, 0), (1, 0, 0)),
        ("he ran home", [[edit(1, 2)]], (1, 0, 0), (1, 0, 0)),  # any correction
        ("he go home", [[edit(1, 2, "go", type="UNK")]], (0, 0, 0), (0, 0, 1)),
        ("she go away", [[]], (0, 2, 0), (0, 1, 0)),  # MaxMatch merges across "go"
        ("", [[edit(1, 2, "goes")]], (0, 1, 1), (0, 1, 1)),
    ],
)
def test_gold_edits(output, annotators, errant, m2):
    reference = m2_reference("he go home", *annotators)
    assert counts("errant", {"corrected": output}, reference) == errant
    assert counts("m2", {"corrected": output}, reference) == m2


@pytest.mark.parametrize("metric", ["errant", "m2"])
def test_the_annotator_is_chosen_for_the_running_total(metric):
    # Alone, the second record prefers one hit and six misses to one false alarm.
    source = "he go to a school in a bus of a city on a day"
    fussy = [edit(1, 2, "goes"), *(edit(n, n + 1, "x") for n in (3, 5, 7, 9, 11, 13))]
    second = {"corrected": source.replace("go", "goes"), "ref": m2_reference(source, [], fussy)}
    first = {"corrected": "he goes", "ref": m2_reference("he go", [edit(1, 2, "goes")])}
    assert score([second], metrics=[metric])[metric]["counts"] == {"tp": 1, "fp": 0, "fn": 6}
    result = score([*(dict(first) for _ in range(9)), second], metrics=[metric])[metric]
    assert result["counts"] == {"tp": 9, "fp": 1, "fn": 0}


@pytest.mark.parametrize("metric", ["errant", "m2", "gleu", "feedback"])
@pytest.mark.parametrize("with_source", [True, False])
@pytest.mark.parametrize("typed_reference", [True, False])
def test_typed_output_is_split_like_tokenised_gold(metric, with_source, typed_reference):
    typed = "Well, she don't like my well-known cat."
    reference = m2_reference(
        "Well , she do n't like my well - known cat .", [edit(3, 4, "does"), edit(10, 11, "cats")]
    )
    corrected = "Well, she doesn't like my well-known cats."
    if typed_reference:
        reference |= {"text": typed, "corrected": corrected}
    result = scored(
        metric, {"corrected": corrected} | ({"text": typed} if with_source else {}), reference
    )
    assert result["score"] == 100 and "split:output" in result["signature"]


def test_tokenised_output_meets_typed_references():
    reference = {"text": "She don't go.", "corrected": "She doesn't go."}
    output = {"corrected": "She does n't go ."}
    for metric, perfect in {"ser": 0, "ter": 0, "errant": 100, "m2": 100}.items():
        assert scored(metric, output, reference)["score"] == perfect
    assert scored("ser", output, reference, tokenize="never")["score"] == 100


def test_joining_two_words_is_a_correction_not_tokenisation():
    reference = m2_reference("I saw some thing .", [edit(2, 4, "something")])
    assert counts("m2", {"corrected": "I saw something."}, reference) == (1, 0, 0)
    assert counts("m2", {"corrected": "I saw some thing."}, reference) == (0, 0, 1)


def test_gold_edits_follow_their_words_through_speech_normalisation():
    edits = [edit(0, 1, "Well,"), edit(3, 4, "Cats.")]
    reference = {"fluent": "well 21 well-fed cat.", "edits": edits}
    output = {
        "fluent": "well twenty one well fed cat",
        "corrected": "well twenty one well fed cats",
    }
    assert counts("errant", output, reference) == (1, 0, 0)


@pytest.mark.parametrize(
    ("metric", "edits"),
    [
        ("errant", [edit(1, 2, "goes")]),
        ("hoo", [{"char_start": 3, "char_end": 5, "correction": "goes"}]),
    ],
)
def test_gold_edits_passed_through_earn_nothing(metric, edits):
    reference = {"text": "he go home", "corrected": "he goes home", "edits": edits}
    assert scored(metric, reference, reference)["score"] == 100
    assert scored(metric, reference | {"corrected": "he go home"}, reference)["score"] == 0


def test_gleu_penalises_what_was_left_uncorrected():
    reference = {"text": "a b c d e x", "corrected": "a b c d e f"}
    untouched = scored("gleu", {"corrected": "a b c d e x"}, reference)["score"]
    wrong = scored("gleu", {"corrected": "a b c d e y"}, reference)["score"]
    short = scored("gleu", {"corrected": "a b c d e"}, reference)["score"]
    assert untouched == pytest.approx(100 * (4 / 6 * 3 / 5 * 2 / 4 * 1 / 3) ** 0.25)
    assert wrong == pytest.approx(100 * (5 / 6 * 4 / 5 * 3 / 4 * 2 / 3) ** 0.25)
    assert short == pytest.approx(81.873, abs=1e-3)  # exp(1 - 6/5)


def test_gleu_draws_among_references():
    reference = {"text": "x", "corrected": ["a b c d", "e f g h"]}
    assert 40 < scored("gleu", {"corrected": "a b c d"}, reference)["score"] < 60


MANUAL = {"fluent": "yesterday i go to park", "corrected": "yesterday i went to the park"}


@pytest.mark.parametrize(
    ("fluent", "corrected", "shifted", "paper"),
    [
        ("yesterday i go to park", "yesterday i went to the park", (2, 0, 0), (2, 0, 0)),
        ("so yesterday i go to park", "so yesterday i went to the park", (2, 0, 0), (0, 1, 2)),
        ("i go to park", "i went to park", (1, 0, 1), (0, 1, 2)),
        # The right correction of a word that the learner never said.
        ("yesterday i goes to park", "yesterday i went to park", (0, 1, 2), (0, 1, 2)),
        # An insertion anchors to the next aligned word, even a misheard one.
        ("yesterday i go to bark", "yesterday i go to the bark", (1, 0, 1), (1, 0, 1)),
        ("yesterday i went to the park", "yesterday i went to the park", (0, 0, 2), (0, 0, 2)),
        ("", "", (0, 0, 2), (0, 0, 2)),
    ],
)
def test_feedback(fluent, corrected, shifted, paper):
    output = {"fluent": fluent, "corrected": corrected}
    assert counts("feedback", output, MANUAL) == shifted
    assert counts("feedback", output, MANUAL, paper=True) == paper


def test_an_insertion_after_the_last_aligned_word_anchors_to_the_end():
    reference = {"fluent": "i really like", "corrected": "i really like it"}
    assert counts("feedback", {"fluent": "i like", "corrected": "i like it"}, reference) == (
        1,
        0,
        0,
    )


def test_feedback_without_other_and_before_the_filter():
    source = "she have a cat and it is at all costs nice"
    reference = {"fluent": source, "corrected": "she has a cat and it is very nice"}
    output = {
        "fluent": source,
        "corrected": source.replace("have", "has"),
        "edits": [edit(1, 2, "has", original="have")],
        "rejected": [edit(2, 3, "the", original="a")],
    }
    result = scored("feedback", output, reference)
    assert tuple(result["counts"].values()) == (1, 0, 1)
    assert tuple(result["unfiltered"]["counts"].values()) == (1, 1, 1)
    assert result["removed"] == 50 and result["other_share"] == {"reference": 50, "output": 0}
    assert result["without_other"]["score"] == 100
    assert counts("feedback", output, reference, exclude_other=True) == (1, 0, 0)


def test_edit_hits_keep_the_order_of_records_and_edits():
    edits = [edit(0, 1, ""), edit(3, 4, "went"), edit(5, 5, "a")]
    records = [
        {"id": "b", "fluent": "so yesterday i go to park", "edits": edits},
        {"id": "a", "error": {"code": "x", "stage": "transcribe", "message": ""}},
    ]
    references = [{"id": key, **MANUAL} for key in "ab"]
    assert edit_hits(records, references) == [([False, True, False], 2), ([], 2)]


@pytest.mark.parametrize(
    ("heard", "kept", "corrected"),
    [
        ("um she she have the two cat", 3, 0),
        ("she has the two cats", 1, 2),
        ("um she she have two cat", 2, 1),
        ("um she she half the two cut", 1, 0),
        ("", 0, 0),
    ],
)
@pytest.mark.parametrize("tags", [{"tags": "FROOOOO"}, {}])
def test_preserved(heard, kept, corrected, tags):
    reference = {
        "transcript": "um she she have the two cat",
        "fluent": "she have the two cat",
        "corrected": "she has two cats",
    }
    assert counts("preserved", {"transcript": heard}, reference | tags) == (3, kept, corrected)


def span(start, end, correction=None, **more):
    return {"char_start": start, "char_end": end, **more} | (
        {} if correction is None else {"correction": correction}
    )


@pytest.mark.parametrize(
    ("system", "gold", "detected", "recognised", "corrected"),
    [
        (span(3, 5, "goes"), span(3, 5, "went", alternatives=["goes"]), 1, 1, 1),
        (span(3, 5, "gone"), span(3, 5, "went"), 1, 1, 0),
        (span(3, 5, "gone"), span(3, 5), 1, 1, 1),
        (span(4, 8, "x"), span(3, 5, "went"), 1, 0, 0),
        (span(5, 8, "x"), span(3, 5, "went"), 0, 0, 0),  # touching is not sharing
        (span(4, 4, "x"), span(3, 5, "went"), 1, 0, 0),
        (span(3, 3, "x"), span(3, 5, "went"), 0, 0, 0),
        (span(9, 9, "a "), span(9, 9, "the "), 1, 1, 0),
        (span(9, 13, "the park"), span(9, 9, "the "), 1, 0, 0),
        (span(9, 13, "a park"), span(9, 9, "the "), 0, 0, 0),
        (span(6, 9, "to the "), span(9, 9, "the "), 1, 0, 0),
        # sgec's own edits are whole words, which become HOO's spans.
        (edit(3, 3, "the"), span(9, 9, "the "), 1, 1, 1),
        (edit(3, 4, "parks."), span(9, 13, "parks"), 1, 1, 1),
        (edit(2, 3, ""), span(6, 9, ""), 1, 1, 1),
    ],
)
def test_hoo_alignment(system, gold, detected, recognised, corrected):
    text = "Zö go to park."
    result = scored("hoo", {"text": text, "edits": [system]}, {"text": text, "edits": [gold]})
    scores = [it["score"] for it in result["without_bonus"].values()]
    assert scores == [100 * detected, 100 * recognised, 100 * corrected]


def test_hoo_bonus_and_categories():
    text = "we go too park"
    gold = [
        span(3, 5, "went", optional=True),
        span(6, 9, "to", type="S"),
        span(10, 10, "the ", type="MD"),
    ]
    system = [span(0, 2, "I", type="R:PRON"), span(10, 10, "the ")]
    result = scored("hoo", {"text": text, "edits": system}, {"text": text, "edits": gold})
    assert result["score"] == pytest.approx(40)
    assert result["with_bonus"]["correction"]["score"] == pytest.approx(200 / 3)
    assert [result["by_category"][name]["score"] for name in ("articles", "spelling")] == [100, 0]


def test_one_long_record_scores_like_its_sentences():
    rows = [
        {
            "fluent": f"on day{n}x my good friend have a small cat at his home",
            "corrected": f"on day{n}x my good friend has a small cat at his home",
        }
        for n in range(60)
    ]
    outputs = [row | {"corrected": row["fluent"]} if n % 3 else row for n, row in enumerate(rows)]

    def joined(records):
        return [{field: " ".join(record[field] for record in records) for field in rows[0]}]

    metrics = ["ter", "errant", "m2", "feedback"]
    apart, together = score(outputs, rows, metrics), score(joined(outputs), joined(rows), metrics)
    assert apart["m2"]["counts"] == {"tp": 20, "fp": 0, "fn": 40}
    for name in metrics:
        assert together[name]["counts"] == apart[name]["counts"]
