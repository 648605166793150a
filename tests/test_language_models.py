"""`sgec train lm`, checked through KenLM and against a direct reading of the formulas."""

import gzip
import math
import random
from collections import Counter

import pytest
from commands import sgec
from hypothesis import given, settings
from hypothesis import strategies as st

from sgec_cli.errors import SgecError
from sgec_cli.gec.nus.language_model import LanguageModel
from sgec_cli.ngram.model import load_model
from sgec_cli.training.lm.kneser_ney import estimate
from sgec_cli.training.plain_text import read_sentences

PROSE = (
    "The ferry left the harbour at 7 and did not come back until the evening.\n"
    "Dr. Moss didn’t see the café from the deck. The ferry was late.\n"
)


def zipf_text(sentences):
    draw = random.Random(1)
    words, weights = [f"w{n}" for n in range(1500)], [n**-1.3 for n in range(1, 1501)]
    return [draw.choices(words, weights, k=draw.randint(1, 12)) for _ in range(sentences)]


def probability(model, context, word):
    begins = context[:1] == ("<s>",)
    words = " ".join([*context[begins:], word])
    return 10 ** list(model.full_scores(words, bos=begins, eos=False))[-1][0]


def textbook_model(text, order):
    """Interpolated modified Kneser-Ney, with dictionaries and no pruning."""
    padded = [("<s>", *sentence, "</s>") for sentence in text]
    raw = Counter(
        s[i : i + n] for s in padded for n in range(1, order + 1) for i in range(len(s) - n + 1)
    )
    counts = Counter(gram[1:] for gram in raw if len(gram) > 1)
    counts.update({g: c for g, c in raw.items() if len(g) == order or g[0] == "<s>"})
    del counts["<s>",]
    spectrum = Counter((len(gram), count) for gram, count in counts.items())
    vocabulary = 1 + sum(len(gram) == 1 for gram in counts)

    def discount(n, count):
        k = min(count, 3)
        y = spectrum[n, 1] / (spectrum[n, 1] + 2 * spectrum[n, 2])
        return k and k - (k + 1) * y * spectrum[n, k + 1] / spectrum[n, k]

    def p(gram):
        if not gram:
            return 1 / vocabulary
        siblings = [count for other, count in counts.items() if other[:-1] == gram[:-1]]
        if not siblings:
            return p(gram[1:])
        freed = sum(discount(len(gram), count) for count in siblings)
        own = counts[gram] - discount(len(gram), counts[gram])
        return (own + freed * p(gram[1:])) / sum(siblings)

    return p


def test_probabilities_are_the_textbook_ones(tmp_path):
    text = zipf_text(1500)
    estimate(text, tmp_path / "lm.arpa", order=3, min_counts=[1], memory_bytes=300_000)
    model, expected = load_model(tmp_path / "lm.arpa"), textbook_model(text, 3)
    for sentence in [*text[:4], ["w900", "w3", "unseen", "w0"]]:
        words = ("<s>", *sentence, "</s>")
        for end in range(2, len(words) + 1):
            gram = words[max(0, end - 3) : end]
            assert probability(model, gram[:-1], gram[-1]) == pytest.approx(expected(gram), 1e-3)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    text=st.lists(st.lists(st.sampled_from("abcd"), min_size=1, max_size=7), min_size=1),
    order=st.integers(2, 6),
    min_counts=st.lists(st.integers(1, 3), min_size=1, max_size=3).map(sorted),
)
def test_every_context_sums_to_one_after_pruning(tmp_path_factory, text, order, min_counts):
    path = tmp_path_factory.mktemp("lm") / "lm.arpa"
    estimate(text, path, order, min_counts, memory_bytes=5000)
    model = load_model(path)
    vocabulary = {word for sentence in text for word in sentence} | {"</s>", "<unk>"}
    for context in [("<s>", *text[0][:n]) for n in range(5)] + [tuple(text[-1]), ("<unk>",)]:
        total = sum(probability(model, context, word) for word in vocabulary)
        assert total == pytest.approx(1, abs=1e-3)


def test_little_memory_gives_the_same_model_and_pruning_a_smaller_one(tmp_path):
    text = zipf_text(800)
    whole = estimate(text, tmp_path / "a.arpa")
    assert estimate(text, tmp_path / "b.arpa", memory_bytes=100_000) == whole
    lines = [sorted((tmp_path / name).read_text().splitlines()) for name in ("a.arpa", "b.arpa")]
    assert lines[0] == lines[1]
    unpruned = estimate(text, tmp_path / "c.arpa", min_counts=[1])
    assert unpruned[:2] == whole[:2] and unpruned[2] > 3 * whole[2]


def test_written_and_spoken_models_count_their_own_words(tmp_path):
    (tmp_path / "texts").mkdir()
    saved = ("\ufeff" + PROSE).replace("\n", "\r\n").encode()
    (tmp_path / "texts" / "a.txt.gz").write_bytes(gzip.compress(saved))
    sgec("train", "lm", tmp_path / "texts", "-o", tmp_path / "written.arpa")
    sgec("train", "lm", "--speech", tmp_path / "texts", "-o", tmp_path / "spoken.arpa")
    written, spoken = (load_model(tmp_path / f"{kind}.arpa") for kind in ("written", "spoken"))
    assert all(word in written for word in (".", "didn't", "café")) and "seven" not in written
    assert all(word in spoken for word in ("seven", "didn't")) and "." not in spoken
    assert written.score("the ferry was late .") > written.score("the was ferry late .")
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "spoken.arpa",
        "texts",
        "written.arpa",
    ]


def test_wrapped_text_gives_the_same_sentences(tmp_path):
    (tmp_path / "plain.txt").write_text(PROSE, encoding="utf-8")
    (tmp_path / "wrapped.txt").write_text(PROSE.replace(" back ", "\nback "), encoding="utf-8")
    sentences = list(read_sentences(tmp_path / "plain.txt"))
    assert len(sentences) == 3
    assert list(read_sentences(tmp_path / "wrapped.txt")) == sentences


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"\n \n", [], "holds no words"),
        ("Some text.".encode("utf-16"), [], "not UTF-8"),
        (b"Some text.", ["--min-counts", "3,1"], "lower count"),
        (b"Some text.", ["--min-counts", "two"], "--min-counts"),
        (b"Some text.", ["-o", "text.txt"], "would be overwritten"),
    ],
)
def test_bad_input_is_explained_and_loses_nothing(tmp_path, content, options, message):
    (tmp_path / "text.txt").write_bytes(content)
    (tmp_path / "lm.arpa").write_text("earlier")
    result = sgec("train", "lm", "text.txt", "-o", "lm.arpa", *options, status=2, cwd=tmp_path)
    assert message in result.stderr
    left = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    assert left == {"text.txt": content, "lm.arpa": b"earlier"}


@pytest.mark.parametrize(
    "content", [b"", b"plain words\n", bytes(range(256)), b"\\data\\\nngram 1=9\n"]
)
def test_a_file_that_is_no_model_is_refused(tmp_path, content):
    (tmp_path / "lm").write_bytes(content)
    with pytest.raises(SgecError, match="as an ARPA or KenLM binary"):
        load_model(tmp_path / "lm")


@pytest.mark.parametrize("counted", ["The cat sat .", "the cat sat", "THE CAT SAT"])
def test_a_users_model_is_asked_in_its_own_spelling(tmp_path, counted):
    estimate([counted.split()] * 5, tmp_path / "lm.arpa")
    assert LanguageModel(tmp_path / "lm.arpa").normalised("The cat sat.") > math.log(0.5)
