"""Written text to spoken words, and a recogniser's words to verbatim ones."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sgec_cli.asr.verbatim import verbatim_words
from sgec_cli.records.normalise import speech_normalise

WRITTEN = st.text("0123456789 .,:-/$£%'’sthpmaAÉé°&") | st.text()


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("Um, I DON’T know... 'really'!", "um i don't know really"),
        ("a well-known th- thing—yes,no", "a well known th thing yes no"),
        ("Zoe\u0308 in 東京 and हिंदी", "zoë in 東京 and हिंदी"),
        ("co\u00adoperate", "cooperate"),
        ("the U.S. and R&D", "the us and r and d"),
        (
            "0 25 101 1,500 2,000,000",
            "zero twenty five one hundred one one thousand five hundred two million",
        ),
        ("a 100 people", "a hundred people"),
        ("1999, 2005, 2015", "nineteen ninety nine two thousand five twenty fifteen"),
        ("the 1990s, my 20's", "the nineteen nineties my twenties"),
        ("1st 22nd 100th", "first twenty second one hundredth"),
        ("7:00, 7:05, 7:30 p.m.", "seven o'clock seven oh five seven thirty pm"),
        ("7:00 a.m., 7.30 pm, 7:00 o'clock", "seven am seven thirty pm seven o'clock"),
        ("$1, $5.50, £0.01, 5€", "one dollar five dollars fifty cents one penny five euros"),
        ("$1.5 million.", "one point five million dollars"),
        ("3.14 -5° 50%", "three point one four minus five degrees fifty percent"),
        ("2-3 days, 1/2, 24/7, mp3", "two three days one half twenty four seven mp three"),
        ("007 5550123", "zero zero seven five five five zero one two three"),
        ("?!", ""),
    ],
)
def test_spoken_forms(written, spoken):
    assert speech_normalise(written) == spoken


def test_a_run_of_digits_of_any_length_is_read_out():
    assert speech_normalise("7" * 5000) == " ".join(["seven"] * 5000)


@settings(max_examples=500)
@given(WRITTEN)
def test_normal_text_is_left_alone(text):
    normal = speech_normalise(text)
    assert speech_normalise(normal) == normal
    assert not any(map(str.isdecimal, normal))


def heard(text):
    return [
        {"word": word, "start": float(i), "end": i + 1.0, "confidence": 0.5}
        for i, word in enumerate(text.split())
    ]


def test_a_token_shares_its_time_and_gives_its_mark_to_its_last_word():
    assert verbatim_words(heard("Now 21?"), offset=10, duration=5) == [
        {"word": "now", "start": 10, "end": 11, "confidence": 0.5},
        {"word": "twenty", "start": 11, "end": 11.667, "confidence": 0.5},
        {"word": "one", "start": 11.667, "end": 12, "confidence": 0.5, "punctuation": "?"},
    ]


def test_the_full_stop_of_an_abbreviation_ends_no_sentence():
    words = verbatim_words(
        heard('Mr. Li came at 5 p.m. today , OK... at 6 p.m. He said "no."'), 0, 99
    )
    assert " ".join(word["word"] + word.get("punctuation", "") for word in words) == (
        "mister li came at five pm today, okay… at six pm. he said no."
    )


def test_alternatives_are_normalised_and_merged():
    two, number = heard("Two 21")
    options = {"two,": 0.2, "To": 0.1, "to.": 0.1, "": 0.05, "2 of": 0.01}
    two["alternatives"] = [{"word": w, "probability": p} for w, p in options.items()]
    number["alternatives"] = [{"word": "22", "probability": 0.3}]
    words = verbatim_words([two, number], 0, 9)
    assert [[tuple(other.values()) for other in w.get("alternatives", [])] for w in words] == [
        [("to", 0.2), ("", 0.05), ("two of", 0.01)],
        [],
        [("two", 0.3)],
    ]
