"""`sgec score`: the files that it takes, what it refuses, and what it prints."""

import json
import subprocess
import sys

import pytest
from commands import jsonl, sgec

from sgec_cli.errors import SgecError
from sgec_cli.metrics.scoring import score

M2 = """S She have two cat .
A 1 2|||R:VERB:SVA|||has|||REQUIRED|||-NONE-|||0
A 3 4|||R:NOUN:NUM|||cats||kittens|||REQUIRED|||-NONE-|||0

S I do n't like the school .
A 4 5|||U:DET|||-NONE-|||REQUIRED|||-NONE-|||0
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||1
"""
REFERENCES = [
    {
        "id": "a",
        "speaker": "kim",
        "transcript": "um she she have two cat",
        "tags": "FROOOO",
        "fluent": "she have two cat",
        "corrected": "she has two cats",
    },
    {"id": "b", "speaker": "li", "transcript": "i", "tags": "O", "fluent": "i", "corrected": "i"},
]
FAILURE = {"code": "unreadable_audio", "stage": "transcribe", "message": "no such file"}


def after(*stages):
    return [record | {"stages": dict.fromkeys(stages, {})} for record in REFERENCES]


@pytest.fixture
def file(tmp_path):
    def write(name, content):
        text = content if isinstance(content, str) else jsonl(content)
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write


def results(*arguments, **options):
    return json.loads(sgec("score", "--json", *arguments, **options).stdout)


@pytest.mark.parametrize(
    ("stages", "metrics"),
    [
        (["transcribe"], "wer preserved"),
        (["disfluency"], "disfluency wer-fluent"),
        (["correct", "filter"], "ser ter errant m2 gleu feedback"),
    ],
)
def test_only_the_stages_that_ran_are_scored(stages, metrics):
    assert list(score(after(*stages), REFERENCES)) == metrics.split()


def test_the_whole_cascade_in_one_call(file):
    output = after("transcribe", "disfluency", "correct", "filter")
    output[0] |= {"transcript": "she have to cat", "tags": "OOOO", "fluent": "she have to cat"}
    output[0] |= {"corrected": "she has to cat"}
    done = sgec("score", "--ref", file("ref.jsonl", REFERENCES), stdin=output)
    rows = {
        line.split()[0]: line.split()[2] for line in done.stdout.split("\n\n")[0].split("\n")[1:]
    }
    assert rows == {
        "wer": "42.86",
        "preserved": "100.00",
        "wer-fluent": "20.00",
        "ser": "50.00",
        "ter": "40.00",
        "feedback": "83.33",
    }
    assert "Left out errant, m2, gleu" in done.stderr and "Left out disfluency" in done.stderr


def test_a_field_that_was_passed_through_is_flagged():
    assert "did not run" in score(after("correct"), REFERENCES, ["wer"])["wer"]["notes"][0]
    assert score(after("transcribe"), REFERENCES, ["wer"])["wer"]["notes"] == []


def test_stages_inherited_from_the_reference_are_not_scored():
    found = score(after("transcribe", "disfluency"), after("transcribe"))
    assert list(found) == ["disfluency", "wer-fluent"]


def test_a_failed_record_is_empty_output_whatever_else_it_holds():
    output = [REFERENCES[0] | {"error": FAILURE}, REFERENCES[1]]
    found = score(output, REFERENCES, ["wer", "disfluency", "ser", "errant", "feedback"])
    assert found["wer"]["counts"]["deletions"] == 6 and found["wer"]["failed"] == 1
    assert found["ser"]["score"] == 50
    assert [found[name]["counts"]["fn"] for name in ("disfluency", "errant", "feedback")] == [
        1,
        2,
        2,
    ]


def test_an_inline_reference_borrows_only_text_that_no_stage_wrote():
    record = {"fluent": "she have", "corrected": "she has", "ref": {"corrected": "she has"}}
    assert score([record], metrics=["feedback"])["feedback"]["counts"]["tp"] == 1
    with pytest.raises(SgecError, match="no source text"):
        score([record | {"stages": {"disfluency": {}, "correct": {}}}], metrics=["feedback"])


def without(field, records=REFERENCES):
    return [records[0], {key: value for key, value in records[1].items() if key != field}]


def changed(**fields):
    return [REFERENCES[0], REFERENCES[1] | fields]


@pytest.mark.parametrize(
    ("output", "references", "metrics", "message"),
    [
        (REFERENCES[:1], REFERENCES, "wer", "missing from the output: id 'b'"),
        (REFERENCES, REFERENCES[:1], "wer", "extra in the output: id 'b'"),
        (REFERENCES * 2, REFERENCES, "wer", "repeated in the output: ids 'a', 'b'"),
        (REFERENCES, REFERENCES * 2, "wer", "repeated in the reference"),
        ([], REFERENCES, "wer", "no output"),
        (REFERENCES, None, "wer", "no `ref`.*--ref"),
        (changed(ref="i")[1:], None, "wer", "`ref` must be an object"),
        (REFERENCES, REFERENCES, "", "name what to score"),
        ([after("correct")[0], REFERENCES[1]], REFERENCES, "", "not on id 'b'"),
        (after("transcribe"), [{"id": "a"}, {"id": "b"}], "", "fits none"),
        (after("transcribe"), without("transcript"), "", "reference has no `transcript` in id 'b'"),
        (REFERENCES, without("corrected"), "ter", "reference has no `corrected`.* id 'b'"),
        (without("fluent"), REFERENCES, "wer-fluent", "output has no `fluent` in id 'b'"),
        (changed(transcript="a"), REFERENCES, "disfluency", "id 'b'.*wer-fluent"),
        (REFERENCES, changed(tags="OO"), "disfluency", "2 tags for 1 words in id 'b'"),
        (REFERENCES, changed(tags="X"), "disfluency", "O, F, R or S"),
        (changed(fluent="a"), REFERENCES, "errant", "different source.*id 'b'.*feedback"),
        (changed(fluent="a"), REFERENCES, "m2", "different source"),
        (changed(fluent="a"), REFERENCES, "gleu", "different source"),
        (changed(corrected=["a", "b"]), REFERENCES, "ser", "several corrections in id 'b'"),
        (REFERENCES, changed(corrected=[1]), "ser", "not text in id 'b'"),
        (REFERENCES, changed(corrected=[]), "ser", "no `corrected`"),
        (REFERENCES, changed(transcript=1), "wer", "not a string in id 'b'"),
        (REFERENCES, changed(edits="x"), "m2", "`edits` in id 'b'"),
        (REFERENCES, changed(edits=[{"start": 1, "end": 2}]), "m2", "outside its text"),
        (REFERENCES, changed(edits=[{"start": 0, "end": 1, "original": "he"}]), "m2", "'he'.*'i'"),
        (REFERENCES, changed(edits=[{"char_start": 0, "char_end": 1}]), "m2", "--metric hoo"),
        (REFERENCES, REFERENCES, "hoo", "no `edits`"),
        (REFERENCES, REFERENCES, "bleu", "no metric is called 'bleu'"),
    ],
)
def test_files_that_do_not_fit_are_refused(output, references, metrics, message):
    with pytest.raises(SgecError, match=message):
        score(output, references, metrics.split())


def test_lines_out_of_step_are_refused_even_when_their_number_is_right():
    lines = [
        "my brother works in a bank",
        "we visited the museum on friday",
        "it is raining again today",
        "could you open that window please",
        "nobody knew how to fix the printer",
    ]
    references = [
        {"id": str(n), "text": line, "corrected": line} for n, line in enumerate(lines, 1)
    ]
    shifted = [{"id": str(n), "text": line} for n, line in enumerate([*lines[1:], ""], 1)]
    for output in (shifted, [record | {"corrected": record["text"]} for record in shifted]):
        with pytest.raises(SgecError, match="out of step"):
            score(output, references, ["ser"])


def test_m2_references_with_text_typed_text_or_m2_as_output(file):
    gold = file("gold.m2", M2)
    outputs = [
        file("tokens.txt", "She has two kittens .\nI do n't like school .\n"),
        file("typed.txt", "\ufeffShe has two kittens.\r\nI don’t like school.\r\n\r\n"),
        file("system.m2", "\n".join(M2.split("\n")[:-2])),
    ]
    for output in outputs:
        found = results(output, "--ref", gold, "--metric", "m2", "--metric", "errant")
        assert [it["counts"] for it in found.values()] == [{"tp": 3, "fp": 0, "fn": 0}] * 2


def test_m2_is_known_by_its_content_even_in_a_pipe(file):
    output = file("system", "\n".join(M2.split("\n")[:-2]))
    assert results(output, "--ref", "/dev/stdin", "--metric", "m2", stdin=M2)["m2"]["score"] == 100


def test_parallel_references(file):
    source, first, second = (
        file(name, text)
        for name, text in {
            "src": "he go\n\na\n",
            "0": "he goes\n\na\n",
            "1": "he went\n\na",
        }.items()
    )
    options = ("--source", source, "--ref", first, "--ref", second, "--metric", "ser")
    found = results(*options, "--metric", "errant", stdin="he went\n\nb\n")
    assert found["ser"]["counts"] == {"errors": 1, "records": 3}
    assert found["errant"]["counts"] == {"tp": 1, "fp": 1, "fn": 0}
    assert "id '3'" in sgec("score", *options, stdin="he went\n\n", status=2).stderr
    short = sgec("score", *options, "--ref", file("2", "he goes\n"), stdin="a\nb\nc\n", status=2)
    assert "different numbers of lines" in short.stderr
    assert (
        results("--ref", first, "--metric", "wer", stdin="He goes.\n\nb\n")["wer"]["counts"][
            "errors"
        ]
        == 1
    )


def test_a_messy_file_scores_like_a_clean_one(file):
    output = [{"id": "2", "transcript": "it's a"}, {"id": "1", "transcript": "no"}]
    clean = file("clean.jsonl", [{"id": "1", "transcript": "yes"}, output[0]])
    messy = file(
        "messy.jsonl",
        '\ufeff{"id": 1, "transcript": "YES"}\r\n\r\n{"id": 2, "transcript": "IT’S A"}\r\n\r\n',
    )
    expected = results("--metric", "wer", "--ref", clean, stdin=output)
    assert results("--metric", "wer", "--ref", messy, stdin=output) == expected
    assert expected["wer"]["score"] == pytest.approx(100 / 3)


def test_wrong_usage_is_status_2_and_loses_nothing(file):
    reference = file("ref.jsonl", REFERENCES)
    sources = file("sources.jsonl", [{"id": "1", "text": "he go"}])
    for arguments, stdin, message in [
        (("--metric", "wer", "--ref", reference), jsonl(REFERENCES[:1]) + '{"id": "b\n', "line 2"),
        (
            ("--metric", "wer", "--ref", reference, "--per-record", reference),
            REFERENCES,
            "also the input",
        ),
        (("--metric", "wer", "--ref", reference, "--by", "level"), REFERENCES, "--by level"),
        (("--metric", "ser", "--ref", sources), "he go\n", "no `corrected`"),
        (("--metric", "ser", "--metric", "wer", "--ref", sources), "he go\n", "plain text"),
        (("--metric", "m2", "--ref", file("gold", M2), "--ref", sources), M2, "not plain text"),
        (("--ref", "-"), "", "standard input"),
    ]:
        assert message in sgec("score", *arguments, stdin=stdin, status=2).stderr
    assert reference.read_text() == jsonl(REFERENCES)


def test_breakdown_per_record_and_alignment(file, tmp_path):
    output = [
        REFERENCES[0] | {"transcript": "um she have two cut", "corrected": "she has two cat"},
        REFERENCES[1],
    ]
    options = ("--ref", file("ref.jsonl", REFERENCES), "--metric", "wer", "--metric", "errant")
    rows = tmp_path / "rows.jsonl"
    shown = sgec(
        "score", *options, "--by", "speaker", "--align", "--per-record", rows, stdin=output
    ).stdout
    words = [line.split() for line in shown.split("\n")]
    assert ["REF:", "um", "she", "she", "have", "two", "cat"] in words
    assert ["missed", "3-4", "[cat]", "->", "[cats]", "R:NOUN:NUM"] in words
    assert "b (wer)" not in shown
    assert ["kim", "1", "33.33"] in [line[:3] for line in words]
    assert ["R:VERB:SVA", "1", "0", "0", "100.00", "100.00", "100.00"] in words
    first, second = map(json.loads, rows.read_text().splitlines())
    assert (first["wer"]["counts"]["errors"], second["wer"]["score"]) == (2, 0)
    assert [edit["kind"] for edit in first["errant"]["edits"]] == ["tp", "fn"]


def system(wrong, size=400):
    return [
        {"id": f"r{n}", "corrected": "b" if n in wrong else "a", "ref": {"corrected": "a"}}
        for n in range(size)
    ]


def test_the_interval_is_seeded_and_as_wide_as_theory_says():
    def interval(records):
        return score(records, metrics=["ser"], bootstrap=1000)["ser"]["interval"]

    records = system(range(200))
    assert interval(records) == pytest.approx([45.1, 54.9], abs=0.6)  # 50 ± 1.96 × 2.5
    assert interval(records) == interval(records[::-1])
    assert interval(records[:1]) is None


@pytest.mark.parametrize(
    ("other_wrong", "difference", "p"),
    [
        (range(200), 0, 1),
        (range(203), -0.75, 0.25),  # an exact sign test: 2 in 2 ** 3
        (range(212), -3, 0),  # significant only because records are paired
    ],
)
def test_paired_significance(other_wrong, difference, p):
    against = score(system(range(200)), metrics=["ser"], against=system(other_wrong))["ser"][
        "against"
    ]
    assert against["difference"] == pytest.approx(difference)
    assert against["p"] == pytest.approx(p, abs=0.04)
    assert against["interval"][0] <= difference <= against["interval"][1]


def test_against_in_the_table(file):
    other = file("other.jsonl", system(range(30), 50))
    shown = sgec("score", "--metric", "ser", "--against", other, stdin=system(range(10), 50)).stdout
    assert ["ser", "20.00", "60.00", "-40.00"] in [line.split()[:4] for line in shown.split("\n")]


def test_wer_and_m2_on_given_edits_load_no_model(file):
    program = (
        "import sys; from sgec_cli.cli.main import sgec\n"
        "for metric, output, ref in zip(*[iter(sys.argv[1:])] * 3):\n"
        "    sgec(['score', output, '--metric', metric, '--ref', ref], standalone_mode=False)\n"
        "print('loaded:', {'spacy', 'errant', 'torch', 'sacrebleu'} & set(sys.modules))"
    )
    records, gold = file("ref.jsonl", REFERENCES), file("gold.m2", M2)
    arguments = ["wer", records, records, "m2", file("out", "She has\nI do\n"), gold]
    done = subprocess.run(
        [sys.executable, "-c", program, *arguments], capture_output=True, text=True
    )
    assert done.stdout.endswith("loaded: set()\n"), done.stderr
