"""`sgec correct --engine nus` with the shipped models."""

import json
import shutil

import pytest
from commands import sgec
from hypothesis import given, settings
from hypothesis import strategies as st

from sgec_cli.gec.engines import load_corrector
from sgec_cli.gec.nus.folder import SHIPPED
from sgec_cli.gec.nus.indefinite import indefinite_article
from sgec_cli.records.text import apply_edits
from sgec_cli.settings import Settings
from sgec_cli.training.lm.kneser_ney import estimate
from sgec_cli.training.nus.thresholds import corrected

NUS = ("correct", "--engine", "nus")
EVERY_KIND = "However we propose new method that depends of the enviroment."
CORRECTIONS = {
    "We recieve the results (teh first ones).": "We receive the results (the first ones).",
    "We present new approach to parsing.": "We present a new approach to parsing.",
    "This is important step in the process.": "This is an important step in the process.",
    "The talk lasted a hour.": "The talk lasted an hour.",
    "Rest of the paper is organized as follows.": "The rest of the paper is organized as follows.",
    "The results depend of the size of the data.": "The results depend on the size of the data.",
    "We take this into the account.": "We take this into account.",
    "They don’t know that it isnt true.": "They don’t know that it isn’t true.",
}
UNTOUCHED = [
    "The colour of the center is grey.",
    "We thank Jhon and the well-knwon NLPP group.",
    "The data are available at https://example.com/teh/recieve and from teh@example.com.",
    "This is a known problem (see teh survey by Ng and Tran, 2011).",
    "The score is $a + teh \\cdot b$ in this case.",
    "The score is x = teh + 2 in this case.",
    "The function `recieve it` returns the result.",
    "It is an historic day.",
    "The reranked and lexicalised parsers are easy to train, and the result is inferable.",
    "日本語 😀",
    "The data are " + "ab," * 400_000,
    "",
]


def engine(**options):
    return load_corrector(Settings().changed({"correct": {"engine": "nus"} | options}))


def correct(corrector, text):
    return corrected(corrector, [{"id": "1", "text": text}])[0]


@pytest.fixture(scope="module")
def all_steps():
    return engine(steps="spelling,articles,prepositions,commas")


def test_mistakes_are_corrected_and_the_rest_is_left_alone():
    records = sgec(*NUS, stdin="\n".join([*CORRECTIONS, *UNTOUCHED]) + "\n").records
    assert [record["corrected"] for record in records] == [*CORRECTIONS.values(), *UNTOUCHED]
    assert records[0]["stages"]["correct"]["steps"] == "spelling,articles,prepositions"
    for edit in (edit for record in records for edit in record["edits"]):
        assert edit["explanation"] and 0.3 < edit["confidence"] <= 1


@pytest.mark.parametrize(
    ("steps", "types"),
    [
        ("none", []),
        ("spelling", ["R:SPELL"]),
        ("articles, Spelling", ["M:DET", "R:SPELL"]),
        ("prepositions", ["R:PREP"]),
        ("commas", ["M:PUNCT"]),
        (None, ["M:DET", "R:PREP", "R:SPELL"]),
    ],
)
def test_steps_can_be_chosen(steps, types):
    assert [edit["type"] for edit in correct(engine(steps=steps), EVERY_KIND)["edits"]] == types


def test_a_margin_holds_edits_back():
    strict = engine(missing_article_margin=50, preposition_margin=50)
    assert [edit["type"] for edit in correct(strict, EVERY_KIND)["edits"]] == ["R:SPELL"]


def test_a_document_keeps_its_layout_and_narrows_to_hoo_spans(tmp_path):
    text = "Résumé\n\n\tWe present  new approach\r\nto parsing (teh first one).\n"
    output = sgec(*NUS, stdin=[{"id": "0001", "text": text}])
    [record] = output.records
    assert record["corrected"] == text.replace("new", "a new").replace("teh", "the")
    assert [text[e["char_start"] : e["char_end"]] for e in record["edits"]] == ["", "(teh"]
    new, teh = text.index("new"), text.index("teh")
    gold = [
        {"char_start": new, "char_end": new, "original": "", "correction": "a "},
        {"char_start": teh, "char_end": teh + 3, "original": "teh", "correction": "the"},
    ]
    (tmp_path / "gold.jsonl").write_text(json.dumps({"id": "0001", "text": text, "edits": gold}))
    arguments = ("score", "--metric", "hoo", "--json", "--ref", tmp_path / "gold.jsonl")
    figures = json.loads(sgec(*arguments, stdin=output.stdout).stdout)["hoo"]
    assert figures["without_bonus"]["correction"]["score"] == 100


def test_speech_gets_no_spelling_or_commas(all_steps):
    said = "however we propose new method for the enviroment"
    [record] = corrected(all_steps, [{"id": "1", "transcript": said}])
    assert record["corrected"] == "however we propose a new method for the enviroment"


def test_steps_combine_with_the_neural_engine():
    typed = "However she have a beautifull house."
    [record] = sgec("correct", "--steps", "spelling,commas", stdin=typed).records
    assert record["corrected"] == "However, she has a beautiful house."
    assert [edit["original"] for edit in record["edits"]] == ["However", "have", "beautifull"]
    assert record["stages"]["correct"]["ahead"]["steps"] == "spelling"


def test_a_users_word_list_is_accepted(tmp_path):
    (tmp_path / "words.txt").write_bytes("\ufeffEnviroment,\r\nother\r\n".encode())
    listed = engine(steps="spelling", word_list=str(tmp_path / "words.txt"))
    assert (
        correct(listed, "We recieve the enviroment.")["corrected"] == "We receive the enviroment."
    )


def test_each_step_may_have_its_own_filter(tmp_path):
    estimate([EVERY_KIND.lower().replace(".", " .").split()] * 5, tmp_path / "as-written.arpa")
    path = str(tmp_path / "as-written.arpa")
    edits = correct(engine(preposition_lm=path), EVERY_KIND)["edits"]
    assert [edit["type"] for edit in edits] == ["M:DET", "R:SPELL"]
    assert correct(engine(filter_lm=path), EVERY_KIND)["edits"] == []


PHRASES = """an hour|a university|an SVM|a NASA probe|an LSTM|a European|a one-off|an onerous task
a user|an unusual|an unimportant|a unigram|an uninformed|an n-gram|a U-turn|an 8-bit|an 11th|a 110
an 18,000|a 1|an honest|a house|an X-ray|an mRNA|a UN envoy|an élite|a unanimous|an upper
an FBI agent|a CRF|an “old” one|an urban|a utility|an utter"""


@pytest.mark.parametrize("phrase", PHRASES.replace("\n", "|").split("|"))
def test_a_or_an_follows_the_sound(phrase):
    article, following = phrase.split(" ", 1)
    assert indefinite_article(following) == article


PIECES = (
    "The|the|a|An|A|of|In|model|apple|Results|is|depends|teh|(|)|,|.|\"|-|'s|$|7|é|İ|\0| | | |\n"
)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=14), st.sampled_from(["", " "]))
def test_any_text_gets_consistent_edits(all_steps, pieces, gap):
    text = gap.join(pieces)
    record = correct(all_steps, text)
    assert "error" not in record
    assert record["corrected"] == apply_edits(text, record["edits"])
    done = 0
    for edit in record["edits"]:
        assert done <= edit["start"]
        assert edit["original"] == text[edit["char_start"] : edit["char_end"]] != edit["correction"]
        done = edit["end"]


def test_a_result_does_not_depend_on_its_batch(all_steps):
    records = [{"id": text, "text": text} for text in CORRECTIONS]
    assert corrected(all_steps, records) == [corrected(all_steps, [r])[0] for r in records]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--steps", "verbs"], "steps must be none or any of spelling,"),
        (["--steps", "none,spelling"], "steps must be"),
        (["--word-list", "absent.txt"], "cannot read the word list absent.txt"),
        (["--article-lm", "absent.arpa"], "absent.arpa is not a file"),
        (["--model", "."], "not a folder from `sgec train nus`"),
        (["--model", "later"], "later format"),
        (["--model", "damaged"], "articles.npz is unusable"),
    ],
)
def test_wrong_usage_is_explained(tmp_path, options, message):
    (tmp_path / "later").mkdir()
    (tmp_path / "later" / "nus.json").write_text('{"format_version": 2}')
    if "damaged" in options:
        shutil.copytree(SHIPPED, tmp_path / "damaged")
        (tmp_path / "damaged" / "articles.npz").write_bytes(b"PK\3\4 cut short")
    assert message in sgec(*NUS, *options, stdin="Hello.", status=2, cwd=tmp_path).stderr


def test_without_the_extra_the_message_says_how_to_install_it(tmp_path):
    for name in ("kenlm", "aspell"):
        (tmp_path / f"{name}.py").write_text("raise ImportError('not installed')")
    without = {"PYTHONPATH": tmp_path}
    assert "pip install 'sgec[nus]'" in sgec(*NUS, stdin="Hi.", status=2, env=without).stderr
    assert sgec("correct", stdin="She have a cat.", env=without).records[0]["edits"]


def test_the_shipped_models_are_small():
    assert 0 < sum(path.stat().st_size for path in SHIPPED.iterdir()) < 40e6
